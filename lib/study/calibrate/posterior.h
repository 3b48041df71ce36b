/* From simulated runs to what the data say about the parameters. Arrays in, arrays out.
 *
 * The method is a synthetic likelihood (Wood, 2010): the statistics of a trial are taken as normal,
 * with the mean and covariance that simulation gives them. The mean is a plane in the parameters,
 * fitted to runs that are scattered about the last estimate, as in iterated posterior linearisation
 * (Garcia-Fernandez et al., 2015). What the plane misses stays in the covariance. */
#ifndef SSKIN_STUDY_POSTERIOR_H
#define SSKIN_STUDY_POSTERIOR_H

#include "arena/arena.h"

enum { MAX_AXES = ARENA_MAX_FITTED, MAX_BLOCK = 32 };

/* Each parameter is a coordinate u from -1 to 1. Its prior is normal, with this deviation. */
#define PRIOR_ERROR 0.5

/* Below this p-value the data reject the arena. */
#define REJECTED 0.01

/* Forecasts are weighed by their own errors, so they cannot test the arena. */
typedef enum { PART_TAKES, PART_RINGS, PART_FORECASTS, PARTS } sskin_part;

/* A statistic is known only by its gap: simulated less measured. */
typedef struct {
    int kind;
    double own_error;    /* of the measured value, beside the scatter of trials */
    double shared_error; /* the same, but common to all of its kind in its block */
    double least_error;  /* however little the runs scatter */
    double size;         /* what a misfit of 100% would add to the gap */

    /* Results: the gap at the estimate, the error of the measured value, and whether it counted. */
    double gap, error;
    bool fitted;
} sskin_statistic;

/* Consecutive statistics of the same trials, the most telling first. Blocks are independent. */
typedef struct {
    sskin_part part;
    size_t first, count;
    size_t usable; /* so many of them may be fitted */
    double trials; /* the measured values are means over so many */
} sskin_block;

typedef struct {
    size_t axes, statistics, blocks;
    sskin_statistic *statistic;
    sskin_block *block;

    /* Each run has a row of coordinates and one of gaps, and imitates one of the takes. */
    size_t runs, takes;
    double *u, *gaps;
    size_t *take;
} sskin_evidence;

typedef struct {
    double u[MAX_AXES];
    double covariance[MAX_AXES * MAX_AXES]; /* axes by axes */

    /* The test of whether chance explains the gaps. If not, `misfit` is the relative error that
     * each statistic was allowed so that it would. */
    double chi2, freedom, p_value, misfit;
} sskin_posterior;

/* The fewest runs that give a posterior. */
size_t sskin_least_runs(size_t axes, size_t takes);

/* With `for_runs` the covariance is instead that with which to scatter further runs. */
sskin_status sskin_find_posterior(sskin_evidence *evidence, bool for_runs,
                                  sskin_posterior *posterior);

#endif
