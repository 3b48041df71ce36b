#include "fit/intervals.h"

#include "core/error.h"
#include "core/work.h"
#include "fit/slopes.h"

#include <string.h>

/* A difference over this share of a place gives a slope along the curve to about 1e-8. */
static const double SPACING = 1e-4;

/* An interval's end is sought in steps of this factor, and then bisected to about 1e-10. */
static const double STRIDE = 1.1;
enum { BISECTIONS = 30 };

static void find_shifts(const sskin_fit *fit, const double *slopes, double *shifts) {
    double by_axis[MAX_FREE];
    memcpy(by_axis, slopes, fit->space.count * sizeof *slopes);

    sskin_space_chain(&fit->space, &fit->covariance.anchor, by_axis);
    sskin_fit_whiten(&fit->covariance, fit->space.count, by_axis, shifts);
}

double sskin_fit_error_of(const sskin_fit *fit, const double *slopes) {
    if (fit->space.count == 0)
        return NAN;

    double shifts[MAX_FREE];
    find_shifts(fit, slopes, shifts);
    return sskin_noise_error(&fit->noise, shifts);
}

double sskin_fit_correlation_of(const sskin_fit *fit, const double *first, const double *second) {
    double x[MAX_FREE], y[MAX_FREE];
    find_shifts(fit, first, x);
    find_shifts(fit, second, y);

    const double share = sskin_noise_covariance(&fit->noise, x, y) /
                         sqrt(sskin_noise_covariance(&fit->noise, x, x)) /
                         sqrt(sskin_noise_covariance(&fit->noise, y, y));
    return fmax(-1, fmin(share, 1));
}

/* A number, and its derivatives by the free parameters. */
typedef struct {
    double value, slopes[MAX_FREE];
} estimate;

static double ratio_at(const sskin_model *model, bool is_ring_mass, double place) {
    if (is_ring_mass)
        return sskin_ratio_of(model, place);
    return fmax(MODEL_SMALLEST, fmin(place, MODEL_LARGEST));
}

static estimate drift_at(const sskin_fit *fit, bool is_ring_mass, double place) {
    estimate drift = {0};

    sskin_model best = fit->model[0];
    best.value[MODEL_SOLVER] = SSKIN_SOLVER_CLOSED;
    double ratio = ratio_at(&best, is_ring_mass, place);
    const model_batch batch = sskin_batch_of(&best, &ratio, 1);
    sskin_batch_predict(&batch, (double *const[OUTPUT_COUNT]){[OUTPUT_MEAN_PAR] = &drift.value});

    model_slopes found;
    ratio = ratio_at(&fit->covariance.anchor, is_ring_mass, place);
    sskin_slopes_find(&fit->space, &fit->covariance.anchor, &ratio, 1, &found);
    sskin_slopes_read(&found, OUTPUT_MEAN_PAR, 0, is_ring_mass ? place : NAN, drift.slopes);
    return drift;
}

double sskin_fit_ring_error(const sskin_fit *fit, double ring_mass) {
    const estimate drift = drift_at(fit, true, ring_mass);
    return sskin_fit_error_of(fit, drift.slopes);
}

/* By how much a place misses the goal: in its drift, or in the curve's rise across it. */
static estimate miss_at(const sskin_fit *fit, curve_goal goal, double place) {
    if (!goal.turns) {
        estimate miss = drift_at(fit, goal.is_ring_mass, place);
        miss.value -= goal.drift;
        return miss;
    }

    estimate rise = drift_at(fit, goal.is_ring_mass, place * (1 + SPACING));
    const estimate before = drift_at(fit, goal.is_ring_mass, place * (1 - SPACING));
    rise.value -= before.value;
    for (size_t i = 0; i < fit->space.count; i++)
        rise.slopes[i] -= before.slopes[i];
    return rise;
}

static bool is_ruled_out(const sskin_fit *fit, curve_goal goal, double place) {
    const estimate miss = miss_at(fit, goal, place);
    return fabs(miss.value) > WIDTH_95 * sskin_fit_error_of(fit, miss.slopes);
}

/* Fieller's interval ends where the data first rule a place out, going from it by `factor`. That
 * holds its level even where the curve is nearly flat, unlike a multiple of the linear error. */
static sskin_status find_end(const sskin_fit *fit, curve_goal goal, double place, double factor,
                             double *end) {
    double inside = place, outside = place * factor;
    while (!is_ruled_out(fit, goal, outside)) {
        SSKIN_TRY(sskin_progress(0));

        const double ratio = ratio_at(&fit->model[0], goal.is_ring_mass, outside);
        if (ratio == MODEL_SMALLEST || ratio == MODEL_LARGEST) {
            *end = factor > 1 ? INFINITY : 0;
            return SSKIN_OK;
        }
        inside = outside;
        outside *= factor;
    }

    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = 0.5 * (inside + outside);
        if (is_ruled_out(fit, goal, middle))
            outside = middle;
        else
            inside = middle;
    }
    *end = outside;
    return SSKIN_OK;
}

static double linear_error(const sskin_fit *fit, curve_goal goal, double place) {
    const estimate miss = miss_at(fit, goal, place);
    const double change = miss_at(fit, goal, place * (1 + SPACING)).value -
                          miss_at(fit, goal, place * (1 - SPACING)).value;

    return sskin_fit_error_of(fit, miss.slopes) * 2 * SPACING * place / fabs(change);
}

sskin_status sskin_fit_interval(const sskin_fit *fit, curve_goal goal, double place,
                                place_interval *interval) {
    *interval = (place_interval){NAN, NAN, NAN};
    if (fit->space.count == 0)
        return SSKIN_OK;

    interval->error = linear_error(fit, goal, place);
    SSKIN_TRY(find_end(fit, goal, place, 1 / STRIDE, &interval->low));
    return find_end(fit, goal, place, STRIDE, &interval->high);
}

/* The reversal moves by the drift's error over the curve's slope. */
sskin_status sskin_fit_critical_mass_ratio(const sskin_fit *fit, double *mass_ratio,
                                           double *error) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(mass_ratio);

    double ratio = 0;
    SSKIN_TRY(sskin_model_critical_mass_ratio(&fit->model[0], &ratio));

    const sskin_model *anchor = &fit->covariance.anchor;
    double anchored = ratio;
    if (fit->covariance.displaced && sskin_model_critical_mass_ratio(anchor, &anchored) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no reversal that the data fix: the fitted model has "
                                             "one, but models within its errors have none");

    double by_ratio[PREDICTION_OUTPUTS];
    const model_batch batch = sskin_batch_of(anchor, &anchored, 1);
    SSKIN_TRY(sskin_batch_gradient(&batch, (const size_t[]){INPUT_MASS_RATIO}, 1, by_ratio));
    const estimate drift = drift_at(fit, false, anchored);

    *mass_ratio = ratio;
    if (error != NULL)
        *error = sskin_fit_error_of(fit, drift.slopes) / fabs(by_ratio[OUTPUT_MEAN_PAR]);
    return SSKIN_OK;
}

sskin_status sskin_fit_critical_interval(const sskin_fit *fit, double *low, double *high) {
    SSKIN_REQUIRE(low);
    SSKIN_REQUIRE(high);

    double ratio = 0;
    place_interval interval;
    SSKIN_TRY(sskin_fit_critical_mass_ratio(fit, &ratio, NULL));
    SSKIN_TRY(sskin_fit_interval(fit, (curve_goal){.drift = 0}, ratio, &interval));

    *low = interval.low;
    *high = interval.high;
    return SSKIN_OK;
}

/* The errors of the drift at up to SLOPE_POINTS ratios. Shifts are linear in the slopes, so each
 * axis's are found once. */
static void find_band_errors(const sskin_fit *fit, const double *mass_ratio, size_t points,
                             double *error) {
    const size_t axes = fit->space.count;
    model_slopes found;
    sskin_slopes_find(&fit->space, &fit->covariance.anchor, mass_ratio, points, &found);

    double shifts[SLOPE_POINTS][MAX_FREE] = {{0}};
    for (size_t axis = 0; axis < axes; axis++) {
        double unit[MAX_FREE] = {0}, own[MAX_FREE];
        unit[axis] = 1;
        find_shifts(fit, unit, own);

        const double *slope = sskin_slopes_row(&found, OUTPUT_MEAN_PAR, axis);
        for (size_t k = 0; k < axes; k++)
            for (size_t i = 0; i < points; i++)
                shifts[i][k] += own[k] * slope[i];
    }

    for (size_t i = 0; i < points; i++)
        error[i] = axes > 0 ? sskin_noise_error(&fit->noise, shifts[i]) : NAN;
}

sskin_status sskin_fit_band(const sskin_fit *fit, const double *mass_ratio, size_t count,
                            double *mean_par, double *error) {
    SSKIN_REQUIRE(fit);
    SSKIN_TRY(
        sskin_model_predict(&fit->model[0], mass_ratio, count, NULL, NULL, mean_par, NULL, NULL));

    for (size_t first = 0; error != NULL && first < count; first += SLOPE_POINTS) {
        SSKIN_TRY(sskin_progress((double)first / (double)count));

        const size_t points = count - first < SLOPE_POINTS ? count - first : SLOPE_POINTS;
        find_band_errors(fit, mass_ratio + first, points, error + first);
    }
    return SSKIN_OK;
}
