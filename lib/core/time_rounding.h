/* How times were rounded, and the exact steps behind them. */
#ifndef SSKIN_CORE_TIME_ROUNDING_H
#define SSKIN_CORE_TIME_ROUNDING_H

#include <float.h>
#include <math.h>
#include <stddef.h>

/* Digits are sought down to ten places below the shortest step. */
#define SSKIN_FINEST_SCALE 1e40

/* The error of a difference of two times, from binary rounding. */
static inline double sskin_binary_noise(double first, double last) {
    return 2 * DBL_EPSILON * fmax(fabs(first), fabs(last));
}

/* The last decimal place that the values use: 1, 0.1, 0.01, ... */
double sskin_last_digit(const double *values, size_t count, double noise);

/* A step as a ratio, so that k / 120 comes out correctly rounded. */
typedef struct {
    double seconds, frames;
} sskin_ratio;

/* The plainest step within `slack` of an estimate: a rate of two digits such as 120 Hz, or else
 * the first convergent of its continued fraction, such as 1001/30000. */
sskin_ratio sskin_plainest_ratio(double estimate, double slack);

#endif
