#include "fit/slopes.h"

double sskin_ratio_of(const sskin_model *model, double ring_mass) {
    const double ratio = model->value[MODEL_ROBOT_MASS] / ring_mass;

    if (ratio < MODEL_SMALLEST)
        return MODEL_SMALLEST;
    return ratio > MODEL_LARGEST ? MODEL_LARGEST : ratio;
}

double sskin_row_mass_ratio(const sskin_drift_table *table, size_t row, const sskin_model *model) {
    const double ring_mass = table->column[COLUMN_RING_MASS][row];

    if (isnan(ring_mass))
        return table->column[COLUMN_MASS_RATIO][row];
    return sskin_ratio_of(model, ring_mass);
}

void sskin_slopes_of_batch(const fit_space *space, const model_batch *batch, model_slopes *found) {
    size_t by[MAX_FREE + 1], variables = 0;
    for (; variables < space->count; variables++)
        by[variables] = space->axis[variables].parameter;
    if (sskin_space_has(space, MODEL_ROBOT_MASS))
        by[variables++] = INPUT_MASS_RATIO;

    found->space = space;
    found->count = batch->points;
    sskin_batch_gradient(batch, by, variables, found->rows);
}

void sskin_slopes_find(const fit_space *space, const sskin_model *model, const double *mass_ratio,
                       size_t count, model_slopes *found) {
    const model_batch batch = sskin_batch_of(model, mass_ratio, count);
    sskin_slopes_of_batch(space, &batch, found);
}

void sskin_slopes_read(const model_slopes *found, size_t output, size_t point, double ring_mass,
                       double *slopes) {
    const fit_space *space = found->space;

    for (size_t axis = 0; axis < space->count; axis++) {
        slopes[axis] = sskin_slopes_row(found, output, axis)[point];
        if (space->axis[axis].parameter == MODEL_ROBOT_MASS && !isnan(ring_mass))
            slopes[axis] += sskin_slopes_row(found, output, space->count)[point] / ring_mass;
    }
}
