/* The fit's handle: its making, and what it gives out. */
#include "core/error.h"
#include "fit/intervals.h"
#include "fit/slopes.h"
#include "fit/warnings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_free_values(const fit_space *space, const sskin_model *model, double *values) {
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
    write_free_values(space, &fit->model[0], fit->values);

    fit->start_count = search->start_count;
    for (size_t i = 0; i < search->start_count; i++) {
        const sskin_model start = sskin_space_model(space, &search->start[i]);
        write_free_values(space, &start, fit->starts + i * space->count);
    }
}

static sskin_status keep_data(sskin_fit *fit, const fit_problem *problem, const fit_point *best) {
    const sskin_drift_table *table = problem->table;

    SSKIN_TRY(sskin_drift_table_allocate(table->rows, &fit->table));
    fit->table->rule = table->rule;
    for (size_t column = 0; column < TABLE_COLUMNS; column++)
        memcpy(fit->table->column[column], table->column[column], table->rows * sizeof(double));

    fit->residuals = calloc(table->rows, (ROW_RESIDUALS + 1) * sizeof(double));
    if (fit->residuals == NULL)
        return SSKIN_OUT_OF_MEMORY();
    fit->mean_error = fit->residuals + ROW_RESIDUALS * table->rows;
    memcpy(fit->mean_error, problem->mean_error, table->rows * sizeof(double));

    sskin_problem_chi2(problem, best);
    const double *next = problem->residuals;
    for (size_t row = 0; row < table->rows; row++)
        for (size_t i = 0; i < ROW_RESIDUALS; i++) {
            double *kept = &fit->residuals[row * ROW_RESIDUALS + i];
            *kept = i < sskin_problem_row_width(problem, row) ? *next++ : NAN;
        }
    return SSKIN_OK;
}

/* A residual's influence on the parameters is its row of J, in the covariance's own axes. */
static sskin_status keep_noise(sskin_fit *fit, const fit_problem *problem) {
    const size_t count = fit->space.count;
    if (problem->fewest_trials >= ENOUGH_TRIALS)
        return SSKIN_OK;

    fit->noise.residuals = problem->residual_count;
    fit->noise.of = calloc(problem->residual_count, sizeof *fit->noise.of);
    if (fit->noise.of == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const double *slopes = sskin_problem_jacobian(problem, &fit->covariance.point);
    for (size_t row = 0, i = 0; row < problem->table->rows; row++)
        for (size_t kind = 0; kind < sskin_problem_row_width(problem, row); kind++, i++) {
            fit->noise.of[i] = sskin_noise_of(problem->table, row, kind, problem->mean_error[row]);
            sskin_fit_whiten(&fit->covariance, count, slopes + i * count,
                             fit->noise.of[i].influence);
        }
    return SSKIN_OK;
}

static void keep_errors(sskin_fit *fit) {
    const size_t count = fit->space.count;

    double slopes[MAX_FREE][MAX_FREE] = {{0}};
    for (size_t i = 0; i < count; i++) {
        slopes[i][i] = 1;
        fit->errors[i] = sskin_fit_error_of(fit, slopes[i]);
    }

    for (size_t i = 0; i < count; i++) {
        fit->correlations[i * count + i] = 1;
        for (size_t j = 0; j < i; j++)
            fit->correlations[i * count + j] = fit->correlations[j * count + i] =
                sskin_fit_correlation_of(fit, slopes[i], slopes[j]);
    }
}

/* Tests each solution, and tells its model what the data say of it. */
static void keep_evidence(sskin_fit *fit, const fit_problem *problem) {
    fit->degrees_of_freedom = problem->residual_count - fit->space.count;

    for (size_t i = 0; i < fit->solution_count; i++) {
        model_evidence evidence = {.known = true, .lowest = INFINITY, .highest = 0};
        evidence.p_value = sskin_problem_p_value(problem, fit->chi2[i]);
        if (fit->noise.of != NULL && fit->degrees_of_freedom > 0)
            evidence.p_value = sskin_noise_p_value(&fit->noise, fit->chi2[i]);

        for (size_t row = 0; row < fit->table->rows; row++) {
            const double ratio = sskin_row_mass_ratio(fit->table, row, &fit->model[i]);
            evidence.lowest = fmin(evidence.lowest, ratio);
            evidence.highest = fmax(evidence.highest, ratio);
        }
        fit->model[i].evidence = evidence;
    }
    fit->p_value = fit->model[0].evidence.p_value;
}

static sskin_status solve(const fit_problem *problem, sskin_fit *fit) {
    fit_search search;
    SSKIN_TRY(sskin_fit_search(problem, &search));

    const fit_minimum *best = &search.minimum[0];
    SSKIN_TRY(sskin_fit_covariance(problem, best, &fit->covariance));
    if (!best->converged)
        return SSKIN_FAIL(SSKIN_NUMERIC, "the search did not settle on a minimum: start nearer to "
                                         "the data, or free fewer parameters");

    fit->space = problem->space;
    fit->noise.axes = problem->space.count;
    keep_search(fit, &search);
    SSKIN_TRY(keep_data(fit, problem, &best->point));
    SSKIN_TRY(keep_noise(fit, problem));
    keep_errors(fit);
    keep_evidence(fit, problem);

    sskin_fit_add_warnings(fit, problem, &best->point);
    return SSKIN_OK;
}

sskin_status sskin_fit_new(const sskin_model *start, const sskin_drift_table *table,
                           const char *const *names, size_t count, int spreads, sskin_fit **fit) {
    SSKIN_REQUIRE(start);
    SSKIN_REQUIRE(table);
    SSKIN_REQUIRE(fit);

    fit_problem problem;
    SSKIN_TRY(sskin_problem_open(&problem, start, table, names, count, spreads != 0));

    sskin_fit *made = calloc(1, sizeof *made);
    const sskin_status status = made != NULL ? solve(&problem, made) : SSKIN_OUT_OF_MEMORY();
    sskin_problem_close(&problem);

    if (status == SSKIN_OK)
        *fit = made;
    else
        sskin_fit_free(made);
    return status;
}

void sskin_fit_free(sskin_fit *fit) {
    if (fit == NULL)
        return;

    sskin_drift_table_free(fit->table);
    free(fit->residuals);
    free(fit->noise.of);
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

const char *sskin_fit_rule(const sskin_fit *fit) {
    return fit != NULL ? fit->table->rule : NULL;
}
