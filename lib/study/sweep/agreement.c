/* The kinetic model beside the arena. */
#include "study/sweep/tables.h"

#include "numeric/distributions.h"
#include "study/experiment.h"
#include "table/sheet.h"

enum { CURVE_POINTS = 64 };

/* Below this p-value the two disagree. */
static const double DISAGREEMENT = 0.01;

sskin_status sskin_series_predict(const sskin_series *series, const double *mass, size_t count,
                                  double *drift) {
    sskin_model *model = NULL;
    sskin_status status = sskin_arena_model(series->arena, &model);

    for (size_t i = 0; i < count; i++) {
        const double ratio = sskin_arena_value(series->arena, "robot_mass") / mass[i];
        drift[i] = NAN;
        if (status == SSKIN_OK)
            status = sskin_model_predict(model, &ratio, 1, NULL, NULL, &drift[i], NULL, NULL);
    }

    sskin_model_free(model);
    return sskin_ends_all_trials(status) ? status : SSKIN_OK;
}

static void list_curve(const sskin_series *series, size_t count, sskin_sheet *sheet) {
    double low = INFINITY, high = 0;
    for (size_t k = 0; k < series->count; k++) {
        low = fmin(low, series->points[k].mass);
        high = fmax(high, series->points[k].mass);
    }

    double mass[CURVE_POINTS], drift[CURVE_POINTS];
    for (size_t k = 0; k < count; k++)
        mass[k] = low * pow(high / low, (double)k / (CURVE_POINTS - 1));
    sheet->status = sskin_series_predict(series, mass, count, drift);

    for (size_t k = 0; k < count; k++) {
        sskin_sheet_text(sheet, "series", series->label);
        SSKIN_SHEET_ROW(sheet, mass[k], drift[k]);
    }
}

sskin_status sskin_study_model(const sskin_study *study, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"series"}, {"ring_mass", "kg"}, {"mean_par", "m/s"}, {0}};
    const size_t each = study->series[0].count > 1 ? CURVE_POINTS : 1;

    sskin_sheet sheet = sskin_sheet_open(heads, study->count * each);
    for (size_t i = 0; i < study->count && sheet.status == SSKIN_OK; i++)
        list_curve(&study->series[i], each, &sheet);
    return sskin_sheet_close(&sheet, table);
}

/* The chance of a chi^2 as large, if the model gave the arena's means by this rule. */
static sskin_status test_model(const sskin_series *series, sskin_drift_rule rule, double *p_value) {
    double chi2 = 0, freedom = 0;

    for (size_t k = 0; k < series->count; k++) {
        const sskin_point *point = &series->points[k];
        const sskin_tally *drift = rule == SSKIN_RULE_START ? &point->by_start : &point->along;
        double predicted = 0;
        SSKIN_TRY(sskin_series_predict(series, &point->mass, 1, &predicted));

        const double residual = (drift->mean - predicted) / sskin_tally_wide_error(drift);
        if (!isnan(residual)) {
            chi2 += residual * residual;
            freedom++;
        }
    }

    *p_value = sskin_chi2_tail(chi2, freedom);
    return SSKIN_OK;
}

static const char *verdict(double true_drift, double by_start) {
    if (isnan(true_drift))
        return "the kinetic model cannot be compared with the arena here";
    if (true_drift >= DISAGREEMENT)
        return "the kinetic model is within the errors of the arena's true drift";
    if (by_start >= DISAGREEMENT)
        return "the kinetic model disagrees with the true drift, and fits only the start rule";
    return "the kinetic model disagrees with the arena, by either rule";
}

sskin_status sskin_study_agreement(const sskin_study *study, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"series"}, {"agrees", ""}, {"p_value", ""}, {"p_value_start", ""}, {"text"}, {0}};
    sskin_sheet sheet = sskin_sheet_open(heads, study->count);

    for (size_t i = 0; i < study->count && sheet.status == SSKIN_OK; i++) {
        double true_drift = NAN, by_start = NAN;
        sheet.status = test_model(&study->series[i], SSKIN_RULE_MIDPOINT, &true_drift);
        if (sheet.status == SSKIN_OK)
            sheet.status = test_model(&study->series[i], SSKIN_RULE_START, &by_start);

        const double agrees = isnan(true_drift) ? (double)NAN : true_drift >= DISAGREEMENT;
        sskin_sheet_text(&sheet, "series", study->series[i].label);
        sskin_sheet_text(&sheet, "text", verdict(true_drift, by_start));
        SSKIN_SHEET_ROW(&sheet, agrees, true_drift, by_start);
    }
    return sskin_sheet_close(&sheet, table);
}
