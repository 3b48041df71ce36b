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
    double *residuals;  /* room for those of one point, row after row */
    double *slopes;     /* and for their derivatives by u, a row for each */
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

#endif
