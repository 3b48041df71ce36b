/* Many trials on threads, without keeping their takes. */
#ifndef SSKIN_ARENA_TRIALS_H
#define SSKIN_ARENA_TRIALS_H

#include <sskin/arena.h>

typedef struct {
    const sskin_arena *arena;
    double duration; /* s */
    uint64_t trial;
} sskin_arena_job;

/* Receives the outcome of job `index`, on the thread that ran it. If `status` is a failure, `take`
 * is NULL and sskin_last_error() says why: return `status` to stop all jobs, or SSKIN_OK to go on
 * without this one. The take is freed afterwards. */
typedef sskin_status (*sskin_outcome_fn)(void *context, size_t index, sskin_status status,
                                         const sskin_take *take);

/* Each take is the one that sskin_arena_run gives for that arena, seed and trial. An interruption
 * or a lack of memory stops all jobs, and is not handed to `receive`. */
sskin_status sskin_arena_run_jobs(const sskin_arena_job *jobs, size_t count, uint64_t seed,
                                  unsigned threads, sskin_outcome_fn receive, void *context);

#endif
