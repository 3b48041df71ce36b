#include "fit/space.h"

#include "core/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* How far an axis stays from a bound that is itself not allowed. */
static const double MARGIN = 1e-6;

/* An unbounded axis is linear below this share of its first guess. */
static const double KNEE = 0.01;

static fit_axis bounded_axis(size_t parameter, double min, double max) {
    return (fit_axis){parameter, sskin_model_parameter(parameter), true, min, max, max - min, 1};
}

static fit_axis make_axis(const fit_space *space, size_t parameter) {
    const sskin_parameter *row = sskin_model_parameter(parameter);
    const double *start = space->start.value;

    if (parameter == MODEL_ARM_MASS)
        return bounded_axis(parameter, 0, 0.5 * (1 - MARGIN));

    double min = row->min, max = row->max;
    if (row->flags & SSKIN_OPEN_MIN)
        min += MARGIN;
    if (row->flags & SSKIN_OPEN_MAX)
        max -= MARGIN;
    if (max < MODEL_LARGEST)
        return bounded_axis(parameter, min, max);

    if (parameter == MODEL_ROBOT_MASS && !space->is_free[MODEL_ARM_MASS])
        min = fmax(min, fmin(2 * (1 + MARGIN) * start[MODEL_ARM_MASS], start[parameter]));

    /* A first guess of 0 tells no size. */
    double scale = KNEE * start[parameter];
    if (row->min == 0)
        scale = fmax(scale, KNEE * row->default_value);

    /* The search needs some room, even for a first guess that is squeezed against the maximum. */
    const double top = fmax(log1p((max - min) / scale), 1);
    return (fit_axis){parameter, row, false, min, max, scale, top};
}

sskin_status sskin_space_init(fit_space *space, const model_settings *start,
                              const char *const *names, size_t count) {
    if (count > 0)
        SSKIN_REQUIRE(names);

    *space = (fit_space){.start = *start};
    for (size_t i = 0; i < count; i++) {
        size_t parameter = 0;
        SSKIN_TRY(sskin_parameters_find(&sskin_model_table, names[i], &parameter));
        if (sskin_model_parameter(parameter)->choices != NULL)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is a choice; only a number can be varied",
                              names[i]);
        if (space->is_free[parameter])
            return SSKIN_FAIL(SSKIN_INVALID, "%s is named twice; name it once", names[i]);

        space->is_free[parameter] = true;
        space->axis[space->count++].parameter = parameter;
    }

    for (size_t i = 0; i < count; i++)
        space->axis[i] = make_axis(space, space->axis[i].parameter);
    return SSKIN_OK;
}

name_list sskin_space_names(const fit_space *space, const bool *chosen) {
    name_list names = {"", 0};
    for (size_t i = 0; i < space->count; i++)
        names.count += chosen[i];

    size_t left = names.count;
    for (size_t i = 0; i < space->count; i++) {
        if (!chosen[i])
            continue;

        static const char *const joints[] = {"", " and ", ", "};
        const size_t used = strlen(names.text);
        left--;
        snprintf(names.text + used, sizeof names.text - used, "%s%s", space->axis[i].row->name,
                 joints[left < 2 ? left : 2]);
    }
    return names;
}

/* NaN becomes `low`. */
static double clamp(double value, double low, double high) {
    if (value > high)
        return high;
    return value > low ? value : low;
}

fit_point sskin_space_clamp(const fit_space *space, fit_point point) {
    for (size_t i = 0; i < space->count; i++)
        point.u[i] = clamp(point.u[i], 0, space->axis[i].top);
    return point;
}

double sskin_space_unit(const fit_axis *axis, const model_settings *model) {
    return axis->parameter == MODEL_ARM_MASS ? model->value[MODEL_ROBOT_MASS] : 1;
}

fit_point sskin_space_point(const fit_space *space, const model_settings *model) {
    fit_point point = {{0}};
    for (size_t i = 0; i < space->count; i++) {
        const fit_axis *axis = &space->axis[i];
        const double unit = sskin_space_unit(axis, model);
        const double above = (model->value[axis->parameter] / unit - axis->min) / axis->scale;
        point.u[i] = axis->bounded ? above : log1p(above);
    }
    return sskin_space_clamp(space, point);
}

model_settings sskin_space_model(const fit_space *space, const fit_point *point) {
    model_settings model = space->start;
    for (size_t i = 0; i < space->count; i++) {
        const fit_axis *axis = &space->axis[i];
        const double above = axis->bounded ? point->u[i] : expm1(point->u[i]);
        model.value[axis->parameter] = clamp(axis->min + axis->scale * above, axis->min, axis->max);
    }

    if (space->is_free[MODEL_ARM_MASS])
        model.value[MODEL_ARM_MASS] *= model.value[MODEL_ROBOT_MASS];
    return model;
}

model_settings sskin_space_usual(const fit_space *space) {
    model_settings model = space->start;

    for (size_t i = 0; i < space->count; i++)
        model.value[space->axis[i].parameter] = space->axis[i].row->default_value;
    return model;
}

double sskin_space_size(const fit_space *space, const fit_point *point, size_t axis) {
    if (space->axis[axis].bounded)
        return 1;
    return fmax(1, exp(-point->u[axis]) / KNEE);
}

void sskin_space_chain(const fit_space *space, const model_settings *model, double *slopes) {
    const double *value = model->value;

    /* An arm that has an axis is a share of the robot, and so grows with it. */
    double through_arm = 0;
    for (size_t i = 0; i < space->count; i++)
        if (space->axis[i].parameter == MODEL_ARM_MASS)
            through_arm = slopes[i] * value[MODEL_ARM_MASS] / value[MODEL_ROBOT_MASS];

    for (size_t i = 0; i < space->count; i++) {
        const fit_axis *axis = &space->axis[i];
        if (axis->parameter == MODEL_ROBOT_MASS)
            slopes[i] += through_arm;

        if (axis->bounded)
            slopes[i] *= axis->scale * sskin_space_unit(axis, model);
        else
            slopes[i] *= value[axis->parameter] - axis->min + axis->scale; /* scale e^u */
    }
}

double sskin_ring_ratio(const model_settings *model, const ring_set *rings, size_t ring) {
    const bool has_mass = rings->mass != NULL && !isnan(rings->mass[ring]);
    const double ratio =
        has_mass ? model->value[MODEL_ROBOT_MASS] / rings->mass[ring] : rings->ratio[ring];
    return clamp(ratio, MODEL_SMALLEST, MODEL_LARGEST);
}

void sskin_space_predict(const fit_space *space, const model_settings *model, const ring_set *rings,
                         size_t kinds, double *values, double *slopes) {
    enum { AT_ONCE = 64 }; /* so few rings keep their derivatives on the stack */

    const size_t axes = space->count;
    size_t by[MAX_FREE + 1];
    for (size_t axis = 0; axis < axes; axis++)
        by[axis] = space->axis[axis].parameter;
    by[axes] = INPUT_MASS_RATIO;

    double ratio[AT_ONCE], output[3][AT_ONCE], rows[(MAX_FREE + 1) * PREDICTION_OUTPUTS * AT_ONCE];
    const model_results results = {{[OUTPUT_MEAN_PAR] = output[0], output[1], output[2]},
                                   rows,
                                   by,
                                   slopes != NULL ? axes + space->is_free[MODEL_ROBOT_MASS] : 0};

    for (size_t first = 0; first < rings->count; first += AT_ONCE) {
        const size_t count = sskin_fewer(rings->count - first, AT_ONCE);
        for (size_t i = 0; i < count; i++)
            ratio[i] = sskin_ring_ratio(model, rings, first + i);
        sskin_model_evaluate(model, ratio, count, &results);

        const size_t stride = PREDICTION_OUTPUTS * count;
        for (size_t i = 0; i < count; i++)
            for (size_t kind = 0; kind < kinds; kind++) {
                *values++ = output[kind][i];

                const double *own = rows + (OUTPUT_MEAN_PAR + kind) * count + i;
                const double mass = rings->mass != NULL ? rings->mass[first + i] : NAN;
                for (size_t axis = 0; slopes != NULL && axis < axes; axis++, slopes++) {
                    *slopes = own[axis * stride];
                    if (by[axis] == MODEL_ROBOT_MASS && !isnan(mass))
                        *slopes += own[axes * stride] / mass;
                }
            }
    }
}
