#include "fit/fitting.h"

static sskin_status run_paper(const char *const *names, int spreads) {
    const columns paper = paper_columns();
    return run(&paper, default_model(), names, spreads);
}

static bool warns(const char *name) {
    for (size_t i = 0; sskin_fit_warning_name(fit, i) != NULL; i++)
        if (strcmp(sskin_fit_warning_name(fit, i), name) == 0)
            return strlen(sskin_fit_warning_text(fit, i)) > 0;
    return false;
}

static sskin_model model_with(double contact, double angle) {
    sskin_model model = default_model();
    model.settings.value[MODEL_CONTACT_FRACTION] = contact;
    model.settings.value[MODEL_HALF_ANGLE] = angle;
    return model;
}

START_TEST(paper_contact_and_angle) {
    ASSERT_OK(run_paper(PAIR, 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0], 0.845981, 5e-7);
    ASSERT_NEAR(sskin_fit_values(fit)[1], 0.799555, 5e-7);
    ASSERT_NEAR(sskin_fit_errors(fit)[0], 0.01759, 5e-6);
    ASSERT_NEAR(sskin_fit_errors(fit)[1], 0.03876, 5e-6);
    ASSERT_NEAR(sskin_fit_chi2(fit, 0), 3.05169, 5e-6);
    ck_assert_uint_eq(sskin_fit_solution_count(fit), 2);
    ASSERT_NEAR(sskin_fit_model(fit, 1)->settings.value[MODEL_CONTACT_FRACTION], 0.282954, 5e-7);
    ASSERT_NEAR(sskin_fit_model(fit, 1)->settings.value[MODEL_HALF_ANGLE], 0.154635, 5e-7);
    double ratio = 0;
    ASSERT_OK(sskin_fit_critical_mass_ratio(fit, &ratio, NULL));
    ASSERT_NEAR(ratio, 0.820974, 5e-7);
    ck_assert_str_eq(sskin_fit_warning_name(fit, 0), "ambiguous");
    ck_assert_ptr_null(sskin_fit_warning_name(fit, 1));
}

START_TEST(paper_contact_and_rate) {
    ASSERT_OK(run_paper(NAMES("contact_fraction", "nudge_rate"), 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0], 0.857835, 5e-7);
    ASSERT_NEAR(sskin_fit_values(fit)[1], 10.5588, 5e-5);
    ASSERT_NEAR(sskin_fit_errors(fit)[0], 0.00234, 5e-6);
    ASSERT_NEAR(sskin_fit_errors(fit)[1], 0.792, 5e-4);
    ASSERT_NEAR(sskin_fit_chi2(fit, 0), 3.05169, 5e-6);
    ck_assert_uint_eq(sskin_fit_solution_count(fit), 1);
    ck_assert_ptr_null(sskin_fit_warning_name(fit, 0));
}

START_TEST(paper_all_three) {
    ASSERT_FAILS(run_paper(TRIPLE, 0), SSKIN_NOT_IDENTIFIABLE,
                 "contact_fraction, half_angle and nudge_rate together");
    ck_assert(strstr(sskin_last_error(), "hold 1 of them fixed, or fit the spreads"));
    ASSERT_OK(run_paper(TRIPLE, 1));
    ASSERT_NEAR(sskin_fit_values(fit)[0], 0.919327, 5e-7);
    ASSERT_NEAR(sskin_fit_values(fit)[1], 0.997399, 5e-7);
    ASSERT_NEAR(sskin_fit_values(fit)[2], 15.4444, 5e-5);
    ASSERT_NEAR(sskin_fit_chi2(fit, 0), 92.887, 5e-4);
    ASSERT_NEAR(sskin_fit_chi2(fit, 1), 135.58, 5e-3);
    ck_assert_uint_eq(sskin_fit_degrees_of_freedom(fit), 18);
    ck_assert(warns("poor_fit") && !warns("ambiguous"));
}

START_TEST(no_free_parameter_tests_the_model) {
    ASSERT_OK(run_paper(NULL, 0));
    ASSERT_NEAR(sskin_fit_chi2(fit, 0), 4.29, 5e-3);
    ck_assert_uint_eq(sskin_fit_degrees_of_freedom(fit), 7);
    const columns paper = paper_columns();
    const sskin_model model = default_model();
    const double *residuals = sskin_fit_residuals(fit);
    ASSERT_RELATIVE(residuals[3],
                    (drift_of(&model, 0.12) - paper.of[COLUMN_MEAN_PAR][1]) /
                        (paper.of[COLUMN_SD_PAR][1] / sqrt(80)),
                    1e-12);
    ck_assert(isnan(residuals[4]) && isnan(residuals[5]));
}

/* The mean is x (a - b) - y a, so the normal equations give the fit's curve with no search. */
typedef struct {
    double x, y, var_x, var_y, cov;
} line_fit;

static void basis_at(double ratio, double *along_x, double *along_y) {
    const sskin_model model = default_model();
    double a = 0, b = 0;
    ASSERT_OK(sskin_model_predict(&model, &ratio, 1, &a, &b, NULL, NULL, NULL));
    *along_x = a - b;
    *along_y = -a;
}

static line_fit solve_normal_equations(const columns *data) {
    double xx = 0, xy = 0, yy = 0, xv = 0, yv = 0;
    for (size_t row = 0; row < RINGS; row++) {
        double x, y;
        basis_at(0.03478 / data->of[COLUMN_RING_MASS][row], &x, &y);
        const double weight = data->of[COLUMN_TRIALS][row] / pow(data->of[COLUMN_SD_PAR][row], 2);
        xx += weight * x * x;
        xy += weight * x * y;
        yy += weight * y * y;
        xv += weight * x * data->of[COLUMN_MEAN_PAR][row];
        yv += weight * y * data->of[COLUMN_MEAN_PAR][row];
    }
    const double det = xx * yy - xy * xy;
    return (line_fit){(yy * xv - xy * yv) / det, (xx * yv - xy * xv) / det, yy / det, xx / det,
                      -xy / det};
}

static double line_at(line_fit line, double ratio, double *error) {
    double x, y;
    basis_at(ratio, &x, &y);
    *error = sqrt(x * x * line.var_x + 2 * x * y * line.cov + y * y * line.var_y);
    return line.x * x + line.y * y;
}

START_TEST(band_and_reversal_match_the_linear_fit) {
    enum { POINTS = 150 };
    const columns paper = paper_columns();
    const line_fit line = solve_normal_equations(&paper);
    ASSERT_OK(run_paper(PAIR, 0));
    double ratio[POINTS], mean[POINTS], error[POINTS], expected = 0;
    for (int i = 0; i < POINTS; i++)
        ratio[i] = 0.05 * pow(1.04, i);
    ASSERT_OK(sskin_fit_band(fit, ratio, POINTS, mean, error));
    for (int i = 0; i < POINTS; i++) {
        ASSERT_NEAR(mean[i], line_at(line, ratio[i], &expected), 1e-11);
        ASSERT_RELATIVE(error[i], expected, 1e-7);
    }
    ASSERT_OK(sskin_fit_critical_mass_ratio(fit, ratio, error));
    const double slope =
        (line_at(line, *ratio + 1e-5, &expected) - line_at(line, *ratio - 1e-5, &expected)) / 2e-5;
    ASSERT_NEAR(line_at(line, *ratio, &expected), 0, 1e-11);
    ASSERT_RELATIVE(*error, expected / slope, 1e-6);

    /* The tail of chi^2 with 5 degrees of freedom, in closed form. */
    const double chi2 = sskin_fit_chi2(fit, 0);
    ASSERT_RELATIVE(sskin_fit_p_value(fit),
                    erfc(sqrt(chi2 / 2)) + sqrt(2 * chi2 / M_PI) * exp(-chi2 / 2) * (1 + chi2 / 3),
                    1e-10);
}

START_TEST(correlation_gives_the_error_of_the_linear_fit) {
    const columns paper = paper_columns();
    ASSERT_OK(run_paper(PAIR, 0));
    const double *value = sskin_fit_values(fit), *error = sskin_fit_errors(fit);
    const double by_contact = 10 / M_PI * (1 - sin(value[1])) * error[0];
    const double by_angle = -10 / M_PI * value[0] * cos(value[1]) * error[1];
    ASSERT_RELATIVE(by_contact * by_contact + by_angle * by_angle +
                        2 * sskin_fit_correlations(fit)[1] * by_contact * by_angle,
                    solve_normal_equations(&paper).var_x, 1e-7);
}

START_TEST(the_twin_nearest_the_start_is_the_result) {
    const columns paper = paper_columns();
    ASSERT_OK(run(&paper, model_with(0.4, 0.3), PAIR, 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0], 0.282954, 5e-7);
    ASSERT_NEAR(sskin_fit_model(fit, 1)->settings.value[MODEL_CONTACT_FRACTION], 0.845981, 5e-7);
    ASSERT_OK(run(&paper, model_with(0.38, 0.23), TRIPLE, 1)); /* but a better one wins */
    ASSERT_NEAR(sskin_fit_chi2(fit, 0), 92.887, 5e-4);
}

START_TEST(each_parameter_is_recovered) {
    sskin_model truth = default_model();
    truth.settings.published = _i % 2;
    const sskin_model start = truth;
    truth.settings.value[_i] *= 1.1;
    columns data = exact_columns(&truth);
    ASSERT_OK(run(&data, start, NAMES(sskin_model_parameter((size_t)_i)->name), 1));
    ASSERT_RELATIVE(sskin_fit_values(fit)[0], truth.settings.value[_i], 1e-7);

    /* By definition, a step of one standard error adds 1 to chi^2, to first order. */
    sskin_model moved = truth;
    moved.settings.value[_i] += 1e-3 * sskin_fit_errors(fit)[0];
    ASSERT_OK(run(&data, moved, NULL, 1));
    ASSERT_RELATIVE(sskin_fit_chi2(fit, 0), 1e-6, 1e-3);
}

START_TEST(rows_without_duration_take_the_models) {
    const sskin_model model = default_model();
    columns data = exact_columns(&model);
    data.of[COLUMN_DURATION][1] = data.of[COLUMN_SD_PERP][2] = NAN;
    ASSERT_OK(run(&data, model, NAMES("duration"), 1));
    ASSERT_RELATIVE(sskin_fit_values(fit)[0], 150, 1e-7);
    ck_assert_uint_eq(sskin_fit_degrees_of_freedom(fit), 19);
    ck_assert(isnan(sskin_fit_residuals(fit)[8]) && !isnan(sskin_fit_residuals(fit)[11]));
}

START_TEST(a_bound_is_kept_and_reported) {
    const sskin_model truth = model_with(1, 0.9);
    columns data = exact_columns(&truth);
    data.of[COLUMN_MEAN_PAR][0] += 1e-4;
    ASSERT_OK(run(&data, default_model(), PAIR, 0));
    ck_assert(sskin_fit_values(fit)[0] == 1 && warns("bound"));
    const double angle = sskin_fit_values(fit)[1];
    double ratio = 0;
    ASSERT_FAILS(sskin_fit_critical_mass_ratio(fit, &ratio, NULL), SSKIN_NO_SOLUTION,
                 "no reversal");
    ASSERT_OK(run(&data, truth, NAMES("half_angle"), 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0], angle, 1e-8);
    ck_assert(!warns("bound"));
}

START_TEST(a_bound_with_no_slope_has_an_error) {
    const sskin_model truth = model_with(0.86, M_PI / 2);
    columns data = exact_columns(&truth);
    data.of[COLUMN_MEAN_PAR][6] *= 1.1;
    ASSERT_OK(run(&data, default_model(), NAMES("half_angle"), 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0], M_PI / 2, 1e-5);
    ck_assert(warns("bound") && sskin_fit_errors(fit)[0] > 0.01 && sskin_fit_errors(fit)[0] < 0.2);
}

/* Drift beyond the model's reach puts the best fit where the twins meet, and J is singular. */
START_TEST(where_the_twins_meet_the_band_is_still_the_linear_one) {
    sskin_model truth = model_with(0.66, asin(0.34));
    truth.settings.value[MODEL_NUDGE_RATE] = 11;
    const columns data = exact_columns(&truth);
    ASSERT_OK(run(&data, default_model(), PAIR, 0));
    ASSERT_NEAR(sskin_fit_values(fit)[0] + sin(sskin_fit_values(fit)[1]), 1, 1e-5);
    ck_assert(warns("twins_near") && sskin_fit_solution_count(fit) == 1);
    ck_assert(sskin_fit_errors(fit)[0] > 0.02 && sskin_fit_errors(fit)[0] < 0.2);
    double error = 0, expected = 0;
    ASSERT_OK(sskin_fit_band(fit, (double[]){2}, 1, NULL, &error));
    line_at(solve_normal_equations(&data), 2, &expected);
    ASSERT_RELATIVE(error, expected, 1e-6);
}

START_TEST(few_trials_and_weak_parameters_are_reported) {
    columns data = paper_columns();
    data.of[COLUMN_TRIALS][3] = 5;
    ASSERT_OK(run(&data, default_model(), PAIR, 0));
    ck_assert(warns("few_trials") && !warns("weak"));
    ASSERT_OK(run_paper(NAMES("contact_fraction", "half_angle", "friction"), 0));
    ck_assert(warns("weak") && !warns("few_trials"));

    for (size_t row = 0; row < RINGS; row++)
        data.of[COLUMN_TRIALS][row] = 2;
    ASSERT_FAILS(run(&data, default_model(), PAIR, 0), SSKIN_NOT_IDENTIFIABLE, "or 17 in all");
    ASSERT_OK(run(&data, default_model(), NULL, 0));
}

START_TEST(degenerate_data) {
    const sskin_model model = default_model();
    columns data = paper_columns();
    data.rows = 1;
    ASSERT_FAILS(run(&data, model, PAIR, 0), SSKIN_NOT_IDENTIFIABLE, "measure more ring masses");
    ASSERT_OK(run(&data, model, NAMES("contact_fraction"), 0));
    ck_assert(warns("untested") && isnan(sskin_fit_p_value(fit)));
    ASSERT_NEAR(drift_of(sskin_fit_model(fit, 0), 0.207), -0.000136414, 1e-12);

    data = paper_columns();
    for (size_t row = 0; row < RINGS; row++) {
        data.of[COLUMN_RING_MASS][row] = 0.068;
        data.of[COLUMN_MASS_RATIO][row] = NAN;
    }
    ASSERT_FAILS(run(&data, model, PAIR, 0), SSKIN_NOT_IDENTIFIABLE, "1 ring mass cannot fix");
    ASSERT_FAILS(
        run(&data, model, NAMES("contact_fraction", "half_angle", "nudge_rate", "friction"), 1),
        SSKIN_NOT_IDENTIFIABLE, "more ring masses");
    data.of[COLUMN_RING_MASS][0] = 0.06801;
    for (size_t row = 0; row < RINGS; row++)
        data.of[COLUMN_MEAN_PAR][row] = drift_of(&model, data.of[COLUMN_RING_MASS][row]);
    ASSERT_FAILS(run(&data, model, NAMES("contact_fraction", "nudge_rate"), 0),
                 SSKIN_NOT_IDENTIFIABLE, "nudge_rate");

    data = paper_columns();
    data.of[COLUMN_SD_PERP][4] = 0;
    ASSERT_OK(run(&data, model, PAIR, 0));
    ASSERT_FAILS(run(&data, model, PAIR, 1), SSKIN_INVALID,
                 "row 5 (ring_mass 0.0295): sd_perp is 0");
    data.of[COLUMN_SD_PAR][2] = 0;
    ASSERT_FAILS(run(&data, model, PAIR, 0), SSKIN_INVALID, "row 3 (ring_mass 0.091): sd_par is 0");
    data.of[COLUMN_TRIALS][1] = 1;
    ASSERT_FAILS(run(&data, model, PAIR, 0), SSKIN_INVALID, "at least 2 trials");
    data.of[COLUMN_MASS_RATIO][0] *= 1.011;
    ASSERT_FAILS(run(&data, model, PAIR, 0), SSKIN_INVALID, "agree within 1%");
}

START_TEST(parameters_that_cannot_be_fixed_are_named) {
    ASSERT_FAILS(run_paper(NAMES("duration"), 0), SSKIN_NOT_IDENTIFIABLE, "no effect");
    ASSERT_FAILS(run_paper(NAMES("half_angle", "duration"), 1), SSKIN_NOT_IDENTIFIABLE,
                 "cannot fix duration, which");
    ASSERT_FAILS(run_paper(NAMES("friction", "contact_fraction", "gravity"), 1),
                 SSKIN_NOT_IDENTIFIABLE, "cannot fix friction and gravity together");
    ck_assert(!strstr(sskin_last_error(), "fit the spreads"));
}

START_TEST(a_fits_model_heeds_its_data) {
    double mass[SSKIN_PLAN_MAX_RINGS], evidence[3];
    size_t count = 0;
    ASSERT_OK(run_paper(PAIR, 0));
    ASSERT_OK(sskin_plan_ring_masses(sskin_fit_model(fit, 0), 5e-4, mass, &count));
    ASSERT_FAILS(sskin_plan_trials(sskin_fit_model(fit, 1), 1, 0.9, mass), SSKIN_INVALID,
                 "far outside");

    ASSERT_OK(run_paper(PAIR, 1));
    sskin_model *copy = NULL;
    ASSERT_OK(sskin_model_copy(sskin_fit_model(fit, 0), &copy));
    ASSERT_FAILS(sskin_plan_ring_masses(copy, 5e-4, mass, &count), SSKIN_INVALID, "sskin-design");
    ck_assert(sskin_model_evidence(copy, evidence) && evidence[0] == sskin_fit_p_value(fit));
    ASSERT_RELATIVE(evidence[2], 0.03478 / 0.00978, 1e-15);

    ASSERT_FAILS(sskin_model_set_evidence(copy, (double[]){0.5, 2, 1}), SSKIN_INVALID, "lowest");
    ASSERT_OK(sskin_model_set_evidence(copy, NULL));
    ASSERT_OK(sskin_plan_ring_masses(copy, 5e-4, mass, &count));

    sskin_columns *plan = NULL;
    ASSERT_FAILS(sskin_model_plan(copy, "best", 0, 0.9, &plan), SSKIN_UNKNOWN_NAME, "drift");
    ASSERT_FAILS(sskin_model_plan(copy, "drift", 5e-4, 2, &plan), SSKIN_INVALID, "confidence");
    sskin_model_free(copy);
}

START_TEST(bad_arguments) {
    ASSERT_FAILS(run_paper(NAMES("lambda"), 0), SSKIN_UNKNOWN_NAME, "contact_fraction");
    ASSERT_FAILS(run_paper(NAMES("solver"), 0), SSKIN_INVALID, "choice");
    ASSERT_FAILS(run_paper(NAMES("gravity", "gravity"), 0), SSKIN_INVALID, "twice");
    const sskin_model model = default_model();
    ASSERT_FAILS(sskin_fit_new(&model, NULL, NULL, 0, 0, &fit), SSKIN_INVALID, "table");
    double value = 0;
    ASSERT_FAILS(sskin_fit_band(NULL, &value, 1, &value, NULL), SSKIN_INVALID, "fit");
    ck_assert(!sskin_fit_values(NULL) && !sskin_fit_model(NULL, 0) &&
              isnan(sskin_fit_chi2(NULL, 0)));
    ASSERT_OK(run_paper(PAIR, 0));
    ASSERT_FAILS(sskin_fit_band(fit, &value, 1, NULL, &value), SSKIN_INVALID, "mass_ratio is 0");
    ASSERT_FAILS(sskin_fit_band(fit, NULL, 1, NULL, &value), SSKIN_INVALID, "mass_ratio");
}

static int stop(void *user, double done) {
    (void)user;
    return done >= 0;
}

START_TEST(a_long_fit_can_be_stopped) {
    enum { ROWS = 10000 };
    static double mass[ROWS + 1], two[ROWS + 1], speed[ROWS + 1];
    for (int i = 0; i <= ROWS; i++) {
        mass[i] = 0.01 + 1e-5 * i;
        two[i] = 2;
        speed[i] = 1e-4;
    }
    const sskin_model model = default_model();
    sskin_drift_table *table = NULL;
    ASSERT_OK(sskin_drift_table_new(mass, NULL, two, NULL, speed, speed, NULL, speed, NULL,
                                    ROWS + (size_t)_i, &table));
    sskin_fit *made = NULL;
    sskin_set_progress(stop, NULL);
    const sskin_status status = sskin_fit_new(&model, table, TRIPLE, 3, 1, &made);
    sskin_set_progress(NULL, NULL);
    ck_assert(status == (_i ? SSKIN_LIMIT : SSKIN_INTERRUPTED) && made == NULL);
    sskin_drift_table_free(table);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, paper_contact_and_angle);
    tcase_add_test(tests, paper_contact_and_rate);
    tcase_add_test(tests, paper_all_three);
    tcase_add_test(tests, no_free_parameter_tests_the_model);
    tcase_add_test(tests, band_and_reversal_match_the_linear_fit);
    tcase_add_test(tests, correlation_gives_the_error_of_the_linear_fit);
    tcase_add_test(tests, the_twin_nearest_the_start_is_the_result);
    tcase_add_loop_test(tests, each_parameter_is_recovered, 0, MODEL_DURATION);
    tcase_add_test(tests, rows_without_duration_take_the_models);
    tcase_add_test(tests, a_bound_is_kept_and_reported);
    tcase_add_test(tests, a_bound_with_no_slope_has_an_error);
    tcase_add_test(tests, where_the_twins_meet_the_band_is_still_the_linear_one);
    tcase_add_test(tests, few_trials_and_weak_parameters_are_reported);
    tcase_add_test(tests, degenerate_data);
    tcase_add_test(tests, parameters_that_cannot_be_fixed_are_named);
    tcase_add_test(tests, a_fits_model_heeds_its_data);
    tcase_add_test(tests, bad_arguments);
    tcase_add_loop_test(tests, a_long_fit_can_be_stopped, 0, 2);
}
