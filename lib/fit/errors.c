/* The covariance of a fit, (J^T J)^-1 by the SVD of J, or the reason why there is none. */
#include "core/error.h"
#include "core/work.h"
#include "fit/handle.h"
#include "numeric/distributions.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

/* A singular value below this share of the largest is 0, as nearly as a minimum is found. */
static const double SINGULAR = 1e-7;

/* A parameter takes part in a singular direction if it has more than this share of it. */
static const double INVOLVED = 1e-4;

/* An error above this many times an unbounded parameter's size fixes nothing. */
static const double VAGUE = 10;

/* Errors are sought this share of the parameters' sizes from a fold, and down to 5e-6 in steps of
 * sqrt 2. Further out a model is another solution. */
static const double FOLD_REACH = 0.3;
enum { FOLD_STEPS = 32 };

/* The means are linear in the square of the twins' gap. So a gap of 6 standard errors is where the
 * data rule out their meeting by 3. */
static const double TWINS_APART = 6;

/* An error grows by this factor at a time, and so ends at most 5% too wide. */
static const double WIDEN = 1.05;

/* Leaves U, of J = U S V^T, in problem->slopes. */
static ellipsoid ellipsoid_at(const fit_problem *problem, fit_point point) {
    const size_t rows = problem->kinds * problem->rings.count, count = problem->space.count;
    ellipsoid shape = {sskin_space_model(&problem->space, &point)};

    double *slopes = problem->slopes;
    sskin_problem_evaluate(problem, &point, problem->residuals, slopes);
    for (size_t axis = 0; axis < count; axis++) {
        shape.size[axis] = sskin_space_size(&problem->space, &point, axis);
        for (size_t i = 0; i < rows; i++)
            slopes[i * count + axis] *= shape.size[axis];
    }

    double singular[MAX_FREE], work[MAX_FREE];
    gsl_matrix_view jacobian = gsl_matrix_view_array(slopes, rows, count);
    gsl_matrix_view right =
        gsl_matrix_view_array_with_tda((double *)shape.direction, count, count, MAX_FREE);
    gsl_vector_view values = gsl_vector_view_array(singular, count);
    gsl_vector_view room = gsl_vector_view_array(work, count);
    gsl_linalg_SV_decomp(&jacobian.matrix, &right.matrix, &values.vector, &room.vector);

    for (size_t k = 0; k < count; k++)
        shape.length[k] = singular[k] > SINGULAR * singular[0] ? 1 / singular[k] : INFINITY;
    return shape;
}

/* A slope can vanish at one point alone: where the twins meet, or at half_angle = pi/2. The model
 * then changes as the square of the distance x, and the linear error falls as 1 / x. So the errors
 * are taken where the two agree, one standard error away. Both sides are tried, since a direction's
 * sign is left to rounding. If the slope is missing all along, the ellipsoid stays as it is. */
static sskin_status step_off_fold(const fit_problem *problem, const fit_point *best,
                                  ellipsoid *shape) {
    const size_t weakest = problem->space.count - 1;
    fit_point anchor = *best;
    double shortest = INFINITY;

    for (int step = FOLD_STEPS; step >= 0 && isinf(shortest); step--) {
        const double distance = FOLD_REACH * pow(M_SQRT1_2, step);
        for (int sign = 1; sign >= -1; sign -= 2) {
            SSKIN_TRY(sskin_progress(1));
            fit_point point = *best;
            for (size_t i = 0; i <= weakest; i++)
                point.u[i] += sign * distance * shape->size[i] * shape->direction[i][weakest];
            point = sskin_space_clamp(&problem->space, point);

            const double length = ellipsoid_at(problem, point).length[weakest];
            if (length <= 2 * distance && length < shortest) {
                shortest = length;
                anchor = point;
            }
        }
    }

    *shape = ellipsoid_at(problem, anchor); /* also restores its U */
    shape->displaced = isfinite(shortest);
    return SSKIN_OK;
}

/* Spreads tell the number and the pattern of the nudges from their length, and see the duration. */
static bool spreads_would_help(const fit_problem *problem, const bool *chosen) {
    for (size_t i = 0; i < problem->space.count && !problem->spreads; i++) {
        const size_t parameter = problem->space.axis[i].parameter;
        if (chosen[i] && (parameter == MODEL_NUDGE_RATE || parameter == MODEL_CONTACT_FRACTION ||
                          parameter == MODEL_HALF_ANGLE))
            return true;
    }
    return false;
}

static sskin_status refuse_singular(const fit_problem *problem, const ellipsoid *shape) {
    const size_t count = problem->space.count;
    bool lost[MAX_FREE] = {false};
    size_t missing = 0;
    for (size_t k = 0; k < count; k++) {
        missing += isinf(shape->length[k]) != 0;
        for (size_t i = 0; i < count; i++)
            lost[i] |= isinf(shape->length[k]) && fabs(shape->direction[i][k]) > INVOLVED;
    }

    const name_list names = sskin_space_names(&problem->space, lost);
    const char *fitted = problem->spreads ? "means and spreads" : "means";
    if (names.count == missing)
        return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                          "the data cannot fix %s, which at the best fit %s no effect on the %s: "
                          "hold %s fixed",
                          names.text, missing == 1 ? "has" : "have", fitted,
                          missing == 1 ? "it" : "them");

    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "the data cannot fix %s together, since many sets of values give the same "
                      "%s: hold %zu of them fixed%s%s",
                      names.text, fitted, missing,
                      spreads_would_help(problem, lost) ? ", or fit the spreads too" : "",
                      ROW_RESIDUALS * problem->ring_count < count ? ", or measure more ring masses"
                                                                  : "");
}

static sskin_status refuse_vague(const fit_problem *problem, const ellipsoid *shape) {
    const size_t count = problem->space.count;
    bool lost[MAX_FREE] = {false};
    for (size_t i = 0; i < count; i++) {
        double error = 0;
        for (size_t k = 0; k < count; k++)
            error = hypot(error, shape->direction[i][k] * shape->length[k]);
        lost[i] = !(error <= (problem->space.axis[i].bounded ? 1 : VAGUE));
    }

    const name_list names = sskin_space_names(&problem->space, lost);
    if (names.count == 0)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "the data cannot fix %s, since the standard error exceeds the whole range or "
                      "ten times the value: %sfree fewer parameters, or add trials and ring masses",
                      names.text, spreads_would_help(problem, lost) ? "fit the spreads too, " : "");
}

/* Leaves U at the anchor in problem->slopes. */
static sskin_status find_covariance(sskin_fit *fit) {
    const fit_problem *problem = &fit->problem;
    const fit_minimum *best = &fit->search.minimum[0];
    const size_t count = problem->space.count;
    ellipsoid *shape = &fit->covariance;

    *shape = ellipsoid_at(problem, best->point);
    if (shape->length[count - 1] > 1)
        SSKIN_TRY(step_off_fold(problem, &best->point, shape));

    const sskin_status status = isinf(shape->length[count - 1]) ? refuse_singular(problem, shape)
                                                                : refuse_vague(problem, shape);
    if (status != SSKIN_OK &&
        sskin_chi2_tail(best->chi2, (double)fit->degrees_of_freedom) < POOR_FIT)
        return SSKIN_FAIL(
            status,
            "the best fit is poor, so check the units: kg, s and m/s, unless a file's header "
            "states others, as \"mean_par (mm/s)\". If they are right, %s",
            sskin_last_error());
    return status;
}

/* From a number's slopes by the parameters, its shifts along the axes of the error ellipsoid. */
static void find_shifts(const sskin_fit *fit, const double *slopes, double *shifts) {
    const ellipsoid *shape = &fit->covariance;
    const size_t count = fit->problem.space.count;

    double by_u[MAX_FREE];
    memcpy(by_u, slopes, count * sizeof *slopes);
    sskin_space_chain(&fit->problem.space, &shape->anchor, by_u);

    for (size_t k = 0; k < count; k++) {
        shifts[k] = 0;
        for (size_t i = 0; i < count; i++)
            shifts[k] += by_u[i] * (shape->size[i] * shape->direction[i][k] * shape->length[k]);
    }
}

/* A mean's variance comes from its ring's own trials. That of a spread's residual is known. */
static sskin_status find_noise(sskin_fit *fit) {
    const fit_problem *problem = &fit->problem;
    double *const *column = problem->table->column;

    fit->noise.residuals = problem->kinds * problem->rings.count;
    SSKIN_ALLOCATE(fit->noise.of, fit->noise.residuals);

    for (size_t i = 0; i < fit->noise.residuals; i++) {
        const size_t row = i / problem->kinds, kind = i % problem->kinds;
        const double trials = column[COLUMN_TRIALS][row];
        const double share = column[COLUMN_SD_PAR][row] / problem->mean_error[row];

        if (kind == 0)
            fit->noise.of[i] = (residual_noise){share * share / trials, trials - 1};
        else
            fit->noise.of[i] = (residual_noise){sskin_problem_has(problem, row, kind), INFINITY};
        fit->noise.of[i].influence = problem->slopes + i * problem->space.count;
    }
    return SSKIN_OK;
}

double sskin_fit_error_of(const sskin_fit *fit, const double *slopes) {
    if (fit->problem.space.count == 0)
        return NAN;

    double shifts[MAX_FREE];
    find_shifts(fit, slopes, shifts);
    return sskin_noise_error(&fit->noise, shifts);
}

/* The gap lambda + sin Psi - 1 is 0 where the twins meet, and of opposite sign for the two. */
static bool twins_are_near(const sskin_fit *fit) {
    if (!fit->problem.space.is_free[MODEL_CONTACT_FRACTION] ||
        !fit->problem.space.is_free[MODEL_HALF_ANGLE])
        return false;

    const double *value = fit->best.value;
    const double gap = value[MODEL_CONTACT_FRACTION] + sin(value[MODEL_HALF_ANGLE]) - 1;

    double slopes[MAX_FREE] = {0};
    for (size_t i = 0; i < fit->problem.space.count; i++) {
        if (fit->problem.space.axis[i].parameter == MODEL_CONTACT_FRACTION)
            slopes[i] = 1;
        if (fit->problem.space.axis[i].parameter == MODEL_HALF_ANGLE)
            slopes[i] = cos(fit->covariance.anchor.value[MODEL_HALF_ANGLE]);
    }

    return fabs(gap) < TWINS_APART * sskin_fit_error_of(fit, slopes);
}

/* The 95% interval of a parameter is where chi^2 can come within 1.96^2 of its least (Wilks, 1938).
 * This is the share of that rise which is left at a point. */
static double room_at(const sskin_fit *fit, const fit_minimum *at) {
    return 1 - (at->chi2 - fit->search.minimum[0].chi2) / (SSKIN_Z_95 * SSKIN_Z_95);
}

/* Near the twins' meeting chi^2 is no parabola. The error grows until, on one side, that interval
 * ends within 1.96 of it. */
static sskin_status reach_end(sskin_fit *fit, size_t axis, double side) {
    const fit_space *space = &fit->problem.space;

    for (fit_minimum at = fit->search.minimum[0];; fit->errors[axis] *= WIDEN) {
        model_settings end = fit->best;
        end.value[space->axis[axis].parameter] += side * SSKIN_Z_95 * fit->errors[axis];
        const double u = sskin_space_point(space, &end).u[axis];
        if (u == 0 || u == space->axis[axis].top || u == at.point.u[axis])
            return SSKIN_OK;

        at.point.u[axis] = u;
        SSKIN_TRY(sskin_fit_descend(&fit->problem, axis, 1, &at));
        if (room_at(fit, &at) <= 0)
            return SSKIN_OK;
    }
}

/* The interval also takes in the valley around any other minimum that is low enough. Twins that
 * are far apart are left out: no means can choose between them, so the first guess has. */
static void reach_rivals(sskin_fit *fit) {
    const fit_space *space = &fit->problem.space;
    const fit_minimum *minima = fit->search.minimum;
    const bool far_twins = sskin_problem_has_twins(&fit->problem) && !fit->twins_near;

    double own[MAX_FREE];
    memcpy(own, fit->errors, sizeof own);
    for (size_t other = 1; other < fit->search.minimum_count; other++) {
        const double room = room_at(fit, &minima[other]);
        fit->rivals += room > 0;
        if (room <= 0 || far_twins)
            continue;

        const model_settings rival = sskin_space_model(space, &minima[other].point);
        for (size_t i = 0; i < space->count; i++) {
            const double distance = fabs(rival.value[space->axis[i].parameter] - fit->values[i]);
            fit->errors[i] = fmax(fit->errors[i], distance / SSKIN_Z_95 + sqrt(room) * own[i]);
        }
    }
}

sskin_status sskin_fit_find_errors(sskin_fit *fit) {
    const size_t count = fit->noise.axes = fit->problem.space.count;
    fit->covariance.anchor = fit->best;
    if (count > 0)
        SSKIN_TRY(find_covariance(fit));
    if (fit->problem.fewest_trials < ENOUGH_TRIALS)
        SSKIN_TRY(find_noise(fit));

    double shifts[MAX_FREE][MAX_FREE], spread[MAX_FREE];
    for (size_t i = 0; i < count; i++) {
        double unit[MAX_FREE] = {0};
        unit[i] = 1;
        find_shifts(fit, unit, shifts[i]);
        fit->errors[i] = sskin_noise_error(&fit->noise, shifts[i]);
        spread[i] = sqrt(sskin_noise_covariance(&fit->noise, shifts[i], shifts[i]));

        fit->correlations[i * count + i] = 1;
        for (size_t j = 0; j < i; j++) {
            const double share =
                sskin_noise_covariance(&fit->noise, shifts[i], shifts[j]) / spread[i] / spread[j];
            fit->correlations[i * count + j] = fit->correlations[j * count + i] =
                fmax(-1, fmin(share, 1));
        }
    }

    fit->twins_near = twins_are_near(fit);
    reach_rivals(fit);
    for (size_t i = 0; fit->twins_near && i < count; i++) {
        SSKIN_TRY(reach_end(fit, i, -1));
        SSKIN_TRY(reach_end(fit, i, 1));
    }
    return SSKIN_OK;
}
