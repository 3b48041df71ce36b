/* Whole trials, on threads. */
#include "arena/trials.h"

#include "arena/simulation.h"
#include "core/error.h"
#include "core/work.h"
#include "take/take.h"

#include <sskin/scenes.h>

#include <unistd.h>

enum { MAX_TRIALS = 1000000 };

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

typedef struct {
    sskin_arena_job first;
    uint64_t seed;
    sskin_take **takes;
} batch;

static sskin_status keep_trial(void *context, size_t index) {
    const batch *trials = context;
    sskin_arena_job job = trials->first;
    job.trial += index;
    return run_trial(job, trials->seed, &trials->takes[index]);
}

static sskin_status check_size(const sskin_arena *arena, double duration, size_t trials) {
    uint64_t last_step = 0;
    SSKIN_TRY(sskin_arena_last_step(arena, 0, duration, &last_step));
    const size_t frames = last_step / steps_per_frame(arena) + 1;
    const size_t bodies = (size_t)(arena->value[ARENA_ROBOTS] + arena->value[ARENA_RING]);
    SSKIN_TRY(sskin_take_check_size(frames, bodies));

    const size_t fitting = SSKIN_MAX_SAMPLES / (frames * bodies);
    const size_t most = fitting < MAX_TRIALS ? fitting : MAX_TRIALS;
    if (trials > most)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "trials is %zu; the limit for takes of this size is %zu in a "
                          "call, so split the run with first_trial",
                          trials, most);
    return SSKIN_OK;
}

/* About 1e6 samples (50 MB) for each thread, and at most 5e7 in all. */
size_t sskin_arena_batch_size(const sskin_arena *arena, double duration, unsigned threads) {
    enum { MOST = 4096 };
    if (arena == NULL || !(duration > 0))
        return 1;

    const double *value = arena->value;
    const double samples = duration * value[ARENA_FRAME_RATE] * (value[ARENA_ROBOTS] + 1);
    const double workers = threads > 0 ? threads : (double)sysconf(_SC_NPROCESSORS_ONLN);
    const double fitting = fmin(workers * ceil(1e6 / samples), 5e7 / samples);
    return (size_t)fmax(fmin(fitting, MOST), 1);
}

sskin_status sskin_arena_run(const sskin_arena *arena, double duration, uint64_t seed,
                             uint64_t first_trial, size_t trials, unsigned threads,
                             sskin_take **takes) {
    SSKIN_TRY(sskin_arena_check(arena));
    SSKIN_TRY(check_size(arena, duration, trials));
    SSKIN_TRY(sskin_check_trial_numbers(first_trial, trials));
    if (trials == 0)
        return SSKIN_OK;
    SSKIN_REQUIRE(takes);

    sskin_take **made = (sskin_take **)calloc(trials, sizeof(sskin_take *));
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();
    batch work = {{arena, duration, first_trial}, seed, made};
    const sskin_status status = sskin_parallel_for(trials, threads, keep_trial, &work);

    for (size_t i = 0; i < trials; i++) {
        if (status == SSKIN_OK)
            takes[i] = made[i];
        else
            sskin_take_free(made[i]);
    }
    free((void *)made);
    return status;
}
