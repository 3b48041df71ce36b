/* The plants, against the kinetic model's moments and the arena's own runs. */
#include "steer/controller.h"
#include "support/suite.h"

#include <sskin/steer.h>

enum { ROBOTS = 5, SAMPLES = 76 };

static sskin_plant *plant;
static sskin_controller *controller;

static void set_up(void) {
    ASSERT_OK(sskin_plant_new(&plant));
    ASSERT_OK(sskin_controller_new(&controller));
    ASSERT_OK(sskin_controller_set_route(controller, (const double[]){1.2, -1.6}, 1));
}

static void tear_down(void) {
    sskin_plant_free(plant);
    sskin_controller_free(controller);
}

typedef struct {
    double progress, ring[SAMPLES][2], xy[SAMPLES][ROBOTS][2], inactive[SAMPLES][ROBOTS];
} recording;

static sskin_status record(sskin_policy policy, double duration, uint64_t trial, recording *r) {
    return sskin_plant_run(plant, controller, policy, NULL, duration, 3, trial, 1, 1, &r->progress,
                           *r->ring, **r->xy, *r->inactive);
}

typedef struct {
    double count, sum, squares, fourths;
} tally;

static void add(tally *t, double value) {
    t->count++;
    t->sum += value;
    t->squares += value * value;
    t->fourths += value * value * value * value;
}

/* Both within four standard errors. */
static void assert_moments(const tally *t, double mean, double variance) {
    const double square = variance + mean * mean;
    ASSERT_NEAR(t->sum / t->count, mean, 4 * sqrt(variance / t->count));
    ASSERT_NEAR(t->squares / t->count, square,
                4 * sqrt((t->fourths / t->count - square * square) / t->count));
}

/* The second ring is heavy, and its nudges do not fill a period evenly. */
START_TEST(steps_have_the_moments_of_the_kinetic_model) {
    const double ring_mass = _i ? 0.207 : 0.00978, rate = _i ? 7 : 10, ratio = 0.03478 / ring_mass;
    sskin_model *model = NULL;
    ASSERT_OK(sskin_model_new(&model));
    ASSERT_OK(sskin_model_set(model, "nudge_rate", rate));
    ASSERT_OK(sskin_model_set(model, "duration", 1.6));
    ASSERT_OK(sskin_plant_use_model(plant, model));
    ASSERT_OK(sskin_plant_set(plant, "ring_mass", ring_mass));
    ASSERT_OK(sskin_plant_set(plant, "switch_chance", 1));
    double r_a = 0, mean = 0, var_par = 0, var_perp = 0;
    ASSERT_OK(sskin_model_predict(model, &ratio, 1, &r_a, NULL, &mean, &var_par, &var_perp));
    sskin_model_free(model);

    tally along = {0}, across = {0}, all_active = {0}, turns = {0};
    for (uint64_t trial = 0; trial < 1000; trial++) {
        recording r;
        if (record(SSKIN_POLICY_RANDOM, 120, trial, &r) != SSKIN_OK)
            ck_abort_msg("%s", sskin_last_error());
        for (size_t k = 0; k + 1 < SAMPLES; k++) {
            const double vx = (r.ring[k + 1][0] - r.ring[k][0]) / 1.6;
            const double vy = (r.ring[k + 1][1] - r.ring[k][1]) / 1.6;
            size_t i = 0;
            while (i < ROBOTS && r.inactive[k][i] == 0)
                i++;
            if (i == ROBOTS) {
                add(&all_active, vx);
                continue;
            }
            const double x = (r.xy[k][i][0] - r.ring[k][0]) / 0.07;
            const double y = (r.xy[k][i][1] - r.ring[k][1]) / 0.07;
            const double next_x = r.xy[k + 1][i][0] - r.ring[k + 1][0];
            const double next_y = r.xy[k + 1][i][1] - r.ring[k + 1][1];
            add(&along, vx * x + vy * y);
            add(&across, vy * x - vx * y);
            add(&turns, atan2(next_y * x - next_x * y, next_x * x + next_y * y));
        }
    }
    assert_moments(&along, mean, var_par);
    assert_moments(&across, 0, var_perp);
    assert_moments(&all_active, 0, rate / 1.6 * r_a * r_a / 2);
    assert_moments(&turns, 0, 0.1 * 0.1 * 1.6);
    ASSERT_NEAR(all_active.count, 75000 / 6.0, 4 * sqrt(75000 * 5 / 36.0));
}
END_TEST

START_TEST(the_oracle_stops_the_robot_nearest_the_goal) {
    recording r;
    ASSERT_OK(record(SSKIN_POLICY_ORACLE, 120, 0, &r));
    for (size_t k = 0; k < SAMPLES; k++) {
        double nearest = INFINITY, stopped = 0;
        for (size_t i = 0; i < ROBOTS; i++) {
            const double distance = hypot(r.xy[k][i][0] - 1.2, r.xy[k][i][1] + 1.6);
            nearest = fmin(nearest, distance);
            stopped += r.inactive[k][i] * distance;
        }
        ASSERT_NEAR(stopped, nearest, 0);
    }
    ASSERT_NEAR(r.progress, 0.6 * r.ring[SAMPLES - 1][0] - 0.8 * r.ring[SAMPLES - 1][1], 1e-15);
    for (size_t i = 1; i < ROBOTS; i++) /* evenly spaced at first */
        ASSERT_NEAR(hypot(r.xy[0][i][0] - r.xy[0][i - 1][0], r.xy[0][i][1] - r.xy[0][i - 1][1]),
                    0.14 * sin(M_PI / ROBOTS), 1e-15);
}
END_TEST

START_TEST(random_patterns_are_equally_likely_and_last) {
    double changes = 0;
    for (uint64_t trial = 0; trial < 100; trial++) {
        recording r;
        ASSERT_OK(record(SSKIN_POLICY_RANDOM, 120, trial, &r));
        for (size_t k = 1; k < SAMPLES; k++) {
            bool changed = false;
            for (size_t i = 0; i < ROBOTS; i++)
                changed |= r.inactive[k][i] != r.inactive[k - 1][i];
            changes += changed;
        }
    }
    const double chance = 0.2 * 5 / 6;
    ASSERT_NEAR(changes, 7500 * chance, 4 * sqrt(7500 * chance * (1 - chance)));

    ASSERT_OK(sskin_controller_set(controller, "max_inactive", 2)); /* 1 + 5 + 10 patterns */
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    double counts[1 << ROBOTS] = {0}, inactive[ROBOTS];
    for (int draw = 0; draw < 16000; draw++) {
        sskin_policy_random(controller, ROBOTS, &random, inactive);
        unsigned pattern = 0;
        for (size_t i = 0; i < ROBOTS; i++)
            pattern |= (unsigned)inactive[i] << i;
        counts[pattern]++;
    }
    for (unsigned pattern = 0; pattern < COUNT(counts); pattern++) {
        const double expected = __builtin_popcount(pattern) <= 2 ? 1000 : 0;
        ASSERT_NEAR(counts[pattern], expected, 4 * sqrt(expected));
    }
}
END_TEST

START_TEST(a_trial_depends_on_its_number_alone) {
    sskin_dynamics *alone = NULL, *shared = NULL;
    ASSERT_OK(sskin_plant_train(plant, controller, NULL, 12000, 1, 1, &alone));
    ASSERT_OK(sskin_plant_train(plant, controller, NULL, 12000, 1, 3, &shared));
    ck_assert_mem_eq(sskin_dynamics_operator(alone, 0), sskin_dynamics_operator(shared, 0),
                     16 * sizeof(double));
    double whole[9], part[4];
    ASSERT_OK(sskin_plant_run(plant, controller, _i, alone, 120, 1, 0, 9, 3, whole, 0, 0, 0));
    ASSERT_OK(sskin_plant_run(plant, controller, _i, alone, 120, 1, 5, 4, 1, part, 0, 0, 0));
    ck_assert_mem_eq(whole + 5, part, sizeof part);
    ASSERT_OK(sskin_plant_run(plant, controller, _i, alone, 120, 2, 5, 4, 1, part, 0, 0, 0));
    ck_assert(part[0] != whole[5] && whole[0] != whole[1]);
    sskin_dynamics_free(alone);
    sskin_dynamics_free(shared);
}
END_TEST

/* The runs have no way to steer but the one that is open to real robots. */
START_TEST(a_learned_run_is_what_the_controller_decides) {
    sskin_dynamics *dynamics = NULL;
    ASSERT_OK(sskin_plant_train(plant, controller, NULL, 12000, 0, 1, &dynamics));
    recording r;
    ASSERT_OK(sskin_plant_run(plant, controller, SSKIN_POLICY_LEARNED, dynamics, 120, 0, 0, 1, 1,
                              NULL, *r.ring, **r.xy, *r.inactive));
    for (size_t k = 0; k < SAMPLES; k++) {
        double inactive[ROBOTS];
        ASSERT_OK(
            sskin_controller_step(controller, dynamics, r.ring[k], *r.xy[k], ROBOTS, inactive));
        ck_assert_mem_eq(inactive, r.inactive[k], sizeof inactive);
    }
    sskin_dynamics_free(dynamics);
}
END_TEST

static int stop_at_once(void *user, double done) {
    (void)user, (void)done;
    return 1;
}

START_TEST(bad_input_is_refused) {
    recording r;
    const double durations[] = {0, -1, 5e-324, NAN, INFINITY};
    for (size_t i = 0; i < COUNT(durations); i++)
        ASSERT_FAILS(record(SSKIN_POLICY_ORACLE, durations[i], 0, &r), SSKIN_INVALID, "duration");
    ASSERT_FAILS(record(SSKIN_POLICY_ORACLE, 1e300, 0, &r), SSKIN_LIMIT, "10000000 periods");
    ASSERT_FAILS(record((sskin_policy)3, 120, 0, &r), SSKIN_INVALID, "policy is 3");
    ASSERT_FAILS(record(SSKIN_POLICY_LEARNED, 120, 0, &r), SSKIN_INVALID, "learned model");
    ASSERT_FAILS(sskin_plant_run(plant, controller, 1, NULL, 120, 0, UINT64_MAX, 2, 1, 0, 0, 0, 0),
                 SSKIN_LIMIT, "first_trial");
    sskin_dynamics *dynamics = NULL;
    ASSERT_FAILS(sskin_plant_train(plant, controller, NULL, 120, 0, 1, &dynamics),
                 SSKIN_NOT_IDENTIFIABLE, "times as much data");
    ASSERT_FAILS(sskin_plant_train(NULL, controller, NULL, 120, 0, 1, &dynamics), SSKIN_INVALID,
                 "null");
    sskin_set_progress(stop_at_once, NULL);
    ASSERT_FAILS(sskin_plant_train(plant, controller, NULL, 1e6, 0, 2, &dynamics),
                 SSKIN_INTERRUPTED, "interrupted");
    sskin_set_progress(NULL, NULL);
    ck_assert_ptr_null(dynamics);
    ASSERT_OK(sskin_controller_set(controller, "max_inactive", 2));
    ASSERT_FAILS(record(SSKIN_POLICY_RANDOM, 120, 0, &r), SSKIN_INVALID, "2 robots are inactive");
    ck_assert_uint_eq(sskin_plant_robot_count(NULL), 0);
}
END_TEST

START_TEST(the_ends_of_every_range_give_a_finite_run) {
    const sskin_parameter *row = NULL;
    for (size_t i = 0; (row = sskin_plant_parameter(i / 2)) != NULL; i++) {
        ASSERT_OK(sskin_plant_set(plant, row->name, i % 2 ? row->max : row->min));
        double period = 0, progress = NAN;
        ASSERT_OK(sskin_plant_get(plant, "period", &period));
        ASSERT_OK(sskin_plant_run(plant, controller, SSKIN_POLICY_ORACLE, NULL, 3 * period, 0, 0, 1,
                                  1, &progress, NULL, NULL, NULL));
        ck_assert(isfinite(progress));
        ASSERT_OK(sskin_plant_set(plant, row->name, row->default_value));
    }
}
END_TEST

START_TEST(the_arena_plant_is_the_arena) {
    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_plant_use_arena(plant, arena));
    ASSERT_OK(sskin_controller_set(controller, "max_inactive", 2));
    recording r;
    ASSERT_OK(record(SSKIN_POLICY_RANDOM, 4.8, 7, &r));
    sskin_simulation *simulation = NULL;
    ASSERT_OK(sskin_simulation_new(arena, 3, 7, &simulation));
    for (size_t k = 0; k < 3; k++) {
        ASSERT_OK(sskin_simulation_set_inactive(simulation, r.inactive[k], ROBOTS));
        ASSERT_OK(sskin_simulation_advance(simulation, 1.6));
    }
    double ring[3], poses[ROBOTS][3];
    ASSERT_OK(sskin_simulation_state(simulation, ring, *poses, NULL, NULL, NULL));
    ck_assert_mem_eq(ring, r.ring[3], sizeof r.ring[3]);
    for (size_t i = 0; i < ROBOTS; i++)
        ck_assert_mem_eq(poses[i], r.xy[3][i], sizeof r.xy[3][i]);

    ck_assert_uint_eq(sskin_plant_parameter_count(plant), 2);
    ASSERT_FAILS(sskin_plant_set(plant, "ring_mass", 0.00978), SSKIN_INVALID, "nudge process");
    ASSERT_FAILS(sskin_plant_get(plant, "ring_mass", ring), SSKIN_INVALID, "nudge process");
    ASSERT_FAILS(sskin_plant_run(plant, controller, SSKIN_POLICY_RANDOM, NULL, 120, 0, 0, SIZE_MAX,
                                 1, ring, NULL, NULL, NULL),
                 SSKIN_LIMIT, "limit");
    ASSERT_OK(sskin_arena_set(arena, "light", 1));
    ASSERT_OK(sskin_plant_use_arena(plant, arena));
    ASSERT_FAILS(record(SSKIN_POLICY_RANDOM, 4.8, 7, &r), SSKIN_INVALID, "dark");
    ASSERT_OK(sskin_arena_set(arena, "ring", 0));
    ASSERT_FAILS(sskin_plant_use_arena(plant, arena), SSKIN_INVALID, "needs a ring");
    sskin_simulation_free(simulation);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(a_comparison_has_the_runs_of_each_policy_and_goal) {
    static double ring[12][2][SAMPLES][2];
    sskin_dynamics *dynamics = NULL;
    sskin_columns *table = NULL;
    ASSERT_OK(sskin_plant_train(plant, controller, NULL, 12000, 0, 1, &dynamics));
    ASSERT_OK(sskin_plant_compare(plant, controller, dynamics, 120, 3, 2, 1, ***ring, &table));

    recording r;
    ASSERT_OK(sskin_controller_set_route(controller, (const double[]){0, 2}, 1));
    ASSERT_OK(record(SSKIN_POLICY_ORACLE, 120, (UINT64_C(2) << 32) + 1, &r));
    ck_assert_str_eq(sskin_columns_texts(table, "policy")[6], "oracle");
    ck_assert_str_eq(sskin_columns_texts(table, "goal")[6], "up");
    ck_assert_mem_eq(ring[6][1], r.ring, sizeof r.ring);

    const double first = ring[6][0][SAMPLES - 1][1], second = r.progress;
    ASSERT_NEAR(sskin_columns_numbers(table, "progress")[6], (first + second) / 2, 1e-15);
    ASSERT_NEAR(sskin_columns_numbers(table, "standard_error")[6], fabs(first - second) / 2, 1e-15);
    sskin_columns_free(table);

    ASSERT_FAILS(sskin_plant_compare(plant, controller, NULL, 120, 3, 2, 1, NULL, &table),
                 SSKIN_INVALID, "dynamics is missing");
    ASSERT_FAILS(sskin_plant_compare(plant, controller, dynamics, NAN, 3, 2, 1, NULL, &table),
                 SSKIN_INVALID, "duration");
    ASSERT_FAILS(
        sskin_plant_compare(plant, controller, dynamics, 120, 3, SIZE_MAX, 1, NULL, &table),
        SSKIN_LIMIT, "limit");
    sskin_dynamics_free(dynamics);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, steps_have_the_moments_of_the_kinetic_model, 0, 2);
    tcase_add_test(tests, the_oracle_stops_the_robot_nearest_the_goal);
    tcase_add_test(tests, random_patterns_are_equally_likely_and_last);
    tcase_add_loop_test(tests, a_trial_depends_on_its_number_alone, 0, 3);
    tcase_add_test(tests, a_learned_run_is_what_the_controller_decides);
    tcase_add_test(tests, a_comparison_has_the_runs_of_each_policy_and_goal);
    tcase_add_test(tests, bad_input_is_refused);
    tcase_add_test(tests, the_ends_of_every_range_give_a_finite_run);
    tcase_add_test(tests, the_arena_plant_is_the_arena);
}
