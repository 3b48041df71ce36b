/* Coordinates for chosen parameters, in which a unit step is of like size for each and every
 * point of a box is a valid model. */
#ifndef SSKIN_FIT_SPACE_H
#define SSKIN_FIT_SPACE_H

#include "model/model.h"

enum { MAX_FREE = MODEL_PARAMETER_COUNT };

/* The names of all the parameters fit in this. */
typedef struct {
    char text[256];
    size_t count;
} name_list;

/* For u from 0 to `top`, the value is min + scale u if `bounded`, and otherwise
 * min + scale (e^u - 1): logarithmic, yet able to reach its minimum. The value of arm_mass is
 * taken as a share of robot_mass. */
typedef struct {
    size_t parameter;
    const sskin_parameter *row;
    bool bounded;
    double min, max, scale, top;
} fit_axis;

typedef struct {
    double u[MAX_FREE];
} fit_point;

typedef struct {
    model_settings start;
    size_t count;
    fit_axis axis[MAX_FREE];
    bool is_free[MODEL_PARAMETER_COUNT]; /* true if the parameter has an axis */
} fit_space;

sskin_status sskin_space_init(fit_space *space, const model_settings *start,
                              const char *const *names, size_t count);

/* The names of the chosen axes, as "a, b and c". */
name_list sskin_space_names(const fit_space *space, const bool *chosen);

/* The nearest point of the box. */
fit_point sskin_space_clamp(const fit_space *space, fit_point point);

fit_point sskin_space_point(const fit_space *space, const model_settings *model);

/* The model at a point of the box. */
model_settings sskin_space_model(const fit_space *space, const fit_point *point);

/* The model with the default for each parameter that has an axis. It may break the rule of masses.
 */
model_settings sskin_space_usual(const fit_space *space);

/* What an axis's value is a share of: robot_mass for the arm, and otherwise 1. */
double sskin_space_unit(const fit_axis *axis, const model_settings *model);

/* The change of u that stands for a parameter's own size: its whole range if it is bounded, and
 * otherwise its value or its first guess, whichever is larger. */
double sskin_space_size(const fit_space *space, const fit_point *point, size_t axis);

/* The chain rule at a model of the box: turns derivatives by the axes' parameters into those by u.
 */
void sskin_space_chain(const fit_space *space, const model_settings *model, double *slopes);

/* A ring is known by its mass (kg), so that its ratio follows robot_mass, or by its ratio alone. */
typedef struct {
    size_t count;
    const double *mass; /* NULL, or NaN for a ring that has only a ratio */
    const double *ratio;
} ring_set;

/* Held within the range of a mass ratio. */
double sskin_ring_ratio(const model_settings *model, const ring_set *rings, size_t ring);

/* Writes for each ring the first `kinds` of mean_par, var_par and var_perp. Unless `slopes` is
 * NULL, each of those also gets a row of its exact derivatives by the axes' parameters. */
void sskin_space_predict(const fit_space *space, const model_settings *model, const ring_set *rings,
                         size_t kinds, double *values, double *slopes);

#endif
