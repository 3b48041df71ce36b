#include "fit/space.h"

#include "core/error.h"

#include <math.h>

/* How far an axis stays from a bound that is itself not allowed. */
static const double MARGIN = 1e-6;

/* An unbounded axis is linear below this share of its first guess. */
static const double KNEE = 0.01;

static fit_axis bounded_axis(size_t parameter, double min, double max) {
    return (fit_axis){parameter, true, min, max, max - min, 1};
}

static fit_axis make_axis(const fit_space *space, size_t parameter) {
    const sskin_parameter *row = sskin_model_parameter(parameter);
    const double *start = space->start.value;
    if (parameter == MODEL_ARM_MASS)
        return bounded_axis(parameter, 0, 0.5 * (1 - MARGIN));
    if (row->max < MODEL_LARGEST)
        return bounded_axis(parameter, row->min + (row->flags & SSKIN_OPEN_MIN ? MARGIN : 0),
                            row->max - (row->flags & SSKIN_OPEN_MAX ? MARGIN : 0));
    double min = row->min;
    if (parameter == MODEL_ROBOT_MASS && !sskin_space_has(space, MODEL_ARM_MASS))
        min = fmax(min, fmin(2 * (1 + MARGIN) * start[MODEL_ARM_MASS], start[parameter]));
    const double scale = KNEE * fmax(start[parameter], row->min == 0 ? row->default_value : 0);
    /* Derivatives need some room, even for a first guess that is squeezed against the maximum. */
    return (fit_axis){parameter, false, min,
                      row->max,  scale, fmax(log1p((row->max - min) / scale), 1)};
}

sskin_status sskin_space_init(fit_space *space, const sskin_model *start, const char *const *names,
                              size_t count) {
    SSKIN_TRY(sskin_model_check(start));
    if (count > 0)
        SSKIN_REQUIRE(names);
    *space = (fit_space){.start = *start};
    for (size_t i = 0; i < count; i++) {
        size_t parameter = 0;
        SSKIN_TRY(sskin_parameters_find(&sskin_model_table, names[i], &parameter));
        if (sskin_model_parameter(parameter)->choices != NULL)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is a choice; only a number can be varied",
                              names[i]);
        if (sskin_space_has(space, parameter))
            return SSKIN_FAIL(SSKIN_INVALID, "%s is named twice; name it once", names[i]);
        space->axis[space->count++].parameter = parameter;
    }
    for (size_t i = 0; i < count; i++)
        space->axis[i] = make_axis(space, space->axis[i].parameter);
    return SSKIN_OK;
}

const char *sskin_space_name(const fit_space *space, size_t axis) {
    return sskin_model_parameter(space->axis[axis].parameter)->name;
}

bool sskin_space_has(const fit_space *space, size_t parameter) {
    for (size_t i = 0; i < space->count; i++)
        if (space->axis[i].parameter == parameter)
            return true;
    return false;
}

/* NaN becomes `low`. */
static double clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

fit_point sskin_space_clamp(const fit_space *space, fit_point point) {
    for (size_t i = 0; i < space->count; i++)
        point.u[i] = clamp(point.u[i], 0, space->axis[i].top);
    return point;
}

fit_point sskin_space_point(const fit_space *space, const sskin_model *model) {
    fit_point point = {{0}};
    for (size_t i = 0; i < space->count; i++) {
        const fit_axis *axis = &space->axis[i];
        const double unit = axis->parameter == MODEL_ARM_MASS ? model->value[MODEL_ROBOT_MASS] : 1;
        const double above = (model->value[axis->parameter] / unit - axis->min) / axis->scale;
        point.u[i] = axis->bounded ? above : log1p(above);
    }
    return sskin_space_clamp(space, point);
}

sskin_model sskin_space_model(const fit_space *space, const fit_point *point) {
    sskin_model model = space->start;
    model.value[MODEL_SOLVER] = SSKIN_SOLVER_CLOSED;
    for (size_t i = 0; i < space->count; i++) {
        const fit_axis *axis = &space->axis[i];
        const double above = axis->bounded ? point->u[i] : expm1(point->u[i]);
        model.value[axis->parameter] = clamp(axis->min + axis->scale * above, axis->min, axis->max);
    }
    if (sskin_space_has(space, MODEL_ARM_MASS))
        model.value[MODEL_ARM_MASS] *= model.value[MODEL_ROBOT_MASS];
    return model;
}

double sskin_space_size(const fit_space *space, const fit_point *point, size_t axis) {
    return space->axis[axis].bounded ? 1 : fmax(1, exp(-point->u[axis]) / KNEE);
}

static void evaluate_along(const fit_space *space, fit_point point, size_t axis, double offset,
                           fit_function function, double *values) {
    point.u[axis] += offset;
    const sskin_model model = sskin_space_model(space, &point);
    function.evaluate(function.context, &model, values);
}

/* Differences of second order: central, or inward at a bound. What does not change has a slope
 * of exactly 0. */
void sskin_space_slopes(const fit_space *space, const fit_point *point, fit_function function,
                        double *scratch, double *slopes) {
    static const double step = 1e-5;
    double *base = scratch, *moved = scratch + function.count;
    for (size_t axis = 0; axis < space->count; axis++) {
        const double h = point->u[axis] + step > space->axis[axis].top ? -step : step;
        const bool central = h > 0 && point->u[axis] >= step;
        double *slope = slopes + axis;
        evaluate_along(space, *point, axis, central ? -h : 0, function, base);
        evaluate_along(space, *point, axis, h, function, moved);
        for (size_t i = 0; i < function.count; i++)
            slope[i * space->count] = (moved[i] - base[i]) * ((central ? 0.5 : 2) / h);
        if (central)
            continue;
        evaluate_along(space, *point, axis, 2 * h, function, moved);
        for (size_t i = 0; i < function.count; i++)
            slope[i * space->count] -= (moved[i] - base[i]) * (0.5 / h);
    }
}
