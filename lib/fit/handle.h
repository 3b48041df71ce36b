/* The inside of a fit. Its files use one another in this order, from the bottom up:
 * space, slopes, few_trials, problem, search, errors, intervals, warnings, fit; then the reports.
 */
#ifndef SSKIN_FIT_HANDLE_H
#define SSKIN_FIT_HANDLE_H

#include "fit/errors.h"
#include "fit/few_trials.h"

enum { MAX_WARNINGS = 7, WARNING_SIZE = 512 };

struct sskin_fit {
    fit_space space;
    sskin_drift_table *table; /* a copy */
    double *residuals;        /* ROW_RESIDUALS for each row */
    double *mean_error;       /* of each row, m/s; it shares the memory of `residuals` */

    size_t solution_count, start_count;
    sskin_model model[MAX_STARTS];
    double chi2[MAX_STARTS];
    double starts[MAX_STARTS * MAX_FREE];

    size_t degrees_of_freedom;
    double p_value;

    fit_covariance covariance;
    fit_noise noise; /* empty if every ring has enough trials */
    double values[MAX_FREE], errors[MAX_FREE], correlations[MAX_FREE * MAX_FREE];

    size_t warning_count;
    struct {
        const char *name;
        char text[WARNING_SIZE];
    } warning[MAX_WARNINGS];
};

#endif
