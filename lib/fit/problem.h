/* The least-squares problem: a table, the free parameters, and the residuals. */
#ifndef SSKIN_FIT_PROBLEM_H
#define SSKIN_FIT_PROBLEM_H

#include "fit/drift_table.h"
#include "fit/space.h"

/* A row's residuals are those of mean_par, sd_par and sd_perp. */
enum { MAX_FIT_ROWS = 10000, ROW_RESIDUALS = 3 };

/* A fit is called poor below this p-value. */
#define POOR_FIT 0.01

typedef struct {
    fit_space space;
    sskin_drift_table *table; /* a copy */
    ring_set rings;           /* of its rows */
    bool spreads;

    size_t kinds;    /* residuals to a row: 1, or 3 with spreads. That of a missing sd_perp is 0 */
    size_t measured; /* residuals that are not missing */
    size_t ring_count; /* different ring masses, counted up to MAX_FREE */
    double fewest_trials;

    double *mean_error; /* of each row, m/s */
    double *by_row; /* the residuals of the result: ROW_RESIDUALS for each row, NaN if not fitted */
    double *residuals; /* room for those of one point, row after row */
    double *slopes;    /* and for their derivatives by u, a row for each; in the end, U */
} fit_problem;

/* Checks that the table can be fitted. Close the problem even after a failure. */
sskin_status sskin_problem_open(fit_problem *problem, const fit_space *space,
                                const sskin_drift_table *table, bool spreads);

void sskin_problem_close(fit_problem *problem);

/* True if residual `kind` of a row is fitted. */
bool sskin_problem_has(const fit_problem *problem, size_t row, size_t kind);

/* Writes the residuals, which are finite, and unless `slopes` is NULL their derivatives by u, which
 * GSL's SVD can take. Returns chi^2. */
double sskin_problem_evaluate(const fit_problem *problem, const fit_point *point, double *residuals,
                              double *slopes);

/* True if contact_fraction and half_angle are both free and only means are fitted. */
bool sskin_problem_has_twins(const fit_problem *problem);

/* few_trials.c. From this many trials on, a ring's own spread is taken as exact: 95% intervals then
 * cover 93%. */
enum { ENOUGH_TRIALS = 20 };

/* What the trials say about the noise of one residual. */
typedef struct {
    double variance;         /* its estimate, which is 1 if the residual's weight is right */
    double freedom;          /* of that estimate; infinite if it is known */
    const double *influence; /* the residual's row of U, where J = U S V^T */
} residual_noise;

typedef struct {
    residual_noise *of;
    size_t residuals, axes;
} fit_noise;

/* Writes problem->mean_error, by which each row's mean is weighted. */
void sskin_mean_errors(const fit_problem *problem);

/* The residual of a spread, and its derivative, from gap = ln(model variance / sample variance). */
double sskin_spread_deviance(double gap, double freedom, double *slope);

/* The covariance of two numbers, given as their shifts along the axes of the error ellipsoid. */
double sskin_noise_covariance(const fit_noise *noise, const double *first, const double *second);

/* The error of such a number, widened so that 1.96 of them on each side make its 95% interval. */
double sskin_noise_error(const fit_noise *noise, const double *shifts);

/* The chance of so large a chi^2 if the model is true. There must be a degree of freedom. */
double sskin_noise_p_value(const fit_noise *noise, double chi2);

#endif
