/* What a simulation shows of itself: its present state, and the take of its past. */
#include "arena/simulation.h"

#include "core/error.h"
#include "core/work.h"
#include "take/take.h"

#include <stdio.h>

static void write_pose(const sskin_world *world, size_t mover, double *pose) {
    for (int k = 0; k < DOF_JOINT; k++)
        pose[k] = MOVER(world, mover, position[k]);
    if (fabs(pose[DOF_TURN]) > M_PI)
        pose[DOF_TURN] = remainder(pose[DOF_TURN], 2 * M_PI);
}

static void write_joints(const sskin_world *world, size_t mover, double *joints) {
    joints[0] = MOVER(world, mover, position[DOF_JOINT]);
    joints[1] = MOVER(world, mover, position[DOF_JOINT + 1]);
}

sskin_status sskin_simulation_state(const sskin_simulation *simulation, double *ring, double *poses,
                                    double *joints, double *inactive, double *light) {
    SSKIN_REQUIRE(simulation);
    const sskin_world *world = &simulation->world;
    if (ring != NULL && world->has_ring)
        write_pose(world, world_ring(world), ring);
    else if (ring != NULL)
        ring[0] = ring[1] = ring[2] = NAN;

    for (size_t i = 0; i < world->robot_count; i++) {
        if (poses != NULL)
            write_pose(world, i, &poses[3 * i]);
        if (joints != NULL)
            write_joints(world, i, &joints[2 * i]);
        if (inactive != NULL)
            inactive[i] = driver_inactive(&simulation->drivers[i]);
    }

    if (light != NULL) {
        light[0] = simulation->light.x;
        light[1] = simulation->light.y;
    }
    return SSKIN_OK;
}

sskin_status sskin_record_reserve(sskin_simulation *simulation, uint64_t last_step) {
    const size_t frames = last_step / steps_per_frame(simulation->arena) + 1;
    const size_t bodies = world_body_count(&simulation->world);
    if (frames <= simulation->frame_capacity)
        return SSKIN_OK;
    SSKIN_TRY(sskin_take_check_size(frames, bodies));

    /* Growing by half keeps many short slices from copying the frames again and again. */
    size_t capacity = simulation->frame_capacity + simulation->frame_capacity / 2;
    if (capacity < frames || capacity > SSKIN_MAX_SAMPLES / bodies)
        capacity = frames;

    double *grown = realloc(simulation->frames, capacity * bodies * RECORD_SIZE * sizeof *grown);
    if (grown == NULL)
        return SSKIN_OUT_OF_MEMORY();
    simulation->frames = grown;
    simulation->frame_capacity = capacity;
    return SSKIN_OK;
}

void sskin_record_frame(sskin_simulation *simulation) {
    const uint64_t stride = steps_per_frame(simulation->arena);
    if (simulation->steps % stride != 0)
        return;

    const sskin_world *world = &simulation->world;
    const size_t bodies = world_body_count(world);
    double *record = &simulation->frames[simulation->steps / stride * bodies * RECORD_SIZE];
    for (size_t i = 0; i < bodies; i++, record += RECORD_SIZE) {
        write_pose(world, i, record);
        write_joints(world, i, &record[DOF_JOINT]);
        record[RECORD_FLAG] = i < world->robot_count && driver_inactive(&simulation->drivers[i]);
    }
}

static sskin_status add_body(const sskin_simulation *simulation, size_t mover, sskin_take *take) {
    const bool robot = mover < simulation->world.robot_count;
    char name[32] = "ring";
    if (robot)
        snprintf(name, sizeof name, "robot%zu", mover + 1);

    SSKIN_TRY(sskin_progress(1));
    sskin_body *body = NULL;
    SSKIN_TRY(sskin_take_add_blank(take, name, robot, robot, &body));

    const size_t bodies = world_body_count(&simulation->world);
    for (size_t i = 0; i < sskin_take_frame_count(take); i++) {
        const double *record = &simulation->frames[(i * bodies + mover) * RECORD_SIZE];
        body->xy[2 * i] = record[DOF_X];
        body->xy[2 * i + 1] = record[DOF_Y];
        body->heading[i] = record[DOF_TURN];
        if (robot) {
            body->joints[2 * i] = record[DOF_JOINT];
            body->joints[2 * i + 1] = record[DOF_JOINT + 1];
            body->inactive[i] = record[RECORD_FLAG];
        }
    }
    return SSKIN_OK;
}

sskin_status sskin_simulation_take(const sskin_simulation *simulation, sskin_take **take) {
    SSKIN_REQUIRE(simulation);
    SSKIN_REQUIRE(take);

    const size_t frames = simulation->steps / steps_per_frame(simulation->arena) + 1;
    SSKIN_TEMPORARY(double, time, frames);
    for (size_t i = 0; i < frames; i++)
        time[i] = (double)i / simulation->arena->value[ARENA_FRAME_RATE];

    const sskin_world *world = &simulation->world;
    SSKIN_OWNED(sskin_take) made = NULL;
    SSKIN_TRY(sskin_take_new(time, frames, &made));
    if (world->has_ring)
        SSKIN_TRY(add_body(simulation, world_ring(world), made));
    for (size_t i = 0; i < world->robot_count; i++)
        SSKIN_TRY(add_body(simulation, i, made));
    return SSKIN_GIVE(made, take);
}
