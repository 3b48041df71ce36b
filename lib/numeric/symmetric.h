/* Small vectors and symmetric matrices. */
#ifndef SSKIN_NUMERIC_SYMMETRIC_H
#define SSKIN_NUMERIC_SYMMETRIC_H

#include <sskin/core.h>

/* Raises an n by n matrix, with no gaps between its rows, to a power in place. Eigenvalues below
 * `least` count as that, so that even a singular matrix has an inverse. */
sskin_status sskin_symmetric_power(double *matrix, size_t n, double power, double least);

static inline double sskin_dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif
