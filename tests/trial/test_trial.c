/* Trials, on a take whose measures are known: the ring heads for robot "a", which is inactive. */
#include "support/suite.h"

#include <sskin/sskin.h>

#include <string.h>

enum { FRAMES = 3601, RING = 3, BODIES };

static const double SPEED = 1e-3, RATE = 120;
static const char *const names[BODIES] = {"a", "b", "c", "ring"};
static double times[FRAMES], xy[BODIES][FRAMES][2], heading[BODIES][FRAMES], flag[BODIES][FRAMES];

/* The active robots swing to and fro, and "b" spins. */
static void draw_take(void) {
    static const double place[BODIES][2] = {{0.06, 0}, {0, 0.05}, {0, -0.05}, {0, 0}};

    for (size_t body = 0; body < BODIES; body++)
        for (size_t i = 0; i < FRAMES; i++) {
            const double t = times[i] = (double)i / RATE;
            const double swing = body == 1 || body == 2 ? 0.01 * sin(4 * t) : 0;
            xy[body][i][0] = 0.3 + SPEED * t + place[body][0] + swing;
            xy[body][i][1] = 0.2 + place[body][1];
            heading[body][i] = body == 1 ? remainder(t, 2 * M_PI) : 0;
            flag[body][i] = body == 0;
        }
}

static sskin_status new_trial(const sskin_analyzer *analyzer, sskin_trial **trial) {
    sskin_take *take = NULL;
    ASSERT_OK(sskin_take_new(times, FRAMES, &take));
    for (size_t i = 0; i < BODIES; i++)
        ASSERT_OK(sskin_take_add_body(take, names[i], xy[i][0], heading[i],
                                      i < RING ? flag[i] : NULL, NULL));

    const sskin_status status = sskin_trial_new(analyzer, take, trial);
    sskin_take_free(take);
    return status;
}

static double measure(const char *table, const char *column, size_t row) {
    sskin_trial *trial = NULL;
    sskin_columns *columns = NULL;
    ASSERT_OK(new_trial(NULL, &trial));
    ASSERT_OK(sskin_trial_table(trial, table, &columns));
    ck_assert_uint_lt(row, sskin_columns_rows(columns));

    const double value = sskin_columns_numbers(columns, column)[row];
    sskin_columns_free(columns);
    sskin_trial_free(trial);
    return value;
}

static void assert_true_motion(double lost) {
    ASSERT_RELATIVE(measure("trials", "v_par", 0), SPEED, 1e-9);
    ASSERT_RELATIVE(measure("trials", "exponent", 0), 2, 1e-6);
    ASSERT_NEAR(measure("trials", "lost_samples", 0), lost, 0);
}

static void put_ring(size_t first, size_t count, double value) {
    for (size_t i = first; i < first + count; i++)
        xy[RING][i][0] = xy[RING][i][1] = value;
}

static void trade(size_t first, size_t count) {
    double kept[2];
    for (size_t i = first; i < first + count; i++) {
        memcpy(kept, xy[RING][i], sizeof kept);
        memcpy(xy[RING][i], xy[0][i], sizeof kept);
        memcpy(xy[0][i], kept, sizeof kept);
    }
}

static void assert_refused(const char *words) {
    sskin_trial *trial = NULL;
    ASSERT_FAILS(new_trial(NULL, &trial), SSKIN_FORMAT, words);
    ck_assert_ptr_null(trial);

    sskin_analyzer *trusting = NULL;
    ASSERT_OK(sskin_analyzer_new(&trusting));
    ASSERT_OK(sskin_analyzer_set(trusting, "checks", 0));
    ASSERT_OK(new_trial(trusting, &trial));
    sskin_trial_free(trial);
    sskin_analyzer_free(trusting);
    draw_take();
}

START_TEST(a_clean_take_loses_nothing) {
    draw_take();
    assert_true_motion(0);
    ASSERT_NEAR(measure("trials", "duration", 0), 30, 1e-12);
    ASSERT_NEAR(measure("trials", "v_par_error", 0), 0, 1e-12);
    ASSERT_NEAR(measure("trials", "gini", 0), 2.0 / 3, 1e-12);
    ASSERT_NEAR(measure("msd", "msd", 119), SPEED * SPEED, 1e-15);
}

START_TEST(a_glitch_is_lost_wherever_it_lies) {
    static const size_t spans[][2] = {{0, 86}, {FRAMES - 1, 1}, {1000, 1}, {1, 1}, {500, 2400}};
    draw_take();
    put_ring(spans[_i][0], spans[_i][1], _i % 2 ? 0 : -1);

    assert_true_motion((double)spans[_i][1]);
    ASSERT_NEAR(measure("gaps", "start", 0), times[spans[_i][0]], 1e-9);
}

START_TEST(a_glitch_beside_a_gap_is_lost) {
    draw_take();
    put_ring(1000, 60, _i ? 0 : (double)NAN);
    put_ring(1060, 60, _i ? (double)NAN : 0);
    assert_true_motion(120);
}

START_TEST(the_drift_bridges_a_brief_trade_of_places) {
    draw_take();
    trade(700, 60);
    assert_true_motion(120);
    ASSERT_NEAR(measure("trials", "duration", 0), 30, 1e-12);
}

START_TEST(no_pair_spans_a_jump_that_never_comes_back) {
    draw_take();
    for (size_t body = 0; body < BODIES; body++)
        for (size_t i = 1800; i < FRAMES; i++)
            xy[body][i][1] += 0.5;

    assert_true_motion(BODIES);
    ASSERT_NEAR(measure("msd", "pairs", 119), 2 * (1800 - 120), 0);
    ASSERT_NEAR(measure("jumps", "splits", 0), 1, 0);
}

START_TEST(slips_are_refused) {
    draw_take();
    for (size_t i = 0; i < FRAMES; i++)
        times[i] *= 1000;
    assert_refused("time (ms)");

    for (size_t body = 0; body < BODIES; body++)
        for (size_t i = 0; i < FRAMES; i++) {
            xy[body][i][0] *= 100;
            xy[body][i][1] *= 100;
        }
    assert_refused("scale=");

    for (size_t i = 0; i < FRAMES; i++)
        heading[1][i] *= 180 / M_PI;
    assert_refused("(deg)");

    for (size_t i = 0; i < FRAMES; i++)
        heading[2][i] = NAN;
    assert_refused("'c' has none");

    for (size_t body = 0; body < RING; body++)
        for (size_t i = 0; i < FRAMES; i++)
            flag[body][i] = 1 - flag[body][i];
    assert_refused("inverted");

    trade(2000, FRAMES - 2000);
    assert_refused("trade places");
}

START_TEST(bad_calls_fail_cleanly) {
    sskin_trial *trial = NULL;
    sskin_columns *table = NULL;
    double velocity[2];
    draw_take();

    ASSERT_FAILS(sskin_trial_new(NULL, NULL, &trial), SSKIN_INVALID, "take");
    ASSERT_OK(new_trial(NULL, &trial));
    ASSERT_FAILS(sskin_trial_table(trial, "MSD", &table), SSKIN_UNKNOWN_NAME, "msd");
    ASSERT_FAILS(sskin_trial_drift(trial, (sskin_drift_rule)7, velocity, NULL), SSKIN_INVALID,
                 "rule");

    ASSERT_OK(sskin_trial_table(trial, "trials", &table));
    const sskin_columns *rows[] = {table};
    ASSERT_FAILS(sskin_trials_summary(rows, 1, &table), SSKIN_NO_SOLUTION, "ring mass");
    sskin_columns_free(table);

    for (size_t i = 0; sskin_trial_table_name(i) != NULL; i++) {
        if (strcmp(sskin_trial_table_name(i), "strobe") == 0) {
            ASSERT_FAILS(sskin_trial_table(trial, "strobe", &table), SSKIN_NO_SOLUTION, "period");
            continue;
        }
        ASSERT_OK(sskin_trial_table(trial, sskin_trial_table_name(i), &table));
        ck_assert_ptr_nonnull(sskin_columns_name(table, 0));
        sskin_columns_free(table);
    }
    sskin_trial_free(trial);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_clean_take_loses_nothing);
    tcase_add_loop_test(tests, a_glitch_is_lost_wherever_it_lies, 0, 5);
    tcase_add_loop_test(tests, a_glitch_beside_a_gap_is_lost, 0, 2);
    tcase_add_test(tests, the_drift_bridges_a_brief_trade_of_places);
    tcase_add_test(tests, no_pair_spans_a_jump_that_never_comes_back);
    tcase_add_test(tests, slips_are_refused);
    tcase_add_test(tests, bad_calls_fail_cleanly);
}
