/* Whole trials, on threads. */
#include "arena/trials.h"

#include "arena/simulation.h"
#include "core/error.h"
#include "core/work.h"
#include "take/take.h"

#include <sskin/scenes.h>

static sskin_status run_trial(sskin_arena_job job, uint64_t seed, sskin_take **take) {
    sskin_simulation *simulation = NULL;
    SSKIN_TRY(sskin_simulation_new(job.arena, seed, job.trial, &simulation));

    const bool to_arrival = job.arena->lists[ARENA_ROUTE].count > 0;
    sskin_status status = sskin_simulation_run(simulation, job.duration, to_arrival);
    if (status == SSKIN_OK)
        status = sskin_simulation_take(simulation, take);
    sskin_simulation_free(simulation);
    return status;
}

typedef struct {
    const sskin_arena_job *jobs;
    uint64_t seed;
    sskin_outcome_fn receive;
    void *context;
} job_list;

static sskin_status hand_over_trial(void *context, size_t index) {
    const job_list *list = context;
    sskin_take *take = NULL;
    sskin_status status = run_trial(list->jobs[index], list->seed, &take);

    if (status != SSKIN_INTERRUPTED && status != SSKIN_NO_MEMORY)
        status = list->receive(list->context, index, status, take);
    sskin_take_free(take);
    return status;
}

sskin_status sskin_arena_run_jobs(const sskin_arena_job *jobs, size_t count, uint64_t seed,
                                  unsigned threads, sskin_outcome_fn receive, void *context) {
    job_list list = {jobs, seed, receive, context};
    return sskin_parallel_for(count, threads, hand_over_trial, &list);
}
