/* Sines and cosines as Taylor series, which the compiler can vectorise, unlike calls to libm. */
#ifndef SSKIN_MODEL_SERIES_H
#define SSKIN_MODEL_SERIES_H

#include "core/cpu.h"

#include <math.h>
#include <stdbool.h>

/* Terms that make a series exact to rounding, up to pi/4 and up to pi/2; and those for a float. */
enum { OCTANT_TERMS = 9, QUADRANT_TERMS = 11, ROUGH_TERMS = 6 };

typedef struct {
    double sine, cosine;
} sine_pair;

typedef struct {
    float sine, cosine;
} rough_pair;

/* The coefficients of sin(x) / x and of cos(x), in x^2. */
static const sine_pair TAYLOR[QUADRANT_TERMS] = {
    {1, 1},
    {-1 / 6.0, -1 / 2.0},
    {1 / 120.0, 1 / 24.0},
    {-1 / 5040.0, -1 / 720.0},
    {1 / 362880.0, 1 / 40320.0},
    {-1 / 39916800.0, -1 / 3628800.0},
    {1 / 6227020800.0, 1 / 479001600.0},
    {-1 / 1307674368000.0, -1 / 87178291200.0},
    {1 / 355687428096000.0, 1 / 20922789888000.0},
    {-1 / 121645100408832000.0, -1 / 6402373705728000.0},
    {1 / 51090942171709440000.0, 1 / 2432902008176640000.0},
};

/* `fused` says that the processor does it in one instruction. */
SSKIN_INLINE double multiply_add(double a, double b, double c, bool fused) {
    return fused ? fma(a, b, c) : a * b + c;
}

SSKIN_INLINE float multiply_add_float(float a, float b, float c, bool fused) {
    return fused ? fmaf(a, b, c) : a * b + c;
}

SSKIN_INLINE sine_pair sine_series(double x, int terms, bool fused) {
    const double square = x * x;
    double sine = TAYLOR[terms - 1].sine, cosine = TAYLOR[terms - 1].cosine;
#pragma GCC unroll 16
    for (int n = terms - 2; n >= 0; n--) {
        sine = multiply_add(sine, square, TAYLOR[n].sine, fused);
        cosine = multiply_add(cosine, square, TAYLOR[n].cosine, fused);
    }
    return (sine_pair){x * sine, cosine};
}

/* Within 5e-7 up to pi/2. */
SSKIN_INLINE rough_pair rough_series(float x, bool fused) {
    const float square = x * x;
    float sine = (float)TAYLOR[ROUGH_TERMS - 1].sine,
          cosine = (float)TAYLOR[ROUGH_TERMS - 1].cosine;
#pragma GCC unroll 8
    for (int n = ROUGH_TERMS - 2; n >= 0; n--) {
        sine = multiply_add_float(sine, square, (float)TAYLOR[n].sine, fused);
        cosine = multiply_add_float(cosine, square, (float)TAYLOR[n].cosine, fused);
    }
    return (rough_pair){x * sine, cosine};
}

/* For an angle from 0 to pi/2, given with pi/2 - angle. Both are exact to their own last digits. */
SSKIN_INLINE sine_pair sine_in_quadrant(double angle, double complement, bool fused) {
    const bool low = angle < complement;
    const sine_pair small = sine_series(low ? angle : complement, OCTANT_TERMS, fused);

    return (sine_pair){low ? small.sine : small.cosine, low ? small.cosine : small.sine};
}

/* The phase from contact until the arm is fully out, pi/2 - gamma, with no cancellation. */
SSKIN_INLINE double sskin_phase_left(double phase) {
    const double lost_by_rounding = 6.123233995736766e-17; /* pi/2 - M_PI_2 */
    return (M_PI_2 - phase) + lost_by_rounding;
}

#endif
