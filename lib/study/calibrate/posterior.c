#include "study/calibrate/posterior.h"

#include "core/memory.h"
#include "core/work.h"
#include "numeric/distributions.h"
#include "numeric/least_squares.h"
#include "numeric/symmetric.h"

#include <math.h>
#include <string.h>

/* A covariance needs so many residuals for each statistic in it, or its noise costs more than the
 * statistic tells. The same ratio lets a slope stand out from the noise of all the statistics. */
enum { RUNS_PER_STATISTIC = 4 };

/* An arena that is off at one lag is off at the others too. So this share of a misfit's variance is
 * common to a kind. */
static const double SHARED_MISFIT = 0.5;

/* The misfit is sought between these, by halving the interval of its logarithm. */
static const double LEAST_MISFIT = 1e-3, MOST_MISFIT = 30;
enum { HALVINGS = 10 };

/* Below this a variance is rounding. */
static const double TINY = 1e-14;

/* One statistic's gap is level + slope . x, where x is u about the centre of the runs, in units
 * that make the runs' columns orthonormal. So each slope has the noise of one run. */
typedef struct {
    double level, slope[MAX_AXES];
    double scatter[MAX_BLOCK]; /* the covariance of one run with each statistic of the block */
} plane;

/* A residual of unit variance: level + slope . x. */
typedef struct {
    double level, slope[MAX_AXES];
    bool tests;
} equation;

typedef struct {
    sskin_evidence *evidence;
    size_t axes;
    double freedom; /* of the runs' residuals */
    double centre[MAX_AXES], to_x[MAX_AXES * MAX_AXES];
    plane *planes;

    double least_share; /* of a run's variance, that any measured value is given */
    double leverage;    /* the variance of the planes' values, as such a share */
    equation *equations;
    size_t equation_count;
} inference;

size_t sskin_least_runs(size_t axes, size_t takes) {
    return axes + takes + 2 * (size_t)RUNS_PER_STATISTIC;
}

/* Subtracts from each value the mean of its take's runs, since takes may differ in their rings.
 * Returns the mean of those means, which is how the measured values are pooled. */
static double centre_column(const sskin_evidence *evidence, const double *rows, size_t width,
                            double *column) {
    double pooled = 0;
    for (size_t take = 0; take < evidence->takes; take++) {
        double sum = 0, count = 0;
        for (size_t r = 0; r < evidence->runs; r++)
            if (evidence->take[r] == take) {
                sum += rows[r * width];
                count++;
            }

        for (size_t r = 0; r < evidence->runs; r++)
            if (evidence->take[r] == take)
                column[r] = rows[r * width] - sum / count;
        pooled += sum / count / (double)evidence->takes;
    }
    return pooled;
}

/* Fills `x` with a column for each axis, and uses as much of `room`. */
static sskin_status place_runs(inference *fit, double *x, double *room) {
    const size_t axes = fit->axes, runs = fit->evidence->runs;
    for (size_t a = 0; a < axes; a++)
        fit->centre[a] = centre_column(fit->evidence, &fit->evidence->u[a], axes, &room[a * runs]);

    for (size_t i = 0; i < axes * axes; i++)
        fit->to_x[i] = sskin_dot(&room[i / axes * runs], &room[i % axes * runs], runs);
    SSKIN_TRY(sskin_symmetric_power(fit->to_x, axes, -0.5, TINY));

    for (size_t i = 0; i < axes * axes; i++)
        for (size_t r = 0; r < runs; r++)
            x[i / axes * runs + r] += fit->to_x[i] * room[i % axes * runs + r];
    return SSKIN_OK;
}

/* Linear regression, which with orthonormal columns is a projection on each. */
static void fit_planes(inference *fit, const sskin_block *block, const double *x, double *room) {
    const sskin_evidence *evidence = fit->evidence;
    const size_t runs = evidence->runs;
    plane *planes = &fit->planes[block->first];

    for (size_t i = 0; i < block->count; i++) {
        double *residuals = &room[i * runs];
        planes[i].level = centre_column(evidence, &evidence->gaps[block->first + i],
                                        evidence->statistics, residuals);

        for (size_t a = 0; a < fit->axes; a++) {
            planes[i].slope[a] = sskin_dot(residuals, &x[a * runs], runs);
            for (size_t r = 0; r < runs; r++)
                residuals[r] -= planes[i].slope[a] * x[a * runs + r];
        }

        for (size_t j = 0; j <= i; j++)
            planes[i].scatter[j] = planes[j].scatter[i] =
                sskin_dot(residuals, &room[j * runs], runs) / fit->freedom;
    }
}

static size_t fitted_in(const inference *fit, const sskin_block *block) {
    return (size_t)fmin((double)block->usable, fit->freedom / RUNS_PER_STATISTIC);
}

/* The covariance of a block's first n gaps: the scatter of the lab's trials and the error of the
 * planes, then the errors of measurement, and then the misfit. */
static void gap_covariance(const inference *fit, const sskin_block *block, size_t n, double misfit,
                           double *covariance) {
    const sskin_statistic *own = &fit->evidence->statistic[block->first];

    /* Weights from an estimated covariance widen a fit by this (Dodelson and Schneider, 2013). */
    const double f = fit->freedom, left = f - (double)n;
    const double widening = f * (f - 1) / (left * (left - 1));
    const double share = widening * (fmax(1 / block->trials, fit->least_share) + fit->leverage);

    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            const double missed = misfit * misfit * own[i].size * own[j].size;
            double sum = share * fit->planes[block->first + i].scatter[j];

            if (own[i].kind == own[j].kind)
                sum += own[i].shared_error * own[j].shared_error + SHARED_MISFIT * missed;
            if (i == j)
                sum = fmax(sum + own[i].own_error * own[i].own_error + (1 - SHARED_MISFIT) * missed,
                           own[i].least_error * own[i].least_error);
            covariance[i * n + j] = sum;
        }
    }
}

/* Appends a block's equations, and adds to `noise` the variance of each of their slopes. */
static sskin_status add_equations(inference *fit, const sskin_block *block, double misfit,
                                  double *noise) {
    const plane *planes = &fit->planes[block->first];
    const size_t n = fitted_in(fit, block);

    double weights[MAX_BLOCK * MAX_BLOCK];
    gap_covariance(fit, block, n, misfit, weights);
    SSKIN_TRY(sskin_symmetric_power(weights, n, -0.5, TINY));

    for (const double *row = weights; row < weights + n * n; row += n) {
        equation *added = &fit->equations[fit->equation_count++];
        *added = (equation){.tests = block->part != PART_FORECASTS};

        for (size_t j = 0; j < n; j++) {
            added->level += row[j] * planes[j].level;
            for (size_t a = 0; a < fit->axes; a++)
                added->slope[a] += row[j] * planes[j].slope[a];
            *noise += row[j] * sskin_dot(planes[j].scatter, row, n);
        }
    }
    return SSKIN_OK;
}

/* Noise in the slopes S looks like information, even about a parameter that has no effect. So they
 * are multiplied by the positive part of I - noise (S'S)^-1 (Efron and Morris, 1972). */
static sskin_status shrink(equation *equations, size_t count, size_t axes, double noise) {
    double inverse[MAX_AXES * MAX_AXES] = {0};
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < axes * axes; i++)
            inverse[i] += equations[k].slope[i / axes] * equations[k].slope[i % axes];
    SSKIN_TRY(sskin_symmetric_power(inverse, axes, -1, noise + TINY));

    for (size_t k = 0; k < count; k++) {
        const equation raw = equations[k];
        for (size_t a = 0; a < axes; a++)
            equations[k].slope[a] -= noise * sskin_dot(&inverse[a * axes], raw.slope, axes);
    }
    return SSKIN_OK;
}

/* Each part is shrunk by itself, lest one's noise cancel what another tells. */
static sskin_status set_equations(inference *fit, double misfit) {
    const sskin_evidence *evidence = fit->evidence;
    fit->equation_count = 0;

    for (sskin_part part = 0; part < PARTS; part++) {
        const size_t first = fit->equation_count;
        double noise = 0;
        for (size_t b = 0; b < evidence->blocks; b++)
            if (evidence->block[b].part == part)
                SSKIN_TRY(add_equations(fit, &evidence->block[b], misfit, &noise));
        SSKIN_TRY(shrink(&fit->equations[first], fit->equation_count - first, fit->axes, noise));
    }
    return SSKIN_OK;
}

static void locate(const inference *fit, const double *u, double *x) {
    for (size_t a = 0; a < fit->axes; a++)
        x[a] = sskin_dot(&fit->to_x[a * fit->axes], u, fit->axes) -
               sskin_dot(&fit->to_x[a * fit->axes], fit->centre, fit->axes);
}

/* Those of the priors, and then those of the equations. */
static sskin_status residuals_at(void *context, const double *u, double *residuals,
                                 double *slopes) {
    const inference *fit = context;
    const size_t axes = fit->axes;
    double x[MAX_AXES];
    locate(fit, u, x);

    for (size_t a = 0; a < axes; a++)
        residuals[a] = u[a] / PRIOR_ERROR;
    for (size_t i = 0; slopes != NULL && i < axes * axes; i++)
        slopes[i] = i / axes == i % axes ? 1 / PRIOR_ERROR : 0;

    for (size_t k = 0; k < fit->equation_count; k++) {
        const equation *own = &fit->equations[k];
        residuals[axes + k] = own->level + sskin_dot(own->slope, x, axes);
        for (size_t a = 0; slopes != NULL && a < axes; a++)
            slopes[(axes + k) * axes + a] = sskin_dot(&fit->to_x[a * axes], own->slope, axes);
    }
    return SSKIN_OK;
}

/* The most probable u within the ranges, and its chi^2, in which the priors count. */
static sskin_status solve(inference *fit, double misfit, sskin_posterior *found) {
    SSKIN_TRY(set_equations(fit, misfit));

    double low[MAX_AXES], high[MAX_AXES], x[MAX_AXES];
    for (size_t a = 0; a < fit->axes; a++) {
        low[a] = -1;
        high[a] = 1;
    }
    const sskin_least_squares problem = {
        fit->axes, fit->axes + fit->equation_count, low, high, residuals_at, fit};
    sskin_descent end;
    SSKIN_TRY(sskin_least_squares_solve(&problem, 1, found->u, &end));

    found->chi2 = sskin_dot(found->u, found->u, fit->axes) / (PRIOR_ERROR * PRIOR_ERROR);
    found->freedom = 0;
    locate(fit, found->u, x);
    for (const equation *own = fit->equations; own < fit->equations + fit->equation_count; own++)
        if (own->tests) {
            found->chi2 += pow(own->level + sskin_dot(own->slope, x, fit->axes), 2);
            found->freedom++;
        }
    return SSKIN_OK;
}

/* No model of a real robot is exact. Without a misfit the most precise statistics would decide
 * alone, and the errors would be far too small. This one brings chi^2 down to its degrees of
 * freedom (Paule and Mandel, 1982). */
static sskin_status find_misfit(inference *fit, sskin_posterior *found) {
    double low = LEAST_MISFIT, high = MOST_MISFIT;
    sskin_posterior tried = *found;

    for (int i = 0; i < HALVINGS; i++) {
        found->misfit = sqrt(low * high);
        SSKIN_TRY(solve(fit, found->misfit, &tried));
        if (tried.chi2 > tried.freedom)
            low = found->misfit;
        else
            high = found->misfit;
    }

    memcpy(found->u, tried.u, sizeof tried.u);
    return SSKIN_OK;
}

static sskin_status find_covariance(const inference *fit, double *covariance) {
    const size_t axes = fit->axes;
    for (size_t a = 0; a < axes; a++)
        covariance[a * axes + a] = 1 / (PRIOR_ERROR * PRIOR_ERROR);

    for (size_t k = 0; k < fit->equation_count; k++) {
        double slope[MAX_AXES];
        for (size_t a = 0; a < axes; a++)
            slope[a] = sskin_dot(&fit->to_x[a * axes], fit->equations[k].slope, axes);
        for (size_t i = 0; i < axes * axes; i++)
            covariance[i] += slope[i / axes] * slope[i % axes];
    }
    return sskin_symmetric_power(covariance, axes, -1, TINY);
}

static void describe_statistics(const inference *fit, const sskin_block *block, const double *x) {
    for (size_t i = 0; i < block->count; i++) {
        const plane *own = &fit->planes[block->first + i];
        sskin_statistic *statistic = &fit->evidence->statistic[block->first + i];

        statistic->gap = own->level + sskin_dot(own->slope, x, fit->axes);
        statistic->error = fmax(hypot(sqrt(own->scatter[i] / block->trials), statistic->own_error),
                                statistic->least_error);
        statistic->fitted = i < fitted_in(fit, block);
    }
}

static sskin_status infer(inference *fit, bool for_runs, sskin_posterior *found) {
    const sskin_evidence *evidence = fit->evidence;
    const double runs = (double)evidence->runs;

    /* The planes' error is that at a typical run, and more if the estimate lies away from them. */
    double x[MAX_AXES];
    fit->leverage = (double)(1 + fit->axes) / runs;
    SSKIN_TRY(solve(fit, 0, found));
    locate(fit, found->u, x);
    fit->leverage += sskin_dot(x, x, fit->axes);
    SSKIN_TRY(solve(fit, 0, found));

    found->p_value = sskin_chi2_tail(found->chi2, found->freedom);
    if (found->p_value < REJECTED)
        SSKIN_TRY(find_misfit(fit, found));

    locate(fit, found->u, x);
    for (size_t b = 0; b < evidence->blocks; b++)
        describe_statistics(fit, &evidence->block[b], x);

    /* Runs that kept within the errors of many trials would be too close to show the slopes. */
    if (for_runs) {
        fit->least_share = RUNS_PER_STATISTIC * found->freedom / runs;
        SSKIN_TRY(set_equations(fit, found->misfit));
    }
    return find_covariance(fit, found->covariance);
}

static sskin_status check_runs(const sskin_evidence *evidence) {
    bool enough = evidence->runs >= sskin_least_runs(evidence->axes, evidence->takes);
    for (size_t take = 0; take < evidence->takes; take++) {
        size_t r = 0;
        while (r < evidence->runs && evidence->take[r] != take)
            r++;
        enough = enough && r < evidence->runs;
    }

    if (enough)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NO_SOLUTION, "too few simulated trials could be used, as when robots "
                                         "have no room; narrow the ranges, or allow more runs");
}

sskin_status sskin_find_posterior(sskin_evidence *evidence, bool for_runs,
                                  sskin_posterior *posterior) {
    SSKIN_TRY(check_runs(evidence));
    const size_t axes = evidence->axes, runs = evidence->runs;
    SSKIN_TEMPORARY(plane, planes, evidence->statistics);
    SSKIN_TEMPORARY(equation, equations, evidence->statistics);
    SSKIN_TEMPORARY(double, x, (runs * axes));
    SSKIN_TEMPORARY(double, room, (runs * MAX_BLOCK));
    inference fit = {evidence, axes, (double)(runs - evidence->takes - axes), .planes = planes,
                     .equations = equations};

    SSKIN_TRY(place_runs(&fit, x, room));
    for (size_t b = 0; b < evidence->blocks; b++) {
        fit_planes(&fit, &evidence->block[b], x, room);
        SSKIN_TRY(sskin_progress(1));
    }

    *posterior = (sskin_posterior){0};
    return infer(&fit, for_runs, posterior);
}
