/* Tails, quantiles and sample sizes. Each takes any argument, where GSL's own would abort. */
#ifndef SSKIN_NUMERIC_DISTRIBUTIONS_H
#define SSKIN_NUMERIC_DISTRIBUTIONS_H

/* A normal deviate lies within this of 0 in 95% of draws. */
#define SSKIN_Z_95 1.959963984540054

/* The chance of a chi^2 at least this large. NaN with no degree of freedom. */
double sskin_chi2_tail(double chi2, double freedom);

/* The same for Fisher's F, with `above` and `below` degrees of freedom, each taken as at least 1.
 */
double sskin_f_tail(double ratio, double above, double below);

/* The factor that widens an error estimated with `freedom` degrees of freedom, so that SSKIN_Z_95
 * of it make Student's 95% interval. NaN with fewer than 1. */
double sskin_student_widening(double freedom);

/* Trials have this mean and standard deviation, and 0.5 < confidence < 1. Both counts are infinite
 * for a mean of 0, and NaN if either number is.
 *
 * The trials after which their mean has the true sign, with probability `confidence`. */
double sskin_trials_for_sign(double mean, double sd, double confidence);

/* The trials after which Student's two-sided interval of that confidence leaves out 0, with
 * probability `confidence`: a t test whose level and power both are as stated. At least 2. */
double sskin_trials_to_show(double mean, double sd, double confidence);

#endif
