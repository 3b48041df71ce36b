/* A fit as tables, for programs and plots. */
#include "core/error.h"
#include "fit/handle.h"
#include "numeric/distributions.h"
#include "table/columns.h"

#include <stdarg.h>
#include <stdio.h>

/* A curve goes this factor past the data, and over a decade at least. */
static const double CURVE_MARGIN = 1.3;
enum { CURVE_ROWS = 240 };

__attribute__((format(printf, 5, 6))) static void
add(sskin_columns *summary, double value, double error, const char *unit, const char *format, ...) {
    char name[64]; /* the longest is that of a correlation */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    sskin_columns_put_text(summary, "name", name);
    sskin_columns_put(summary, "value", "", value);
    sskin_columns_put(summary, "error", "", error);
    sskin_columns_put_text(summary, "unit", unit);
    sskin_columns_end_row(summary);
}

static sskin_status add_reversal(const sskin_fit *fit, sskin_columns *summary) {
    double ratio = 0, error = 0, low = 0, high = 0;
    if (sskin_fit_critical_mass_ratio(fit, &ratio, &error) != SSKIN_OK)
        return SSKIN_OK;

    add(summary, ratio, error, "", "critical_mass_ratio");
    if (fit->problem.space.count == 0)
        return SSKIN_OK;

    SSKIN_TRY(sskin_fit_critical_interval(fit, &low, &high));
    add(summary, low, NAN, "", "critical_mass_ratio_low");
    add(summary, high, NAN, "", "critical_mass_ratio_high");
    return SSKIN_OK;
}

static void add_solutions(const sskin_fit *fit, sskin_columns *summary) {
    const fit_axis *axis = fit->problem.space.axis;
    const size_t count = fit->problem.space.count;

    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            add(summary, fit->correlations[i * count + j], NAN, "", "correlation:%s:%s",
                axis[i].row->name, axis[j].row->name);

    for (size_t other = 1; other < fit->search.minimum_count; other++) {
        const model_settings model = sskin_model_settings(fit->model[other]);
        for (size_t i = 0; i < count; i++)
            add(summary, model.value[axis[i].parameter], NAN, axis[i].row->unit, "other%zu:%s",
                other, axis[i].row->name);
        add(summary, sskin_fit_chi2(fit, other), NAN, "", "other%zu:chi2", other);
    }
}

static void add_rows(const sskin_fit *fit, sskin_columns *summary) {
    static const char *const kinds[ROW_RESIDUALS] = {"mean_par", "sd_par", "sd_perp"};
    double *const *column = fit->problem.table->column;

    for (size_t row = 0; row < fit->problem.table->rows; row++) {
        const drift_column key =
            isnan(column[COLUMN_RING_MASS][row]) ? COLUMN_MASS_RATIO : COLUMN_RING_MASS;
        add(summary, column[key][row], NAN, sskin_drift_columns[key].unit, "row%zu:%s", row + 1,
            sskin_drift_columns[key].name);

        const double *residuals = fit->problem.by_row + ROW_RESIDUALS * row;
        for (size_t kind = 0; kind < ROW_RESIDUALS && !isnan(residuals[kind]); kind++)
            add(summary, residuals[kind], NAN, "", "row%zu:residual:%s", row + 1, kinds[kind]);
    }
}

static sskin_status list_entries(const sskin_fit *fit, sskin_columns *summary) {
    const fit_axis *axis = fit->problem.space.axis;
    for (size_t i = 0; i < fit->problem.space.count; i++)
        add(summary, fit->values[i], fit->errors[i], axis[i].row->unit, "%s", axis[i].row->name);
    SSKIN_TRY(add_reversal(fit, summary));

    add(summary, sskin_fit_chi2(fit, 0), NAN, "", "chi2");
    add(summary, (double)fit->degrees_of_freedom, NAN, "", "degrees_of_freedom");
    if (fit->degrees_of_freedom > 0)
        add(summary, fit->evidence[EVIDENCE_P_VALUE], NAN, "", "p_value");
    add(summary, 1, NAN, "", "rule:%s",
        fit->problem.table->rule != NULL ? fit->problem.table->rule : "not_stated");

    add_solutions(fit, summary);
    add_rows(fit, summary);
    return SSKIN_OK;
}

sskin_status sskin_fit_summary(const sskin_fit *fit, sskin_columns **summary) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(summary);

    sskin_columns *made = sskin_columns_start(NULL);
    return sskin_columns_finish(made, list_entries(fit, made), summary);
}

static sskin_status make_points(const sskin_fit *fit, sskin_columns **points) {
    static const sskin_column_head heads[] = {{"mass_ratio", ""},
                                              {"mean_par", "m/s"},
                                              {"mean_par_error", "m/s"},
                                              {"residual_mean_par", ""},
                                              {"residual_sd_par", ""},
                                              {"residual_sd_perp", ""},
                                              {0}};

    const fit_problem *problem = &fit->problem;
    sskin_columns *made = sskin_columns_start(heads);
    for (size_t row = 0; row < problem->rings.count; row++) {
        const double *residual = fit->problem.by_row + ROW_RESIDUALS * row;
        SSKIN_ADD_ROW(made, sskin_ring_ratio(&fit->best, &problem->rings, row),
                      problem->table->column[COLUMN_MEAN_PAR][row], problem->mean_error[row],
                      residual[0], residual[1], residual[2]);
    }
    return sskin_columns_finish(made, SSKIN_OK, points);
}

static sskin_status make_curve(const sskin_fit *fit, sskin_columns **curve) {
    static const sskin_column_head heads[] = {
        {"mass_ratio", ""}, {"mean_par", "m/s"}, {"low", "m/s"}, {"high", "m/s"}, {0}};

    const double lowest = fit->evidence[EVIDENCE_LOWEST], highest = fit->evidence[EVIDENCE_HIGHEST];
    const double margin = fmax(CURVE_MARGIN, sqrt(10 * lowest / highest));
    const double first = fmax(lowest / margin, MODEL_SMALLEST);
    const double last = fmin(highest * margin, MODEL_LARGEST);

    double ratio[CURVE_ROWS], mean[CURVE_ROWS], error[CURVE_ROWS];
    for (int i = 0; i < CURVE_ROWS; i++)
        ratio[i] = fmin(first * pow(last / first, i / (CURVE_ROWS - 1.0)), last);
    SSKIN_TRY(sskin_fit_band(fit, ratio, CURVE_ROWS, mean, error));

    sskin_columns *made = sskin_columns_start(heads);
    for (int i = 0; i < CURVE_ROWS; i++)
        SSKIN_ADD_ROW(made, ratio[i], mean[i], mean[i] - SSKIN_Z_95 * error[i],
                      mean[i] + SSKIN_Z_95 * error[i]);
    return sskin_columns_finish(made, SSKIN_OK, curve);
}

sskin_status sskin_fit_figure(const sskin_fit *fit, sskin_columns **points, sskin_columns **curve) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(points);
    SSKIN_REQUIRE(curve);

    SSKIN_OWNED(sskin_columns) made = NULL;
    SSKIN_TRY(make_points(fit, &made));
    SSKIN_TRY(make_curve(fit, curve));
    return SSKIN_GIVE(made, points);
}
