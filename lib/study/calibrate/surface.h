/* Least-squares polynomials through the runs that lie in a box of the free parameters. */
#ifndef SSKIN_STUDY_SURFACE_H
#define SSKIN_STUDY_SURFACE_H

#include "numeric/symmetric.h"
#include "study/calibrate/box.h"
#include "study/calibrate/problem.h"

/* The terms are 1, each of the box's x, each square, and each product, in this order. */
enum { MAX_TERMS = (MAX_AXES + 1) * (MAX_AXES + 2) / 2 };

/* The terms at one place, and their derivatives by each u. */
typedef struct {
    double value[MAX_TERMS];
    double slope[MAX_AXES][MAX_TERMS];
} sskin_terms;

/* Several sources may share a surface. Each then has an offset of its own, and the polynomial is
 * their mean. */
typedef struct {
    const sskin_run **runs;
    size_t count;
    size_t terms, width; /* of the polynomial; and with the offsets */
    double *rows;        /* X: count by width */
    double *inverse;     /* of X'X */
} sskin_surface;

size_t sskin_quadratic_terms(size_t axes);

void sskin_box_terms(const sskin_box *box, const double *u, sskin_terms *terms);

/* For the sources from `first` to before `end`, with the first `terms` terms. Release it even after
 * a failure. */
sskin_status sskin_surface_open(sskin_surface *surface, const sskin_problem *problem,
                                const sskin_box *box, size_t first, size_t end, size_t terms);

void sskin_surface_release(sskin_surface *surface);

/* Fits a value for each run, and replaces the values by their residuals. */
void sskin_surface_fit(const sskin_surface *surface, double *values,
                       double coefficients[MAX_TERMS]);

/* The covariance of two sums over the coefficients, with weights `a` and `b`, in units of the
 * variance of one run. */
double sskin_surface_covariance(const sskin_surface *surface, const double *a, const double *b);

#endif
