/* The gait handle from inside the library. To run it on a simulated robot:
 * sskin_sequencer_start(&robot, gait->steps, gait->count, seed, now_ms). */
#ifndef SSKIN_GAIT_HANDLE_H
#define SSKIN_GAIT_HANDLE_H

#include "gait/step.h"

#include <sskin/gait.h>

#include <math.h>
#include <stdbool.h>

enum { SSKIN_GAIT_MAX_STEPS = 1024 };

/* It holds no pointer, so assignment copies it. */
struct sskin_gait {
    uint16_t count;
    sskin_step steps[SSKIN_GAIT_MAX_STEPS];
};

/* The servo angle that a pulse commands, in radians from 0 to pi. */
static inline double sskin_servo_angle(uint16_t pulse_us) {
    return (pulse_us - SSKIN_PULSE_MIN_US) / (180.0 * SSKIN_PULSE_US_PER_DEGREE) * M_PI;
}

/* Copies a gait to a new handle. */
sskin_status sskin_gait_clone(const sskin_gait *gait, sskin_gait **copy);

/* Appends a step in a robot's own units, as files have it: two pulses (us), then the duration and
 * the jitter (ms). It checks them as sskin_gait_new does. */
sskin_status sskin_gait_append(sskin_gait *gait, const double numbers[4]);

/* True if the file is C, and so meant as a firmware header. */
bool sskin_gait_is_header(const char *path);

/* Appends the steps of a firmware header. */
sskin_status sskin_gait_read_header(const char *path, sskin_gait *gait);

#endif
