/* The fit's handle: its making, and what it gives out. */
#include "fit/handle.h"

#include "core/error.h"
#include "core/work.h"

#include <math.h>
#include <stdlib.h>

static void write_free_values(const void *context, const sskin_model *model, double *values) {
    const fit_space *space = context;
    for (size_t i = 0; i < space->count; i++)
        values[i] = model->value[space->axis[i].parameter];
}

static void keep_search(sskin_fit *fit, const fit_search *search) {
    const fit_space *space = &fit->space;
    fit->solution_count = search->minimum_count;
    for (size_t i = 0; i < search->minimum_count; i++) {
        fit->model[i] = sskin_space_model(space, &search->minimum[i].point);
        fit->model[i].value[MODEL_SOLVER] = space->start.value[MODEL_SOLVER];
        fit->chi2[i] = search->minimum[i].chi2;
    }
    fit->start_count = search->start_count;
    for (size_t i = 0; i < search->start_count; i++) {
        const sskin_model start = sskin_space_model(space, &search->start[i]);
        write_free_values(space, &start, fit->starts + i * space->count);
    }
    write_free_values(space, &fit->model[0], fit->values);
}

static void keep_errors(sskin_fit *fit) {
    const size_t count = fit->space.count;
    double scratch[2 * MAX_FREE], slopes[MAX_FREE * MAX_FREE];
    sskin_space_slopes(&fit->space, &fit->covariance.anchor,
                       (fit_function){write_free_values, &fit->space, count}, scratch, slopes);
    for (size_t i = 0; i < count; i++)
        fit->errors[i] = sqrt(sskin_fit_propagate(fit, slopes + i * count, slopes + i * count));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            const double share = sskin_fit_propagate(fit, slopes + i * count, slopes + j * count) /
                                 (fit->errors[i] * fit->errors[j]);
            fit->correlations[i * count + j] = i == j ? 1 : fmax(-1, fmin(share, 1));
        }
}

static void keep_residuals(sskin_fit *fit, const fit_problem *problem, const fit_point *best) {
    fit->degrees_of_freedom = problem->residual_count - fit->space.count;
    fit->p_value = sskin_problem_p_value(problem, sskin_problem_chi2(problem, best));
    const double *next = problem->scratch;
    for (size_t row = 0; row < problem->table->rows; row++)
        for (size_t i = 0; i < ROW_RESIDUALS; i++)
            fit->residuals[row * ROW_RESIDUALS + i] =
                i < sskin_problem_row_width(problem, row) ? *next++ : NAN;
}

static sskin_status solve(const fit_problem *problem, sskin_fit **fit) {
    fit_search search;
    fit_covariance covariance;
    SSKIN_TRY(sskin_fit_search(problem, &search));
    const fit_minimum *best = &search.minimum[0];
    SSKIN_TRY(sskin_fit_covariance(problem, best, &covariance));
    if (!best->converged)
        return SSKIN_FAIL(SSKIN_NUMERIC, "the search did not settle on a minimum: start nearer to "
                                         "the data, or free fewer parameters");
    sskin_fit *made =
        calloc(1, sizeof *made + problem->table->rows * ROW_RESIDUALS * sizeof(double));
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();
    made->space = problem->space;
    made->covariance = covariance;
    keep_search(made, &search);
    keep_errors(made);
    keep_residuals(made, problem, &best->point);
    sskin_fit_add_warnings(made, problem, &best->point);
    *fit = made;
    return SSKIN_OK;
}

sskin_status sskin_fit_new(const sskin_model *start, const sskin_drift_table *table,
                           const char *const *names, size_t count, int spreads, sskin_fit **fit) {
    SSKIN_REQUIRE(start);
    SSKIN_REQUIRE(table);
    SSKIN_REQUIRE(fit);
    fit_problem problem;
    SSKIN_TRY(sskin_problem_init(&problem, start, table, names, count, spreads != 0));
    const sskin_status status = solve(&problem, fit);
    free(problem.scratch);
    return status;
}

void sskin_fit_free(sskin_fit *fit) {
    free(fit);
}

size_t sskin_fit_solution_count(const sskin_fit *fit) {
    return fit != NULL ? fit->solution_count : 0;
}

const sskin_model *sskin_fit_model(const sskin_fit *fit, size_t solution) {
    return fit != NULL && solution < fit->solution_count ? &fit->model[solution] : NULL;
}

double sskin_fit_chi2(const sskin_fit *fit, size_t solution) {
    return fit != NULL && solution < fit->solution_count ? fit->chi2[solution] : NAN;
}

size_t sskin_fit_degrees_of_freedom(const sskin_fit *fit) {
    return fit != NULL ? fit->degrees_of_freedom : 0;
}

double sskin_fit_p_value(const sskin_fit *fit) {
    return fit != NULL ? fit->p_value : NAN;
}

const double *sskin_fit_values(const sskin_fit *fit) {
    return fit != NULL ? fit->values : NULL;
}

const double *sskin_fit_errors(const sskin_fit *fit) {
    return fit != NULL ? fit->errors : NULL;
}

const double *sskin_fit_correlations(const sskin_fit *fit) {
    return fit != NULL ? fit->correlations : NULL;
}

const double *sskin_fit_residuals(const sskin_fit *fit) {
    return fit != NULL ? fit->residuals : NULL;
}

const double *sskin_fit_starts(const sskin_fit *fit, size_t *count) {
    if (count != NULL)
        *count = fit != NULL ? fit->start_count : 0;
    return fit != NULL ? fit->starts : NULL;
}

const char *sskin_fit_warning_name(const sskin_fit *fit, size_t index) {
    return fit != NULL && index < fit->warning_count ? fit->warning[index].name : NULL;
}

const char *sskin_fit_warning_text(const sskin_fit *fit, size_t index) {
    return fit != NULL && index < fit->warning_count ? fit->warning[index].text : NULL;
}

static void write_reversal(const void *context, const sskin_model *model, double *mass_ratio) {
    (void)context;
    if (sskin_model_critical_mass_ratio(model, mass_ratio) != SSKIN_OK)
        *mass_ratio = NAN;
}

sskin_status sskin_fit_critical_mass_ratio(const sskin_fit *fit, double *mass_ratio,
                                           double *error) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(mass_ratio);
    double ratio = 0;
    SSKIN_TRY(sskin_model_critical_mass_ratio(&fit->model[0], &ratio));
    const double spread = sskin_fit_error_of(fit, (fit_function){write_reversal, NULL, 1});
    if (!isfinite(spread))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no reversal that the data fix: the fitted model has "
                                             "one, but models within its errors have none");
    *mass_ratio = ratio;
    if (error != NULL)
        *error = spread;
    return SSKIN_OK;
}

enum { BAND_BLOCK = 64 };

typedef struct {
    const double *mass_ratio;
    size_t count;
} band_block;

static void write_means(const void *context, const sskin_model *model, double *means) {
    const band_block *block = context;
    sskin_model_predict(model, block->mass_ratio, block->count, NULL, NULL, means, NULL, NULL);
}

sskin_status sskin_fit_band(const sskin_fit *fit, const double *mass_ratio, size_t count,
                            double *mean_par, double *error) {
    SSKIN_REQUIRE(fit);
    SSKIN_TRY(
        sskin_model_predict(&fit->model[0], mass_ratio, count, NULL, NULL, mean_par, NULL, NULL));
    for (size_t first = 0; error != NULL && first < count; first += BAND_BLOCK) {
        SSKIN_TRY(sskin_progress((double)first / (double)count));
        const band_block block = {mass_ratio + first,
                                  count - first < BAND_BLOCK ? count - first : BAND_BLOCK};
        double scratch[2 * BAND_BLOCK], slopes[BAND_BLOCK * MAX_FREE];
        sskin_space_slopes(&fit->space, &fit->covariance.anchor,
                           (fit_function){write_means, &block, block.count}, scratch, slopes);
        for (size_t i = 0; i < block.count; i++) {
            const double *own = slopes + i * fit->space.count;
            error[first + i] = sqrt(sskin_fit_propagate(fit, own, own));
        }
    }
    return SSKIN_OK;
}
