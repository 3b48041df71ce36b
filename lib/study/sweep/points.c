/* The tables of points and of trials. sskin_drift_table_read takes either. */
#include "study/sweep/tables.h"

#include "core/work.h"
#include "study/experiment.h"
#include "table/result.h"

#include <gsl/gsl_cdf.h>

/* The most points whose failures are told one by one. */
enum { MOST_WARNINGS = 10 };

/* A row of a table whose columns appear as they are first set. A failure is kept until the end. */
typedef struct {
    sskin_columns *table;
    size_t index;
    sskin_status status;
} table_row;

static void set_number(table_row *row, const char *name, const char *unit, double value) {
    double *column = NULL;
    if (row->index > 0)
        column = (double *)sskin_columns_numbers(row->table, name);
    else if (row->status == SSKIN_OK)
        row->status = sskin_columns_add(row->table, name, unit, &column);

    if (column != NULL)
        column[row->index] = value;
}

static void set_text(table_row *row, const char *name, const char *text) {
    if (row->status == SSKIN_OK)
        row->status = sskin_columns_set_text(row->table, name, row->index, text);
}

/* With mass_ratio, a fit notices if it was not told the robots' mass. */
static void set_swept(table_row *row, const sskin_study *study, const sskin_series *series,
                      double mass) {
    set_number(row, "ring_mass", "kg", mass);

    for (size_t i = 0; i < study->designer->other_count; i++) {
        const sskin_parameter *swept = study->designer->others[i].row;
        set_number(row, swept->name, swept->unit, sskin_arena_value(series->arena, swept->name));
    }
    if (series->gait != NULL)
        set_text(row, "gait", series->gait);

    set_number(row, "mass_ratio", "", sskin_arena_value(series->arena, "robot_mass") / mass);
}

static void end_row(table_row *row, const sskin_series *series, const sskin_point *point) {
    set_text(row, "rule", "midpoint");
    set_text(row, "series", series->label);
    set_text(row, "settings", point->settings);

    row->index++;
    if (row->status == SSKIN_OK)
        row->status = sskin_progress((double)row->index / (double)sskin_columns_rows(row->table));
}

/* The mean of n trials has the drift's sign if drift / (spread / sqrt n) exceeds a quantile. */
static double trials_needed(double drift, double spread, double confidence) {
    if (drift <= 0)
        return INFINITY;

    const double ratio = gsl_cdf_ugaussian_Pinv(confidence) * spread / drift;
    return ratio < 1 ? 1 : ceil(ratio * ratio);
}

static void set_drift(table_row *row, const sskin_point *point, const double *value) {
    const double mean = sskin_tally_mean(&point->along), spread = sskin_tally_spread(&point->along);
    set_number(row, "trials", "", point->along.count);
    set_number(row, "duration", "s", value[DESIGNER_DURATION]);

    set_number(row, "mean_par", "m/s", mean);
    set_number(row, "mean_par_error", "m/s", sskin_tally_error(&point->along));
    set_number(row, "sd_par", "m/s", spread);
    set_number(row, "mean_perp", "m/s", sskin_tally_mean(&point->across));
    set_number(row, "sd_perp", "m/s", sskin_tally_spread(&point->across));
    set_number(row, "toward_fraction", "", point->toward / point->along.count);

    set_number(row, "mean_par_start", "m/s", sskin_tally_mean(&point->by_start));
    set_number(row, "mean_par_start_error", "m/s", sskin_tally_error(&point->by_start));

    const double least = fabs(mean) - Z_95 * sskin_tally_wide_error(&point->along);
    const double confidence = value[DESIGNER_CONFIDENCE];
    set_number(row, "trials_needed", "", trials_needed(fabs(mean), spread, confidence));
    set_number(row, "trials_needed_high", "", trials_needed(least, spread, confidence));
}

static sskin_status warn_of_failures(const sskin_study *study, sskin_columns *table) {
    size_t affected = 0;

    for (size_t i = 0; i < study->count; i++)
        for (size_t k = 0; k < study->series[i].count; k++) {
            const sskin_point *point = &study->series[i].points[k];
            if (point->failed > 0 && ++affected <= MOST_WARNINGS)
                SSKIN_TRY(sskin_columns_warn(
                    table, "%zu of %.0f trials are left out at ring_mass=%g %s: %s", point->failed,
                    (double)point->failed + point->along.count, point->mass, study->series[i].label,
                    point->failure));
        }

    if (affected > MOST_WARNINGS)
        return sskin_columns_warn(table, "trials are left out at %zu more points",
                                  affected - MOST_WARNINGS);
    return SSKIN_OK;
}

sskin_status sskin_study_points(const sskin_study *study, sskin_columns **table) {
    size_t rows = 0;
    for (size_t i = 0; i < study->count; i++)
        rows += study->series[i].count;
    SSKIN_TRY(sskin_columns_new(rows, table));
    table_row row = {*table};

    for (size_t i = 0; i < study->count; i++)
        for (size_t k = 0; k < study->series[i].count; k++) {
            const sskin_series *series = &study->series[i];
            const sskin_point *point = &series->points[k];
            double predicted = 0;
            SSKIN_TRY(sskin_series_predict(series, &point->mass, 1, &predicted));

            set_swept(&row, study, series, point->mass);
            set_drift(&row, point, study->designer->value);
            set_number(&row, "mean_par_model", "m/s", predicted);
            end_row(&row, series, point);
            SSKIN_TRY(row.status);
        }

    SSKIN_TRY(sskin_stamp_table(*table, study->seed));
    return warn_of_failures(study, *table);
}

static const sskin_point *point_of(const sskin_series *series, double mass) {
    const sskin_point *point = series->points;
    while (point->mass != mass)
        point++;
    return point;
}

sskin_status sskin_study_trials(const sskin_study *study, sskin_columns **table) {
    SSKIN_TRY(sskin_columns_new(study->outcome_count, table));
    table_row row = {*table};

    for (size_t i = 0; i < study->outcome_count; i++) {
        const sskin_outcome *outcome = &study->outcomes[i];
        const sskin_series *series = &study->series[outcome->series];
        set_swept(&row, study, series, outcome->mass);
        set_number(&row, "trial", "", (double)outcome->number);
        set_number(&row, "duration", "s", outcome->duration);

        set_number(&row, "v_par", "m/s", outcome->velocity[SSKIN_RULE_MIDPOINT][0]);
        set_number(&row, "v_perp", "m/s", outcome->velocity[SSKIN_RULE_MIDPOINT][1]);
        set_number(&row, "v_par_start", "m/s", outcome->velocity[SSKIN_RULE_START][0]);
        set_number(&row, "v_perp_start", "m/s", outcome->velocity[SSKIN_RULE_START][1]);

        end_row(&row, series, point_of(series, outcome->mass));
        SSKIN_TRY(row.status);
    }
    return sskin_stamp_table(*table, study->seed);
}
