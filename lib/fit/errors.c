/* The covariance of a fit, (J^T J)^-1 by the SVD of J, or the reason why there is none. */
#include "core/error.h"
#include "core/work.h"
#include "fit/handle.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A singular value below this share of the largest is the noise of the differences. */
static const double SINGULAR = 1e-7;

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

size_t sskin_fit_list_names(const fit_space *space, const bool *chosen, char *text) {
    size_t total = 0, written = 0;
    for (size_t i = 0; i < space->count; i++)
        total += chosen[i];
    text[0] = '\0';
    for (size_t i = 0; i < space->count; i++)
        if (chosen[i]) {
            const size_t used = strlen(text);
            const char *joint = ++written == 1 ? "" : written == total ? " and " : ", ";
            snprintf(text + used, TEXT_SIZE / 2 - used, "%s%s", joint, sskin_space_name(space, i));
        }
    return total;
}

sskin_status sskin_fit_check_ring_count(const fit_problem *problem) {
    const size_t count = problem->space.count, rings = problem->ring_count;
    if (count <= problem->residual_count && (problem->spreads || count <= rings))
        return SSKIN_OK;
    bool all[MAX_FREE];
    memset(all, true, sizeof all);
    char names[TEXT_SIZE / 2];
    sskin_fit_list_names(&problem->space, all, names);
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "%zu ring mass%s cannot fix the %zu parameters %s: measure more ring "
                      "masses%s or free fewer parameters",
                      rings, rings == 1 ? "" : "es", count, names,
                      problem->spreads ? "" : ", fit the spreads too,");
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
            lost[i] |= isinf(shape->length[k]) && fabs(shape->direction[i][k]) > 1e-4;
    }
    char names[TEXT_SIZE / 2];
    const size_t named = sskin_fit_list_names(&problem->space, lost, names);
    const char *fitted = problem->spreads ? "means and spreads" : "means";
    if (named == missing)
        return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                          "the data cannot fix %s, which at the best fit %s no effect on the %s: "
                          "hold %s fixed",
                          names, named == 1 ? "has" : "have", fitted, named == 1 ? "it" : "them");
    return SSKIN_FAIL(
        SSKIN_NOT_IDENTIFIABLE,
        "the data cannot fix %s together, since many sets of values give the same "
        "%s: hold %zu of them fixed%s%s",
        names, fitted, missing, spreads_would_help(problem, lost) ? ", or fit the spreads too" : "",
        ROW_RESIDUALS * problem->ring_count < count ? ", or measure more ring masses" : "");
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
    char names[TEXT_SIZE / 2];
    if (sskin_fit_list_names(&problem->space, lost, names) == 0)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "the data cannot fix %s, since the standard error exceeds the whole range or "
                      "ten times the value: %sfree fewer parameters, or add trials and ring masses",
                      names, spreads_would_help(problem, lost) ? "fit the spreads too, " : "");
}

sskin_status sskin_fit_covariance(const fit_problem *problem, const fit_minimum *best,
                                  fit_covariance *covariance) {
    const size_t count = problem->space.count;
    *covariance = (fit_covariance){.anchor = best->point};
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
    covariance->anchor = shape.point;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            covariance->root[i][k] = shape.size[i] * shape.direction[i][k] * shape.length[k];
    return SSKIN_OK;
}

double sskin_fit_propagate(const sskin_fit *fit, const double *first, const double *second) {
    double sum = 0;
    for (size_t k = 0; k < fit->space.count; k++) {
        double along_first = 0, along_second = 0;
        for (size_t i = 0; i < fit->space.count; i++) {
            along_first += first[i] * fit->covariance.root[i][k];
            along_second += second[i] * fit->covariance.root[i][k];
        }
        sum += along_first * along_second;
    }
    return sum;
}

double sskin_fit_error_of(const sskin_fit *fit, fit_function function) {
    double scratch[2], slopes[MAX_FREE];
    sskin_space_slopes(&fit->space, &fit->covariance.anchor, function, scratch, slopes);
    return sqrt(sskin_fit_propagate(fit, slopes, slopes));
}
