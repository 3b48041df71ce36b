/* The simulation handle from inside the library. */
#ifndef SSKIN_ARENA_SIMULATION_H
#define SSKIN_ARENA_SIMULATION_H

#include "arena/pattern.h"
#include "arena/world.h"
#include "core/random.h"

/* What runs one robot. */
typedef struct {
    sskin_sequencer firmware;
    sskin_gait *own_gait;     /* given during the run, or NULL for the arena's */
    uint32_t clock_offset_ms; /* it was switched on this long before time 0 */
    bool held;
    bool commanded;   /* the caller sets its joints */
    double angles[2]; /* to these, rad */
} sskin_driver;

struct sskin_simulation {
    sskin_arena *arena;
    sskin_world world;
    sskin_driver *drivers;
    sskin_random random;

    uint64_t steps;
    double asked; /* the sum of the durations, s */
    bool broken;
    size_t holds_done, drive_done; /* rows of the arena's lists */
    sskin_pattern pattern;

    vec2 light;     /* NaN in the dark */
    bool led;       /* the light follows the route */
    size_t reached; /* points of the route */

    double *frames; /* RECORD_SIZE numbers for each body of each frame */
    size_t frame_capacity;
};

/* A frame has these numbers for each robot, and then for the ring: its coordinates and a flag. */
enum { RECORD_FLAG = DOF_COUNT, RECORD_SIZE };

static inline bool driver_inactive(const sskin_driver *driver) {
    return driver->held || (!driver->commanded && !driver->firmware.light.active);
}

static inline const sskin_gait *driver_gait(const sskin_simulation *simulation, size_t robot) {
    const sskin_gait *own = simulation->drivers[robot].own_gait;
    return own != NULL ? own : arena_gait_of(simulation->arena, robot);
}

static inline uint64_t steps_per_frame(const sskin_arena *arena) {
    return (uint64_t)(sskin_arena_step_rate(arena) / arena->value[ARENA_FRAME_RATE]);
}

/* simulation.c */
/* Makes a simulation whose bodies are not placed, and whose robots are not switched on. */
sskin_status sskin_simulation_new_blank(const sskin_arena *arena, sskin_simulation **simulation);

/* drivers.c */
/* Switches every robot on at its phase, and gives it the shape of its present step. */
void sskin_drivers_start(sskin_simulation *simulation);
/* Does what holds and firmware have to do at the present time. */
void sskin_drivers_run(sskin_simulation *simulation);

/* light.c */
/* The reading of a robot's sensor on its left (side 1) or its right (-1). */
uint16_t sskin_light_sense(const sskin_simulation *simulation, size_t robot, double side);
/* Moves the light on along the route, or puts it out at the end. */
void sskin_light_lead(sskin_simulation *simulation);

/* start.c. Places ring and robots without overlap, from the joint angles that they have. */
sskin_status sskin_world_place(sskin_world *world, const sskin_arena *arena, sskin_random *random);

/* record.c */
/* Makes room for the frames up to that step. */
sskin_status sskin_record_reserve(sskin_simulation *simulation, uint64_t last_step);
/* If the present step begins a frame, writes or rewrites that frame. */
void sskin_record_frame(sskin_simulation *simulation);

#endif
