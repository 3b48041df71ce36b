/* A fit as tables, for programs and plots. */
#include "core/error.h"
#include "fit/intervals.h"
#include "fit/slopes.h"
#include "table/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CURVE_ROWS = 240 };

static const char *const residual_kinds[ROW_RESIDUALS] = {"mean_par", "sd_par", "sd_perp"};

typedef struct {
    char name[64]; /* the longest is that of a correlation */
    double value, error;
    const char *unit;
} entry;

__attribute__((format(printf, 5, 6))) static void add(entry **next, double value, double error,
                                                      const char *unit, const char *format, ...) {
    entry *own = (*next)++;
    *own = (entry){.value = value, .error = error, .unit = unit};

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(own->name, sizeof own->name, format, arguments);
    va_end(arguments);
}

static const sskin_parameter *free_parameter(const sskin_fit *fit, size_t axis) {
    return sskin_model_parameter(fit->space.axis[axis].parameter);
}

static sskin_status add_reversal(const sskin_fit *fit, entry **next) {
    double ratio = 0, error = 0, low = 0, high = 0;
    if (sskin_fit_critical_mass_ratio(fit, &ratio, &error) != SSKIN_OK)
        return SSKIN_OK;

    add(next, ratio, error, "", "critical_mass_ratio");
    if (fit->space.count == 0)
        return SSKIN_OK;

    SSKIN_TRY(sskin_fit_critical_interval(fit, &low, &high));
    add(next, low, NAN, "", "critical_mass_ratio_low");
    add(next, high, NAN, "", "critical_mass_ratio_high");
    return SSKIN_OK;
}

static void add_solutions(const sskin_fit *fit, entry **next) {
    const size_t count = fit->space.count;

    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            add(next, fit->correlations[i * count + j], NAN, "", "correlation:%s:%s",
                free_parameter(fit, i)->name, free_parameter(fit, j)->name);

    for (size_t other = 1; other < fit->solution_count; other++) {
        for (size_t i = 0; i < count; i++)
            add(next, fit->model[other].value[fit->space.axis[i].parameter], NAN,
                free_parameter(fit, i)->unit, "other%zu:%s", other, free_parameter(fit, i)->name);
        add(next, fit->chi2[other], NAN, "", "other%zu:chi2", other);
    }
}

static void add_rows(const sskin_fit *fit, entry **next) {
    double *const *column = fit->table->column;

    for (size_t row = 0; row < fit->table->rows; row++) {
        const drift_column key =
            isnan(column[COLUMN_RING_MASS][row]) ? COLUMN_MASS_RATIO : COLUMN_RING_MASS;
        add(next, column[key][row], NAN, sskin_drift_columns[key].unit, "row%zu:%s", row + 1,
            sskin_drift_columns[key].name);

        const double *residuals = fit->residuals + ROW_RESIDUALS * row;
        for (size_t kind = 0; kind < ROW_RESIDUALS && !isnan(residuals[kind]); kind++)
            add(next, residuals[kind], NAN, "", "row%zu:residual:%s", row + 1,
                residual_kinds[kind]);
    }
}

static sskin_status list_entries(const sskin_fit *fit, entry **next) {
    for (size_t i = 0; i < fit->space.count; i++)
        add(next, fit->values[i], fit->errors[i], free_parameter(fit, i)->unit, "%s",
            free_parameter(fit, i)->name);
    SSKIN_TRY(add_reversal(fit, next));

    add(next, fit->chi2[0], NAN, "", "chi2");
    add(next, (double)fit->degrees_of_freedom, NAN, "", "degrees_of_freedom");
    if (fit->degrees_of_freedom > 0)
        add(next, fit->p_value, NAN, "", "p_value");
    add(next, 1, NAN, "", "rule:%s", fit->table->rule != NULL ? fit->table->rule : "not_stated");

    add_solutions(fit, next);
    add_rows(fit, next);
    return SSKIN_OK;
}

static sskin_status fill_summary(const entry *entries, sskin_columns *summary) {
    const size_t rows = sskin_columns_rows(summary);
    for (size_t row = 0; row < rows; row++)
        SSKIN_TRY(sskin_columns_set_text(summary, "name", row, entries[row].name));

    double *value = NULL, *error = NULL;
    SSKIN_TRY(sskin_columns_add(summary, "value", "", &value));
    SSKIN_TRY(sskin_columns_add(summary, "error", "", &error));

    for (size_t row = 0; row < rows; row++) {
        value[row] = entries[row].value;
        error[row] = entries[row].error;
        SSKIN_TRY(sskin_columns_set_text(summary, "unit", row, entries[row].unit));
    }
    return SSKIN_OK;
}

sskin_status sskin_fit_summary(const sskin_fit *fit, sskin_columns **summary) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(summary);

    /* The square has room for the correlations, and for the few single entries too. */
    const size_t room = (size_t)MAX_FREE * MAX_FREE + fit->solution_count * (MAX_FREE + 1) +
                        fit->table->rows * (ROW_RESIDUALS + 1);
    entry *entries = calloc(room, sizeof *entries), *end = entries;
    if (entries == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_columns *made = NULL;
    sskin_status status = list_entries(fit, &end);
    if (status == SSKIN_OK)
        status = sskin_columns_new((size_t)(end - entries), &made);
    if (status == SSKIN_OK)
        status = fill_summary(entries, made);
    free(entries);

    if (status == SSKIN_OK)
        *summary = made;
    else
        sskin_columns_free(made);
    return status;
}

static sskin_status make_points(const sskin_fit *fit, sskin_columns **points) {
    double *ratio = NULL, *mean = NULL, *error = NULL, *residual[ROW_RESIDUALS];
    SSKIN_TRY(sskin_columns_new(fit->table->rows, points));
    SSKIN_TRY(sskin_columns_add(*points, "mass_ratio", "", &ratio));
    SSKIN_TRY(sskin_columns_add(*points, "mean_par", "m/s", &mean));
    SSKIN_TRY(sskin_columns_add(*points, "mean_par_error", "m/s", &error));
    SSKIN_TRY(sskin_columns_add(*points, "residual_mean_par", "", &residual[0]));
    SSKIN_TRY(sskin_columns_add(*points, "residual_sd_par", "", &residual[1]));
    SSKIN_TRY(sskin_columns_add(*points, "residual_sd_perp", "", &residual[2]));

    for (size_t row = 0; row < fit->table->rows; row++) {
        ratio[row] = sskin_row_mass_ratio(fit->table, row, &fit->model[0]);
        mean[row] = fit->table->column[COLUMN_MEAN_PAR][row];
        error[row] = fit->mean_error[row];
        for (size_t kind = 0; kind < ROW_RESIDUALS; kind++)
            residual[kind][row] = fit->residuals[ROW_RESIDUALS * row + kind];
    }
    return SSKIN_OK;
}

static sskin_status make_curve(const sskin_fit *fit, sskin_columns **curve) {
    double *ratio = NULL, *mean = NULL, *low = NULL, *high = NULL;
    SSKIN_TRY(sskin_columns_new(CURVE_ROWS, curve));
    SSKIN_TRY(sskin_columns_add(*curve, "mass_ratio", "", &ratio));
    SSKIN_TRY(sskin_columns_add(*curve, "mean_par", "m/s", &mean));
    SSKIN_TRY(sskin_columns_add(*curve, "low", "m/s", &low));
    SSKIN_TRY(sskin_columns_add(*curve, "high", "m/s", &high));

    /* A little past the data, and over a decade at least. */
    const model_evidence *data = &fit->model[0].evidence;
    const double margin = fmax(1.3, sqrt(10 * data->lowest / data->highest));
    const double first = fmax(data->lowest / margin, MODEL_SMALLEST);
    const double last = fmin(data->highest * margin, MODEL_LARGEST);
    for (int i = 0; i < CURVE_ROWS; i++)
        ratio[i] = fmin(first * pow(last / first, i / (CURVE_ROWS - 1.0)), last);

    double error[CURVE_ROWS];
    SSKIN_TRY(sskin_fit_band(fit, ratio, CURVE_ROWS, mean, error));
    for (int i = 0; i < CURVE_ROWS; i++) {
        low[i] = mean[i] - WIDTH_95 * error[i];
        high[i] = mean[i] + WIDTH_95 * error[i];
    }
    return SSKIN_OK;
}

sskin_status sskin_fit_figure(const sskin_fit *fit, sskin_columns **points, sskin_columns **curve) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(points);
    SSKIN_REQUIRE(curve);

    sskin_columns *made_points = NULL, *made_curve = NULL;
    sskin_status status = make_points(fit, &made_points);
    if (status == SSKIN_OK)
        status = make_curve(fit, &made_curve);

    if (status != SSKIN_OK) {
        sskin_columns_free(made_points);
        sskin_columns_free(made_curve);
        return status;
    }

    *points = made_points;
    *curve = made_curve;
    return SSKIN_OK;
}
