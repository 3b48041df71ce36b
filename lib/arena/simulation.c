/* One trial: the firmware drives the servos, and the light drives the firmware. */
#include "arena/simulation.h"

#include "core/error.h"
#include "core/number.h"
#include "core/work.h"

/* About a millisecond of work. */
enum { ROBOT_STEPS_PER_REPORT = 4096 };

static sskin_status allocate(sskin_simulation *simulation, const sskin_arena *arena) {
    SSKIN_TRY(sskin_arena_copy(arena, &simulation->arena));
    simulation->arena->value[ARENA_STEP_RATE] = sskin_arena_step_rate(arena);
    SSKIN_TRY(sskin_world_init(&simulation->world, simulation->arena));

    simulation->drivers = calloc(simulation->world.robot_count, sizeof *simulation->drivers);
    if (simulation->drivers == NULL)
        return SSKIN_OUT_OF_MEMORY();
    return sskin_record_reserve(simulation, 0);
}

sskin_status sskin_simulation_new_blank(const sskin_arena *arena, sskin_simulation **simulation) {
    SSKIN_TRY(sskin_arena_check(arena));
    sskin_simulation *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_status status = allocate(made, arena);
    if (status == SSKIN_OK)
        *simulation = made;
    else
        sskin_simulation_free(made);
    return status;
}

static sskin_status start(sskin_simulation *simulation) {
    const sskin_arena *arena = simulation->arena;
    sskin_drivers_start(simulation);
    SSKIN_TRY(sskin_world_place(&simulation->world, arena, &simulation->random));

    simulation->light = (vec2){NAN, NAN};
    if (arena->value[ARENA_LIGHT] != 0)
        simulation->light = (vec2){arena->value[ARENA_LIGHT_X], arena->value[ARENA_LIGHT_Y]};
    simulation->led = arena->lists[ARENA_ROUTE].count > 0;
    if (simulation->led)
        sskin_light_lead(simulation);

    sskin_record_frame(simulation);
    return SSKIN_OK;
}

sskin_status sskin_simulation_new(const sskin_arena *arena, uint64_t seed, uint64_t trial,
                                  sskin_simulation **simulation) {
    SSKIN_REQUIRE(simulation);
    sskin_simulation *made = NULL;
    SSKIN_TRY(sskin_simulation_new_blank(arena, &made));

    made->random = sskin_random_stream(seed, trial, SSKIN_STREAM_ARENA);
    const sskin_status status = start(made);
    if (status == SSKIN_OK)
        *simulation = made;
    else
        sskin_simulation_free(made);
    return status;
}

void sskin_simulation_free(sskin_simulation *simulation) {
    if (simulation == NULL)
        return;

    for (size_t i = 0; simulation->drivers != NULL && i < simulation->world.robot_count; i++)
        sskin_gait_free(simulation->drivers[i].own_gait);
    free(simulation->drivers);
    free(simulation->frames);
    sskin_world_release(&simulation->world);
    sskin_arena_free(simulation->arena);
    free(simulation);
}

sskin_status sskin_arena_last_step(const sskin_arena *arena, double asked, double duration,
                                   uint64_t *step) {
    if (!(duration >= 0 && asked + duration <= ARENA_MAX_SECONDS))
        return SSKIN_FAIL(SSKIN_INVALID, "duration is %s; allowed: from 0 to a total of %d s",
                          sskin_number(duration).text, ARENA_MAX_SECONDS);

    *step = (uint64_t)llround((asked + duration) * sskin_arena_step_rate(arena));
    return SSKIN_OK;
}

static sskin_status take_step(sskin_simulation *simulation, uint64_t frame_stride) {
    const sskin_status status = sskin_world_step(&simulation->world);
    simulation->broken = status != SSKIN_OK;
    SSKIN_TRY(status);

    const bool new_frame = ++simulation->steps % frame_stride == 0;
    if (new_frame && simulation->led)
        sskin_light_lead(simulation);
    sskin_drivers_run(simulation);
    if (new_frame)
        sskin_record_frame(simulation);
    return SSKIN_OK;
}

sskin_status sskin_simulation_run(sskin_simulation *simulation, double duration, bool to_arrival) {
    if (simulation->broken)
        return SSKIN_FAIL(SSKIN_NUMERIC, "this simulation has failed, and cannot go on");

    const double asked = simulation->asked;
    const uint64_t first = simulation->steps, stride = steps_per_frame(simulation->arena);
    uint64_t last = 0;
    SSKIN_TRY(sskin_arena_last_step(simulation->arena, asked, duration, &last));
    SSKIN_TRY(sskin_record_reserve(simulation, last));

    /* The simulation is whole at each report, so a report may read or copy it. */
    for (size_t work = 0; simulation->steps < last && (simulation->led || !to_arrival);) {
        SSKIN_TRY(take_step(simulation, stride));
        simulation->asked = sskin_simulation_time(simulation);

        work += simulation->world.robot_count;
        if (work >= ROBOT_STEPS_PER_REPORT) {
            work = 0;
            SSKIN_TRY(sskin_progress((double)(simulation->steps - first) / (double)(last - first)));
        }
    }

    if (simulation->steps == last)
        simulation->asked = asked + duration;
    return SSKIN_OK;
}

sskin_status sskin_simulation_advance(sskin_simulation *simulation, double duration) {
    SSKIN_REQUIRE(simulation);
    return sskin_simulation_run(simulation, duration, false);
}

double sskin_simulation_time(const sskin_simulation *simulation) {
    if (simulation == NULL)
        return NAN;
    return (double)simulation->steps / simulation->arena->value[ARENA_STEP_RATE];
}

double sskin_simulation_stalled(const sskin_simulation *simulation) {
    const sskin_world *world = &simulation->world;
    double stalled = 0, all = 0;
    for (size_t i = (size_t)world->value[ARENA_INACTIVE]; i < world->robot_count; i++) {
        stalled += MOVER(world, i, stalled);
        all += 2 * (double)simulation->steps;
    }
    return all > 0 ? stalled / all : 0;
}

double sskin_simulation_overlap(const sskin_simulation *simulation) {
    return simulation ? simulation->world.overlap : NAN;
}
