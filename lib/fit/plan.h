/* Planning, for the table of a plan. */
#ifndef SSKIN_FIT_PLAN_H
#define SSKIN_FIT_PLAN_H

#include <sskin/fit.h>

/* sskin_plan_ring_masses, which also counts the rings that are too far outside a fit's data. */
sskin_status sskin_plan_rings(const sskin_model *model, double drift, double *ring_mass,
                              size_t *count, size_t *left_out);

/* Fails if the model may not plan a ring of this mass (kg). */
sskin_status sskin_plan_check_ring(const sskin_model *model, double ring_mass);

#endif
