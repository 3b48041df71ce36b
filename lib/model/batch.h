/* The model at many points. Every prediction and derivative of the library is made here. */
#ifndef SSKIN_MODEL_BATCH_H
#define SSKIN_MODEL_BATCH_H

#include "model/block.h"

/* Point i takes values[i / repeat % count]. */
typedef struct {
    const double *values;
    size_t count, repeat;
} batch_input;

/* It points into the model and the arrays that it was given. Their values must be allowed ones. */
typedef struct {
    size_t points;
    bool published;
    batch_input input[INPUT_COUNT]; /* either the mass ratio or the steps have NULL values */
} model_batch;

/* A batch of the model's own parameters, with a mass ratio for each point. */
model_batch sskin_batch_of(const model_settings *model, const double *mass_ratio, size_t points);

/* Derivatives need mass ratios, and come from the closed form whatever the solver. */
sskin_status sskin_batch_evaluate(const model_batch *batch, const model_results *results);

#endif
