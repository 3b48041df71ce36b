/* Planning: which ring to build, how many trials to run, and which parameters matter. */
#include "core/error.h"
#include "core/number.h"
#include "fit/space.h"

#include <sskin/fit.h>

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { PER_DECADE = 32, GRID = 24 * PER_DECADE + 1 };

/* The mean drift over all mass ratios, with a point on each extremum: so it is monotonic from one
 * point to the next. */
typedef struct {
    sskin_model model;
    double ratio[GRID], drift[GRID];
    size_t lowest, highest;
} drift_curve;

/* For a model and a ratio that were checked. */
static double drift_at(const sskin_model *model, double mass_ratio) {
    double drift = NAN;
    sskin_model_predict(model, &mass_ratio, 1, NULL, NULL, &drift, NULL, NULL);
    return drift;
}

/* Bisects on the sign of the slope, which finds the place far more exactly than a comparison of
 * values on the flat top could. `rising` is the slope's sign at `low`. */
static double find_extremum(const sskin_model *model, double low, double high, bool rising) {
    static const double step = 1e-5;
    while (high - low > 1e-12 * low) {
        const double middle = 0.5 * (low + high);
        const double after = drift_at(model, fmin(middle * (1 + step), MODEL_LARGEST));
        const double before = drift_at(model, fmax(middle * (1 - step), MODEL_SMALLEST));
        *((after > before) == rising ? &low : &high) = middle;
    }
    return low;
}

static sskin_status trace_curve(const sskin_model *model, drift_curve *curve) {
    SSKIN_TRY(sskin_model_check(model));
    curve->model = *model;
    curve->model.value[MODEL_SOLVER] = SSKIN_SOLVER_CLOSED;
    double *ratio = curve->ratio, *drift = curve->drift;
    for (size_t i = 0; i < GRID; i++)
        ratio[i] = fmin(MODEL_SMALLEST * pow(10, (double)i / PER_DECADE), MODEL_LARGEST);
    SSKIN_TRY(sskin_model_predict(&curve->model, ratio, GRID, NULL, NULL, drift, NULL, NULL));
    curve->lowest = curve->highest = 0;
    for (size_t i = 1; i < GRID; i++) {
        const bool rising = drift[i] > drift[i - 1];
        if (i + 1 < GRID && drift[i] != drift[i - 1] && rising != (drift[i + 1] > drift[i])) {
            ratio[i] = find_extremum(&curve->model, ratio[i - 1], ratio[i + 1], rising);
            drift[i] = drift_at(&curve->model, ratio[i]);
        }
        curve->lowest = drift[i] < drift[curve->lowest] ? i : curve->lowest;
        curve->highest = drift[i] > drift[curve->highest] ? i : curve->highest;
    }
    return SSKIN_OK;
}

/* The ratio between points `first` and `first + 1` at which the drift is `wanted`. */
static double find_crossing(const drift_curve *curve, size_t first, double wanted) {
    double low = curve->ratio[first], high = curve->ratio[first + 1];
    const bool above = curve->drift[first] > wanted;
    for (double middle; (middle = 0.5 * (low + high)) > low && middle < high;)
        *((drift_at(&curve->model, middle) > wanted) == above ? &low : &high) = middle;
    return high;
}

sskin_status sskin_plan_ring_masses(const sskin_model *model, double drift, double *ring_mass,
                                    size_t *count) {
    static const sskin_parameter wanted = {"drift", "m/s", .min = -INFINITY, .max = INFINITY};
    SSKIN_REQUIRE(ring_mass);
    SSKIN_REQUIRE(count);
    SSKIN_TRY(sskin_parameter_check(&wanted, drift));
    drift_curve curve;
    SSKIN_TRY(trace_curve(model, &curve));
    const double least = curve.drift[curve.lowest], most = curve.drift[curve.highest];
    size_t found = 0;
    for (size_t i = GRID - 1; i-- > 0;) {
        const double here = curve.drift[i], next = curve.drift[i + 1];
        if (here != drift && (next == drift || (here > drift) == (next > drift)))
            continue;
        if (found == SSKIN_PLAN_MAX_RINGS)
            return SSKIN_FAIL(
                SSKIN_NO_SOLUTION,
                "a whole range of ring masses has a drift of %s m/s, not a single one",
                sskin_number(drift).text);
        ring_mass[found++] = model->value[MODEL_ROBOT_MASS] /
                             (here == drift ? curve.ratio[i] : find_crossing(&curve, i, drift));
    }
    if (found == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring has a drift of %s m/s; this model reaches from %s to %s m/s",
                          sskin_number(drift).text, sskin_number(least).text,
                          sskin_number(most).text);
    *count = found;
    return SSKIN_OK;
}

sskin_status sskin_plan_fastest_backward(const sskin_model *model, double *ring_mass,
                                         double *drift) {
    SSKIN_REQUIRE(ring_mass);
    drift_curve curve;
    SSKIN_TRY(trace_curve(model, &curve));
    const double least = curve.drift[curve.lowest];
    if (least >= 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no ring drifts away from the inactive robot");
    if (curve.drift[GRID - 1] <= least * (1 - 1e-9))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring drifts backward fastest: the lighter, the nearer to %s m/s",
                          sskin_number(least).text);
    *ring_mass = model->value[MODEL_ROBOT_MASS] / curve.ratio[curve.lowest];
    if (drift != NULL)
        *drift = least;
    return SSKIN_OK;
}

static sskin_status check_ring_mass(const sskin_model *model, double ring_mass) {
    SSKIN_TRY(sskin_model_check(model));
    const double robot_mass = model->value[MODEL_ROBOT_MASS];
    const sskin_parameter row = {"ring_mass", "kg", .min = robot_mass * MODEL_SMALLEST,
                                 .max = robot_mass * MODEL_LARGEST};
    return sskin_parameter_check(&row, ring_mass);
}

static double ratio_of(const sskin_model *model, double ring_mass) {
    return fmax(MODEL_SMALLEST, fmin(model->value[MODEL_ROBOT_MASS] / ring_mass, MODEL_LARGEST));
}

/* The mean of n trials has the right sign with probability Phi(|mean| sqrt(n) / sd). */
sskin_status sskin_plan_trials(const sskin_model *model, double ring_mass, double confidence,
                               double *trials) {
    static const sskin_parameter level = {"confidence", "", .min = 0.5, .max = 1,
                                          .flags = SSKIN_OPEN_MIN | SSKIN_OPEN_MAX};
    SSKIN_REQUIRE(trials);
    SSKIN_TRY(check_ring_mass(model, ring_mass));
    SSKIN_TRY(sskin_parameter_check(&level, confidence));
    const double ratio = ratio_of(model, ring_mass);
    double mean = 0, variance = 0;
    SSKIN_TRY(sskin_model_predict(model, &ratio, 1, NULL, NULL, &mean, &variance, NULL));
    const double root = gsl_cdf_ugaussian_Pinv(confidence) * sqrt(variance) / mean;
    if (!isfinite(root * root))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "a ring of %s kg has no mean drift, so no trials can tell its sign",
                          sskin_number(ring_mass).text);
    *trials = fmax(ceil(root * root), 1);
    return SSKIN_OK;
}

typedef struct {
    double ring_mass;
    size_t parameter;
} probe;

static void write_drift_and_value(const void *context, const sskin_model *model, double *values) {
    const probe *asked = context;
    values[0] = drift_at(model, ratio_of(model, asked->ring_mass));
    values[1] = model->value[asked->parameter];
}

sskin_status sskin_plan_sensitivity(const sskin_model *model, double ring_mass, const char *name,
                                    double *derivative) {
    SSKIN_REQUIRE(derivative);
    SSKIN_TRY(check_ring_mass(model, ring_mass));
    fit_space space;
    SSKIN_TRY(sskin_space_init(&space, model, &name, 1));
    const fit_point point = sskin_space_point(&space, model);
    const probe asked = {ring_mass, space.axis[0].parameter};
    double scratch[4], slopes[2];
    sskin_space_slopes(&space, &point, (fit_function){write_drift_and_value, &asked, 2}, scratch,
                       slopes);
    if (!isfinite(slopes[0] / slopes[1]))
        return SSKIN_FAIL(SSKIN_NUMERIC, "%s has no room to vary in this model", name);
    *derivative = slopes[0] / slopes[1];
    return SSKIN_OK;
}
