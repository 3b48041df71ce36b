/* The covariance of the free parameters. */
#ifndef SSKIN_FIT_ERRORS_H
#define SSKIN_FIT_ERRORS_H

#include "fit/search.h"

/* The covariance of u is root root^T. Slopes are to be taken at `point`, whose model is `anchor`.
 */
typedef struct {
    fit_point point;
    sskin_model anchor;
    bool displaced; /* the point is not the result, where a slope vanishes */
    double root[MAX_FREE][MAX_FREE];
} fit_covariance;

/* Or SSKIN_NOT_IDENTIFIABLE. */
sskin_status sskin_fit_covariance(const fit_problem *problem, const fit_minimum *best,
                                  fit_covariance *covariance);

/* From a number's `count` slopes by u, its shifts along the axes of the error ellipsoid. */
void sskin_fit_whiten(const fit_covariance *covariance, size_t count, const double *slopes,
                      double *shifts);

#endif
