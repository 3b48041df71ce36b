/* The kinetic model that belongs to an arena, and whether the two agree. */
#include "study/sweep/sweep.h"

#include "model/model.h"

enum { MODEL_POINTS = 64 };

/* Below this p-value the two disagree. */
static const double DISAGREEMENT = 0.01;

/* With at least one robot inactive, as the model has it. */
static sskin_status nudge_rate(const sskin_arena *arena, double *rate) {
    const size_t robots = (size_t)sskin_arena_value(arena, "robots");
    const size_t inactive = (size_t)fmax(sskin_arena_value(arena, "inactive"), 1);
    const size_t each = sskin_arena_gait(arena, 1) != NULL;

    *rate = 0;
    for (size_t robot = inactive; robot < robots; robot++) {
        double own = 0;
        SSKIN_TRY(sskin_gait_nudge_rate(sskin_arena_gait(arena, each * robot), 1, &own));
        *rate += own;
    }
    return SSKIN_OK;
}

static sskin_status scale(sskin_model *model, const char *name, double factor) {
    double value = 0;
    SSKIN_TRY(sskin_model_get(model, name, &value));
    return sskin_model_set(model, name, factor * value);
}

static sskin_status adapt(sskin_model *model, const sskin_arena *arena, const sskin_arena *paper) {
    static const char *const shared[] = {"robot_mass", "arm_mass", "friction", "gravity"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        SSKIN_TRY(sskin_model_set(model, shared[i], sskin_arena_value(arena, shared[i])));

    SSKIN_TRY(scale(model, "stroke_amplitude",
                    sskin_arena_value(arena, "arm_reach") / sskin_arena_value(paper, "arm_reach")));

    double rate = 0, papers_rate = 0;
    SSKIN_TRY(nudge_rate(arena, &rate));
    SSKIN_TRY(nudge_rate(paper, &papers_rate));
    if (rate == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no robot moves, so the kinetic model has no nudges");
    return scale(model, "nudge_rate", rate / papers_rate);
}

sskin_status sskin_arena_model(const sskin_arena *arena, sskin_model **model) {
    SSKIN_REQUIRE(model);
    SSKIN_REQUIRE(arena);
    SSKIN_TRY(sskin_check_rules(arena));

    SSKIN_OWNED(sskin_arena) paper = NULL;
    SSKIN_OWNED(sskin_model) made = NULL;
    SSKIN_TRY(sskin_arena_new(&paper));
    SSKIN_TRY(sskin_model_new(&made));
    SSKIN_TRY(adapt(made, arena, paper));
    return SSKIN_GIVE(made, model);
}

sskin_status sskin_model_drift(const sskin_arena *arena, double mass, double *drift) {
    const double ratio = sskin_arena_value(arena, "robot_mass") / mass;
    *drift = NAN;

    SSKIN_OWNED(sskin_model) model = NULL;
    sskin_status status = sskin_arena_model(arena, &model);
    if (status == SSKIN_OK)
        status = sskin_model_predict(model, &ratio, 1, NULL, NULL, drift, NULL, NULL);
    return sskin_ends_all_trials(status) ? status : SSKIN_OK;
}

sskin_status sskin_series_model(const sskin_series *series, sskin_columns *table) {
    double low = INFINITY, high = 0;
    for (size_t k = 0; k < series->count; k++) {
        low = fmin(low, series->points[k].mass);
        high = fmax(high, series->points[k].mass);
    }

    for (size_t k = 0; k < (high > low ? MODEL_POINTS : 1); k++) {
        const double mass = low * pow(high / low, (double)k / (MODEL_POINTS - 1));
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
