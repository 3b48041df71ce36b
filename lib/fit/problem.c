/* The least-squares problem: which rows can be fitted, and their residuals. */
#include "core/error.h"
#include "core/number.h"
#include "fit/handle.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

/* With spreads above this (m/s), no residual or slope is large enough to overflow in an SVD. */
static const double SMALLEST_SPREAD = 1e-30;

/* The ring's mass is what was measured, so the ratio follows a fitted robot_mass. */
static double mass_ratio_of(const sskin_drift_table *table, size_t row, const sskin_model *model) {
    const double ring_mass = table->column[COLUMN_RING_MASS][row];
    return isnan(ring_mass) ? table->column[COLUMN_MASS_RATIO][row]
                            : model->value[MODEL_ROBOT_MASS] / ring_mass;
}

size_t sskin_problem_row_width(const fit_problem *problem, size_t row) {
    if (!problem->spreads)
        return 1;
    return isnan(problem->table->column[COLUMN_SD_PERP][row]) ? 2 : 3;
}

static sskin_status check_row(const fit_problem *problem, size_t row) {
    double *const *column = problem->table->column;
    const sskin_model *start = &problem->space.start;
    const double ratio = mass_ratio_of(problem->table, row, start);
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
        seen[count] = mass_ratio_of(table, row, model);
        size_t first = 0;
        while (first < count && seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count;
}

sskin_status sskin_problem_init(fit_problem *problem, const sskin_model *start,
                                const sskin_drift_table *table, const char *const *names,
                                size_t count, bool spreads) {
    *problem = (fit_problem){.table = table, .spreads = spreads};
    SSKIN_TRY(sskin_space_init(&problem->space, start, names, count));
    if (table->rows > MAX_FIT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the table has %zu rows; a fit takes up to %d", table->rows,
                          MAX_FIT_ROWS);
    for (size_t row = 0; row < table->rows; row++) {
        if (check_row(problem, row) != SSKIN_OK)
            return blame_row(table, row);
        problem->residual_count += sskin_problem_row_width(problem, row);
    }
    problem->ring_count = count_rings(table, start);
    SSKIN_TRY(sskin_fit_check_ring_count(problem));
    problem->scratch = calloc(problem->residual_count * (2 + count) + 1, sizeof(double));
    return problem->scratch != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

/* The logarithm of a sample's standard deviation has a standard error of 1 / sqrt(2 (n - 1)). */
static double spread_residual(double variance, double measured, double trials) {
    return log(sqrt(fmax(variance, 1e-300)) / measured) * sqrt(2 * (trials - 1));
}

static void write_residuals(const void *context, const sskin_model *model, double *residual) {
    enum { BLOCK = 128 };
    const fit_problem *problem = context;
    double *const *column = problem->table->column;
    for (size_t first = 0; first < problem->table->rows; first += BLOCK) {
        const size_t left = problem->table->rows - first, count = left < BLOCK ? left : BLOCK;
        double ratio[BLOCK], mean[BLOCK], var_par[BLOCK], var_perp[BLOCK];
        for (size_t i = 0; i < count; i++) {
            const double any = mass_ratio_of(problem->table, first + i, model);
            ratio[i] = any < MODEL_SMALLEST  ? MODEL_SMALLEST
                       : any > MODEL_LARGEST ? MODEL_LARGEST
                                             : any;
        }
        /* It cannot fail: the model and ratios are valid, and so few report no progress. */
        sskin_model_predict(model, ratio, count, NULL, NULL, mean,
                            problem->spreads ? var_par : NULL, problem->spreads ? var_perp : NULL);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            const double trials = column[COLUMN_TRIALS][row], sd = column[COLUMN_SD_PAR][row];
            *residual++ = (mean[i] - column[COLUMN_MEAN_PAR][row]) * sqrt(trials) / sd;
            if (!problem->spreads)
                continue;
            const double own = column[COLUMN_DURATION][row];
            const double widening = isnan(own) ? 1 : model->value[MODEL_DURATION] / own;
            *residual++ = spread_residual(widening * var_par[i], sd, trials);
            if (sskin_problem_row_width(problem, row) == 3)
                *residual++ =
                    spread_residual(widening * var_perp[i], column[COLUMN_SD_PERP][row], trials);
        }
    }
}

fit_function sskin_problem_residuals(const fit_problem *problem) {
    return (fit_function){write_residuals, problem, problem->residual_count};
}

double sskin_problem_chi2(const fit_problem *problem, const fit_point *point) {
    const sskin_model model = sskin_space_model(&problem->space, point);
    write_residuals(problem, &model, problem->scratch);
    double chi2 = 0;
    for (size_t i = 0; i < problem->residual_count; i++)
        chi2 += problem->scratch[i] * problem->scratch[i];
    return chi2;
}

/* GSL's SVD gives up, and aborts, when products of its entries underflow. */
double *sskin_problem_jacobian(const fit_problem *problem, const fit_point *point) {
    double *slopes = problem->scratch + 2 * problem->residual_count;
    sskin_space_slopes(&problem->space, point, sskin_problem_residuals(problem), problem->scratch,
                       slopes);
    for (size_t i = 0; i < problem->residual_count * problem->space.count; i++)
        if (fabs(slopes[i]) < 1e-30)
            slopes[i] = 0;
    return slopes;
}

/* Far out in the tail, where the answer underflows anyway, GSL's series may not converge. */
double sskin_problem_p_value(const fit_problem *problem, double chi2) {
    const double freedom = (double)(problem->residual_count - problem->space.count);
    if (freedom == 0)
        return NAN;
    return chi2 > 3 * freedom + 3000 ? 0 : gsl_cdf_chisq_Q(chi2, freedom);
}

bool sskin_problem_has_twins(const fit_problem *problem) {
    return !problem->spreads && sskin_space_has(&problem->space, MODEL_CONTACT_FRACTION) &&
           sskin_space_has(&problem->space, MODEL_HALF_ANGLE);
}
