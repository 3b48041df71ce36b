/* Fits to seeded random data. */
#include "core/random.h"
#include "fit/fitting.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>

enum { ROUNDS = 200 };

/* Gaussian trials, which 1,200 nudges give. */
static columns draw_columns(const columns *exact, sskin_random *random) {
    columns data = *exact;
    for (size_t row = 0; row < RINGS; row++) {
        const double trials = data.of[COLUMN_TRIALS][row];
        data.of[COLUMN_MEAN_PAR][row] +=
            data.of[COLUMN_SD_PAR][row] * sskin_random_normal(random) / sqrt(trials);
        for (int column = COLUMN_SD_PAR; column <= COLUMN_SD_PERP; column += 2) {
            double squares = 0;
            for (int i = 1; i < trials; i++)
                squares += gsl_pow_2(sskin_random_normal(random));
            data.of[column][row] *= sqrt(squares / (trials - 1));
        }
    }
    return data;
}

START_TEST(intervals_cover_the_truth) {
    const sskin_model truth = default_model();
    const columns exact = exact_columns(&truth);
    int covered[2] = {0};
    for (uint64_t set = 0; set < 1000; set++) {
        sskin_random random = sskin_random_stream(0, set, SSKIN_STREAM_TESTS);
        const columns data = draw_columns(&exact, &random);
        ASSERT_OK(run(&data, truth, PAIR, 0));
        for (int i = 0; i < 2; i++)
            covered[i] +=
                fabs(sskin_fit_values(fit)[i] - truth.settings.value[MODEL_CONTACT_FRACTION + i]) <
                gsl_cdf_ugaussian_Pinv(0.975) * sskin_fit_errors(fit)[i];
    }
    for (int i = 0; i < 2; i++)
        ck_assert_msg(covered[i] >= 920 && covered[i] <= 980, "%d of 1000", covered[i]);
}

/* With the model's spreads, and with the measured ones, which differ from them by about 30%. */
START_TEST(few_trials_cover_the_reversal_and_keep_the_level) {
    enum { SETS = 1000 };
    const sskin_model truth = default_model();
    const columns paper = paper_columns();
    columns exact = exact_columns(&truth);
    for (size_t row = 0; row < RINGS; row++) {
        exact.of[COLUMN_TRIALS][row] = (double[]){row % 2 ? 2 : 3, 3, 5, 10, 3}[_i];
        if (_i == 4)
            exact.of[COLUMN_SD_PAR][row] = paper.of[COLUMN_SD_PAR][row];
    }

    const double reversal = 0.7719718165;
    int covered = 0, rejected = 0;
    for (uint64_t set = 0; set < SETS; set++) {
        sskin_random random = sskin_random_stream(3, set, SSKIN_STREAM_TESTS);
        const columns data = draw_columns(&exact, &random);
        ASSERT_OK(run(&data, truth, PAIR, 0));
        rejected += sskin_fit_p_value(fit) < 0.01;

        double ratio = 0, error = 0;
        if (sskin_fit_critical_mass_ratio(fit, &ratio, &error) == SSKIN_OK)
            covered += fabs(ratio - reversal) < gsl_cdf_ugaussian_Pinv(0.975) * error;
    }
    ck_assert_msg(covered >= 920 && covered <= 980 && rejected <= 25, "%d covered, %d rejected",
                  covered, rejected);
}

/* Up to four different names, ended by NULL. Returns their set of bits. */
static unsigned draw_names(sskin_random *random, const char **names) {
    unsigned chosen = 0;
    for (uint64_t draws = 1 + sskin_random_bits(random) % 4; draws > 0; draws--) {
        const size_t parameter = sskin_random_bits(random) % MODEL_SOLVER;
        if (!(chosen >> parameter & 1))
            *names++ = sskin_model_parameter(parameter)->name;
        chosen |= 1U << parameter;
    }
    *names = NULL;
    return chosen;
}

/* The steps depend on friction, gravity and stroke_rate through one product; scaling them is the
 * same as changing the nudge_rate; and the means hold only two numbers besides the steps. */
static bool has_no_unique_fit(unsigned chosen, bool spreads) {
    const int drag = (int)((chosen >> MODEL_FRICTION & 1) + (chosen >> MODEL_GRAVITY & 1) +
                           (chosen >> MODEL_STROKE_RATE & 1));
    const int scale = (int)((chosen >> MODEL_NUDGE_RATE & 1) + (chosen >> MODEL_HALF_ANGLE & 1) +
                            (chosen >> MODEL_CONTACT_FRACTION & 1));
    const bool amplitude = chosen >> MODEL_STROKE_AMPLITUDE & 1;
    return drag > 1 || chosen >> MODEL_DURATION & 1 ||
           (!spreads &&
            (scale == 3 || (drag && amplitude && (scale == 2 || chosen >> MODEL_NUDGE_RATE & 1))));
}

START_TEST(the_search_does_at_least_as_well_as_the_truth) {
    int fitted = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        sskin_random random = sskin_random_stream(1, round, SSKIN_STREAM_TESTS);
        const char *names[5];
        const unsigned chosen = draw_names(&random, names);
        sskin_model truth = default_model();
        for (size_t i = 0; i < MODEL_SOLVER; i++)
            if (chosen >> i & 1)
                truth.settings.value[i] *= i == MODEL_CONTACT_FRACTION
                                               ? 0.1 + sskin_random_uniform(&random)
                                               : 0.5 + sskin_random_uniform(&random);
        const columns exact = exact_columns(&truth), data = draw_columns(&exact, &random);
        ASSERT_OK(run(&data, truth, NULL, round % 2));
        const double at_truth = sskin_fit_chi2(fit, 0);
        const sskin_status status = run(&data, default_model(), names, round % 2);
        if (status == SSKIN_NOT_IDENTIFIABLE)
            continue;
        ASSERT_OK(status);
        ck_assert_msg(!has_no_unique_fit(chosen, round % 2), "round %d", (int)round);
        ck_assert_msg(sskin_fit_chi2(fit, 0) <= at_truth + 1e-6, "round %d", (int)round);
        fitted++;
    }
    ck_assert_int_gt(fitted, ROUNDS / 2);
}

static double wild(sskin_random *random, double decades) {
    return pow(10, decades * (2 * sskin_random_uniform(random) - 1));
}

START_TEST(wild_input_gives_finite_numbers_or_a_status) {
    int fitted = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        sskin_random random = sskin_random_stream(2, round, SSKIN_STREAM_TESTS);
        const double decades = 9 * sskin_random_uniform(&random);
        sskin_model start = default_model();
        for (size_t i = 0; i < MODEL_SOLVER; i++) {
            const sskin_parameter *row = sskin_model_parameter(i);
            const double values[] = {row->min, row->max, 5e-324,
                                     row->default_value * wild(&random, decades)};
            const uint64_t pick = sskin_random_bits(&random) % 16;
            if (pick < COUNT(values))
                sskin_model_set(&start, row->name, values[pick]); /* unless it is not allowed */
        }
        columns data = paper_columns();
        data.rows = 1 + sskin_random_bits(&random) % RINGS;
        for (size_t row = 0; row < RINGS; row++) {
            data.of[COLUMN_MASS_RATIO][row] = NAN;
            if (round % 3 == 0 && row % 2 == 0)
                data.of[COLUMN_TRIALS][row] = 2 + (double)row;
            data.of[COLUMN_RING_MASS][row] *= wild(&random, decades);
            data.of[COLUMN_MEAN_PAR][row] *= round % 7 ? wild(&random, decades) : 0;
            data.of[COLUMN_SD_PAR][row] *= wild(&random, decades) * (round % 5 ? 1 : 1e-15);
        }
        const char *names[5];
        draw_names(&random, names);
        if (run(&data, start, names, round % 2) != SSKIN_OK)
            continue;
        fitted++;
        ASSERT_OK(sskin_model_check(sskin_fit_model(fit, 0)));
        ck_assert(isfinite(sskin_fit_chi2(fit, 0)));
        ck_assert(sskin_fit_degrees_of_freedom(fit) == 0 || sskin_fit_p_value(fit) >= 0);

        sskin_columns *summary = NULL, *plan = NULL;
        ASSERT_OK(sskin_fit_summary(fit, &summary));
        if (sskin_fit_plan(fit, "fastest_backward", 0, 0.9, &plan) == SSKIN_OK)
            ck_assert(*sskin_columns_numbers(plan, "ring_mass_low") <=
                      *sskin_columns_numbers(plan, "ring_mass_high"));
        sskin_columns_free(summary);
        sskin_columns_free(plan);

        for (size_t i = 0; names[i] != NULL; i++)
            ck_assert_msg(isfinite(sskin_fit_values(fit)[i]) &&
                              isfinite(sskin_fit_errors(fit)[i]) && sskin_fit_errors(fit)[i] > 0,
                          "round %d: %s", (int)round, names[i]);
    }
    ck_assert_int_gt(fitted, ROUNDS / 10);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, intervals_cover_the_truth);
    tcase_add_loop_test(tests, few_trials_cover_the_reversal_and_keep_the_level, 0, 5);
    tcase_add_test(tests, the_search_does_at_least_as_well_as_the_truth);
    tcase_add_test(tests, wild_input_gives_finite_numbers_or_a_status);
}
