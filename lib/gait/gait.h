/* What other modules may use of a gait. To run one on a simulated robot:
 * sskin_sequencer_start(&robot, sskin_gait_step_list(gait), count, seed, now_ms). */
#ifndef SSKIN_GAIT_GAIT_H
#define SSKIN_GAIT_GAIT_H

#include "core/memory.h"
#include "gait/sequencer.h"
#include "gait/table.h"

#include <sskin/gait.h>

#include <math.h>

SSKIN_OWNABLE(sskin_gait)

enum { SSKIN_GAIT_MAX_STEPS = 1024 };

/* The servo angle that a pulse commands, in radians from 0 to pi. */
static inline double sskin_servo_angle(uint16_t pulse_us) {
    return (pulse_us - SSKIN_PULSE_MIN_US) / (180.0 * SSKIN_PULSE_US_PER_DEGREE) * M_PI;
}

/* The steps as a robot stores them. There are sskin_gait_step_count. */
const sskin_step *sskin_gait_step_list(const sskin_gait *gait);

/* A new handle with a copy of these steps, which are not checked. With none, it is ready for
 * sskin_gait_append. */
sskin_status sskin_gait_from_steps(const sskin_step *steps, size_t count, sskin_gait **gait);

/* Copies a gait to a new handle. */
sskin_status sskin_gait_clone(const sskin_gait *gait, sskin_gait **copy);

/* Appends a step in a robot's own units, as files have it: two pulses (us), then the duration and
 * the jitter (ms). It checks them as sskin_gait_new does. */
sskin_status sskin_gait_append(sskin_gait *gait, const double numbers[4]);

/* The name of the built-in gait that has the same steps, or NULL. */
const char *sskin_gait_known_name(const sskin_gait *gait);

#endif
