/* Sampled trials: their limits, and how they are shared among lanes and threads.
 *
 * A short trial has one random stream, and 16 trials go abreast. A long one is cut into pieces,
 * each of which deals its nudges in turn to 16 streams. The cuts depend on the trial's length
 * alone, and pieces are added in their order, so the number of trials or threads changes no bit. */
#include "core/memory.h"
#include "core/random.h"
#include "core/work.h"
#include "model/handle.h"
#include "model/nudges.h"

#include <math.h>
#include <string.h>

/* Seconds of work for a trial, an hour for a call, and 160 GB of output. */
static const double MAX_TRIAL_NUDGES = 1e10, MAX_CALL_NUDGES = 1e13, MAX_CALL_ROWS = 1e10;

enum {
    /* Above this many nudges, starting 16 streams for a trial costs under a tenth of its time. */
    LONGEST_SHORT_TRIAL = 4096,

    /* The least in a task, and in a piece: about 0.1 ms, which is worth waking a thread for. */
    TASK_NUDGES = 1 << 18,

    /* Enough to keep every thread busy. The longest trial's pieces still take under 0.1 s each. */
    MAX_PIECES = 512,

    /* What starting a stream costs, in nudges. */
    START_COST = 32,

    /* Streams that are started together keep the multipliers busy. */
    SETS_AT_ONCE = 8,
    TRIALS_AT_ONCE = SETS_AT_ONCE * NUDGE_LANES
};

typedef struct {
    nudge_rule rule;
    double r_a, speed; /* m, and that over a trial's duration */
    uint64_t seed, first_trial;
    size_t trials, nudges;
    size_t piece_nudges, pieces; /* of a long trial */
    size_t trials_per_task;

    double *velocity, *paths; /* one of them is NULL */
    double *piece_sums;       /* (par, perp) of every piece, if each is a task of its own */
} run;

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t divide_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

static double *path_row(const run *job, size_t trial, size_t nudges_done) {
    return job->paths + 2 * (trial * (job->nudges + 1) + nudges_done);
}

static void write_velocity(const run *job, size_t trial, double par, double perp) {
    const double speed = job->speed;
    job->velocity[2 * trial] = speed * par;
    job->velocity[2 * trial + 1] = speed * perp;
}

/* Writes the row after `row`, and returns it. */
static double *extend_path(const run *job, double *row, const nudge_sums *nudge, size_t lane) {
    row[2] = row[0] + job->r_a * nudge->par[lane];
    row[3] = row[1] + job->r_a * nudge->perp[lane];
    return row + 2;
}

static void draw_short_paths(const run *job, nudge_streams *streams, size_t first, size_t lanes) {
    for (size_t lane = 0; lane < lanes; lane++)
        memset(path_row(job, first + lane, 0), 0, 2 * sizeof(double));

    for (size_t done = 0; done < job->nudges; done += NUDGE_ROUND) {
        nudge_sums each[NUDGE_ROUND];
        const size_t count = smaller(job->nudges - done, NUDGE_ROUND);
        sskin_nudges_list(&job->rule, streams, count, each);

        for (size_t lane = 0; lane < lanes; lane++) {
            double *row = path_row(job, first + lane, done);
            for (size_t i = 0; i < count; i++)
                row = extend_path(job, row, &each[i], lane);
        }
    }
}

/* Up to SETS_AT_ONCE sets of lanes, from the trial `start` on. */
static void draw_short_trials(const run *job, size_t start, size_t count) {
    nudge_streams streams[SETS_AT_ONCE], *own = streams;
    sskin_nudges_start(streams, divide_up(count, NUDGE_LANES), job->seed, job->first_trial + start,
                       false, 0);

    for (size_t first = start; first < start + count; first += NUDGE_LANES, own++) {
        const size_t lanes = smaller(start + count - first, NUDGE_LANES);
        if (job->velocity == NULL) {
            draw_short_paths(job, own, first, lanes);
            continue;
        }

        nudge_sums sums;
        sskin_nudges_sum(&job->rule, own, job->nudges, &sums);
        for (size_t lane = 0; lane < lanes; lane++)
            write_velocity(job, first + lane, sums.par[lane], sums.perp[lane]);
    }
}

/* Returns the number of nudges in the piece. Each lane draws a 16th of them, and then the first
 * lanes draw the rest, in a round of their own. */
static size_t start_piece(const run *job, size_t trial, size_t piece, nudge_streams *streams) {
    sskin_nudges_start(streams, 1, job->seed, job->first_trial + trial, true,
                       (uint32_t)(piece * NUDGE_LANES));
    return smaller(job->piece_nudges, job->nudges - piece * job->piece_nudges);
}

static void sum_piece(const run *job, size_t trial, size_t piece, double sum[2]) {
    nudge_streams streams;
    const size_t nudges = start_piece(job, trial, piece, &streams);
    const size_t share = nudges / NUDGE_LANES, rest = nudges % NUDGE_LANES;

    nudge_sums most, last;
    sskin_nudges_sum(&job->rule, &streams, share, &most);
    sskin_nudges_list(&job->rule, &streams, 1, &last);

    sum[0] = sum[1] = 0;
    for (size_t lane = 0; lane < NUDGE_LANES; lane++) {
        sum[0] += most.par[lane] + (lane < rest ? last.par[lane] : 0);
        sum[1] += most.perp[lane] + (lane < rest ? last.perp[lane] : 0);
    }
}

static sskin_status draw_long_path(const run *job, size_t trial) {
    double *row = path_row(job, trial, 0);
    row[0] = row[1] = 0;

    for (size_t piece = 0; piece < job->pieces; piece++) {
        nudge_streams streams;
        nudge_sums each[NUDGE_ROUND];
        const size_t nudges = start_piece(job, trial, piece, &streams);
        const size_t share = nudges / NUDGE_LANES, rest = nudges % NUDGE_LANES;

        for (size_t done = 0; done < share; done += NUDGE_ROUND) {
            SSKIN_TRY(sskin_progress((double)piece / (double)job->pieces));

            const size_t count = smaller(share - done, NUDGE_ROUND);
            sskin_nudges_list(&job->rule, &streams, count, each);
            for (size_t i = 0; i < count * NUDGE_LANES; i++)
                row = extend_path(job, row, &each[i / NUDGE_LANES], i % NUDGE_LANES);
        }

        sskin_nudges_list(&job->rule, &streams, 1, each);
        for (size_t lane = 0; lane < rest; lane++)
            row = extend_path(job, row, each, lane);
    }
    return SSKIN_OK;
}

static sskin_status run_trials(void *context, size_t task) {
    const run *job = context;
    const size_t start = task * job->trials_per_task;
    const size_t end = smaller(start + job->trials_per_task, job->trials);

    if (job->nudges <= LONGEST_SHORT_TRIAL) {
        for (size_t first = start; first < end; first += TRIALS_AT_ONCE)
            draw_short_trials(job, first, smaller(end - first, TRIALS_AT_ONCE));
        return SSKIN_OK;
    }

    for (size_t trial = start; trial < end; trial++) {
        if (job->velocity == NULL) {
            SSKIN_TRY(draw_long_path(job, trial));
            continue;
        }

        double sum[2];
        sum_piece(job, trial, 0, sum);
        write_velocity(job, trial, sum[0], sum[1]);
    }
    return SSKIN_OK;
}

static sskin_status run_piece(void *context, size_t task) {
    const run *job = context;
    sum_piece(job, task / job->pieces, task % job->pieces, job->piece_sums + 2 * task);
    return SSKIN_OK;
}

/* Trials of several pieces may be too few to give each thread its own. */
static sskin_status share_pieces(run *job, unsigned threads) {
    SSKIN_TEMPORARY(double, sums, 2 * job->trials * job->pieces);
    job->piece_sums = sums;
    SSKIN_TRY(sskin_parallel_for(job->trials * job->pieces, threads, run_piece, job));

    const double *sum = sums;
    for (size_t trial = 0; trial < job->trials; trial++) {
        double par = 0, perp = 0;
        for (size_t piece = 0; piece < job->pieces; piece++, sum += 2) {
            par += sum[0];
            perp += sum[1];
        }
        write_velocity(job, trial, par, perp);
    }
    return SSKIN_OK;
}

static sskin_status share_work(run *job, unsigned threads) {
    job->piece_nudges = TASK_NUDGES * divide_up(divide_up(job->nudges, MAX_PIECES), TASK_NUDGES);
    job->pieces = divide_up(job->nudges, job->piece_nudges);

    if (job->trials > 0 && job->pieces > 1 && job->velocity != NULL)
        return share_pieces(job, threads);

    job->trials_per_task = divide_up(TASK_NUDGES, job->nudges + START_COST);
    if (job->nudges <= LONGEST_SHORT_TRIAL)
        job->trials_per_task = NUDGE_LANES * divide_up(job->trials_per_task, NUDGE_LANES);
    return sskin_parallel_for(divide_up(job->trials, job->trials_per_task), threads, run_trials,
                              job);
}

static sskin_status sample(const sskin_model *model, double mass_ratio, unsigned threads,
                           run *job) {
    double r_b = 0;
    SSKIN_TRY(sskin_model_predict(model, &mass_ratio, 1, &job->r_a, &r_b, NULL, NULL, NULL));
    SSKIN_TRY(sskin_model_nudge_count(model, &job->nudges));
    SSKIN_TRY(sskin_check_trial_numbers(job->first_trial, job->trials));

    const double nudges = (double)job->trials * (double)job->nudges;
    const double rows = (double)job->trials + (job->paths != NULL ? nudges : 0);
    if (nudges > MAX_CALL_NUDGES || rows > MAX_CALL_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%zu trials of %zu nudges pass the limit of %g nudges, or %g rows of "
                          "output, in a call",
                          job->trials, job->nudges, MAX_CALL_NUDGES, MAX_CALL_ROWS);

    job->rule = sskin_nudge_rule(&model->settings, job->r_a > 0 ? r_b / job->r_a : 1);
    job->speed = job->r_a / model->settings.value[MODEL_DURATION];
    return share_work(job, threads);
}

sskin_status sskin_model_nudge_count(const sskin_model *model, size_t *nudges) {
    SSKIN_REQUIRE(model);
    SSKIN_REQUIRE(nudges);

    const double count =
        round(model->settings.value[MODEL_NUDGE_RATE] * model->settings.value[MODEL_DURATION]);
    const double limit = fmin(MAX_TRIAL_NUDGES, (double)(SIZE_MAX / 2));
    if (count > limit)
        return SSKIN_FAIL(
            SSKIN_LIMIT, "nudge_rate * duration is %g nudges a trial; the limit for sampling is %g",
            count, limit);

    *nudges = (size_t)fmax(count, 1);
    return SSKIN_OK;
}

sskin_status sskin_model_sample(const sskin_model *model, double mass_ratio, uint64_t seed,
                                uint64_t first_trial, size_t trials, unsigned threads,
                                double *velocity) {
    if (trials > 0)
        SSKIN_REQUIRE(velocity);

    run job = {.seed = seed, .first_trial = first_trial, .trials = trials, .velocity = velocity};
    return sample(model, mass_ratio, threads, &job);
}

sskin_status sskin_model_sample_paths(const sskin_model *model, double mass_ratio, uint64_t seed,
                                      uint64_t first_trial, size_t trials, unsigned threads,
                                      double *paths) {
    if (trials > 0)
        SSKIN_REQUIRE(paths);

    run job = {.seed = seed, .first_trial = first_trial, .trials = trials, .paths = paths};
    return sample(model, mass_ratio, threads, &job);
}
