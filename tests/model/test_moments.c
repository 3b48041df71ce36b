#include "core/cpu.h"
#include "support/models.h"

static void check_reference(double solver, double tolerance) {
    enum { PARAMETERS = 11, COLUMNS = 17 };
    size_t rows = 0;
    double *table = test_data_numbers("reference.csv", COLUMNS, &rows);
    for (const double *row = table; row < table + rows * COLUMNS; row += COLUMNS) {
        sskin_model model = default_model();
        for (size_t i = 0; i < PARAMETERS; i++)
            ASSERT_OK(sskin_model_set(&model, sskin_model_parameter(i)->name, row[i]));
        ASSERT_OK(sskin_model_set(&model, "solver", solver));
        const prediction p = predict_one(&model, row[11]);
        ASSERT_RELATIVE(p.r_a, row[12], tolerance);
        ASSERT_RELATIVE(p.r_b, row[13], tolerance);
        ASSERT_NEAR(p.mean_par, row[14], tolerance * row[MODEL_NUDGE_RATE] * row[12]);
        ASSERT_RELATIVE(p.var_par, row[15], tolerance);
        ASSERT_RELATIVE(p.var_perp, row[16], tolerance);
    }
    free(table);
}

START_TEST(the_closed_form_matches_the_reference) {
    sskin_cpu_limit(_i);
    check_reference(SSKIN_SOLVER_CLOSED, 1e-11);
}

START_TEST(the_ode_matches_the_reference) {
    check_reference(SSKIN_SOLVER_ODE, 1e-9);
}

START_TEST(the_published_convention_matches_the_figure) {
    size_t rows = 0;
    double *table = test_data_numbers("fig6c_published.csv", 5, &rows);
    sskin_model *model = NULL;
    ASSERT_OK(sskin_model_new_published(&model));
    ASSERT_OK(sskin_model_set(model, "solver", _i));
    for (const double *row = table; row < table + rows * 5; row += 5) {
        ASSERT_OK(sskin_model_set(model, "duration", row[1]));
        const prediction p = predict_one(model, row[0]);
        ASSERT_RELATIVE(p.mean_par, row[2], 1e-9);
        ASSERT_RELATIVE(sqrt(p.var_par), row[3], 1e-9);
        ASSERT_RELATIVE(sqrt(p.var_perp), row[4], 1e-9);
    }
    sskin_model_free(model);
    free(table);
}

START_TEST(random_models_keep_the_identities) {
    sskin_cpu_limit(_i);
    sskin_random random = sskin_random_stream(0, _i, SSKIN_STREAM_TESTS);
    for (int trial = 0; trial < 3000; trial++) {
        sskin_model model = random_model(&random), other = model;
        const double ratio = log_uniform(&random, 1e-4, 1e4);
        const prediction p = predict_one(&model, ratio);
        ck_assert(p.r_a > p.r_b && p.r_b > 0 && p.var_par > 0 && p.var_perp > 0);

        const double scale = log_uniform(&random, 1e-6, 1e6);
        other.settings.value[MODEL_ROBOT_MASS] *= scale;
        other.settings.value[MODEL_ARM_MASS] *= scale;
        const prediction scaled = predict_one(&other, ratio);
        ASSERT_NEAR(scaled.mean_par, p.mean_par, 1e-11 * p.r_a);
        ASSERT_RELATIVE(scaled.var_perp, p.var_perp, 1e-11);

        other.settings.value[MODEL_SOLVER] = SSKIN_SOLVER_ODE;
        const prediction integrated = predict_one(&other, ratio);
        ASSERT_RELATIVE(integrated.r_a, p.r_a, 1e-9);
        ASSERT_RELATIVE(integrated.r_b, p.r_b, 1e-9);

        double drift = 1;
        model.settings.value[MODEL_CONTACT_FRACTION] = 1;
        ASSERT_OK(sskin_model_moments(&model, &p.r_a, &p.r_a, 1, &drift, NULL, NULL));
        ASSERT_NEAR(drift, 0, 0);
    }
}

START_TEST(a_batch_equals_its_points) {
    enum { POINTS = 300 };
    sskin_cpu_limit(_i);
    sskin_model model = default_model();
    double ratio[POINTS], phase[POINTS], mean[POINTS], swept[POINTS];
    for (int i = 0; i < POINTS; i++) {
        ratio[i] = 0.01 * (i + 1);
        phase[i] = -1.5 + 0.01 * i;
    }
    ASSERT_OK(sskin_model_predict(&model, ratio, POINTS, NULL, NULL, mean, NULL, NULL));
    ASSERT_OK(sskin_model_sweep(&model, 0.3, "stroke_phase", phase, POINTS, NULL, NULL, swept, NULL,
                                NULL));
    for (int i = 0; i < POINTS; i++) {
        sskin_model varied = model;
        varied.settings.value[MODEL_STROKE_PHASE] = phase[i];
        ASSERT_NEAR(mean[i], predict_one(&model, ratio[i]).mean_par, 0);
        ASSERT_NEAR(swept[i], predict_one(&varied, 0.3).mean_par, 0);
    }
}

/* Random inputs that are one number, run with the points, or lie along an axis of a grid. */
START_TEST(any_layout_of_a_batch_equals_its_points) {
    enum { OUTER = 5, MIDDLE = 9, INNER = 7, POINTS = OUTER * MIDDLE * INNER };
    enum { INPUTS = MODEL_PARAMETER_COUNT + 1, OUTPUTS = 6 };
    static const size_t layouts[][2] = {{POINTS, 1},         {INNER, 1},
                                        {MIDDLE, INNER},     {OUTER, MIDDLE * INNER},
                                        {MIDDLE * INNER, 1}, {1, 1}};
    static double values[INPUTS][POINTS], outputs[OUTPUTS][POINTS];
    sskin_cpu_limit(_i);
    sskin_random random = sskin_random_stream(1, _i, SSKIN_STREAM_TESTS);

    for (int round = 0; round < 40; round++) {
        sskin_model model = default_model();
        model.settings.published = round % 2;

        sskin_model_input inputs[INPUTS];
        for (size_t k = 0; k < INPUTS; k++) {
            const size_t *layout =
                layouts[(size_t)fmin(5, (double)(sskin_random_bits(&random) % 20))];
            const sskin_parameter *row = &sskin_model_inputs[k + 1 < INPUTS ? k : INPUT_MASS_RATIO];
            inputs[k] = (sskin_model_input){row->name, 0, values[k], layout[0], layout[1]};

            for (size_t i = 0; i < POINTS; i++)
                values[k][i] = k == MODEL_SOLVER
                                   ? sskin_random_uniform(&random) < 0.1
                                   : row->default_value * log_uniform(&random, 0.5, 1.15);
        }
        ASSERT_OK(sskin_model_batch(&model, inputs, INPUTS, POINTS,
                                    SSKIN_MODEL_PREDICTION | SSKIN_MODEL_TOWARD, outputs[0]));

        for (size_t i = 0; i < POINTS; i++) {
            double ratio = 0, own[OUTPUTS];
            for (size_t k = 0; k < INPUTS; k++)
                *(k + 1 < INPUTS ? &model.settings.value[k] : &ratio) =
                    values[k][i / inputs[k].repeat % inputs[k].count];

            if (sskin_model_predict(&model, &ratio, 1, own, own + 1, own + 2, own + 3, own + 4) ||
                sskin_model_toward_probability(&model, &ratio, 1, own + 5))
                ck_abort_msg("%s", sskin_last_error());
            for (size_t k = 0; k < OUTPUTS; k++)
                if (outputs[k][i] != own[k])
                    ck_abort_msg("round %d, point %zu, output %zu", round, i, k);
        }
    }
}

START_TEST(a_bad_batch_is_refused_by_name_and_index) {
    sskin_cpu_limit(_i);
    const sskin_model model = default_model();
    double values[300], out[5 * 300];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = 0.5;
    values[271] = M_PI / 2;

    sskin_model_input inputs[] = {{"mass_ratio", 2},
                                  {"stroke_phase", .values = values, .count = 300}};
    ASSERT_FAILS(sskin_model_batch(&model, inputs, 2, 300, 1, out), SSKIN_INVALID,
                 "at index 271: stroke_phase is 1.57");
    ASSERT_FAILS(sskin_model_batch(&model, inputs, 2, 299, 1, out), SSKIN_INVALID, "must divide");

    values[271] = 0.007;
    inputs[1].name = "robot_mass";
    ASSERT_FAILS(sskin_model_batch(&model, inputs, 2, 300, 1, out), SSKIN_INVALID,
                 "at index 271: robot_mass is 0.007");
    ASSERT_FAILS(sskin_model_batch(&model, inputs + 1, 1, 300, 1, out), SSKIN_INVALID,
                 "mass_ratio");
    inputs[1].name = "mass_ratio";
    ASSERT_FAILS(sskin_model_batch(&model, inputs, 2, 300, 1, out), SSKIN_INVALID, "twice");

    ASSERT_FAILS(sskin_model_batch(&model, inputs, 1, 1, 64, out), SSKIN_INVALID, "wanted is 64");
    ASSERT_FAILS(sskin_model_gradient(&model, inputs, 1, 1, (const char *[]){"solver", NULL}, out),
                 SSKIN_INVALID, "no derivative by solver");
}

/* The Python tests compare with 50 digits. Here every vector path meets plain differences. */
START_TEST(derivatives_match_differences) {
    enum { POINTS = 11 };
    sskin_cpu_limit(_i);
    sskin_random random = sskin_random_stream(2, _i, SSKIN_STREAM_TESTS);

    for (int round = 0; round < 600; round++) {
        sskin_model model = random_model(&random);
        model.settings.published = round % 5 == 0;
        const size_t k = (size_t)round % MODEL_SOLVER;
        const char *by[] = {sskin_model_parameter(k)->name, NULL};

        double ratio[POINTS], exact[5 * POINTS], at[3][5 * POINTS];
        for (size_t i = 0; i < POINTS; i++)
            ratio[i] = log_uniform(&random, 0.01, 100);
        sskin_model_input inputs[] = {{"mass_ratio", .values = ratio, .count = POINTS}, {by[0]}};
        ASSERT_OK(sskin_model_gradient(&model, inputs, 1, POINTS, by, exact));

        const double step = 1e-6 * model.settings.value[k];
        for (int side = 0; side < 3; side++) {
            inputs[1].value = model.settings.value[k] + (side - 1) * step;
            ASSERT_OK(
                sskin_model_batch(&model, inputs, 2, POINTS, SSKIN_MODEL_PREDICTION, at[side]));
        }

        for (size_t i = 0; i < COUNT(exact); i++) {
            const double size = i / POINTS == 2 ? 10 * at[1][i % POINTS] : at[1][i];
            if (!(fabs(at[2][i] - at[0][i] - 2 * step * exact[i]) <
                  1e-13 * size + 1e-5 * fabs(step * exact[i])))
                ck_abort_msg("round %d, by %s, number %zu", round, by[0], i);
        }
    }
}

START_TEST(the_reversal_is_found_or_denied) {
    sskin_model model = default_model();
    double ratio = 0;
    ASSERT_OK(sskin_model_critical_mass_ratio(&model, &ratio));
    ASSERT_NEAR(ratio, 0.7719718165, 1e-10);
    model.settings.value[MODEL_CONTACT_FRACTION] = 0.3;
    ASSERT_FAILS(sskin_model_critical_mass_ratio(&model, &ratio), SSKIN_NO_SOLUTION, "away");
    model.settings.value[MODEL_CONTACT_FRACTION] = 1;
    ASSERT_FAILS(sskin_model_critical_mass_ratio(&model, &ratio), SSKIN_NO_SOLUTION, "toward");
    model.settings.value[MODEL_HALF_ANGLE] = M_PI / 2;
    ASSERT_FAILS(sskin_model_critical_mass_ratio(&model, &ratio), SSKIN_NO_SOLUTION, "zero");
}

/* Every parameter at either end of its range, or in between, in random combinations. */
START_TEST(the_corners_of_the_ranges_give_finite_answers) {
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    for (int trial = 0; trial < 20000; trial++) {
        sskin_model model = default_model();
        model.settings.published = trial % 2;
        for (size_t i = 0; i < MODEL_PARAMETER_COUNT; i++) {
            const sskin_parameter *row = sskin_model_parameter(i);
            const double ends[] = {row->min, row->max, nextafter(row->min, row->max),
                                   nextafter(row->max, row->min), row->default_value};
            sskin_model_set(&model, row->name, ends[sskin_random_bits(&random) % COUNT(ends)]);
        }
        if (sskin_model_check(&model) != SSKIN_OK)
            model.settings.value[MODEL_ARM_MASS] =
                nextafter(model.settings.value[MODEL_ROBOT_MASS] / 2, 0);
        const double ratios[] = {1e-12, 1e12, 1, nextafter(1, 0), 0.5}, ratio = ratios[trial % 5];
        const prediction p = predict_one(&model, ratio);
        double chance = NAN;
        ASSERT_OK(sskin_model_toward_probability(&model, &ratio, 1, &chance));
        if (!(p.r_a >= 0 && p.r_b >= 0 && p.var_par >= 0 && p.var_perp >= 0 && chance >= 0 &&
              isfinite(p.r_a + p.r_b + p.mean_par + p.var_par + p.var_perp)))
            ck_abort_msg("trial %d: R_A %g, R_B %g, chance %g", trial, p.r_a, p.r_b, chance);

        const sskin_model_input input = {"mass_ratio", ratio};
        const char *by[] = {sskin_model_parameter((size_t)trial % MODEL_SOLVER)->name, "mass_ratio",
                            NULL};
        double slopes[10];
        ASSERT_OK(sskin_model_gradient(&model, &input, 1, 1, by, slopes));
        for (size_t i = 0; i < COUNT(slopes); i++)
            if (!isfinite(slopes[i]))
                ck_abort_msg("trial %d: derivative %zu is %g", trial, i, slopes[i]);
    }
}

START_TEST(bad_input_is_named) {
    sskin_model model = default_model();
    const double bad[] = {NAN, INFINITY, -INFINITY, -2, 1e300};
    double out = 0;
    for (size_t b = 0; b < COUNT(bad); b++) {
        for (size_t i = 0; i < MODEL_PARAMETER_COUNT; i++) {
            const sskin_parameter *row = sskin_model_parameter(i);
            ASSERT_FAILS(sskin_model_set(&model, row->name, bad[b]), SSKIN_INVALID, row->name);
            ASSERT_NEAR(model.settings.value[i], row->default_value, 0);
            ASSERT_FAILS(sskin_model_sweep(&model, 1, row->name, &bad[b], 1, &out, 0, 0, 0, 0),
                         SSKIN_INVALID, row->name);
        }
        ASSERT_FAILS(sskin_model_predict(&model, &bad[b], 1, &out, 0, 0, 0, 0), SSKIN_INVALID,
                     "mass_ratio");
        ASSERT_FAILS(sskin_model_moments(&model, &out, &bad[b], 1, 0, 0, 0), SSKIN_INVALID, "r_b");
    }
    ASSERT_FAILS(sskin_model_set(&model, "fricton", 1), SSKIN_UNKNOWN_NAME, "'fricton'");
    ASSERT_FAILS(sskin_model_set(&model, NULL, 1), SSKIN_INVALID, "name is a null pointer");
    ASSERT_FAILS(sskin_model_new(NULL), SSKIN_INVALID, "model is a null pointer");
    ASSERT_FAILS(sskin_model_predict(NULL, &out, 1, 0, 0, 0, 0, 0), SSKIN_INVALID, "model");
    ASSERT_FAILS(sskin_model_predict(&model, NULL, 1, 0, 0, 0, 0, 0), SSKIN_INVALID, "mass_ratio");
}

START_TEST(masses_may_be_set_in_any_order) {
    sskin_model model = default_model();
    double ratio = 0;
    ASSERT_OK(sskin_model_set(&model, "arm_mass", 1));
    ASSERT_FAILS(sskin_model_critical_mass_ratio(&model, &ratio), SSKIN_INVALID, "twice arm_mass");
    ASSERT_OK(sskin_model_set(&model, "robot_mass", 10));
    ASSERT_OK(sskin_model_critical_mass_ratio(&model, &ratio));
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_closed_form_matches_the_reference, 0, SSKIN_PATH_COUNT);
    tcase_add_test(tests, the_ode_matches_the_reference);
    tcase_add_loop_test(tests, the_published_convention_matches_the_figure, 0, 2);
    tcase_add_loop_test(tests, random_models_keep_the_identities, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, a_batch_equals_its_points, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, any_layout_of_a_batch_equals_its_points, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, a_bad_batch_is_refused_by_name_and_index, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, derivatives_match_differences, 0, SSKIN_PATH_COUNT);
    tcase_add_test(tests, the_reversal_is_found_or_denied);
    tcase_add_test(tests, the_corners_of_the_ranges_give_finite_answers);
    tcase_add_test(tests, bad_input_is_named);
    tcase_add_test(tests, masses_may_be_set_in_any_order);
}
