/* The model's exact derivatives by the free parameters, for a few rings at a time. */
#ifndef SSKIN_FIT_SLOPES_H
#define SSKIN_FIT_SLOPES_H

#include "fit/drift_table.h"
#include "fit/space.h"
#include "model/batch.h"

/* So few points keep the derivatives on the stack, and their batch cannot fail. */
enum { SLOPE_POINTS = 64 };

typedef struct {
    const fit_space *space;
    size_t count;
    double rows[(MAX_FREE + 1) * PREDICTION_OUTPUTS * SLOPE_POINTS];
} model_slopes;

/* robot_mass / ring_mass, held within the range of a mass ratio. */
double sskin_ratio_of(const sskin_model *model, double ring_mass);

/* The ring's mass is what was measured, if a row has it, so its ratio follows robot_mass. */
double sskin_row_mass_ratio(const sskin_drift_table *table, size_t row, const sskin_model *model);

/* For a batch of up to SLOPE_POINTS. */
void sskin_slopes_of_batch(const fit_space *space, const model_batch *batch, model_slopes *found);

/* The same for a model at `count` mass ratios. */
void sskin_slopes_find(const fit_space *space, const sskin_model *model, const double *mass_ratio,
                       size_t count, model_slopes *found);

/* The derivatives of one output by one free parameter, at each point's fixed mass ratio. */
static inline const double *sskin_slopes_row(const model_slopes *found, size_t output,
                                             size_t axis) {
    return found->rows + (axis * PREDICTION_OUTPUTS + output) * found->count;
}

/* The derivatives of one output at one point by each free parameter: for a ring of this mass, or
 * at a fixed mass ratio if it is NaN. */
void sskin_slopes_read(const model_slopes *found, size_t output, size_t point, double ring_mass,
                       double *slopes);

#endif
