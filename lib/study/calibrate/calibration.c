/* A calibration's result: its arena, tables and warnings. */
#include "study/calibrate/search.h"

#include "core/error.h"
#include "study/experiment.h"
#include "table/result.h"
#include "table/sheet.h"
#include "trial/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A parameter is weak if its error is over half of that of its bare range, in u; or, as in the
 * kinetic fit, over half of its value. */
static const double WEAK_IN_RANGE = 0.3, WEAK_IN_VALUE = 0.5;

/* So many failed runs may bias the others. */
static const double MANY_FAILURES = 0.1;

struct sskin_calibration {
    sskin_arena *arena;
    sskin_columns *parameters, *statistics, *fit;
};

typedef struct {
    const sskin_problem *problem;
    const sskin_trial *const *takes;
    sskin_emulator emulator;
    sskin_estimate estimate;
} outcome;

static double error_in_u(const outcome *found, size_t axis) {
    return sqrt(found->estimate.covariance[axis * found->problem->settings.axes + axis]);
}

static size_t failed_runs(const sskin_problem *problem) {
    size_t failed = 0;
    for (size_t i = 0; i < problem->run_count; i++)
        failed += problem->runs[i].failed;
    return failed;
}

static sskin_status add_correlations(const outcome *found, sskin_columns *table) {
    const sskin_calibrator *settings = &found->problem->settings;

    for (size_t a = 0; a < settings->axes; a++) {
        char name[80];
        double *column = NULL;
        snprintf(name, sizeof name, "corr_%s", settings->axis[a].row->name);
        SSKIN_TRY(sskin_columns_add(table, name, "", &column));

        for (size_t c = 0; c < settings->axes; c++)
            column[c] = found->estimate.covariance[a * settings->axes + c] /
                        (error_in_u(found, a) * error_in_u(found, c));
        column[a] = 1;
    }
    return SSKIN_OK;
}

static sskin_status list_parameters(const outcome *found, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"parameter"}, {"value", ""}, {"error", ""}, {"unit"},
                                              {"start", ""}, {"low", ""},   {"high", ""},  {0}};
    const sskin_calibrator *settings = &found->problem->settings;
    sskin_sheet sheet = sskin_sheet_open(heads, settings->axes);

    for (size_t a = 0; a < settings->axes; a++) {
        const sskin_axis *axis = &settings->axis[a];
        const double u = found->estimate.u[a];
        const double error = sskin_axis_slope(axis, u) * error_in_u(found, a);

        sskin_sheet_text(&sheet, "parameter", axis->row->name);
        sskin_sheet_text(&sheet, "unit", axis->row->unit);
        SSKIN_SHEET_ROW(&sheet, sskin_axis_value(axis, u), error, axis->start, axis->low,
                        axis->high);
    }

    SSKIN_TRY(sskin_sheet_close(&sheet, table));
    return add_correlations(found, *table);
}

static void list_block(const sskin_block *block, const sskin_terms *terms, sskin_sheet *sheet) {
    for (size_t i = 0; i < block->listed; i++) {
        const sskin_statistic *own = &block->statistic[i];
        double measured = own->measured, error = sqrt(block->data[i][i]);
        double simulated = measured + sskin_dot(own->gap, terms->value, block->surface.terms);

        if (own->part != PART_MEANS) {
            measured = exp(measured);
            simulated = exp(simulated);
            error *= measured;
        }

        const double fitted = i < block->fitted, none = NAN;
        sskin_sheet_text(sheet, "statistic", own->name);
        if (own->part == PART_TAKES)
            SSKIN_SHEET_ROW(sheet, own->at, none, measured, error, simulated, fitted);
        else
            SSKIN_SHEET_ROW(sheet, none, own->at, measured * DRIFT_UNIT, error * DRIFT_UNIT,
                            simulated * DRIFT_UNIT, fitted);
    }
}

static sskin_status list_statistics(const outcome *found, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"statistic"}, {"lag", "s"},      {"ring_mass", "kg"}, {"measured", ""},
        {"error", ""}, {"simulated", ""}, {"fitted", ""},      {0}};
    const sskin_emulator *emulator = &found->emulator;
    size_t rows = 0;
    for (size_t b = 0; b < emulator->count; b++)
        rows += emulator->blocks[b].listed;

    sskin_terms terms;
    sskin_box_terms(&emulator->box, found->estimate.u, &terms);

    sskin_sheet sheet = sskin_sheet_open(heads, rows);
    for (size_t b = 0; b < emulator->count; b++)
        list_block(&emulator->blocks[b], &terms, &sheet);
    return sskin_sheet_close(&sheet, table);
}

static sskin_status list_fit(const outcome *found, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"chi2", ""},           {"degrees_of_freedom", ""},
                                              {"p_value", ""},        {"takes_misfit", ""},
                                              {"spreads_misfit", ""}, {"runs", ""},
                                              {"failed_runs", ""},    {0}};
    const sskin_estimate *estimate = &found->estimate;

    sskin_sheet sheet = sskin_sheet_open(heads, 1);
    SSKIN_SHEET_ROW(&sheet, estimate->chi2, estimate->freedom, estimate->p_value,
                    estimate->misfit[PART_TAKES], estimate->misfit[PART_SPREADS],
                    (double)found->problem->run_count, (double)failed_runs(found->problem));

    SSKIN_TRY(sskin_sheet_close(&sheet, table));
    return sskin_stamp_table(*table, found->problem->seed);
}

static sskin_status warn_of_axis(const outcome *found, size_t a, sskin_columns *notes) {
    const sskin_axis *axis = &found->problem->settings.axis[a];
    const char *name = axis->row->name;
    const double u = found->estimate.u[a], value = sskin_axis_value(axis, u);
    const double error = error_in_u(found, a);

    if (error > WEAK_IN_RANGE ||
        (axis->low > 0 && sskin_axis_slope(axis, u) * error > WEAK_IN_VALUE * value))
        return sskin_columns_warn(notes,
                                  "the data cannot fix %s, or only weakly, so it leans on its "
                                  "start and range: free fewer parameters, or add data or runs",
                                  name);
    if (fabs(u) == 1)
        return sskin_columns_warn(notes,
                                  "%s rests on a bound of its range, %g to %g: the data ask for "
                                  "more, and its error is only a rough guide",
                                  name, axis->low, axis->high);
    return SSKIN_OK;
}

static sskin_status warn_of_fit(const outcome *found, sskin_columns *notes) {
    const sskin_estimate *estimate = &found->estimate;

    double x[MAX_AXES];
    if (sskin_box_locate(&found->emulator.box, estimate->u, x) > 0.99 * BOX_REACH)
        SSKIN_TRY(sskin_columns_warn(notes, "the values were still moving when the runs were used "
                                            "up: calibrate again, starting from this result"));

    if (estimate->freedom == 0)
        return sskin_columns_warn(notes, "there are no more statistics than parameters, so chi2 "
                                         "cannot test the arena");
    if (estimate->p_value < REJECTED)
        return sskin_columns_warn(
            notes,
            "the arena differs from the data by more than chance (chi2 = %.4g for %.0f degrees of "
            "freedom); the errors allow for a misfit of %.2g%% in the MSDs and %.2g%% in the "
            "spreads, but the values may make up for physics that the arena lacks",
            estimate->chi2, estimate->freedom,
            sskin_round_to_digits(100 * estimate->misfit[PART_TAKES], 2),
            sskin_round_to_digits(100 * estimate->misfit[PART_SPREADS], 2));
    return SSKIN_OK;
}

static sskin_status add_warnings(const outcome *found, sskin_columns *notes) {
    const sskin_problem *problem = found->problem;

    for (size_t i = 0; i < problem->takes; i++) {
        const char *note = NULL;
        for (size_t k = 0; (note = sskin_columns_warning(found->takes[i]->notes, k)) != NULL; k++)
            SSKIN_TRY(sskin_columns_warn(notes, "take %zu: %s", i + 1, note));
    }

    if (problem->rule_guessed)
        SSKIN_TRY(sskin_columns_warn(notes, "the drift table states no rule, so midpoint was "
                                            "assumed; if it was start, set drift_rule"));

    const size_t failed = failed_runs(problem);
    if ((double)failed > MANY_FAILURES * (double)problem->run_count)
        SSKIN_TRY(sskin_columns_warn(notes,
                                     "%zu of %zu simulated trials could not be used, which may "
                                     "bias the fit: narrow the ranges",
                                     failed, problem->run_count));

    for (size_t a = 0; a < problem->settings.axes; a++)
        SSKIN_TRY(warn_of_axis(found, a, notes));
    return warn_of_fit(found, notes);
}

static sskin_status report(const outcome *found, const sskin_arena *start,
                           sskin_calibration *calibration) {
    SSKIN_TRY(sskin_arena_copy(start, &calibration->arena));
    SSKIN_TRY(sskin_problem_apply(found->problem, found->estimate.u, false, calibration->arena));

    SSKIN_TRY(list_parameters(found, &calibration->parameters));
    SSKIN_TRY(list_statistics(found, &calibration->statistics));
    SSKIN_TRY(list_fit(found, &calibration->fit));
    return add_warnings(found, calibration->parameters);
}

sskin_status sskin_calibration_new(const sskin_calibrator *calibrator, const sskin_arena *start,
                                   const sskin_trial *const *takes, size_t count,
                                   const sskin_drift_table *drift, uint64_t seed, unsigned threads,
                                   sskin_calibration **calibration) {
    SSKIN_REQUIRE(calibrator);
    SSKIN_REQUIRE(start);
    SSKIN_REQUIRE(calibration);

    sskin_calibration *made = calloc(1, sizeof *made);
    sskin_problem *problem = calloc(1, sizeof *problem);
    if (made == NULL || problem == NULL) {
        free(made);
        free(problem);
        return SSKIN_OUT_OF_MEMORY();
    }

    problem->settings = *calibrator;
    problem->seed = seed;
    problem->threads = threads;
    outcome found = {.problem = problem, .takes = takes};

    sskin_status status = sskin_problem_pose(problem, start, takes, count, drift);
    if (status == SSKIN_OK)
        status = sskin_calibration_search(problem, &found.emulator, &found.estimate);
    if (status == SSKIN_OK)
        status = report(&found, start, made);

    sskin_emulator_release(&found.emulator);
    sskin_problem_free(problem);
    if (status == SSKIN_OK)
        *calibration = made;
    else
        sskin_calibration_free(made);
    return status;
}

void sskin_calibration_free(sskin_calibration *calibration) {
    if (calibration == NULL)
        return;

    sskin_arena_free(calibration->arena);
    sskin_columns_free(calibration->parameters);
    sskin_columns_free(calibration->statistics);
    sskin_columns_free(calibration->fit);
    free(calibration);
}

const sskin_arena *sskin_calibration_arena(const sskin_calibration *calibration) {
    return calibration != NULL ? calibration->arena : NULL;
}

const sskin_columns *sskin_calibration_table(const sskin_calibration *calibration,
                                             const char *name) {
    if (calibration != NULL && name != NULL) {
        if (strcmp(name, "parameters") == 0)
            return calibration->parameters;
        if (strcmp(name, "statistics") == 0)
            return calibration->statistics;
        if (strcmp(name, "fit") == 0)
            return calibration->fit;
    }

    sskin_set_error("a calibration has the tables parameters, statistics and fit");
    return NULL;
}
