#include "core/clock.h"
#include "core/random.h"
#include "support/suite.h"

#include <sskin/analysis.h>

#include <gsl/gsl_sort_double.h>
#include <stdio.h>

enum { FRAMES = 6000 };

static const double rates[] = {10, 30, 30000.0 / 1001, 100, 120, 120.0 / 7, 240, 360};
static const char *const formats[] = {"%.17g", "%.6f", "%.3f", "%g"};

static double printed(const char *format, double value) {
    char text[64];
    snprintf(text, sizeof text, format, value);
    return strtod(text, NULL);
}

/* Every sample must get its true frame, with any rounding, origin and loss. */
START_TEST(rounded_grids_give_their_exact_step) {
    static double time[FRAMES], frame[FRAMES];
    const double rate = rates[_i], origins[] = {0, 12.3456789, 1.7e9}, losses[] = {0, 0.2, 0.6};
    sskin_random random = sskin_random_stream(3, (uint64_t)_i, SSKIN_STREAM_TESTS);
    for (size_t format = 0; format < COUNT(formats); format++)
        for (size_t origin = 0; origin < (format == 3 ? 2 : 3); origin++)
            for (size_t loss = 0; loss < COUNT(losses); loss++) {
                size_t count = 0;
                for (size_t i = 0; i < FRAMES; i++)
                    if (sskin_random_uniform(&random) >= losses[loss] &&
                        !(loss && i > 40 && i < 2000)) {
                        frame[count] = (double)i;
                        time[count++] =
                            printed(formats[format], origins[origin] + (double)i / rate);
                    }
                sskin_clock clock;
                ASSERT_OK(sskin_clock_read(time, count, &clock));
                ck_assert_msg(clock.grid.on_grid &&
                                  fabs(clock.grid.step * rate - 1) < (_i == 2 ? 1e-5 : 1e-15),
                              "format %zu, origin %zu, loss %zu: rate %.17g", format, origin, loss,
                              1 / clock.grid.step);
                for (size_t i = 0; i < count; i++) {
                    ASSERT_NEAR(sskin_clock_tick(&clock, i), frame[i] - frame[0], 0);
                    ASSERT_NEAR((double)sskin_clock_frame(&clock, i), frame[i] - frame[0], 0);
                }
                sskin_clock_release(&clock);
            }
}
END_TEST

static void expect_step(const double *time, size_t count, double expected, int grid) {
    double step = 0;
    int on_grid = -1;
    ASSERT_OK(sskin_time_step(time, count, &step, &on_grid));
    ASSERT_RELATIVE(step, expected, 1e-12);
    ck_assert_int_eq(on_grid, grid);
}

START_TEST(short_grids) {
    expect_step((double[]){0, 1, 4}, 3, 1, 1);
    expect_step((double[]){0, 2, 5}, 3, 1, 1);
    expect_step((double[]){0, 1, 50, 200}, 4, 1, 1);
    expect_step((double[]){0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 25}, 11, 1, 1);
    expect_step((double[]){0, 10, 30, 40}, 4, 10, 1);
    expect_step((double[]){0, 0.1, 0.4}, 3, 0.1, 1);
    expect_step((double[]){0, 0.5, 1.5}, 3, 0.5, 1);
    expect_step((double[]){0, 0.008333, 0.016667}, 3, 1.0 / 120, 1);
    expect_step((double[]){0, 0.008, 0.017, 0.025, 0.033}, 5, 1.0 / 120, 1);
    expect_step((double[]){0, 0.016667, 0.041667, 0.058333}, 4, 1.0 / 120, 1);
    expect_step((double[]){0, 1e-20, 3e-20}, 3, 1e-20, 1);
    expect_step((double[]){0, 1e50, 3e50}, 3, 1e50, 1);
}
END_TEST

START_TEST(sums_floats_and_whole_milliseconds_are_grids) {
    static double summed[FRAMES], single[FRAMES], whole[FRAMES];
    for (size_t i = 1; i < FRAMES; i++) {
        summed[i] = summed[i - 1] + 0.1;
        single[i] = (float)((double)i / 120);
        whole[i] = rint((double)i * 1000 / 30);
    }
    expect_step(summed, FRAMES, 0.1, 1);
    expect_step(single, FRAMES, 1.0 / 120, 1);
    expect_step(whole, FRAMES, 1000.0 / 30, 1);
}
END_TEST

START_TEST(uneven_times_take_the_median_step) {
    static double time[FRAMES], gap[FRAMES - 1];
    sskin_random random = sskin_random_stream(4, 0, SSKIN_STREAM_TESTS);
    for (int kind = 0; kind < 3; kind++) {
        double clock = 0;
        for (size_t i = 1; i < FRAMES; i++) {
            const double draw = sskin_random_uniform(&random);
            clock = kind == 0   ? 0.1 * ((double)i + 0.2 * draw)
                    : kind == 1 ? clock + 0.05 + 0.1 * draw
                                : clock + 0.001 - 0.1 * log1p(-draw);
            time[i] = fmax(printed(formats[_i], clock), time[i - 1] + 0.001);
            gap[i - 1] = time[i] - time[i - 1];
        }
        gsl_sort(gap, 1, COUNT(gap));
        expect_step(time, FRAMES, gap[COUNT(gap) / 2], 0);
    }
    expect_step((double[]){0, 1, 1.000001, 2.000001, 3.000001, 4.000001}, 6, 1, 0);
    expect_step((double[]){0, 0.9, 2.2, 3.1, 4.4, 5.4}, 6, 1, 0);
}
END_TEST

START_TEST(bad_times_are_named) {
    ASSERT_FAILS(sskin_time_step(NULL, 2, NULL, NULL), SSKIN_INVALID, "time");
    ASSERT_FAILS(sskin_time_step((double[]){0}, 1, NULL, NULL), SSKIN_INVALID, "at least 2");
    ASSERT_FAILS(sskin_time_step((double[]){0, 1, 1}, 3, NULL, NULL), SSKIN_INVALID, "row 2");
    ASSERT_FAILS(sskin_time_step((double[]){0, 1e300}, 2, NULL, NULL), SSKIN_INVALID, "row 1");
    ASSERT_FAILS(sskin_time_step((double[]){-1e60, 0, 1}, 3, NULL, NULL), SSKIN_INVALID,
                 "shortest step of time is 1;");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, rounded_grids_give_their_exact_step, 0, COUNT(rates));
    tcase_add_test(tests, short_grids);
    tcase_add_test(tests, sums_floats_and_whole_milliseconds_are_grids);
    tcase_add_loop_test(tests, uneven_times_take_the_median_step, 0, 3);
    tcase_add_test(tests, bad_times_are_named);
}
