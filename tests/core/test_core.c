#include "core/error.h"
#include "core/parameters.h"
#include "core/random.h"
#include "core/sort.h"
#include "core/work.h"
#include "support/suite.h"
#include "table/columns.h"

#include <string.h>
#include <unistd.h>

/* Known answers from the Random123 distribution (D. E. Shaw Research). */
START_TEST(philox_gives_its_known_answers) {
    uint32_t zeros[4] = {0}, digits[4] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    sskin_philox(zeros, 0);
    sskin_philox(digits, 0x299f31d0a4093822);
    const uint32_t expected[2][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    ck_assert_mem_eq(zeros, expected[0], sizeof zeros);
    ck_assert_mem_eq(digits, expected[1], sizeof digits);
}

START_TEST(normal_numbers_have_their_moments) {
    enum { DRAWS = 200000 };
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    double sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double value = sskin_random_normal(&random);
        sum += value;
        squares += value * value;
    }
    ASSERT_NEAR(sum / DRAWS, 0, 4 / sqrt(DRAWS));
    ASSERT_NEAR(squares / DRAWS, 1, 4 * sqrt(2.0 / DRAWS));
}

START_TEST(parameters_refuse_by_name) {
    static const char *const sides[] = {"left", "right", NULL};
    static const sskin_parameter rows[] = {{"length", "m", "", 1, 0, 2, SSKIN_OPEN_MIN},
                                           {"side", "", "", 0, 0, 1, 0, sides}};
    const sskin_parameter_table table = {"thing", rows, 2};
    double values[2], side = 0;
    sskin_parameters_reset(&table, values);
    ASSERT_FAILS(sskin_parameters_set(&table, values, "length", 0), SSKIN_INVALID, "(0, 2] m");
    ASSERT_FAILS(sskin_parameters_set(&table, values, "length", NAN), SSKIN_INVALID, "is nan");
    ASSERT_FAILS(sskin_parameters_set(&table, values, "side", 0.5), SSKIN_INVALID, "left, right");
    ASSERT_FAILS(sskin_parameters_set(&table, values, "size", 1), SSKIN_UNKNOWN_NAME, "'size'");
    ck_assert(values[0] == 1 && values[1] == 0);
    ASSERT_OK(sskin_parameter_parse(&rows[1], "right", &side));
    ck_assert(side == 1);
}

static sskin_status count_visit(void *visits, size_t index) {
    ((int *)visits)[index]++;
    return index == 700 ? SSKIN_FAIL(SSKIN_NUMERIC, "task %zu failed", index) : SSKIN_OK;
}

START_TEST(threads_run_each_task_once_and_pass_failure_on) {
    int visits[1000] = {0};
    ASSERT_OK(sskin_parallel_for(700, 4, count_visit, visits));
    for (int i = 0; i < 1000; i++)
        ck_assert_int_eq(visits[i], i < 700);
    ASSERT_FAILS(sskin_parallel_for(1000, 4, count_visit, visits), SSKIN_NUMERIC, "task 700");
    ASSERT_FAILS(sskin_parallel_for(1, 5000, count_visit, visits), SSKIN_LIMIT, "threads");
}

static sskin_status work_until_stopped(void *unused, size_t index) {
    (void)unused;
    (void)index;
    for (;;)
        SSKIN_TRY(sskin_progress(0.5));
}

static int stop_at_third_report(void *reports, double done) {
    ck_assert(done >= 0 && done <= 1);
    return ++*(int *)reports >= 3;
}

START_TEST(the_progress_function_stops_every_thread) {
    int reports = 0;
    sskin_set_progress(stop_at_third_report, &reports);
    ASSERT_FAILS(sskin_parallel_for(8, 3, work_until_stopped, NULL), SSKIN_INTERRUPTED, "");
    sskin_set_progress(NULL, NULL);
    ck_assert_int_eq(reports, 3);
}

START_TEST(sorting_is_stable) {
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    for (size_t count = 0; count < 70; count++) {
        double keys[70], items[70][2];
        for (size_t i = 0; i < count; i++) {
            items[i][0] = keys[i] = floor(5 * sskin_random_uniform(&random));
            items[i][1] = (double)i;
        }
        ASSERT_OK(sskin_sort(items, count, sizeof *items, sskin_double_before, NULL));
        size_t next = 0;
        for (int key = 0; key < 5; key++)
            for (size_t i = 0; i < count; i++)
                if (keys[i] == key)
                    ASSERT_NEAR(items[next++][1], (double)i, 0);
    }
}

/* 1 to 5 have a variance of 2.5. The offset would wipe that out of a plain sum of squares. */
START_TEST(a_mean_is_the_same_in_batches) {
    const double values[] = {NAN, 1e9 + 1, 1e9 + 2, 1e9 + 3, NAN, 1e9 + 4, 1e9 + 5};
    sskin_mean whole = {0}, parts = {0};
    ASSERT_OK(sskin_mean_add(&whole, values, 7));
    ck_assert(whole.count == 5 && whole.mean == 1e9 + 3);
    ck_assert_double_eq_tol(whole.error, sqrt(2.5 / 5), 1e-12);

    ASSERT_OK(sskin_mean_add(&parts, values, 1));
    ck_assert(parts.count == 0 && isnan(parts.mean));
    ASSERT_OK(sskin_mean_add(&parts, values + 1, 1));
    ck_assert(parts.mean == values[1] && isnan(parts.error));
    ASSERT_OK(sskin_mean_add(&parts, values + 2, 5));
    ck_assert(parts.mean == whole.mean && parts.error == whole.error);
    ck_assert_int_eq(sskin_mean_add(&parts, NULL, 1), SSKIN_INVALID);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, philox_gives_its_known_answers);
    tcase_add_test(tests, normal_numbers_have_their_moments);
    tcase_add_test(tests, parameters_refuse_by_name);
    tcase_add_test(tests, threads_run_each_task_once_and_pass_failure_on);
    tcase_add_test(tests, the_progress_function_stops_every_thread);
    tcase_add_test(tests, a_mean_is_the_same_in_batches);
    tcase_add_test(tests, sorting_is_stable);
}
