#include "measure/measure.h"
#include "support/suite.h"
#include "table/columns.h"

#include <stdbool.h>
#include <stdio.h>

enum { FRAMES = 601, RATE = 30 };

/* The ring goes at (3, 4) mm/s and turns at 0.5 rad/s. Robot "a" keeps 5 cm ahead of it along x,
 * and is inactive; "b" goes at twice the ring's speed. From `leap` on, the ring is 1 m further. */
static sskin_take *steady_take(size_t leap) {
    static double time[FRAMES], xy[3][FRAMES][2], heading[FRAMES], flags[2][FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        const double t = time[i] = (double)i / RATE;
        heading[i] = remainder(0.5 * t, 2 * M_PI);
        flags[1][i] = 1;
        for (size_t k = 0; k < 2; k++) {
            const double way = (k == 0 ? 0.003 : 0.004) * t;
            xy[0][i][k] = way + (i >= leap && k == 0);
            xy[1][i][k] = way + (k == 0 ? 0.05 : 0);
            xy[2][i][k] = 2 * way - 0.07;
        }
    }

    sskin_take *take = NULL;
    ASSERT_OK(sskin_take_new(time, FRAMES, &take));
    ASSERT_OK(sskin_take_add_body(take, "ring", *xy[0], heading, NULL, NULL));
    ASSERT_OK(sskin_take_add_body(take, "a", *xy[1], heading, flags[1], NULL));
    ASSERT_OK(sskin_take_add_body(take, "b", *xy[2], heading, flags[0], NULL));
    return take;
}

static sskin_trial *steady_trial(size_t leap) {
    sskin_take *take = steady_take(leap);
    sskin_trial *trial = NULL;
    ASSERT_OK(sskin_trial_new(NULL, take, &trial));
    sskin_take_free(take);
    return trial;
}

static double measure(const sskin_trial *trial, const char *name) {
    sskin_columns *row = NULL;
    ASSERT_OK(sskin_trial_measure(trial, (const char *const[]){name, NULL}, &row));
    ck_assert_ptr_null(sskin_columns_name(row, 1));

    const double value = *sskin_columns_numbers(row, name);
    sskin_columns_free(row);
    return value;
}

START_TEST(steady_motion_has_its_exact_measures) {
    sskin_trial *trial = steady_trial(FRAMES);
    ASSERT_RELATIVE(measure(trial, "v_par"), 0.003, 1e-9);
    ASSERT_RELATIVE(measure(trial, "v_perp_start"), 0.004, 1e-9);
    ASSERT_RELATIVE(measure(trial, "v_y"), 0.004, 1e-9);
    ASSERT_RELATIVE(measure(trial, "exponent"), 2, 1e-9);

    ASSERT_RELATIVE(measure(trial, "ring_msd(2)"), 0.01 * 0.01, 1e-9);
    ASSERT_RELATIVE(measure(trial, "ring_msd(0.05)"), 0.00025 * 0.00025, 1e-9);
    ASSERT_RELATIVE(measure(trial, "ring_turn_msd(10)"), 25, 1e-9);
    ASSERT_RELATIVE(measure(trial, "robot_turn_msd(1)"), 0.25, 1e-9);
    ASSERT_RELATIVE(measure(trial, "robot_msd(1)"), (25e-6 + 100e-6) / 2, 1e-9);
    ASSERT_RELATIVE(measure(trial, "centroid_msd(1)"), 0.0075 * 0.0075, 1e-9);
    ck_assert(isnan(measure(trial, "ring_msd(0.01)")) && isnan(measure(trial, "ring_msd(21)")));
    sskin_trial_free(trial);
}

START_TEST(nothing_spans_a_split) {
    sskin_trial *trial = steady_trial(300);
    ASSERT_RELATIVE(measure(trial, "ring_msd(2)"), 0.01 * 0.01, 1e-9);
    ck_assert(isnan(measure(trial, "v_x")));
    sskin_trial_free(trial);
}

START_TEST(every_measure_can_be_asked_for_alone) {
    sskin_arena *arena = NULL;
    sskin_take *take = NULL;
    sskin_columns *list = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_arena_set(arena, "inactive", 1));
    ASSERT_OK(sskin_arena_run(arena, 1, 0, 0, 1, 1, &take));
    ASSERT_OK(sskin_measure_list(&list));

    for (size_t i = 0; i < sskin_columns_rows(list); i++) {
        char name[64];
        const bool lagged = *sskin_columns_texts(list, "needs")[i] == 'l';
        snprintf(name, sizeof name, "%s%s", sskin_columns_texts(list, "name")[i],
                 lagged ? "(0.5)" : "");

        sskin_columns *row = sskin_columns_start(NULL);
        ASSERT_OK(sskin_measure_take(arena, take, 12, (const char *const[]){name, NULL}, row));
        ck_assert_str_eq(sskin_columns_unit(row, name), sskin_columns_texts(list, "unit")[i]);
        sskin_columns_free(row);
    }

    sskin_columns_free(list);
    sskin_take_free(take);
    sskin_arena_free(arena);
}

START_TEST(phototaxis_is_the_velocity_toward_the_light) {
    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_arena_set(arena, "light", 1));
    ASSERT_OK(sskin_arena_set(arena, "light_x", -3));
    ASSERT_OK(sskin_arena_set(arena, "light_y", -4));

    sskin_take *take = steady_take(FRAMES);
    sskin_columns *row = sskin_columns_start(NULL);
    const char *const names[] = {"v_light", "stride", "frames", NULL};
    ASSERT_OK(sskin_measure_take(arena, take, 3, names, row));
    ASSERT_RELATIVE(*sskin_columns_numbers(row, "v_light"), -0.005, 1e-9);
    ASSERT_NEAR(*sskin_columns_numbers(row, "stride"), 3, 0);
    ASSERT_NEAR(*sskin_columns_numbers(row, "frames"), FRAMES, 0);

    sskin_columns_free(row);
    sskin_take_free(take);
    sskin_arena_free(arena);
}

START_TEST(a_wrong_name_is_refused) {
    const sskin_measure *found = NULL;
    ASSERT_FAILS(sskin_measure_find("v_pa", &found), SSKIN_UNKNOWN_NAME, "v_par, v_perp");
    ASSERT_FAILS(sskin_measure_find("v_par(1)", &found), SSKIN_INVALID, "no lag");

    const char *const bad[] = {"ring_msd",      "ring_msd(",    "ring_msd()",
                               "ring_msd(nan)", "ring_msd(1)s", "ring_msd(-1)"};
    for (size_t i = 0; i < COUNT(bad); i++)
        ASSERT_FAILS(sskin_measure_find(bad[i], &found), SSKIN_INVALID, "ring_msd(0.4)");

    sskin_trial *trial = steady_trial(FRAMES);
    sskin_columns *row = NULL;
    ASSERT_FAILS(sskin_trial_measure(trial, (const char *const[]){"v_light", NULL}, &row),
                 SSKIN_INVALID, "arena");
    sskin_trial_free(trial);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, steady_motion_has_its_exact_measures);
    tcase_add_test(tests, nothing_spans_a_split);
    tcase_add_test(tests, every_measure_can_be_asked_for_alone);
    tcase_add_test(tests, phototaxis_is_the_velocity_toward_the_light);
    tcase_add_test(tests, a_wrong_name_is_refused);
}
