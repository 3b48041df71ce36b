/* The search for every minimum of chi^2: GSL's Levenberg-Marquardt method, kept inside the box,
 * from many starts. */
#include "fit/search.h"

#include "core/error.h"
#include "core/work.h"

#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <string.h>

/* A descent takes 10 to 30; only one along a flat valley takes hundreds. */
enum { MAX_ITERATIONS = 1000 };

/* A fall of chi^2 by less than this share is rounding. */
static const double STALLED = 1e-14;

/* A step that passes a bound by less than this has not left the box. */
static const double ON_BOUND = 1e-12;

/* A step in u that changes chi^2 visibly at a saddle, yet stays in a minimum's basin. */
static const double OFF_SADDLE = 3e-3;

/* Values of chi^2 that are closer than this cannot be told apart. */
static double chi2_slack(double chi2) {
    return 1e-7 + 1e-9 * chi2;
}

static fit_point point_of(const gsl_vector *u) {
    fit_point point = {{0}};
    for (size_t i = 0; i < u->size; i++)
        point.u[i] = gsl_vector_get(u, i);
    return point;
}

static int give_residuals(const gsl_vector *u, void *context, gsl_vector *residuals) {
    const fit_problem *problem = context;
    const fit_point point = sskin_space_clamp(&problem->space, point_of(u));
    sskin_problem_chi2(problem, &point);

    const gsl_vector_view made = gsl_vector_view_array(problem->residuals, residuals->size);
    return gsl_vector_memcpy(residuals, &made.vector);
}

/* A parameter that presses on its bound gets a column of zeros, so that the others move alone. */
static int give_jacobian(const gsl_vector *u, void *context, gsl_matrix *jacobian) {
    const fit_problem *problem = context;
    const size_t rows = jacobian->size1, count = jacobian->size2;
    const fit_point point = sskin_space_clamp(&problem->space, point_of(u));
    double *slopes = sskin_problem_jacobian(problem, &point);

    for (size_t axis = 0; axis < count; axis++) {
        const bool low = point.u[axis] == 0;
        if (!low && point.u[axis] < problem->space.axis[axis].top)
            continue;

        double gradient = 0;
        for (size_t i = 0; i < rows; i++)
            gradient += slopes[i * count + axis] * problem->residuals[i];

        const bool presses = low == (gradient > 0);
        for (size_t i = 0; presses && i < rows; i++)
            slopes[i * count + axis] = 0;
    }

    const gsl_matrix_view made = gsl_matrix_view_array(slopes, rows, count);
    return gsl_matrix_memcpy(jacobian, &made.matrix);
}

/* Where a slope vanishes with no minimum, as at half_angle = pi/2, a short step finds the way on.
 */
static void leave_saddle(const fit_problem *problem, fit_minimum *at) {
    for (size_t axis = 0; axis < problem->space.count; axis++)
        for (int sign = 1; sign >= -1; sign -= 2) {
            fit_point near = at->point;
            near.u[axis] += sign * OFF_SADDLE;
            near = sskin_space_clamp(&problem->space, near);

            const double chi2 = sskin_problem_chi2(problem, &near);
            if (chi2 < at->chi2 - chi2_slack(at->chi2)) {
                *at = (fit_minimum){near, chi2, false};
                return;
            }
        }
}

typedef struct {
    const fit_problem *problem;
    gsl_multifit_nlinear_fdf callbacks;
    gsl_multifit_nlinear_workspace *solver;
    double done; /* the share of the search that is over */
} searcher;

/* Iterates until chi^2 stops falling, or a step leaves the box and has to be cut back. */
static sskin_status iterate_in_box(searcher *run, fit_minimum *at, int *iterations) {
    const fit_space *space = &run->problem->space;
    const gsl_vector_view start = gsl_vector_view_array(at->point.u, space->count);
    gsl_multifit_nlinear_init(&start.vector, &run->callbacks, run->solver);

    while (!at->converged && ++*iterations < MAX_ITERATIONS) {
        SSKIN_TRY(sskin_progress(run->done));
        if (gsl_multifit_nlinear_iterate(run->solver) != GSL_SUCCESS) {
            at->converged = true;
            break;
        }

        const fit_point reached = point_of(run->solver->x);
        const double before = at->chi2;
        at->point = sskin_space_clamp(space, reached);
        at->chi2 = 0;
        for (size_t i = 0; i < run->solver->f->size; i++)
            at->chi2 += gsl_pow_2(gsl_vector_get(run->solver->f, i));

        for (size_t i = 0; i < space->count; i++)
            if (fabs(reached.u[i] - at->point.u[i]) > ON_BOUND)
                return SSKIN_OK;
        at->converged = before - at->chi2 < STALLED * (1 + before);
    }
    return SSKIN_OK;
}

static sskin_status descend(searcher *run, fit_point start, fit_search *search) {
    fit_minimum at = {start, sskin_problem_chi2(run->problem, &start), false};
    for (int iterations = 0; !at.converged && iterations < MAX_ITERATIONS;) {
        SSKIN_TRY(iterate_in_box(run, &at, &iterations));
        if (at.converged)
            leave_saddle(run->problem, &at);
    }

    search->start[search->start_count] = start;
    search->minimum[search->start_count++] = at;
    return SSKIN_OK;
}

/* Spreads `unit`, a point of the unit cube, over the whole of each bounded range, and for the
 * other parameters to a factor of 10 beyond the first guess and the default. */
static fit_point spread_start(const fit_space *space, const double *unit) {
    const sskin_model usual = sskin_space_usual(space);
    const fit_point guess = sskin_space_point(space, &space->start);
    fit_point point = sskin_space_point(space, &usual);

    for (size_t i = 0; i < space->count; i++) {
        const double low = fmin(guess.u[i], point.u[i]) - M_LN10;
        const double high = fmax(guess.u[i], point.u[i]) + M_LN10;
        point.u[i] = space->axis[i].bounded ? unit[i] : low + unit[i] * (high - low);
    }
    return sskin_space_clamp(space, point);
}

/* (lambda, sin Psi) -> (1 - sin Psi, 1 - lambda) leaves every mean as it is. */
static fit_point twin_of(const fit_space *space, const fit_point *point) {
    sskin_model model = sskin_space_model(space, point);
    const double contact = model.value[MODEL_CONTACT_FRACTION];

    model.value[MODEL_CONTACT_FRACTION] = 1 - sin(model.value[MODEL_HALF_ANGLE]);
    model.value[MODEL_HALF_ANGLE] = asin(1 - contact);
    return sskin_space_point(space, &model);
}

static size_t lowest(const fit_minimum *minima, size_t first, size_t count) {
    size_t best = first;
    for (size_t i = first + 1; i < count; i++)
        if (minima[i].chi2 < minima[best].chi2)
            best = i;
    return best;
}

static sskin_status descend_from_all(searcher *run, const gsl_qrng *sequence, fit_search *search) {
    const fit_space *space = &run->problem->space;
    const size_t spread = STARTS_PER_AXIS * space->count;

    SSKIN_TRY(descend(run, sskin_space_point(space, &space->start), search));
    for (size_t i = 0; i < spread; i++) {
        double unit[MAX_FREE];
        gsl_qrng_get(sequence, unit);
        run->done = (double)(i + 1) / (double)(spread + 1);
        SSKIN_TRY(descend(run, spread_start(space, unit), search));
    }

    if (!sskin_problem_has_twins(run->problem))
        return SSKIN_OK;
    const fit_minimum *best = &search->minimum[lowest(search->minimum, 0, search->start_count)];
    return descend(run, twin_of(space, &best->point), search);
}

/* Two ends are one minimum unless chi^2 rises on the way from the worse to the better. */
static bool same_minimum(const fit_problem *problem, const fit_minimum *worse,
                         const fit_minimum *better) {
    static const double shares[] = {0.5, 0.1, 0.01, 0.9};

    for (size_t k = 0; k < sizeof shares / sizeof *shares; k++) {
        fit_point between = worse->point;
        for (size_t i = 0; i < problem->space.count; i++)
            between.u[i] += shares[k] * (better->point.u[i] - worse->point.u[i]);
        if (sskin_problem_chi2(problem, &between) > worse->chi2 + chi2_slack(worse->chi2))
            return false;
    }
    return true;
}

/* Sorts the ends by chi^2, and drops repeats and the searches that were cut short. */
static sskin_status keep_distinct(const fit_problem *problem, fit_search *search) {
    fit_minimum *minima = search->minimum;
    for (size_t i = 0; i < search->start_count; i++) {
        SSKIN_TRY(sskin_progress(1));
        const size_t next = lowest(minima, i, search->start_count);
        const fit_minimum end = minima[next];
        minima[next] = minima[i];

        size_t known = 0;
        while (known < search->minimum_count && !same_minimum(problem, &end, &minima[known]))
            known++;

        if (known == search->minimum_count && (end.converged || known == 0))
            minima[search->minimum_count++] = end;
        else if (known < search->minimum_count && end.converged)
            minima[known].converged |= end.chi2 <= minima[known].chi2 + chi2_slack(end.chi2);
    }
    return SSKIN_OK;
}

static double squared_distance(const fit_space *space, const fit_point *a, const fit_point *b) {
    double sum = 0;
    for (size_t i = 0; i < space->count; i++)
        sum += gsl_pow_2(a->u[i] - b->u[i]);
    return sum;
}

static void put_nearest_equal_first(const fit_space *space, fit_search *search) {
    fit_minimum *minima = search->minimum;

    /* Twins end within a few slacks of each other. */
    const double equal = minima[0].chi2 + 10 * chi2_slack(minima[0].chi2);
    size_t nearest = 0;
    for (size_t i = 1; i < search->minimum_count && minima[i].chi2 <= equal; i++)
        if (squared_distance(space, &minima[i].point, &search->start[0]) <
            squared_distance(space, &minima[nearest].point, &search->start[0]))
            nearest = i;

    const fit_minimum result = minima[nearest];
    memmove(minima + 1, minima, nearest * sizeof *minima);
    minima[0] = result;
}

sskin_status sskin_fit_search(const fit_problem *problem, fit_search *search) {
    const size_t count = problem->space.count;
    search->start_count = search->minimum_count = 0;

    if (count == 0) {
        const fit_point none = {{0}};
        search->minimum[search->minimum_count++] =
            (fit_minimum){none, sskin_problem_chi2(problem, &none), true};
        return SSKIN_OK;
    }

    /* Only the SVD solver survives a singular Jacobian. The axes are scaled already. */
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.solver = gsl_multifit_nlinear_solver_svd;
    method.scale = gsl_multifit_nlinear_scale_levenberg;
    searcher run = {.problem = problem,
                    .callbacks = {.f = give_residuals,
                                  .df = give_jacobian,
                                  .n = problem->residual_count,
                                  .p = count,
                                  .params = (void *)problem},
                    .solver = gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &method,
                                                         problem->residual_count, count)};
    gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)count);

    sskin_status status = SSKIN_OK;
    if (run.solver == NULL || sequence == NULL)
        status = SSKIN_OUT_OF_MEMORY();
    else
        status = descend_from_all(&run, sequence, search);
    gsl_qrng_free(sequence);
    gsl_multifit_nlinear_free(run.solver);
    SSKIN_TRY(status);

    SSKIN_TRY(keep_distinct(problem, search));
    put_nearest_equal_first(&problem->space, search);
    return SSKIN_OK;
}
