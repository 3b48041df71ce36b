/* Running simulated trials elsewhere, such as on a cluster. The library writes its trials as tasks,
 * which are texts. An executor carries each task to sskin_run_task, in any process that has the
 * same version of the library, and carries the answer back. */
#ifndef SSKIN_EXECUTOR_H
#define SSKIN_EXECUTOR_H

#include <sskin/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The room that any answer needs, with its NUL. */
enum { SSKIN_ANSWER_SIZE = 65536 };

/* Fills each of `count` answers with what sskin_run_task gives for its task, in any order, and
 * returns 0. If it returns anything else, the call that needed them ends with SSKIN_INTERRUPTED. */
typedef int (*sskin_executor_fn)(void *user, size_t count, const char *const *tasks,
                                 char *const *answers);

/* Sets this thread's executor; NULL removes it. Designs, calibrations, searches and
 * sskin_arena_measure_trials then run their trials through it, in place of their own threads. With
 * the same build and kind of processor, their results stay the same to the last bit. */
SSKIN_API void sskin_set_executor(sskin_executor_fn executor, void *user);

/* Runs the trial of a task on this thread, and writes its measures as text. */
SSKIN_API sskin_status sskin_run_task(const char *task, char answer[SSKIN_ANSWER_SIZE]);

#ifdef __cplusplus
}
#endif
#endif
