#include "study/calibrate/emulator.h"

#include "core/error.h"
#include "study/experiment.h"

#include <gsl/gsl_sf_psi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A logarithm that varies less than this does not vary, as for a ring that never moves. */
static const double LEAST_VARIANCE = 1e-8;

/* A ring that sticks has this spread, in DRIFT_UNIT. */
static const double LEAST_SPREAD = 1e-3;

/* In the error of a measured mean, the simulated spread counts as much as this many trials. */
static const double BORROWED_TRIALS = 10;

/* Curvature is tried only with this many runs for each term. */
enum { RUNS_PER_TERM = 4 };

enum { SCORING_ROUNDS = 30 };

/* Appends statistic `k` of the takes to the block, unless it does not vary. */
static void add_motion(sskin_block *block, const sskin_problem *problem, size_t k,
                       double *residuals) {
    const sskin_surface *surface = &block->surface;
    sskin_statistic added = {.name = sskin_motion_names[k % MOTION_KINDS], .part = PART_TAKES};

    for (size_t i = 0; i < problem->takes; i++) {
        added.at += problem->source[i].lags.lag[k / MOTION_KINDS] / (double)problem->takes;
        added.measured += problem->source[i].motion[k] / (double)problem->takes;
    }

    for (size_t r = 0; r < surface->count; r++)
        residuals[r] = surface->runs[r]->value[k] - added.measured;
    sskin_surface_fit(surface, residuals, added.gap);

    if (sskin_dot(residuals, residuals, surface->count) > LEAST_VARIANCE * block->freedom)
        block->statistic[block->listed++] = added;
}

/* The measured values are means over the takes. `residuals` has room for those of all statistics.
 */
static void emulate_takes(sskin_block *block, const sskin_problem *problem, double *residuals) {
    const size_t runs = block->surface.count;
    const double freedom = (double)(runs - block->surface.width);
    block->freedom = freedom;

    for (size_t i = 0; i < problem->statistics; i++)
        add_motion(block, problem, problem->statistic[i], &residuals[block->listed * runs]);
    block->fitted = (size_t)fmin((double)block->listed, freedom / RESIDUALS_PER_STATISTIC);

    /* The growth-curve model's factor, for q more statistics than parameters. */
    const double q = fmax((double)block->fitted - (double)problem->settings.axes, 0);
    block->inflation = freedom * (freedom - 1) / ((freedom - q) * (freedom - q - 1));

    for (size_t i = 0; i < block->listed; i++)
        for (size_t j = 0; j < block->listed; j++) {
            block->run[i][j] =
                sskin_dot(&residuals[i * runs], &residuals[j * runs], runs) / freedom;
            block->data[i][j] = block->run[i][j] / (double)problem->takes;
        }
}

/* Replaces drifts by their squared residuals, and returns the mean of those. */
static double square_residuals(const sskin_surface *surface, double *values, double *coefficients) {
    sskin_surface_fit(surface, values, coefficients);

    const double runs = (double)surface->count, freedom = runs - (double)surface->width;
    double mean = 0;
    for (size_t r = 0; r < surface->count; r++) {
        values[r] = values[r] * values[r] * runs / freedom + LEAST_SPREAD * LEAST_SPREAD;
        mean += values[r] / runs;
    }
    return mean;
}

/* Fits ln(variance) to squared residuals by Fisher scoring, which needs no normal drifts. Returns
 * the variance of a square over its mean: 2 for normal drifts, and more for heavier tails. */
static double fit_log_variance(const sskin_surface *surface, const double *squares, double mean,
                               double *room, double *coefficients) {
    coefficients[0] = log(mean);
    double excess = 0;

    for (int round = 0; round < SCORING_ROUNDS; round++) {
        for (size_t r = 0; r < surface->count; r++) {
            const double *row = &surface->rows[r * surface->width];
            room[r] = squares[r] / exp(sskin_dot(row, coefficients, surface->terms)) - 1;
        }
        excess = sskin_dot(room, room, surface->count) / (double)(surface->count - surface->width);

        /* A step of at most 1 in the logarithm cannot overshoot far. */
        double step[MAX_TERMS];
        sskin_surface_fit(surface, room, step);
        const double length = fmax(sqrt(sskin_dot(step, step, surface->terms)), 1);
        for (size_t i = 0; i < surface->terms; i++)
            coefficients[i] += step[i] / length;
    }
    return fmax(excess, 2);
}

static void add_mean(sskin_block *block, const sskin_source *ring, const double *coefficients,
                     double variance) {
    sskin_statistic *mean = &block->statistic[block->listed++];
    *mean = (sskin_statistic){"mean_par", PART_MEANS, .measured = ring->mean};
    memcpy(mean->gap, coefficients, sizeof mean->gap);
    mean->gap[0] -= ring->mean;

    /* With few trials the measured spread is itself too noisy to weigh by. */
    const double spread = ring->spread[ALONG], own = isnan(spread) ? 0 : ring->trials - 1;
    const double squares = own > 0 ? own * spread * spread : 0;
    block->run[0][0] = variance;
    block->data[0][0] =
        (squares + BORROWED_TRIALS * variance) / (own + BORROWED_TRIALS) / ring->trials;
}

static void add_spread(sskin_block *block, const sskin_source *ring, int direction,
                       const double *log_variance, double excess) {
    const size_t i = block->listed++;
    sskin_statistic *spread = &block->statistic[i];
    *spread = (sskin_statistic){direction == ALONG ? "sd_par" : "sd_perp", PART_SPREADS,
                                .measured = log(fmax(ring->spread[direction], LEAST_SPREAD))};

    /* The logarithm of a sample's spread falls short of the true one. */
    const double half = (ring->trials - 1) / 2;
    for (size_t k = 0; k < MAX_TERMS; k++)
        spread->gap[k] = log_variance[k] / 2;
    spread->gap[0] += (gsl_sf_psi(half) - log(half)) / 2 - spread->measured;

    block->run[i][i] = excess / 4;
    block->data[i][i] = excess / 8 * gsl_sf_psi_1(half);
}

/* `room` holds two values for each run. */
static void emulate_ring(sskin_block *block, const sskin_source *ring, bool spreads, double *room) {
    const sskin_surface *surface = &block->surface;

    for (int direction = ALONG; direction <= ACROSS; direction++) {
        double mean[MAX_TERMS] = {0}, log_variance[MAX_TERMS] = {0};
        for (size_t r = 0; r < surface->count; r++)
            room[r] = surface->runs[r]->value[direction];
        const double variance = square_residuals(surface, room, mean);

        if (direction == ALONG)
            add_mean(block, ring, mean, variance);
        if (isnan(ring->spread[direction]) || ring->trials < 2)
            continue;

        const double excess =
            fit_log_variance(surface, room, variance, room + surface->count, log_variance);
        add_spread(block, ring, direction, log_variance, excess);
    }

    for (size_t i = 0; i < block->listed; i++)
        block->statistic[i].at = sskin_arena_value(ring->arena, "ring_mass");
    block->fitted = spreads ? block->listed : 1;
    block->inflation = 1;
}

/* The logarithm of the error with which a surface would predict new runs, by generalised
 * cross-validation, summed over the statistics. A ring is judged by its mean drift. */
static double prediction_error(const sskin_surface *surface, const sskin_problem *problem,
                               double *room) {
    const bool of_takes = surface->runs[0]->source < problem->takes;
    const double freedom = (double)(surface->count - surface->width);
    double sum = 0;

    for (size_t i = 0; i < (of_takes ? problem->statistics : 1); i++) {
        for (size_t r = 0; r < surface->count; r++)
            room[r] = surface->runs[r]->value[of_takes ? problem->statistic[i] : ALONG];

        double unused[MAX_TERMS];
        sskin_surface_fit(surface, room, unused);
        sum += log((sskin_dot(room, room, surface->count) + LEAST_VARIANCE) / (freedom * freedom));
    }
    if (of_takes)
        return sum;

    /* On one statistic, chance alone would pass one time in six, and the curvature so chosen would
     * look like information. So each term must gain Schwarz's ln(runs), in place of 2. */
    const double runs = (double)surface->count;
    return sum + (log(runs) - 2) * (double)surface->width / runs;
}

/* A plane; or with squares, or with products too, if that predicts better. Curvature that is fitted
 * to too few runs is mostly noise, and would lure the fit to the box's edge. */
static sskin_status choose_surface(sskin_surface *best, const sskin_problem *problem,
                                   const sskin_box *box, size_t first, size_t end, double *room) {
    SSKIN_TRY(sskin_surface_open(best, problem, box, first, end, 1 + box->axes));

    const size_t curved[] = {1 + 2 * box->axes, sskin_quadratic_terms(box->axes)};
    for (size_t i = 0; i < 2 && best->count >= RUNS_PER_TERM * curved[i] + end - first; i++) {
        sskin_surface other = {0};
        const sskin_status status = sskin_surface_open(&other, problem, box, first, end, curved[i]);

        if (status == SSKIN_OK &&
            prediction_error(&other, problem, room) < prediction_error(best, problem, room)) {
            sskin_surface_release(best);
            *best = other;
        } else {
            sskin_surface_release(&other);
            SSKIN_TRY(status);
        }
    }
    return SSKIN_OK;
}

static sskin_status build_blocks(sskin_emulator *emulator, const sskin_problem *problem,
                                 double *room) {
    const sskin_box *box = &emulator->box;

    if (problem->takes > 0) {
        sskin_block *block = &emulator->blocks[emulator->count++];
        SSKIN_TRY(choose_surface(&block->surface, problem, box, 0, problem->takes, room));
        emulate_takes(block, problem, room);
    }

    const bool spreads = problem->settings.value[CALIBRATOR_SPREADS] != 0;
    for (size_t i = problem->takes; i < problem->takes + problem->rings; i++) {
        sskin_block *block = &emulator->blocks[emulator->count++];
        SSKIN_TRY(choose_surface(&block->surface, problem, box, i, i + 1, room));
        emulate_ring(block, &problem->source[i], spreads, room);
    }
    return SSKIN_OK;
}

sskin_status sskin_emulator_build(sskin_emulator *emulator, const sskin_problem *problem) {
    emulator->blocks = calloc(1 + problem->rings, sizeof *emulator->blocks);
    double *room = calloc(problem->run_count, MAX_STATISTICS * sizeof *room);

    const sskin_status status = emulator->blocks != NULL && room != NULL
                                    ? build_blocks(emulator, problem, room)
                                    : SSKIN_OUT_OF_MEMORY();
    free(room);
    return status;
}

void sskin_emulator_release(sskin_emulator *emulator) {
    for (size_t i = 0; i < emulator->count; i++)
        sskin_surface_release(&emulator->blocks[i].surface);
    free(emulator->blocks);

    emulator->blocks = NULL;
    emulator->count = 0;
}
