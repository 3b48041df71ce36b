/* Tables of measured drift, fits of the kinetic model to them, and planning with a model.
 * The arrays and texts that a handle gives out are its own, and live until it is freed. */
#ifndef SSKIN_FIT_H
#define SSKIN_FIT_H

#include <sskin/columns.h>
#include <sskin/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Measured drift: a row for each ring, which sums up its trials. */
typedef struct sskin_drift_table sskin_drift_table;

/* Makes a table from copies of its columns. Each row needs `ring_mass` (kg) or `mass_ratio`, and
 * `trials`, `mean_par` and `sd_par` (m/s; the standard deviation among trials). The other columns
 * may be NULL, or NaN where unknown: `duration` (s, of one trial), `mean_perp` and `sd_perp` (m/s),
 * and `toward_fraction`, the share of trials with v_par > 0. */
SSKIN_API sskin_status sskin_drift_table_new(const double *ring_mass, const double *mass_ratio,
                                             const double *trials, const double *duration,
                                             const double *mean_par, const double *sd_par,
                                             const double *mean_perp, const double *sd_perp,
                                             const double *toward_fraction, size_t rows,
                                             sskin_drift_table **table);

/* Groups single trials into a row for each ring mass (kg), heaviest first. If `ring_mass` is NULL
 * they are grouped by `mass_ratio`, which may otherwise be NULL, as may `duration` (s) and `v_perp`
 * (m/s). A row has the plain mean and the sample standard deviation (NaN for one trial) of its
 * velocities, and the harmonic mean of its durations, since variance goes as 1 / duration. */
SSKIN_API sskin_status sskin_drift_table_new_trials(const double *ring_mass,
                                                    const double *mass_ratio,
                                                    const double *duration, const double *v_par,
                                                    const double *v_perp, size_t trials,
                                                    sskin_drift_table **table);

/* Makes either kind of table from `count` columns of `rows` numbers, named as the arguments above.
 * `rules` is NULL, or says for each row how its drift was measured: "start" or "midpoint". Rows
 * must share their rule, and under "start" their step too, if "drift_rate" (1/s) tells it, or else
 * the columns "stride", "recorded" (s) and "frames". */
SSKIN_API sskin_status sskin_drift_table_new_named(const char *const *names,
                                                   const double *const *columns, size_t count,
                                                   const char *const *rules, size_t rows,
                                                   sskin_drift_table **table);

/* Makes the table of the seven rings that Savoie et al. measured for their Fig. 6C, heaviest
 * first, by the "start" rule at 10 Hz. Their robots are those of sskin_model_new, and a fit uses
 * those whatever its `start` says. If that has other robots, only the fit's models and plans are
 * for them, and the plans have no errors. */
SSKIN_API sskin_status sskin_drift_table_new_paper(sskin_drift_table **table);

/* Reads a CSV file whose columns are named as for sskin_drift_table_new_named, with the rules in
 * a column "rule". It needs the part "files". */
SSKIN_API sskin_status sskin_drift_table_read(const char *path, sskin_drift_table **table);

/* Frees a table; NULL is allowed. */
SSKIN_API void sskin_drift_table_free(sskin_drift_table *table);

/* The number of rows. */
SSKIN_API size_t sskin_drift_table_row_count(const sskin_drift_table *table);

/* The number of single trials that were left out for having no drift: their `v_par` is NaN and
 * their `duration` is NaN or 0. Any other missing value is an error. */
SSKIN_API size_t sskin_drift_table_left_out(const sskin_drift_table *table);

/* The name of column `index`, in the order of sskin_drift_table_new, or NULL past the last. */
SSKIN_API const char *sskin_drift_table_column_name(size_t index);

/* The column with this name, NaN where unknown; or NULL if no column has that name. */
SSKIN_API const double *sskin_drift_table_column(const sskin_drift_table *table, const char *name);

/* The rule by which the drift was measured, "start" or "midpoint"; NULL if it was not stated. */
SSKIN_API const char *sskin_drift_table_rule(const sskin_drift_table *table);

/* The frames a second from which the drift was measured; NaN if the rows do not agree on one. */
SSKIN_API double sskin_drift_table_rate(const sskin_drift_table *table);

/* The result of a weighted least-squares fit. */
typedef struct sskin_fit sskin_fit;

/* Fits the `count` parameters in `names`, within their ranges, to the means of a table of up to
 * 10,000 rows, and to its spreads too unless `spreads` is 0. `start` gives the other parameters,
 * the first guess, and the duration of rows that have none. With no names, `start` is only tested
 * against the table. The message of SSKIN_NOT_IDENTIFIABLE says what would help. */
SSKIN_API sskin_status sskin_fit_new(const sskin_model *start, const sskin_drift_table *table,
                                     const char *const *names, size_t count, int spreads,
                                     sskin_fit **fit);

/* Frees a fit; NULL is allowed. */
SSKIN_API void sskin_fit_free(sskin_fit *fit);

/* The number of distinct minima that were found. Solution 0 is the result: the best or, among
 * equals, the nearest to the starting model. The others follow by rising chi^2. */
SSKIN_API size_t sskin_fit_solution_count(const sskin_fit *fit);

/* The model of a solution, or NULL past the last. It carries the evidence that planning heeds. */
SSKIN_API const sskin_model *sskin_fit_model(const sskin_fit *fit, size_t solution);

/* The sum of a solution's squared residuals, or NaN past the last. */
SSKIN_API double sskin_fit_chi2(const sskin_fit *fit, size_t solution);

/* The number of residuals less the number of fitted parameters. */
SSKIN_API size_t sskin_fit_degrees_of_freedom(const sskin_fit *fit);

/* The chance of a chi^2 as large as the result's if the model were true; NaN if there is no
 * degree of freedom. */
SSKIN_API double sskin_fit_p_value(const sskin_fit *fit);

/* The result's value of each fitted parameter, in the order of their names. */
SSKIN_API const double *sskin_fit_values(const sskin_fit *fit);

/* Their standard errors, which are not rescaled by chi^2. They are widened for few trials, for
 * other minima that fit as well, and where the twins nearly meet, so that 1.96 errors on each side
 * still make a 95% interval. */
SSKIN_API const double *sskin_fit_errors(const sskin_fit *fit);

/* Their correlations, as a square matrix. */
SSKIN_API const double *sskin_fit_correlations(const sskin_fit *fit);

/* For each row of the table, the residuals of (mean_par, sd_par, sd_perp): model less measured, in
 * standard errors. What was not fitted is NaN. */
SSKIN_API const double *sskin_fit_residuals(const sskin_fit *fit);

/* The points that the search started from, as `*count` rows of the fitted parameters. */
SSKIN_API const double *sskin_fit_starts(const sskin_fit *fit, size_t *count);

/* The name of the fit's warning `index`, or NULL past the last: "poor_fit", "untested", "bound",
 * "weak", "few_trials", "twins_near", "ambiguous" or "other_robots". */
SSKIN_API const char *sskin_fit_warning_name(const sskin_fit *fit, size_t index);

/* The same warning as a sentence for the user. */
SSKIN_API const char *sskin_fit_warning_text(const sskin_fit *fit, size_t index);

/* The rule by which the fitted drift was measured, "start" or "midpoint"; NULL if not stated. */
SSKIN_API const char *sskin_fit_rule(const sskin_fit *fit);

/* The mass ratio at which the fitted drift reverses, and its standard error, which may be NULL;
 * or SSKIN_NO_SOLUTION. The error is NaN if no parameter was fitted. */
SSKIN_API sskin_status sskin_fit_critical_mass_ratio(const sskin_fit *fit, double *mass_ratio,
                                                     double *error);

/* The 95% interval of that ratio: the range around it in which the band holds a drift of 0. An end
 * that the data leave open is 0 or infinite, and both are NaN if no parameter was fitted. */
SSKIN_API sskin_status sskin_fit_critical_interval(const sskin_fit *fit, double *low, double *high);

/* The fitted mean drift at each mass ratio, and its standard error (m/s), which is NaN if no
 * parameter was fitted. Either may be NULL. */
SSKIN_API sskin_status sskin_fit_band(const sskin_fit *fit, const double *mass_ratio, size_t count,
                                      double *mean_par, double *error);

/* The whole result, as the columns name, value, error and unit that sskin-fit writes. */
SSKIN_API sskin_status sskin_fit_summary(const sskin_fit *fit, sskin_columns **summary);

/* What a plot needs. `points` has a row for each of the table's: mass_ratio, mean_par,
 * mean_par_error, residual_mean_par, residual_sd_par and residual_sd_perp. `curve` spans them with
 * mass_ratio, mean_par, and its 95% band from low to high. */
SSKIN_API sskin_status sskin_fit_figure(const sskin_fit *fit, sskin_columns **points,
                                        sskin_columns **curve);

/* Gives the fitted values to a model of other robots, and with them the fit's p-value and measured
 * mass ratios, which planning heeds. If no parameter was fitted, the model stays as it is. */
SSKIN_API sskin_status sskin_fit_transfer(const sskin_fit *fit, sskin_model *model);

/* Planning. A fit's model plans nothing if the data reject it (p < 0.01), and no ring that is more
 * than a factor of 2 outside the measured masses: that is SSKIN_INVALID. */

/* Plans rings, a row each. The `goal` is "drift" (`value` in m/s), "ring_mass" (`value` in kg) or
 * "fastest_backward". The columns are ring_mass, its ring_mass_error and its 95% interval from
 * ring_mass_low to ring_mass_high; mass_ratio; mean_par and mean_par_error; trials_to_show, after
 * which a two-sided t test shows the drift, with level and power both at this `confidence`;
 * trials_needed, as of sskin_plan_trials; and "sensitivity:" with each parameter's name. */
SSKIN_API sskin_status sskin_fit_plan(const sskin_fit *fit, const char *goal, double value,
                                      double confidence, sskin_columns **plan);

/* The same from a model alone. Its errors and intervals are NaN, and a warning says so. */
SSKIN_API sskin_status sskin_model_plan(const sskin_model *model, const char *goal, double value,
                                        double confidence, sskin_columns **plan);

/* Room for every answer of sskin_plan_ring_masses. */
enum { SSKIN_PLAN_MAX_RINGS = 8 };

/* The `*count` ring masses (kg), rising, whose mean drift is `drift` (m/s, positive toward the
 * inactive robot). `ring_mass` has room for SSKIN_PLAN_MAX_RINGS. If there is none, the message of
 * SSKIN_NO_SOLUTION gives the drifts that can be had. Rings far outside a fit's data are left out.
 */
SSKIN_API sskin_status sskin_plan_ring_masses(const sskin_model *model, double drift,
                                              double *ring_mass, size_t *count);

/* The ring mass (kg) that drifts away from the inactive robot fastest, and its mean drift (m/s),
 * which may be NULL; or SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_plan_fastest_backward(const sskin_model *model, double *ring_mass,
                                                   double *drift);

/* The fewest trials with a ring of this mass (kg) whose mean has the sign of the true drift with
 * probability `confidence`, between 0.5 and 1. It is a whole number, and can be huge near the
 * reversal. A drift of exactly 0 gives SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_plan_trials(const sskin_model *model, double ring_mass,
                                         double confidence, double *trials);

/* The derivative of the mean drift (m/s) by the parameter `name`, for a ring of this mass (kg). */
SSKIN_API sskin_status sskin_plan_sensitivity(const sskin_model *model, double ring_mass,
                                              const char *name, double *derivative);

#ifdef __cplusplus
}
#endif
#endif
