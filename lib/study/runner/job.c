/* Running one job on this thread: simulate, then measure. */
#include "study/runner/batch.h"

#include "core/random.h"
#include "measure/measure.h"
#include "take/take.h"

#include <math.h>
#include <string.h>

/* The measure that comes from the simulation itself, and not from its take. */
static const char *const STALLED = "stalled";

sskin_status sskin_job_note(const sskin_batch *batch, size_t index, sskin_status status) {
    if (status == SSKIN_OK || batch->failures == NULL || sskin_ends_all_trials(status))
        return status;

    batch->failures[index] = strdup(sskin_last_error());
    return batch->failures[index] != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

/* The frames from one measurement of drift to the next. A rate that was worked out from a time
 * step is a little off, which must not cost a whole frame. */
static double drift_stride(const sskin_job *job) {
    const double frames = sskin_arena_values(job->arena)[ARENA_FRAME_RATE];
    return job->drift_rate > 0 ? ceil(0.999 * frames / job->drift_rate) : 1;
}

/* A copy of the job's arena, with frame_rate and step_rate as high as the job needs. */
static sskin_status make_arena(const sskin_job *job, uint64_t seed, sskin_arena **arena) {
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

    SSKIN_OWNED(sskin_columns) row = sskin_columns_start(NULL);
    SSKIN_TRY(sskin_measure_take(job->arena, take, (size_t)drift_stride(job), listed, row));
    sskin_columns_put(row, STALLED, "", stalled);
    SSKIN_TRY(sskin_columns_status(row));

    for (size_t i = 0; measures[i] != NULL; i++)
        values[i] = *sskin_columns_numbers(row, measures[i]);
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

/* Every whole trial that the library runs is stepped here. */
sskin_status sskin_job_run(const sskin_batch *batch, size_t index) {
    const sskin_job *job = &batch->jobs[index];
    SSKIN_OWNED(sskin_arena) arena = NULL;
    SSKIN_OWNED(sskin_simulation) simulation = NULL;
    SSKIN_TRY(make_arena(job, batch->seed, &arena));
    SSKIN_TRY(sskin_simulation_new(arena, batch->seed, job->trial, &simulation));

    const bool to_arrival = sskin_arena_list_length(arena, "route") > 0;
    SSKIN_TRY(sskin_simulation_run(simulation, job->duration, to_arrival));
    if (batch->takes != NULL)
        return sskin_simulation_take(simulation, &batch->takes[index]);

    SSKIN_OWNED(sskin_take) take = NULL;
    SSKIN_TRY(sskin_simulation_take(simulation, &take));
    add_noise(job, batch->seed, take);

    const sskin_job as_run = {arena, .drift_rate = job->drift_rate};
    return sskin_job_measure(&as_run, take, sskin_simulation_stalled(simulation), batch->measures,
                             &batch->values[index * batch->width]);
}

sskin_status sskin_check_rules(const sskin_arena *arena) {
    SSKIN_OWNED(sskin_arena) copy = NULL;
    SSKIN_TRY(make_arena(&(sskin_job){arena}, 0, &copy));
    return sskin_arena_check(copy);
}

/* The stream is fixed, so that the verdict is the same however a run is split. */
sskin_status sskin_check_room(const sskin_arena *arena) {
    SSKIN_OWNED(sskin_arena) copy = NULL;
    SSKIN_OWNED(sskin_simulation) simulation = NULL;
    SSKIN_TRY(make_arena(&(sskin_job){arena}, 0, &copy));
    return sskin_simulation_new(copy, 0, 0, &simulation);
}
