/* One trial: the firmware drives the servos, and the light drives the firmware. */
#include "arena/simulation.h"

#include "core/error.h"
#include "core/number.h"
#include "core/work.h"

/* About a millisecond of work. */
enum { ROBOT_STEPS_PER_REPORT = 4096 };

sskin_status sskin_simulation_new_blank(const sskin_arena *arena, sskin_simulation **simulation) {
    SSKIN_TRY(sskin_arena_check(arena));
    SSKIN_NEW(sskin_simulation, made);
    SSKIN_TRY(sskin_arena_copy(arena, &made->arena));
    made->arena->value[ARENA_STEP_RATE] = sskin_arena_step_rate(arena);

    SSKIN_TRY(sskin_world_init(&made->world, made->arena, (size_t)arena->value[ARENA_ROBOTS]));
    SSKIN_ALLOCATE(made->drivers, made->world.robot_count);
    SSKIN_TRY(sskin_record_reserve(made, 0));
    return SSKIN_GIVE(made, simulation);
}

sskin_status sskin_simulation_new(const sskin_arena *arena, uint64_t seed, uint64_t trial,
                                  sskin_simulation **simulation) {
    SSKIN_REQUIRE(simulation);
    SSKIN_OWNED(sskin_simulation) made = NULL;
    SSKIN_TRY(sskin_simulation_new_blank(arena, &made));

    const sskin_list *drive = &arena->lists[ARENA_DRIVE];
    if (drive->count > 0 && drive->rows[CUE_TIME] > ARENA_MAX_SECONDS)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the drive starts at %s s, which no run reaches; count its times from 0, "
                          "or replay its take",
                          sskin_number(drive->rows[CUE_TIME]).text);

    made->random = sskin_random_stream(seed, trial, SSKIN_STREAM_ARENA);
    sskin_drivers_start(made);
    SSKIN_TRY(sskin_world_place(&made->world, made->arena, &made->random));

    made->light = (vec2){NAN, NAN};
    if (arena->value[ARENA_LIGHT] != 0)
        made->light = (vec2){arena->value[ARENA_LIGHT_X], arena->value[ARENA_LIGHT_Y]};
    made->led = arena->lists[ARENA_ROUTE].count > 0;
    if (made->led)
        sskin_light_lead(made);

    sskin_record_frame(made);
    return SSKIN_GIVE(made, simulation);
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
