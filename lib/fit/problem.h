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
    const sskin_drift_table *table;
    bool spreads;

    size_t residual_count;
    size_t ring_count; /* different ring masses, counted up to MAX_FREE */
    double fewest_trials;

    double *mean_error; /* of each row, m/s */
    double *r_a, *r_b;  /* of each row, m; NULL if a free parameter changes them */
    double *residuals;  /* at the latest point, row after row; they are finite */
    double *slopes;     /* their derivatives by u, a row for each */
} fit_problem;

/* Checks that the table can be fitted. After success the caller closes the problem. */
sskin_status sskin_problem_open(fit_problem *problem, const sskin_model *start,
                                const sskin_drift_table *table, const char *const *names,
                                size_t count, bool spreads);

void sskin_problem_close(fit_problem *problem);

/* How many of a row's residuals are fitted. */
size_t sskin_problem_row_width(const fit_problem *problem, size_t row);

/* Writes the residuals, and unless `slopes` is NULL their derivatives by u. */
void sskin_problem_evaluate(const fit_problem *problem, const fit_point *point, double *residuals,
                            double *slopes);

/* Also writes problem->residuals. */
double sskin_problem_chi2(const fit_problem *problem, const fit_point *point);

/* Writes problem->residuals and problem->slopes, and returns the slopes. GSL's SVD can take them.
 */
double *sskin_problem_jacobian(const fit_problem *problem, const fit_point *point);

/* For weights that are exact. NaN with no degree of freedom. */
double sskin_problem_p_value(const fit_problem *problem, double chi2);

/* True if contact_fraction and half_angle are both free and only means are fitted. */
bool sskin_problem_has_twins(const fit_problem *problem);

#endif
