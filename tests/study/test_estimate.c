/* The calibration's errors, with a known formula in place of the arena. Only the first of the two
 * parameters has any effect. */
#include "core/random.h"
#include "study/calibrate/estimate.h"
#include "support/suite.h"

enum { AXES = 2, TAKES = 3, RINGS = 4, STATISTICS = 10, RUNS = 120, TRIALS = 40, CASES = 100 };

static const double TRUTH = 0.2;

static double normal(sskin_random *random) {
    return sskin_random_normal(random);
}

/* The noise is partly common to all statistics, as an MSD's is. */
static void draw_take(sskin_random *random, size_t take, double u, double *statistics) {
    const double common = 0.1 * normal(random);
    for (size_t k = 0; k < STATISTICS; k++)
        statistics[k] =
            (double)take + sin((double)k) * u + 0.2 * u * u + common + 0.05 * normal(random);
}

static void draw_drift(sskin_random *random, double u, double *drift) {
    drift[ALONG] = 0.5 * u + exp(0.7 * u) * normal(random);
    drift[ACROSS] = exp(0.7 * u) * normal(random);
}

static void measure_ring(sskin_random *random, sskin_source *ring) {
    double sum[2] = {0}, squares[2] = {0};
    for (size_t i = 0; i < TRIALS; i++) {
        double drift[2];
        draw_drift(random, TRUTH, drift);
        for (size_t k = 0; k < 2; k++) {
            sum[k] += drift[k];
            squares[k] += drift[k] * drift[k];
        }
    }

    ring->trials = TRIALS;
    ring->mean = sum[ALONG] / TRIALS;
    for (size_t k = 0; k < 2; k++)
        ring->spread[k] = sqrt((squares[k] - sum[k] * sum[k] / TRIALS) / (TRIALS - 1));
}

static void draw_runs(sskin_random *random, sskin_problem *problem) {
    const size_t sources = problem->takes + problem->rings;
    problem->run_count = problem->takes > 0 ? RUNS : RUNS * sources;
    problem->runs = calloc(problem->run_count, sizeof *problem->runs);

    for (size_t i = 0; i < problem->run_count; i++) {
        sskin_run *run = &problem->runs[i];
        run->source = i % sources;
        for (size_t a = 0; a < AXES; a++)
            run->u[a] = 2 * sskin_random_uniform(random) - 1;

        if (run->source < problem->takes)
            draw_take(random, run->source, run->u[0], run->value);
        else
            draw_drift(random, run->u[0], run->value);
    }
}

/* `misfit` shifts each statistic of all the takes alike, as wrong physics would. */
static sskin_estimate estimate_case(uint64_t seed, size_t takes, size_t rings, double misfit) {
    sskin_random random = sskin_random_stream(seed, 0, SSKIN_STREAM_TESTS);
    sskin_problem *problem = calloc(1, sizeof *problem);
    *problem = (sskin_problem){.takes = takes, .rings = rings, .statistics = STATISTICS};
    problem->settings = (sskin_calibrator){
        .value[CALIBRATOR_SPREADS] = 1, .axis = {{NULL, -1, 1}, {NULL, -1, 1}}, .axes = AXES};

    for (size_t i = 0; i < takes; i++)
        draw_take(&random, i, TRUTH, problem->source[i].motion);
    for (size_t i = 0; i < rings; i++)
        measure_ring(&random, &problem->source[takes + i]);
    for (size_t k = 0; k < STATISTICS; k++) {
        problem->statistic[k] = k;
        const double shift = misfit * normal(&random);
        for (size_t i = 0; i < takes; i++)
            problem->source[i].motion[k] += shift;
    }
    draw_runs(&random, problem);

    sskin_emulator emulator = {.box = sskin_box_whole(AXES)};
    sskin_estimate estimate;
    ASSERT_OK(sskin_emulator_build(&emulator, problem));
    ASSERT_OK(sskin_estimate_find(problem, &emulator, &estimate));
    sskin_emulator_release(&emulator);
    sskin_problem_free(problem);
    return estimate;
}

typedef struct {
    double z, misfit; /* root mean squares */
    int rejected, weak;
} record;

static record many_cases(size_t takes, size_t rings, double misfit) {
    record all = {0};
    for (uint64_t seed = 0; seed < CASES; seed++) {
        const sskin_estimate found = estimate_case(seed, takes, rings, misfit);
        all.z += pow(found.u[0] - TRUTH, 2) / found.covariance[0] / CASES;
        all.misfit += pow(found.misfit[PART_TAKES], 2) / CASES;
        all.rejected += found.p_value < REJECTED;
        all.weak += sqrt(found.covariance[AXES + 1]) > 0.3;
    }

    all.z = sqrt(all.z);
    all.misfit = sqrt(all.misfit);
    return all;
}

/* The root mean square of 100 normal deviates is 1 +- 0.07. */
START_TEST(errors_and_p_values_are_honest) {
    const record all = _i == 0 ? many_cases(TAKES, 0, 0) : many_cases(0, RINGS, 0);
    ASSERT_NEAR(all.z, 1, 0.25);
    ck_assert_int_le(all.rejected, 5);
    ck_assert_int_ge(all.weak, 90);
}

START_TEST(wrong_physics_is_noticed_and_widens_the_errors) {
    const record all = many_cases(TAKES, 0, 0.3);
    ck_assert_int_ge(all.rejected, 95);
    ASSERT_NEAR(all.misfit, 0.3, 0.1);
    ASSERT_NEAR(all.z, 1, 0.4);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, errors_and_p_values_are_honest, 0, 2);
    tcase_add_test(tests, wrong_physics_is_noticed_and_widens_the_errors);
}
