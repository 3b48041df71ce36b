/* Closed-loop trials of a policy on a plant, and training from them. */
#include "steer/controller.h"
#include "steer/learn.h"
#include "steer/plant.h"

#include "core/error.h"
#include "core/work.h"

#include <stdlib.h>
#include <string.h>

/* Training is in runs as long as the paper's trials: 120 s at the default period. */
enum { EPISODE_PERIODS = 75 };

static const double MAX_CALL_SAMPLES = 1e10;

typedef struct {
    const sskin_plant *plant;
    const sskin_plant_kind *kind;
    const sskin_controller *controller;
    sskin_policy policy;
    const sskin_dynamics *dynamics;
    size_t samples, robots;
    uint64_t seed, first_trial;
    double *progress, *ring_xy, *xy, *inactive; /* each may be NULL */
} batch;

static batch new_batch(const sskin_plant *plant, const sskin_controller *controller,
                       sskin_policy policy, uint64_t seed) {
    return (batch){.plant = plant,
                   .kind = plant->arena != NULL ? &sskin_arena_plant : &sskin_nudge_plant,
                   .controller = controller,
                   .policy = policy,
                   .robots = sskin_plant_robot_count(plant),
                   .seed = seed};
}

static void record(double *rows, size_t row, const double *values, size_t width) {
    if (rows != NULL)
        memcpy(rows + row * width, values, width * sizeof *rows);
}

static double progress_of(const sskin_controller *controller, const double ring[2]) {
    const double *goal = controller->waypoints + 2 * (controller->waypoint_count - 1);
    if (goal[0] == 0 && goal[1] == 0)
        return 0;

    const double direction = atan2(goal[1], goal[0]);
    return ring[0] * cos(direction) + ring[1] * sin(direction);
}

static sskin_status drive(const batch *b, size_t index, void *world) {
    sskin_random random = sskin_random_stream(b->seed, b->first_trial + index, SSKIN_STREAM_POLICY);
    sskin_journey journey = {0};
    double ring[2] = {0, 0}, xy[2 * STEER_MAX_ROBOTS], inactive[STEER_MAX_ROBOTS];
    const sskin_scene scene = {ring, xy, b->robots};

    for (size_t k = 0; k < b->samples; k++) {
        SSKIN_TRY(sskin_progress((double)k / (double)b->samples));
        if (k > 0)
            SSKIN_TRY(b->kind->advance(world, inactive));
        SSKIN_TRY(b->kind->observe(world, ring, xy));
        SSKIN_TRY(sskin_steer_check_points("the plant's robots", xy, b->robots));

        if (b->policy == SSKIN_POLICY_LEARNED)
            SSKIN_TRY(sskin_policy_learned(b->controller, b->dynamics, &scene, &journey, inactive));
        else if (b->policy == SSKIN_POLICY_ORACLE)
            sskin_policy_oracle(b->controller, &scene, &journey, inactive);
        else if (k == 0 || sskin_random_uniform(&random) < b->plant->value[PLANT_SWITCH_CHANCE])
            sskin_policy_random(b->controller, b->robots, &random, inactive);

        const size_t row = index * b->samples + k;
        record(b->ring_xy, row, ring, 2);
        record(b->xy, row, xy, 2 * b->robots);
        record(b->inactive, row, inactive, b->robots);
    }

    if (b->progress != NULL)
        b->progress[index] = progress_of(b->controller, ring);
    return SSKIN_OK;
}

static sskin_status run_trial(void *context, size_t index) {
    const batch *b = context;
    void *world = NULL;
    SSKIN_TRY(b->kind->start(b->plant, b->seed, b->first_trial + index, &world));

    const sskin_status status = drive(b, index, world);
    b->kind->end(world);
    return status;
}

sskin_status sskin_plant_run(const sskin_plant *plant, const sskin_controller *controller,
                             sskin_policy policy, const sskin_dynamics *dynamics, double duration,
                             uint64_t seed, uint64_t first_trial, size_t trials, unsigned threads,
                             double *progress, double *ring_xy, double *xy, double *inactive) {
    SSKIN_REQUIRE(plant);
    SSKIN_REQUIRE(controller);
    if ((unsigned)policy > SSKIN_POLICY_RANDOM)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "policy is %d; allowed: 0 (learned), 1 (oracle), 2 (random)",
                          (int)policy);

    batch b = new_batch(plant, controller, policy, seed);
    SSKIN_TRY(sskin_plant_sample_count(plant, duration, &b.samples));
    if ((double)trials * (double)b.samples > MAX_CALL_SAMPLES)
        return SSKIN_FAIL(SSKIN_LIMIT, "%zu trials of %zu samples pass the limit of %g in a call",
                          trials, b.samples, MAX_CALL_SAMPLES);
    SSKIN_TRY(sskin_check_trial_numbers(first_trial, trials));

    if (policy != SSKIN_POLICY_RANDOM || progress != NULL)
        SSKIN_TRY(sskin_controller_check_route(controller));
    if (policy == SSKIN_POLICY_LEARNED)
        SSKIN_TRY(sskin_controller_check_model(dynamics, b.robots));

    b.dynamics = dynamics;
    b.first_trial = first_trial;
    b.progress = progress;
    b.ring_xy = ring_xy;
    b.xy = xy;
    b.inactive = inactive;
    return sskin_parallel_for(trials, threads, run_trial, &b);
}

typedef struct {
    batch runs;
    size_t periods, width;
    bool with_flags;
    double *psi;
} training;

/* Episodes follow one another in psi. The first row of each is lost, which keeps them apart. */
static sskin_status run_episode(void *context, size_t episode) {
    const training *t = context;
    const size_t left = t->periods - episode * EPISODE_PERIODS;
    batch b = t->runs;
    b.samples = (left < EPISODE_PERIODS ? left : EPISODE_PERIODS) + 1;
    b.first_trial = episode;

    double ring_xy[2 * (EPISODE_PERIODS + 1)];
    b.ring_xy = ring_xy;
    b.xy = malloc(3 * b.samples * b.robots * sizeof *b.xy);
    if (b.xy == NULL)
        return SSKIN_OUT_OF_MEMORY();
    b.inactive = b.xy + 2 * b.samples * b.robots;

    sskin_status status = run_trial(&b, 0);
    if (status == SSKIN_OK)
        status =
            sskin_observe_control(ring_xy, b.xy, b.inactive, b.samples, b.robots, t->with_flags,
                                  t->psi + episode * (EPISODE_PERIODS + 1) * t->width);
    free(b.xy);
    return status;
}

sskin_status sskin_plant_train(const sskin_plant *plant, const sskin_controller *controller,
                               const sskin_segmenter *segmenter, double duration, uint64_t seed,
                               unsigned threads, sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(plant);
    SSKIN_REQUIRE(controller);
    SSKIN_REQUIRE(dynamics);

    sskin_random seeds = sskin_random_stream(seed, 0, SSKIN_STREAM_TRAINING);
    training t = {.runs =
                      new_batch(plant, controller, SSKIN_POLICY_RANDOM, sskin_random_bits(&seeds)),
                  .with_flags = segmenter != NULL};
    SSKIN_TRY(sskin_plant_sample_count(plant, duration, &t.periods));
    t.periods--;
    SSKIN_TRY(sskin_observe_control_width(t.runs.robots, t.with_flags, &t.width));

    const size_t episodes = (t.periods + EPISODE_PERIODS - 1) / EPISODE_PERIODS;
    const size_t samples = t.periods + episodes;
    t.psi = malloc(samples * t.width * sizeof *t.psi);
    if (t.psi == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_series series = {t.psi, samples, t.width};
    sskin_status status = sskin_parallel_for(episodes, threads, run_episode, &t);
    if (status == SSKIN_OK)
        status = sskin_learn_from(&series, plant->value[PLANT_PERIOD], segmenter, dynamics);

    free(t.psi);
    return status;
}
