/* Consecutive trials of one arena: their takes, or a row of measures for each. */
#include "study/runner/batch.h"

#include "core/random.h"
#include "take/take.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* The columns of a row, after "trial". The time "recorded" is called its duration. */
#define USUAL_MEASURES                                                                             \
    "ring_mass", "recorded", "v_x", "v_y", "v_par_start", "v_perp_start", "v_par", "v_perp",       \
        "contact_fraction", "half_angle", "nudge_rate", "nudge_size", "area_fraction",             \
        "temperature", "arrived"

static const char *const WALKING[] = {USUAL_MEASURES, NULL};
static const char *const DRIVEN[] = {USUAL_MEASURES, "rattling", NULL};

enum { MOST_MEASURES = sizeof DRIVEN / sizeof *DRIVEN - 1 };

/* `all` lacks only its jobs, which are `first` and those with the next trial numbers. */
static sskin_status run_from(sskin_job first, sskin_batch all, unsigned threads) {
    SSKIN_TEMPORARY(sskin_job, jobs, all.count);
    for (size_t i = 0; i < all.count; i++, first.trial++)
        jobs[i] = first;

    all.jobs = jobs;
    return sskin_batch_run(&all, threads);
}

static sskin_status check_size(const sskin_arena *arena, double duration, size_t trials) {
    const double *value = sskin_arena_values(arena);
    uint64_t last_step = 0;
    SSKIN_TRY(sskin_arena_last_step(arena, 0, duration, &last_step));

    const size_t frames =
        last_step / (size_t)(sskin_arena_step_rate(arena) / value[ARENA_FRAME_RATE]) + 1;
    const size_t bodies = (size_t)(value[ARENA_ROBOTS] + value[ARENA_RING]);
    SSKIN_TRY(sskin_take_check_size(frames, bodies));

    const size_t most = sskin_fewer(SSKIN_MAX_SAMPLES / (frames * bodies), SSKIN_MAX_JOBS);
    if (trials > most)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "trials is %zu; the limit for takes of this size is %zu in a "
                          "call, so split the run with first_trial",
                          trials, most);
    return SSKIN_OK;
}

/* About 1e6 samples (50 MB) for each thread, and at most 5e7 in all. */
size_t sskin_arena_batch_size(const sskin_arena *arena, double duration, unsigned threads) {
    enum { MOST = 4096 };
    if (arena == NULL || !(duration > 0))
        return 1;

    const double *value = sskin_arena_values(arena);
    const double samples = duration * value[ARENA_FRAME_RATE] * (value[ARENA_ROBOTS] + 1);
    const double workers = threads > 0 ? threads : (double)sysconf(_SC_NPROCESSORS_ONLN);
    const double fitting = fmin(workers * ceil(1e6 / samples), 5e7 / samples);
    return (size_t)fmax(fmin(fitting, MOST), 1);
}

sskin_status sskin_arena_run(const sskin_arena *arena, double duration, uint64_t seed,
                             uint64_t first_trial, size_t trials, unsigned threads,
                             sskin_take **takes) {
    SSKIN_TRY(sskin_arena_check(arena));
    SSKIN_TRY(check_size(arena, duration, trials));
    SSKIN_TRY(sskin_check_trial_numbers(first_trial, trials));
    if (trials == 0)
        return SSKIN_OK;
    SSKIN_REQUIRE(takes);

    SSKIN_TEMPORARY(sskin_take *, made, trials);
    const sskin_batch all = {.count = trials, .seed = seed, .takes = made};
    const sskin_status status = run_from((sskin_job){arena, duration, first_trial}, all, threads);

    for (size_t i = 0; i < trials; i++) {
        if (status == SSKIN_OK)
            takes[i] = made[i];
        else
            sskin_take_free(made[i]);
    }
    return status;
}

static sskin_status check_numbers(uint64_t first, size_t trials) {
    if (trials < 1 || trials > SSKIN_MAX_JOBS)
        return SSKIN_FAIL(SSKIN_LIMIT, "trials is %zu; allowed: 1 to %d", trials, SSKIN_MAX_JOBS);
    if (first > (UINT64_C(1) << 53) - (trials - 1))
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "first_trial is %" PRIu64 "; a table numbers its trials up to 2^53, so "
                          "use another seed for more",
                          first);
    return SSKIN_OK;
}

static const char *const *measures_of(const sskin_arena *arena) {
    const bool driven = sskin_arena_values(arena)[ARENA_PATTERN] != 0 ||
                        sskin_arena_list_length(arena, "drive") > 0;
    return driven ? DRIVEN : WALKING;
}

static void put_row(sskin_columns *table, uint64_t trial, const char *const *measures,
                    const double *values) {
    sskin_columns_put(table, "trial", "", (double)trial);

    for (size_t i = 0; measures[i] != NULL; i++) {
        const char *unit = "", *name = measures[i];
        sskin_job_measure_unit(name, &unit);
        sskin_columns_put(table, strcmp(name, "recorded") == 0 ? "duration" : name, unit,
                          values[i]);
    }

    sskin_columns_put_text(table, "rule", "midpoint");
    sskin_columns_put(table, "drift_rate", "1/s", SSKIN_PAPER_DRIFT_RATE);
    sskin_columns_end_row(table);
}

static sskin_job job_of(const sskin_arena *arena, double duration, uint64_t trial) {
    const bool drifts = sskin_arena_values(arena)[ARENA_RING] != 0;
    return (sskin_job){arena, duration, trial, drifts ? SSKIN_PAPER_DRIFT_RATE : 0};
}

sskin_status sskin_arena_measure_run(const sskin_arena *arena, const sskin_take *take,
                                     uint64_t trial, sskin_columns **row) {
    SSKIN_TRY(sskin_arena_check(arena));
    SSKIN_TRY(check_numbers(trial, 1));
    SSKIN_REQUIRE(row);

    const sskin_job job = job_of(arena, 0, trial);
    const double rate = sskin_arena_values(arena)[ARENA_FRAME_RATE];
    if (job.drift_rate > 0 && fmod(rate, job.drift_rate) != 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "frame_rate is %.0f; it must be a multiple of %.0f, the rate at which "
                          "drift is taken",
                          rate, job.drift_rate);

    double values[MOST_MEASURES];
    SSKIN_TRY(sskin_job_measure(&job, take, NAN, measures_of(arena), values));
    sskin_columns *table = sskin_columns_start(NULL);
    put_row(table, trial, measures_of(arena), values);
    return sskin_columns_finish(table, SSKIN_OK, row);
}

sskin_status sskin_arena_measure_trials(const sskin_arena *arena, double duration, uint64_t seed,
                                        uint64_t first_trial, size_t trials, unsigned threads,
                                        sskin_columns **rows) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(rows);
    SSKIN_TRY(check_numbers(first_trial, trials));

    const char *const *measures = measures_of(arena);
    const size_t width = MOST_MEASURES - (measures != DRIVEN);
    SSKIN_TEMPORARY(double, values, trials * width);
    const sskin_batch all = {NULL, trials, seed, measures, width, values};
    SSKIN_TRY(run_from(job_of(arena, duration, first_trial), all, threads));

    sskin_columns *table = sskin_columns_start(NULL);
    for (size_t i = 0; i < trials; i++)
        put_row(table, first_trial + i, measures, &values[i * width]);
    sskin_columns_stamp(table, seed);
    return sskin_columns_finish(table, SSKIN_OK, rows);
}
