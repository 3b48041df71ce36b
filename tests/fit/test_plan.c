#include "fit/fixtures.h"

START_TEST(ring_masses_give_the_wanted_drift) {
    const sskin_model model = default_model();
    double mass[SSKIN_PLAN_MAX_RINGS];
    size_t count = 0;
    ASSERT_OK(sskin_plan_ring_masses(&model, -1e-4, mass, &count));
    ck_assert(count == 2 && mass[0] < mass[1]);
    for (size_t i = 0; i < count; i++)
        ASSERT_RELATIVE(drift_of(&model, mass[i]), -1e-4, 1e-10);
    ASSERT_OK(sskin_plan_ring_masses(&model, 5e-4, mass, &count));
    ck_assert_uint_eq(count, 1);
    ASSERT_RELATIVE(drift_of(&model, mass[0]), 5e-4, 1e-10);
    ASSERT_OK(sskin_plan_ring_masses(&model, 0, mass, &count));
    ck_assert_uint_eq(count, 1);
    ASSERT_RELATIVE(0.03478 / mass[0], 0.7719718165, 1e-10);
    ASSERT_FAILS(sskin_plan_ring_masses(&model, 1, mass, &count), SSKIN_NO_SOLUTION,
                 "reaches from -0.00017");
    ASSERT_FAILS(sskin_plan_ring_masses(&model, NAN, mass, &count), SSKIN_INVALID, "drift");
}

START_TEST(fastest_backward_beats_a_scan) {
    sskin_model model = default_model();
    model.settings.value[MODEL_FRICTION] *= _i;
    double best = 0, drift = 0, mass[SSKIN_PLAN_MAX_RINGS];
    ASSERT_OK(sskin_plan_fastest_backward(&model, &best, &drift));
    ASSERT_RELATIVE(drift_of(&model, best), drift, 1e-12);
    for (int i = -700; i <= 700; i++)
        ck_assert(i == 0 || drift_of(&model, best * exp(1e-5 * i * abs(i))) > drift);

    /* Two answers that lie between the same points of any coarse grid. */
    size_t count = 0;
    ASSERT_OK(sskin_plan_ring_masses(&model, drift * (1 - 1e-9), mass, &count));
    ck_assert(count == 2 && mass[0] < best && best < mass[1]);
    ASSERT_FAILS(sskin_plan_ring_masses(&model, drift * (1 + 1e-9), mass, &count),
                 SSKIN_NO_SOLUTION, "no ring");
}

START_TEST(models_with_no_answer) {
    sskin_model model = default_model();
    double mass[SSKIN_PLAN_MAX_RINGS];
    size_t count = 0;
    model.settings.value[MODEL_CONTACT_FRACTION] = 0;
    ASSERT_FAILS(sskin_plan_fastest_backward(&model, mass, NULL), SSKIN_NO_SOLUTION, "lighter");
    model.settings.value[MODEL_CONTACT_FRACTION] = 1;
    ASSERT_FAILS(sskin_plan_fastest_backward(&model, mass, NULL), SSKIN_NO_SOLUTION, "no ring");
    model.settings.value[MODEL_HALF_ANGLE] = M_PI / 2;
    ASSERT_FAILS(sskin_plan_ring_masses(&model, 0, mass, &count), SSKIN_NO_SOLUTION, "whole range");
    ASSERT_FAILS(sskin_plan_trials(&model, 0.1, 0.9, mass), SSKIN_NO_SOLUTION, "no mean drift");
}

/* The mean of n trials is one trial n times as long. */
START_TEST(trials_are_the_fewest_that_suffice) {
    const double ring_mass = 0.04, ratio = 0.03478 / ring_mass, confidence = 0.99;
    sskin_model model = default_model();
    double trials = 0;
    ASSERT_OK(sskin_plan_trials(&model, ring_mass, confidence, &trials));
    for (int fewer = 0; fewer <= 1; fewer++) {
        double chance = 0;
        model.settings.value[MODEL_DURATION] = 120 * (trials - fewer);
        ASSERT_OK(sskin_model_toward_probability(&model, &ratio, 1, &chance));
        ck_assert((chance < confidence) == fewer);
    }
    ASSERT_FAILS(sskin_plan_trials(&model, ring_mass, 1, &trials), SSKIN_INVALID,
                 "confidence is 1");
    ASSERT_FAILS(sskin_plan_trials(&model, 0, 0.9, &trials), SSKIN_INVALID, "ring_mass is 0");
}

static double slope(const sskin_model *model, double ring_mass, size_t parameter) {
    double derivative = NAN;
    ASSERT_OK(sskin_plan_sensitivity(model, ring_mass, sskin_model_parameter(parameter)->name,
                                     &derivative));
    return derivative;
}

START_TEST(sensitivities_obey_the_formula_and_the_scaling_laws) {
    const double ring = 0.068, ratio = 0.03478 / ring;
    sskin_model model = default_model();
    const double *value = model.settings.value;
    model.settings.value[MODEL_CONTACT_FRACTION] = (double[]){0.86, 0, 1}[_i];
    double a = 0, b = 0, drift = 0, scaled[MODEL_SOLVER];
    ASSERT_OK(sskin_model_predict(&model, &ratio, 1, &a, &b, &drift, NULL, NULL));
    for (size_t i = 0; i < MODEL_SOLVER; i++)
        scaled[i] = slope(&model, ring, i) * value[i];
    const double contact = value[MODEL_CONTACT_FRACTION], angle = value[MODEL_HALF_ANGLE];
    ASSERT_RELATIVE(slope(&model, ring, MODEL_CONTACT_FRACTION),
                    10 / M_PI * ((a - b) * (1 - sin(angle)) + a * sin(angle)), 1e-8);
    ASSERT_RELATIVE(slope(&model, ring, MODEL_HALF_ANGLE),
                    -10 / M_PI * cos(angle) * (a - contact * b), 1e-8);
    ASSERT_RELATIVE(scaled[MODEL_NUDGE_RATE], drift, 1e-8);
    ASSERT_RELATIVE(scaled[MODEL_GRAVITY], scaled[MODEL_FRICTION], 1e-7);
    ASSERT_RELATIVE(scaled[MODEL_STROKE_RATE], -2 * scaled[MODEL_FRICTION], 1e-7);
    ASSERT_RELATIVE(scaled[MODEL_STROKE_AMPLITUDE], drift - scaled[MODEL_FRICTION], 1e-7);
    ck_assert(scaled[MODEL_DURATION] == 0);
    /* Scaling every mass changes nothing. */
    const double by_ring =
        (drift_of(&model, ring * 1.00001) - drift_of(&model, ring * 0.99999)) / 2e-5;
    ASSERT_RELATIVE(scaled[MODEL_ROBOT_MASS] + scaled[MODEL_ARM_MASS], -by_ring, 1e-7);
}

START_TEST(extreme_models_give_finite_numbers_or_a_status) {
    const sskin_parameter *row = sskin_model_parameter((size_t)_i);
    const double values[] = {row->min, row->max, 5e-324, nextafter(row->min, 9),
                             nextafter(row->max, 0)};
    for (size_t i = 0; i < COUNT(values); i++) {
        sskin_model model = default_model();
        if (sskin_model_set(&model, row->name, values[i]) != SSKIN_OK)
            continue;
        double out[SSKIN_PLAN_MAX_RINGS];
        size_t count = 0;
        ck_assert(sskin_plan_ring_masses(&model, -1e-4, out, &count) || isfinite(out[count - 1]));
        ck_assert(sskin_plan_fastest_backward(&model, out, out + 1) || isfinite(out[0] * out[1]));
        ck_assert(sskin_plan_trials(&model, 1, 0.9, out) || isfinite(*out));
        ck_assert(sskin_plan_sensitivity(&model, 1, row->name, out) || isfinite(*out));
    }
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, ring_masses_give_the_wanted_drift);
    tcase_add_loop_test(tests, fastest_backward_beats_a_scan, 0, 3);
    tcase_add_test(tests, models_with_no_answer);
    tcase_add_test(tests, trials_are_the_fewest_that_suffice);
    tcase_add_loop_test(tests, sensitivities_obey_the_formula_and_the_scaling_laws, 0, 3);
    tcase_add_loop_test(tests, extreme_models_give_finite_numbers_or_a_status, 0, MODEL_SOLVER);
}
