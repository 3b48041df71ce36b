/* What the kinetic model offers the other modules: its parameters as plain numbers, and predictions
 * from them in closed form. These check nothing, so the values must be allowed ones. */
#ifndef SSKIN_MODEL_MODEL_H
#define SSKIN_MODEL_MODEL_H

#include "core/memory.h"
#include "core/parameters.h"
#include "model/nudge_law.h"

#include <sskin/model.h>

SSKIN_OWNABLE(sskin_model)

enum {
    MODEL_ROBOT_MASS,
    MODEL_ARM_MASS,
    MODEL_FRICTION,
    MODEL_GRAVITY,
    MODEL_STROKE_AMPLITUDE,
    MODEL_STROKE_RATE,
    MODEL_STROKE_PHASE,
    MODEL_NUDGE_RATE,
    MODEL_CONTACT_FRACTION,
    MODEL_HALF_ANGLE,
    MODEL_DURATION,
    MODEL_SOLVER,
    MODEL_PARAMETER_COUNT
};

/* The inputs are the parameters, then these. The steps are inputs to the moments. */
enum { INPUT_MASS_RATIO = MODEL_PARAMETER_COUNT, INPUT_R_A, INPUT_R_B, INPUT_COUNT };

/* In the order of the bits SSKIN_MODEL_R_A, SSKIN_MODEL_R_B and so on. */
enum {
    OUTPUT_R_A,
    OUTPUT_R_B,
    OUTPUT_MEAN_PAR,
    OUTPUT_VAR_PAR,
    OUTPUT_VAR_PERP,
    OUTPUT_TOWARD,
    OUTPUT_COUNT,
    PREDICTION_OUTPUTS = OUTPUT_TOWARD
};

/* A row for each input. The table holds those of the parameters. */
extern const sskin_parameter sskin_model_inputs[INPUT_COUNT];
extern const sskin_parameter_table sskin_model_table;

/* Within these sizes no intermediate result overflows. */
#define MODEL_SMALLEST 1e-12
#define MODEL_LARGEST 1e12

/* What sskin_model_evidence gives: a fit's p-value, and the range of its measured mass ratios. */
enum { EVIDENCE_P_VALUE, EVIDENCE_LOWEST, EVIDENCE_HIGHEST, EVIDENCE_COUNT };

typedef struct {
    double value[MODEL_PARAMETER_COUNT];
    bool published;
} model_settings;

model_settings sskin_model_defaults(bool published);
model_settings sskin_model_settings(const sskin_model *model);
sskin_status sskin_model_from(const model_settings *settings, sskin_model **model);

/* What is wanted at a batch of points, and where it goes. */
typedef struct {
    double *output[OUTPUT_COUNT]; /* each NULL, or a number for each point */
    double *derivatives;          /* NULL, or the rows of sskin_model_gradient */
    const size_t *by;             /* the inputs of those derivatives */
    size_t by_count;
} model_results;

/* It takes up to CURVE_POINTS mass ratios. */
void sskin_model_evaluate(const model_settings *model, const double *mass_ratio, size_t count,
                          const model_results *results);

/* Ratios 7% apart, over their whole range. The curve turns only a few times, and far more slowly.
 */
enum { CURVE_PER_DECADE = 32, CURVE_POINTS = 24 * CURVE_PER_DECADE + 1 };

typedef struct {
    model_settings model;
    double ratio[CURVE_POINTS], drift[CURVE_POINTS];
} drift_curve;

/* The mean drift against the mass ratio. */
void sskin_curve_trace(const model_settings *model, drift_curve *curve);

/* Moves the point that is nearest each turn onto it, so the curve is monotonic between points. */
void sskin_curve_mark_turns(drift_curve *curve);

/* The ratio between points `first` and `first + 1` at which the drift passes `wanted`. */
double sskin_curve_crossing(const drift_curve *curve, size_t first, double wanted);

/* The lowest ratio at which the drift turns from backward to forward, or SSKIN_NO_SOLUTION. */
sskin_status sskin_curve_reversal(const model_settings *model, double *mass_ratio);

#endif
