/* The controller alone, with models learned from made-up recordings. */
#include "core/random.h"
#include "steer/controller.h"
#include "support/suite.h"

#include <sskin/steer.h>

#include <string.h>

enum { ROBOTS = 4, SAMPLES = 200 };

/* Robots east, north, west and south of the origin. */
static const double cross[2 * ROBOTS] = {0.07, 0, 0, 0.07, -0.07, 0, 0, -0.07};
static const double origin[2] = {0, 0}, east[2] = {2, 0};

/* A ring whose step is exactly `memory` times its last, plus 1 mm times S turned by `turn`. */
static sskin_dynamics *learn(double turn, double memory, int with_flags) {
    sskin_random random = sskin_random_stream(1, 0, SSKIN_STREAM_TESTS);
    double ring[SAMPLES + 1][2] = {{0}}, xy[SAMPLES][ROBOTS][2], inactive[SAMPLES][ROBOTS];
    double step[2] = {0, 0};
    for (size_t k = 0; k < SAMPLES; k++) {
        step[0] *= memory;
        step[1] *= memory;
        for (size_t i = 0; i < ROBOTS; i++) {
            const double bearing = 2 * M_PI * sskin_random_uniform(&random);
            xy[k][i][0] = ring[k][0] + 0.07 * cos(bearing);
            xy[k][i][1] = ring[k][1] + 0.07 * sin(bearing);
            inactive[k][i] = sskin_random_uniform(&random) < 0.3;
            step[0] += 1e-3 * inactive[k][i] * cos(bearing + turn);
            step[1] += 1e-3 * inactive[k][i] * sin(bearing + turn);
        }
        ring[k + 1][0] = ring[k][0] + step[0];
        ring[k + 1][1] = ring[k][1] + step[1];
    }
    double psi[SAMPLES * (ROBOTS + 5)];
    size_t width = 0;
    sskin_dynamics *dynamics = NULL;
    ASSERT_OK(sskin_observe_control_width(ROBOTS, with_flags, &width));
    ASSERT_OK(sskin_observe_control(*ring, **xy, *inactive, SAMPLES, ROBOTS, with_flags, psi));
    ASSERT_OK(sskin_dynamics_fit(psi, SAMPLES, width, &dynamics));
    return dynamics;
}

static sskin_controller *bound_for(const double *waypoints, size_t count) {
    sskin_controller *controller = NULL;
    ASSERT_OK(sskin_controller_new(&controller));
    ASSERT_OK(sskin_controller_set_route(controller, waypoints, count));
    return controller;
}

enum { NONE = 0, EAST = 1, NORTH = 2, WEST = 4, SOUTH = 8 };

static unsigned stopped(sskin_controller *controller, const sskin_dynamics *dynamics,
                        const double *ring, const double *xy) {
    double inactive[ROBOTS];
    ASSERT_OK(sskin_controller_step(controller, dynamics, ring, xy, ROBOTS, inactive));
    unsigned bits = 0;
    for (size_t i = 0; i < ROBOTS; i++)
        bits |= (unsigned)inactive[i] << i;
    return bits;
}

static unsigned stopped_at(sskin_controller *controller, const sskin_dynamics *dynamics, double x,
                           double y, bool tracked) {
    const double ring[2] = {x, y};
    double xy[2 * ROBOTS];
    for (size_t i = 0; i < COUNT(xy); i++)
        xy[i] = cross[i] + ring[i % 2];
    return stopped(controller, dynamics, tracked ? ring : NULL, xy);
}

START_TEST(observables_are_the_last_step_and_the_directions_of_the_inactive) {
    const double ring[] = {0, 0, 1, 2}, xy[] = {1, 0, 0, 1, 4, 6, 1, 0}, inactive[] = {0, 0, 1, 1};
    double psi[14];
    ASSERT_OK(sskin_observe_control(ring, xy, inactive, 2, 2, 1, psi));
    ck_assert(isnan(psi[0]));
    const double expected[] = {1, 2, 0.6, 0.8 - 1, 1, 1, 1};
    for (size_t i = 0; i < COUNT(expected); i++)
        ASSERT_NEAR(psi[7 + i], expected[i], 1e-15);
    ASSERT_OK(sskin_observe_control(NULL, xy, inactive, 2, 2, 0, psi));
    const double of_centroid[] = {2, 2.5, 0, 0};
    for (size_t i = 0; i < COUNT(of_centroid); i++)
        ASSERT_NEAR(psi[4 + i], of_centroid[i], 1e-15);
}
END_TEST

START_TEST(consensus_of_all_takes_one_round_and_agrees_to_the_bit) {
    sskin_random random = sskin_random_stream(2, 0, SSKIN_STREAM_TESTS);
    for (size_t robots = 1; robots <= STEER_MAX_ROBOTS; robots++) {
        double xy[2 * STEER_MAX_ROBOTS], mean[2] = {0, 0};
        for (size_t i = 0; i < 2 * robots; i++) {
            xy[i] = sskin_random_normal(&random);
            mean[i % 2] += xy[i] / (double)robots;
        }
        sskin_consensus consensus;
        sskin_consensus_reach(xy, robots, 100, 1, &consensus);
        for (size_t i = 0; i < 2 * robots; i++) {
            ASSERT_NEAR(consensus.centroid[i / 2][i % 2], mean[i % 2], 1e-15);
            ASSERT_NEAR(consensus.centroid[i / 2][i % 2], consensus.centroid[0][i % 2], 0);
        }
    }
}
END_TEST

START_TEST(consensus_spreads_along_a_chain_but_not_across_a_gap) {
    const double xy[] = {0, 0, 1, 0, 1.5, 0, 2.5, 0, 9, 4, NAN, 0};
    sskin_consensus consensus;
    sskin_consensus_reach(xy, 6, 1.1, 1, &consensus);
    ASSERT_NEAR(consensus.centroid[0][0], 1.0 / 3, 1e-15);
    sskin_consensus_reach(xy, 6, 1.1, 1000, &consensus);
    for (size_t i = 0; i < 4; i++)
        ASSERT_NEAR(consensus.centroid[i][0], 1.25, 1e-10);
    ASSERT_NEAR(consensus.centroid[4][0], 9, 0);
    ck_assert(isnan(consensus.centroid[5][1]));
}
END_TEST

/* The ring moves toward, to the left of, away from or to the right of the inactive robot. */
START_TEST(the_choice_follows_the_model) {
    const unsigned expected[] = {EAST, SOUTH, WEST, NORTH};
    sskin_dynamics *dynamics = learn(_i % 4 * M_PI / 2, 0, _i / 4);
    sskin_controller *controller = bound_for(east, 1);
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), expected[_i % 4]);
    ck_assert_uint_eq(stopped(controller, dynamics, NULL, cross), expected[_i % 4]);
    sskin_controller_free(controller);
    sskin_dynamics_free(dynamics);
}
END_TEST

START_TEST(patterns_have_up_to_max_inactive_robots) {
    sskin_dynamics *dynamics = learn(0, 0, 0);
    sskin_controller *controller = bound_for((const double[]){-2, -1}, 1);
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), WEST);
    ASSERT_OK(sskin_controller_set(controller, "max_inactive", 3));
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), WEST | SOUTH);
    /* Any step of 1 mm overshoots a goal that is 0.4 mm away. */
    ASSERT_OK(sskin_controller_set_route(controller, (const double[]){4e-4, 0}, 1));
    ASSERT_OK(sskin_controller_set(controller, "max_inactive", 1));
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), NONE);
    sskin_controller_free(controller);
    sskin_dynamics_free(dynamics);
}
END_TEST

START_TEST(it_brakes_for_the_step_that_it_remembers) {
    sskin_dynamics *dynamics = learn(0, 0.5, 0);
    const double goal[] = {0.002, 0};
    sskin_controller *controller = bound_for(goal, 1);
    ck_assert_uint_eq(stopped_at(controller, dynamics, -0.02, 0, _i), EAST);
    ck_assert_uint_eq(stopped_at(controller, dynamics, 0, 0, _i), WEST);
    stopped_at(controller, dynamics, -0.02, 0, _i);
    ASSERT_OK(sskin_controller_set_route(controller, goal, 1)); /* which forgets */
    ck_assert_uint_eq(stopped_at(controller, dynamics, 0, 0, _i), EAST);
    sskin_controller_free(controller);
    sskin_dynamics_free(dynamics);
}
END_TEST

START_TEST(waypoints_are_taken_in_order) {
    sskin_dynamics *dynamics = learn(0, 0, 0);
    sskin_controller *controller = bound_for((const double[]){1, 0, 1, 1, 1, 1.01, 0, 1}, 4);
    const struct {
        double x, y;
        unsigned stop;
        size_t reached;
    } path[] = {{1, 1, SOUTH, 0}, {0.94, 0, EAST, 0}, {0.96, 0, NORTH, 1},
                {1, 1, WEST, 3},  {0.02, 1, WEST, 4}, {-0.5, 1, EAST, 4}};
    for (size_t k = 0; k < COUNT(path); k++) {
        ck_assert_uint_eq(stopped_at(controller, dynamics, path[k].x, path[k].y, 1), path[k].stop);
        ck_assert_uint_eq(sskin_controller_reached(controller), path[k].reached);
    }
    sskin_controller_free(controller);
    sskin_dynamics_free(dynamics);
}
END_TEST

START_TEST(each_robot_acts_on_what_it_hears) {
    sskin_dynamics *dynamics = learn(0, 0, 0);
    sskin_controller *controller = bound_for((const double[]){2, 1}, 1);
    double xy[2 * ROBOTS];
    memcpy(xy, cross, sizeof xy);
    xy[0] = NAN;
    ck_assert_uint_eq(stopped(controller, dynamics, origin, xy), NORTH);
    ck_assert_uint_eq(stopped(controller, dynamics, (const double[]){NAN, NAN}, xy), NORTH);
    xy[2] = xy[5] = xy[7] = NAN;
    ck_assert_uint_eq(stopped(controller, dynamics, origin, xy), NONE);
    ASSERT_OK(sskin_controller_set(controller, "radio_range", 0.01));
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), EAST | NORTH);
    ck_assert_uint_eq(stopped(controller, dynamics, NULL, cross), NONE);
    sskin_controller_free(controller);
    sskin_dynamics_free(dynamics);
}
END_TEST

START_TEST(bad_input_is_refused_and_changes_nothing) {
    sskin_dynamics *dynamics = learn(0, 0, 1);
    sskin_controller *controller = NULL;
    double out[2 * (ROBOTS + 5)];
    ASSERT_OK(sskin_controller_new(&controller));
    ASSERT_FAILS(sskin_controller_step(controller, dynamics, origin, cross, ROBOTS, out),
                 SSKIN_INVALID, "no route");
    ASSERT_OK(sskin_controller_set_route(controller, east, 1));
    ASSERT_FAILS(sskin_controller_set_route(controller, east, 0), SSKIN_INVALID, "0 waypoints");
    ASSERT_FAILS(sskin_controller_set_route(controller, east, SIZE_MAX), SSKIN_LIMIT, "1000000");
    const double bad[] = {NAN, INFINITY, -1e300};
    for (size_t i = 0; i < COUNT(bad); i++)
        ASSERT_FAILS(sskin_controller_set_route(controller, (const double[]){0, bad[i]}, 1),
                     SSKIN_INVALID, "point 0 of the route");
    ASSERT_FAILS(sskin_controller_step(controller, dynamics, bad, cross, ROBOTS, out),
                 SSKIN_INVALID, "ring_xy is inf in row 0, column 1");
    ASSERT_FAILS(sskin_controller_step(controller, dynamics, origin, cross, 3, out), SSKIN_INVALID,
                 "9 observables");
    ASSERT_FAILS(sskin_controller_step(controller, dynamics, origin, cross, 0, out), SSKIN_INVALID,
                 "0 robots");
    ASSERT_FAILS(sskin_controller_step(controller, dynamics, origin, cross, 65, out), SSKIN_LIMIT,
                 "65 robots");
    ASSERT_FAILS(sskin_controller_step(controller, NULL, origin, cross, ROBOTS, out), SSKIN_INVALID,
                 "learned model");
    ASSERT_FAILS(sskin_controller_step(NULL, dynamics, origin, cross, ROBOTS, out), SSKIN_INVALID,
                 "null");
    ASSERT_FAILS(sskin_observe_control(origin, cross, cross, 1, ROBOTS, 0, out), SSKIN_INVALID,
                 "inactive is 0.07");
    ck_assert_uint_eq(stopped(controller, dynamics, origin, cross), EAST);
    ck_assert_uint_eq(sskin_controller_reached(NULL), 0);
    sskin_controller_free(controller);
    sskin_controller_free(NULL);
    sskin_dynamics_free(dynamics);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, observables_are_the_last_step_and_the_directions_of_the_inactive);
    tcase_add_test(tests, consensus_of_all_takes_one_round_and_agrees_to_the_bit);
    tcase_add_test(tests, consensus_spreads_along_a_chain_but_not_across_a_gap);
    tcase_add_loop_test(tests, the_choice_follows_the_model, 0, 8);
    tcase_add_test(tests, patterns_have_up_to_max_inactive_robots);
    tcase_add_loop_test(tests, it_brakes_for_the_step_that_it_remembers, 0, 2);
    tcase_add_test(tests, waypoints_are_taken_in_order);
    tcase_add_test(tests, each_robot_acts_on_what_it_hears);
    tcase_add_test(tests, bad_input_is_refused_and_changes_nothing);
}
