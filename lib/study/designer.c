#include "study/designer.h"

#include "core/parameters.h"

#include <string.h>

/* clang-format off */
static const sskin_parameter rows[DESIGNER_PARAMETER_COUNT] = {
    [DESIGNER_TRIALS] = {"trials", "", "trials at each point, or in the check of a gait",
        40, 2, SSKIN_MAX_JOBS, SSKIN_INTEGER},
    [DESIGNER_DURATION] = {"duration", "s", "length of a trial", SSKIN_PAPER_DURATION, 1, 1e6},
    [DESIGNER_FIRST_TRIAL] = {"first_trial", "", "trials to skip at each point, to split a sweep",
        0, 0, 1e9, SSKIN_INTEGER},
    [DESIGNER_CONFIDENCE] = {"confidence", "",
        "level and power of trials_to_show, and the chance for trials_needed",
        0.95, 0.5, 1, SSKIN_OPEN_MIN | SSKIN_OPEN_MAX},
    [DESIGNER_ROUNDS] = {"rounds", "", "times that a search adds as many trials again around each answer",
        4, 0, 100, SSKIN_INTEGER},
    [DESIGNER_BUDGET] = {"budget", "", "to optimize: the simulated time to spend, in trials",
        1500, 10, 1e6, SSKIN_INTEGER},
    [DESIGNER_STEPS] = {"steps", "", "to optimize: steps of the gait; 0 keeps the arena's gait",
        4, 0, MAX_SEARCH_STEPS, SSKIN_INTEGER},
    [DESIGNER_MIN_STEP] = {"min_step", "s", "to optimize: shortest step", 0.1, 0.02, 60},
    [DESIGNER_MAX_STEP] = {"max_step", "s", "to optimize: longest step", 1, 0.02, 60},
    [DESIGNER_MIN_ANGLE] = {"min_angle", "rad", "to optimize: least servo angle", 0, 0, M_PI},
    [DESIGNER_MAX_ANGLE] = {"max_angle", "rad", "to optimize: greatest servo angle", M_PI, 0, M_PI},
    [DESIGNER_MAX_STALLED] = {"max_stalled", "",
        "to optimize: greatest share of the time for which servos may stall", 1, 0, 1},
};
/* clang-format on */

static const sskin_parameter_table table = {"designer", rows, DESIGNER_PARAMETER_COUNT};

SSKIN_OWNABLE(sskin_designer)

sskin_status sskin_designer_new(sskin_designer **designer) {
    SSKIN_REQUIRE(designer);
    SSKIN_NEW(sskin_designer, made);
    sskin_parameters_reset(&table, made->value);
    made->points = made->swept_count = 1;
    return SSKIN_GIVE(made, designer);
}

void sskin_designer_free(sskin_designer *designer) {
    if (designer == NULL)
        return;

    for (size_t i = 0; i < designer->swept_count; i++)
        free(designer->swept[i].values);
    for (size_t i = 0; i < designer->gait_count; i++)
        sskin_gait_free(designer->gaits[i].gait);
    free(designer->gaits);
    free(designer);
}

const sskin_parameter *sskin_designer_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

sskin_status sskin_designer_set(sskin_designer *designer, const char *name, double value) {
    SSKIN_REQUIRE(designer);
    return sskin_parameters_set(&table, designer->value, name, value);
}

sskin_status sskin_designer_get(const sskin_designer *designer, const char *name, double *value) {
    SSKIN_REQUIRE(designer);
    return sskin_parameters_get(&table, designer->value, name, value);
}

sskin_status sskin_designer_check(const sskin_designer *designer, bool optimizing) {
    for (size_t i = DESIGNER_FIRST_TRIAL; i < DESIGNER_PARAMETER_COUNT; i++)
        if ((i >= DESIGNER_BUDGET) != optimizing && designer->value[i] != rows[i].default_value)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is set, but it serves only %s", rows[i].name,
                              optimizing ? "a sweep" : "to optimize a gait");

    if (optimizing && designer->goal == SSKIN_GOAL_DRIFT)
        return SSKIN_FAIL(SSKIN_INVALID, "only a sweep can look for a given drift");
    return SSKIN_OK;
}

static sskin_status check_room(const sskin_designer *designer, const char *name, bool swept,
                               size_t count) {
    if (swept)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is swept twice; give all its values at once", name);
    if (count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "%s has no values to sweep", name);
    if (count > MAX_POINTS / designer->points)
        return SSKIN_FAIL(SSKIN_LIMIT, "with %zu values of %s there are over %d points, the limit",
                          count, name, MAX_POINTS);
    return SSKIN_OK;
}

static sskin_status check_values(const sskin_parameter *row, const double *values, size_t count) {
    SSKIN_REQUIRE(values);

    for (size_t i = 0; i < count; i++) {
        SSKIN_TRY(sskin_parameter_check(row, values[i]));
        for (size_t k = 0; k < i; k++)
            if (values[k] == values[i])
                return SSKIN_FAIL(
                    SSKIN_INVALID,
                    "%s has %s twice; the values of a sweep, or the ends of a range, must differ",
                    row->name, sskin_number(values[i]).text);
    }
    return SSKIN_OK;
}

sskin_status sskin_designer_sweep(sskin_designer *designer, const char *name, const double *values,
                                  size_t count) {
    SSKIN_REQUIRE(designer);
    sskin_swept added = {.count = count};
    SSKIN_TRY(sskin_arena_find_parameter(name, &added.row));

    bool swept = false;
    for (size_t i = 0; i < designer->swept_count; i++)
        swept = swept || designer->swept[i].row == added.row;
    SSKIN_TRY(check_room(designer, name, swept, count));
    SSKIN_TRY(check_values(added.row, values, count));

    const bool is_mass = strcmp(name, "ring_mass") == 0;
    if (!is_mass && designer->swept_count > MAX_SWEPT)
        return SSKIN_FAIL(SSKIN_LIMIT, "at most %d parameters can be swept beside ring_mass",
                          MAX_SWEPT);

    SSKIN_ALLOCATE(added.values, count);
    memcpy(added.values, values, count * sizeof *values);

    designer->swept[is_mass ? 0 : designer->swept_count++] = added;
    designer->points *= count;
    return SSKIN_OK;
}

static sskin_status check_gaits(const sskin_gait *const *gaits, const char *const *labels,
                                size_t count) {
    SSKIN_REQUIRE(gaits);
    SSKIN_REQUIRE(labels);

    for (size_t i = 0; i < count; i++) {
        SSKIN_REQUIRE(gaits[i]);
        SSKIN_REQUIRE(labels[i]);
        if (strlen(labels[i]) >= LABEL_SIZE)
            return SSKIN_FAIL(SSKIN_LIMIT, "a gait's label has over %d bytes", LABEL_SIZE - 1);
        for (size_t k = 0; k < i; k++)
            if (strcmp(labels[k], labels[i]) == 0)
                return SSKIN_FAIL(SSKIN_INVALID, "the gait '%s' is swept twice", labels[i]);
    }
    return SSKIN_OK;
}

sskin_status sskin_designer_sweep_gaits(sskin_designer *designer, const sskin_gait *const *gaits,
                                        const char *const *labels, size_t count) {
    SSKIN_REQUIRE(designer);
    SSKIN_TRY(check_room(designer, "gait", designer->gait_count > 0, count));
    SSKIN_TRY(check_gaits(gaits, labels, count));

    SSKIN_ALLOCATE(designer->gaits, count);
    for (size_t i = 0; i < count; i++) {
        SSKIN_TRY(sskin_gait_clone(gaits[i], &designer->gaits[i].gait));
        designer->gait_count++;
        memcpy(designer->gaits[i].label, labels[i], strlen(labels[i]));
    }

    designer->points *= count;
    return SSKIN_OK;
}

sskin_status sskin_designer_seek(sskin_designer *designer, sskin_goal goal, double drift) {
    static const sskin_parameter goals = {"goal", "", "", 0, 0, SSKIN_GOAL_FASTEST_AWAY};
    static const sskin_parameter drifts = {"drift", "m/s", "", 0, -1e3, 1e3};

    SSKIN_REQUIRE(designer);
    SSKIN_TRY(sskin_parameter_check(&goals, goal));
    if (goal == SSKIN_GOAL_DRIFT)
        SSKIN_TRY(sskin_parameter_check(&drifts, drift));

    designer->goal = goal;
    designer->drift = drift;
    return SSKIN_OK;
}
