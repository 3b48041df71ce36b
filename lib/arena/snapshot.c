/* Saving, restoring and copying a simulation. A snapshot is a row of doubles. One walk over the
 * state serves to count, write and read them, so the three cannot disagree. */
#include "arena/simulation.h"

#include "core/error.h"

#include <float.h>
#include <string.h>

/* Raise this when the walk changes. Format 1 knew only so many parameters and lists. */
enum { FORMAT = 2, FIRST_PARAMETERS = 40, FIRST_LISTS = 7 };

/* Bounds that no running simulation comes near, and that keep its arithmetic finite. */
#define MOST_POSITION 1e12
#define MOST_REAL 1e12

typedef struct {
    const char *source; /* to read from, or NULL */
    char *target;       /* to write to, or NULL */
    size_t size;        /* of the source */
    size_t done;        /* bytes */
    int format;
    sskin_status status;
} walk;

/* Passes the numbers between the state and the bytes. */
static void pass_bytes(walk *w, void *state, size_t size) {
    if (w->source != NULL && size > w->size - w->done)
        w->status = SSKIN_INVALID;
    if (w->status != SSKIN_OK)
        return;

    if (w->source != NULL)
        memcpy(state, w->source + w->done, size);
    if (w->target != NULL)
        memcpy(w->target + w->done, state, size);
    w->done += size;
}

/* Writes `value` and returns it, or returns one that is read. That must be in the range. */
static double pass(walk *w, double value, double low, double high) {
    pass_bytes(w, &value, sizeof value);
    if (w->source == NULL || (value >= low && value <= high))
        return value;

    w->status = SSKIN_INVALID;
    return low;
}

/* The state is assigned to only in reading, since threads may share a simulation that they save. */
#define PASS(w, type, field, low, high)                                                            \
    do {                                                                                           \
        const double passed = pass(w, (double)(field), low, high);                                 \
        if ((w)->source != NULL)                                                                   \
            (field) = (type)passed;                                                                \
    } while (0)

static void pass_arena(walk *w, const sskin_arena *arena) {
    w->format = (int)pass(w, FORMAT, 1, FORMAT);
    const size_t parameters = w->format > 1 ? ARENA_PARAMETER_COUNT : FIRST_PARAMETERS;
    const size_t lists = w->format > 1 ? ARENA_LIST_COUNT : FIRST_LISTS;

    for (size_t i = 0; i < parameters; i++)
        pass(w, arena->value[i], arena->value[i], arena->value[i]);
    for (size_t i = 0; i < lists; i++) {
        const double count = (double)arena->lists[i].count;
        pass(w, count, count, count);
    }
}

static void pass_own_gait(walk *w, sskin_driver *driver) {
    const size_t own_count = sskin_gait_step_count(driver->own_gait);
    const uint16_t count = (uint16_t)pass(w, (double)own_count, 0, SSKIN_GAIT_MAX_STEPS);
    if (count == 0 || w->status != SSKIN_OK)
        return;

    sskin_step steps[SSKIN_GAIT_MAX_STEPS] = {0};
    for (size_t i = 0; i < own_count; i++)
        steps[i] = sskin_gait_step_list(driver->own_gait)[i];

    for (sskin_step *step = steps; step < steps + count; step++) {
        for (int joint = 0; joint < 2; joint++)
            PASS(w, uint16_t, step->pulse_us[joint], SSKIN_PULSE_US(0), SSKIN_PULSE_US(180));
        PASS(w, uint16_t, step->duration_ms, 1, UINT16_MAX);
        PASS(w, uint16_t, step->jitter_ms, 0, UINT16_MAX);
    }
    if (driver->own_gait == NULL && w->status == SSKIN_OK)
        w->status = sskin_gait_from_steps(steps, count, &driver->own_gait);
}

static void pass_driver(walk *w, sskin_simulation *simulation, size_t robot) {
    sskin_driver *driver = &simulation->drivers[robot];
    pass_own_gait(w, driver);
    PASS(w, uint32_t, driver->clock_offset_ms, 0, UINT32_MAX);
    PASS(w, bool, driver->held, 0, 1);
    PASS(w, bool, driver->commanded, 0, 1);

    sskin_sequencer *firmware = &driver->firmware;
    const sskin_gait *gait = driver_gait(simulation, robot);
    const uint16_t count = (uint16_t)sskin_gait_step_count(gait);
    if (w->source != NULL)
        sskin_sequencer_start(firmware, sskin_gait_step_list(gait), count, 0, 0);
    PASS(w, uint16_t, firmware->index, 0, count - 1);
    PASS(w, uint32_t, firmware->began_ms, 0, UINT32_MAX);
    PASS(w, uint32_t, firmware->length_ms, 0, UINT32_MAX);
    PASS(w, uint32_t, firmware->random, 0, UINT32_MAX);
    PASS(w, int8_t, firmware->light.counter, INT8_MIN, INT8_MAX);
    PASS(w, bool, firmware->light.active, 0, 1);

    for (int joint = 0; joint < 2; joint++) {
        PASS(w, double, driver->angles[joint], -M_PI / 2, M_PI / 2);
        PASS(w, uint16_t, firmware->pulse_us[joint], SSKIN_PULSE_US(0), SSKIN_PULSE_US(180));
    }
}

static void pass_mover(walk *w, sskin_world *world, size_t mover) {
    for (int k = 0; k < DOF_COUNT; k++) {
        PASS(w, double, MOVER(world, mover, position[k]), -MOST_POSITION, MOST_POSITION);
        PASS(w, real, MOVER(world, mover, velocity[k]), -MOST_REAL, MOST_REAL);
    }
    for (int k = STATE_FLOOR; k < STATE_SIZE; k++)
        PASS(w, real, MOVER(world, mover, state[k]), -MOST_REAL, MOST_REAL);

    for (int joint = 0; joint < 2; joint++) {
        PASS(w, double, MOVER(world, mover, target[joint]), -MOST_REAL, MOST_REAL);
        PASS(w, double, MOVER(world, mover, aim[joint]), -MOST_REAL, MOST_REAL);
        PASS(w, real, MOVER(world, mover, command[joint]), -MOST_REAL, MOST_REAL);
    }

    if (w->format == 1)
        return;
    for (int k = 0; k < DOF_COUNT; k++)
        PASS(w, real, MOVER(world, mover, momentum[k]), -MOST_REAL, MOST_REAL);
    PASS(w, real, MOVER(world, mover, lag), 0, 1);
    PASS(w, double, MOVER(world, mover, stalled), 0, DBL_MAX);
}

/* Of a contact, the next step needs only its key and its impulse. */
static void pass_contacts(walk *w, sskin_world *world) {
    const size_t fitting = w->size / sizeof(double);
    const size_t count = (size_t)pass(w, (double)world->contacts.count, 0, (double)fitting);
    if (w->source != NULL) {
        if (!world_reserve(world, &world->contacts, count, sizeof(sskin_contact))) {
            w->status = SSKIN_NO_MEMORY;
            return;
        }
        world->contacts.count = count;
    }

    sskin_contact *contacts = world->contacts.items;
    for (size_t i = 0; i < count; i++) {
        pass_bytes(w, &contacts[i].key, sizeof contacts[i].key);
        PASS(w, real, contacts[i].impulse[0], -MOST_REAL, MOST_REAL);
        PASS(w, real, contacts[i].impulse[1], -MOST_REAL, MOST_REAL);
    }
}

static void pass_course(walk *w, sskin_simulation *simulation) {
    const sskin_list *lists = simulation->arena->lists;
    const double rate = simulation->arena->value[ARENA_STEP_RATE];
    PASS(w, uint64_t, simulation->steps, 0, ARENA_MAX_SECONDS * rate);
    PASS(w, double, simulation->asked, 0, (double)(simulation->steps + 1) / rate);
    PASS(w, size_t, simulation->holds_done, 0, (double)lists[ARENA_HOLDS].count);
    PASS(w, size_t, simulation->reached, 0, (double)lists[ARENA_ROUTE].count);
    PASS(w, bool, simulation->led, 0, lists[ARENA_ROUTE].count > 0);
    PASS(w, double, simulation->world.overlap, 0, DBL_MAX);
    pass_bytes(w, &simulation->light, sizeof simulation->light);
    pass_bytes(w, &simulation->random, sizeof simulation->random);
    if (w->format == 1)
        return;

    sskin_pattern *pattern = &simulation->pattern;
    PASS(w, size_t, simulation->drive_done, 0, (double)lists[ARENA_DRIVE].count);
    PASS(w, double, pattern->time, 0, MOST_REAL);
    PASS(w, uint64_t, pattern->moves, 0, MOST_REAL);
    PASS(w, uint8_t, pattern->place, 0, 2);
    PASS(w, bool, pattern->switched, 0, 1);
    pass_bytes(w, &pattern->random, sizeof pattern->random);
}

static void pass_frames(walk *w, sskin_simulation *simulation) {
    const size_t frames = simulation->steps / steps_per_frame(simulation->arena) + 1;
    const size_t size =
        frames * world_body_count(&simulation->world) * RECORD_SIZE * sizeof(double);
    if (w->source != NULL && w->status == SSKIN_OK) {
        w->status = SSKIN_INVALID;
        if (size == w->size - w->done)
            w->status = sskin_record_reserve(simulation, simulation->steps);
    }
    pass_bytes(w, simulation->frames, size);
}

static void pass_simulation(walk *w, sskin_simulation *simulation) {
    pass_arena(w, simulation->arena);
    pass_course(w, simulation);
    for (size_t i = 0; i < simulation->world.robot_count; i++)
        pass_driver(w, simulation, i);
    for (size_t i = 0; i < world_body_count(&simulation->world); i++)
        pass_mover(w, &simulation->world, i);
    pass_contacts(w, &simulation->world);
    pass_frames(w, simulation);
}

sskin_status sskin_simulation_save(const sskin_simulation *simulation, void *bytes, size_t *size) {
    SSKIN_REQUIRE(simulation);
    SSKIN_REQUIRE(size);
    if (simulation->broken)
        return SSKIN_FAIL(SSKIN_NUMERIC,
                          "this simulation has failed, so only its take can be kept");

    /* A walk without a source changes nothing. */
    sskin_simulation *unchanged = (sskin_simulation *)simulation;
    walk counting = {0}, writing = {.target = bytes};
    pass_simulation(&counting, unchanged);
    if (bytes != NULL && *size < counting.done)
        return SSKIN_FAIL(SSKIN_INVALID, "size is %zu; this simulation needs %zu bytes", *size,
                          counting.done);

    if (bytes != NULL)
        pass_simulation(&writing, unchanged);
    *size = counting.done;
    return SSKIN_OK;
}

sskin_status sskin_simulation_restore(const sskin_arena *arena, const void *bytes, size_t size,
                                      sskin_simulation **simulation) {
    SSKIN_REQUIRE(bytes);
    SSKIN_REQUIRE(simulation);
    SSKIN_OWNED(sskin_simulation) made = NULL;
    SSKIN_TRY(sskin_simulation_new_blank(arena, &made));

    walk reading = {.source = bytes, .size = size};
    pass_simulation(&reading, made);
    if (reading.status == SSKIN_NO_MEMORY)
        return SSKIN_OUT_OF_MEMORY();
    if (reading.status != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "these %zu bytes are not a whole simulation of this arena, as this "
                          "version of libsskin saves one",
                          size);

    sskin_world_pose(&made->world);
    if (reading.format == 1)
        sskin_world_find_momentum(&made->world);
    return SSKIN_GIVE(made, simulation);
}

sskin_status sskin_simulation_copy(const sskin_simulation *simulation, sskin_simulation **copy) {
    size_t size = 0;
    SSKIN_TRY(sskin_simulation_save(simulation, NULL, &size));

    SSKIN_TEMPORARY(char, bytes, size);
    SSKIN_TRY(sskin_simulation_save(simulation, bytes, &size));
    return sskin_simulation_restore(simulation->arena, bytes, size, copy);
}
