#include "fit/problem.h"

#include "core/error.h"
#include "core/number.h"
#include "fit/few_trials.h"
#include "fit/slopes.h"
#include "numeric/distributions.h"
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

size_t sskin_problem_row_width(const fit_problem *problem, size_t row) {
    if (!problem->spreads)
        return 1;
    return isnan(problem->table->column[COLUMN_SD_PERP][row]) ? 2 : 3;
}

static sskin_status check_row(const fit_problem *problem, size_t row) {
    double *const *column = problem->table->column;
    const sskin_model *start = &problem->space.start;

    double ratio = column[COLUMN_MASS_RATIO][row];
    if (!isnan(column[COLUMN_RING_MASS][row]))
        ratio = start->value[MODEL_ROBOT_MASS] / column[COLUMN_RING_MASS][row];
    SSKIN_TRY(sskin_parameter_check(&sskin_mass_ratio, ratio));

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

    const drift_column spreads[] = {COLUMN_SD_PAR, COLUMN_SD_PERP};
    const size_t used = sskin_problem_row_width(problem, row) == 3 ? 2 : 1;
    for (size_t i = 0; i < used; i++)
        if (column[spreads[i]][row] < SMALLEST_SPREAD)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is %s; with no spread a row would have infinite weight, so it "
                              "must be at least %s m/s",
                              sskin_drift_columns[spreads[i]].name,
                              sskin_number(column[spreads[i]][row]).text,
                              sskin_number(SMALLEST_SPREAD).text);
    return SSKIN_OK;
}

static sskin_status blame_row(const sskin_drift_table *table, size_t row) {
    const drift_column key =
        isnan(table->column[COLUMN_RING_MASS][row]) ? COLUMN_MASS_RATIO : COLUMN_RING_MASS;
    return SSKIN_FAIL(SSKIN_INVALID, "row %zu (%s %s): %s", row + 1, sskin_drift_columns[key].name,
                      sskin_number(table->column[key][row]).text, sskin_last_error());
}

static size_t count_rings(const sskin_drift_table *table, const sskin_model *model) {
    double seen[MAX_FREE];
    size_t count = 0;
    for (size_t row = 0; row < table->rows && count < MAX_FREE; row++) {
        seen[count] = sskin_row_mass_ratio(table, row, model);
        size_t first = 0;
        while (first < count && seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count;
}

static sskin_status check_ring_count(const fit_problem *problem) {
    const size_t count = problem->space.count, rings = problem->ring_count;
    if (count <= problem->residual_count && (problem->spreads || count <= rings))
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
    enum { LEAST_FREEDOM = 10 };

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

/* Most fits leave the steps alone, and then they are found once. `room` is for two to a row. */
static void keep_steps(fit_problem *problem, double *room) {
    for (size_t axis = 0; axis < problem->space.count; axis++)
        if (sskin_input_moves_steps(problem->space.axis[axis].parameter))
            return;

    sskin_model model = problem->space.start;
    model.value[MODEL_SOLVER] = SSKIN_SOLVER_CLOSED;
    problem->r_a = room;
    problem->r_b = room + problem->table->rows;

    for (size_t row = 0; row < problem->table->rows; row++) {
        const double ratio = sskin_row_mass_ratio(problem->table, row, &model);
        const model_batch batch = sskin_batch_of(&model, &ratio, 1);
        sskin_batch_predict(&batch,
                            (double *const[OUTPUT_COUNT]){problem->r_a + row, problem->r_b + row});
    }
}

sskin_status sskin_problem_open(fit_problem *problem, const sskin_model *start,
                                const sskin_drift_table *table, const char *const *names,
                                size_t count, bool spreads) {
    *problem = (fit_problem){.table = table, .spreads = spreads, .fewest_trials = INFINITY};
    SSKIN_TRY(sskin_space_init(&problem->space, start, names, count));
    if (table->rows > MAX_FIT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the table has %zu rows; a fit takes up to %d", table->rows,
                          MAX_FIT_ROWS);

    for (size_t row = 0; row < table->rows; row++) {
        if (check_row(problem, row) != SSKIN_OK)
            return blame_row(table, row);
        problem->residual_count += sskin_problem_row_width(problem, row);
        problem->fewest_trials = fmin(problem->fewest_trials, table->column[COLUMN_TRIALS][row]);
    }
    problem->ring_count = count_rings(table, start);
    SSKIN_TRY(check_ring_count(problem));
    SSKIN_TRY(check_trial_count(problem));

    const size_t numbers = 3 * table->rows + problem->residual_count * (1 + count);
    problem->mean_error = calloc(numbers + 1, sizeof(double));
    if (problem->mean_error == NULL)
        return SSKIN_OUT_OF_MEMORY();
    problem->residuals = problem->mean_error + 3 * table->rows;
    problem->slopes = problem->residuals + problem->residual_count;

    sskin_mean_errors(table, &problem->space, problem->mean_error);
    keep_steps(problem, problem->mean_error + table->rows);
    return SSKIN_OK;
}

void sskin_problem_close(fit_problem *problem) {
    free(problem->mean_error);
}

/* A residual, and its derivative by the model's output. */
typedef struct {
    double value, slope;
} residual;

static residual mean_residual(const fit_problem *problem, size_t row, double mean) {
    const double weight = 1 / problem->mean_error[row];
    return (residual){(mean - problem->table->column[COLUMN_MEAN_PAR][row]) * weight, weight};
}

/* `variance` is the model's, for trials of the model's duration. */
static residual spread_residual(const fit_problem *problem, const sskin_model *model, size_t row,
                                drift_column spread, double variance) {
    double *const *column = problem->table->column;
    const double freedom = column[COLUMN_TRIALS][row] - 1;

    double share = variance / (column[spread][row] * column[spread][row]);
    if (!isnan(column[COLUMN_DURATION][row]))
        share *= model->value[MODEL_DURATION] / column[COLUMN_DURATION][row];
    const double gap = log(fmax(share, SMALLEST_SHARE));

    /* The logarithm of a sample's variance has a standard error of sqrt(2 / (n - 1)). */
    residual made = {gap * sqrt(freedom / 2), sqrt(freedom / 2)};
    if (column[COLUMN_TRIALS][row] < ENOUGH_TRIALS)
        made.value = sskin_spread_deviance(gap, freedom, &made.slope);

    made.slope = share > SMALLEST_SHARE ? made.slope / variance : 0;
    return made;
}

/* Residual `kind` of a row: 0 for its mean, then its spreads along and across. */
static residual residual_of(const fit_problem *problem, const sskin_model *model, size_t row,
                            size_t kind, double output) {
    if (kind == 0)
        return mean_residual(problem, row, output);
    return spread_residual(problem, model, row, kind == 1 ? COLUMN_SD_PAR : COLUMN_SD_PERP, output);
}

static void write_slopes(const fit_problem *problem, const sskin_model *model, size_t row,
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

void sskin_problem_evaluate(const fit_problem *problem, const fit_point *point, double *residuals,
                            double *slopes) {
    const sskin_drift_table *table = problem->table;
    const sskin_model model = sskin_space_model(&problem->space, point);

    for (size_t first = 0, next = 0; first < table->rows; first += SLOPE_POINTS) {
        const size_t left = table->rows - first, count = left < SLOPE_POINTS ? left : SLOPE_POINTS;
        double ratio[SLOPE_POINTS], output[ROW_RESIDUALS][SLOPE_POINTS];
        for (size_t i = 0; problem->r_a == NULL && i < count; i++)
            ratio[i] = sskin_row_mass_ratio(table, first + i, &model);

        model_batch batch = sskin_batch_of(&model, ratio, count);
        if (problem->r_a != NULL)
            sskin_batch_give_steps(&batch, problem->r_a + first, problem->r_b + first);
        sskin_batch_predict(&batch, (double *const[OUTPUT_COUNT]){
                                        [OUTPUT_MEAN_PAR] = output[0], output[1], output[2]});

        model_slopes found;
        if (slopes != NULL)
            sskin_slopes_of_batch(&problem->space, &batch, &found);

        for (size_t i = 0, row = first; i < count; i++, row++)
            for (size_t kind = 0; kind < sskin_problem_row_width(problem, row); kind++, next++) {
                const residual made = residual_of(problem, &model, row, kind, output[kind][i]);
                residuals[next] = made.value;
                if (slopes == NULL)
                    continue;

                double *own = slopes + next * problem->space.count;
                const double ring_mass = table->column[COLUMN_RING_MASS][row];
                sskin_slopes_read(&found, OUTPUT_MEAN_PAR + kind, i, ring_mass, own);
                write_slopes(problem, &model, row, made.slope, own);
            }
    }
}

double sskin_problem_chi2(const fit_problem *problem, const fit_point *point) {
    sskin_problem_evaluate(problem, point, problem->residuals, NULL);
    return sskin_dot(problem->residuals, problem->residuals, problem->residual_count);
}

double *sskin_problem_jacobian(const fit_problem *problem, const fit_point *point) {
    sskin_problem_evaluate(problem, point, problem->residuals, problem->slopes);
    return problem->slopes;
}

double sskin_problem_p_value(const fit_problem *problem, double chi2) {
    return sskin_chi2_tail(chi2, (double)(problem->residual_count - problem->space.count));
}

bool sskin_problem_has_twins(const fit_problem *problem) {
    return !problem->spreads && sskin_space_has(&problem->space, MODEL_CONTACT_FRACTION) &&
           sskin_space_has(&problem->space, MODEL_HALF_ANGLE);
}
