/* Planning: which ring to build, how many trials to run, and which parameters matter. */
#include "fit/plan.h"

#include "core/error.h"
#include "core/number.h"
#include "fit/problem.h"
#include "fit/slopes.h"
#include "model/curve.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* How far past the measured masses a fit may plan: about the step from one of the paper's rings to
 * the next. Further out, the curve is the model's assumption rather than the data's. */
static const double REACH = 2;

#define WHAT_TO_DO "sskin-design (sskin.design in Python), which simulates the robots themselves"

static sskin_status check_model(const sskin_model *model) {
    SSKIN_TRY(sskin_model_check(model));

    if (model->evidence.known && model->evidence.p_value < POOR_FIT)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the data reject this fit (p = %.2g, below %g), so a plan from it would "
                          "promise what they deny; use " WHAT_TO_DO,
                          model->evidence.p_value, POOR_FIT);
    return SSKIN_OK;
}

static bool is_in_reach(const sskin_model *model, double ring_mass) {
    const model_evidence *data = &model->evidence;
    const double ratio = sskin_ratio_of(model, ring_mass);

    return !data->known || (ratio * REACH >= data->lowest && ratio <= data->highest * REACH);
}

static sskin_status refuse_ring(const sskin_model *model, double ring_mass) {
    const double robot_mass = model->value[MODEL_ROBOT_MASS];

    return SSKIN_FAIL(SSKIN_INVALID,
                      "a ring of %.3g kg is far outside the measured masses (%.3g to %.3g kg, for "
                      "robots of %.3g kg), and a fit plans only a factor of %g beyond them; "
                      "measure such a ring, or use " WHAT_TO_DO,
                      ring_mass, robot_mass / model->evidence.highest,
                      robot_mass / model->evidence.lowest, robot_mass, REACH);
}

sskin_status sskin_plan_check_ring(const sskin_model *model, double ring_mass) {
    SSKIN_TRY(check_model(model));

    const double robot_mass = model->value[MODEL_ROBOT_MASS];
    const sskin_parameter row = {"ring_mass", "kg", .min = robot_mass * MODEL_SMALLEST,
                                 .max = robot_mass * MODEL_LARGEST};
    SSKIN_TRY(sskin_parameter_check(&row, ring_mass));

    if (!is_in_reach(model, ring_mass))
        return refuse_ring(model, ring_mass);
    return SSKIN_OK;
}

/* The curve with a point on each turn, and the points of its lowest and highest drift. */
static sskin_status trace(const sskin_model *model, drift_curve *curve, size_t *lowest,
                          size_t *highest) {
    SSKIN_TRY(check_model(model));
    sskin_curve_trace(model, curve);
    sskin_curve_mark_turns(curve);

    *lowest = *highest = 0;
    for (size_t i = 1; i < CURVE_POINTS; i++) {
        if (curve->drift[i] < curve->drift[*lowest])
            *lowest = i;
        if (curve->drift[i] > curve->drift[*highest])
            *highest = i;
    }
    return SSKIN_OK;
}

/* Every ring with this drift, from the lightest. */
static sskin_status find_rings(const sskin_model *model, double drift, double *ring_mass,
                               size_t *count) {
    drift_curve curve;
    size_t lowest = 0, highest = 0;
    SSKIN_TRY(trace(model, &curve, &lowest, &highest));

    *count = 0;
    for (size_t i = CURVE_POINTS - 1; i-- > 0;) {
        const double here = curve.drift[i], next = curve.drift[i + 1];
        const bool crosses = next != drift && (here > drift) != (next > drift);
        if (here != drift && !crosses)
            continue;

        if (*count == SSKIN_PLAN_MAX_RINGS)
            return SSKIN_FAIL(
                SSKIN_NO_SOLUTION,
                "a whole range of ring masses has a drift of %s m/s, not a single one",
                sskin_number(drift).text);

        const double ratio =
            here == drift ? curve.ratio[i] : sskin_curve_crossing(&curve, i, drift);
        ring_mass[(*count)++] = model->value[MODEL_ROBOT_MASS] / ratio;
    }

    if (*count == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring has a drift of %s m/s; this model reaches from %s to %s m/s",
                          sskin_number(drift).text, sskin_number(curve.drift[lowest]).text,
                          sskin_number(curve.drift[highest]).text);
    return SSKIN_OK;
}

sskin_status sskin_plan_rings(const sskin_model *model, double drift, double *ring_mass,
                              size_t *count, size_t *left_out) {
    static const sskin_parameter wanted = {"drift", "m/s", .min = -INFINITY, .max = INFINITY};

    SSKIN_REQUIRE(ring_mass);
    SSKIN_REQUIRE(count);
    SSKIN_TRY(sskin_parameter_check(&wanted, drift));

    double all[SSKIN_PLAN_MAX_RINGS] = {0};
    size_t found = 0, kept = 0;
    SSKIN_TRY(find_rings(model, drift, all, &found));

    for (size_t i = 0; i < found; i++)
        if (is_in_reach(model, all[i]))
            ring_mass[kept++] = all[i];
    if (kept == 0)
        return refuse_ring(model, all[0]);

    *count = kept;
    *left_out = found - kept;
    return SSKIN_OK;
}

sskin_status sskin_plan_ring_masses(const sskin_model *model, double drift, double *ring_mass,
                                    size_t *count) {
    size_t left_out = 0;
    return sskin_plan_rings(model, drift, ring_mass, count, &left_out);
}

sskin_status sskin_plan_fastest_backward(const sskin_model *model, double *ring_mass,
                                         double *drift) {
    SSKIN_REQUIRE(ring_mass);

    drift_curve curve;
    size_t lowest = 0, highest = 0;
    SSKIN_TRY(trace(model, &curve, &lowest, &highest));

    const double least = curve.drift[lowest];
    if (least >= 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no ring drifts away from the inactive robot");

    /* The curve levels off for the lightest rings, and rounding may put its lowest point there. */
    if (curve.drift[CURVE_POINTS - 1] <= least * (1 - 1e-9))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no ring drifts backward fastest: the lighter, the nearer to %s m/s",
                          sskin_number(least).text);

    const double mass = model->value[MODEL_ROBOT_MASS] / curve.ratio[lowest];
    if (!is_in_reach(model, mass))
        return refuse_ring(model, mass);

    *ring_mass = mass;
    if (drift != NULL)
        *drift = least;
    return SSKIN_OK;
}

/* The mean of n trials has the right sign with probability Phi(|mean| sqrt(n) / sd). */
sskin_status sskin_plan_trials(const sskin_model *model, double ring_mass, double confidence,
                               double *trials) {
    static const sskin_parameter level = {"confidence", "", .min = 0.5, .max = 1,
                                          .flags = SSKIN_OPEN_MIN | SSKIN_OPEN_MAX};

    SSKIN_REQUIRE(trials);
    SSKIN_TRY(sskin_plan_check_ring(model, ring_mass));
    SSKIN_TRY(sskin_parameter_check(&level, confidence));

    const double ratio = sskin_ratio_of(model, ring_mass);
    double mean = 0, variance = 0;
    double *const output[OUTPUT_COUNT] = {[OUTPUT_MEAN_PAR] = &mean, [OUTPUT_VAR_PAR] = &variance};
    const model_batch batch = sskin_batch_of(model, &ratio, 1);
    SSKIN_TRY(sskin_batch_predict(&batch, output));

    const double root = gsl_cdf_ugaussian_Pinv(confidence) * sqrt(variance) / mean;
    if (!isfinite(root * root))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "a ring of %s kg has no mean drift, so no trials can tell its sign",
                          sskin_number(ring_mass).text);

    *trials = fmax(ceil(root * root), 1);
    return SSKIN_OK;
}

sskin_status sskin_plan_sensitivity(const sskin_model *model, double ring_mass, const char *name,
                                    double *derivative) {
    SSKIN_REQUIRE(derivative);
    SSKIN_TRY(sskin_plan_check_ring(model, ring_mass));

    fit_space space;
    SSKIN_TRY(sskin_space_init(&space, model, &name, 1));

    model_slopes found;
    const double ratio = sskin_ratio_of(model, ring_mass);
    sskin_slopes_find(&space, model, &ratio, 1, &found);
    sskin_slopes_read(&found, OUTPUT_MEAN_PAR, 0, ring_mass, derivative);
    return SSKIN_OK;
}
