/* Simulating the lab's experiments at chosen values of the free parameters. */
#include "study/calibrate/problem.h"

#include "arena/arena.h"
#include "core/error.h"
#include "study/experiment.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Faster servos need shorter steps. Past this factor the fault is taken to lie elsewhere. */
static const double MOST_REFINEMENT = 4;

typedef struct {
    const sskin_problem *problem;
    sskin_arena_job *jobs;
    sskin_run **runs; /* of each job */
    size_t count;
    char first_failure[SSKIN_MESSAGE_SIZE];
} batch;

sskin_status sskin_problem_apply(const sskin_problem *problem, const double *u, bool weighed,
                                 sskin_arena *arena) {
    for (size_t i = 0; i < problem->settings.axes; i++) {
        const sskin_axis *axis = &problem->settings.axis[i];
        if (!weighed || strcmp(axis->row->name, "ring_mass") != 0)
            SSKIN_TRY(sskin_arena_set(arena, axis->row->name, sskin_axis_value(axis, u[i])));
    }

    const double frames = sskin_arena_value(arena, "frame_rate");
    double rate = sskin_arena_value(arena, "step_rate");
    const double most = MOST_REFINEMENT * rate;
    while (sskin_arena_check(arena) != SSKIN_OK && rate < most) {
        rate += frames;
        SSKIN_TRY(sskin_arena_set(arena, "step_rate", rate));
    }
    return sskin_arena_check(arena);
}

static sskin_status measure(const sskin_problem *problem, const sskin_trial *trial,
                            sskin_run *run) {
    if (run->source >= problem->takes) {
        SSKIN_TRY(sskin_trial_drift(trial, problem->rule, run->value, NULL));
        run->value[ALONG] /= DRIFT_UNIT;
        run->value[ACROSS] /= DRIFT_UNIT;
        return SSKIN_OK;
    }

    SSKIN_TRY(sskin_motion_measure(trial, &problem->source[run->source].lags, run->value));
    for (size_t i = 0; i < problem->statistics; i++)
        if (!isfinite(run->value[problem->statistic[i]]))
            return SSKIN_FAIL(SSKIN_NO_SOLUTION, "the simulated trial ended too soon");
    return SSKIN_OK;
}

static sskin_status receive(void *context, size_t index, sskin_status status,
                            const sskin_take *take) {
    batch *work = context;
    const double rate = work->problem->settings.value[CALIBRATOR_DRIFT_RATE];

    sskin_trial *trial = NULL;
    if (status == SSKIN_OK)
        status = sskin_simulated_trial(work->jobs[index].arena, take, rate, &trial);
    if (status == SSKIN_OK)
        status = measure(work->problem, trial, work->runs[index]);
    sskin_trial_free(trial);

    if (sskin_ends_all_trials(status))
        return status;

    work->runs[index]->failed = status != SSKIN_OK;
    if (status != SSKIN_OK && index == 0)
        snprintf(work->first_failure, sizeof work->first_failure, "%s", sskin_last_error());
    return SSKIN_OK;
}

/* A run whose parameters break the arena's rules gets no job. */
static sskin_status add_job(batch *work, sskin_run *run, uint64_t trial) {
    const sskin_problem *problem = work->problem;
    const sskin_source *source = &problem->source[run->source];

    sskin_arena *arena = NULL;
    SSKIN_TRY(sskin_arena_copy(source->arena, &arena));

    run->failed = true;
    if (sskin_problem_apply(problem, run->u, source->weighed, arena) != SSKIN_OK) {
        snprintf(work->first_failure, sizeof work->first_failure, "%s", sskin_last_error());
        sskin_arena_free(arena);
        return SSKIN_OK;
    }

    work->jobs[work->count] = (sskin_arena_job){arena, source->duration, trial};
    work->runs[work->count++] = run;
    return SSKIN_OK;
}

static sskin_status run_batch(batch *work, sskin_run *runs, size_t count, uint64_t first_trial,
                              bool alike) {
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(add_job(work, &runs[i], alike ? first_trial : first_trial + i));

    SSKIN_TRY(sskin_arena_run_jobs(work->jobs, work->count, work->problem->seed,
                                   work->problem->threads, receive, work));

    for (size_t i = 0; i < count; i++)
        if (!runs[i].failed)
            return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "no simulated trial could be used: %s", work->first_failure);
}

sskin_status sskin_problem_simulate(const sskin_problem *problem, sskin_run *runs, size_t count,
                                    uint64_t first_trial, bool alike) {
    batch work = {.problem = problem,
                  .jobs = calloc(count, sizeof *work.jobs),
                  .runs = (sskin_run **)calloc(count, sizeof(sskin_run *))};

    const sskin_status status = work.jobs != NULL && work.runs != NULL
                                    ? run_batch(&work, runs, count, first_trial, alike)
                                    : SSKIN_OUT_OF_MEMORY();

    for (size_t i = 0; i < work.count; i++)
        sskin_arena_free((sskin_arena *)work.jobs[i].arena);
    free(work.jobs);
    free((void *)work.runs);
    return status;
}
