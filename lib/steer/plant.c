#include "steer/plant.h"

#include "arena/arena.h"
#include "core/number.h"
#include "core/parameters.h"

static const sskin_parameter rows[PLANT_PARAMETER_COUNT] = {
    [PLANT_PERIOD] = {"period", "s", "time between decisions", 1.6, 1e-3, 1e4},
    [PLANT_SWITCH_CHANCE] = {"switch_chance", "",
                             "chance in each period that the random policy draws anew", 0.2, 0, 1},
    [PLANT_RING_MASS] = {"ring_mass", "kg", "mass of the ring", 0.00978, 1e-6, 1e6},
    [PLANT_ROBOTS] = {"robots", "", "number of robots", 5, 1, STEER_MAX_ROBOTS, SSKIN_INTEGER},
    [PLANT_ROBOT_DISTANCE] = {"robot_distance", "m", "from the ring's centre to each robot", 0.07,
                              1e-4, 1e3},
    [PLANT_BEARING_DIFFUSION] = {"bearing_diffusion", "rad/sqrt(s)",
                                 "how fast the robots wander around the ring", 0.1, 0, 1e3},
    [PLANT_R_B] = {"r_b", "m", "step R_B, or 0 for the model's; 0.011 reverses the drift", 0, 0,
                   1e3},
};

static const sskin_parameter_table table = {"plant", rows, PLANT_PARAMETER_COUNT};

SSKIN_OWNABLE(sskin_plant)

sskin_status sskin_plant_new(sskin_plant **plant) {
    SSKIN_REQUIRE(plant);
    SSKIN_NEW(sskin_plant, made);
    sskin_parameters_reset(&table, made->value);
    SSKIN_TRY(sskin_model_new(&made->model));
    return SSKIN_GIVE(made, plant);
}

static void replace_process(sskin_plant *plant, sskin_model *model, sskin_arena *arena) {
    sskin_model_free(plant->model);
    sskin_arena_free(plant->arena);
    plant->model = model;
    plant->arena = arena;
}

void sskin_plant_free(sskin_plant *plant) {
    if (plant != NULL)
        replace_process(plant, NULL, NULL);
    free(plant);
}

const sskin_parameter *sskin_plant_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

size_t sskin_plant_parameter_count(const sskin_plant *plant) {
    if (plant == NULL)
        return 0;
    return plant->arena != NULL ? PLANT_SHARED_COUNT : PLANT_PARAMETER_COUNT;
}

static sskin_status refuse_beside_arena(const char *name) {
    return SSKIN_FAIL(
        SSKIN_INVALID,
        "the plant's %s belongs to the nudge process; an arena has its own parameters", name);
}

static sskin_status find_parameter(const sskin_plant *plant, const char *name, size_t *index) {
    SSKIN_REQUIRE(plant);
    if (sskin_parameters_find(&table, name, index) == SSKIN_OK)
        return *index < sskin_plant_parameter_count(plant) ? SSKIN_OK : refuse_beside_arena(name);

    /* For a message that lists only this plant's parameters. */
    const sskin_parameter_table own = {table.owner, rows, sskin_plant_parameter_count(plant)};
    return sskin_parameters_find(&own, name, index);
}

sskin_status sskin_plant_set(sskin_plant *plant, const char *name, double value) {
    size_t index = 0;
    SSKIN_TRY(find_parameter(plant, name, &index));
    SSKIN_TRY(sskin_parameters_set(&table, plant->value, name, value));

    if (index >= PLANT_SHARED_COUNT)
        plant->nudge_setting = rows[index].name;
    return SSKIN_OK;
}

sskin_status sskin_plant_get(const sskin_plant *plant, const char *name, double *value) {
    size_t index = 0;
    SSKIN_TRY(find_parameter(plant, name, &index));
    return sskin_parameters_get(&table, plant->value, name, value);
}

sskin_status sskin_plant_use_model(sskin_plant *plant, const sskin_model *model) {
    SSKIN_REQUIRE(plant);
    SSKIN_TRY(sskin_model_check(model));

    sskin_model *copy = NULL;
    SSKIN_TRY(sskin_model_copy(model, &copy));
    replace_process(plant, copy, NULL);
    return SSKIN_OK;
}

sskin_status sskin_plant_use_arena(sskin_plant *plant, const sskin_arena *arena) {
    SSKIN_REQUIRE(plant);
    SSKIN_TRY(sskin_arena_check(arena));
    if (plant->nudge_setting != NULL)
        return refuse_beside_arena(plant->nudge_setting);

    const double *value = sskin_arena_values(arena);
    if (value[ARENA_RING] == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "ring is 0; an arena needs a ring to be steered");
    SSKIN_TRY(sskin_parameter_check(&rows[PLANT_ROBOTS], value[ARENA_ROBOTS]));

    SSKIN_OWNED(sskin_arena) copy = NULL;
    SSKIN_TRY(sskin_arena_copy(arena, &copy));
    SSKIN_TRY(sskin_arena_set(copy, "frame_rate", 1)); /* no take is made */
    replace_process(plant, NULL, NULL);
    return SSKIN_GIVE(copy, &plant->arena);
}

size_t sskin_plant_robot_count(const sskin_plant *plant) {
    if (plant == NULL)
        return 0;
    if (plant->arena != NULL)
        return (size_t)sskin_arena_values(plant->arena)[ARENA_ROBOTS];
    return (size_t)plant->value[PLANT_ROBOTS];
}

sskin_status sskin_plant_sample_count(const sskin_plant *plant, double duration, size_t *samples) {
    SSKIN_REQUIRE(plant);
    SSKIN_REQUIRE(samples);

    const double period = plant->value[PLANT_PERIOD], periods = round(duration / period);
    if (!(periods >= 1 && periods <= PLANT_MAX_PERIODS))
        return SSKIN_FAIL(isfinite(periods) && periods > 1 ? SSKIN_LIMIT : SSKIN_INVALID,
                          "duration is %s s; allowed: 1 to %d periods of %s s",
                          sskin_number(duration).text, PLANT_MAX_PERIODS,
                          sskin_number(period).text);

    *samples = (size_t)periods + 1;
    return SSKIN_OK;
}
