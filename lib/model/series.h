/* Sines and cosines as polynomials, which the compiler can vectorise, unlike calls to libm. */
#ifndef SSKIN_MODEL_SERIES_H
#define SSKIN_MODEL_SERIES_H

#include "core/cpu.h"

#include <math.h>
#include <stdbool.h>

enum { EXACT_TERMS = 9, ROUGH_TERMS = 5 };

typedef struct {
    double sine, cosine;
} sine_pair;

typedef struct {
    float sine, cosine;
} rough_pair;

/* The coefficients of sin(x) / x and of cos(x) in x^2, for |x| <= pi/2. After the 1 they are those
 * of Chebyshev interpolation, which needs two terms fewer than Taylor's series. */
static const sine_pair EXACT[EXACT_TERMS] = {
    {1, 1},
    {-0.16666666666666666, -0.5},
    {0.008333333333333316, 0.04166666666666634},
    {-0.00019841269841254974, -0.0013888888888860709},
    {2.7557319219163234e-06, 2.4801587292446213e-05},
    {-2.5052107616996182e-08, -2.755731776732053e-07},
    {1.6058977312464087e-10, 2.0876630867422994e-09},
    {-7.643970296798572e-13, -1.1464689885720029e-11},
    {2.7314447669863995e-15, 4.6276759850181716e-14},
};

static const rough_pair ROUGH[ROUGH_TERMS] = {
    {1, 1},
    {-0.16666666F, -0.499999923F},
    {0.00833324214F, 0.0416656692F},
    {-0.000198227395F, -0.00138686108F},
    {2.63475639e-06F, 2.34760866e-05F},
};

/* Defines a function that runs `statement`, as compiled for the processor's vector path. */
#define VECTORISED(name, parameters, arguments, statement)                                         \
    SSKIN_ON_EACH_PATH(void, name, parameters, statement);                                         \
    void name parameters {                                                                         \
        name##_on[sskin_cpu_path()] arguments;                                                     \
    }

/* In such a statement: whether the path multiplies and adds in one instruction. */
#ifdef FP_FAST_FMA
#define FUSED true
#else
#define FUSED ((int)path != SSKIN_PORTABLE)
#endif

/* `fused` says that the processor does it in one instruction. */
SSKIN_INLINE double multiply_add(double a, double b, double c, bool fused) {
    return fused ? fma(a, b, c) : a * b + c;
}

SSKIN_INLINE float multiply_add_float(float a, float b, float c, bool fused) {
    return fused ? fmaf(a, b, c) : a * b + c;
}

/* Exact to rounding. */
SSKIN_INLINE sine_pair sine_series(double x, bool fused) {
    const double square = x * x;
    sine_pair sum = EXACT[EXACT_TERMS - 1];
#pragma GCC unroll 8
    for (int n = EXACT_TERMS - 2; n >= 0; n--) {
        sum.sine = multiply_add(sum.sine, square, EXACT[n].sine, fused);
        sum.cosine = multiply_add(sum.cosine, square, EXACT[n].cosine, fused);
    }
    return (sine_pair){x * sum.sine, sum.cosine};
}

/* Within 5e-7. */
SSKIN_INLINE rough_pair rough_series(float x, bool fused) {
    const float square = x * x;
    float sine = ROUGH[ROUGH_TERMS - 1].sine, cosine = ROUGH[ROUGH_TERMS - 1].cosine;
#pragma GCC unroll 8
    for (int n = ROUGH_TERMS - 2; n >= 0; n--) {
        sine = multiply_add_float(sine, square, ROUGH[n].sine, fused);
        cosine = multiply_add_float(cosine, square, ROUGH[n].cosine, fused);
    }
    return (rough_pair){x * sine, cosine};
}

/* For an angle from 0 to pi/2, given with pi/2 - angle. Both are exact to their own last digits. */
SSKIN_INLINE sine_pair sine_in_quadrant(double angle, double complement, bool fused) {
    const bool low = angle < complement;
    const sine_pair small = sine_series(low ? angle : complement, fused);

    return (sine_pair){low ? small.sine : small.cosine, low ? small.cosine : small.sine};
}

/* The phase from contact until the arm is fully out, pi/2 - gamma, with no cancellation. */
SSKIN_INLINE double sskin_phase_left(double phase) {
    const double lost_by_rounding = 6.123233995736766e-17; /* pi/2 - M_PI_2 */
    return (M_PI_2 - phase) + lost_by_rounding;
}

#endif
