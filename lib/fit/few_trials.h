/* Weights, errors and tests for rings whose spreads come from only a few trials. */
#ifndef SSKIN_FIT_FEW_TRIALS_H
#define SSKIN_FIT_FEW_TRIALS_H

#include "fit/problem.h"

/* From this many trials on, a ring's own spread is taken as exact: 95% intervals then cover 93%. */
enum { ENOUGH_TRIALS = 20 };

/* What the trials say about the noise of one residual. */
typedef struct {
    double variance;            /* its estimate, which is 1 if the residual's weight is right */
    double freedom;             /* of that estimate; infinite if it is known */
    double influence[MAX_FREE]; /* the residual's row of U, where J = U S V^T */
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
