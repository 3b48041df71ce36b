/* The arena as a plant. */
#include "steer/plant.h"

#include "core/error.h"

#include <stdlib.h>

typedef struct {
    sskin_simulation *simulation;
    size_t robots;
    double period;
} arena_world;

static void end(void *opaque) {
    arena_world *world = opaque;
    sskin_simulation_free(world->simulation);
    free(world);
}

static sskin_status start(const sskin_plant *plant, uint64_t seed, uint64_t trial, void **made) {
    arena_world *world = malloc(sizeof *world);
    if (world == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *world = (arena_world){NULL, sskin_plant_robot_count(plant), plant->value[PLANT_PERIOD]};
    const sskin_status status = sskin_simulation_new(plant->arena, seed, trial, &world->simulation);
    if (status == SSKIN_OK)
        *made = world;
    else
        end(world);
    return status;
}

static sskin_status observe(const void *opaque, double ring[2], double *xy) {
    const arena_world *world = opaque;
    double ring_pose[3], poses[3 * STEER_MAX_ROBOTS], light[2];
    SSKIN_TRY(sskin_simulation_state(world->simulation, ring_pose, poses, NULL, NULL, light));
    if (!isnan(light[0]))
        return SSKIN_FAIL(SSKIN_INVALID, "the arena has a light or a route, which would stop "
                                         "robots behind the policy's back; a plant must be dark");

    for (size_t axis = 0; axis < 2; axis++) {
        ring[axis] = ring_pose[axis];
        for (size_t i = 0; i < world->robots; i++)
            xy[2 * i + axis] = poses[3 * i + axis];
    }
    return SSKIN_OK;
}

static sskin_status advance(void *opaque, const double *inactive) {
    arena_world *world = opaque;
    SSKIN_TRY(sskin_simulation_set_inactive(world->simulation, inactive, world->robots));
    return sskin_simulation_advance(world->simulation, world->period);
}

const sskin_plant_kind sskin_arena_plant = {start, observe, advance, end};
