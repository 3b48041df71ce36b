/* The settings of a calibration, and the space that its free parameters span. */
#include "study/calibrate/problem.h"

#include "core/parameters.h"

#include <math.h>
#include <string.h>

/* The arena is chaotic, so a last bit that depended on the linear algebra would change every later
 * run. What is fitted is therefore rounded to so many digits. */
enum { VALUE_DIGITS = 4, CORRELATION_DIGITS = 6 };

/* What a lab cannot weigh, or measure with a ruler. */
static const char *const unmeasured[] = {"friction",          "ring_friction",
                                         "contact_friction",  "corner_support",
                                         "clearance",         "servo_speed",
                                         "servo_torque",      "servo_inertia",
                                         "servo_gain",        "servo_ramp",
                                         "servo_smoothing",   "jitter_scale",
                                         "sensor_half_angle", NULL};

/* By what factor a first guess may be off: a ruler gives a length, and a datasheet a speed. */
static const double LENGTH_DOUBT = 1.25, SPEED_DOUBT = 2, RING_MASS_DOUBT = 10, USUAL_DOUBT = 3;

/* Screws and wires may take this share of the ring's radius, beyond the first guess. */
static const double CLEARANCE_DOUBT = 0.06;

static const char *const rules[] = {"stated", "midpoint", "start", NULL};

/* clang-format off */
static const sskin_parameter rows[CALIBRATOR_PARAMETER_COUNT] = {
    [CALIBRATOR_RUNS] = {"runs", "",
        "most trials to simulate; 0 for a number that suits the data and the free parameters",
        0, 0, 50000, SSKIN_INTEGER},
    [CALIBRATOR_SPREADS] = {"spreads", "", "1 to fit the drift table's spreads as well as its means",
        1, 0, 1, SSKIN_INTEGER},
    [CALIBRATOR_DRIFT_RULE] = {"drift_rule", "", "the rule of a drift table that states none",
        DRIFT_RULE_STATED, 0, 2, 0, rules},
    [CALIBRATOR_DRIFT_RATE] = {"drift_rate", "1/s", "steps a second in which the drift was summed, if its table does not say",
        SSKIN_PAPER_DRIFT_RATE, 0.01, 1e6},
};
/* clang-format on */

static const sskin_parameter_table table = {"calibrator", rows, CALIBRATOR_PARAMETER_COUNT};

SSKIN_OWNABLE(sskin_calibrator)

sskin_status sskin_calibrator_new(sskin_calibrator **calibrator) {
    SSKIN_REQUIRE(calibrator);
    SSKIN_NEW(sskin_calibrator, made);
    sskin_parameters_reset(&table, made->value);
    return SSKIN_GIVE(made, calibrator);
}

void sskin_calibrator_free(sskin_calibrator *calibrator) {
    for (size_t i = 0; calibrator != NULL && i < MAX_TAKES; i++)
        sskin_arena_free(calibrator->driven[i]);
    free(calibrator);
}

const sskin_parameter *sskin_calibrator_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

sskin_status sskin_calibrator_set(sskin_calibrator *calibrator, const char *name, double value) {
    SSKIN_REQUIRE(calibrator);
    return sskin_parameters_set(&table, calibrator->value, name, value);
}

sskin_status sskin_calibrator_get(const sskin_calibrator *calibrator, const char *name,
                                  double *value) {
    SSKIN_REQUIRE(calibrator);
    return sskin_parameters_get(&table, calibrator->value, name, value);
}

static sskin_status set_range(sskin_axis *axis, const double range[2]) {
    SSKIN_TRY(sskin_parameter_check(axis->row, range[0]));
    SSKIN_TRY(sskin_parameter_check(axis->row, range[1]));

    /* Values have four digits, so a range must leave room for many. */
    if (range[1] - range[0] <= 0.01 * fabs(range[1]))
        return SSKIN_FAIL(SSKIN_INVALID, "the range of %s is %s to %s; it must rise by over 1%%",
                          axis->row->name, sskin_number(range[0]).text,
                          sskin_number(range[1]).text);

    axis->low = range[0];
    axis->high = range[1];
    return SSKIN_OK;
}

bool sskin_calibrator_frees(const sskin_calibrator *calibrator, const char *name) {
    for (size_t i = 0; i < calibrator->axes; i++)
        if (strcmp(calibrator->axis[i].row->name, name) == 0)
            return true;
    return false;
}

sskin_status sskin_calibrator_vary(sskin_calibrator *calibrator, const char *name,
                                   const double range[2]) {
    SSKIN_REQUIRE(calibrator);
    SSKIN_REQUIRE(name);
    if (strcmp(name, "unmeasured") == 0 && range == NULL) {
        calibrator->all_unmeasured = true;
        return SSKIN_OK;
    }

    sskin_axis axis = {.low = NAN, .high = NAN};
    SSKIN_TRY(sskin_arena_find_parameter(name, &axis.row));
    if (axis.row->flags & SSKIN_INTEGER || axis.row->choices != NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s takes only whole values, so it cannot be fitted",
                          name);
    if (sskin_calibrator_frees(calibrator, name))
        return SSKIN_FAIL(SSKIN_INVALID, "%s is free twice; name it once", name);
    if (calibrator->axes == MAX_AXES)
        return SSKIN_FAIL(SSKIN_LIMIT, "at most %d parameters can be free", MAX_AXES);

    if (range != NULL)
        SSKIN_TRY(set_range(&axis, range));
    calibrator->axis[calibrator->axes++] = axis;
    return SSKIN_OK;
}

sskin_status sskin_calibrator_name_data(sskin_calibrator *calibrator, const char *names) {
    SSKIN_REQUIRE(calibrator);
    SSKIN_REQUIRE(names);
    sskin_uncertainty_note(&calibrator->record, NOTE_DATA, names);
    return SSKIN_OK;
}

sskin_status sskin_calibrator_set_drive(sskin_calibrator *calibrator, size_t take,
                                        const sskin_arena *driven) {
    SSKIN_REQUIRE(calibrator);
    if (take >= MAX_TAKES)
        return SSKIN_FAIL(SSKIN_LIMIT, "a calibration has at most %d takes", MAX_TAKES);

    sskin_arena *copy = NULL;
    SSKIN_TRY(sskin_arena_copy(driven, &copy));
    sskin_arena_free(calibrator->driven[take]);
    calibrator->driven[take] = copy;
    return SSKIN_OK;
}

static double doubt(const sskin_parameter *row) {
    if (strcmp(row->name, "ring_mass") == 0)
        return RING_MASS_DOUBT;
    if (strcmp(row->name, "servo_speed") == 0)
        return SPEED_DOUBT;
    return strcmp(row->unit, "m") == 0 ? LENGTH_DOUBT : USUAL_DOUBT;
}

static void choose_range(sskin_axis *axis, const sskin_arena *arena) {
    const sskin_parameter *row = axis->row;
    const double start = axis->start;
    double low = start / doubt(row), high = start * doubt(row);

    if (strcmp(row->name, "clearance") == 0) {
        low = 0;
        high = start + CLEARANCE_DOUBT * sskin_arena_value(arena, "ring_radius");
    } else if (strcmp(row->name, "corner_support") == 0 || strcmp(row->name, "jitter_scale") == 0) {
        low = 0; /* a share, which may be any */
        high = 1;
    } else if (row->min < 0) { /* a place, in m */
        low = start - 1;
        high = start + 1;
    } else if (start == 0) {
        high = row->default_value > 0 ? doubt(row) * row->default_value : row->max;
    }

    axis->low = fmax(sskin_round_to_digits(low, VALUE_DIGITS), row->min);
    axis->high = fmin(sskin_round_to_digits(high, VALUE_DIGITS), row->max);
}

/* What the experiments lack for a parameter to matter, or NULL. */
static const char *lack(const sskin_problem *problem, const char *name) {
    const char *needs = sskin_arena_needs(problem->arena, name);
    if (needs != NULL)
        return needs;

    for (size_t i = 0; i < problem->takes + problem->rings; i++) {
        if (strcmp(name, "ring_mass") == 0 && problem->source[i].weighed)
            needs = "a ring of unknown mass, but the data give the mass of each ring";
        else if (sskin_arena_needs(problem->source[i].arena, name) != NULL)
            needs = "a take whose inactive flags or drive are not simply replayed";
        else
            return NULL;
    }
    return needs;
}

sskin_status sskin_problem_anchor(sskin_problem *problem) {
    sskin_calibrator *calibrator = &problem->settings;
    const sskin_arena *start = problem->arena;
    for (sskin_axis *axis = calibrator->axis; axis < calibrator->axis + calibrator->axes; axis++)
        if (lack(problem, axis->row->name) != NULL)
            return SSKIN_FAIL(
                SSKIN_NOT_IDENTIFIABLE,
                "the data cannot fix %s: it changes nothing in these experiments, since it "
                "needs %s; hold it fixed",
                axis->row->name, lack(problem, axis->row->name));

    const bool all = calibrator->all_unmeasured || calibrator->axes == 0;
    for (const char *const *name = unmeasured; *name != NULL; name++) {
        if (sskin_calibrator_frees(calibrator, *name) || lack(problem, *name) != NULL)
            continue;

        if (all)
            SSKIN_TRY(sskin_calibrator_vary(calibrator, *name, NULL));
        else
            sskin_uncertainty_note(&calibrator->record, NOTE_HELD, *name);
    }

    for (sskin_axis *axis = calibrator->axis; axis < calibrator->axis + calibrator->axes; axis++) {
        axis->start = sskin_arena_value(start, axis->row->name);
        if (isnan(axis->low))
            choose_range(axis, start);
    }
    return SSKIN_OK;
}

double sskin_axis_coordinate(const sskin_axis *axis, double value) {
    if (axis->low > 0)
        return 2 * (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low)) - 1;
    return 2 * (value - axis->low) / (axis->high - axis->low) - 1;
}

/* The value and the error of a coordinate and its error. */
static sskin_fitted fitted_at(const sskin_axis *axis, double u, double error) {
    const double low = axis->low, high = axis->high;
    const double span = low > 0 ? log(high) - log(low) : high - low, along = span * (u + 1) / 2;
    const double value = low > 0 ? exp(log(low) + along) : low + along;

    return (sskin_fitted){
        (size_t)(axis->row - sskin_arena_parameter(0)),
        fmin(fmax(sskin_round_to_digits(value, VALUE_DIGITS), low), high),
        sskin_round_to_digits((low > 0 ? value : 1) * span / 2 * error, VALUE_DIGITS), low, high};
}

sskin_status sskin_problem_apply(sskin_problem *problem) {
    sskin_calibrator *calibrator = &problem->settings;
    sskin_uncertainty *record = &calibrator->record;
    const size_t axes = record->count = calibrator->axes;
    const double *covariance = problem->found.covariance;

    for (size_t a = 0; a < axes; a++) {
        const double error = sqrt(covariance[a * axes + a]);
        sskin_fitted *fitted = &record->fitted[a];
        *fitted = fitted_at(&calibrator->axis[a], problem->found.u[a], error);
        SSKIN_TRY(sskin_arena_set(problem->arena, calibrator->axis[a].row->name, fitted->value));

        for (size_t c = 0; c < a; c++)
            fitted->correlation[c] = sskin_round_to_digits(
                covariance[a * axes + c] / (error * sqrt(covariance[c * axes + c])),
                CORRELATION_DIGITS);
    }
    return sskin_arena_attach(problem->arena, record);
}

sskin_status sskin_problem_imitate(const sskin_problem *problem, const sskin_source *source,
                                   const double *values, sskin_arena **arena) {
    SSKIN_TRY(sskin_arena_copy(source->arena, arena));

    for (size_t a = 0; a < problem->settings.axes; a++) {
        const sskin_parameter *row = problem->settings.axis[a].row;
        if (!source->weighed || row != sskin_arena_parameter(ARENA_RING_MASS))
            SSKIN_TRY(sskin_arena_set(*arena, row->name, values[a]));
    }
    return sskin_arena_raise_step_rate(*arena);
}
