/* Nonlinear least squares within bounds. */
#ifndef SSKIN_NUMERIC_LEAST_SQUARES_H
#define SSKIN_NUMERIC_LEAST_SQUARES_H

#include <sskin/core.h>

#include <stdbool.h>

/* Writes the residuals at x, which is within the bounds. Unless `slopes` is NULL it also writes
 * their derivatives, a row for each residual. Residuals that are not finite mark x as unusable. */
typedef sskin_status (*sskin_residuals_fn)(void *context, const double *x, double *residuals,
                                           double *slopes);

/* Scale the unknowns so that a step of 1 is of like size for each. A prior is one more residual. */
typedef struct {
    size_t unknowns, residuals;
    const double *low, *high; /* of each unknown; they may be infinite */
    sskin_residuals_fn evaluate;
    void *context;
} sskin_least_squares;

typedef struct {
    double chi2;    /* the sum of the squared residuals */
    bool converged; /* false if the search ran out of steps */
} sskin_descent;

/* Moves x downhill to a minimum, which may lie on a bound. An unknown with no effect stays where it
 * is. The search can be interrupted, and reports `done` as its progress. */
sskin_status sskin_least_squares_solve(const sskin_least_squares *problem, double done, double *x,
                                       sskin_descent *end);

#endif
