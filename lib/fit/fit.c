/* The fit's handle: its making, and what it gives out. */
#include "core/memory.h"
#include "fit/handle.h"
#include "numeric/distributions.h"

static void write_values(const fit_space *space, const fit_point *point, double *values) {
    const model_settings model = sskin_space_model(space, point);
    for (size_t i = 0; i < space->count; i++)
        values[i] = model.value[space->axis[i].parameter];
}

static void keep_residuals(const fit_problem *problem, const fit_point *best) {
    sskin_problem_evaluate(problem, best, problem->residuals, NULL);
    for (size_t row = 0; row < problem->rings.count; row++)
        for (size_t kind = 0; kind < ROW_RESIDUALS; kind++)
            problem->by_row[row * ROW_RESIDUALS + kind] =
                sskin_problem_has(problem, row, kind)
                    ? problem->residuals[row * problem->kinds + kind]
                    : NAN;
}

/* The paper's table was measured with the paper's robots, whatever the caller's are. */
static sskin_status find_start(sskin_fit *fit, const model_settings *given,
                               const sskin_drift_table *table, const char *const *names,
                               size_t count, fit_space *space) {
    SSKIN_TRY(sskin_space_init(space, given, names, count));
    if (!sskin_drift_table_is_paper(table))
        return SSKIN_OK;

    /* The robots are the parameters up to nudge_rate. A free one is a first guess, but the masses
     * must suit each other and the table's ratios. */
    const model_settings paper = sskin_model_defaults(given->published);
    model_settings start = *given;
    for (size_t k = 0; k <= MODEL_NUDGE_RATE; k++) {
        if (!space->is_free[k] || k <= MODEL_ARM_MASS)
            start.value[k] = paper.value[k];
        fit->other_robots |= !space->is_free[k] && given->value[k] != paper.value[k];
    }
    return sskin_space_init(space, &start, names, count);
}

/* Tests a solution, and gives the caller's model its values and what the data say of it. */
static sskin_status keep_model(sskin_fit *fit, model_settings given, size_t solution) {
    const fit_minimum *minimum = &fit->search.minimum[solution];
    const model_settings model = sskin_space_model(&fit->problem.space, &minimum->point);

    double evidence[EVIDENCE_COUNT] = {[EVIDENCE_LOWEST] = INFINITY};
    evidence[EVIDENCE_P_VALUE] = sskin_chi2_tail(minimum->chi2, (double)fit->degrees_of_freedom);
    if (fit->noise.of != NULL && fit->degrees_of_freedom > 0)
        evidence[EVIDENCE_P_VALUE] = sskin_noise_p_value(&fit->noise, minimum->chi2);

    for (size_t row = 0; row < fit->problem.rings.count; row++) {
        const double ratio = sskin_ring_ratio(&model, &fit->problem.rings, row);
        evidence[EVIDENCE_LOWEST] = fmin(evidence[EVIDENCE_LOWEST], ratio);
        evidence[EVIDENCE_HIGHEST] = fmax(evidence[EVIDENCE_HIGHEST], ratio);
    }

    for (size_t k = 0; k < MODEL_PARAMETER_COUNT; k++)
        if (fit->problem.space.is_free[k])
            given.value[k] = model.value[k];
    SSKIN_TRY(sskin_model_from(&given, &fit->model[solution]));
    return sskin_model_set_evidence(fit->model[solution], evidence);
}

static sskin_status solve(sskin_fit *fit, const model_settings *given) {
    const fit_space *space = &fit->problem.space;
    const fit_minimum *best = &fit->search.minimum[0];
    SSKIN_TRY(sskin_fit_search(&fit->problem, &fit->search));

    fit->best = sskin_space_model(space, &best->point);
    fit->degrees_of_freedom = fit->problem.measured - space->count;
    write_values(space, &best->point, fit->values);
    for (size_t i = 0; i < fit->search.start_count; i++)
        write_values(space, &fit->search.start[i], fit->starts + i * space->count);

    SSKIN_TRY(sskin_fit_find_errors(fit));
    if (!best->converged)
        return SSKIN_FAIL(SSKIN_NUMERIC, "the search did not settle on a minimum: start nearer to "
                                         "the data, or free fewer parameters");

    keep_residuals(&fit->problem, &best->point);
    for (size_t i = 0; i < fit->search.minimum_count; i++)
        SSKIN_TRY(keep_model(fit, *given, i));
    sskin_model_evidence(fit->model[0], fit->evidence);

    sskin_fit_add_warnings(fit);
    return SSKIN_OK;
}

SSKIN_OWNABLE(sskin_fit)

sskin_status sskin_fit_new(const sskin_model *start, const sskin_drift_table *table,
                           const char *const *names, size_t count, int spreads, sskin_fit **fit) {
    SSKIN_REQUIRE(start);
    SSKIN_REQUIRE(table);
    SSKIN_REQUIRE(fit);
    SSKIN_TRY(sskin_model_check(start));

    SSKIN_NEW(sskin_fit, made);
    const model_settings given = sskin_model_settings(start);
    fit_space space;
    SSKIN_TRY(find_start(made, &given, table, names, count, &space));
    SSKIN_TRY(sskin_problem_open(&made->problem, &space, table, spreads != 0));
    SSKIN_TRY(solve(made, &given));
    return SSKIN_GIVE(made, fit);
}

void sskin_fit_free(sskin_fit *fit) {
    if (fit == NULL)
        return;

    for (size_t i = 0; i < fit->search.minimum_count; i++)
        sskin_model_free(fit->model[i]);
    sskin_problem_close(&fit->problem);
    free(fit->noise.of);
    free(fit);
}

size_t sskin_fit_solution_count(const sskin_fit *fit) {
    return fit != NULL ? fit->search.minimum_count : 0;
}

const sskin_model *sskin_fit_model(const sskin_fit *fit, size_t solution) {
    return fit != NULL && solution < fit->search.minimum_count ? fit->model[solution] : NULL;
}

double sskin_fit_chi2(const sskin_fit *fit, size_t solution) {
    return fit != NULL && solution < fit->search.minimum_count ? fit->search.minimum[solution].chi2
                                                               : NAN;
}

size_t sskin_fit_degrees_of_freedom(const sskin_fit *fit) {
    return fit != NULL ? fit->degrees_of_freedom : 0;
}

double sskin_fit_p_value(const sskin_fit *fit) {
    return fit != NULL ? fit->evidence[EVIDENCE_P_VALUE] : NAN;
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
    return fit != NULL ? fit->problem.by_row : NULL;
}

const double *sskin_fit_starts(const sskin_fit *fit, size_t *count) {
    if (count != NULL)
        *count = fit != NULL ? fit->search.start_count : 0;
    return fit != NULL ? fit->starts : NULL;
}

const char *sskin_fit_warning_name(const sskin_fit *fit, size_t index) {
    return fit != NULL && index < fit->warning_count ? fit->warning[index].name : NULL;
}

const char *sskin_fit_warning_text(const sskin_fit *fit, size_t index) {
    return fit != NULL && index < fit->warning_count ? fit->warning[index].text : NULL;
}

const char *sskin_fit_rule(const sskin_fit *fit) {
    return fit != NULL ? fit->problem.table->rule : NULL;
}

sskin_status sskin_fit_transfer(const sskin_fit *fit, sskin_model *model) {
    SSKIN_REQUIRE(fit);
    SSKIN_REQUIRE(model);

    const fit_space *space = &fit->problem.space;
    for (size_t i = 0; i < space->count; i++)
        SSKIN_TRY(sskin_model_set(model, space->axis[i].row->name, fit->values[i]));
    return space->count > 0 ? sskin_model_set_evidence(model, fit->evidence) : SSKIN_OK;
}
