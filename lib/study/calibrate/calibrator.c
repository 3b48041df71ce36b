#include "study/calibrate/calibrator.h"

#include "core/error.h"
#include "core/number.h"
#include "core/parameters.h"
#include "study/experiment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_DIGITS = 4 };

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
    [CALIBRATOR_DRIFT_RATE] = {"drift_rate", "1/s", "steps a second in which that drift was summed",
        SSKIN_PAPER_DRIFT_RATE, 0.01, 1e6},
};
/* clang-format on */

static const sskin_parameter_table table = {"calibrator", rows, CALIBRATOR_PARAMETER_COUNT};

sskin_status sskin_calibrator_new(sskin_calibrator **calibrator) {
    SSKIN_REQUIRE(calibrator);
    sskin_calibrator *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_parameters_reset(&table, made->value);
    *calibrator = made;
    return SSKIN_OK;
}

void sskin_calibrator_free(sskin_calibrator *calibrator) {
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

sskin_status sskin_calibrator_vary(sskin_calibrator *calibrator, const char *name,
                                   const double range[2]) {
    SSKIN_REQUIRE(calibrator);
    sskin_axis axis = {.low = NAN, .high = NAN};
    SSKIN_TRY(sskin_arena_find_parameter(name, &axis.row));

    if (axis.row->flags & SSKIN_INTEGER || axis.row->choices != NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s takes only whole values, so it cannot be fitted",
                          name);
    for (size_t i = 0; i < calibrator->axes; i++)
        if (calibrator->axis[i].row == axis.row)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is free twice; name it once", name);
    if (calibrator->axes == MAX_AXES)
        return SSKIN_FAIL(SSKIN_LIMIT, "at most %d parameters can be free", MAX_AXES);

    if (range != NULL)
        SSKIN_TRY(set_range(&axis, range));
    calibrator->axis[calibrator->axes++] = axis;
    return SSKIN_OK;
}

/* By what factor a first guess may be off. A ruler gives lengths, and a datasheet a speed. */
static double doubt(const sskin_parameter *row) {
    if (strcmp(row->name, "ring_mass") == 0)
        return 10;
    if (strcmp(row->name, "servo_speed") == 0)
        return 2;
    if (strcmp(row->unit, "m") == 0)
        return 1.25;
    return 4;
}

static void choose_range(sskin_axis *axis, const sskin_arena *arena) {
    const sskin_parameter *row = axis->row;
    const double start = axis->start;
    double low = start / doubt(row), high = start * doubt(row);

    if (strcmp(row->name, "clearance") == 0) {
        low = 0;
        high = start + 0.06 * sskin_arena_value(arena, "ring_radius");
    } else if (row->min < 0) { /* a place, in m */
        low = start - 1;
        high = start + 1;
    } else if (start == 0) {
        high = row->default_value > 0 ? doubt(row) * row->default_value : row->max;
    }

    axis->low = fmax(sskin_round_to_digits(low, VALUE_DIGITS), row->min);
    axis->high = fmin(sskin_round_to_digits(high, VALUE_DIGITS), row->max);
}

void sskin_axis_anchor(sskin_axis *axis, const sskin_arena *start) {
    axis->start = sskin_arena_value(start, axis->row->name);
    if (isnan(axis->low))
        choose_range(axis, start);
    axis->start = fmin(fmax(axis->start, axis->low), axis->high);
}

double sskin_axis_coordinate(const sskin_axis *axis, double value) {
    if (axis->low > 0)
        return 2 * (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low)) - 1;
    return 2 * (value - axis->low) / (axis->high - axis->low) - 1;
}

double sskin_axis_value(const sskin_axis *axis, double u) {
    const double share = (u + 1) / 2;
    double value = axis->low + share * (axis->high - axis->low);
    if (axis->low > 0)
        value = exp((1 - share) * log(axis->low) + share * log(axis->high));

    return fmin(fmax(sskin_round_to_digits(value, VALUE_DIGITS), axis->low), axis->high);
}

double sskin_axis_slope(const sskin_axis *axis, double u) {
    if (axis->low > 0)
        return sskin_axis_value(axis, u) * (log(axis->high) - log(axis->low)) / 2;
    return (axis->high - axis->low) / 2;
}
