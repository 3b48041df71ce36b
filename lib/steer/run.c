/* Closed-loop trials of a policy on a plant, and training from them. */
#include "steer/plant.h"

#include "arena/arena.h"
#include "numeric/moments.h"
#include "table/columns.h"

/* Training is in runs as long as the paper's trials: 120 s at the default period. */
enum { EPISODE_PERIODS = 75 };

static const double MAX_CALL_SAMPLES = 1e10;

typedef struct {
    const sskin_plant *plant;
    const sskin_controller *controller;
    sskin_policy policy;
    const sskin_dynamics *dynamics;
    size_t samples, robots;
    uint64_t seed, first_trial;
    double *progress, *ring_xy, *xy, *inactive; /* each may be NULL */
} batch;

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

static sskin_status observe_arena(const sskin_simulation *simulation, size_t robots, double ring[2],
                                  double *xy) {
    double ring_pose[3], poses[3 * STEER_MAX_ROBOTS], light[2];
    SSKIN_TRY(sskin_simulation_state(simulation, ring_pose, poses, NULL, NULL, light));
    if (!isnan(light[0]))
        return SSKIN_FAIL(SSKIN_INVALID, "the arena has a light or a route, which would stop "
                                         "robots behind the policy's back; a plant must be dark");

    for (size_t axis = 0; axis < 2; axis++) {
        ring[axis] = ring_pose[axis];
        for (size_t i = 0; i < robots; i++)
            xy[2 * i + axis] = poses[3 * i + axis];
    }
    return SSKIN_OK;
}

static sskin_status run_trial(void *context, size_t index) {
    const batch *b = context;
    SSKIN_OWNED(sskin_simulation) arena = NULL;
    sskin_nudge_world nudges;
    if (b->plant->arena != NULL)
        SSKIN_TRY(sskin_simulation_new(b->plant->arena, b->seed, b->first_trial + index, &arena));
    else
        SSKIN_TRY(sskin_nudge_start(b->plant, b->seed, b->first_trial + index, &nudges));

    sskin_random random = sskin_random_stream(b->seed, b->first_trial + index, SSKIN_STREAM_POLICY);
    sskin_journey journey = {0};
    double ring[2] = {0, 0}, xy[2 * STEER_MAX_ROBOTS], inactive[STEER_MAX_ROBOTS];
    const sskin_positions scene = {ring, xy, b->robots};

    for (size_t k = 0; k < b->samples; k++) {
        SSKIN_TRY(sskin_progress((double)k / (double)b->samples));
        if (k > 0 && arena != NULL) {
            SSKIN_TRY(sskin_simulation_set_inactive(arena, inactive, b->robots));
            SSKIN_TRY(sskin_simulation_advance(arena, b->plant->value[PLANT_PERIOD]));
        } else if (k > 0) {
            SSKIN_TRY(sskin_nudge_advance(&nudges, inactive));
        }

        if (arena != NULL)
            SSKIN_TRY(observe_arena(arena, b->robots, ring, xy));
        else
            sskin_nudge_observe(&nudges, ring, xy);
        SSKIN_TRY(sskin_check_values("the plant's xy", xy, b->robots, 2, STEER_MAX_COORDINATE));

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

    batch b = {plant,   controller,  policy,   dynamics, .robots = sskin_plant_robot_count(plant),
               seed,    first_trial, progress, ring_xy,  xy,
               inactive};
    SSKIN_TRY(sskin_plant_sample_count(plant, duration, &b.samples));
    if ((double)trials * (double)b.samples > MAX_CALL_SAMPLES)
        return SSKIN_FAIL(SSKIN_LIMIT, "%zu trials of %zu samples pass the limit of %g in a call",
                          trials, b.samples, MAX_CALL_SAMPLES);
    SSKIN_TRY(sskin_check_trial_numbers(first_trial, trials));

    if (policy != SSKIN_POLICY_RANDOM || progress != NULL)
        SSKIN_TRY(sskin_controller_check_route(controller));
    if (policy == SSKIN_POLICY_LEARNED)
        SSKIN_TRY(sskin_controller_check_model(dynamics, b.robots));
    return sskin_parallel_for(trials, threads, run_trial, &b);
}

sskin_status sskin_plant_compare(const sskin_plant *plant, const sskin_controller *controller,
                                 const sskin_dynamics *dynamics, double duration, uint64_t seed,
                                 size_t trials, unsigned threads, double *ring_xy,
                                 sskin_columns **table) {
    enum { POLICIES = 3, GOALS = 4 };
    static const char *const policies[POLICIES] = {"learned", "oracle", "random"};
    static const char *const names[GOALS] = {"left", "right", "up", "down"};
    double goals[GOALS][2] = {{-2, 0}, {2, 0}, {0, 2}, {0, -2}};

    SSKIN_REQUIRE(controller);
    SSKIN_REQUIRE(table);
    size_t samples = 0;
    SSKIN_TRY(sskin_plant_sample_count(plant, duration, &samples));
    SSKIN_TRY(sskin_check_array("progress", trials, 1));
    SSKIN_TEMPORARY(double, progress, trials);

    sskin_columns *rows = sskin_columns_start(NULL);
    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < (size_t)POLICIES * GOALS && status == SSKIN_OK; i++) {
        sskin_controller steered = *controller;
        steered.waypoints = goals[i % GOALS];
        steered.waypoint_count = 1;

        /* Each goal has trials of its own, and the policies share them. */
        status = sskin_plant_run(plant, &steered, (sskin_policy)(i / GOALS), dynamics, duration,
                                 seed, (uint64_t)(i % GOALS) << 32, trials, threads, progress,
                                 ring_xy != NULL ? ring_xy + 2 * i * trials * samples : NULL, NULL,
                                 NULL);

        sskin_moments moments = {0};
        for (size_t trial = 0; trial < trials; trial++)
            sskin_moments_add(&moments, progress[trial]);
        sskin_columns_put_text(rows, "policy", policies[i / GOALS]);
        sskin_columns_put_text(rows, "goal", names[i % GOALS]);
        sskin_columns_put(rows, "progress", "m", sskin_moments_mean(&moments));
        sskin_columns_put(rows, "standard_error", "m", sskin_moments_error(&moments));
        sskin_columns_end_row(rows);
    }

    sskin_columns_stamp(rows, seed);
    return sskin_columns_finish(rows, status, table);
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

    SSKIN_TEMPORARY(double, room, b.samples * (2 + 3 * b.robots));
    b.ring_xy = room;
    b.xy = b.ring_xy + 2 * b.samples;
    b.inactive = b.xy + 2 * b.samples * b.robots;

    SSKIN_TRY(run_trial(&b, 0));
    return sskin_observe_control(b.ring_xy, b.xy, b.inactive, b.samples, b.robots, t->with_flags,
                                 t->psi + episode * (EPISODE_PERIODS + 1) * t->width);
}

sskin_status sskin_plant_train(const sskin_plant *plant, const sskin_controller *controller,
                               const sskin_segmenter *segmenter, double duration, uint64_t seed,
                               unsigned threads, sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(plant);
    SSKIN_REQUIRE(controller);
    SSKIN_REQUIRE(dynamics);

    sskin_random seeds = sskin_random_stream(seed, 0, SSKIN_STREAM_TRAINING);
    training t = {{plant, controller, SSKIN_POLICY_RANDOM, .robots = sskin_plant_robot_count(plant),
                   .seed = sskin_random_bits(&seeds)},
                  .with_flags = segmenter != NULL};
    SSKIN_TRY(sskin_plant_sample_count(plant, duration, &t.periods));
    t.periods--;
    SSKIN_TRY(sskin_observe_control_width(t.runs.robots, t.with_flags, &t.width));

    const size_t episodes = (t.periods + EPISODE_PERIODS - 1) / EPISODE_PERIODS;
    const size_t samples = t.periods + episodes;
    SSKIN_TEMPORARY(double, psi, samples * t.width);
    t.psi = psi;
    SSKIN_TRY(sskin_parallel_for(episodes, threads, run_episode, &t));

    const sskin_series series = {psi, samples, t.width};
    return sskin_learn_from(&series, plant->value[PLANT_PERIOD], segmenter, dynamics);
}
