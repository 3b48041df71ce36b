#include "study/calibrate/estimate.h"

#include "core/error.h"
#include "core/work.h"
#include "numeric/distributions.h"
#include "study/experiment.h"

#include <math.h>
#include <string.h>

/* The prior on each u is normal about its start, with a standard deviation of half its range. It
 * keeps what the data leave open near the start, and hardly moves the rest. */
static const double PRIOR_PRECISION = 1;

/* The cost of leaving the box's reach, for each squared x beyond it. */
static const double WALL = 1e6;

/* No statistic is known better than to the square root of this. */
static const double LEAST_VARIANCE = 1e-10;

/* A model that is off at one lag is off at the others too: this share of a misfit's variance is
 * common to all lags of one MSD. */
static const double SHARED_MISFIT = 0.5;

/* The search for a misfit, by bisection of its logarithm. The spreads get little: given more, the
 * fit gives them up to gain on the means, and a design then needs more trials than it promises. */
static const double LEAST_MISFIT = 1e-3;
static const double MOST_MISFIT[PARTS] = {[PART_TAKES] = 30, [PART_SPREADS] = 0.15};

enum { BISECTIONS = 12, REWEIGHINGS = 6, DESCENT_STEPS = 60 };

typedef struct {
    const sskin_problem *problem;
    sskin_emulator *emulator;
    size_t axes;
    double start[MAX_AXES];
} objective;

/* The weighted gaps r at one place, and their Jacobian J. */
typedef struct {
    double u[MAX_AXES];
    double chi2[PARTS], count[PARTS];        /* r'r and the length of r, for each part */
    double information[MAX_AXES * MAX_AXES]; /* J'J */

    /* r'r with the prior and the walls, and half of its gradient. */
    double cost, gradient[MAX_AXES];
    double walls[MAX_AXES * MAX_AXES]; /* half of their curvature */
} point;

static double misfit_covariance(const sskin_block *block, size_t i, size_t j,
                                const double *misfit) {
    const sskin_statistic *first = &block->statistic[i], *second = &block->statistic[j];
    const double variance = misfit[first->part] * misfit[first->part];

    if (i == j)
        return variance;
    return first->name == second->name ? SHARED_MISFIT * variance : 0;
}

/* A gap's variance is that of the data, of the polynomial at `u`, and of the misfit. */
static sskin_status weigh(const objective *goal, const double *u, const double *misfit) {
    sskin_terms terms;
    sskin_box_terms(&goal->emulator->box, u, &terms);

    for (size_t b = 0; b < goal->emulator->count; b++) {
        sskin_block *block = &goal->emulator->blocks[b];
        const size_t n = block->fitted;
        const double leverage = sskin_surface_covariance(&block->surface, terms.value, terms.value);

        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++)
                block->weights[i * n + j] =
                    block->inflation * (block->data[i][j] + leverage * block->run[i][j]) +
                    misfit_covariance(block, i, j, misfit);
        SSKIN_TRY(sskin_symmetric_power(block->weights, n, -0.5, LEAST_VARIANCE));
    }
    return SSKIN_OK;
}

static void add_block(const sskin_block *block, const sskin_terms *terms, size_t axes, point *at) {
    const size_t n = block->fitted, length = block->surface.terms;

    double gap[MAX_STATISTICS], slope[MAX_AXES][MAX_STATISTICS];
    for (size_t i = 0; i < n; i++) {
        gap[i] = sskin_dot(block->statistic[i].gap, terms->value, length);
        for (size_t a = 0; a < axes; a++)
            slope[a][i] = sskin_dot(block->statistic[i].gap, terms->slope[a], length);
    }

    for (size_t i = 0; i < n; i++) {
        const double *weights = &block->weights[i * n], residual = sskin_dot(weights, gap, n);
        at->chi2[block->statistic[i].part] += residual * residual;
        at->count[block->statistic[i].part]++;
        at->cost += residual * residual;

        double row[MAX_AXES];
        for (size_t a = 0; a < axes; a++)
            row[a] = sskin_dot(weights, slope[a], n);
        for (size_t a = 0; a < axes; a++) {
            at->gradient[a] += row[a] * residual;
            for (size_t c = 0; c < axes; c++)
                at->information[a * axes + c] += row[a] * row[c];
        }
    }
}

static void add_walls(const sskin_box *box, point *at) {
    const size_t axes = box->axes;
    double x[MAX_AXES];
    sskin_box_locate(box, at->u, x);

    for (size_t i = 0; i < axes; i++) {
        if (fabs(x[i]) <= BOX_REACH)
            continue;

        const double beyond = x[i] - copysign(BOX_REACH, x[i]), *normal = &box->inverse[i * axes];
        at->cost += WALL * beyond * beyond;
        for (size_t a = 0; a < axes; a++) {
            at->gradient[a] += WALL * beyond * normal[a];
            for (size_t c = 0; c < axes; c++)
                at->walls[a * axes + c] += WALL * normal[a] * normal[c];
        }
    }
}

static point evaluate(const objective *goal, const double *u) {
    point at = {0};
    for (size_t a = 0; a < goal->axes; a++) {
        at.u[a] = fmin(fmax(u[a], -1), 1);
        const double offset = at.u[a] - goal->start[a];
        at.cost += PRIOR_PRECISION * offset * offset;
        at.gradient[a] = PRIOR_PRECISION * offset;
    }

    sskin_terms terms;
    sskin_box_terms(&goal->emulator->box, at.u, &terms);
    for (size_t b = 0; b < goal->emulator->count; b++)
        add_block(&goal->emulator->blocks[b], &terms, goal->axes, &at);
    add_walls(&goal->emulator->box, &at);
    return at;
}

/* A Levenberg-Marquardt step, in the axes that are not pressed against a bound. */
static sskin_status step_from(const objective *goal, const point *at, double damping, double *u) {
    const size_t axes = goal->axes;
    bool loose[MAX_AXES];
    for (size_t a = 0; a < axes; a++)
        loose[a] = at->gradient[a] > 0 ? at->u[a] > -1 : at->u[a] < 1;

    double matrix[MAX_AXES * MAX_AXES];
    for (size_t a = 0; a < axes; a++) {
        for (size_t c = 0, i = a * axes; c < axes; c++, i++)
            matrix[i] = loose[a] && loose[c] ? at->information[i] + at->walls[i] : 0;
        matrix[a * axes + a] += PRIOR_PRECISION + damping;
    }
    SSKIN_TRY(sskin_symmetric_power(matrix, axes, -1, PRIOR_PRECISION));

    for (size_t a = 0; a < axes; a++)
        u[a] = at->u[a] - sskin_dot(&matrix[a * axes], at->gradient, axes);
    return SSKIN_OK;
}

/* GSL's least squares take no bounds, and the answer may well lie on one. */
static sskin_status descend(const objective *goal, point *best) {
    double damping = PRIOR_PRECISION;

    for (int i = 0; i < DESCENT_STEPS; i++) {
        double u[MAX_AXES];
        SSKIN_TRY(step_from(goal, best, damping, u));

        const point next = evaluate(goal, u);
        if (next.cost < best->cost) {
            *best = next;
            damping /= 4;
        } else {
            damping *= 8;
        }
    }
    return sskin_progress(1);
}

/* Descends from `best`, and from the middle of each face of the box. */
static sskin_status minimise(const objective *goal, point *best) {
    *best = evaluate(goal, best->u);
    SSKIN_TRY(descend(goal, best));

    for (size_t i = 0; i < 2 * goal->axes; i++) {
        double x[MAX_AXES] = {0}, u[MAX_AXES];
        x[i / 2] = i % 2 == 0 ? 1 : -1;
        sskin_box_place(&goal->emulator->box, x, u);

        point other = evaluate(goal, u);
        SSKIN_TRY(descend(goal, &other));
        if (other.cost < best->cost)
            *best = other;
    }
    return SSKIN_OK;
}

static double total(const double parts[PARTS]) {
    return parts[PART_TAKES] + parts[PART_MEANS] + parts[PART_SPREADS];
}

/* A part's share of the degrees of freedom. */
static double freedom_of(const objective *goal, const point *at, sskin_part part) {
    return at->count[part] * (1 - (double)goal->axes / total(at->count));
}

/* Sets the misfit at which a part's chi^2 equals its degrees of freedom (Paule and Mandel). */
static sskin_status find_misfit(const objective *goal, const point *at, sskin_part part,
                                double *misfit) {
    double low = LEAST_MISFIT, high = MOST_MISFIT[part];

    for (int i = 0; i < BISECTIONS && at->count[part] > 0; i++) {
        misfit[part] = sqrt(low * high);
        SSKIN_TRY(weigh(goal, at->u, misfit));

        if (evaluate(goal, at->u).chi2[part] > freedom_of(goal, at, part))
            low = misfit[part];
        else
            high = misfit[part];
    }

    if (low == LEAST_MISFIT)
        misfit[part] = 0;
    return SSKIN_OK;
}

/* The weights depend on the answer, so the two are found in turns. */
static sskin_status settle(const objective *goal, bool with_misfit, point *best, double *misfit) {
    for (int i = 0; i < REWEIGHINGS; i++) {
        if (with_misfit) {
            SSKIN_TRY(find_misfit(goal, best, PART_TAKES, misfit));
            SSKIN_TRY(find_misfit(goal, best, PART_SPREADS, misfit));
        }
        SSKIN_TRY(weigh(goal, best->u, misfit));
        SSKIN_TRY(minimise(goal, best));
    }
    return SSKIN_OK;
}

static void test_fit(const objective *goal, const point *best, sskin_estimate *estimate) {
    estimate->chi2 = best->chi2[PART_MEANS] + best->chi2[PART_SPREADS];

    /* With an estimated covariance the takes give Hotelling's T^2. Bartlett's form is a chi^2. */
    const sskin_block *takes = &goal->emulator->blocks[0];
    if (goal->problem->takes > 0) {
        const double t2 = takes->inflation * best->chi2[PART_TAKES];
        const double q = fmax(freedom_of(goal, best, PART_TAKES), 0);
        estimate->chi2 += (takes->freedom - q / 2) * log1p(t2 / takes->freedom);
    }

    estimate->freedom = fmax(total(best->count) - (double)goal->axes, 0);
    estimate->p_value = sskin_chi2_tail(estimate->chi2, estimate->freedom);
}

/* tr(W S W): the chi^2 that the noise of one run would give. */
static double weighted_noise(const sskin_block *block) {
    const size_t n = block->fitted;
    double sum = 0;

    for (size_t k = 0; k < n; k++)
        for (size_t i = 0; i < n; i++)
            sum += block->weights[k * n + i] * sskin_dot(block->run[i], &block->weights[k * n], n);
    return sum;
}

/* Adds the information in the blocks from `first` to before `end`. Their slopes are noisy, and
 * noise looks like information, even about a parameter that has no effect. What is expected of it
 * is taken out, but never more than there is. */
static sskin_status add_information(const objective *goal, const double *u, size_t first,
                                    size_t end, double *sum) {
    const size_t axes = goal->axes;
    sskin_terms terms;
    sskin_box_terms(&goal->emulator->box, u, &terms);

    point own = {0};
    for (size_t b = first; b < end; b++) {
        const sskin_block *block = &goal->emulator->blocks[b];
        const double noise = weighted_noise(block);
        add_block(block, &terms, axes, &own);

        for (size_t i = 0; i < axes * axes; i++)
            own.information[i] -=
                noise * sskin_surface_covariance(&block->surface, terms.slope[i / axes],
                                                 terms.slope[i % axes]);
    }

    SSKIN_TRY(sskin_symmetric_power(own.information, axes, 1, 0));
    for (size_t i = 0; i < axes * axes; i++)
        sum[i] += own.information[i];
    return SSKIN_OK;
}

/* The takes and the rings are summed apart, lest the rings' noise cancel what the takes tell. */
static sskin_status find_covariance(const objective *goal, const double *u, double scale,
                                    double *covariance) {
    const size_t axes = goal->axes, first_ring = goal->problem->takes > 0;
    SSKIN_TRY(add_information(goal, u, 0, first_ring, covariance));
    SSKIN_TRY(add_information(goal, u, first_ring, goal->emulator->count, covariance));

    for (size_t i = 0; i < axes * axes; i++)
        covariance[i] /= scale;
    for (size_t a = 0; a < axes; a++)
        covariance[a * axes + a] += PRIOR_PRECISION;
    return sskin_symmetric_power(covariance, axes, -1, PRIOR_PRECISION);
}

sskin_status sskin_estimate_find(const sskin_problem *problem, sskin_emulator *emulator,
                                 sskin_estimate *estimate) {
    const sskin_box *box = &emulator->box;
    objective goal = {problem, emulator, box->axes};
    point best = {0};
    *estimate = (sskin_estimate){0};

    for (size_t a = 0; a < box->axes; a++) {
        const sskin_axis *axis = &problem->settings.axis[a];
        goal.start[a] = sskin_axis_coordinate(axis, axis->start);
        best.u[a] = box->centre[a];
    }

    SSKIN_TRY(settle(&goal, false, &best, estimate->misfit));
    test_fit(&goal, &best, estimate);

    /* No model of a real robot is exact. Without a misfit the most precise statistics would decide
     * alone, and the errors would be far too small. The means get none, since they are what a
     * design is about; what is left of chi^2 scales the errors. */
    double scale = 1;
    if (estimate->p_value < REJECTED) {
        SSKIN_TRY(settle(&goal, true, &best, estimate->misfit));
        scale = fmax(total(best.chi2) / estimate->freedom, 1);
    }

    memcpy(estimate->u, best.u, sizeof best.u);
    return find_covariance(&goal, best.u, scale, estimate->covariance);
}
