/* Running a sweep's trials, and the tables of trials and points. sskin-fit reads either. */
#include "study/sweep/sweep.h"

#include "study/experiment.h"
#include "study/runner.h"

#include <stdlib.h>
#include <string.h>

/* The robots' MSD is kept only as a fingerprint, which tells a trial that repeats another. */
enum { DURATION, ALONG, ACROSS, START_ALONG, START_ACROSS, FINGERPRINT, MEASURE_COUNT };

static const char *const MEASURES[] = {"duration",     "v_par",          "v_perp", "v_par_start",
                                       "v_perp_start", "robot_msd(0.5)", NULL};

/* The most points whose trials left out are told one by one. */
enum { MOST_WARNINGS = 10 };

/* With mass_ratio, a fit notices if it was not told the robots' mass. */
static void begin_row(sskin_columns *table, const sskin_designer *designer,
                      const sskin_series *series, const sskin_point *point) {
    sskin_columns_put(table, "ring_mass", "kg", point->mass);

    for (size_t i = 0; i < designer->other_count; i++) {
        const sskin_parameter *row = designer->others[i].row;
        sskin_columns_put(table, row->name, row->unit, sskin_arena_value(point->arena, row->name));
    }
    if (series->gait != NULL)
        sskin_columns_put_text(table, "gait", series->gait);

    const double robot_mass = sskin_arena_value(point->arena, "robot_mass");
    sskin_columns_put(table, "mass_ratio", "", robot_mass / point->mass);
}

static void end_row(sskin_columns *table, const sskin_series *series, const sskin_point *point) {
    sskin_columns_put_text(table, "rule", "midpoint");
    sskin_columns_put(table, "drift_rate", "1/s", SSKIN_PAPER_DRIFT_RATE);
    sskin_columns_put_text(table, "series", series->label);
    sskin_columns_put_text(table, "settings", point->settings);
    sskin_columns_end_row(table);
}

/* Why a trial must be left out, or "". */
static const char *fault_of(const sskin_point *point, const char *failure, const double *value) {
    if (failure[0] != '\0')
        return failure;
    if (isnan(value[ALONG]))
        return "no robot was ever inactive";
    if (value[FINGERPRINT] != 0 && value[FINGERPRINT] == point->fingerprint)
        return "they repeat one trial, since nothing in this arena is random; leave out its poses "
               "or phases, or give its gait some jitter";
    return "";
}

static sskin_status add_trial(sskin_sweep *sweep, const sskin_series *series, sskin_point *point,
                              const sskin_columns *results, size_t row) {
    const uint64_t trial = point->next_trial++;
    double value[MEASURE_COUNT];
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        value[i] = sskin_columns_numbers(results, MEASURES[i])[row];

    const char *fault = fault_of(point, sskin_columns_texts(results, "failure")[row], value);
    if (fault[0] != '\0') {
        if (point->left_out++ == 0)
            point->reason = strdup(fault);
        return point->reason != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
    }

    sskin_moments_add(&point->along, value[ALONG]);
    sskin_moments_add(&point->across, value[ACROSS]);
    sskin_moments_add(&point->by_start, value[START_ALONG]);
    point->fingerprint = value[FINGERPRINT];
    point->toward += value[ALONG] > 0;

    begin_row(sweep->trials, sweep->designer, series, point);
    sskin_columns_put(sweep->trials, "trial", "", (double)trial);
    for (size_t i = 0; i < FINGERPRINT; i++)
        sskin_columns_put(sweep->trials, MEASURES[i], i == DURATION ? "s" : "m/s", value[i]);
    end_row(sweep->trials, series, point);
    return sskin_columns_status(sweep->trials);
}

static sskin_status add_trials(sskin_sweep *sweep, const sskin_columns *results) {
    size_t row = 0;
    for (sskin_series *series = sweep->series; series < sweep->series + sweep->count; series++)
        for (sskin_point *point = series->points; point < series->points + series->count; point++)
            for (; point->wanted > 0; point->wanted--)
                SSKIN_TRY(add_trial(sweep, series, point, results, row++));

    if (sskin_columns_rows(sweep->trials) == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "%s", sweep->series[0].points[0].reason);
    return SSKIN_OK;
}

/* Counts the jobs that the points want, and lists them unless `jobs` is NULL. */
static size_t list_jobs(const sskin_sweep *sweep, sskin_job *jobs) {
    const double duration = sweep->designer->value[DESIGNER_DURATION];
    size_t count = 0;

    for (sskin_series *series = sweep->series; series < sweep->series + sweep->count; series++)
        for (sskin_point *point = series->points; point < series->points + series->count; point++) {
            for (size_t i = 0; jobs != NULL && i < point->wanted; i++)
                jobs[count + i] = (sskin_job){point->arena, duration, point->next_trial + i,
                                              SSKIN_PAPER_DRIFT_RATE};
            count += point->wanted;
        }
    return count;
}

sskin_status sskin_sweep_run(sskin_sweep *sweep) {
    const size_t count = list_jobs(sweep, NULL);
    if (count == 0)
        return SSKIN_OK;
    if (count > SSKIN_MAX_JOBS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the sweep has %zu trials; the limit is %d, so split it",
                          count, SSKIN_MAX_JOBS);

    sskin_job *jobs = calloc(count, sizeof *jobs);
    if (jobs == NULL)
        return SSKIN_OUT_OF_MEMORY();
    list_jobs(sweep, jobs);

    sskin_columns *results = NULL;
    sskin_status status =
        sskin_run_jobs(jobs, count, MEASURES, sweep->seed, sweep->threads, &results);
    if (status == SSKIN_OK)
        status = add_trials(sweep, results);
    if (status == SSKIN_INVALID)
        sskin_set_error("no trial gave a drift: %s", sskin_last_error());

    sskin_columns_free(results);
    free(jobs);
    return status;
}

static void put_drift(sskin_columns *table, const sskin_point *point, const double *value) {
    const double mean = sskin_moments_mean(&point->along), sd = sskin_moments_sd(&point->along);
    sskin_columns_put(table, "trials", "", point->along.count);
    sskin_columns_put(table, "duration", "s", value[DESIGNER_DURATION]);

    sskin_columns_put(table, "mean_par", "m/s", mean);
    sskin_columns_put(table, "mean_par_error", "m/s", sskin_moments_error(&point->along));
    sskin_columns_put(table, "sd_par", "m/s", sd);
    sskin_columns_put(table, "mean_perp", "m/s", sskin_moments_mean(&point->across));
    sskin_columns_put(table, "sd_perp", "m/s", sskin_moments_sd(&point->across));
    sskin_columns_put(table, "toward_fraction", "", point->toward / point->along.count);

    sskin_columns_put(table, "mean_par_start", "m/s", sskin_moments_mean(&point->by_start));
    sskin_columns_put(table, "mean_par_start_error", "m/s", sskin_moments_error(&point->by_start));

    const double least = fmax(fabs(mean) - SSKIN_Z_95 * wide_error(&point->along), 0);
    const double confidence = value[DESIGNER_CONFIDENCE];
    sskin_columns_put(table, "trials_needed", "", sskin_trials_for_sign(mean, sd, confidence));
    sskin_columns_put(table, "trials_needed_high", "",
                      sskin_trials_for_sign(least, sd, confidence));
    sskin_columns_put(table, "mean_par_model", "m/s", point->model);
}

void sskin_sweep_points(const sskin_sweep *sweep, sskin_columns *table) {
    size_t affected = 0;

    for (sskin_series *series = sweep->series; series < sweep->series + sweep->count; series++)
        for (sskin_point *point = series->points; point < series->points + series->count; point++) {
            begin_row(table, sweep->designer, series, point);
            put_drift(table, point, sweep->designer->value);
            end_row(table, series, point);

            if (point->left_out > 0 && ++affected <= MOST_WARNINGS)
                sskin_columns_warn(table, "%zu of %.0f trials are left out at ring_mass=%g %s: %s",
                                   point->left_out, (double)point->left_out + point->along.count,
                                   point->mass, series->label, point->reason);
        }

    if (affected > MOST_WARNINGS)
        sskin_columns_warn(table, "trials are left out at %zu more points",
                           affected - MOST_WARNINGS);
}
