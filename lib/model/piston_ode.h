/* The steps by integration. */
#ifndef SSKIN_MODEL_PISTON_ODE_H
#define SSKIN_MODEL_PISTON_ODE_H

#include "model/model.h"

/* R_A and R_B (m) as Eq. 4 gives them, for a model and a ratio that were checked. */
sskin_status sskin_steps_ode(const model_settings *model, double mass_ratio, double *r_a,
                             double *r_b);

#endif
