/* Long work: progress, interruption and threads. */
#ifndef SSKIN_CORE_WORK_H
#define SSKIN_CORE_WORK_H

#include "core/memory.h"

/* Call between slices of long work, at least every 0.1 s, and pass a failure on. It costs one
 * reading of the clock. Inside a task, `done` is the share of that task. */
sskin_status sskin_progress(double done);

/* Reports progress now and then from a loop whose every turn handles `width` values. */
static inline sskin_status sskin_row_progress(size_t row, size_t rows, size_t width) {
    enum { VALUES_PER_REPORT = 1 << 16 };

    if ((row + 1) * width % VALUES_PER_REPORT >= width)
        return SSKIN_OK;
    return sskin_progress((double)row / (double)rows);
}

/* A part of some work. Until the block is left, this thread's progress from 0 to 1 counts as that
 * from `first` to `last` of the work around it. */
#define SSKIN_STAGE(first, last)                                                                   \
    SSKIN_RELEASED_BY(sskin_stage_leave)                                                           \
    const sskin_stage outer __attribute__((unused)) = sskin_stage_enter(first, last)

typedef struct {
    double before, after; /* the shares of the whole that lie outside it */
} sskin_stage;

sskin_stage sskin_stage_enter(double first, double last);
void sskin_stage_leave(const sskin_stage *outer);

typedef sskin_status (*sskin_task_fn)(void *context, size_t index);

enum { SSKIN_MAX_THREADS = 1024 };

/* Runs tasks 0 to count - 1 on `threads` threads (0: every processor), the caller's among them.
 * The first failure stops the rest, and its status and message go to the caller. No thread
 * outlives the call, so the process may fork. Tasks must not call threaded BLAS. */
sskin_status sskin_parallel_for(size_t count, unsigned threads, sskin_task_fn task, void *context);

#endif
