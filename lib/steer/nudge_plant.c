/* The nudge process of the kinetic model, with robots that wander around the ring. */
#include "steer/plant.h"

#include "core/number.h"
#include "model/model.h"

static const double MAX_NUDGES_PER_PERIOD = 1e6;

static sskin_status read_model(const sskin_plant *plant, sskin_nudge_world *world) {
    const model_settings model = sskin_model_settings(plant->model);
    const double ratio = model.value[MODEL_ROBOT_MASS] / plant->value[PLANT_RING_MASS];
    SSKIN_TRY(
        sskin_model_predict(plant->model, &ratio, 1, &world->r_a, &world->r_b, NULL, NULL, NULL));
    if (plant->value[PLANT_R_B] > 0)
        world->r_b = plant->value[PLANT_R_B];

    world->contact_fraction = model.value[MODEL_CONTACT_FRACTION];
    world->shielded_cosine = cos(model.value[MODEL_HALF_ANGLE]);
    world->nudges_per_period = model.value[MODEL_NUDGE_RATE] * plant->value[PLANT_PERIOD];
    if (world->nudges_per_period > MAX_NUDGES_PER_PERIOD)
        return SSKIN_FAIL(SSKIN_LIMIT, "nudge_rate * period is %s nudges; the limit is 1e6",
                          sskin_number(world->nudges_per_period).text);
    return SSKIN_OK;
}

sskin_status sskin_nudge_start(const sskin_plant *plant, uint64_t seed, uint64_t trial,
                               sskin_nudge_world *world) {
    const double *value = plant->value;
    *world = (sskin_nudge_world){
        .owed = 0.5,
        .distance = value[PLANT_ROBOT_DISTANCE],
        .bearing_step = value[PLANT_BEARING_DIFFUSION] * sqrt(value[PLANT_PERIOD]),
        .robots = (size_t)value[PLANT_ROBOTS],
        .random = sskin_random_stream(seed, trial, SSKIN_STREAM_PLANT),
    };
    SSKIN_TRY(read_model(plant, world));

    /* Evenly spaced, at a random turn. */
    const double turn = sskin_random_uniform(&world->random);
    for (size_t i = 0; i < world->robots; i++)
        world->bearing[i] = 2 * M_PI * (turn + (double)i / (double)world->robots);
    return SSKIN_OK;
}

void sskin_nudge_observe(const sskin_nudge_world *world, double ring[2], double *xy) {
    ring[0] = world->ring[0];
    ring[1] = world->ring[1];

    for (size_t i = 0; i < world->robots; i++) {
        xy[2 * i] = ring[0] + world->distance * cos(world->bearing[i]);
        xy[2 * i + 1] = ring[1] + world->distance * sin(world->bearing[i]);
    }
}

/* The direction is drawn in the floor's frame, from the same numbers whoever is inactive: so
 * policies that are compared on one trial meet the same nudges. `toward` is the direction of the
 * inactive robot, or NULL. */
static void nudge(sskin_nudge_world *world, const double *toward) {
    const double angle = 2 * M_PI * sskin_random_uniform(&world->random);
    const bool touching = sskin_random_uniform(&world->random) < world->contact_fraction;
    const double x = cos(angle), y = sin(angle);

    double length = world->r_a;
    if (toward != NULL)
        length = sskin_nudge_length(x * toward[0] + y * toward[1], world->shielded_cosine, touching,
                                    world->r_a, world->r_b);

    world->ring[0] += length * x;
    world->ring[1] += length * y;
}

sskin_status sskin_nudge_advance(sskin_nudge_world *world, const double *inactive) {
    size_t stopped = 0;
    double bearing = 0;
    for (size_t i = 0; i < world->robots; i++)
        if (inactive[i] != 0) {
            stopped++;
            bearing = world->bearing[i];
        }
    if (stopped > 1)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "%zu robots are inactive, but the nudge process allows one; leave "
                          "max_inactive and radio_range at their defaults, or steer an arena",
                          stopped);

    world->owed += world->nudges_per_period;
    const size_t nudges = (size_t)world->owed;
    world->owed -= (double)nudges;

    const double toward[2] = {cos(bearing), sin(bearing)};
    for (size_t k = 0; k < nudges; k++)
        nudge(world, stopped > 0 ? toward : NULL);

    for (size_t i = 0; i < world->robots; i++)
        world->bearing[i] += world->bearing_step * sskin_random_normal(&world->random);
    return SSKIN_OK;
}
