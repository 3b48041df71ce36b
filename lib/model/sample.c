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

    /* The least in a task of short trials, and in a whole piece: about 0.1 ms, which is worth
       waking a thread for. */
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
    double *piece_sums;       /* (par, perp) of every piece of the long trials */
} run;

static size_t divide_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

static double *path_row(const run *job, size_t trial, size_t nudges_done) {
    return job->paths + 2 * (trial * (job->nudges + 1) + nudges_done);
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
        const size_t count = sskin_fewer(job->nudges - done, NUDGE_ROUND);
        sskin_nudges_list(&job->rule, streams, count, each);

        for (size_t lane = 0; lane < lanes; lane++) {
            double *row = path_row(job, first + lane, done);
            for (size_t i = 0; i < count; i++)
                row = extend_path(job, row, &each[i], lane);
        }
    }
}

/* Up to SETS_AT_ONCE sets of lanes, from the trial `start` on. */
static void draw_sets(const run *job, size_t start, size_t count) {
    const double speed = job->speed;
    nudge_streams streams[SETS_AT_ONCE], *own = streams;
    sskin_nudges_start(streams, divide_up(count, NUDGE_LANES), job->seed, job->first_trial + start,
                       false, 0);

    for (size_t first = start; first < start + count; first += NUDGE_LANES, own++) {
        const size_t lanes = sskin_fewer(start + count - first, NUDGE_LANES);
        if (job->velocity == NULL) {
            draw_short_paths(job, own, first, lanes);
            continue;
        }

        nudge_sums sums;
        sskin_nudges_sum(&job->rule, own, job->nudges, &sums);
        double *velocity = job->velocity + 2 * first;
        for (size_t lane = 0; lane < lanes; lane++) {
            velocity[2 * lane] = speed * sums.par[lane];
            velocity[2 * lane + 1] = speed * sums.perp[lane];
        }
    }
}

static sskin_status draw_short_trials(void *context, size_t task) {
    const run *job = context;
    const size_t start = task * job->trials_per_task;
    const size_t end = sskin_fewer(start + job->trials_per_task, job->trials);

    for (size_t first = start; first < end; first += TRIALS_AT_ONCE)
        draw_sets(job, first, sskin_fewer(end - first, TRIALS_AT_ONCE));
    return SSKIN_OK;
}

/* Returns the number of nudges in the piece. Each lane draws a 16th of them, and then the first
 * lanes draw the rest, in a round of their own. */
static size_t start_piece(const run *job, size_t trial, size_t piece, nudge_streams *streams) {
    sskin_nudges_start(streams, 1, job->seed, job->first_trial + trial, true,
                       (uint32_t)(piece * NUDGE_LANES));
    return sskin_fewer(job->piece_nudges, job->nudges - piece * job->piece_nudges);
}

static sskin_status sum_piece(void *context, size_t task) {
    const run *job = context;
    nudge_streams streams;
    const size_t nudges = start_piece(job, task / job->pieces, task % job->pieces, &streams);
    const size_t share = nudges / NUDGE_LANES, rest = nudges % NUDGE_LANES;

    nudge_sums most, last;
    sskin_nudges_sum(&job->rule, &streams, share, &most);
    sskin_nudges_list(&job->rule, &streams, 1, &last);

    double sum[2] = {0, 0};
    for (size_t lane = 0; lane < NUDGE_LANES; lane++) {
        sum[0] += most.par[lane] + (lane < rest ? last.par[lane] : 0);
        sum[1] += most.perp[lane] + (lane < rest ? last.perp[lane] : 0);
    }
    memcpy(job->piece_sums + 2 * task, sum, sizeof sum);
    return SSKIN_OK;
}

static sskin_status draw_long_path(void *context, size_t trial) {
    const run *job = context;
    double *row = path_row(job, trial, 0);
    row[0] = row[1] = 0;

    for (size_t piece = 0; piece < job->pieces; piece++) {
        nudge_streams streams;
        nudge_sums each[NUDGE_ROUND];
        const size_t nudges = start_piece(job, trial, piece, &streams);
        const size_t share = nudges / NUDGE_LANES, rest = nudges % NUDGE_LANES;

        for (size_t done = 0; done < share; done += NUDGE_ROUND) {
            SSKIN_TRY(sskin_progress((double)piece / (double)job->pieces));

            const size_t count = sskin_fewer(share - done, NUDGE_ROUND);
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

static sskin_status share_work(run *job, unsigned threads) {
    if (job->nudges <= LONGEST_SHORT_TRIAL) {
        const size_t least = divide_up(TASK_NUDGES, job->nudges + START_COST);
        job->trials_per_task = NUDGE_LANES * divide_up(least, NUDGE_LANES);
        return sskin_parallel_for(divide_up(job->trials, job->trials_per_task), threads,
                                  draw_short_trials, job);
    }

    job->piece_nudges = TASK_NUDGES * divide_up(divide_up(job->nudges, MAX_PIECES), TASK_NUDGES);
    job->pieces = divide_up(job->nudges, job->piece_nudges);
    if (job->velocity == NULL)
        return sskin_parallel_for(job->trials, threads, draw_long_path, job);

    /* Each piece is a task, since the trials may be too few to give each thread its own. */
    SSKIN_TEMPORARY(double, sums, 2 * job->trials * job->pieces);
    job->piece_sums = sums;
    SSKIN_TRY(sskin_parallel_for(job->trials * job->pieces, threads, sum_piece, job));

    for (size_t i = 0; i < 2 * job->trials; i++) {
        double sum = 0;
        for (size_t piece = 0; piece < job->pieces; piece++)
            sum += sums[2 * (i / 2 * job->pieces + piece) + i % 2];
        job->velocity[i] = job->speed * sum;
    }
    return SSKIN_OK;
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
