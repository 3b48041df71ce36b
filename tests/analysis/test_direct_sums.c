/* The quick ways of the measures against their definitions, on random input and every vector path.
 * The MSD has its own suite. */
#include "core/cpu.h"
#include "core/random.h"
#include "support/suite.h"

#include <sskin/analysis.h>

#include <gsl/gsl_statistics_double.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_ROWS = 1200, MAX_ROBOTS = 9, CASES = 60 };

#define STEP 0.125

typedef struct {
    size_t rows, robots, stride;
    size_t frame[MAX_ROWS];
    double time[MAX_ROWS], ring[2 * MAX_ROWS], xy[2 * MAX_ROWS * MAX_ROBOTS];
    double turned[MAX_ROWS * MAX_ROBOTS], heading[MAX_ROWS * MAX_ROBOTS];
    double flags[MAX_ROWS * MAX_ROBOTS];
} recording;

static size_t below(sskin_random *random, size_t limit) {
    return (size_t)(sskin_random_uniform(random) * (double)limit);
}

static double perhaps_lost(sskin_random *random, double value, double chance) {
    return sskin_random_uniform(random) < chance ? (double)NAN : value;
}

/* Cases take turns to have lost samples and skipped frames. */
static const recording *record(int path, uint64_t number) {
    static recording made;
    sskin_cpu_limit((sskin_path)path);
    sskin_random random = sskin_random_stream(7, number, SSKIN_STREAM_TESTS);
    const double loss = number % 2 == 0 ? 0 : 0.004, skips = number % 3 == 0 ? 0.02 : 0;

    made.rows = 100 + below(&random, MAX_ROWS - 100);
    made.robots = 1 + below(&random, MAX_ROBOTS);
    made.stride = number % 5 < 2 ? 1 : 2 + below(&random, 11);

    double turned[MAX_ROBOTS] = {0}, flag[MAX_ROBOTS] = {1};
    for (size_t row = 0, frame = 0; row < made.rows; row++, frame++) {
        if (row > 20 && sskin_random_uniform(&random) < skips)
            frame += 1 + below(&random, 2 * SSKIN_HELD_FRAMES);
        made.frame[row] = frame;
        made.time[row] = 3 + STEP * (double)frame;

        for (size_t axis = 0; axis < 2; axis++)
            made.ring[2 * row + axis] = perhaps_lost(&random, sskin_random_normal(&random), loss);

        for (size_t robot = 0; robot < made.robots; robot++) {
            const size_t cell = row * made.robots + robot;
            made.xy[2 * cell] = perhaps_lost(&random, sskin_random_normal(&random), loss);
            made.xy[2 * cell + 1] = 5 + sskin_random_normal(&random);

            turned[robot] += 3 * sskin_random_uniform(&random) - 1.5;
            made.turned[cell] = perhaps_lost(&random, turned[robot], loss / 8);
            made.heading[cell] = remainder(made.turned[cell], 2 * M_PI);

            if (row > 20 && sskin_random_uniform(&random) < 0.005)
                flag[robot] = 1 - flag[robot];
            made.flags[cell] = perhaps_lost(&random, flag[robot], loss);
        }
    }
    return &made;
}

static size_t list_kept(const recording *given, size_t *kept) {
    size_t count = 0;
    for (size_t row = 0; row < given->rows; row++)
        if (given->frame[row] % given->stride == 0)
            kept[count++] = row;
    return count;
}

static void expect_same(double found, double expected, double tolerance) {
    if (isnan(expected))
        ck_assert(isnan(found));
    else
        ASSERT_NEAR(found, expected, tolerance);
}

/* The direction of the inactive robots' centroid, or NaN. */
static double bearing(const recording *given, const double *flags, bool midpoint, size_t from,
                      size_t to) {
    double sum[2] = {0, 0}, count = 0;

    for (size_t robot = 0; robot < given->robots; robot++) {
        const double flag = flags != NULL ? flags[from * given->robots + robot] : 1;
        const size_t ends[] = {from, to};
        count += flag;

        for (size_t end = 0; flag == 1 && end <= midpoint; end++)
            for (size_t axis = 0; axis < 2; axis++)
                sum[axis] += given->xy[2 * (ends[end] * given->robots + robot) + axis] -
                             given->ring[2 * ends[end] + axis];
    }
    return count > 0 ? atan2(sum[1], sum[0]) : (double)NAN;
}

START_TEST(drift_is_the_sum_of_projected_steps) {
    for (uint64_t number = 0; number < CASES; number++) {
        const recording *given = record(_i, number);
        const double *flags = number % 4 < 2 ? given->flags : NULL;
        const bool midpoint = number % 7 < 4;

        double path[2 * MAX_ROWS], used = 0;
        ASSERT_OK(sskin_drift(given->ring, given->xy, flags, given->time, given->rows,
                              given->robots, midpoint ? SSKIN_RULE_MIDPOINT : SSKIN_RULE_START,
                              given->stride, path, NULL, &used));

        size_t kept[MAX_ROWS] = {0};
        double par = 0, perp = 0, seconds = 0;
        for (size_t i = 1, count = list_kept(given, kept); i < count; i++) {
            const size_t from = kept[i - 1], to = kept[i];
            const double angle = bearing(given, flags, midpoint, from, to);
            const double dx = given->ring[2 * to] - given->ring[2 * from];
            const double dy = given->ring[2 * to + 1] - given->ring[2 * from + 1];

            if (given->frame[to] - given->frame[from] == given->stride && !isnan(angle + dx + dy)) {
                par += dx * cos(angle) + dy * sin(angle);
                perp += dy * cos(angle) - dx * sin(angle);
                seconds += given->time[to] - given->time[from];
            }
            ASSERT_NEAR(hypot(path[2 * i] - par, path[2 * i + 1] - perp), 0, 1e-11);
        }
        ASSERT_NEAR(used, seconds, 0);
    }
}
END_TEST

static double distance(const recording *given, size_t robot, size_t from, size_t to) {
    const double *a = given->xy + 2 * (from * given->robots + robot);
    const double *b = given->xy + 2 * (to * given->robots + robot);
    return hypot(b[0] - a[0], b[1] - a[1]);
}

static double turn(const recording *given, size_t robot, size_t from, size_t to) {
    return given->turned[to * given->robots + robot] - given->turned[from * given->robots + robot];
}

/* About one step in a hundred passes each. */
#define MAX_SPEED (4.5 / STEP)
#define MAX_TURN_RATE (1.49 / STEP)

static double step_temperature(const recording *given, size_t from, size_t to) {
    if (given->frame[to] - given->frame[from] != given->stride)
        return NAN;

    double speed[MAX_ROBOTS];
    for (size_t robot = 0; robot < given->robots; robot++) {
        for (size_t row = from; row < to; row++)
            if (distance(given, robot, row, row + 1) > MAX_SPEED * STEP ||
                fabs(turn(given, robot, row, row + 1)) > MAX_TURN_RATE * STEP)
                return NAN;

        const double way = distance(given, robot, from, to) + fabs(turn(given, robot, from, to));
        speed[robot] = way / (given->time[to] - given->time[from]);
    }
    return gsl_stats_tss(speed, 1, given->robots) / (double)given->robots;
}

START_TEST(temperature_is_the_variance_of_each_step) {
    size_t defined = 0, left_out = 0;

    for (uint64_t number = 0; number < CASES; number++) {
        const recording *given = record(_i, number);
        double found[MAX_ROWS];
        ASSERT_OK(sskin_temperature(given->xy, given->heading, given->time, given->rows,
                                    given->robots, given->stride, 1, MAX_SPEED, MAX_TURN_RATE,
                                    found));

        size_t kept[MAX_ROWS] = {0};
        for (size_t i = 1, count = list_kept(given, kept); i < count; i++) {
            /* A turn across frames that a step skips within it is not known. */
            if (kept[i] - kept[i - 1] < given->stride &&
                given->frame[kept[i]] - given->frame[kept[i - 1]] == given->stride)
                continue;

            const double expected = step_temperature(given, kept[i - 1], kept[i]);
            expect_same(found[i - 1], expected, 1e-10);
            defined += !isnan(expected);
            left_out += isnan(expected) != 0;
        }
    }
    ck_assert(defined > 5000 && left_out > 500);
}
END_TEST

START_TEST(a_moving_mean_is_the_mean_of_each_window) {
    const double widths[] = {0, 1, 2, 3, 4.5, 16, 33, 250, 5000, INFINITY};

    for (uint64_t number = 0; number < CASES; number++) {
        const recording *given = record(_i, number);
        const double window = STEP * widths[number / 6], *values = given->ring;
        double found[MAX_ROWS];
        ASSERT_OK(sskin_moving_mean(values, given->time, given->rows, window, found));

        for (size_t i = 0; i < given->rows; i++) {
            double sum = 0, count = 0;
            for (size_t j = 0; j < given->rows; j++) {
                const double after = given->time[j] - given->time[i];
                if ((j == i || (after >= -window / 2 && after < window / 2)) && !isnan(values[j])) {
                    sum += values[j];
                    count++;
                }
            }
            expect_same(found[i], sum / count, 1e-14);
        }
    }
}
END_TEST

static bool is_known(const recording *given, size_t row) {
    return !isnan(gsl_stats_mean(given->flags + row * given->robots, 1, given->robots));
}

START_TEST(spells_give_what_rows_give) {
    for (uint64_t number = 0; number < CASES; number++) {
        const recording *given = record(_i, number);
        const size_t rows = given->rows, robots = given->robots, size = robots * sizeof(double);

        double found[MAX_ROBOTS], expected[MAX_ROBOTS] = {0};
        sskin_patterns *patterns = NULL;
        ASSERT_OK(sskin_inactive_time(given->flags, given->time, rows, robots, found));
        ASSERT_OK(sskin_patterns_new(given->flags, given->time, rows, robots, &patterns));

        size_t switches = 0;
        for (size_t row = rows, next = rows; row-- > 0;) {
            const double *flags = given->flags + row * robots;
            const int label = sskin_patterns_labels(patterns)[row];
            ck_assert((label >= 0) == is_known(given, row));
            if (label < 0)
                continue;
            ck_assert_mem_eq(sskin_patterns_inactive(patterns) + label * robots, flags, size);

            const bool held =
                next < rows && given->frame[next] - given->frame[row] <= SSKIN_HELD_FRAMES + 1;
            for (size_t robot = 0; robot < robots; robot++)
                expected[robot] +=
                    flags[robot] * (held ? given->time[next] - given->time[row] : STEP);
            switches += held && label != sskin_patterns_labels(patterns)[next];
            next = row;
        }

        ck_assert_mem_eq(found, expected, size);
        for (size_t i = 0; i < sskin_patterns_edge_count(patterns); i++)
            switches -= sskin_patterns_edges(patterns)[3 * i + 2];
        ck_assert_uint_eq(switches, 0);
        sskin_patterns_free(patterns);
    }
}
END_TEST

START_TEST(a_bad_value_is_found_in_any_row) {
    static double values[2 * MAX_ROWS], flags[MAX_ROWS], time[MAX_ROWS], out[2 * MAX_ROWS];
    sskin_cpu_limit((sskin_path)_i);
    for (size_t row = 0; row < MAX_ROWS; row++)
        time[row] = (double)row / 120;

    for (size_t row = 1; row < MAX_ROWS; row += 1 + row / 8) {
        const double good_time = time[row];
        values[row] = row % 2 ? -INFINITY : 1.1e60;
        flags[row] = 1e-300;
        time[row] = row % 2 ? (double)NAN : time[row - 1];

        ASSERT_FAILS(sskin_unwrap(values, MAX_ROWS, out), SSKIN_INVALID, "angles is");
        ASSERT_FAILS(sskin_drift(values, out, NULL, NULL, MAX_ROWS, 1, 0, 1, NULL, NULL, NULL),
                     SSKIN_INVALID, "ring_xy is");
        ASSERT_FAILS(sskin_inactive_time(flags, NULL, MAX_ROWS, 1, out), SSKIN_INVALID, "1e-300");
        ASSERT_FAILS(sskin_time_step(time, MAX_ROWS, NULL, NULL), SSKIN_INVALID, "time is");

        values[row] = flags[row] = 0;
        time[row] = good_time;
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, drift_is_the_sum_of_projected_steps, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, temperature_is_the_variance_of_each_step, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, a_moving_mean_is_the_mean_of_each_window, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, spells_give_what_rows_give, 0, 1);
    tcase_add_loop_test(tests, a_bad_value_is_found_in_any_row, 0, SSKIN_PATH_COUNT);
}
