#include "numeric/distributions.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>
#include <stdbool.h>

/* Beyond this many degrees of freedom no quantile of t or F changes by 2e-5 of itself, and GSL's
 * continued fractions may not converge. */
static const double MOST_FREEDOM = 1e5;

/* A chi^2 above 3 times its freedom plus this has a tail that underflows, and GSL's series may not
 * converge. */
static const double FAR_CHI2 = 3000;

static double usable(double freedom) {
    return fmin(fmax(freedom, 1), MOST_FREEDOM);
}

double sskin_chi2_tail(double chi2, double freedom) {
    if (!(freedom > 0) || isnan(chi2))
        return NAN;
    if (chi2 > 3 * freedom + FAR_CHI2)
        return 0;
    if (freedom <= MOST_FREEDOM)
        return gsl_cdf_chisq_Q(chi2, freedom);

    /* The cube root of chi^2 is close to normal (Wilson and Hilferty, 1931). */
    const double variance = 2 / (9 * freedom);
    return gsl_cdf_ugaussian_Q((cbrt(chi2 / freedom) - 1 + variance) / sqrt(variance));
}

double sskin_f_tail(double ratio, double above, double below) {
    if (!isfinite(ratio))
        return ratio > 0 ? 0 : (double)NAN;
    return gsl_cdf_fdist_Q(ratio, usable(above), usable(below));
}

double sskin_student_widening(double freedom) {
    return freedom >= 1 ? gsl_cdf_tdist_Pinv(0.975, usable(freedom)) / SSKIN_Z_95 : (double)NAN;
}

/* The mean of n trials has the true sign with probability Phi(|mean| sqrt(n) / sd). */
double sskin_trials_for_sign(double mean, double sd, double confidence) {
    if (mean == 0 && !isnan(sd))
        return INFINITY;

    const double trials = ceil(gsl_pow_2(gsl_cdf_ugaussian_Pinv(confidence) * sd / mean));
    return trials < 1 ? 1 : trials;
}

/* The noncentral t is close to normal (Abramowitz and Stegun, 26.7.10). */
static bool has_power(double trials, double effect, double confidence) {
    const double freedom = trials - 1, t = gsl_cdf_tdist_Qinv((1 - confidence) / 2, freedom);
    const double margin = effect * sqrt(trials) - t * (1 - 1 / (4 * freedom));
    return margin >= gsl_cdf_ugaussian_Pinv(confidence) * sqrt(1 + t * t / (2 * freedom));
}

double sskin_trials_to_show(double mean, double sd, double confidence) {
    if (mean == 0 && !isnan(sd))
        return INFINITY;

    /* Guenther's (1981) count is right for many trials, and a little short for few. */
    const double effect = fabs(mean / sd), level = gsl_cdf_ugaussian_Qinv((1 - confidence) / 2);
    const double normal = gsl_pow_2((level + gsl_cdf_ugaussian_Pinv(confidence)) / effect);
    double trials = ceil(normal + level * level / 2);
    if (trials < 2)
        trials = 2;

    while (trials < MOST_FREEDOM && !has_power(trials, effect, confidence))
        trials++;
    return trials;
}
