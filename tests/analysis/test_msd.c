#include "analysis/msd.h"
#include "core/cpu.h"
#include "core/random.h"
#include "support/suite.h"

#include <string.h>

enum { SAMPLES = 1500 };

typedef struct {
    size_t count;
    double *lag, *value, *about_mean;
    uint64_t *pairs;
    int binned;
} curve;

static curve measure(const double *xy, const double *time, const size_t *lengths, size_t tracks,
                     double step, double max_lag) {
    sskin_msd *msd = NULL;
    ASSERT_OK(sskin_msd_new(xy, time, lengths, tracks, step, max_lag, &msd));
    const size_t count = sskin_msd_lag_count(msd);
    double *room = calloc(4 * count + 1, sizeof *room);
    const curve found = {count,
                         room,
                         room + count,
                         room + 2 * count,
                         (uint64_t *)(room + 3 * count),
                         sskin_msd_is_binned(msd)};
    ASSERT_OK(sskin_msd_values(msd, found.lag, found.value, found.about_mean, found.pairs));
    sskin_msd_free(msd);
    return found;
}

/* Frees the curve. Expects lags 1, 2, ...; NaN where there is no pair. */
static void expect(curve found, const double *value, const uint64_t *pairs, size_t count) {
    ck_assert_uint_eq(found.count, count);
    ck_assert(!found.binned);
    for (size_t i = 0; i < count; i++) {
        ASSERT_NEAR(found.lag[i], (double)i + 1, 0);
        ck_assert_uint_eq(found.pairs[i], pairs[i]);
        if (pairs[i] == 0)
            ck_assert(isnan(found.value[i]) && isnan(found.about_mean[i]));
        else
            ASSERT_RELATIVE(found.value[i], value[i], 1e-15);
    }
    free(found.lag);
}

START_TEST(a_lag_with_no_pair_is_undefined) {
    expect(measure((double[]){0, 0, 1, 0, 4, 0}, (double[]){0, 1, 4}, &(size_t){3}, 1, 0, 0),
           (double[]){1, NAN, 9, 16}, (uint64_t[]){1, 0, 1, 1}, 4);
}
END_TEST

START_TEST(a_lost_sample_keeps_its_place) {
    expect(measure((double[]){0, 0, 1, 0, NAN, 0, 3, 0, 4, 0}, NULL, &(size_t){5}, 1, 0, 0),
           (double[]){1, 4, 9, 16}, (uint64_t[]){2, 1, 2, 1}, 4);
}
END_TEST

START_TEST(an_offset_costs_no_digits) {
    expect(measure((double[]){1e8, 0, 1e8 + 1, 0, 1e8 + 2, 0, 1e8 + 3, 0}, NULL, &(size_t){4}, 1, 0,
                   0),
           (double[]){1, 4, 9}, (uint64_t[]){3, 2, 1}, 3);
}
END_TEST

START_TEST(ensembles_weight_by_pairs) {
    const double xy[] = {0, 0, 1, 0, 2, 0, 0, 0, 3, 0}, own_origins[] = {5, 6, 7, 0.25, 1.25};
    expect(measure(xy, _i ? own_origins : NULL, (size_t[]){3, 0, 2}, 3, 0, 0),
           (double[]){11.0 / 3, 4}, (uint64_t[]){3, 1}, 2);
}
END_TEST

START_TEST(rows_may_come_in_any_order) {
    expect(measure((double[]){4, 0, 0, 0, 1, 0}, (double[]){4, 0, 1}, &(size_t){3}, 1, 0, 0),
           (double[]){1, NAN, 9, 16}, (uint64_t[]){1, 0, 1, 1}, 4);
}
END_TEST

START_TEST(a_repeated_time_names_its_rows) {
    const double xy[10] = {0}, time[] = {0, 2, 1, 3, 2};
    sskin_msd *msd = NULL;
    ASSERT_FAILS(sskin_msd_new(xy, time, &(size_t){5}, 1, 0, 0, &msd), SSKIN_INVALID,
                 "time 2 comes twice, in row 1 and row 4");
    ASSERT_FAILS(sskin_msd_new(xy, time, (size_t[]){1, 4}, 2, 0, 0, &msd), SSKIN_INVALID,
                 "track 1: the time 2 comes twice, in row 0 and row 3");
    ck_assert_ptr_null(msd);
}
END_TEST

typedef enum {
    WALK,
    DRIFT,
    CIRCLE,
    STILL,
    PERIODIC,
    GLITCH,
    GLITCHES,
    BURST,
    JUMP,
    TINY,
    SHAPES
} shape;

/* A share of the samples are lost, but for the one in the middle. */
static void make_track(shape kind, const double *time, size_t count, double loss, double *xy) {
    sskin_random random = sskin_random_stream(1, kind, SSKIN_STREAM_TESTS);
    double x = 0, y = 0;
    for (size_t i = 0; i < count; i++) {
        x += sskin_random_normal(&random);
        y += sskin_random_normal(&random);
        const double angle = 5 * time[i] / (double)count;
        const double choices[SHAPES][2] = {
            [WALK] = {x, y},
            [DRIFT] = {1e8 + x + 30 * time[i], -1e7 + y},
            [CIRCLE] = {cos(angle), sin(angle)},
            [STILL] = {0.1, 0.7},
            [PERIODIC] = {0.1 * (double)(i % 7), 0.3},
            [GLITCH] = {i == count / 2 ? 1e9 : x, y},
            [GLITCHES] = {i % 400 < 2 ? -1e7 : x, y + 50 * time[i]},
            [BURST] = {x, i >= count / 2 && i < count / 2 + 50 ? 1e8 : y},
            [JUMP] = {x + (i > count / 2 ? 1e8 : 0), y},
            [TINY] = {1e-100 * x, 1e-100 * y}};
        const bool lost = sskin_random_uniform(&random) < loss && i != count / 2;
        xy[2 * i] = lost ? (double)NAN : choices[kind][0];
        xy[2 * i + 1] = choices[kind][1];
    }
}

typedef struct {
    double pairs, x, y, squares, scatter;
} plain_sums;

/* By lag, from 0, over all pairs within tracks of `length` samples. */
static const plain_sums *sum_all_pairs(const double *xy, const double *time, double step,
                                       size_t length) {
    static plain_sums sums[4 * SAMPLES];
    memset(sums, 0, sizeof sums);

    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < SAMPLES; i++)
            for (size_t j = i + 1; j % length != 0; j++) {
                double dx = xy[2 * j] - xy[2 * i], dy = xy[2 * j + 1] - xy[2 * i + 1];
                plain_sums *sum = &sums[(int)((time[j] - time[i]) / step + 0.5)];
                if (isnan(dx + dy))
                    continue;

                if (pass == 0) {
                    sum->pairs++;
                    sum->x += dx;
                    sum->y += dy;
                    sum->squares += dx * dx + dy * dy;
                } else {
                    dx -= sum->x / sum->pairs;
                    dy -= sum->y / sum->pairs;
                    sum->scatter += dx * dx + dy * dy;
                }
            }
    return sums;
}

/* Frees the curve. */
static void compare(curve found, const plain_sums *sums) {
    ck_assert_uint_gt(found.count, 0);

    for (size_t i = 0; i < found.count; i++) {
        const double pairs = sums[i + 1].pairs, variance = sums[i + 1].scatter / pairs;
        ASSERT_NEAR((double)found.pairs[i], pairs, 0);
        if (pairs > 0) {
            ASSERT_RELATIVE(found.value[i], sums[i + 1].squares / pairs, 1e-9);
            ASSERT_NEAR(found.about_mean[i], variance, 1e-8 * variance + 1e-20 * found.value[i]);
        }
    }
    free(found.lag);
}

/* Few lags are summed directly. Many take one kind of correlation if the track is whole, and the
 * other if not. */
START_TEST(grids_match_the_direct_sum) {
    static double xy[2 * SAMPLES], time[SAMPLES];
    const double losses[] = {0, 0.002, 0.2}, max_lags[] = {1, 40, 400, 0};

    for (size_t hole = 0; hole <= 77; hole += 77)
        for (size_t loss = 0; loss < COUNT(losses); loss++) {
            for (size_t i = 0; i < SAMPLES; i++)
                time[i] = (double)(i + (i > 400 ? hole : 0));
            make_track((shape)_i, time, SAMPLES, losses[loss], xy);
            const plain_sums *sums = sum_all_pairs(xy, time, 1, SAMPLES);

            for (sskin_path path = 0; path < SSKIN_PATH_COUNT; path++)
                for (size_t k = 0; k < COUNT(max_lags); k++) {
                    sskin_cpu_limit(path);
                    const curve found = measure(xy, time, &(size_t){SAMPLES}, 1, 0, max_lags[k]);
                    ck_assert_uint_eq(found.count,
                                      max_lags[k] > 0 ? (size_t)max_lags[k] : SAMPLES + hole - 1);
                    compare(found, sums);
                }
        }
}
END_TEST

START_TEST(short_tracks_match_the_direct_sum) {
    static double xy[2 * SAMPLES], time[SAMPLES];
    static size_t lengths[SAMPLES];
    const size_t choices[] = {2, 3, 20, 25, 100, 500, 750};
    sskin_cpu_limit((sskin_path)_i);

    for (size_t i = 0; i < SAMPLES; i++)
        time[i] = (double)i;

    for (shape kind = 0; kind < SHAPES; kind++)
        for (size_t k = 0; k < COUNT(choices); k++) {
            const size_t length = choices[k], tracks = SAMPLES / length;
            for (size_t track = 0; track < tracks; track++)
                lengths[track] = length;
            const bool loses = (kind + k) % 2;
            make_track(kind, time, SAMPLES, loses ? 0.05 : 0, xy);
            if (loses)
                xy[101] = NAN; /* a y alone */

            const plain_sums *sums = sum_all_pairs(xy, time, 1, length);
            compare(measure(xy, NULL, lengths, tracks, 0, 0), sums);
            compare(measure(xy, time, lengths, tracks, 0, 0), sums);
        }
}
END_TEST

START_TEST(uneven_times_match_the_direct_sum) {
    static double xy[2 * SAMPLES], time[SAMPLES];
    static sskin_displacements sums[2 * SAMPLES];
    sskin_random random = sskin_random_stream(2, 0, SSKIN_STREAM_TESTS);
    for (size_t i = 1; i < SAMPLES; i++)
        time[i] = time[i - 1] - log1p(-sskin_random_uniform(&random));
    make_track((shape)_i, time, SAMPLES, 0.2, xy);
    curve found = measure(xy, time, &(size_t){SAMPLES}, 1, 0, 0);
    ck_assert(found.binned);
    ASSERT_NEAR(found.lag[0], log(2), 0.08);
    compare(found, sum_all_pairs(xy, time, found.lag[0], SAMPLES));

    /* So short a track goes pair by pair unless the transforms are asked for. */
    found = measure(xy, time, &(size_t){SAMPLES}, 1, 1, _i % 2 && _i < BURST ? 300 : 0);
    const sskin_track track = {time, xy, SAMPLES, 1};
    for (size_t i = 0; i < COUNT(sums); i++)
        sums[i] = (sskin_displacements){0};
    ASSERT_OK(
        sskin_msd_add_correlated(track, _i == BURST || _i == JUMP ? 2 : 7, 1, found.count, sums));
    for (size_t i = 0; i < found.count; i++) {
        found.pairs[i] = (uint64_t)sums[i].pairs;
        found.about_mean[i] = sums[i].scatter / sums[i].pairs;
        found.value[i] = found.about_mean[i] + sums[i].x * sums[i].x + sums[i].y * sums[i].y;
    }
    compare(found, sum_all_pairs(xy, time, 1, SAMPLES));
}
END_TEST

/* Lags from the shortest to the longest; validate_analysis.py checks every one. */
START_TEST(a_long_track_keeps_its_digits) {
    const shape kinds[] = {DRIFT, CIRCLE, GLITCH, BURST, JUMP};
    const size_t count = 144000;
    double *time = malloc(3 * count * sizeof *time), *xy = time + count;
    for (size_t i = 0; i < count; i++)
        time[i] = (double)i;
    make_track(kinds[_i / 2], time, count, _i % 2 ? 0.2 : 0, xy);
    const curve found = measure(xy, NULL, &count, 1, 0, 0);
    for (size_t lag = 1; lag < count;
         lag += lag < count / 2 ? lag / 4 + 1 : (count - lag) / 4 + 1) {
        double pairs = 0, squares = 0;
        for (size_t i = 0; i + lag < count; i++) {
            const double dx = xy[2 * (i + lag)] - xy[2 * i];
            const double dy = xy[2 * (i + lag) + 1] - xy[2 * i + 1];
            if (!isnan(dx))
                pairs++, squares += dx * dx + dy * dy;
        }
        ASSERT_NEAR((double)found.pairs[lag - 1], pairs, 0);
        if (pairs > 0)
            ASSERT_RELATIVE(found.value[lag - 1], squares / pairs, 1e-9);
    }
    free(found.lag);
    free(time);
}
END_TEST

START_TEST(slopes_of_a_broken_power_law) {
    double lag[200], value[200], slope[200], exponent = 0, range[2];
    for (size_t i = 0; i < COUNT(lag); i++) {
        lag[i] = 0.1 * (double)(i + 1);
        value[i] = i < 12 ? lag[i] * lag[i] : 7 * sqrt(lag[i]);
    }
    value[50] = NAN, value[60] = 0;
    ASSERT_OK(sskin_msd_exponent(lag, value, 200, 1.2, 15, &exponent, range));
    ASSERT_NEAR(exponent, 0.5, 1e-13);
    ck_assert(range[0] == lag[12] && range[1] == lag[148]);
    ASSERT_OK(sskin_msd_local_slope(lag, value, 200, 2, slope));
    for (size_t i = 0; i < COUNT(lag); i++)
        if (i < 6 || i > 23)
            ASSERT_NEAR(slope[i], i < 6 ? 2 : 0.5, 1e-11);
    ASSERT_FAILS(sskin_msd_exponent(lag, value, 13, 1.2, 15, &exponent, NULL), SSKIN_NO_SOLUTION,
                 "there are 1");
    ASSERT_FAILS(sskin_msd_exponent(lag, value, 200, 3, 2, &exponent, NULL), SSKIN_INVALID,
                 "max_lag is 2");
    ASSERT_FAILS(sskin_msd_exponent(value, lag, 200, 1, 2, &exponent, NULL), SSKIN_INVALID,
                 "row 50");
    ASSERT_FAILS(sskin_msd_local_slope(lag, value, 200, 1, slope), SSKIN_INVALID, "factor is 1");
}
END_TEST

START_TEST(bad_input_is_named) {
    const double xy[] = {0, 0, 1, 0, 2, 0};
    const size_t three = 3;
    sskin_msd *msd = NULL;
    ASSERT_FAILS(sskin_msd_new(NULL, NULL, &three, 1, 0, 0, &msd), SSKIN_INVALID, "xy is a null");
    ASSERT_FAILS(sskin_msd_new(xy, NULL, &three, 0, 0, 0, &msd), SSKIN_INVALID, "0 samples");
    ASSERT_FAILS(sskin_msd_new(xy, NULL, (size_t[]){SIZE_MAX, 4}, 2, 0, 0, &msd), SSKIN_LIMIT,
                 "1e9");
    ASSERT_FAILS(sskin_msd_new((double[]){0, 0, 0, INFINITY, 0, 0}, NULL, &three, 1, 0, 0, &msd),
                 SSKIN_INVALID, "in row 1");
    ASSERT_FAILS(sskin_msd_new(xy, (double[]){0, 1, NAN}, &three, 1, 0, 0, &msd), SSKIN_INVALID,
                 "row 2");
    ASSERT_FAILS(sskin_msd_new(xy, (double[]){0, 5e-324, 1}, &three, 1, 0, 0, &msd), SSKIN_INVALID,
                 "shortest step");
    ASSERT_FAILS(sskin_msd_new(xy, (double[]){0, 1, 2}, &three, 1, 1e-20, 0, &msd), SSKIN_LIMIT,
                 "max_lag");
    ASSERT_FAILS(sskin_msd_new(xy, NULL, &three, 1, -1, 0, &msd), SSKIN_INVALID, "step is -1");
    ASSERT_FAILS(sskin_msd_new(xy, NULL, &three, 1, 0, NAN, &msd), SSKIN_INVALID, "max_lag is nan");
    ASSERT_FAILS(sskin_msd_values(NULL, NULL, NULL, NULL, NULL), SSKIN_INVALID, "msd");
    ck_assert_uint_eq(sskin_msd_lag_count(NULL), 0);
    expect(measure(xy, xy, &(size_t){1}, 1, 0, 0), NULL, NULL, 0);
    expect(measure((double[8]){0, 0, 1, 0, 2, 0}, (double[]){0, 1, 2, 1e12}, &(size_t){4}, 1, 0, 2),
           (double[]){1, 4}, (uint64_t[]){2, 1}, 2);
}
END_TEST

static int stop(void *user, double done) {
    (void)user, (void)done;
    return 1;
}

START_TEST(it_can_be_interrupted) {
    sskin_msd *msd = NULL;
    sskin_set_progress(stop, NULL);
    ASSERT_FAILS(sskin_msd_new((double[4]){0}, NULL, &(size_t){2}, 1, 0, 0, &msd),
                 SSKIN_INTERRUPTED, "");
    sskin_set_progress(NULL, NULL);
    ck_assert_ptr_null(msd);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_lag_with_no_pair_is_undefined);
    tcase_add_test(tests, a_lost_sample_keeps_its_place);
    tcase_add_test(tests, an_offset_costs_no_digits);
    tcase_add_loop_test(tests, ensembles_weight_by_pairs, 0, 2);
    tcase_add_test(tests, rows_may_come_in_any_order);
    tcase_add_test(tests, a_repeated_time_names_its_rows);
    tcase_add_loop_test(tests, grids_match_the_direct_sum, 0, SHAPES);
    tcase_add_loop_test(tests, short_tracks_match_the_direct_sum, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, uneven_times_match_the_direct_sum, 0, SHAPES);
    tcase_add_loop_test(tests, a_long_track_keeps_its_digits, 0, 10);
    tcase_add_test(tests, slopes_of_a_broken_power_law);
    tcase_add_test(tests, bad_input_is_named);
    tcase_add_test(tests, it_can_be_interrupted);
}
