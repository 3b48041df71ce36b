/* What tells each robot's servos where to go: its firmware, a hold, a drive or the caller. */
#include "arena/simulation.h"

#include "core/error.h"
#include "core/number.h"

/* The light logic reaches its steady state in the dark after this many readings. */
enum { SETTLING_READINGS = 5 };

/* A robot with no phase of its own has walked this many periods, and a random share of one more,
 * so that its jitter has built up. */
enum { PERIODS_WALKED = 5 };

static uint32_t clock_ms(const sskin_simulation *simulation) {
    const uint64_t rate = (uint64_t)simulation->arena->value[ARENA_STEP_RATE];
    return (uint32_t)(simulation->steps * 1000 / rate);
}

static void aim_servos(sskin_simulation *simulation, size_t robot) {
    const sskin_driver *driver = &simulation->drivers[robot];
    for (int joint = 0; joint < 2; joint++) {
        double angle = sskin_servo_angle(driver->firmware.pulse_us[joint]) - M_PI / 2;
        if (driver->commanded)
            angle = driver->angles[joint];
        if (driver->held)
            angle = 0;
        MOVER(&simulation->world, robot, target[joint]) = angle;
    }
}

/* Draws the delay of the step that has just begun toward its mean, to the nearest ms. */
static void scale_jitter(sskin_sequencer *firmware, double scale) {
    const sskin_step *step = &firmware->steps[firmware->index];
    const double mean = step->duration_ms + step->jitter_ms / 2.0;
    if (firmware->light.active)
        firmware->length_ms = (uint32_t)lround(mean + scale * (firmware->length_ms - mean));
}

static void advance(sskin_simulation *simulation, size_t robot, uint32_t own_ms, uint16_t left,
                    uint16_t right) {
    sskin_sequencer *firmware = &simulation->drivers[robot].firmware;
    sskin_sequencer_advance(firmware, own_ms, left, right);
    scale_jitter(firmware, simulation->arena->value[ARENA_JITTER_SCALE]);
}

static void switch_on(sskin_simulation *simulation, size_t robot, uint32_t own_ms) {
    const sskin_gait *gait = driver_gait(simulation, robot);
    sskin_sequencer *firmware = &simulation->drivers[robot].firmware;
    sskin_sequencer_start(firmware, sskin_gait_step_list(gait),
                          (uint16_t)sskin_gait_step_count(gait),
                          (uint32_t)sskin_random_bits(&simulation->random), own_ms);
    scale_jitter(firmware, simulation->arena->value[ARENA_JITTER_SCALE]);
}

/* From the first step of its gait, unless light has stopped it: it then waits for the dark. */
static void restart_gait(sskin_simulation *simulation, size_t robot) {
    sskin_driver *driver = &simulation->drivers[robot];
    const sskin_sequencer old = driver->firmware;
    switch_on(simulation, robot, clock_ms(simulation) + driver->clock_offset_ms);

    driver->firmware.light = old.light;
    for (int joint = 0; joint < 2 && !old.light.active; joint++)
        driver->firmware.pulse_us[joint] = old.pulse_us[joint];
    driver->commanded = false;
}

static void hold(sskin_simulation *simulation, size_t robot, bool held) {
    sskin_driver *driver = &simulation->drivers[robot];
    if (driver->held && !held)
        switch_on(simulation, robot, clock_ms(simulation) + driver->clock_offset_ms);

    driver->held = held;
    aim_servos(simulation, robot);
}

static void command(sskin_simulation *simulation, size_t robot, const double *angles) {
    sskin_driver *driver = &simulation->drivers[robot];
    driver->commanded = true;
    for (int joint = 0; joint < 2; joint++)
        driver->angles[joint] = clamp(angles[joint], -M_PI / 2, M_PI / 2);
    aim_servos(simulation, robot);
}

/* Whether a time has come, to the nearest step. */
static bool is_due(const sskin_simulation *simulation, double time) {
    return time * simulation->arena->value[ARENA_STEP_RATE] < (double)simulation->steps + 0.5;
}

/* The next row of a list if it is due; otherwise NULL. */
static const double *take_cue(const sskin_simulation *simulation, sskin_arena_list kind,
                              size_t *done) {
    const sskin_list *list = &simulation->arena->lists[kind];
    if (*done == list->count || !is_due(simulation, list->rows[*done * list->width + CUE_TIME]))
        return NULL;
    return &list->rows[(*done)++ * list->width];
}

static void follow_drive(sskin_simulation *simulation) {
    const double *value = simulation->arena->value, *row = NULL;
    while ((row = take_cue(simulation, ARENA_DRIVE, &simulation->drive_done)) != NULL)
        command(simulation, (size_t)row[CUE_ROBOT], &row[DRIVE_JOINT]);

    sskin_pattern *pattern = &simulation->pattern;
    while (arena_has_pattern(simulation->arena) && is_due(simulation, pattern->time)) {
        for (size_t i = 0; i < simulation->world.robot_count; i++) {
            double angles[2];
            sskin_pattern_draw(pattern, value, i, angles);
            command(simulation, i, angles);
        }
        sskin_pattern_advance(pattern, value);
    }
}

/* The robot has been walking in the dark until time 0. */
static void walk_to_phase(sskin_simulation *simulation, size_t robot) {
    const sskin_list *phases = &simulation->arena->lists[ARENA_PHASES];
    double periods = PERIODS_WALKED + sskin_random_uniform(&simulation->random);
    if (phases->count > 0)
        periods = phases->rows[robot];

    sskin_driver *driver = &simulation->drivers[robot];
    const double period_ms = 1000 * sskin_gait_period(driver_gait(simulation, robot));
    driver->clock_offset_ms = (uint32_t)llround(periods * period_ms);

    sskin_sequencer *firmware = &driver->firmware;
    switch_on(simulation, robot, 0);
    for (int reading = 0; reading < SETTLING_READINGS; reading++)
        sskin_light_read(&firmware->light, 0, 0);
    while (sskin_sequencer_due(firmware, driver->clock_offset_ms))
        advance(simulation, robot, firmware->began_ms + firmware->length_ms, 0, 0);
}

/* A servo has been aiming at what the drive told it before time 0, or else at nothing known. */
static void recall_aims(sskin_simulation *simulation) {
    sskin_world *world = &simulation->world;
    for (size_t i = 0; i < 2 * world->robot_count; i++)
        MOVER(world, i / 2, aim[i % 2]) = NAN;

    const sskin_list *drive = &simulation->arena->lists[ARENA_DRIVE];
    for (size_t i = 0; i < drive->count && drive->rows[i * DRIVE_WIDTH + CUE_TIME] < 0; i++) {
        const double *row = &drive->rows[i * DRIVE_WIDTH];
        const size_t robot = (size_t)row[CUE_ROBOT];
        for (int joint = 0; joint < 2 && !simulation->drivers[robot].held; joint++)
            MOVER(world, robot, aim[joint]) = row[DRIVE_JOINT + joint];
    }
}

void sskin_drivers_start(sskin_simulation *simulation) {
    if (arena_has_pattern(simulation->arena))
        simulation->pattern = sskin_pattern_start(&simulation->random);

    sskin_world *world = &simulation->world;
    for (size_t i = 0; i < world->robot_count; i++) {
        walk_to_phase(simulation, i);
        simulation->drivers[i].held = (double)i < world->value[ARENA_INACTIVE];
    }

    for (const double *row; (row = take_cue(simulation, ARENA_HOLDS, &simulation->holds_done));)
        simulation->drivers[(size_t)row[CUE_ROBOT]].held = row[HOLD_FLAG] != 0;
    follow_drive(simulation);
    recall_aims(simulation);

    for (size_t i = 0; i < world->robot_count; i++) {
        aim_servos(simulation, i);
        for (int joint = 0; joint < 2; joint++)
            world->shapes[i].position[DOF_JOINT + joint] = MOVER(world, i, target[joint]);
    }
}

void sskin_drivers_run(sskin_simulation *simulation) {
    for (const double *row; (row = take_cue(simulation, ARENA_HOLDS, &simulation->holds_done));)
        hold(simulation, (size_t)row[CUE_ROBOT], row[HOLD_FLAG] != 0);
    follow_drive(simulation);

    const uint32_t now_ms = clock_ms(simulation);
    for (size_t i = 0; i < simulation->world.robot_count; i++) {
        sskin_driver *driver = &simulation->drivers[i];
        const uint32_t own_ms = now_ms + driver->clock_offset_ms;
        if (driver->held || driver->commanded || !sskin_sequencer_due(&driver->firmware, own_ms))
            continue;

        advance(simulation, i, own_ms, sskin_light_sense(simulation, i, 1),
                sskin_light_sense(simulation, i, -1));
        aim_servos(simulation, i);
    }
}

sskin_status sskin_simulation_set_inactive(sskin_simulation *simulation, const double *inactive,
                                           size_t count) {
    SSKIN_REQUIRE(simulation);
    SSKIN_REQUIRE(inactive);
    if (count != simulation->world.robot_count)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "there are %zu inactive flags; the %zu robots need one each", count,
                          simulation->world.robot_count);
    for (size_t i = 0; i < count; i++)
        if (inactive[i] != 0 && inactive[i] != 1)
            return SSKIN_FAIL(SSKIN_INVALID, "inactive[%zu] is %s; each flag must be 1 or 0", i,
                              sskin_number(inactive[i]).text);

    for (size_t i = 0; i < count; i++)
        hold(simulation, i, inactive[i] != 0);
    sskin_record_frame(simulation);
    return SSKIN_OK;
}

static sskin_status check_robot(const sskin_simulation *simulation, size_t robot) {
    SSKIN_REQUIRE(simulation);
    if (robot >= simulation->world.robot_count)
        return SSKIN_FAIL(SSKIN_INVALID, "robot is %zu; the robots are numbered from 0 to %zu",
                          robot, simulation->world.robot_count - 1);
    return SSKIN_OK;
}

sskin_status sskin_simulation_set_gait(sskin_simulation *simulation, size_t robot,
                                       const sskin_gait *gait) {
    SSKIN_TRY(check_robot(simulation, robot));
    SSKIN_REQUIRE(gait);
    sskin_gait *own = NULL;
    SSKIN_TRY(sskin_gait_clone(gait, &own));

    sskin_gait_free(simulation->drivers[robot].own_gait);
    simulation->drivers[robot].own_gait = own;
    restart_gait(simulation, robot);
    aim_servos(simulation, robot);
    sskin_record_frame(simulation);
    return SSKIN_OK;
}

sskin_status sskin_simulation_set_joints(sskin_simulation *simulation, size_t robot,
                                         const double *angles) {
    SSKIN_TRY(check_robot(simulation, robot));
    for (int joint = 0; angles != NULL && joint < 2; joint++)
        if (!(fabs(angles[joint]) <= M_PI / 2))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "the angle of joint %d is %s; allowed: -pi/2 to pi/2 rad, where 0 is "
                              "straight",
                              joint + 1, sskin_number(angles[joint]).text);

    if (angles != NULL)
        command(simulation, robot, angles);
    else if (simulation->drivers[robot].commanded)
        restart_gait(simulation, robot);

    aim_servos(simulation, robot);
    sskin_record_frame(simulation);
    return SSKIN_OK;
}
