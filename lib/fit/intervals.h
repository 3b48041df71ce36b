/* Errors and intervals of what follows from a fit. All are NaN if no parameter was fitted. */
#ifndef SSKIN_FIT_INTERVALS_H
#define SSKIN_FIT_INTERVALS_H

#include "fit/handle.h"

/* Standard errors on each side of a 95% interval. */
#define WIDTH_95 1.959963984540054

/* For numbers with these derivatives by the free parameters, at the covariance's anchor. */
double sskin_fit_error_of(const sskin_fit *fit, const double *slopes);
double sskin_fit_correlation_of(const sskin_fit *fit, const double *first, const double *second);

/* The error of the mean drift (m/s) of a ring of this mass (kg). */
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

#endif
