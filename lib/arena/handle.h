/* The arena handle from inside the library. */
#ifndef SSKIN_ARENA_HANDLE_H
#define SSKIN_ARENA_HANDLE_H

#include "gait/handle.h"

#include <sskin/arena.h>

#include <stdbool.h>

/* Everything lies within this many metres of the origin, and a trial within this many seconds. */
enum { ARENA_EXTENT = 1000, ARENA_MAX_SECONDS = 1000000 };
enum { ARENA_MAX_ROBOTS = 1000, ARENA_MAX_HOLDS = 1000000 };

typedef enum {
    ARENA_ROBOTS,
    ARENA_INACTIVE,
    ARENA_START,
    ARENA_GRID_GAP,
    ARENA_RING,
    ARENA_RING_MASS,
    ARENA_RING_RADIUS,
    ARENA_RING_THICKNESS,
    ARENA_ROBOT_MASS,
    ARENA_ARM_MASS,
    ARENA_BODY_LENGTH,
    ARENA_BODY_WIDTH,
    ARENA_PIVOT_OFFSET,
    ARENA_ARM_REACH,
    ARENA_ARM_THICKNESS,
    ARENA_FRICTION,
    ARENA_CONTACT_FRICTION,
    ARENA_GRAVITY,
    ARENA_SERVO_SPEED,
    ARENA_SERVO_TORQUE,
    ARENA_SERVO_INERTIA,
    ARENA_SERVO_GAIN,
    ARENA_SERVO_RAMP,
    ARENA_WALL_THICKNESS,
    ARENA_LIGHT,
    ARENA_LIGHT_X,
    ARENA_LIGHT_Y,
    ARENA_SENSOR_HALF_ANGLE,
    ARENA_LIGHT_LEAD,
    ARENA_ARRIVAL_RADIUS,
    ARENA_FRAME_RATE,
    ARENA_STEP_RATE,
    ARENA_SWEEPS,
    ARENA_TOLERANCE,
    ARENA_TOUCH_GAP,
    ARENA_NUDGE_SPEED,
    ARENA_RING_FIXED,
    ARENA_CLEARANCE,
    ARENA_RING_FRICTION,
    ARENA_SERVO_SMOOTHING,
    ARENA_PARAMETER_COUNT
} sskin_arena_index;

typedef enum {
    ARENA_WALLS,
    ARENA_ROUTE,
    ARENA_RING_POSE,
    ARENA_POSES,
    ARENA_JOINTS,
    ARENA_PHASES,
    ARENA_HOLDS,
    ARENA_LIST_COUNT
} sskin_arena_list;

/* The columns of a row of ARENA_HOLDS. */
enum { HOLD_TIME, HOLD_ROBOT, HOLD_FLAG, HOLD_WIDTH };

typedef struct {
    double *rows;
    size_t count;
} sskin_list;

struct sskin_arena {
    double value[ARENA_PARAMETER_COUNT];
    bool own_ring_friction; /* it was set, and no longer follows friction */
    sskin_gait *gaits;      /* one for all robots, or one for each */
    size_t gait_count;
    sskin_list lists[ARENA_LIST_COUNT];
};

static inline const sskin_gait *arena_gait_of(const sskin_arena *arena, size_t robot) {
    return &arena->gaits[arena->gait_count > 1 ? robot : 0];
}

/* How far from the ring's centre a robot can reach, m. */
static inline double arena_room(const double *value) {
    return value[ARENA_RING_RADIUS] - value[ARENA_CLEARANCE];
}

/* The distance from the ring's centre to its outside, m. */
static inline double arena_outer_radius(const double *value) {
    return value[ARENA_RING_RADIUS] + value[ARENA_RING_THICKNESS];
}

/* parameters.c. Gives every parameter its default. */
void sskin_arena_reset(sskin_arena *arena);

/* lists.c. Fails unless each of `count` coordinates is within the arena's extent. */
sskin_status sskin_arena_check_coordinates(const char *what, const double *values, size_t count);

#endif
