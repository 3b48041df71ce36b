/* A gait's steps in the robot's units, and their picture. */
#ifndef GAIT_STEPS_H
#define GAIT_STEPS_H

#include <stddef.h>

typedef struct {
    double degrees[2], pulse_us[2], duration_ms, jitter_ms;
} step_row;

/* Draws the path in joint space, and both angles over one cycle. */
void plot_steps(const char *path, const char *name, const step_row *steps, size_t count);

#endif
