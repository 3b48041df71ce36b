/* Running a group of jobs on this thread: simulate, then measure. */
#include "study/runner/group.h"

#include "arena/arena.h"
#include "core/error.h"
#include "core/random.h"
#include "measure/measure.h"
#include "study/experiment.h"
#include "table/columns.h"
#include "take/take.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A job while it runs. */
typedef struct {
    sskin_arena *arena;
    sskin_simulation *simulation;
} running;

sskin_status sskin_group_note(const sskin_group *group, size_t index, sskin_status status) {
    if (status == SSKIN_OK || group->failures == NULL || sskin_ends_all_trials(status))
        return status;

    group->failures[index] = strdup(sskin_last_error());
    return group->failures[index] != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static bool has_failed(const sskin_group *group, size_t index) {
    return group->failures != NULL && group->failures[index] != NULL;
}

/* The frames from one measurement of drift to the next. A rate that was worked out from a time
 * step is a little off, which must not cost a whole frame. */
static double drift_stride(const sskin_job *job) {
    const double frames = sskin_arena_values(job->arena)[ARENA_FRAME_RATE];
    return job->drift_rate > 0 ? ceil(0.999 * frames / job->drift_rate) : 1;
}

sskin_status sskin_job_arena(const sskin_job *job, uint64_t seed, sskin_arena **arena) {
    if (job->drawn)
        SSKIN_TRY(sskin_arena_sample(job->arena, seed, job->trial / SSKIN_TRIALS_PER_DRAW, arena));
    else
        SSKIN_TRY(sskin_arena_copy(job->arena, arena));

    const double *value = sskin_arena_values(*arena);
    const double frames = fmax(value[ARENA_FRAME_RATE], round(drift_stride(job) * job->drift_rate));
    SSKIN_TRY(sskin_arena_set(*arena, "frame_rate", frames));

    const double steps = fmax(value[ARENA_STEP_RATE], sskin_arena_least_step_rate(*arena));
    return sskin_arena_set(*arena, "step_rate", frames * ceil(steps / frames));
}

static sskin_status start(const sskin_job *job, uint64_t seed, running *trial) {
    SSKIN_TRY(sskin_job_arena(job, seed, &trial->arena));
    return sskin_simulation_new(trial->arena, seed, job->trial, &trial->simulation);
}

/* Every whole trial that the library runs is stepped here. */
static sskin_status simulate(const sskin_group *group, const running *trials) {
    for (size_t i = 0; i < group->count; i++) {
        if (has_failed(group, i))
            continue;

        const bool to_arrival = sskin_arena_list_length(trials[i].arena, "route") > 0;
        const double duration = group->jobs[i].duration;
        SSKIN_TRY(sskin_group_note(
            group, i, sskin_simulation_run(trials[i].simulation, duration, to_arrival)));
    }
    return SSKIN_OK;
}

sskin_status sskin_job_measure_unit(const char *name, const char **unit) {
    const sskin_measure *row = NULL;
    if (strcmp(name, STALLED) != 0)
        SSKIN_TRY(sskin_measure_find(name, &row));

    *unit = row != NULL ? row->unit : "";
    return *unit != NULL ? SSKIN_OK : SSKIN_FAIL(SSKIN_INVALID, "%s is a text, not a number", name);
}

sskin_status sskin_job_measure(const sskin_job *job, const sskin_take *take, double stalled,
                               const char *const *measures, double *values) {
    const char *listed[SSKIN_MAX_JOB_MEASURES + 1] = {0};
    for (size_t i = 0, count = 0; measures[i] != NULL; i++)
        if (strcmp(measures[i], STALLED) != 0)
            listed[count++] = measures[i];

    sskin_columns *row = sskin_columns_start(NULL);
    const sskin_status status =
        sskin_measure_take(job->arena, take, (size_t)drift_stride(job), listed, row);
    sskin_columns_put(row, STALLED, "", stalled);
    SSKIN_TRY(sskin_columns_finish(row, status, &row));

    for (size_t i = 0; measures[i] != NULL; i++)
        values[i] = *sskin_columns_numbers(row, measures[i]);
    sskin_columns_free(row);
    return SSKIN_OK;
}

/* The deviates are uniform, which is quick. Measures take differences, which are near normal. */
static void add_noise(const sskin_job *job, uint64_t seed, sskin_take *take) {
    sskin_random random = sskin_random_stream(seed, job->trial, SSKIN_STREAM_TRACKER);
    const size_t frames = sskin_take_frame_count(take);

    for (size_t i = 0; i < sskin_take_body_count(take); i++) {
        const sskin_body *body = &sskin_take_bodies(take)[i];
        const double *noise = &job->noise[strcmp(body->name, "ring") == 0 ? 2 : 0];
        for (size_t k = 0; noise[0] > 0 && k < 2 * frames; k++)
            body->xy[k] += noise[0] * sqrt(12) * (sskin_random_uniform(&random) - 0.5);
        for (size_t k = 0; noise[1] > 0 && k < frames; k++)
            body->heading[k] += noise[1] * sqrt(12) * (sskin_random_uniform(&random) - 0.5);
    }
}

static sskin_status finish(const sskin_group *group, size_t index, const running *trial) {
    if (group->takes != NULL)
        return sskin_simulation_take(trial->simulation, &group->takes[index]);

    SSKIN_OWNED(sskin_take) take = NULL;
    SSKIN_TRY(sskin_simulation_take(trial->simulation, &take));
    add_noise(&group->jobs[index], group->seed, take);
    const sskin_job as_run = {trial->arena, .drift_rate = group->jobs[index].drift_rate};
    return sskin_job_measure(&as_run, take, sskin_simulation_stalled(trial->simulation),
                             group->measures, &group->values[index * group->width]);
}

static sskin_status run(const sskin_group *group, running *trials) {
    for (size_t i = 0; i < group->count; i++)
        SSKIN_TRY(sskin_group_note(group, i, start(&group->jobs[i], group->seed, &trials[i])));

    SSKIN_TRY(simulate(group, trials));

    for (size_t i = 0; i < group->count; i++)
        if (!has_failed(group, i))
            SSKIN_TRY(sskin_group_note(group, i, finish(group, i, &trials[i])));
    return SSKIN_OK;
}

sskin_status sskin_group_run(const sskin_group *group) {
    running trials[MAX_GROUP] = {0};
    const sskin_status status = run(group, trials);

    for (size_t i = 0; i < group->count; i++) {
        sskin_simulation_free(trials[i].simulation);
        sskin_arena_free(trials[i].arena);
    }
    return status;
}
