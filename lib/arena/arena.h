/* What the arena offers other modules, beside its public headers. */
#ifndef SSKIN_ARENA_ARENA_H
#define SSKIN_ARENA_ARENA_H

#include "arena/uncertainty.h"
#include "core/memory.h"
#include "core/parameters.h"

#include <sskin/scenes.h>

SSKIN_OWNABLE(sskin_arena)
SSKIN_OWNABLE(sskin_simulation)

/* Everything lies within this many metres of the origin, and a trial within this many seconds. */
enum { ARENA_EXTENT = 1000, ARENA_MAX_SECONDS = 1000000 };
enum { ARENA_MAX_ROBOTS = 1000, ARENA_MAX_HOLDS = 1000000, ARENA_MAX_COMMANDS = 10000000 };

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
    ARENA_CORNER_SUPPORT,
    ARENA_JITTER_SCALE,
    ARENA_PATTERN,
    ARENA_MOVE_TIME,
    ARENA_RANDOM_MOVES,
    ARENA_SWITCH_CHANCE,
    ARENA_SHUFFLE_TIME,
    ARENA_PARAMETER_COUNT
} sskin_arena_index;

/* The columns of the lists "holds" and "drive". A row of either is a cue. */
enum { CUE_TIME, CUE_ROBOT, HOLD_FLAG, HOLD_WIDTH };
enum { DRIVE_JOINT = CUE_ROBOT + 1, DRIVE_CERTAINTY = DRIVE_JOINT + 2, DRIVE_WIDTH };

extern const sskin_parameter_table sskin_arena_table;

/* The parameters, by sskin_arena_index. They change as the arena does. */
const double *sskin_arena_values(const sskin_arena *arena);

/* The steps in a second of its simulations: step_rate, but the default rises as it must. */
double sskin_arena_step_rate(const sskin_arena *arena);

/* The least step_rate that the other parameters allow. */
double sskin_arena_least_step_rate(const sskin_arena *arena);

/* The step at which a run ends if `duration` more is asked for after `asked`. */
sskin_status sskin_arena_last_step(const sskin_arena *arena, double asked, double duration,
                                   uint64_t *step);

/* Like sskin_simulation_advance, but it can stop at the end of the route. */
sskin_status sskin_simulation_run(sskin_simulation *simulation, double duration, bool to_arrival);

/* The share of their time so far that the servos have been stalled: pushing with nearly their whole
 * torque, and hardly turning. It leaves out the robots that the parameter "inactive" holds. */
double sskin_simulation_stalled(const sskin_simulation *simulation);

/* How far from the ring's centre a robot can reach, m. */
static inline double arena_room(const double *value) {
    return value[ARENA_RING_RADIUS] - value[ARENA_CLEARANCE];
}

/* How far a robot reaches from a point (m), and the half-angle that its tips span from there (rad).
 */
typedef struct {
    double reach, half_angle;
} sskin_extent;

/* The extent from the origin of a robot with that pose and those joint angles, or NaN if one is. */
sskin_extent sskin_arena_extent(const sskin_arena *arena, const double pose[3],
                                const double joints[2]);

/* The (x, y) at which the ring starts. */
const double *sskin_arena_ring_centre(const sskin_arena *arena);

/* Makes that time of the drive its time 0. */
void sskin_arena_advance_drive(sskin_arena *arena, double time);

/* A robot's x, y, heading and two joint angles. */
typedef double sskin_stance[5];

/* Makes trials start with `count` robots as near to the `wanted` stances as they fit, and with the
 * ring at that pose unless it is NULL. An angle that is NaN may be any. It gives the stances that
 * it has `found`, or SSKIN_INVALID if none are near. */
sskin_status sskin_arena_start_near(sskin_arena *arena, const double *ring,
                                    const sskin_stance *wanted, size_t count, sskin_stance *found);

/* sskin_arena_load from the text of a file, which it cuts up. Messages call that `name`. */
sskin_status sskin_arena_parse(char *text, const char *name, sskin_arena **arena);

#endif
