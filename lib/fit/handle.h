/* The inside of a fit. Its files use one another in this order, from the bottom up:
 * space, few_trials, problem, search, errors, intervals, warnings, fit; then report and plan. */
#ifndef SSKIN_FIT_HANDLE_H
#define SSKIN_FIT_HANDLE_H

#include "fit/problem.h"

/* Besides those spread along the axes, there are the first guess and the twin of the best. */
enum { STARTS_PER_AXIS = 8, MAX_STARTS = STARTS_PER_AXIS * MAX_FREE + 2 };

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

/* The axes of the error ellipsoid, shortest first, in units of each parameter's size. */
typedef struct {
    model_settings anchor; /* the model at which slopes are to be taken */
    bool displaced;        /* the anchor is not the result, where a slope vanishes */
    double size[MAX_FREE];
    double direction[MAX_FREE][MAX_FREE]; /* in columns */
    double length[MAX_FREE];              /* infinite where J is singular */
} ellipsoid;

enum { MAX_WARNINGS = 8, WARNING_SIZE = 512 };

struct sskin_fit {
    fit_problem problem;
    fit_search search;
    ellipsoid covariance;
    fit_noise noise; /* empty if every ring has enough trials */

    size_t rivals;     /* other minima that fit about as well */
    bool twins_near;   /* the data do not rule out that the twins meet */
    bool other_robots; /* the models are for robots other than those that were measured */

    model_settings best;            /* with the robots that were measured */
    sskin_model *model[MAX_STARTS]; /* of each minimum */
    size_t degrees_of_freedom;
    double evidence[EVIDENCE_COUNT];

    double values[MAX_FREE], errors[MAX_FREE], correlations[MAX_FREE * MAX_FREE];
    double starts[MAX_STARTS * MAX_FREE];

    size_t warning_count;
    struct {
        const char *name;
        char text[WARNING_SIZE];
    } warning[MAX_WARNINGS];
};

/* search.c. Finds every minimum of chi^2. */
sskin_status sskin_fit_search(const fit_problem *problem, fit_search *search);

/* Moves `at` downhill along every axis but `held`, which may be MAX_FREE. It reports `done`. */
sskin_status sskin_fit_descend(const fit_problem *problem, size_t held, double done,
                               fit_minimum *at);

/* errors.c. Fills the covariance, noise, errors and correlations; or SSKIN_NOT_IDENTIFIABLE. */
sskin_status sskin_fit_find_errors(sskin_fit *fit);

/* The error of a number with these derivatives by the free parameters, at the anchor. This and all
 * errors and intervals are NaN if no parameter was fitted. */
double sskin_fit_error_of(const sskin_fit *fit, const double *slopes);

/* intervals.c. The error of the mean drift (m/s) of a ring of this mass (kg). */
double sskin_fit_ring_error(const sskin_fit *fit, double ring_mass);

/* What makes a place on the curve special: its drift is `drift`, or the curve `turns` there. */
typedef struct {
    bool is_ring_mass; /* otherwise the place is a mass ratio */
    bool turns;
    double drift;
} curve_goal;

typedef struct {
    double error, low, high;
} place_interval;

/* The standard error and the 95% interval of the place where the fit meets a goal. */
sskin_status sskin_fit_interval(const sskin_fit *fit, curve_goal goal, double place,
                                place_interval *interval);

/* warnings.c */
void sskin_fit_add_warnings(sskin_fit *fit);

#endif
