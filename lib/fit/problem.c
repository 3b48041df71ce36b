#include "fit/problem.h"

#include "core/error.h"
#include "core/number.h"
#include "numeric/symmetric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With spreads above this (m/s), no residual or slope is large enough to overflow in an SVD. */
static const double SMALLEST_SPREAD = 1e-30;

/* A model's variance is held above this share of the measured one, for the same reason. */
static const double SMALLEST_SHARE = 1e-100;

/* Slopes below this become 0. GSL's SVD gives up, and aborts, when their products underflow. */
static const double SMALLEST_SLOPE = 1e-30;

/* The column that each kind of residual is about. */
static const drift_column MEASURED[ROW_RESIDUALS] = {COLUMN_MEAN_PAR, COLUMN_SD_PAR,
                                                     COLUMN_SD_PERP};

bool sskin_problem_has(const fit_problem *problem, size_t row, size_t kind) {
    return kind < problem->kinds && !isnan(problem->table->column[MEASURED[kind]][row]);
}

static sskin_status check_row(const fit_problem *problem, size_t row) {
    double *const *column = problem->table->column;
    const model_settings *start = &problem->space.start;

    double ratio = column[COLUMN_MASS_RATIO][row];
    if (!isnan(column[COLUMN_RING_MASS][row]))
        ratio = start->value[MODEL_ROBOT_MASS] / column[COLUMN_RING_MASS][row];
    SSKIN_TRY(sskin_parameter_check(&sskin_model_inputs[INPUT_MASS_RATIO], ratio));

    if (fabs(column[COLUMN_MASS_RATIO][row] / ratio - 1) > MASS_TOLERANCE)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "mass_ratio is %s, but robot_mass / ring_mass is %s, and they must agree "
                          "within 1%%; set robot_mass (now %s kg) or give only one of the columns",
                          sskin_number(column[COLUMN_MASS_RATIO][row]).text,
                          sskin_number(ratio).text,
                          sskin_number(start->value[MODEL_ROBOT_MASS]).text);

    if (column[COLUMN_TRIALS][row] < 2)
        return SSKIN_FAIL(SSKIN_INVALID, "there is 1 trial; each ring needs at least 2 trials, "
                                         "whose spread gives the error of their mean");

    for (size_t kind = 1; kind < (problem->spreads ? 3 : 2); kind++)
        if (column[MEASURED[kind]][row] < SMALLEST_SPREAD)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is %s; with no spread a row would have infinite weight, so it "
                              "must be at least %s m/s",
                              sskin_drift_columns[MEASURED[kind]].name,
                              sskin_number(column[MEASURED[kind]][row]).text,
                              sskin_number(SMALLEST_SPREAD).text);
    return SSKIN_OK;
}

static sskin_status blame_row(const sskin_drift_table *table, size_t row) {
    const drift_column key =
        isnan(table->column[COLUMN_RING_MASS][row]) ? COLUMN_MASS_RATIO : COLUMN_RING_MASS;
    return SSKIN_FAIL(SSKIN_INVALID, "row %zu (%s %s): %s", row + 1, sskin_drift_columns[key].name,
                      sskin_number(table->column[key][row]).text, sskin_last_error());
}

static size_t count_rings(const ring_set *rings, const model_settings *model) {
    double seen[MAX_FREE];
    size_t count = 0;
    for (size_t row = 0; row < rings->count && count < MAX_FREE; row++) {
        seen[count] = sskin_ring_ratio(model, rings, row);
        size_t first = 0;
        while (first < count && seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count;
}

static sskin_status check_ring_count(const fit_problem *problem) {
    const size_t count = problem->space.count, rings = problem->ring_count;
    if (count <= problem->measured && (problem->spreads || count <= rings))
        return SSKIN_OK;

    bool all[MAX_FREE];
    memset(all, true, sizeof all);
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "%zu ring mass%s cannot fix the %zu parameters %s: measure more ring "
                      "masses%s or free fewer parameters",
                      rings, rings == 1 ? "" : "es", count,
                      sskin_space_names(&problem->space, all).text,
                      problem->spreads ? "" : ", fit the spreads too,");
}

/* On the paper's seven rings, 2 trials each leave one fit in 25 with no reversal, and intervals
 * cover it in under 92% of all. Rings of 2 do no harm among enough others. */
static sskin_status check_trial_count(const fit_problem *problem) {
    enum { LEAST_FREEDOM = 10 }; /* about what those rings have with 3 and 2 trials in turn */

    double trials = 0;
    for (size_t row = 0; row < problem->table->rows; row++)
        trials += problem->table->column[COLUMN_TRIALS][row];

    const double needed = (double)problem->table->rows + LEAST_FREEDOM;
    if (problem->space.count == 0 || problem->fewest_trials > 2 || trials >= needed)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NOT_IDENTIFIABLE,
                      "a ring has only 2 trials, too few for errors that can be trusted: run at "
                      "least 3 trials with each ring, or %.0f in all",
                      needed);
}

sskin_status sskin_problem_open(fit_problem *problem, const fit_space *space,
                                const sskin_drift_table *table, bool spreads) {
    *problem = (fit_problem){*space, .spreads = spreads, .kinds = spreads ? ROW_RESIDUALS : 1,
                             .fewest_trials = INFINITY};
    if (table->rows > MAX_FIT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the table has %zu rows; a fit takes up to %d", table->rows,
                          MAX_FIT_ROWS);

    SSKIN_TRY(sskin_drift_table_allocate(table->rows, &problem->table));
    memcpy(problem->table->storage, table->storage, table->rows * TABLE_COLUMNS * sizeof(double));
    problem->table->rule = table->rule;

    double *const *column = problem->table->column;
    problem->rings = (ring_set){table->rows, column[COLUMN_RING_MASS], column[COLUMN_MASS_RATIO]};

    for (size_t row = 0; row < table->rows; row++) {
        if (check_row(problem, row) != SSKIN_OK)
            return blame_row(table, row);
        for (size_t kind = 0; kind < ROW_RESIDUALS; kind++)
            problem->measured += sskin_problem_has(problem, row, kind);
        problem->fewest_trials = fmin(problem->fewest_trials, table->column[COLUMN_TRIALS][row]);
    }
    problem->ring_count = count_rings(&problem->rings, &space->start);
    SSKIN_TRY(check_ring_count(problem));
    SSKIN_TRY(check_trial_count(problem));

    const size_t per_row = 1 + ROW_RESIDUALS + problem->kinds * (1 + space->count);
    SSKIN_ALLOCATE(problem->mean_error, table->rows * per_row);
    problem->by_row = problem->mean_error + table->rows;
    problem->residuals = problem->by_row + ROW_RESIDUALS * table->rows;
    problem->slopes = problem->residuals + problem->kinds * table->rows;

    sskin_mean_errors(problem);
    return SSKIN_OK;
}

void sskin_problem_close(fit_problem *problem) {
    sskin_drift_table_free(problem->table);
    free(problem->mean_error);
}

/* A residual, and its derivative by the model's output. */
typedef struct {
    double value, slope;
} residual;

/* `output` is the model's mean, or its variance for trials of the model's duration. */
static residual residual_of(const fit_problem *problem, const model_settings *model, size_t row,
                            size_t kind, double output) {
    double *const *column = problem->table->column;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): kinds is 1 or 3
    const double measured = column[MEASURED[kind]][row], freedom = column[COLUMN_TRIALS][row] - 1;
    if (isnan(measured))
        return (residual){0, 0};
    if (kind == 0) {
        const double weight = 1 / problem->mean_error[row];
        return (residual){(output - measured) * weight, weight};
    }

    double share = output / (measured * measured);
    if (!isnan(column[COLUMN_DURATION][row]))
        share *= model->value[MODEL_DURATION] / column[COLUMN_DURATION][row];
    const double gap = log(fmax(share, SMALLEST_SHARE));

    /* The logarithm of a sample's variance has a standard error of sqrt(2 / (n - 1)). */
    residual made = {gap * sqrt(freedom / 2), sqrt(freedom / 2)};
    if (column[COLUMN_TRIALS][row] < ENOUGH_TRIALS)
        made.value = sskin_spread_deviance(gap, freedom, &made.slope);

    made.slope = share > SMALLEST_SHARE ? made.slope / output : 0;
    return made;
}

static void write_slopes(const fit_problem *problem, const model_settings *model, size_t row,
                         double by_output, double *slopes) {
    const fit_space *space = &problem->space;
    const bool own_duration = !isnan(problem->table->column[COLUMN_DURATION][row]);

    for (size_t axis = 0; axis < space->count; axis++) {
        slopes[axis] *= by_output;
        if (own_duration && space->axis[axis].parameter == MODEL_DURATION)
            slopes[axis] = 0;
    }

    sskin_space_chain(space, model, slopes);
    for (size_t axis = 0; axis < space->count; axis++)
        if (fabs(slopes[axis]) < SMALLEST_SLOPE)
            slopes[axis] = 0;
}

double sskin_problem_evaluate(const fit_problem *problem, const fit_point *point, double *residuals,
                              double *slopes) {
    const model_settings model = sskin_space_model(&problem->space, point);
    sskin_space_predict(&problem->space, &model, &problem->rings, problem->kinds, residuals,
                        slopes);

    for (size_t row = 0, i = 0; row < problem->rings.count; row++)
        for (size_t kind = 0; kind < problem->kinds; kind++, i++) {
            const residual made = residual_of(problem, &model, row, kind, residuals[i]);
            residuals[i] = made.value;
            if (slopes != NULL)
                write_slopes(problem, &model, row, made.slope, slopes + i * problem->space.count);
        }
    return sskin_dot(residuals, residuals, problem->kinds * problem->rings.count);
}

bool sskin_problem_has_twins(const fit_problem *problem) {
    return !problem->spreads && problem->space.is_free[MODEL_CONTACT_FRACTION] &&
           problem->space.is_free[MODEL_HALF_ANGLE];
}
