/* The kinetic model beside the arena. */
#include "study/sweep/sweep.h"

enum { CURVE_POINTS = 64 };

/* Below this p-value the two disagree. */
static const double DISAGREEMENT = 0.01;

sskin_status sskin_model_drift(const sskin_arena *arena, double mass, double *drift) {
    const double ratio = sskin_arena_value(arena, "robot_mass") / mass;
    *drift = NAN;

    sskin_model *model = NULL;
    sskin_status status = sskin_arena_model(arena, &model);
    if (status == SSKIN_OK)
        status = sskin_model_predict(model, &ratio, 1, NULL, NULL, drift, NULL, NULL);

    sskin_model_free(model);
    return sskin_ends_all_trials(status) ? status : SSKIN_OK;
}

sskin_status sskin_series_model(const sskin_series *series, sskin_columns *table) {
    double low = INFINITY, high = 0;
    for (size_t k = 0; k < series->count; k++) {
        low = fmin(low, series->points[k].mass);
        high = fmax(high, series->points[k].mass);
    }

    for (size_t k = 0; k < (high > low ? CURVE_POINTS : 1); k++) {
        const double mass = low * pow(high / low, (double)k / (CURVE_POINTS - 1));
        double drift = NAN;
        SSKIN_TRY(sskin_model_drift(series->arena, mass, &drift));

        sskin_columns_put_text(table, "series", series->label);
        sskin_columns_put(table, "ring_mass", "kg", mass);
        sskin_columns_put(table, "mean_par", "m/s", drift);
        sskin_columns_end_row(table);
    }
    return sskin_columns_status(table);
}

/* The chance of a chi^2 as large, if the model gave the arena's means by this rule. */
static double test_model(const sskin_series *series, bool by_start) {
    double chi2 = 0, freedom = 0;

    for (sskin_point *point = series->points; point < series->points + series->count; point++) {
        const sskin_prediction drift =
            sskin_predict(by_start ? &point->by_start : &point->along, point->uncertain);
        const double residual = (drift.mean - point->model) / sskin_wide(&drift, drift.error);
        if (!isnan(residual)) {
            chi2 += residual * residual;
            freedom++;
        }
    }
    return sskin_chi2_tail(chi2, freedom);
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

void sskin_series_agreement(const sskin_series *series, sskin_columns *table) {
    const double true_drift = test_model(series, false), by_start = test_model(series, true);
    const double agrees = isnan(true_drift) ? (double)NAN : true_drift >= DISAGREEMENT;

    sskin_columns_put_text(table, "series", series->label);
    sskin_columns_put(table, "agrees", "", agrees);
    sskin_columns_put(table, "p_value", "", true_drift);
    sskin_columns_put(table, "p_value_start", "", by_start);
    sskin_columns_put_text(table, "text", verdict(true_drift, by_start));
    sskin_columns_end_row(table);
}
