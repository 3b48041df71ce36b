#include "core/cpu.h"
#include "model/nudges.h"
#include "support/models.h"

enum { TRIALS = 40000 };
static double velocity[TRIALS][2], other[TRIALS][2];

static void check_column(int trials, int column, double mean, double variance) {
    double sum = 0, squares = 0;
    for (int i = 0; i < trials; i++) {
        sum += velocity[i][column];
        squares += pow(velocity[i][column] - mean, 2);
    }
    ASSERT_NEAR(sum / trials, mean, 4.5 * sqrt(variance / trials));
    ASSERT_RELATIVE(squares / trials, variance, 4.5 * sqrt(2.0 / trials));
}

START_TEST(samples_have_the_predicted_moments) {
    sskin_cpu_limit(_i);
    const double cases[][3] = {{0.86, 0.83, 0.17}, {0.86, 0.83, 3.5}, {0, 1.2, 1},
                               {1, 0.4, 2},        {0.5, 0, 0.5},     {0.3, M_PI / 2, 10}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        sskin_model model = default_model();
        model.settings.value[MODEL_CONTACT_FRACTION] = cases[i][0];
        model.settings.value[MODEL_HALF_ANGLE] = cases[i][1];
        model.settings.value[MODEL_DURATION] = 30;
        const prediction p = predict_one(&model, cases[i][2]);
        ASSERT_OK(sskin_model_sample(&model, cases[i][2], i, 0, TRIALS, 0, velocity[0]));
        check_column(TRIALS, 0, p.mean_par, p.var_par);
        check_column(TRIALS, 1, 0, p.var_perp);
    }
}

START_TEST(the_chance_of_drifting_toward_matches_samples) {
    const sskin_model model = default_model();
    const double ratio = 0.3;
    double chance = 0, toward = 0;
    ASSERT_OK(sskin_model_toward_probability(&model, &ratio, 1, &chance));
    ASSERT_OK(sskin_model_sample(&model, ratio, 0, 0, TRIALS, 0, velocity[0]));
    for (int i = 0; i < TRIALS; i++)
        toward += velocity[i][0] > 0;
    ASSERT_NEAR(toward / TRIALS, chance, 4.5 * sqrt(chance * (1 - chance) / TRIALS));
}

START_TEST(threads_and_splits_change_no_bit) {
    enum { RUN = 5001, SPLIT = 1237 };
    sskin_cpu_limit(_i);
    const sskin_model model = default_model();
    const uint64_t first = UINT64_MAX - RUN + 1;
    ASSERT_OK(sskin_model_sample(&model, 2, 7, first, RUN, 1, velocity[0]));
    ASSERT_OK(sskin_model_sample(&model, 2, 7, first, SPLIT, 3, other[0]));
    ASSERT_OK(sskin_model_sample(&model, 2, 7, first + SPLIT, RUN - SPLIT, 4, other[SPLIT]));
    ck_assert_mem_eq(velocity, other, RUN * sizeof *other);
}

START_TEST(the_vector_paths_agree_to_rounding) {
    const sskin_model model = default_model();
    const double spread = sqrt(predict_one(&model, 2).var_par);
    sskin_cpu_limit(SSKIN_PORTABLE);
    ASSERT_OK(sskin_model_sample(&model, 2, 0, 0, 1000, 1, velocity[0]));
    sskin_cpu_limit(_i);
    ASSERT_OK(sskin_model_sample(&model, 2, 0, 0, 1000, 1, other[0]));
    for (int i = 0; i < 1000; i++)
        ASSERT_NEAR(hypot(other[i][0] - velocity[i][0], other[i][1] - velocity[i][1]), 0,
                    1e-5 * spread);
}

START_TEST(every_bit_of_seed_and_trial_counts) {
    const sskin_model model = default_model();
    ASSERT_OK(sskin_model_sample(&model, 2, 0, 0, 1, 1, velocity[0]));
    for (int bit = 0; bit < 64; bit++) {
        ASSERT_OK(sskin_model_sample(&model, 2, UINT64_C(1) << bit, 0, 1, 1, other[0]));
        ASSERT_OK(sskin_model_sample(&model, 2, 0, UINT64_C(1) << bit, 1, 1, other[1]));
        ck_assert(other[0][0] != velocity[0][0] && other[1][0] != velocity[0][0]);
    }
}

/* The lanes count their trials in 32 bits, and must carry. */
START_TEST(each_lane_is_keyed_by_its_own_trial) {
    const uint64_t first = UINT32_MAX - 20, seed = 0x123456789ABCDEF;
    nudge_streams streams[2];
    sskin_cpu_limit(_i);
    sskin_nudges_start(streams, 2, seed, first, false, 0);

    for (uint64_t i = 0; i < COUNT(streams) * NUDGE_LANES; i++) {
        uint32_t words[4] = {(uint32_t)(first + i), (uint32_t)((first + i) >> 32),
                             SSKIN_STREAM_NUDGES, 0};
        sskin_philox(words, seed);
        for (int k = 0; k < 4; k++)
            ck_assert_uint_eq(streams[i / NUDGE_LANES].state[k][i % NUDGE_LANES], words[k]);
    }
}

/* xoshiro128+ as its authors define it. */
static uint32_t next_draw(uint32_t s[4]) {
    const uint32_t draw = s[0] + s[3], shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 11 | s[3] >> 21;
    return draw;
}

/* Adds a stream's first nudges, through the paper's table in double. */
static void add_stream(const sskin_model *model, prediction p, uint32_t stream, int nudges,
                       bool one_more, double sum[2]) {
    const double contact = model->settings.value[MODEL_CONTACT_FRACTION];
    nudge_streams group;
    sskin_nudges_start(&group, 1, 0, 0, true, stream);
    uint32_t state[] = {group.state[0][0], group.state[1][0], group.state[2][0], group.state[3][0]};

    uint32_t low = 0, pair = 0;
    for (int i = 0; i < nudges + one_more; i++) {
        const int place = i < nudges ? i % NUDGE_ROUND : 0;
        if (place == 0)
            low = next_draw(state) >> 16;
        pair = place % 2 == 0 ? next_draw(state) : pair << 16;

        const uint32_t draw = (pair & 0xFFFF0000) | low;
        const double offset = ((draw & INT32_MAX) + 0.5) * 0x1p-31 - contact;
        const bool touching = offset < 0, behind = draw >> 31;
        const double angle = M_PI * (0.5 + (touching ? offset / contact : -offset / (1 - contact)));

        double step = behind && touching ? p.r_b : p.r_a;
        if (!behind && fabs(angle) < model->settings.value[MODEL_HALF_ANGLE])
            step = touching ? p.r_b : 0;
        sum[0] += step * cos(angle + behind * M_PI);
        sum[1] += step * sin(angle + behind * M_PI);
    }
}

/* The same draws in double, so the difference is rounding alone. The last piece is a short one,
 * whose last round reaches 5 lanes. */
START_TEST(rounding_biases_no_mean) {
    enum { PIECE = 1 << 18, NUDGES = 2000005 };
    const double cases[][2] = {{0.86, 0.83}, {0, M_PI / 2}, {0.05, 0.9}};
    sskin_cpu_limit(_i);

    for (size_t c = 0; c < COUNT(cases); c++) {
        sskin_model model = default_model();
        model.settings.value[MODEL_CONTACT_FRACTION] = cases[c][0];
        model.settings.value[MODEL_HALF_ANGLE] = cases[c][1];
        model.settings.value[MODEL_DURATION] = NUDGES / 10.0;
        const prediction p = predict_one(&model, 2);

        double sum[2] = {0};
        for (int piece = 0; piece * PIECE < NUDGES; piece++)
            for (int lane = 0; lane < NUDGE_LANES; lane++) {
                const int nudges = (int)fmin(PIECE, NUDGES - piece * PIECE);
                add_stream(&model, p, (uint32_t)(piece * NUDGE_LANES + lane), nudges / NUDGE_LANES,
                           lane < nudges % NUDGE_LANES, sum);
            }

        ASSERT_OK(sskin_model_sample(&model, 2, 0, 0, 1, 0, velocity[0]));
        ASSERT_NEAR(velocity[0][0], 10 * sum[0] / NUDGES, 1e-6 * 10 * p.r_a);
        ASSERT_NEAR(velocity[0][1], 10 * sum[1] / NUDGES, 1e-6 * 10 * p.r_a);
    }
}

/* Two nudges come from one word, and a round shares its low bits. Neither may show. */
START_TEST(neighbouring_nudges_are_uncorrelated) {
    enum { PATHS = 300, NUDGES = 1200, LAGS = 4 };
    static double paths[PATHS][NUDGES + 1][2];
    const sskin_model model = default_model();
    const prediction p = predict_one(&model, 2);
    ASSERT_OK(sskin_model_sample_paths(&model, 2, 1, 0, PATHS, 1, &paths[0][0][0]));

    const double mean[] = {p.mean_par / 10, 0},
                 sd[] = {sqrt(12 * p.var_par), sqrt(12 * p.var_perp)};
    for (int lag = 1; lag <= LAGS; lag++)
        for (int axes = 0; axes < 4; axes++) {
            const int a = axes / 2, b = axes % 2, pairs = PATHS * (NUDGES - lag);
            double sum = 0;
            for (int trial = 0; trial < PATHS; trial++)
                for (double(*at)[2] = paths[trial]; at < paths[trial] + NUDGES - lag; at++)
                    sum +=
                        (at[1][a] - at[0][a] - mean[a]) * (at[lag + 1][b] - at[lag][b] - mean[b]);
            ASSERT_NEAR(sum / (sd[a] * sd[b] * pairs), 0, 4.5 / sqrt(pairs));
        }
}

/* Few trials share out their pieces, and many do not. */
START_TEST(long_trials_keep_their_bits_and_moments) {
    enum { MANY = 1030, FEW = 3 };
    sskin_model model = default_model();
    model.settings.value[MODEL_DURATION] = (double[]){409.7, 53000.3}[_i];

    ASSERT_OK(sskin_model_sample(&model, 2, 7, 0, MANY, 2, velocity[0]));
    for (unsigned threads = 1; threads <= 3; threads++) {
        ASSERT_OK(sskin_model_sample(&model, 2, 7, MANY - FEW, FEW, threads, other[0]));
        ck_assert_mem_eq(velocity[MANY - FEW], other, FEW * sizeof *other);
    }

    const prediction p = predict_one(&model, 2);
    check_column(MANY, 0, p.mean_par, p.var_par);
    check_column(MANY, 1, 0, p.var_perp);
}

START_TEST(paths_are_made_of_the_same_nudges) {
    const size_t nudges = (size_t[]){1, 31, 33, 1200, 4096, 4099, 270001, 262147}[_i];
    const size_t trials = nudges > 5000 ? 2 : 19;
    sskin_model model = default_model();
    const double duration = model.settings.value[MODEL_DURATION] = (double)nudges / 10;
    const prediction p = predict_one(&model, 2);

    double *paths = calloc(trials * (nudges + 1), 2 * sizeof *paths);
    ASSERT_OK(sskin_model_sample_paths(&model, 2, 5, 3, trials, 2, paths));
    ASSERT_OK(sskin_model_sample(&model, 2, 5, 3, trials, 1, velocity[0]));

    double worst = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        const double *path = paths + 2 * trial * (nudges + 1);
        for (int axis = 0; axis < 2; axis++) {
            ASSERT_NEAR(path[axis], 0, 0);
            ASSERT_NEAR(path[2 * nudges + axis], duration * velocity[trial][axis],
                        3e-6 * sqrt((double)nudges) * p.r_a);
        }

        for (const double *from = path; from < path + 2 * nudges; from += 2) {
            const double step = hypot(from[2] - from[0], from[3] - from[1]);
            worst = fmax(worst, fmin(step, fmin(fabs(step - p.r_a), fabs(step - p.r_b))));
        }
    }
    ASSERT_NEAR(worst, 0, 1e-6 * p.r_a);
    free(paths);
}

START_TEST(too_much_work_is_refused) {
    sskin_model model = default_model();
    size_t nudges = 0;
    ASSERT_FAILS(sskin_model_sample(&model, 1, 0, 0, SIZE_MAX, 1, other[0]), SSKIN_LIMIT, "limit");
    ASSERT_FAILS(sskin_model_sample(&model, 1, 0, UINT64_MAX, 2, 1, other[0]), SSKIN_LIMIT,
                 "first_trial");
    ASSERT_FAILS(sskin_model_sample(&model, 1, 0, 0, 1, 1, NULL), SSKIN_INVALID, "velocity");
    model.settings.value[MODEL_DURATION] = 1e12;
    ASSERT_FAILS(sskin_model_sample(&model, 1, 0, 0, 1, 1, other[0]), SSKIN_LIMIT, "duration");
    model.settings.value[MODEL_DURATION] = 1e-3;
    ASSERT_OK(sskin_model_nudge_count(&model, &nudges));
    ck_assert_uint_eq(nudges, 1);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, samples_have_the_predicted_moments, 0, SSKIN_PATH_COUNT);
    tcase_add_test(tests, the_chance_of_drifting_toward_matches_samples);
    tcase_add_loop_test(tests, threads_and_splits_change_no_bit, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, the_vector_paths_agree_to_rounding, 1, SSKIN_PATH_COUNT);
    tcase_add_test(tests, every_bit_of_seed_and_trial_counts);
    tcase_add_loop_test(tests, each_lane_is_keyed_by_its_own_trial, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, rounding_biases_no_mean, 0, SSKIN_PATH_COUNT);
    tcase_add_loop_test(tests, long_trials_keep_their_bits_and_moments, 0, 2);
    tcase_add_loop_test(tests, paths_are_made_of_the_same_nudges, 0, 8);
    tcase_add_test(tests, neighbouring_nudges_are_uncorrelated);
    tcase_add_test(tests, too_much_work_is_refused);
}
