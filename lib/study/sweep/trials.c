/* Running the trials of a sweep, and summing them up. */
#include "study/sweep/study.h"

#include "arena/arena.h"
#include "study/experiment.h"

#include <gsl/gsl_cdf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sskin_arena_job *jobs;
    sskin_point **points;    /* of each job */
    sskin_outcome *outcomes; /* likewise */
    size_t count;
    pthread_mutex_t lock; /* guards the points' failures */
} batch;

static void tally_add(sskin_tally *tally, double value) {
    const double offset = value - tally->mean;
    tally->count++;
    tally->mean += offset / tally->count;
    tally->squares += offset * (value - tally->mean);
}

double sskin_tally_mean(const sskin_tally *tally) {
    return tally->count > 0 ? tally->mean : (double)NAN;
}

double sskin_tally_spread(const sskin_tally *tally) {
    return tally->count > 1 ? sqrt(tally->squares / (tally->count - 1)) : (double)NAN;
}

double sskin_tally_error(const sskin_tally *tally) {
    return sskin_tally_spread(tally) / sqrt(tally->count);
}

double sskin_tally_wide_error(const sskin_tally *tally) {
    if (tally->count < 2)
        return NAN;
    return sskin_tally_error(tally) * gsl_cdf_tdist_Qinv(0.025, tally->count - 1) / Z_95;
}

static sskin_status measure(const sskin_arena *arena, const sskin_take *take,
                            sskin_outcome *outcome) {
    sskin_trial *trial = NULL;
    SSKIN_TRY(sskin_simulated_trial(arena, take, SSKIN_PAPER_DRIFT_RATE, &trial));

    sskin_status status =
        sskin_trial_drift(trial, SSKIN_RULE_START, outcome->velocity[SSKIN_RULE_START], NULL);
    if (status == SSKIN_OK)
        status = sskin_trial_drift(trial, SSKIN_RULE_MIDPOINT,
                                   outcome->velocity[SSKIN_RULE_MIDPOINT], &outcome->duration);

    sskin_trial_free(trial);
    return status;
}

/* One point with no room for its robots, or one trial that breaks down, must not cost the rest. */
static sskin_status receive(void *context, size_t index, sskin_status status,
                            const sskin_take *take) {
    batch *work = context;
    if (status == SSKIN_OK)
        status = measure(work->jobs[index].arena, take, &work->outcomes[index]);
    if (status == SSKIN_OK || sskin_ends_all_trials(status))
        return status;

    sskin_point *point = work->points[index];
    work->outcomes[index].duration = NAN;

    pthread_mutex_lock(&work->lock);
    if (point->failure == NULL)
        point->failure = strdup(sskin_last_error());
    const bool noted = point->failure != NULL;
    pthread_mutex_unlock(&work->lock);
    return noted ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static void list_jobs(sskin_study *study, batch *work) {
    const double duration = study->designer->value[DESIGNER_DURATION];

    for (size_t i = 0; i < study->count; i++)
        for (size_t k = 0; k < study->series[i].count; k++) {
            sskin_point *point = &study->series[i].points[k];
            for (; point->wanted > 0; point->wanted--) {
                const uint64_t number = point->next_trial++;
                work->jobs[work->count] = (sskin_arena_job){point->arena, duration, number};
                work->points[work->count] = point;
                work->outcomes[work->count++] = (sskin_outcome){i, point->mass, number};
            }
        }
}

/* In the order of the jobs, so that the sums do not depend on the threads. */
static void sum_up(sskin_study *study, const batch *work) {
    for (size_t i = 0; i < work->count; i++) {
        const sskin_outcome outcome = work->outcomes[i];
        sskin_point *point = work->points[i];
        if (isnan(outcome.duration)) {
            point->failed++;
            continue;
        }

        const double *velocity = outcome.velocity[SSKIN_RULE_MIDPOINT];
        tally_add(&point->along, velocity[0]);
        tally_add(&point->across, velocity[1]);
        tally_add(&point->by_start, outcome.velocity[SSKIN_RULE_START][0]);
        point->toward += velocity[0] > 0;
        study->outcomes[study->outcome_count++] = outcome;
    }
}

static sskin_status run_batch(sskin_study *study, batch *work) {
    list_jobs(study, work);
    pthread_mutex_init(&work->lock, NULL);
    const sskin_status status =
        sskin_arena_run_jobs(work->jobs, work->count, study->seed, study->threads, receive, work);
    pthread_mutex_destroy(&work->lock);
    SSKIN_TRY(status);

    sum_up(study, work);
    if (study->outcome_count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no trial gave a drift: %s",
                          study->series[0].points[0].failure);
    return SSKIN_OK;
}

sskin_status sskin_study_run(sskin_study *study) {
    size_t count = 0;
    for (size_t i = 0; i < study->count; i++)
        for (size_t k = 0; k < study->series[i].count; k++)
            count += study->series[i].points[k].wanted;

    if (count == 0)
        return SSKIN_OK;
    if (count > MAX_SWEEP_TRIALS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the sweep has %zu trials; the limit is %d, so split it",
                          count, MAX_SWEEP_TRIALS);

    sskin_outcome *outcomes =
        realloc(study->outcomes, (study->outcome_count + count) * sizeof *outcomes);
    if (outcomes == NULL)
        return SSKIN_OUT_OF_MEMORY();
    study->outcomes = outcomes;

    batch work = {.jobs = calloc(count, sizeof *work.jobs),
                  .points = (sskin_point **)calloc(count, sizeof(sskin_point *)),
                  .outcomes = outcomes + study->outcome_count};
    const sskin_status status =
        work.jobs != NULL && work.points != NULL ? run_batch(study, &work) : SSKIN_OUT_OF_MEMORY();

    free(work.jobs);
    free((void *)work.points);
    return status;
}
