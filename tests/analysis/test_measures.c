#include "core/random.h"
#include "support/suite.h"

#include <sskin/analysis.h>

#include <stdbool.h>

START_TEST(unwrapping_crosses_lost_samples) {
    double angles[] = {3, NAN, -3, -2.9, 20};
    ASSERT_OK(sskin_unwrap(angles, 5, angles));
    ck_assert(angles[0] == 3 && isnan(angles[1]));
    ASSERT_NEAR(angles[2], 3.2832, 1e-4);
    ASSERT_NEAR(angles[3], 3.3832, 1e-4);
    ASSERT_NEAR(angles[4], 20 - 6 * M_PI, 1e-14);
}
END_TEST

START_TEST(drift_follows_the_robot) {
    /* The robot is to the north; the ring goes 2 north and 1 west, which is to the left. */
    const double ring[] = {0, 0, -1, 2, NAN, 0, -3, 6, -4, 8}, time[] = {0, 0.5, 1, 1.5, 2};
    const double robot[] = {0, 1, -1, 3, -2, 5, -3, 7, -4, 9};
    double path[10], velocity[2], used = 0;
    ASSERT_OK(sskin_drift(ring, robot, NULL, time, 5, 1, _i, 1, path, velocity, &used));
    const double expected[] = {0, 0, 2, 1, 2, 1, 2, 1, 4, 2};
    for (size_t i = 0; i < COUNT(path); i++)
        ASSERT_NEAR(path[i], expected[i], 1e-15);
    ck_assert(used == 1 && velocity[0] == 4 && velocity[1] == 2);
    ASSERT_OK(sskin_drift(ring, robot, NULL, time, 5, 1, _i, 3, path, NULL, &used));
    ck_assert(used == 1.5 && path[2] == 6 && path[3] == 3);
    ASSERT_FAILS(sskin_drift(ring, robot, NULL, time, 5, 1, _i, 2, NULL, NULL, NULL),
                 SSKIN_NO_SOLUTION, "none of the 2 steps");
}
END_TEST

START_TEST(switching_robots_use_the_centroid_at_the_start) {
    double ring[10], robots[20], path[10], used = 0;
    for (size_t i = 0; i < 5; i++) { /* going east, with one robot east and one north */
        ring[2 * i] = robots[4 * i + 2] = (double)i;
        robots[4 * i] = (double)i + 1;
        ring[2 * i + 1] = robots[4 * i + 1] = 0;
        robots[4 * i + 3] = 1;
    }
    const double inactive[] = {1, 0, 1, 1, 0, 0, 1, NAN, 0, 1};
    ASSERT_OK(sskin_drift(ring, robots, inactive, NULL, 5, 2, _i, 1, path, NULL, &used));
    ASSERT_NEAR(used, 2, 0);
    ASSERT_NEAR(path[8], 1 + M_SQRT1_2, 1e-15);
    ASSERT_NEAR(path[9], -M_SQRT1_2, 1e-15);
}
END_TEST

START_TEST(jitter_is_no_drift_by_the_midpoint_rule) {
    enum { FRAMES = 2001 };
    static double ring[2 * FRAMES], robot[2 * FRAMES];
    sskin_random random = sskin_random_stream(5, 0, SSKIN_STREAM_TESTS);
    for (size_t i = 0; i < FRAMES; i++) {
        robot[2 * i] = 0.07;
        for (size_t axis = 0; axis < 2 && i > 0 && i + 1 < FRAMES; axis++)
            ring[2 * i + axis] = 0.003 * sskin_random_normal(&random);
    }
    double v[2];
    ASSERT_OK(sskin_drift(ring, robot, NULL, NULL, FRAMES, 1, SSKIN_RULE_START, 1, NULL, v, NULL));
    const double bias = 0.003 * 0.003 / 0.07; /* the variance across, over the distance */
    ASSERT_RELATIVE(v[0], bias, 0.15);
    ASSERT_OK(
        sskin_drift(ring, robot, NULL, NULL, FRAMES, 1, SSKIN_RULE_MIDPOINT, 1, NULL, v, NULL));
    ASSERT_NEAR(v[0], 0, 0.005 * bias);
}
END_TEST

START_TEST(hulls) {
    const double frames[][10] = {{0, 0, 2, 0, 2, 1, 0, 1, 1, 0.5},
                                 {1e8, 0, 1e8 + 2, 0, 1e8 + 2, 1, 1e8, 1, 1e8, 0},
                                 {0.1, 0.3, 0.2, 0.6, 0.7, 2.1, 0.3, 0.9, 1.1, 3.3},
                                 {1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
                                 {0, 0, 2, 0, 2, 1, 0, 1, 1, NAN}};
    double area[5], fraction[5];
    ASSERT_OK(sskin_hull_area((const double *)frames, 5, 5, area));
    ck_assert(area[0] == 2 && area[1] == 2 && area[2] == 0 && area[3] == 0 && isnan(area[4]));
    ASSERT_OK(sskin_area_fraction((const double *)frames, 5, 5, 0.1, fraction));
    ck_assert(fraction[0] == 0.25 && isnan(fraction[2]) && isnan(fraction[4]));
    ASSERT_OK(sskin_hull_area(frames[0], 5, 1, area));
    ck_assert(area[0] == 0 && area[4] == 0);
}
END_TEST

START_TEST(temperature_is_the_variance_of_speeds) {
    /* One robot rests. The other makes 0.1 m and 2 rad in each step of 0.5 s. */
    double xy[20] = {0}, heading[10] = {0}, result[4];
    const double time[] = {0, 0.5, 1, 1.5, 2};
    for (size_t i = 0; i < 5; i++) {
        xy[4 * i + 2] = 0.06 * (double)i, xy[4 * i + 3] = 0.08 * (double)i;
        heading[2 * i + 1] = remainder(2.0 * (double)i, 2 * M_PI);
    }
    ASSERT_OK(sskin_temperature(xy, NULL, time, 5, 2, 1, 0.05, INFINITY, INFINITY, result));
    ASSERT_NEAR(result[3], 0.1 * 0.1, 1e-15);
    ASSERT_OK(sskin_temperature(xy, heading, time, 5, 2, 2, 0.05, INFINITY, INFINITY, result));
    ASSERT_NEAR(result[1], 0.2 * 0.2, 1e-15); /* 4 rad between kept frames */
    xy[4] = 5;                                /* a glitch between kept frames */
    ASSERT_OK(sskin_temperature(xy, heading, time, 5, 2, 2, 0.05, 1.2, 60, result));
    ck_assert(isnan(result[0]) && !isnan(result[1]));
    xy[16] = NAN;
    ASSERT_OK(sskin_temperature(xy, heading, time, 5, 2, 1, 0.05, INFINITY, INFINITY, result));
    ck_assert(result[0] > 20 && isnan(result[3]));
}
END_TEST

START_TEST(lost_samples_and_jumps) {
    const double xy[] = {0, 0, 3, 4, 3, 4, NAN, 0, 0, NAN, 9, 9, 9, 9, NAN, NAN};
    const double heading[] = {0, 0, 2, 0, 0, 3.1, -3.1, 0};
    uint64_t lost = 0, gaps = 0, longest = 0;
    size_t count = 0;
    ASSERT_OK(sskin_count_lost(xy, NULL, 8, &lost, &gaps, &longest));
    ck_assert(lost == 3 && gaps == 2 && longest == 2);
    double jumps[21];
    ASSERT_OK(sskin_find_jumps(xy, heading, NULL, 3, 1, 1, jumps, &count));
    ck_assert(count == 2 && jumps[0] == 0 && jumps[1] == 5 && jumps[3] == 1 && jumps[5] == 2);
    ASSERT_OK(sskin_find_jumps(xy + 10, heading + 5, NULL, 2, 1, 1, NULL, &count));
    ck_assert_uint_eq(count, 0);
}
END_TEST

START_TEST(a_moving_mean_forgets_a_spike) {
    const double values[] = {1e30, 2, 4, NAN, 8, 1, 3, NAN, NAN, NAN};
    const double expected[] = {5e29, 1e30 / 3, 3, 6, 4.5, 4, 2, 3};
    double mean[10];
    ASSERT_OK(sskin_moving_mean(values, NULL, 10, 3, mean));
    for (size_t i = 0; i < COUNT(expected); i++)
        ASSERT_RELATIVE(mean[i], expected[i], 1e-15);
    ck_assert(isnan(mean[8]) && isnan(mean[9]));
    ASSERT_OK(sskin_moving_mean(values, NULL, 10, 2, mean));
    ASSERT_NEAR(mean[2], 3, 0);
    ASSERT_OK(sskin_moving_mean(values, NULL, 10, 0, mean));
    ASSERT_NEAR(mean[2], 4, 0);
}
END_TEST

START_TEST(gini_and_lorenz) {
    const double values[][5] = {{1, 1, 1, 1, 1}, {5, 2, 3, 4, 1}, {0, 0, 7, 0, 0}, {0}};
    const double expected[] = {0, 4.0 / 15, 0.8};
    double gini = 0, share[6];
    for (size_t i = 0; i < COUNT(expected); i++) {
        ASSERT_OK(sskin_gini(values[i], 5, &gini));
        ASSERT_NEAR(gini, expected[i], 1e-16);
        ASSERT_OK(sskin_lorenz(values[i], 5, share));
        double area = 0;
        for (size_t k = 0; k < 5; k++)
            area += (share[k] + share[k + 1]) / 10;
        ASSERT_NEAR(1 - 2 * area, gini, 1e-15);
    }
    ASSERT_OK(sskin_gini(values[3], 5, &gini));
    ASSERT_OK(sskin_lorenz(values[3], 5, share));
    ck_assert(isnan(gini) && isnan(share[5]));
}
END_TEST

START_TEST(flags_hold_through_short_gaps_only) {
    const double inactive[] = {1, 0, 0, NAN, 0, 1, 1, 1}, last_held = 0.5 * (SSKIN_HELD_FRAMES + 1);
    double seconds[2];
    sskin_patterns *found = NULL;
    for (size_t longer = 0; longer < 2; longer++) {
        const double back = last_held + 0.5 * (double)longer, time[] = {0, 0.5, back, back + 0.5};
        ASSERT_OK(sskin_inactive_time(inactive, time, 4, 2, seconds));
        ck_assert(seconds[0] == (longer ? 0.5 : back) + 0.5 && seconds[1] == 1);
        ASSERT_OK(sskin_patterns_new(inactive, time, 4, 2, &found));
        ck_assert_uint_eq(sskin_patterns_edge_count(found), 2 - longer);
        sskin_patterns_free(found);
    }
    ASSERT_OK(sskin_inactive_time(inactive, (double[]){0, 1, 1 + M_PI, 3 + M_PI}, 4, 2, seconds));
    ASSERT_NEAR(seconds[0], 1 + M_PI + 2, 1e-14);
    ASSERT_NEAR(seconds[1], 2 + 2, 1e-14);
    ASSERT_FAILS(sskin_inactive_time(inactive + 2, NULL, 1, 2, seconds), SSKIN_NO_SOLUTION,
                 "no frame");
}
END_TEST

enum { ROWS = 600 };

typedef struct {
    double time[ROWS], ring[2 * ROWS], xy[4 * ROWS], flags[2 * ROWS];
    size_t rows;
} recording;

/* A random walk with short and long gaps, whose rows are either blank or absent. */
static void record(recording *made, bool blank, double jitter) {
    sskin_random random = sskin_random_stream(6, 0, SSKIN_STREAM_TESTS);
    double place[6] = {0, 0, 1, 0, 0, 1};
    made->rows = 0;
    for (size_t frame = 0; frame < ROWS; frame++) {
        const size_t row = made->rows;
        const bool lost = frame % 17 == 5 || (frame > 200 && frame < 250);
        made->time[row] = 0.1 * ((double)frame + jitter * sskin_random_uniform(&random));
        for (size_t i = 0; i < 6; i++) {
            place[i] += 0.01 * sskin_random_normal(&random);
            *(i < 2 ? &made->ring[2 * row + i] : &made->xy[4 * row + i - 2]) =
                lost ? (double)NAN : place[i];
        }
        made->flags[2 * row] = lost ? (double)NAN : frame % 90 < 50;
        made->flags[2 * row + 1] = lost ? (double)NAN : frame % 70 < 20;
        made->rows += blank || !lost;
    }
}

enum { MEASURES = 10 };

static void measure(const recording *given, size_t stride, double found[MEASURES]) {
    const size_t rows = given->rows;
    size_t kept = 0, jumps = 0;
    uint64_t lost[3];
    ASSERT_OK(sskin_kept_rows(given->time, rows, stride, NULL, NULL, &kept));
    double *path = malloc(2 * kept * sizeof *path), *heat = malloc((kept - 1) * sizeof *heat);
    ASSERT_OK(sskin_drift(given->ring, given->xy, given->flags, given->time, rows, 2,
                          SSKIN_RULE_START, stride, path, NULL, &found[0]));
    found[1] = path[2 * kept - 2], found[2] = 0;
    ASSERT_OK(sskin_temperature(given->xy, NULL, given->time, rows, 2, stride, 0, 0.3, 1, heat));
    for (size_t i = 0; i + 1 < kept; i++)
        found[2] += isnan(heat[i]) ? 0 : heat[i];
    ASSERT_OK(sskin_inactive_time(given->flags, given->time, rows, 2, &found[3]));
    ASSERT_OK(sskin_find_jumps(given->ring, NULL, given->time, rows, 0.05, 1, NULL, &jumps));
    ASSERT_OK(sskin_count_lost(given->ring, given->time, rows, &lost[0], &lost[1], &lost[2]));
    for (size_t i = 0; i < 3; i++)
        found[5 + i] = (double)lost[i];
    sskin_patterns *patterns = NULL;
    ASSERT_OK(sskin_patterns_new(given->flags, given->time, rows, 2, &patterns));
    found[8] = (double)jumps, found[9] = 0;
    for (size_t i = 0; i < sskin_patterns_edge_count(patterns); i++)
        found[9] += (double)sskin_patterns_edges(patterns)[3 * i + 2];
    sskin_patterns_free(patterns);
    free(path);
    free(heat);
}

START_TEST(absent_rows_equal_blank_ones) {
    static recording given;
    const size_t stride = _i % 2 ? 7 : 1;
    double found[2][MEASURES];
    for (size_t blank = 0; blank < 2; blank++) {
        record(&given, blank, _i < 2 ? 0 : 0.1);
        measure(&given, stride, found[blank]);
    }
    for (size_t i = 0; i < MEASURES; i++) {
        ck_assert(found[1][i] != 0);
        /* Uneven times have a median step that depends on the rows; the last row lasts for one. */
        ASSERT_RELATIVE(found[0][i], found[1][i], _i >= 2 && (i == 3 || i == 4) ? 1e-4 : 1e-12);
    }
}
END_TEST

START_TEST(a_stride_counts_skipped_frames) {
    size_t row[6], count = 0;
    uint64_t frame[6];
    ASSERT_OK(sskin_kept_rows((double[]){0, 1, 2, 4, 5, 1e9}, 6, 2, row, frame, &count));
    ck_assert(count == 4 && row[2] == 3 && frame[2] == 4 && frame[3] == 1000000000);
    ASSERT_OK(sskin_kept_rows((double[]){0, 2, 5, 7, 10, 12}, 6, 1, row, frame, &count));
    ck_assert(count == 6 && frame[5] == 5); /* thinned, with nothing lost */
    ASSERT_FAILS(sskin_kept_rows(NULL, 6, 0, row, frame, &count), SSKIN_INVALID, "stride is 0");
}
END_TEST

START_TEST(patterns_and_switches) {
    const double inactive[] = {0, 0, 0, 1, 0, 1, 0, 0, 0, 1, NAN, 0, 1, 1, 0, 1};
    const int labels[] = {1, 0, 0, 1, 0, -1, 2, 0};
    sskin_patterns *found = NULL;
    ASSERT_OK(sskin_patterns_new(inactive, NULL, 8, 2, &found));
    ck_assert_uint_eq(sskin_patterns_count(found), 3);
    ck_assert_mem_eq(sskin_patterns_labels(found), labels, sizeof labels);
    ck_assert_mem_eq(sskin_patterns_inactive(found), ((double[]){0, 1, 0, 0, 1, 1}),
                     6 * sizeof(double));
    ck_assert_mem_eq(sskin_patterns_frames(found), ((size_t[]){4, 2, 1}), 3 * sizeof(size_t));
    ck_assert_uint_eq(sskin_patterns_edge_count(found), 4);
    ck_assert_mem_eq(sskin_patterns_edges(found), ((size_t[]){0, 1, 1, 0, 2, 1, 1, 0, 2, 2, 0, 1}),
                     12 * sizeof(size_t));
    sskin_patterns_free(found);
    ASSERT_OK(sskin_patterns_new(inactive + 10, NULL, 1, 2, &found));
    ck_assert(sskin_patterns_count(found) == 0 && sskin_patterns_labels(found)[0] == -1);
    sskin_patterns_free(found);
    ck_assert(sskin_patterns_count(NULL) == 0 && sskin_patterns_edges(NULL) == NULL);
}
END_TEST

START_TEST(bad_input_is_named) {
    const double xy[] = {0, 0, 1, 1}, huge[] = {0, 0, 1e300, 1}, back[] = {1, 0};
    double out[4];
    size_t count = 0;
    sskin_patterns *found = NULL;
    ASSERT_FAILS(sskin_drift(xy, huge, NULL, NULL, 2, 1, 0, 1, out, NULL, NULL), SSKIN_INVALID,
                 "robot_xy is 1e+300 in row 1");
    ASSERT_FAILS(sskin_drift(xy, xy, NULL, NULL, 2, 1, 2, 1, out, NULL, NULL), SSKIN_INVALID,
                 "rule is 2");
    ASSERT_FAILS(sskin_drift(xy, xy, NULL, NULL, 2, 1, 0, 0, out, NULL, NULL), SSKIN_INVALID,
                 "stride is 0");
    ASSERT_FAILS(sskin_drift(xy, xy, NULL, back, 2, 1, 0, 1, out, NULL, NULL), SSKIN_INVALID,
                 "must rise");
    ASSERT_FAILS(sskin_drift(xy, xy, NULL, NULL, 2, 1, 0, 1, out, NULL, NULL), SSKIN_NO_SOLUTION,
                 "centre");
    ASSERT_FAILS(sskin_drift(xy, xy, NULL, NULL, 2, 1, 0, SIZE_MAX, out, NULL, NULL),
                 SSKIN_NO_SOLUTION, "0 steps");
    ASSERT_FAILS(sskin_hull_area(xy, 1, 0, out), SSKIN_INVALID, "0 robots");
    ASSERT_FAILS(sskin_hull_area(xy, SIZE_MAX, SIZE_MAX, out), SSKIN_LIMIT, "1e9");
    ASSERT_FAILS(sskin_area_fraction(xy, 1, 2, 0, out), SSKIN_INVALID, "body_area is 0");
    ASSERT_FAILS(sskin_temperature(xy, NULL, NULL, 2, 1, 1, -1, 1, 1, out), SSKIN_INVALID,
                 "turn_length");
    ASSERT_FAILS(sskin_find_jumps(xy, NULL, NULL, 2, NAN, 1, out, &count), SSKIN_INVALID,
                 "max_speed");
    ASSERT_FAILS(sskin_moving_mean(xy, NULL, 4, -1, out), SSKIN_INVALID, "window is -1");
    ASSERT_FAILS(sskin_unwrap(NULL, 4, out), SSKIN_INVALID, "angles");
    ASSERT_FAILS(sskin_gini((double[]){1, -1}, 2, out), SSKIN_INVALID, "-1 in row 1");
    ASSERT_FAILS(sskin_lorenz((double[]){NAN}, 1, out), SSKIN_INVALID, "nan in row 0");
    ASSERT_FAILS(sskin_patterns_new((double[]){1, 0.5}, NULL, 2, 1, &found), SSKIN_INVALID,
                 "0.5 in row 1");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, unwrapping_crosses_lost_samples);
    tcase_add_loop_test(tests, drift_follows_the_robot, 0, 2);
    tcase_add_loop_test(tests, switching_robots_use_the_centroid_at_the_start, 0, 2);
    tcase_add_test(tests, jitter_is_no_drift_by_the_midpoint_rule);
    tcase_add_test(tests, hulls);
    tcase_add_test(tests, temperature_is_the_variance_of_speeds);
    tcase_add_test(tests, lost_samples_and_jumps);
    tcase_add_test(tests, a_moving_mean_forgets_a_spike);
    tcase_add_test(tests, gini_and_lorenz);
    tcase_add_test(tests, flags_hold_through_short_gaps_only);
    tcase_add_loop_test(tests, absent_rows_equal_blank_ones, 0, 4);
    tcase_add_test(tests, a_stride_counts_skipped_frames);
    tcase_add_test(tests, patterns_and_switches);
    tcase_add_test(tests, bad_input_is_named);
}
