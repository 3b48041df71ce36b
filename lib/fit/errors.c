/* The covariance of a fit, (J^T J)^-1 by the SVD of J, or the reason why there is none. */
#include "fit/errors.h"

#include "core/error.h"
#include "core/work.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

/* A singular value below this share of the largest is 0, as nearly as a minimum is found. */
static const double SINGULAR = 1e-7;

/* A parameter takes part in a singular direction if it has more than this share of it. */
static const double INVOLVED = 1e-4;

/* The axes of the error ellipsoid, shortest first, in units of each parameter's size. */
typedef struct {
    fit_point point;
    double size[MAX_FREE];
    double direction[MAX_FREE][MAX_FREE]; /* in columns */
    double length[MAX_FREE];              /* infinite where J is singular */
} ellipsoid;

static ellipsoid ellipsoid_at(const fit_problem *problem, fit_point point) {
    const size_t rows = problem->residual_count, count = problem->space.count;
    ellipsoid shape = {.point = point};

    double *slopes = sskin_problem_jacobian(problem, &point);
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
 * are taken where the two agree, one standard error away. If the slope is missing all along, the
 * ellipsoid stays as it is. */
static sskin_status step_off_fold(const fit_problem *problem, ellipsoid *shape, bool *displaced) {
    const size_t weakest = problem->space.count - 1;

    /* From 5e-6 to 0.3 of the parameters' sizes, each distance 1.4 times the last. */
    for (int halvings = 32; halvings >= 0; halvings--) {
        const double distance = 0.3 * pow(M_SQRT1_2, halvings);
        for (int sign = 1; sign >= -1; sign -= 2) {
            SSKIN_TRY(sskin_progress(1));
            fit_point point = shape->point;
            for (size_t i = 0; i <= weakest; i++)
                point.u[i] += sign * distance * shape->size[i] * shape->direction[i][weakest];

            const ellipsoid moved =
                ellipsoid_at(problem, sskin_space_clamp(&problem->space, point));
            if (moved.length[weakest] <= 2 * distance) {
                *shape = moved;
                *displaced = true;
                return SSKIN_OK;
            }
        }
    }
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

/* An error wider than the whole range, or ten times the value, fixes nothing. */
static sskin_status refuse_vague(const fit_problem *problem, const ellipsoid *shape) {
    const size_t count = problem->space.count;
    bool lost[MAX_FREE] = {false};
    for (size_t i = 0; i < count; i++) {
        double error = 0;
        for (size_t k = 0; k < count; k++)
            error = hypot(error, shape->direction[i][k] * shape->length[k]);
        lost[i] = !(error <= (problem->space.axis[i].bounded ? 1 : 10));
    }

    const name_list names = sskin_space_names(&problem->space, lost);
    if (names.count == 0)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "the data cannot fix %s, since the standard error exceeds the whole range or "
                      "ten times the value: %sfree fewer parameters, or add trials and ring masses",
                      names.text, spreads_would_help(problem, lost) ? "fit the spreads too, " : "");
}

sskin_status sskin_fit_covariance(const fit_problem *problem, const fit_minimum *best,
                                  fit_covariance *covariance) {
    const size_t count = problem->space.count;
    *covariance = (fit_covariance){.anchor = sskin_space_model(&problem->space, &best->point)};
    if (count == 0)
        return SSKIN_OK;

    ellipsoid shape = ellipsoid_at(problem, best->point);
    if (shape.length[count - 1] > 1)
        SSKIN_TRY(step_off_fold(problem, &shape, &covariance->displaced));

    const sskin_status status = isinf(shape.length[count - 1]) ? refuse_singular(problem, &shape)
                                                               : refuse_vague(problem, &shape);
    if (status != SSKIN_OK && sskin_problem_p_value(problem, best->chi2) < POOR_FIT)
        return SSKIN_FAIL(
            status,
            "the best fit is poor, so check the units: kg, s and m/s, unless a file's header "
            "states others, as \"mean_par (mm/s)\". If they are right, %s",
            sskin_last_error());
    SSKIN_TRY(status);

    covariance->point = shape.point;
    covariance->anchor = sskin_space_model(&problem->space, &shape.point);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            covariance->root[i][k] = shape.size[i] * shape.direction[i][k] * shape.length[k];
    return SSKIN_OK;
}

void sskin_fit_whiten(const fit_covariance *covariance, size_t count, const double *slopes,
                      double *shifts) {
    for (size_t k = 0; k < count; k++) {
        shifts[k] = 0;
        for (size_t i = 0; i < count; i++)
            shifts[k] += slopes[i] * covariance->root[i][k];
    }
}
