/* The search's intervals, on a known curve with known noise. */
#include "core/random.h"
#include "study/sweep/curve.h"
#include "support/suite.h"

enum { MASSES = 9, EACH = 40, CASES = 150 };

static const double PEAK_MASS = 0.1, PEAK_DRIFT = -3e-4, SPREAD = 2e-4;

static double true_drift(double mass) {
    return PEAK_DRIFT * exp(-pow(log(mass / PEAK_MASS), 2));
}

static const sskin_curve *noisy_curve(uint64_t seed) {
    static sskin_curve curve;
    sskin_random random = sskin_random_stream(seed, 0, SSKIN_STREAM_TESTS);
    sskin_point points[MASSES];

    for (size_t i = 0; i < MASSES; i++) {
        const double mass = 0.01 * pow(1.55, (double)i);
        const double mean = true_drift(mass) + SPREAD / sqrt(EACH) * sskin_random_normal(&random);
        points[i] =
            (sskin_point){.mass = mass, .along.all = {EACH, mean, SPREAD * SPREAD * (EACH - 1)}};
    }

    const sskin_series series = {.points = points, .count = MASSES};
    sskin_curve_lay_out(&curve, &series, MASSES);
    ck_assert(sskin_curve_fit(&curve, &series));
    return &curve;
}

static bool covers(const sskin_curve *curve, const sskin_answers *answers, double mass) {
    for (size_t i = 0; i < answers->count; i++)
        if (curve->mass[answers->answer[i].first] <= mass &&
            mass <= curve->mass[answers->answer[i].last])
            return true;
    return false;
}

/* At 95%, fewer than 134 of 150 has a chance of 1 in 1000. */
START_TEST(intervals_cover_the_truth_and_are_narrow) {
    const double crossing = PEAK_MASS * exp(-sqrt(log(2)));
    int crossings = 0, peaks = 0, narrow = 0;

    for (uint64_t seed = 0; seed < CASES; seed++) {
        const sskin_curve *curve = noisy_curve(seed);
        const sskin_answers half = sskin_curve_answer(curve, SSKIN_GOAL_DRIFT, PEAK_DRIFT / 2);
        const sskin_answers peak = sskin_curve_answer(curve, SSKIN_GOAL_FASTEST_AWAY, 0);
        crossings += covers(curve, &half, crossing);
        peaks += covers(curve, &peak, PEAK_MASS);

        const sskin_answer *first = &half.answer[0];
        narrow += first->found && curve->mass[first->last] < 2 * curve->mass[first->first];
    }

    ck_assert_int_ge(crossings, 134);
    ck_assert_int_ge(peaks, 134);
    ck_assert_int_ge(narrow, CASES / 2);
}

START_TEST(what_does_not_exist_is_not_found) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        const sskin_curve *curve = noisy_curve(seed);
        ck_assert_uint_eq(sskin_curve_answer(curve, SSKIN_GOAL_DRIFT, 2 * PEAK_DRIFT).count, 0);

        /* The errors are too wide to rule out a slow drift of the lightest ring, either way. */
        const sskin_answers toward = sskin_curve_answer(curve, SSKIN_GOAL_FASTEST_TOWARD, 0);
        ck_assert_uint_gt(toward.count, 0);
        for (size_t i = 0; i < toward.count; i++)
            ck_assert(!toward.answer[i].found);
    }
}

/* The lightest ring looks the fastest, but its error is too wide to rule out any other. */
START_TEST(a_ring_that_another_surely_beats_is_ruled_out) {
    static sskin_curve curve;
    const double squares = SPREAD * SPREAD * (EACH - 1);
    sskin_point points[] = {{.mass = 0.01, .along.all = {EACH, 4 * PEAK_DRIFT, 1000 * squares}},
                            {.mass = 0.1, .along.all = {EACH, PEAK_DRIFT, squares}},
                            {.mass = 0.2, .along.all = {EACH, PEAK_DRIFT / 4, squares}},
                            {.mass = 0.3, .along.all = {EACH, 0, squares}}};

    const sskin_series series = {.points = points, .count = 4};
    sskin_curve_lay_out(&curve, &series, 4);
    ck_assert(sskin_curve_fit(&curve, &series));

    const sskin_answers answers = sskin_curve_answer(&curve, SSKIN_GOAL_FASTEST_AWAY, 0);
    ck_assert(covers(&curve, &answers, 0.01) && !answers.answer[0].found);
    ck_assert(!covers(&curve, &answers, 0.3));
}
END_TEST

/* Every point has 1000 draws, whose means differ by SPREAD. */
START_TEST(many_points_do_not_average_the_calibration_away) {
    static sskin_curve curve;
    sskin_point points[MASSES];
    for (size_t i = 0; i < MASSES; i++)
        points[i] = (sskin_point){
            .mass = 0.1 + 0.001 * (double)i,
            .uncertain = true,
            .along = {.all = {4000, PEAK_DRIFT, 4 * 999 * SPREAD * SPREAD}, .draws = 1000}};

    const sskin_series series = {.points = points, .count = MASSES};
    sskin_curve_lay_out(&curve, &series, MASSES);
    ck_assert(sskin_curve_fit(&curve, &series));
    ASSERT_RELATIVE(sskin_process_error(&curve.drift, curve.drift.nodes / 2), SPREAD, 0.01);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, intervals_cover_the_truth_and_are_narrow);
    tcase_add_test(tests, a_ring_that_another_surely_beats_is_ruled_out);
    tcase_add_test(tests, many_points_do_not_average_the_calibration_away);
    tcase_add_test(tests, what_does_not_exist_is_not_found);
}
