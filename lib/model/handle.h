/* The model handle, for the files of this module. */
#ifndef SSKIN_MODEL_HANDLE_H
#define SSKIN_MODEL_HANDLE_H

#include "core/parameters.h"

#include <sskin/model.h>

#include <stdbool.h>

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

/* What the data of a fit say about its model. Planning heeds it. */
typedef struct {
    bool known;             /* false for a model that no fit made */
    double p_value;         /* NaN if the fit had no degree of freedom */
    double lowest, highest; /* of the measured mass ratios */
} model_evidence;

/* Holds no pointer, so assignment copies it. */
struct sskin_model {
    double value[MODEL_PARAMETER_COUNT];
    bool published;
    model_evidence evidence;
};

extern const sskin_parameter_table sskin_model_table;

/* Within these sizes no intermediate result overflows. */
#define MODEL_SMALLEST 1e-12
#define MODEL_LARGEST 1e12

/* The range of a mass ratio, as a row. */
extern const sskin_parameter sskin_mass_ratio;

/* The rule between parameters: a robot is more than its two arms. */
sskin_status sskin_check_masses(double robot_mass, double arm_mass);

#endif
