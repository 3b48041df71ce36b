/* Errors over a calibration, on made-up trials whose two variances are known. */
#include "core/random.h"
#include "numeric/distributions.h"
#include "study/prediction.h"
#include "study/runner.h"
#include "support/suite.h"

/* Arenas differ by `calibration` about 0, and the trials of one arena by 1. */
static sskin_prediction predict(sskin_random *random, double calibration, size_t trials) {
    sskin_sample sample = {0};
    double arena = 0;
    for (size_t i = 0; i < trials; i++) {
        if (i % SSKIN_TRIALS_PER_DRAW == 0)
            arena = calibration * sskin_random_normal(random);
        sskin_sample_add(&sample, i, arena + sskin_random_normal(random));
    }
    return sskin_predict(&sample, true);
}

START_TEST(many_trials_tell_the_two_variances_apart) {
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    const sskin_prediction found = predict(&random, 0.7, 40000);
    ASSERT_NEAR(found.sd, 1, 0.02);
    ASSERT_NEAR(found.calibration, 0.7, 0.03);
    ASSERT_RELATIVE(found.simulation, sqrt((0.49 + 0.25) / 10000), 0.03);
}
END_TEST

/* The real arena is one more draw. The standard error of the share is 0.4%. */
START_TEST(intervals_hold_the_real_arena) {
    enum { CASES = 4000 };
    const double calibration = (double[]){0, 0.2, 0.4, 0.7, 1, 5}[_i / 2];
    sskin_random random = sskin_random_stream(1, (uint64_t)_i, SSKIN_STREAM_TESTS);

    double held = 0;
    for (size_t i = 0; i < CASES; i++) {
        const sskin_prediction found = predict(&random, calibration, _i % 2 ? 40 : 10);
        const double truth = calibration * sskin_random_normal(&random);
        held += fabs(found.mean - truth) <= SSKIN_Z_95 * sskin_stated(&found, found.error);
    }
    ck_assert_double_ge(held / CASES, 0.91);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, many_trials_tell_the_two_variances_apart);
    tcase_add_loop_test(tests, intervals_hold_the_real_arena, 0, 12);
}
