/* The state that the controller's model predicts, and the limits that the module shares. */
#ifndef SSKIN_STEER_STATE_H
#define SSKIN_STEER_STATE_H

#include <sskin/core.h>

#include <math.h>
#include <stdbool.h>

enum {
    STEER_MAX_ROBOTS = 64,
    STEER_BASE_WIDTH = 4, /* the last step and S */
    STEER_MAX_WIDTH = STEER_BASE_WIDTH + STEER_MAX_ROBOTS + 1
};

#define STEER_MAX_COORDINATE 1e9

static inline bool sskin_point_lost(const double point[2]) {
    return isnan(point[0]) || isnan(point[1]);
}

static inline double sskin_squared_distance(const double a[2], const double b[2]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

/* Passes points that are lost or within the limit. */
sskin_status sskin_steer_check_points(const char *name, const double *xy, size_t count);

/* One row of sskin_observe_control. */
void sskin_control_state(const double step[2], const double centre[2], const double *xy,
                         const double *inactive, size_t robots, bool with_flags, double *state);

#endif
