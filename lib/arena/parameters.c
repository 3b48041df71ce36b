/* The arena's parameters. Sizes, masses, friction and the servo's speed and torque are those of
 * Savoie et al. The other frictions, clearance, corner_support, servo_inertia and sensor_half_angle
 * are fitted by tests/validate/fit_arena.py. */
#include "arena/handle.h"

#include "core/error.h"

#include <string.h>

static const char *const starts[] = {"random", "grid", NULL};
static const char *const patterns[] = {"none", "a", "b", NULL};

/* clang-format off */
static const sskin_parameter rows[ARENA_PARAMETER_COUNT] = {
    [ARENA_ROBOTS] = {"robots", "", "number of robots", 5, 1, 1000, SSKIN_INTEGER},
    [ARENA_INACTIVE] = {"inactive", "", "number of robots held straight, from robot1 on",
        0, 0, 1000, SSKIN_INTEGER},
    [ARENA_START] = {"start", "", "robots start anywhere within ring_radius, or as Us in rows",
        SSKIN_START_RANDOM, 0, 1, 0, starts},
    [ARENA_GRID_GAP] = {"grid_gap", "m", "space between robots that start on the grid",
        0.001, 1e-4, 10},
    [ARENA_RING] = {"ring", "", "1 for a ring around the robots, 0 for none",
        1, 0, 1, SSKIN_INTEGER},
    [ARENA_RING_MASS] = {"ring_mass", "kg", "mass of the ring", 0.068, 1e-4, 1000},
    [ARENA_RING_RADIUS] = {"ring_radius", "m", "inner radius of the ring", 0.096, 0.001, 100},
    [ARENA_RING_THICKNESS] = {"ring_thickness", "m", "thickness of the ring", 0.0025, 1e-4, 1},
    [ARENA_ROBOT_MASS] = {"robot_mass", "kg", "mass of a robot with its arms", 0.03478, 1e-4, 100},
    [ARENA_ARM_MASS] = {"arm_mass", "kg", "mass of one arm", 0.00358, 1e-5, 10},
    [ARENA_BODY_LENGTH] = {"body_length", "m", "length of the middle link", 0.0532, 0.001, 1},
    [ARENA_BODY_WIDTH] = {"body_width", "m", "width of the middle link", 0.0212, 0.001, 1},
    [ARENA_PIVOT_OFFSET] = {"pivot_offset", "m", "from the body's centre to each pivot",
        0.0212, 0, 0.5},
    [ARENA_ARM_REACH] = {"arm_reach", "m", "from a pivot to its arm's tip", 0.0502, 0.001, 1},
    [ARENA_ARM_THICKNESS] = {"arm_thickness", "m", "thickness of an arm", 0.003, 1e-4, 0.1},
    [ARENA_FRICTION] = {"friction", "", "Coulomb friction of the robots with the floor",
        0.37, 0, 10},
    [ARENA_CONTACT_FRICTION] = {"contact_friction", "",
        "Coulomb friction between robots, ring and walls", 0.255, 0, 2},
    [ARENA_GRAVITY] = {"gravity", "m/s^2", "acceleration of gravity", 9.81, 0, 100, SSKIN_OPEN_MIN},
    [ARENA_SERVO_SPEED] = {"servo_speed", "rad/s", "speed of a servo with no load", 8.72, 0.01, 100},
    [ARENA_SERVO_TORQUE] = {"servo_torque", "N m", "torque of a stalled servo", 0.0325, 0, 100},
    [ARENA_SERVO_INERTIA] = {"servo_inertia", "kg m^2",
        "inertia of a servo's motor, as felt through its gears", 9.88e-5, 0, 1},
    [ARENA_SERVO_GAIN] = {"servo_gain", "1/s", "commanded speed for each radian of error",
        40, 0.01, 1e4},
    [ARENA_SERVO_RAMP] = {"servo_ramp", "rad/s^2", "fastest rise of the commanded speed",
        200, 0.01, 1e9},
    [ARENA_WALL_THICKNESS] = {"wall_thickness", "m", "thickness of the walls", 0.01, 0.001, 1},
    [ARENA_LIGHT] = {"light", "", "1 for a light at (light_x, light_y), 0 for darkness",
        0, 0, 1, SSKIN_INTEGER},
    [ARENA_LIGHT_X] = {"light_x", "m", "place of the light",
        1, -ARENA_EXTENT, ARENA_EXTENT},
    [ARENA_LIGHT_Y] = {"light_y", "m", "place of the light",
        0, -ARENA_EXTENT, ARENA_EXTENT},
    [ARENA_SENSOR_HALF_ANGLE] = {"sensor_half_angle", "rad",
        "how far from its face's normal a sensor sees", 1.06, 0, M_PI / 2},
    [ARENA_LIGHT_LEAD] = {"light_lead", "m", "on a route, from the ring's centre to the light",
        1, 0.001, ARENA_EXTENT},
    [ARENA_ARRIVAL_RADIUS] = {"arrival_radius", "m",
        "how near the ring's centre must come to a point of the route", 0.05, 1e-4, ARENA_EXTENT},
    [ARENA_FRAME_RATE] = {"frame_rate", "1/s", "frames of the take in a second",
        120, 1, 1e6, SSKIN_INTEGER},
    [ARENA_STEP_RATE] = {"step_rate", "1/s",
        "steps in a second, a multiple of frame_rate; the default rises where it must",
        480, 1, 1e6, SSKIN_INTEGER},
    [ARENA_SWEEPS] = {"sweeps", "", "most sweeps of the solver in a step",
        50, 10, 1000, SSKIN_INTEGER},
    [ARENA_TOLERANCE] = {"tolerance", "m/s", "sweeps end when none corrects a speed by more",
        0.005, 0, 0.01},
    [ARENA_TOUCH_GAP] = {"touch_gap", "m", "in measuring, a robot this near the ring touches it",
        0.001, 0, 1},
    [ARENA_NUDGE_SPEED] = {"nudge_speed", "m/s", "in measuring, the least speed of a nudge",
        0.005, 0, 10, SSKIN_OPEN_MIN},
    [ARENA_RING_FIXED] = {"ring_fixed", "", "1 for a ring that is fixed to the floor",
        0, 0, 1, SSKIN_INTEGER},
    [ARENA_CLEARANCE] = {"clearance", "m", "radius lost inside the ring, as to screws and wires",
        0.00161, 0, 1},
    [ARENA_RING_FRICTION] = {"ring_friction", "",
        "Coulomb friction of the ring with the floor; until set, in proportion to friction",
        0.43, 0, 10},
    [ARENA_SERVO_SMOOTHING] = {"servo_smoothing", "s",
        "time over which a servo averages the angle that it is asked for", 0.06, 0, 10},
    [ARENA_CORNER_SUPPORT] = {"corner_support", "",
        "share of a robot's weight that rests on its body's corners; the rest is spread evenly",
        0.609, 0, 1},
    [ARENA_JITTER_SCALE] = {"jitter_scale", "",
        "factor on the gaits' random delays, about their mean; 1 is the firmware", 1, 0, 1},
    [ARENA_PATTERN] = {"pattern", "", "three moves that the robots repeat in step, not their gaits",
        SSKIN_PATTERN_NONE, 0, 2, 0, patterns},
    [ARENA_MOVE_TIME] = {"move_time", "s", "from one move of the pattern to the next",
        1.4 / 3, 0.01, 1000},
    [ARENA_RANDOM_MOVES] = {"random_moves", "",
        "share of the pattern's moves in which an arm takes either end at random", 0, 0, 1},
    [ARENA_SWITCH_CHANCE] = {"switch_chance", "",
        "chance after each move that the other pattern starts", 0, 0, 1},
    [ARENA_SHUFFLE_TIME] = {"shuffle_time", "s", "time of random moves before the pattern starts",
        0, 0, ARENA_MAX_SECONDS},
};
/* clang-format on */

const sskin_parameter_table sskin_arena_table = {"arena", rows, ARENA_PARAMETER_COUNT};

void sskin_arena_reset(sskin_arena *arena) {
    sskin_parameters_reset(&sskin_arena_table, arena->value);
    sskin_arena_follow(arena, rows[ARENA_RING_FRICTION].name);
}

const sskin_parameter *sskin_arena_parameter(size_t index) {
    return sskin_parameters_row(&sskin_arena_table, index);
}

sskin_status sskin_arena_set(sskin_arena *arena, const char *name, double value) {
    SSKIN_REQUIRE(arena);
    SSKIN_TRY(sskin_parameters_set(&sskin_arena_table, arena->value, name, value));

    /* Robots and ring stand on one floor, so a more slippery one is more slippery for both. */
    double *as = arena->leading_friction;
    if (strcmp(name, rows[ARENA_RING_FRICTION].name) == 0)
        as[0] = NAN;
    if (strcmp(name, rows[ARENA_FRICTION].name) == 0 && !isnan(as[0])) {
        const double scaled = value == as[1] ? as[0] : as[0] / as[1] * value; /* kept exact */
        arena->value[ARENA_RING_FRICTION] = fmin(scaled, rows[ARENA_RING_FRICTION].max);
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_get(const sskin_arena *arena, const char *name, double *value) {
    SSKIN_REQUIRE(arena);
    return sskin_parameters_get(&sskin_arena_table, arena->value, name, value);
}

int sskin_arena_follows(const sskin_arena *arena, const char *name) {
    if (arena == NULL || name == NULL)
        return 0;
    return strcmp(name, rows[ARENA_RING_FRICTION].name) == 0 && !isnan(arena->leading_friction[0]);
}

sskin_status sskin_arena_follow(sskin_arena *arena, const char *name) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(name);
    if (strcmp(name, rows[ARENA_RING_FRICTION].name) != 0)
        return SSKIN_FAIL(SSKIN_INVALID, "\"%.100s\" cannot follow; only ring_friction can", name);

    /* A floor without friction shows no proportion. */
    const bool shown = arena->value[ARENA_FRICTION] > 0;
    for (int i = 0; i < 2; i++) {
        const sskin_arena_index index = i == 0 ? ARENA_RING_FRICTION : ARENA_FRICTION;
        arena->leading_friction[i] = shown ? arena->value[index] : rows[index].default_value;
    }
    return SSKIN_OK;
}
