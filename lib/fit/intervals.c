/* Errors and intervals of what follows from a fit. */
#include "core/error.h"
#include "core/work.h"
#include "fit/handle.h"
#include "numeric/distributions.h"

/* A difference over this share of a place gives a slope along the curve to about 1e-8. */
static const double SPACING = 1e-4;

/* The curve levels off for the lightest rings. A rise below this share of the drift is rounding. */
static const double FLAT = 1e-12;

/* An interval's end is sought in steps of this factor, and then bisected to about 1e-10. */
static const double STRIDE = 1.1;
enum { BISECTIONS = 30 };

/* A number, and its derivatives by the free parameters. */
typedef struct {
    double value, slopes[MAX_FREE];
} estimate;

static ring_set ring_at(bool is_ring_mass, const double *place) {
    return (ring_set){1, is_ring_mass ? place : NULL, place};
}

static estimate drift_at(const sskin_fit *fit, bool is_ring_mass, double place) {
    const ring_set ring = ring_at(is_ring_mass, &place);
    const fit_space *space = &fit->problem.space;

    estimate drift = {0};
    sskin_space_predict(space, &fit->covariance.anchor, &ring, 1, &drift.value, drift.slopes);
    if (fit->covariance.displaced)
        sskin_space_predict(space, &fit->best, &ring, 1, &drift.value, NULL);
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
    if (fabs(rise.value) < FLAT * fabs(before.value))
        rise.value = 0;

    for (size_t i = 0; i < fit->problem.space.count; i++)
        rise.slopes[i] -= before.slopes[i];
    return rise;
}

static bool is_ruled_out(const sskin_fit *fit, curve_goal goal, double place) {
    const estimate miss = miss_at(fit, goal, place);
    return fabs(miss.value) > SSKIN_Z_95 * sskin_fit_error_of(fit, miss.slopes);
}

/* Fieller's (1954) interval ends where the data first rule a place out, going from it by `factor`.
 * That holds its level even where the curve is nearly flat, unlike a multiple of the linear error.
 */
static sskin_status find_end(const sskin_fit *fit, curve_goal goal, double place, double factor,
                             double *end) {
    double inside = place, outside = place * factor;
    while (!is_ruled_out(fit, goal, outside)) {
        SSKIN_TRY(sskin_progress(0));

        const ring_set ring = ring_at(goal.is_ring_mass, &outside);
        const double ratio = sskin_ring_ratio(&fit->best, &ring, 0);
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
    if (fit->problem.space.count == 0)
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

    const model_settings *anchor = &fit->covariance.anchor;
    double ratio = 0;
    SSKIN_TRY(sskin_curve_reversal(&fit->best, &ratio));

    double anchored = ratio;
    if (fit->covariance.displaced && sskin_curve_reversal(anchor, &anchored) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no reversal that the data fix: the fitted model has "
                                             "one, but models within its errors have none");

    const size_t by = INPUT_MASS_RATIO;
    double by_ratio[PREDICTION_OUTPUTS];
    sskin_model_evaluate(anchor, &anchored, 1, &(model_results){.derivatives = by_ratio, &by, 1});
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

sskin_status sskin_fit_band(const sskin_fit *fit, const double *mass_ratio, size_t count,
                            double *mean_par, double *error) {
    enum { AT_ONCE = 256 };

    SSKIN_REQUIRE(fit);

    SSKIN_OWNED(sskin_model) measured = NULL;
    SSKIN_TRY(sskin_model_from(&fit->best, &measured));
    SSKIN_TRY(sskin_model_predict(measured, mass_ratio, count, NULL, NULL, mean_par, NULL, NULL));

    const fit_space *space = &fit->problem.space;
    for (size_t first = 0; error != NULL && first < count; first += AT_ONCE) {
        SSKIN_TRY(sskin_progress((double)first / (double)count));

        const ring_set rings = {count - first < AT_ONCE ? count - first : AT_ONCE, NULL,
                                mass_ratio + first};
        double drift[AT_ONCE], slopes[AT_ONCE * MAX_FREE];
        sskin_space_predict(space, &fit->covariance.anchor, &rings, 1, drift, slopes);
        for (size_t i = 0; i < rings.count; i++)
            error[first + i] = sskin_fit_error_of(fit, slopes + i * space->count);
    }
    return SSKIN_OK;
}
