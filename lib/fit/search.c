/* The search for every minimum of chi^2, by a descent from each of many starts. */
#include "core/error.h"
#include "core/work.h"
#include "fit/handle.h"
#include "numeric/least_squares.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <string.h>

/* A step in u that changes chi^2 visibly at a saddle, yet stays in a minimum's basin. */
static const double OFF_SADDLE = 3e-3;

/* Descents to one minimum end within this of its chi^2, plus this share of it. */
static const double CHI2_SLACK = 1e-7, CHI2_SHARE = 1e-9;

/* Twins end within this many such slacks of each other. */
static const double TWIN_SLACKS = 10;

static double chi2_slack(double chi2) {
    return CHI2_SLACK + CHI2_SHARE * chi2;
}

static double chi2_at(const fit_problem *problem, const fit_point *point) {
    return sskin_problem_evaluate(problem, point, problem->residuals, NULL);
}

static sskin_status evaluate(void *context, const double *u, double *residuals, double *slopes) {
    const fit_problem *problem = context;
    fit_point point = {{0}};
    memcpy(point.u, u, problem->space.count * sizeof *u);

    sskin_problem_evaluate(problem, &point, residuals, slopes);
    return SSKIN_OK;
}

/* Where a slope vanishes with no minimum, as at half_angle = pi/2, a short step finds the way on.
 */
static void leave_saddle(const fit_problem *problem, fit_minimum *at) {
    for (size_t axis = 0; axis < problem->space.count; axis++)
        for (int sign = 1; sign >= -1; sign -= 2) {
            fit_point near = at->point;
            near.u[axis] += sign * OFF_SADDLE;
            near = sskin_space_clamp(&problem->space, near);

            const double chi2 = chi2_at(problem, &near);
            if (chi2 < at->chi2 - chi2_slack(at->chi2)) {
                *at = (fit_minimum){near, chi2, false};
                return;
            }
        }
}

sskin_status sskin_fit_descend(const fit_problem *problem, size_t held, double done,
                               fit_minimum *at) {
    double low[MAX_FREE], high[MAX_FREE];
    for (size_t i = 0; i < problem->space.count; i++) {
        low[i] = i == held ? at->point.u[i] : 0;
        high[i] = i == held ? at->point.u[i] : problem->space.axis[i].top;
    }

    const sskin_least_squares squares = {
        problem->space.count, problem->kinds * problem->rings.count, low, high, evaluate,
        (void *)problem};
    sskin_descent end;
    SSKIN_TRY(sskin_least_squares_solve(&squares, done, at->point.u, &end));

    at->chi2 = end.chi2;
    at->converged = end.converged;
    return SSKIN_OK;
}

static sskin_status descend(const fit_problem *problem, fit_point start, double done,
                            fit_search *search) {
    fit_minimum at = {.point = start};
    for (size_t saddles = 0; !at.converged && saddles <= MAX_FREE; saddles++) {
        SSKIN_TRY(sskin_fit_descend(problem, MAX_FREE, done, &at));
        if (!at.converged)
            break;
        leave_saddle(problem, &at);
    }

    /* The ends are kept by rising chi^2. */
    size_t place = search->start_count;
    for (; place > 0 && at.chi2 < search->minimum[place - 1].chi2; place--)
        search->minimum[place] = search->minimum[place - 1];
    search->minimum[place] = at;
    search->start[search->start_count++] = start;
    return SSKIN_OK;
}

/* Spreads `unit`, a point of the unit cube, over the whole of each bounded range, and for the
 * other parameters to a factor of 10 beyond the first guess and the default. */
static fit_point spread_start(const fit_space *space, const double *unit) {
    const model_settings usual = sskin_space_usual(space);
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
    model_settings model = sskin_space_model(space, point);
    const double contact = model.value[MODEL_CONTACT_FRACTION];

    model.value[MODEL_CONTACT_FRACTION] = 1 - sin(model.value[MODEL_HALF_ANGLE]);
    model.value[MODEL_HALF_ANGLE] = asin(1 - contact);
    return sskin_space_point(space, &model);
}

static sskin_status descend_from_all(const fit_problem *problem, const gsl_qrng *sequence,
                                     fit_search *search) {
    const fit_space *space = &problem->space;
    const size_t spread = STARTS_PER_AXIS * space->count;

    SSKIN_TRY(descend(problem, sskin_space_point(space, &space->start), 0, search));
    for (size_t i = 0; i < spread; i++) {
        double unit[MAX_FREE];
        gsl_qrng_get(sequence, unit);
        const double done = (double)(i + 1) / (double)(spread + 1);
        SSKIN_TRY(descend(problem, spread_start(space, unit), done, search));
    }

    if (!sskin_problem_has_twins(problem))
        return SSKIN_OK;
    return descend(problem, twin_of(space, &search->minimum[0].point), 1, search);
}

/* Two ends are one minimum unless chi^2 rises on the way from the worse to the better. A ridge
 * between them is mostly in the middle, but close to the worse one if that is shallow. */
static bool same_minimum(const fit_problem *problem, const fit_minimum *worse,
                         const fit_minimum *better) {
    static const double shares[] = {0.5, 0.1, 0.01, 0.9};

    for (size_t k = 0; k < sizeof shares / sizeof *shares; k++) {
        fit_point between = worse->point;
        for (size_t i = 0; i < problem->space.count; i++)
            between.u[i] += shares[k] * (better->point.u[i] - worse->point.u[i]);
        if (chi2_at(problem, &between) > worse->chi2 + chi2_slack(worse->chi2))
            return false;
    }
    return true;
}

/* Drops the ends that are repeats, and the searches that were cut short. */
static sskin_status keep_distinct(const fit_problem *problem, fit_search *search) {
    fit_minimum *minima = search->minimum;
    for (size_t i = 0; i < search->start_count; i++) {
        SSKIN_TRY(sskin_progress(1));
        const fit_minimum end = minima[i];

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
    const double equal = minima[0].chi2 + TWIN_SLACKS * chi2_slack(minima[0].chi2);
    size_t nearest = 0;
    for (size_t i = 1; i < search->minimum_count && minima[i].chi2 <= equal; i++)
        if (squared_distance(space, &minima[i].point, &search->start[0]) <
            squared_distance(space, &minima[nearest].point, &search->start[0]))
            nearest = i;

    const fit_minimum result = minima[nearest];
    memmove(minima + 1, minima, nearest * sizeof *minima);
    minima[0] = result;
}

SSKIN_OWNABLE(gsl_qrng)

sskin_status sskin_fit_search(const fit_problem *problem, fit_search *search) {
    const size_t count = problem->space.count;
    if (count == 0) {
        search->minimum[search->minimum_count++] =
            (fit_minimum){.chi2 = chi2_at(problem, &(fit_point){{0}}), true};
        return SSKIN_OK;
    }

    SSKIN_OWNED(gsl_qrng) sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)count);
    if (sequence == NULL)
        return SSKIN_OUT_OF_MEMORY();

    SSKIN_TRY(descend_from_all(problem, sequence, search));
    SSKIN_TRY(keep_distinct(problem, search));
    put_nearest_equal_first(&problem->space, search);
    return SSKIN_OK;
}
