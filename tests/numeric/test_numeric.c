#include "core/random.h"
#include "numeric/distributions.h"
#include "numeric/least_squares.h"
#include "numeric/moments.h"
#include "numeric/symmetric.h"
#include "support/suite.h"

#include <gsl/gsl_cdf.h>

START_TEST(moments_keep_a_spread_far_from_zero) {
    sskin_moments moments = {0};
    ck_assert(isnan(sskin_moments_mean(&moments)));
    sskin_moments_add(&moments, 1e9 + 1);
    ck_assert(isnan(sskin_moments_sd(&moments)) && isnan(sskin_moments_error(&moments)));

    sskin_moments_add(&moments, 1e9 + 3);
    sskin_moments_add(&moments, 1e9 + 5);
    ASSERT_NEAR(sskin_moments_mean(&moments), 1e9 + 3, 0);
    ASSERT_NEAR(sskin_moments_sd(&moments), 2, 1e-15);
    ASSERT_NEAR(sskin_moments_error(&moments), 2 / sqrt(3), 1e-15);
}

START_TEST(tails_match_closed_forms_and_survive_anything) {
    ASSERT_RELATIVE(sskin_chi2_tail(7, 2), exp(-3.5), 1e-12);
    ASSERT_RELATIVE(sskin_f_tail(3, 2, 2), 0.25, 1e-12);
    ASSERT_RELATIVE(sskin_student_widening(1) * SSKIN_Z_95, tan(0.475 * M_PI), 1e-12);
    ASSERT_NEAR(sskin_chi2_tail(100900, 100000), sskin_chi2_tail(100901, 100001), 1e-5);
    ck_assert(isnan(sskin_chi2_tail(1, 0)) && isnan(sskin_student_widening(0)));

    const double odd[] = {NAN, -INFINITY, -1, 0, 1e-300, 1, 99000, 1e5, 3e5, 1e9, 1e300, INFINITY};
    for (size_t i = 0; i < COUNT(odd); i++)
        for (size_t j = 0; j < COUNT(odd); j++) {
            ck_assert(!(sskin_chi2_tail(odd[i], odd[j]) > 1));
            ck_assert(!(sskin_f_tail(odd[i], odd[j], odd[i]) > 1));
            ck_assert(!(sskin_student_widening(odd[i]) < 1));
            ck_assert(!(sskin_trials_to_show(odd[i], odd[j], 1 - 1e-15) < 2));
            ck_assert(!(sskin_trials_for_sign(odd[i], odd[j], 0.95) < 1));
        }
}

static double share_shown(double effect, int trials) {
    enum { EXPERIMENTS = 20000 };
    const double critical = gsl_cdf_tdist_Pinv(0.975, trials - 1);
    sskin_random random = sskin_random_stream(1, (uint64_t)trials, SSKIN_STREAM_TESTS);

    double shown = 0;
    for (int i = 0; i < EXPERIMENTS; i++) {
        sskin_moments moments = {0};
        for (int k = 0; k < trials; k++)
            sskin_moments_add(&moments, effect + sskin_random_normal(&random));
        shown += moments.mean > critical * sskin_moments_error(&moments);
    }
    return shown / EXPERIMENTS;
}

/* The shares have a standard error of 0.0015. */
START_TEST(the_trials_to_show_are_the_fewest_with_that_power) {
    const double effects[] = {0.5, 1, 2, 4, 14};
    const int trials = (int)sskin_trials_to_show(-3 * effects[_i], 3, 0.95);
    ck_assert_double_gt(share_shown(effects[_i], trials), 0.945);
    ck_assert_double_lt(share_shown(effects[_i], trials - 1), 0.955);
}

START_TEST(the_power_of_minus_one_is_the_inverse) {
    double inverse[] = {4, 1, 1, 3};
    ASSERT_OK(sskin_symmetric_power(inverse, 2, -1, 0));
    ASSERT_NEAR(inverse[0], 3.0 / 11, 1e-14);
    ASSERT_NEAR(inverse[1], -1.0 / 11, 1e-14);
}

/* Rosenbrock's valley times *context, with a third unknown that has no effect. */
static sskin_status valley(void *context, const double *x, double *residuals, double *slopes) {
    const double scale = *(double *)context;
    residuals[0] = scale * 10 * (x[1] - x[0] * x[0]);
    residuals[1] = scale * (1 - x[0]);

    const double by_x[] = {-20 * x[0], 10, 0, -1, 0, 0};
    for (size_t i = 0; slopes != NULL && i < COUNT(by_x); i++)
        slopes[i] = scale * by_x[i];
    return SSKIN_OK;
}

START_TEST(least_squares_end_at_the_minimum_or_on_the_bound) {
    double scale = _i % 2 ? 1e100 : 1, x[] = {-1.2, 1, 7};
    const double top = _i < 2 ? INFINITY : 0.5, best = fmin(top, 1);
    const double low[] = {-2, -INFINITY, 0}, high[] = {top, INFINITY, 9};
    const sskin_least_squares problem = {3, 2, low, high, valley, &scale};

    sskin_descent end;
    ASSERT_OK(sskin_least_squares_solve(&problem, 0, x, &end));
    ck_assert(end.converged && x[2] == 7);
    ASSERT_NEAR(x[0], best, 1e-8);
    ASSERT_NEAR(x[1], best * best, 1e-8);
    ASSERT_NEAR(end.chi2 / (scale * scale), (1 - best) * (1 - best), 1e-14);

    scale = NAN;
    ASSERT_FAILS(sskin_least_squares_solve(&problem, 0, x, &end), SSKIN_NUMERIC, "not finite");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, moments_keep_a_spread_far_from_zero);
    tcase_add_test(tests, tails_match_closed_forms_and_survive_anything);
    tcase_add_loop_test(tests, the_trials_to_show_are_the_fewest_with_that_power, 0, 5);
    tcase_add_test(tests, the_power_of_minus_one_is_the_inverse);
    tcase_add_loop_test(tests, least_squares_end_at_the_minimum_or_on_the_bound, 0, 4);
}
