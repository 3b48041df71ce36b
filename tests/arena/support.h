/* Arenas and simulations in a line, for the suites. */
#ifndef TESTS_ARENA_SUPPORT_H
#define TESTS_ARENA_SUPPORT_H

#include "support/suite.h"

#include <sskin/arena.h>

typedef struct {
    const char *name;
    double value;
} named_value;

static inline void set_all(sskin_arena *arena, const named_value *settings) {
    for (; settings->name != NULL; settings++)
        ASSERT_OK(sskin_arena_set(arena, settings->name, settings->value));
}

/* The suites work their numbers out from these values, whatever the defaults are. */
static inline sskin_arena *arena_from(const named_value *settings) {
    /* clang-format off */
    static const named_value known[] = {
        {"ring_mass", 0.068}, {"ring_radius", 0.096}, {"ring_thickness", 0.008}, {"clearance", 0},
        {"robot_mass", 0.03478}, {"arm_mass", 0.00358}, {"body_length", 0.0532},
        {"body_width", 0.0212}, {"pivot_offset", 0.0212}, {"arm_reach", 0.0502},
        {"arm_thickness", 0.003}, {"friction", 0.37}, {"ring_friction", 0.37},
        {"contact_friction", 0.4}, {"servo_speed", 6.9}, {"servo_torque", 0.04},
        {"servo_inertia", 2e-4}, {"servo_gain", 40}, {"servo_ramp", 200}, {"servo_smoothing", 0.06},
        {"sensor_half_angle", 1.45}, {"step_rate", 960}, {"tolerance", 1e-3}, {"sweeps", 50},
        {"corner_support", 0}, {0}};
    /* clang-format on */

    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    set_all(arena, known);
    set_all(arena, settings);
    return arena;
}

/* ARENA({"robots", 1}, {"ring", 0}) */
#define ARENA(...) arena_from((const named_value[]){__VA_ARGS__, {0}})
/* clang-format off */
#define LONE {"robots", 1}, {"ring", 0}
#define SLIPPERY {"friction", 0}, {"ring_friction", 0}
/* clang-format on */

/* Frees the arena, of which the simulation has its own copy. */
static inline sskin_simulation *start_and_free(sskin_arena *arena, uint64_t trial) {
    sskin_simulation *simulation = NULL;
    ASSERT_OK(sskin_simulation_new(arena, 0, trial, &simulation));
    sskin_arena_free(arena);
    return simulation;
}

#endif
