/* Running a sweep's trials, and the tables of trials and points. sskin-fit reads either. */
#include "study/sweep/sweep.h"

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

    for (size_t i = 1; i < designer->swept_count; i++) {
        const sskin_parameter *row = designer->swept[i].row;
        sskin_columns_put(table, row->name, row->unit, sskin_arena_value(point->arena, row->name));
    }
    if (series->gait != NULL)
        sskin_columns_put_text(table, "gait", series->gait);

    const double robot_mass = sskin_arena_value(point->arena, "robot_mass");
    sskin_columns_put(table, "mass_ratio", "", robot_mass / point->mass);
}

static void end_row(sskin_columns *table, const sskin_series *series, const sskin_point *point) {
    char settings[SETTINGS_SIZE] = "";
    sskin_describe(point->arena, series->gait, settings);

    sskin_columns_put_text(table, "rule", "midpoint");
    sskin_columns_put(table, "drift_rate", "1/s", SSKIN_PAPER_DRIFT_RATE);
    sskin_columns_put_text(table, "series", series->label);
    sskin_columns_put_text(table, "settings", settings);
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
            snprintf(point->reason, sizeof point->reason, "%s", fault);
        return SSKIN_OK;
    }

    sskin_sample_add(&point->along, trial, value[ALONG]);
    sskin_sample_add(&point->across, trial, value[ACROSS]);
    sskin_sample_add(&point->by_start, trial, value[START_ALONG]);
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
                                              SSKIN_PAPER_DRIFT_RATE, point->uncertain};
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

    SSKIN_TEMPORARY(sskin_job, jobs, count);
    list_jobs(sweep, jobs);

    SSKIN_OWNED(sskin_columns) results = NULL;
    sskin_status status =
        sskin_run_jobs(jobs, count, MEASURES, sweep->seed, sweep->threads, &results);
    if (status == SSKIN_OK)
        status = add_trials(sweep, results);
    if (status == SSKIN_INVALID)
        sskin_set_error("no trial gave a drift: %s", sskin_last_error());
    return status;
}

static void put_drift(sskin_columns *table, const sskin_point *point, const double *value) {
    const sskin_prediction along = sskin_predict(&point->along, point->uncertain),
                           across = sskin_predict(&point->across, point->uncertain),
                           start = sskin_predict(&point->by_start, point->uncertain);
    sskin_columns_put(table, "trials", "", point->along.all.count);
    sskin_columns_put(table, "duration", "s", value[DESIGNER_DURATION]);

    sskin_columns_put(table, "mean_par", "m/s", along.mean);
    sskin_columns_put(table, "mean_par_error", "m/s", sskin_stated(&along, along.error));
    sskin_columns_put(table, "sd_par", "m/s", along.sd);
    sskin_columns_put(table, "mean_perp", "m/s", across.mean);
    sskin_columns_put(table, "sd_perp", "m/s", across.sd);
    sskin_columns_put(table, "toward_fraction", "", point->toward / point->along.all.count);

    sskin_columns_put(table, "mean_par_start", "m/s", start.mean);
    sskin_columns_put(table, "mean_par_start_error", "m/s", sskin_stated(&start, start.error));

    /* The high counts are for the least drift that the 95% interval allows. A drift that has no
     * error bar gives no counts. */
    const double reach = SSKIN_Z_95 * sskin_wide(&along, along.error);
    const double least = reach > fabs(along.mean) ? 0 : fabs(along.mean) - reach;
    const double sd = isnan(reach) ? (double)NAN : along.sd, level = value[DESIGNER_CONFIDENCE];
    sskin_columns_put(table, "trials_to_show", "", sskin_trials_to_show(along.mean, sd, level));
    sskin_columns_put(table, "trials_to_show_high", "", sskin_trials_to_show(least, sd, level));
    sskin_columns_put(table, "trials_needed", "", sskin_trials_for_sign(along.mean, sd, level));
    sskin_columns_put(table, "trials_needed_high", "", sskin_trials_for_sign(least, sd, level));

    sskin_columns_put(table, "mean_par_model", "m/s", point->model);
    sskin_columns_put(table, "calibration_error", "m/s", sskin_stated(&along, along.calibration));
    sskin_columns_put(table, "simulation_error", "m/s", sskin_stated(&along, along.simulation));
}

/* Only for a calibrated arena: where the error comes from, and how to shrink it. */
static void put_sentence(sskin_columns *table, const sskin_point *point) {
    const sskin_prediction drift = sskin_predict(&point->along, point->uncertain);
    const double share = drift.error > 0 ? pow(drift.calibration / drift.error, 2) : 0;

    if (!point->uncertain)
        sskin_columns_put_text(table, "text", "");
    else if (isnan(drift.error))
        sskin_say(table, point->arena,
                  "a ring of %g g has no error bar, since that needs over %d trials",
                  1e3 * point->mass, SSKIN_TRIALS_PER_DRAW);
    else
        sskin_say(table, point->arena,
                  "a ring of %g g drifts at %.3g +- %.2g mm/s; %.0f%% of the variance is the "
                  "calibration's and %.0f%% the simulation's, so to shrink it, %s",
                  1e3 * point->mass, 1e3 * drift.mean, 1e3 * sskin_stated(&drift, drift.error),
                  100 * share, 100 - 100 * share, sskin_advice(share));
}

void sskin_sweep_points(const sskin_sweep *sweep, sskin_columns *table) {
    size_t affected = 0;

    for (sskin_series *series = sweep->series; series < sweep->series + sweep->count; series++)
        for (sskin_point *point = series->points; point < series->points + series->count; point++) {
            begin_row(table, sweep->designer, series, point);
            put_drift(table, point, sweep->designer->value);
            put_sentence(table, point);
            end_row(table, series, point);

            if (point->left_out > 0 && ++affected <= MOST_WARNINGS)
                sskin_columns_warn(table, "%zu of %.0f trials are left out at ring_mass=%g %s: %s",
                                   point->left_out,
                                   (double)point->left_out + point->along.all.count, point->mass,
                                   series->label, point->reason);
        }

    if (affected > MOST_WARNINGS)
        sskin_columns_warn(table, "trials are left out at %zu more points",
                           affected - MOST_WARNINGS);
}
