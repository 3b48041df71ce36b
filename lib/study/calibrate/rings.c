/* A lab's table of drifts as statistics: each ring's mean drift, and its two spreads. */
#include "study/calibrate/problem.h"

#include <math.h>
#include <string.h>

/* How far a table's mass_ratio may be from the arena's. */
static const double RATIO_TOLERANCE = 0.01;

/* No drift (m/s) is measured better than this, so even a ring that sticks has this spread. */
static const double LEAST_DRIFT = 1e-6;

/* The relative error of a spread that comes from taking the drifts as normal. */
static const double SHAPE_ERROR = 0.05;

static double cell(const sskin_drift_table *table, const char *column, size_t row) {
    return sskin_drift_table_column(table, column)[row];
}

static sskin_status imitate(const sskin_problem *problem, sskin_source *source,
                            const sskin_drift_table *table, size_t row) {
    const double robot_mass = sskin_arena_value(source->arena, "robot_mass");
    const double ratio = cell(table, "mass_ratio", row);
    double mass = cell(table, "ring_mass", row);
    if (isnan(mass))
        mass = robot_mass / ratio;

    if (fabs(mass * ratio / robot_mass - 1) > RATIO_TOLERANCE &&
        !sskin_calibrator_frees(&problem->settings, "robot_mass"))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "its ring_mass and mass_ratio are those of robots of %.4g kg, but the "
                          "arena's robot_mass is %.4g kg",
                          mass * ratio, robot_mass);

    source->weighed = true;
    source->duration = cell(table, "duration", row);
    if (isnan(source->duration))
        source->duration = SSKIN_PAPER_DURATION;

    SSKIN_TRY(sskin_arena_set(source->arena, "ring_mass", mass));
    return sskin_prepare_for_drift(source->arena);
}

static void add_statistics(sskin_problem *problem, const sskin_drift_table *table, size_t row,
                           double mass, const char *suffix) {
    const double trials = cell(table, "trials", row), mean = cell(table, "mean_par", row);
    const double error = fmax(cell(table, "sd_par", row) / sqrt(trials), LEAST_DRIFT);
    problem_add_block(problem, PART_RINGS, trials);

    sskin_label label = {"mean_par", "", GAP_OF_MEANS, NAN, mass, mean};
    snprintf(label.measure, sizeof label.measure, "v_par%s", suffix);
    const sskin_statistic errors = {0, LEAST_DRIFT / DRIFT_UNIT, .least_error = error / DRIFT_UNIT,
                                    .size = hypot(mean, error) / DRIFT_UNIT};
    problem_add(problem, &label, errors, true);

    /* A mirror-symmetric arena has no mean drift across. */
    for (int across = 0; across <= 1 && trials > 1; across++) {
        const char *name = across ? "sd_perp" : "sd_par";
        const double spread = cell(table, name, row);
        if (isnan(spread))
            continue;

        label = (sskin_label){
            name, "", GAP_OF_SPREADS, NAN, mass, fmax(spread, LEAST_DRIFT), across ? 0 : -mean};
        snprintf(label.measure, sizeof label.measure, across ? "v_perp%s" : "v_par%s", suffix);
        problem_add(problem, &label,
                    (sskin_statistic){1, hypot(SHAPE_ERROR, LEAST_DRIFT / label.measured),
                                      .least_error = sqrt(0.5 / (trials - 1)), .size = 1},
                    problem->settings.value[CALIBRATOR_SPREADS] != 0);
    }
}

/* Whether the first row is one of the paper's, whose files state no rule. */
static sskin_status is_from_paper(const sskin_drift_table *table, bool *found) {
    sskin_drift_table *paper = NULL;
    SSKIN_TRY(sskin_drift_table_new_paper(&paper));

    for (size_t row = 0; row < sskin_drift_table_row_count(paper); row++)
        if (fabs(cell(table, "mean_par", 0) / cell(paper, "mean_par", row) - 1) < 1e-5)
            *found = true;

    sskin_drift_table_free(paper);
    return SSKIN_OK;
}

static sskin_status choose_rule(sskin_problem *problem, const sskin_drift_table *table,
                                bool *by_start) {
    const size_t setting = (size_t)problem->settings.value[CALIBRATOR_DRIFT_RULE];
    const char *asked = sskin_calibrator_parameter(CALIBRATOR_DRIFT_RULE)->choices[setting];
    const char *rule = sskin_drift_table_rule(table);

    if (setting != DRIFT_RULE_STATED) {
        if (rule != NULL && strcmp(rule, asked) != 0)
            return SSKIN_FAIL(SSKIN_INVALID, "drift_rule is %s, but the drift table says %s", asked,
                              rule);
        rule = asked;
    }

    *by_start = rule != NULL && strcmp(rule, "start") == 0;
    if (rule == NULL)
        SSKIN_TRY(is_from_paper(table, by_start));
    if (rule == NULL && !*by_start)
        return sskin_columns_warn(problem->notes, "the drift table states no rule, so midpoint was "
                                                  "assumed; if it was start, set drift_rule");
    return SSKIN_OK;
}

sskin_status sskin_problem_add_rings(sskin_problem *problem, const sskin_drift_table *table) {
    const size_t rows = sskin_drift_table_row_count(table);
    if (rows > MAX_RINGS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the drift table has %zu rings; the limit is %d", rows,
                          MAX_RINGS);

    bool by_start = false;
    SSKIN_TRY(choose_rule(problem, table, &by_start));
    problem->drift_rate = sskin_round_to_digits(sskin_drift_table_rate(table), 3);
    if (isnan(problem->drift_rate))
        problem->drift_rate = problem->settings.value[CALIBRATOR_DRIFT_RATE];

    for (size_t row = 0; row < rows; row++) {
        sskin_source *source = &problem->source[problem->takes + problem->rings++];
        SSKIN_TRY(sskin_arena_copy(problem->arena, &source->arena));

        const sskin_status status = imitate(problem, source, table, row);
        if (status != SSKIN_OK)
            return SSKIN_FAIL(status, "row %zu of the drift table: %s", row + 1,
                              sskin_last_error());
        add_statistics(problem, table, row, sskin_arena_value(source->arena, "ring_mass"),
                       by_start ? "_start" : "");
    }
    return SSKIN_OK;
}
