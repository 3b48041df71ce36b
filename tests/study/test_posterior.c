/* The calibration's errors, with a known formula in place of the arena. Only the first of the two
 * parameters has any effect. */
#include "core/random.h"
#include "study/calibrate/posterior.h"
#include "support/suite.h"

enum { AXES = 2, TAKES = 3, STATISTICS = 10, RUNS = 120, CASES = 100 };

/* Each take has its own level, and the noise is partly common to all statistics, as an MSD's is. */
static void draw_trial(sskin_random *random, size_t take, double u, double *values) {
    const double common = 0.2 * sskin_random_normal(random);
    for (size_t k = 0; k < STATISTICS; k++)
        values[k] = (double)take + sin((double)k) * u + common + 0.2 * sskin_random_normal(random);
}

/* The means of `trials` of each take. `misfit` shifts each statistic, as wrong physics would. */
static void measure(sskin_random *random, double u, size_t trials, double misfit,
                    double measured[TAKES][STATISTICS]) {
    double values[STATISTICS];
    for (size_t i = 0; i < TAKES * trials; i++) {
        draw_trial(random, i % TAKES, u, values);
        for (size_t k = 0; k < STATISTICS; k++)
            measured[i % TAKES][k] += values[k] / (double)trials;
    }

    for (size_t k = 0; k < STATISTICS; k++) {
        const double shift = misfit * sskin_random_normal(random);
        for (size_t take = 0; take < TAKES; take++)
            measured[take][k] += shift;
    }
}

static sskin_posterior infer(sskin_random *random, double truth, size_t trials, double misfit) {
    double measured[TAKES][STATISTICS] = {0}, u[RUNS][AXES], gaps[RUNS][STATISTICS];
    size_t take[RUNS];
    measure(random, truth, trials, misfit, measured);

    for (size_t r = 0; r < RUNS; r++) {
        take[r] = r % TAKES;
        for (size_t a = 0; a < AXES; a++)
            u[r][a] = 2 * sskin_random_uniform(random) - 1;
        draw_trial(random, take[r], u[r][0], gaps[r]);
        for (size_t k = 0; k < STATISTICS; k++)
            gaps[r][k] -= measured[take[r]][k];
    }

    sskin_statistic statistics[STATISTICS];
    for (int k = 0; k < STATISTICS; k++)
        statistics[k] = (sskin_statistic){.kind = k, .size = 1};
    sskin_block block = {PART_TAKES, 0, STATISTICS, STATISTICS, (double)(TAKES * trials)};
    sskin_evidence evidence = {AXES, STATISTICS, 1,  statistics, &block,
                               RUNS, TAKES,      *u, *gaps,      take};

    sskin_posterior found;
    ASSERT_OK(sskin_find_posterior(&evidence, false, &found));
    return found;
}

typedef struct {
    double z, error, idle_error, misfit; /* root mean squares */
    int rejected;
} record;

static record many_cases(size_t trials, double misfit) {
    record all = {0};
    for (uint64_t seed = 0; seed < CASES; seed++) {
        sskin_random random = sskin_random_stream(seed, 0, SSKIN_STREAM_TESTS);
        const double truth = 1.6 * sskin_random_uniform(&random) - 0.8;
        const sskin_posterior found = infer(&random, truth, trials, misfit);

        all.z += pow(found.u[0] - truth, 2) / found.covariance[0] / CASES;
        all.error += found.covariance[0] / CASES;
        all.idle_error += found.covariance[AXES + 1] / CASES;
        all.misfit += pow(found.misfit, 2) / CASES;
        all.rejected += found.p_value < REJECTED;
    }
    return (record){sqrt(all.z), sqrt(all.error), sqrt(all.idle_error), sqrt(all.misfit),
                    all.rejected};
}

/* The root mean square of 100 normal deviates is 1 +- 0.07. The slopes' squares sum to 4.7, so with
 * endless runs three trials would give an error of 0.2 / sqrt(3 * 4.7) = 0.053. */
START_TEST(errors_and_p_values_are_honest) {
    const record all = many_cases(1, 0);
    ASSERT_NEAR(all.z, 1, 0.25);
    ASSERT_NEAR(all.error, 0.06, 0.01);
    ck_assert_int_le(all.rejected, 5);
}

/* With many trials the runs' own noise is what limits the fit. */
START_TEST(the_runs_noise_is_not_taken_for_information) {
    const record all = many_cases(100, 0);
    ck_assert_double_lt(all.z, 1.25);
    ck_assert_double_lt(all.error, 0.03);
    ck_assert_double_gt(all.idle_error, 0.9 * PRIOR_ERROR);
}

START_TEST(wrong_physics_is_noticed_and_widens_the_errors) {
    const record all = many_cases(1, 0.5);
    ck_assert_int_ge(all.rejected, 95);
    ASSERT_NEAR(all.misfit, 0.5, 0.1);
    ASSERT_NEAR(all.z, 1, 0.3);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, errors_and_p_values_are_honest);
    tcase_add_test(tests, the_runs_noise_is_not_taken_for_information);
    tcase_add_test(tests, wrong_physics_is_noticed_and_widens_the_errors);
}
