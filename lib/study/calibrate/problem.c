/* From a lab's data to the experiments that imitate them. */
#include "study/calibrate/problem.h"

#include "study/experiment.h"
#include "trial/trial.h"

#include <string.h>

/* How far a table's mass_ratio may be from the arena's. */
static const double RATIO_TOLERANCE = 0.01;

static bool has_flags(const sskin_trial *trial) {
    for (size_t i = 0; i < trial->robots; i++)
        if (trial->bodies[i].inactive != NULL)
            return true;
    return false;
}

/* The robots alone are passed on, since the ring may have any name. */
static sskin_status replay_robots(sskin_arena *arena, const sskin_trial *trial) {
    sskin_take *robots = NULL;
    SSKIN_TRY(sskin_take_new(trial->time, trial->rows, &robots));

    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < trial->robots && status == SSKIN_OK; i++) {
        const sskin_body *body = &trial->bodies[i];
        status = sskin_take_add_body(robots, body->name, body->xy, NULL, body->inactive, NULL);
    }
    if (status == SSKIN_OK)
        status = sskin_arena_replay(arena, robots);

    sskin_take_free(robots);
    return status;
}

/* The number of robots, from the first on, that the holds never let go. */
static size_t always_held(const sskin_arena *arena) {
    const double *rows = NULL;
    size_t count = 0, width = 0, held = (size_t)sskin_arena_value(arena, "robots");
    sskin_arena_get_list(arena, "holds", &rows, &count, &width);

    for (size_t i = 0; i < count; i++) {
        const size_t robot = (size_t)rows[i * width + 1];
        if (rows[i * width + 2] == 0 && robot < held)
            held = robot;
    }
    return held;
}

/* The recorded flags take the place of whatever else would stop a robot. */
static sskin_status replay(sskin_arena *arena, const sskin_trial *trial) {
    SSKIN_TRY(replay_robots(arena, trial));
    SSKIN_TRY(sskin_arena_set(arena, "inactive", (double)always_held(arena)));
    SSKIN_TRY(sskin_arena_set(arena, "light", 0));
    return sskin_arena_set_list(arena, "route", NULL, 0);
}

static sskin_status imitate_take(sskin_source *source, const sskin_trial *trial) {
    sskin_arena *arena = source->arena;
    const double robots = sskin_arena_value(arena, "robots");
    if (trial->robots > 0 && (double)trial->robots != robots)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "it has %zu robots, and the arena %.0f; set robots, or ignore the bodies "
                          "that are no robots",
                          trial->robots, robots);
    if (trial->ring != NULL && sskin_arena_value(arena, "ring") == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "it has a ring, but the arena's ring is 0");

    source->weighed = !isnan(sskin_trial_mass(trial));
    if (source->weighed)
        SSKIN_TRY(sskin_arena_set(arena, "ring_mass", sskin_trial_mass(trial)));
    if (has_flags(trial))
        SSKIN_TRY(replay(arena, trial));

    const double frames = ceil(sskin_arena_value(arena, "step_rate") / MOTION_FRAME_RATE);
    SSKIN_TRY(sskin_arena_set(arena, "frame_rate", MOTION_FRAME_RATE));
    SSKIN_TRY(sskin_arena_set(arena, "step_rate", frames * MOTION_FRAME_RATE));

    source->duration = trial->time[trial->rows - 1] - trial->time[0];
    source->lags = sskin_motion_choose_lags(trial);
    return sskin_motion_measure(trial, &source->lags, source->motion);
}

/* No two recordings agree to the last bit. */
static sskin_status refuse_repeats(const sskin_problem *problem) {
    for (size_t i = 0; i < problem->takes; i++)
        for (size_t j = 0; j < i; j++)
            if (sskin_motion_same(problem->source[i].motion, problem->source[j].motion))
                return SSKIN_FAIL(SSKIN_INVALID,
                                  "takes %zu and %zu are the same, which would make the errors too "
                                  "small; give it once",
                                  j + 1, i + 1);
    return SSKIN_OK;
}

static sskin_status add_takes(sskin_problem *problem, const sskin_arena *start,
                              const sskin_trial *const *takes, size_t count) {
    if (count > MAX_TAKES)
        return SSKIN_FAIL(SSKIN_LIMIT, "there are %zu takes; the limit is %d", count, MAX_TAKES);
    SSKIN_REQUIRE(takes);

    for (size_t i = 0; i < count; i++) {
        SSKIN_REQUIRE(takes[i]);
        sskin_source *source = &problem->source[problem->takes++];
        SSKIN_TRY(sskin_arena_copy(start, &source->arena));

        const sskin_status status = imitate_take(source, takes[i]);
        if (status != SSKIN_OK)
            return SSKIN_FAIL(status, "take %zu of %zu: %s", i + 1, count, sskin_last_error());
    }

    for (size_t k = 0; k < MOTION_STATISTICS; k++) {
        bool shared = true;
        for (size_t i = 0; i < count; i++)
            shared = shared && isfinite(problem->source[i].motion[k]);
        if (shared)
            problem->statistic[problem->statistics++] = k;
    }

    if (problem->statistics == 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "a take is too short or too coarse to compare: each needs at least 16 "
                          "frames, and the takes a lag in common between 0.025 and 8 s");
    return refuse_repeats(problem);
}

static double cell(const sskin_drift_table *table, const char *column, size_t row) {
    return sskin_drift_table_column(table, column)[row];
}

static bool is_free(const sskin_problem *problem, const char *name) {
    for (size_t i = 0; i < problem->settings.axes; i++)
        if (strcmp(problem->settings.axis[i].row->name, name) == 0)
            return true;
    return false;
}

static sskin_status imitate_ring(const sskin_problem *problem, sskin_source *source,
                                 const sskin_drift_table *table, size_t row) {
    const double robot_mass = sskin_arena_value(source->arena, "robot_mass");
    const double ratio = cell(table, "mass_ratio", row);
    double mass = cell(table, "ring_mass", row);
    if (isnan(mass))
        mass = robot_mass / ratio;

    if (fabs(mass * ratio / robot_mass - 1) > RATIO_TOLERANCE && !is_free(problem, "robot_mass"))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "its ring_mass and mass_ratio are those of robots of %.4g kg, but the "
                          "arena's robot_mass is %.4g kg",
                          mass * ratio, robot_mass);

    source->weighed = true;
    SSKIN_TRY(sskin_arena_set(source->arena, "ring_mass", mass));
    SSKIN_TRY(sskin_prepare_for_drift(source->arena));

    source->duration = cell(table, "duration", row);
    if (isnan(source->duration))
        source->duration = SSKIN_PAPER_DURATION;
    source->trials = cell(table, "trials", row);
    source->mean = cell(table, "mean_par", row) / DRIFT_UNIT;
    source->spread[ALONG] = cell(table, "sd_par", row) / DRIFT_UNIT;
    source->spread[ACROSS] = cell(table, "sd_perp", row) / DRIFT_UNIT;
    return SSKIN_OK;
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

static sskin_status choose_rule(sskin_problem *problem, const sskin_drift_table *table) {
    const size_t setting = (size_t)problem->settings.value[CALIBRATOR_DRIFT_RULE];
    const char *asked = sskin_calibrator_parameter(CALIBRATOR_DRIFT_RULE)->choices[setting];
    const char *rule = sskin_drift_table_rule(table);

    if (setting != DRIFT_RULE_STATED) {
        if (rule != NULL && strcmp(rule, asked) != 0)
            return SSKIN_FAIL(SSKIN_INVALID, "drift_rule is %s, but the drift table says %s", asked,
                              rule);
        rule = asked;
    }

    bool start = rule != NULL && strcmp(rule, "start") == 0;
    if (rule == NULL)
        SSKIN_TRY(is_from_paper(table, &start));

    problem->rule = start ? SSKIN_RULE_START : SSKIN_RULE_MIDPOINT;
    problem->rule_guessed = rule == NULL && !start;
    return SSKIN_OK;
}

static sskin_status add_rings(sskin_problem *problem, const sskin_arena *start,
                              const sskin_drift_table *table) {
    const size_t rows = sskin_drift_table_row_count(table);
    if (rows > MAX_RINGS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the drift table has %zu rings; the limit is %d", rows,
                          MAX_RINGS);

    for (size_t row = 0; row < rows; row++) {
        sskin_source *source = &problem->source[problem->takes + problem->rings++];
        SSKIN_TRY(sskin_arena_copy(start, &source->arena));

        const sskin_status status = imitate_ring(problem, source, table, row);
        if (status != SSKIN_OK)
            return SSKIN_FAIL(status, "row %zu of the drift table: %s", row + 1,
                              sskin_last_error());
    }
    return choose_rule(problem, table);
}

sskin_status sskin_problem_pose(sskin_problem *problem, const sskin_arena *start,
                                const sskin_trial *const *takes, size_t count,
                                const sskin_drift_table *drift) {
    if (count == 0 && drift == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "there are no data; give takes, a drift table, or both");
    if (problem->settings.axes == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no parameter is free; name at least one");
    SSKIN_TRY(sskin_arena_check(start));

    for (size_t i = 0; i < problem->settings.axes; i++)
        sskin_axis_anchor(&problem->settings.axis[i], start);

    if (count > 0)
        SSKIN_TRY(add_takes(problem, start, takes, count));
    if (drift != NULL)
        SSKIN_TRY(add_rings(problem, start, drift));
    return SSKIN_OK;
}

void sskin_problem_free(sskin_problem *problem) {
    for (size_t i = 0; i < problem->takes + problem->rings; i++)
        sskin_arena_free(problem->source[i].arena);
    free(problem->runs);
    free(problem);
}
