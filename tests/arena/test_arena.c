/* The arena's API: rules, repeatability, slices, routes and measures. */
#include "arena/support.h"

#include <stdbool.h>

START_TEST(broken_rules_are_named) {
    static const struct {
        named_value setting;
        const char *words;
    } cases[] = {{{"step_rate", 240}, "too long to be stable"},
                 {{"step_rate", 120}, "at least 360 1/s"},
                 {{"servo_gain", 1000}, "servo_gain"},
                 {{"frame_rate", 100}, "multiple of frame_rate"},
                 {{"inactive", 6}, "robots is 5"},
                 {{"arm_mass", 0.02}, "robot_mass"},
                 {{"pivot_offset", 0.03}, "body_length"},
                 {{"body_width", 0.005}, "twice arm_thickness"}};
    sskin_arena *arena = ARENA(cases[_i].setting);
    sskin_take *take = NULL;
    ASSERT_FAILS(sskin_arena_run(arena, 1, 0, 0, 1, 1, &take), SSKIN_INVALID, cases[_i].words);
    ck_assert_ptr_null(take);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(the_default_step_rate_rises_where_it_must) {
    static const struct {
        named_value setting;
        double rate;
    } cases[] = {{{"robots", 5}, 480},
                 {{"frame_rate", 100}, 500},
                 {{"frame_rate", 960}, 960},
                 {{"servo_speed", 15}, 840}};
    sskin_arena *arena = ARENA({"step_rate", 480}, cases[_i].setting);
    sskin_simulation *simulation = start_and_free(arena, 0);
    ASSERT_OK(sskin_simulation_advance(simulation, 1.2 / cases[_i].rate));
    ASSERT_RELATIVE(sskin_simulation_time(simulation), 1 / cases[_i].rate, 1e-12);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    sskin_arena *arena = ARENA({"ring", 0});
    sskin_take *take = NULL;
    static const double durations[] = {-1, NAN, INFINITY, 1e300};
    for (size_t i = 0; i < COUNT(durations); i++)
        ASSERT_FAILS(sskin_arena_run(arena, durations[i], 0, 0, 1, 1, &take), SSKIN_INVALID,
                     "duration");
    ASSERT_FAILS(sskin_arena_run(arena, 1e6, 0, 0, 1, 1, &take), SSKIN_LIMIT, "samples");
    ASSERT_FAILS(sskin_arena_run(arena, 120, 0, 0, 100000, 1, &take), SSKIN_LIMIT, "first_trial");
    ASSERT_FAILS(sskin_arena_run(arena, 1, 0, UINT64_MAX, 2, 1, &take), SSKIN_LIMIT, "trial");
    ASSERT_FAILS(sskin_arena_run(arena, 1, 0, 0, 1, 1, NULL), SSKIN_INVALID, "takes");
    ASSERT_FAILS(sskin_arena_run(NULL, 1, 0, 0, 1, 1, &take), SSKIN_INVALID, "arena");
    ASSERT_FAILS(sskin_arena_set(arena, "mass", 1), SSKIN_UNKNOWN_NAME, "nudge_speed");
    ASSERT_FAILS(sskin_arena_set_walls(arena, (const double[]){0, 0, NAN, 1}, 1), SSKIN_INVALID,
                 "walls");
    ASSERT_FAILS(sskin_arena_set_walls(arena, durations, 10001), SSKIN_LIMIT, "10000");
    ASSERT_FAILS(sskin_arena_set_route(arena, NULL, 1), SSKIN_INVALID, "null");
    ASSERT_FAILS(sskin_arena_set_gait(arena, NULL), SSKIN_INVALID, "gait");
    ASSERT_OK(sskin_arena_set_route(arena, (const double[]){1, 0}, 1));
    ASSERT_FAILS(sskin_arena_check(arena), SSKIN_INVALID, "needs a ring");
    ASSERT_FAILS(sskin_simulation_advance(NULL, 1), SSKIN_INVALID, "simulation");
    ck_assert(isnan(sskin_simulation_time(NULL)) && isnan(sskin_simulation_overlap(NULL)));
    sskin_arena_free(arena);
}
END_TEST

static bool same_takes(const sskin_take *a, const sskin_take *b) {
    const size_t frames = sskin_take_frame_count(a);
    bool same = frames == sskin_take_frame_count(b);
    for (size_t body = 0; same && body < sskin_take_body_count(a); body++)
        for (size_t i = 0; i < frames; i++)
            same = same && sskin_take_xy(a, body)[2 * i] == sskin_take_xy(b, body)[2 * i] &&
                   sskin_take_heading(a, body)[i] == sskin_take_heading(b, body)[i];
    return same;
}

START_TEST(a_trial_depends_on_its_seed_and_number_alone) {
    sskin_arena *arena = ARENA({"light", 1}, {"ring_mass", 0.01});
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){0.11, -1, 0.11, 1}, 1));
    sskin_take *together[4], *alone = NULL, *reseeded = NULL, *sliced = NULL;
    ASSERT_OK(sskin_arena_run(arena, 3, 0, 5, 4, 3, together));
    ASSERT_OK(sskin_arena_run(arena, 3, 0, 7, 1, 1, &alone));
    ASSERT_OK(sskin_arena_run(arena, 3, UINT64_C(1) << 32, 7, 1, 1, &reseeded));
    sskin_simulation *simulation = start_and_free(arena, 7);
    for (int slice = 0; slice < 7000; slice++) /* each is less than half a step */
        ASSERT_OK(sskin_simulation_advance(simulation, 3.0 / 7000));
    ASSERT_OK(sskin_simulation_take(simulation, &sliced));
    ck_assert(same_takes(alone, together[2]) && same_takes(alone, sliced));
    ck_assert(!same_takes(alone, together[1]) && !same_takes(alone, reseeded));
    for (size_t i = 0; i < 4; i++)
        sskin_take_free(together[i]);
    sskin_take_free(alone);
    sskin_take_free(reseeded);
    sskin_take_free(sliced);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(robots_that_do_not_fit_are_refused) {
    sskin_arena *arena = _i == 0   ? ARENA({"robots", 1000})
                         : _i == 1 ? ARENA({"robots", 1}, {"inactive", 1}, {"ring_radius", 0.07})
                         : _i == 2 ? ARENA({"robots", 2}, {"ring_radius", 0.035})
                                   : ARENA({"robots", 9}, {"start", SSKIN_START_GRID});
    sskin_simulation *simulation = NULL;
    ASSERT_FAILS(sskin_simulation_new(arena, 0, 0, &simulation), SSKIN_INVALID, "no way to fit");
    ck_assert_ptr_null(simulation);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(a_wall_through_the_start_is_refused) {
    sskin_arena *arena = ARENA({"ring", _i}, {"start", SSKIN_START_GRID}, {"robots", 1});
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){-1, 0, 1, 0}, 1));
    sskin_simulation *simulation = NULL;
    ASSERT_FAILS(sskin_simulation_new(arena, 0, 0, &simulation), SSKIN_INVALID, "wall");
    sskin_arena_free(arena);
}
END_TEST

START_TEST(the_caller_chooses_inactive_robots) {
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", 2}, {"inactive", 1}, {"ring_radius", 2}), 0);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    ASSERT_FAILS(sskin_simulation_set_inactive(simulation, (const double[]){0}, 1), SSKIN_INVALID,
                 "2 robots");
    ASSERT_FAILS(sskin_simulation_set_inactive(simulation, (const double[]){0, NAN}, 2),
                 SSKIN_INVALID, "1 or 0");
    ASSERT_OK(sskin_simulation_set_inactive(simulation, (const double[]){0, 1}, 2));
    ASSERT_OK(sskin_simulation_advance(simulation, 0.375));
    double joints[2][2];
    ASSERT_OK(sskin_simulation_state(simulation, NULL, NULL, *joints, NULL, NULL));
    ASSERT_NEAR(joints[0][0], M_PI / 2, 0.01); /* the first step, (180, 0) */
    ASSERT_NEAR(joints[0][1], -M_PI / 2, 0.01);
    ASSERT_NEAR(fabs(joints[1][0]) + fabs(joints[1][1]), 0, 0.02);
    sskin_take *take = NULL;
    ASSERT_OK(sskin_simulation_take(simulation, &take));
    ck_assert_uint_eq(sskin_take_frame_count(take), 166);
    ck_assert_str_eq(sskin_take_body_name(take, 1), "robot1");
    ASSERT_NEAR(sskin_take_joints(take, 1)[330], joints[0][0], 0);
    for (size_t i = 0; i < 166; i++)
        ck_assert(sskin_take_inactive(take, 1)[i] == (i < 120) &&
                  sskin_take_inactive(take, 2)[i] == (i >= 120));
    sskin_take_free(take);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(the_light_leads_along_the_route) {
    sskin_arena *arena = ARENA({"ring_mass", 0.01});
    ASSERT_OK(sskin_arena_set_route(arena, (const double[]){0.04, 0, -3, 4}, 2));
    sskin_simulation *simulation = start_and_free(arena, 0);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    double ring[3], light[2];
    ASSERT_OK(sskin_simulation_state(simulation, ring, NULL, NULL, NULL, light));
    ASSERT_NEAR(hypot(light[0] - ring[0], light[1] - ring[1]), 1, 1e-12);
    ASSERT_NEAR(atan2(light[1] - ring[1], light[0] - ring[0]), atan2(4 - ring[1], -3 - ring[0]),
                1e-12);
    ASSERT_FAILS(sskin_simulation_set_light(simulation, (const double[]){0, NAN}), SSKIN_INVALID,
                 "light");
    ASSERT_OK(sskin_simulation_set_light(simulation, (const double[]){2, 3}));
    ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
    ASSERT_OK(sskin_simulation_state(simulation, NULL, NULL, NULL, NULL, light));
    ck_assert(light[0] == 2 && light[1] == 3);
    sskin_simulation_free(simulation);
}
END_TEST

/* The goal is put where the ring of this trial passes; sensors that see nothing keep its path. */
START_TEST(a_run_ends_on_arrival) {
    sskin_arena *arena =
        ARENA({"ring_mass", 0.01}, {"sensor_half_angle", 0}, {"arrival_radius", 1e-3});
    sskin_take *whole = NULL, *led = NULL;
    ASSERT_OK(sskin_arena_run(arena, 2, 0, 0, 1, 1, &whole));
    const double *xy = sskin_take_xy(whole, 0), *goal = &xy[400];
    size_t first = 0;
    while (hypot(xy[2 * first] - goal[0], xy[2 * first + 1] - goal[1]) > 1e-3)
        first++;
    ck_assert_uint_gt(first, 0);
    ASSERT_OK(sskin_arena_set_route(arena, goal, 1));
    ASSERT_OK(sskin_arena_run(arena, 2, 0, 0, 1, 1, &led));
    ck_assert_uint_eq(sskin_take_frame_count(led), first + 1);
    sskin_take_free(whole);
    sskin_take_free(led);
    sskin_arena_free(arena);
}
END_TEST

static int stop(void *user, double done) {
    (void)user, (void)done;
    return 1;
}

START_TEST(an_interrupted_simulation_can_go_on) {
    sskin_arena *arena = ARENA({"inactive", 1});
    sskin_take *straight = NULL, *resumed = NULL;
    ASSERT_OK(sskin_arena_run(arena, 2, 0, 0, 1, 1, &straight));
    sskin_simulation *simulation = start_and_free(arena, 0);
    sskin_set_progress(stop, NULL);
    ASSERT_FAILS(sskin_simulation_advance(simulation, 1000), SSKIN_INTERRUPTED, "");
    sskin_set_progress(NULL, NULL);
    ASSERT_OK(sskin_simulation_advance(simulation, 2 - sskin_simulation_time(simulation)));
    ASSERT_OK(sskin_simulation_take(simulation, &resumed));
    ck_assert(same_takes(straight, resumed));
    sskin_take_free(straight);
    sskin_take_free(resumed);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(every_parameter_at_its_ends_runs_or_is_refused) {
    const sskin_parameter *row = NULL;
    for (size_t i = 0; (row = sskin_arena_parameter(i / 2)) != NULL; i++) {
        sskin_arena *arena = ARENA({"robots", 3}, {"light", 1});
        ASSERT_OK(sskin_arena_set(arena, row->name,
                                  i % 2 ? row->max
                                        : row->min + (row->flags & SSKIN_OPEN_MIN ? 5e-324 : 0)));
        sskin_take *take = NULL;
        if (sskin_arena_run(arena, 0.5, 0, 0, 1, 1, &take) == SSKIN_OK)
            ck_assert_msg(fabs(sskin_take_xy(take, 0)[2 * sskin_take_frame_count(take) - 1]) < 1,
                          "%s", row->name);
        sskin_take_free(take);
        sskin_arena_free(arena);
    }
}
END_TEST

START_TEST(lists_are_checked_and_read_back) {
    sskin_arena *arena = ARENA({"robots", 2});
    const double holds[] = {0, 1, 1, 2, 1, 0}, *rows = NULL;
    size_t count = 0, width = 0;
    ASSERT_OK(sskin_arena_set_list(arena, "holds", holds, 2));
    ASSERT_FAILS(sskin_arena_set_list(arena, "holds", (const double[]){2, 0, 1, 1, 0, 0}, 2),
                 SSKIN_INVALID, "order of time");
    ASSERT_OK(sskin_arena_get_list(arena, "holds", &rows, &count, &width));
    ck_assert(count == 2 && width == 3);
    for (size_t i = 0; i < COUNT(holds); i++)
        ASSERT_NEAR(rows[i], holds[i], 0);

    for (size_t i = 0; sskin_arena_list_name(i) != NULL; i++) {
        const char *name = sskin_arena_list_name(i);
        ASSERT_FAILS(sskin_arena_set_list(arena, "pose", holds, 1), SSKIN_UNKNOWN_NAME, name);
        ASSERT_FAILS(sskin_arena_set_list(arena, name, holds, SIZE_MAX), SSKIN_LIMIT, name);
        ASSERT_FAILS(sskin_arena_set_list(arena, name, (const double[]){NAN, 0, 0, 0}, 1),
                     SSKIN_INVALID, name);
    }
    ASSERT_FAILS(sskin_arena_set_gaits(arena, NULL, 2), SSKIN_INVALID, "null");
    ck_assert(sskin_arena_gait(arena, 0) != NULL && sskin_arena_gait(arena, 1) == NULL);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(a_copy_goes_on_as_the_original_does) {
    sskin_gait *gait = NULL;
    ASSERT_OK(sskin_gait_new_named("diamond", &gait));
    sskin_simulation *both[2] = {start_and_free(ARENA({"light", 1}), (uint64_t)_i)};
    ASSERT_OK(sskin_simulation_set_gait(both[0], 1, gait));
    ASSERT_OK(sskin_simulation_set_joints(both[0], 2, (const double[]){0.3, -1}));
    ASSERT_FAILS(sskin_simulation_set_gait(both[0], 5, gait), SSKIN_INVALID, "0 to 4");
    sskin_gait_free(gait);
    ASSERT_OK(sskin_simulation_advance(both[0], 0.7777 * _i));
    ASSERT_OK(sskin_simulation_copy(both[0], &both[1]));

    sskin_take *takes[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sskin_simulation_advance(both[i], 1.0004));
        ASSERT_OK(sskin_simulation_set_joints(both[i], 2, NULL));
        ASSERT_OK(sskin_simulation_advance(both[i], 3));
        ASSERT_OK(sskin_simulation_take(both[i], &takes[i]));
        sskin_simulation_free(both[i]);
    }
    ck_assert(same_takes(takes[0], takes[1]));
    sskin_take_free(takes[0]);
    sskin_take_free(takes[1]);
}
END_TEST

/* Each number in turn is made wild. What is not refused must run without harm. */
START_TEST(damaged_snapshots_are_refused_or_harmless) {
    sskin_arena *arena = ARENA({"robots", 3}, {"frame_rate", 1}, {"light", 1});
    sskin_simulation *original = NULL, *restored = NULL;
    ASSERT_OK(sskin_simulation_new(arena, 0, 0, &original));
    ASSERT_OK(sskin_simulation_set_gait(original, 0, sskin_arena_gait(arena, 0)));
    ASSERT_OK(sskin_simulation_advance(original, 1));

    double saved[1000];
    size_t size = 8;
    ASSERT_FAILS(sskin_simulation_save(original, saved, &size), SSKIN_INVALID, "needs");
    size = sizeof saved;
    ASSERT_OK(sskin_simulation_save(original, saved, &size));
    for (size_t cut = 0; cut <= size + 8; cut += 4)
        if (cut != size)
            ASSERT_FAILS(sskin_simulation_restore(arena, saved, cut, &restored), SSKIN_INVALID,
                         "whole");

    static const double wild[] = {NAN, INFINITY, -1, 0, 3, 1000, 1e11, 1e300};
    for (size_t i = 0; i < size / sizeof *saved * COUNT(wild); i++) {
        double *number = &saved[i / COUNT(wild)];
        const double good = *number;
        *number = wild[i % COUNT(wild)];
        if (sskin_simulation_restore(arena, saved, size, &restored) == SSKIN_OK) {
            const sskin_status status = sskin_simulation_advance(restored, 0.02);
            ck_assert(status == SSKIN_OK || status == SSKIN_NUMERIC);
            sskin_simulation_free(restored);
        }
        *number = good;
    }

    ASSERT_OK(sskin_arena_set(arena, "ring_mass", 0.01));
    ASSERT_FAILS(sskin_simulation_restore(arena, saved, size, &restored), SSKIN_INVALID,
                 "this arena");
    sskin_simulation_free(original);
    sskin_arena_free(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, lists_are_checked_and_read_back);
    tcase_add_loop_test(tests, a_copy_goes_on_as_the_original_does, 0, 6);
    tcase_add_test(tests, damaged_snapshots_are_refused_or_harmless);
    tcase_add_loop_test(tests, broken_rules_are_named, 0, 8);
    tcase_add_loop_test(tests, the_default_step_rate_rises_where_it_must, 0, 4);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, a_trial_depends_on_its_seed_and_number_alone);
    tcase_add_loop_test(tests, robots_that_do_not_fit_are_refused, 0, 4);
    tcase_add_loop_test(tests, a_wall_through_the_start_is_refused, 0, 2);
    tcase_add_test(tests, the_caller_chooses_inactive_robots);
    tcase_add_test(tests, the_light_leads_along_the_route);
    tcase_add_test(tests, a_run_ends_on_arrival);
    tcase_add_test(tests, an_interrupted_simulation_can_go_on);
    tcase_add_test(tests, every_parameter_at_its_ends_runs_or_is_refused);
}
