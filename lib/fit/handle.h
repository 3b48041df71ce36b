/* What the stages of a fit share: the problem, the search, the errors and the warnings. */
#ifndef SSKIN_FIT_HANDLE_H
#define SSKIN_FIT_HANDLE_H

#include "fit/drift_table.h"
#include "fit/space.h"

enum {
    MAX_FIT_ROWS = 10000,
    STARTS_PER_AXIS = 8,
    MAX_STARTS = STARTS_PER_AXIS * MAX_FREE + 2,
    MAX_WARNINGS = 7,
    TEXT_SIZE = 512,
    ROW_RESIDUALS = 3
};

/* A fit is called poor below this p-value. */
#define POOR_FIT 0.01

typedef struct {
    fit_space space;
    const sskin_drift_table *table;
    bool spreads;
    size_t residual_count;
    size_t ring_count; /* different ring masses, counted up to MAX_FREE */
    double *scratch;   /* room for two sets of residuals, then for their slopes */
} fit_problem;

typedef struct {
    fit_point point;
    double chi2;
    bool converged;
} fit_minimum;

typedef struct {
    fit_point start[MAX_STARTS];
    fit_minimum minimum[MAX_STARTS]; /* distinct, the result first */
    size_t start_count, minimum_count;
} fit_search;

/* The covariance of u is root root^T. Slopes are to be taken at `anchor`. */
typedef struct {
    fit_point anchor;
    bool displaced; /* the anchor is not the result, where a slope vanishes */
    double root[MAX_FREE][MAX_FREE];
} fit_covariance;

struct sskin_fit {
    fit_space space;
    fit_covariance covariance;
    size_t solution_count, start_count, warning_count, degrees_of_freedom;
    sskin_model model[MAX_STARTS];
    double chi2[MAX_STARTS], p_value;
    double starts[MAX_STARTS * MAX_FREE];
    double values[MAX_FREE], errors[MAX_FREE], correlations[MAX_FREE * MAX_FREE];
    struct {
        const char *name;
        char text[TEXT_SIZE];
    } warning[MAX_WARNINGS];
    double residuals[];
};

/* Checks that the table can be fitted. After success the caller frees problem->scratch. */
sskin_status sskin_problem_init(fit_problem *problem, const sskin_model *start,
                                const sskin_drift_table *table, const char *const *names,
                                size_t count, bool spreads);

/* How many of (mean_par, sd_par, sd_perp) are fitted in a row. */
size_t sskin_problem_row_width(const fit_problem *problem, size_t row);

/* The residuals, row after row. They are finite. */
fit_function sskin_problem_residuals(const fit_problem *problem);

/* Also leaves the residuals at the start of problem->scratch. */
double sskin_problem_chi2(const fit_problem *problem, const fit_point *point);

/* The residuals' slopes, safe for GSL's SVD. They live in problem->scratch. */
double *sskin_problem_jacobian(const fit_problem *problem, const fit_point *point);

/* NaN with no degree of freedom. */
double sskin_problem_p_value(const fit_problem *problem, double chi2);

/* True if contact_fraction and half_angle are both free and only means are fitted. */
bool sskin_problem_has_twins(const fit_problem *problem);

sskin_status sskin_fit_search(const fit_problem *problem, fit_search *search);

/* SSKIN_NOT_IDENTIFIABLE if the table has too few ring masses for the free parameters. */
sskin_status sskin_fit_check_ring_count(const fit_problem *problem);

/* Or SSKIN_NOT_IDENTIFIABLE. */
sskin_status sskin_fit_covariance(const fit_problem *problem, const fit_minimum *best,
                                  fit_covariance *covariance);

/* The covariance of two numbers, from their slopes at the anchor. */
double sskin_fit_propagate(const sskin_fit *fit, const double *first, const double *second);

/* The standard error of a function of one number. */
double sskin_fit_error_of(const sskin_fit *fit, fit_function function);

/* Writes the names of the chosen axes, as "a, b and c", in TEXT_SIZE / 2 bytes. Returns how many
 * there are. */
size_t sskin_fit_list_names(const fit_space *space, const bool *chosen, char *text);

void sskin_fit_add_warnings(sskin_fit *fit, const fit_problem *problem, const fit_point *best);

#endif
