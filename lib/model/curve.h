/* The mean drift against the mass ratio, in closed form: the reversal and planning search it.
 * The model must have been checked. */
#ifndef SSKIN_MODEL_CURVE_H
#define SSKIN_MODEL_CURVE_H

#include "model/handle.h"

/* Ratios 7% apart, over their whole range. The curve turns only a few times, and far more slowly.
 */
enum { CURVE_PER_DECADE = 32, CURVE_POINTS = 24 * CURVE_PER_DECADE + 1 };

typedef struct {
    sskin_model model;
    double ratio[CURVE_POINTS], drift[CURVE_POINTS];
} drift_curve;

void sskin_curve_trace(const sskin_model *model, drift_curve *curve);

/* Moves the point that is nearest each turn onto it, so the curve is monotonic between points. */
void sskin_curve_mark_turns(drift_curve *curve);

/* The ratio between points `first` and `first + 1` at which the drift passes `wanted`. */
double sskin_curve_crossing(const drift_curve *curve, size_t first, double wanted);

#endif
