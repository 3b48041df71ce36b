/* A series of observables, and its checks. */
#ifndef SSKIN_SEGMENT_SERIES_H
#define SSKIN_SEGMENT_SERIES_H

#include "core/values.h"
#include "core/work.h"

enum { SSKIN_MAX_WIDTH = 1024, SSKIN_MAX_NUMBERS = 1 << 30 };

/* Sums of squares of such values cannot overflow. */
#define SSKIN_MAX_VALUE 1e100

/* In a smaller sum of squares, some may have underflowed. */
#define SSKIN_SMALLEST_SQUARES 1e-250

typedef struct {
    const double *psi;
    size_t samples, width;
} sskin_series;

/* An array of rows * columns numbers is within the limit. */
sskin_status sskin_check_array(const char *name, size_t rows, size_t columns);

/* The array is there, and its shape is allowed. */
sskin_status sskin_check_series_shape(const char *name, const double *values, size_t samples,
                                      size_t width);

/* That, and each value is NaN or within the limit. */
sskin_status sskin_check_series(const char *name, const double *values, size_t samples,
                                size_t width);

static inline bool sskin_any_lost(const double *values, size_t count) {
    return !sskin_all_within(values, count, INFINITY);
}

/* NaN is not. */
static inline bool sskin_all_bounded(const double *values, size_t count) {
    return sskin_all_within(values, count, SSKIN_MAX_VALUE);
}

/* By BLAS, if they are long enough for that to pay. */
double sskin_quick_dot(const double *a, const double *b, size_t count);

/* The Euclidean length of values that are within the limit. */
double sskin_norm(const double *values, size_t count);

static inline void sskin_mark_lost(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
}

static inline const double *sskin_series_row(const sskin_series *series, size_t sample) {
    return series->psi + sample * series->width;
}

/* True if none of `count` samples from `first` on is lost. */
static inline bool sskin_series_whole(const sskin_series *series, size_t first, size_t count) {
    return !sskin_any_lost(sskin_series_row(series, first), count * series->width);
}

#endif
