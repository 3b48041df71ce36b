/* The Levenberg-Marquardt method, with Nielsen's (1999) rule for the damping. An unknown that
 * presses on its bound is held, and each step is cut back to the box (Bertsekas, 1982). GSL's
 * gsl_multifit_nlinear takes no bounds, and aborts the host on slopes that are huge or tiny. */
#include "numeric/least_squares.h"

#include "core/memory.h"
#include "core/work.h"
#include "numeric/lapack.h"
#include "numeric/symmetric.h"

#include <math.h>
#include <string.h>

/* A descent takes 10 to 30 steps; only one along a flat valley takes hundreds. */
enum { MOST_STEPS = 1000 };

/* A fall of chi^2 by less than this share of 1 + chi^2 is rounding. */
static const double STALLED = 1e-14;

/* The first damping and the least, as shares of the largest curvature. The least keeps a singular
 * matrix positive definite in spite of rounding. */
static const double FIRST_DAMPING = 1e-3, LEAST_DAMPING = 1e-15;

typedef struct {
    const sskin_least_squares *problem;
    double *residuals, *slopes;   /* r and J */
    double *gradient, *curvature; /* J'r and J'J, with zeros for the unknowns that are held */
    double *matrix, *step, *next;
    double largest; /* on the diagonal of the curvature */
} descent;

static double within(const sskin_least_squares *problem, size_t i, double value) {
    return fmin(fmax(value, problem->low[i]), problem->high[i]);
}

static sskin_status linearise(descent *run, const double *x, double *chi2) {
    const sskin_least_squares *problem = run->problem;
    const size_t n = problem->unknowns;
    SSKIN_TRY(problem->evaluate(problem->context, x, run->residuals, run->slopes));
    *chi2 = sskin_dot(run->residuals, run->residuals, problem->residuals);

    memset(run->gradient, 0, n * sizeof *run->gradient);
    memset(run->curvature, 0, n * n * sizeof *run->curvature);
    for (size_t k = 0; k < problem->residuals; k++) {
        const double *row = run->slopes + k * n;
        for (size_t i = 0; i < n; i++) {
            run->gradient[i] += row[i] * run->residuals[k];
            for (size_t j = 0; j < n; j++)
                run->curvature[i * n + j] += row[i] * row[j];
        }
    }

    run->largest = 0;
    for (size_t i = 0; i < n; i++) {
        if (x[i] == (run->gradient[i] > 0 ? problem->low[i] : problem->high[i])) {
            run->gradient[i] = 0;
            for (size_t j = 0; j < n; j++)
                run->curvature[i * n + j] = run->curvature[j * n + i] = 0;
        }
        run->largest = fmax(run->largest, run->curvature[i * n + i]);
    }
    return SSKIN_OK;
}

/* Solves (J'J + damping) step = J'r, and puts x - step, cut back to the box, in run->next. Returns
 * the fall of chi^2 that the slopes promise for the whole step, or NaN if there is no step. */
static double propose(descent *run, const double *x, double damping) {
    const size_t n = run->problem->unknowns;
    memcpy(run->matrix, run->curvature, n * n * sizeof *run->matrix);
    memcpy(run->step, run->gradient, n * sizeof *run->step);
    for (size_t i = 0; i < n; i++)
        run->matrix[i * n + i] += damping;

    const int size = (int)n, one = 1;
    int failed = 0;
    dposv_("L", &size, &one, run->matrix, &size, run->step, &size, &failed, 1);
    if (failed != 0)
        return NAN;

    for (size_t i = 0; i < n; i++)
        run->next[i] = within(run->problem, i, x[i] - run->step[i]);
    return sskin_dot(run->step, run->gradient, n) + damping * sskin_dot(run->step, run->step, n);
}

static sskin_status descend(descent *run, double done, double *x, sskin_descent *end) {
    const sskin_least_squares *problem = run->problem;
    SSKIN_TRY(linearise(run, x, &end->chi2));
    if (!isfinite(end->chi2))
        return SSKIN_FAIL(SSKIN_NUMERIC, "the misfit at the first guess is not finite");

    double damping = FIRST_DAMPING * run->largest, growth = 2;
    for (int steps = 0; steps < MOST_STEPS && !end->converged; steps++) {
        SSKIN_TRY(sskin_progress(done));
        damping = fmax(damping, LEAST_DAMPING * run->largest);
        const double promised = run->largest > 0 ? propose(run, x, damping) : 0;
        end->converged = promised < STALLED * (1 + end->chi2);

        double fall = 0;
        if (promised > 0) {
            SSKIN_TRY(problem->evaluate(problem->context, run->next, run->residuals, NULL));
            fall = end->chi2 - sskin_dot(run->residuals, run->residuals, problem->residuals);
        }

        if (fall > 0) {
            memcpy(x, run->next, problem->unknowns * sizeof *x);
            SSKIN_TRY(linearise(run, x, &end->chi2));
            damping *= fmax(1 - pow(2 * fall / promised - 1, 3), 1.0 / 3);
            growth = 2;
        } else {
            damping *= growth;
            growth *= 2;
        }
    }
    return SSKIN_OK;
}

sskin_status sskin_least_squares_solve(const sskin_least_squares *problem, double done, double *x,
                                       sskin_descent *end) {
    const size_t n = problem->unknowns, rows = problem->residuals;
    SSKIN_TEMPORARY(double, room, rows * (n + 1) + n * (2 * n + 3));

    descent run = {problem, .residuals = room, .slopes = room + rows};
    run.gradient = run.slopes + rows * n;
    run.step = run.gradient + n;
    run.next = run.step + n;
    run.curvature = run.next + n;
    run.matrix = run.curvature + n * n;

    for (size_t i = 0; i < n; i++)
        x[i] = within(problem, i, x[i]);
    *end = (sskin_descent){0};
    return descend(&run, done, x, end);
}
