/* The mean drift against the mass ratio, in closed form: the reversal and planning search it. */
#include "core/error.h"
#include "model/handle.h"

#include <math.h>

/* The drift at a ratio, or with `slope` its derivative by the ratio. */
static double evaluate(const drift_curve *curve, double ratio, bool slope) {
    const size_t by = INPUT_MASS_RATIO;
    double rows[PREDICTION_OUTPUTS];
    const model_results drift = {{[OUTPUT_MEAN_PAR] = rows + OUTPUT_MEAN_PAR}};
    const model_results by_ratio = {.derivatives = rows, &by, 1};

    sskin_model_evaluate(&curve->model, &ratio, 1, slope ? &by_ratio : &drift);
    return rows[OUTPUT_MEAN_PAR];
}

/* Bisects a bracket of the place where the drift or its slope passes `level`, down to neighbouring
 * doubles. `above` says on which side of the level it is at `low`. */
static double narrow(const drift_curve *curve, bool slope, double level, bool above, double low,
                     double high) {
    while (nextafter(low, high) < high) {
        const double middle = 0.5 * (low + high);
        if ((evaluate(curve, middle, slope) > level) == above)
            low = middle;
        else
            high = middle;
    }
    return high;
}

void sskin_curve_trace(const model_settings *model, drift_curve *curve) {
    curve->model = *model;

    const double factor = pow(10, 1.0 / CURVE_PER_DECADE);
    curve->ratio[0] = MODEL_SMALLEST;
    for (size_t i = 1; i + 1 < CURVE_POINTS; i++)
        curve->ratio[i] = factor * curve->ratio[i - 1];
    curve->ratio[CURVE_POINTS - 1] = MODEL_LARGEST;

    sskin_model_evaluate(model, curve->ratio, CURVE_POINTS,
                         &(model_results){{[OUTPUT_MEAN_PAR] = curve->drift}});
}

/* The sign of the slope finds the place far more exactly than values on the flat top could. */
void sskin_curve_mark_turns(drift_curve *curve) {
    double *ratio = curve->ratio, *drift = curve->drift;

    for (size_t i = 1; i + 1 < CURVE_POINTS; i++) {
        const bool rising = drift[i] > drift[i - 1];
        if (drift[i] == drift[i - 1] || rising == (drift[i + 1] > drift[i]))
            continue;

        ratio[i] = narrow(curve, true, 0, rising, ratio[i - 1], ratio[i + 1]);
        drift[i] = evaluate(curve, ratio[i], false);
    }
}

double sskin_curve_crossing(const drift_curve *curve, size_t first, double wanted) {
    return narrow(curve, false, wanted, curve->drift[first] > wanted, curve->ratio[first],
                  curve->ratio[first + 1]);
}

/* R_B / R_A is 1 for the heaviest rings, so they drift backward unless no nudge is ever lost. It
 * need not fall steadily as the ring gets lighter, so the whole range is scanned. */
sskin_status sskin_curve_reversal(const model_settings *model, double *mass_ratio) {
    drift_curve curve;
    sskin_curve_trace(model, &curve);

    bool backward = false;
    size_t forward = 0;
    while (forward < CURVE_POINTS && curve.drift[forward] <= 0)
        backward |= curve.drift[forward++] < 0;

    if (backward && forward < CURVE_POINTS) {
        *mass_ratio = sskin_curve_crossing(&curve, forward - 1, 0);
        return SSKIN_OK;
    }

    const char *drift = "zero";
    if (backward)
        drift = "away from the inactive robot";
    else if (forward < CURVE_POINTS)
        drift = "toward the inactive robot";
    return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no reversal: at every mass ratio the mean drift is %s",
                      drift);
}

sskin_status sskin_model_critical_mass_ratio(const sskin_model *model, double *mass_ratio) {
    SSKIN_TRY(sskin_model_check(model));
    SSKIN_REQUIRE(mass_ratio);
    return sskin_curve_reversal(&model->settings, mass_ratio);
}
