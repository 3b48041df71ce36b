/* A weight from a ring's own few trials is largest where their spread is small by chance, and the
 * fit then trusts just the wrong rings. So the weights come from the spreads of all rings together,
 * and only the errors and the test use each ring's own, with its degrees of freedom. They hold even
 * if the spreads do not follow the model. */
#include "fit/problem.h"

#include "numeric/distributions.h"
#include "numeric/symmetric.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_psi.h>

/* A ring's variance is kept out of the two tails of this size that its own spread rules out. */
static const double RULED_OUT = 0.005;

/* The square of any spread can be divided by this variance (m^2/s^2) without overflow. */
static const double LEAST_PATTERN = 1e-200;

/* Below this gap the deviance is 0 / 0 to rounding, and its series is exact to 1e-11. */
static const double SMALL_GAP = 1e-5;

/* The model's variances serve as a pattern across the rings. The fitted parameters have their
 * defaults there, so that the weights do not depend on a first guess. */
static model_settings pattern_model(const fit_space *space) {
    model_settings model = sskin_space_usual(space);

    if (space->is_free[MODEL_ROBOT_MASS] || space->is_free[MODEL_ARM_MASS])
        for (size_t k = MODEL_ROBOT_MASS; k <= MODEL_ARM_MASS; k++)
            model.value[k] = sskin_model_parameter(k)->default_value;
    return model;
}

static double pattern_at(const fit_problem *problem, size_t row, model_settings model) {
    const double ratio = sskin_ring_ratio(&problem->space.start, &problem->rings, row);
    if (!isnan(problem->table->column[COLUMN_DURATION][row]))
        model.value[MODEL_DURATION] = problem->table->column[COLUMN_DURATION][row];

    double variance = 0;
    sskin_model_evaluate(&model, &ratio, 1, &(model_results){{[OUTPUT_VAR_PAR] = &variance}});
    return fmax(variance, LEAST_PATTERN);
}

void sskin_mean_errors(const fit_problem *problem) {
    const sskin_drift_table *table = problem->table;
    const double *trials = table->column[COLUMN_TRIALS], *sd = table->column[COLUMN_SD_PAR];
    const model_settings model = pattern_model(&problem->space);
    double *error = problem->mean_error;

    /* The pattern's scale, pooled over all rings. */
    double squares = 0, freedom = 0;
    for (size_t row = 0; row < table->rows; row++) {
        error[row] = pattern_at(problem, row, model);
        squares += (trials[row] - 1) * sd[row] * sd[row] / error[row];
        freedom += trials[row] - 1;
    }

    double least[ENOUGH_TRIALS] = {0}, most[ENOUGH_TRIALS] = {0};
    for (size_t row = 0; row < table->rows; row++) {
        const double pooled = error[row] * (squares / freedom), own = sd[row] * sd[row];
        error[row] = sd[row] / sqrt(trials[row]);
        if (trials[row] >= ENOUGH_TRIALS)
            continue;

        const int n = (int)trials[row];
        if (least[n] == 0) {
            least[n] = (n - 1) / gsl_cdf_chisq_Qinv(RULED_OUT, n - 1);
            most[n] = (n - 1) / gsl_cdf_chisq_Pinv(RULED_OUT, n - 1);
        }
        error[row] = sqrt(fmax(least[n] * own, fmin(pooled, most[n] * own)) / n);
    }
}

/* The signed root of the likelihood's deviance, nu (e^-gap - 1 + gap), over that deviance's mean
 * (McCullagh and Nelder, 1989). Unlike the gap itself it is close to a unit normal, and its
 * least squares have no bias. */
double sskin_spread_deviance(double gap, double freedom, double *slope) {
    const double weight = 1 / (log(freedom / 2) - gsl_sf_psi(freedom / 2));

    if (fabs(gap) < SMALL_GAP) {
        *slope = sqrt(weight / 2) * (1 - gap / 3);
        return sqrt(weight / 2) * gap * (1 - gap / 6);
    }

    const double root = copysign(sqrt(weight * (expm1(-gap) + gap)), gap);
    *slope = -weight * expm1(-gap) / (2 * root);
    return root;
}

/* White's (1980) "sandwich": a number is a sum of the residuals, each with its own variance. */
double sskin_noise_covariance(const fit_noise *noise, const double *first, const double *second) {
    if (noise->of == NULL)
        return sskin_dot(first, second, noise->axes);

    double sum = 0;
    for (const residual_noise *own = noise->of; own < noise->of + noise->residuals; own++)
        sum += own->variance * sskin_dot(first, own->influence, noise->axes) *
               sskin_dot(second, own->influence, noise->axes);
    return sum;
}

/* Student's t, with Satterthwaite's degrees of freedom as Bell and McCaffrey (2002) take them: for
 * variances that are what the weights assume. */
double sskin_noise_error(const fit_noise *noise, const double *shifts) {
    const double total = sskin_dot(shifts, shifts, noise->axes);
    if (noise->of == NULL)
        return sqrt(total);

    const double error = sqrt(sskin_noise_covariance(noise, shifts, shifts));
    if (!(total > 0 && isfinite(total)))
        return error;

    double unsure = 0;
    for (const residual_noise *own = noise->of; own < noise->of + noise->residuals; own++) {
        const double share = gsl_pow_2(sskin_dot(shifts, own->influence, noise->axes)) / total;
        unsure += share * share / own->freedom;
    }
    return error * sskin_student_widening(fmax(1 / unsure, 1));
}

/* With M = I - U U^T and the variances V, chi^2 has the mean tr(M V) and the variance
 * 2 tr(M V M V). Over the estimate of that mean it is close to Fisher's F (Box, 1954). */
double sskin_noise_p_value(const fit_noise *noise, double chi2) {
    double mean = 0, half_variance = 0, unsure = 0, inner[MAX_FREE][MAX_FREE] = {{0}};

    for (const residual_noise *own = noise->of; own < noise->of + noise->residuals; own++) {
        const double leverage = sskin_dot(own->influence, own->influence, noise->axes);
        const double part = fmax(1 - leverage, 0) * own->variance;

        mean += part;
        unsure += part * part / own->freedom;
        half_variance += own->variance * own->variance * (1 - 2 * leverage);
        for (size_t j = 0; j < noise->axes; j++)
            for (size_t k = 0; k < noise->axes; k++)
                inner[j][k] += own->variance * own->influence[j] * own->influence[k];
    }
    for (size_t j = 0; j < noise->axes; j++)
        half_variance += sskin_dot(inner[j], inner[j], noise->axes);

    if (!isfinite(chi2 / mean))
        return chi2 > 0 ? 0 : 1;
    return sskin_f_tail(chi2 / mean, mean * mean / half_variance, mean * mean / unsure);
}
