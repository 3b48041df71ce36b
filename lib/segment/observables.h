/* The parts of the ready-made observables that steering shares. */
#ifndef SSKIN_SEGMENT_OBSERVABLES_H
#define SSKIN_SEGMENT_OBSERVABLES_H

#include <sskin/core.h>

/* Each flag is 0, 1 or NaN. */
sskin_status sskin_check_inactive(const double *inactive, size_t samples, size_t robots);

/* One row of sskin_observe_steering, for arguments that have been checked. */
void sskin_sum_directions(const double *ring, const double *xy, const double *inactive,
                          size_t robots, double *s);

#endif
