/* Checks on the arrays that the measures are given. */
#ifndef SSKIN_ANALYSIS_INPUT_H
#define SSKIN_ANALYSIS_INPUT_H

#include "analysis/analysis.h"
#include "core/memory.h"
#include "core/work.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Sums of fourth powers of smaller values cannot overflow. */
#define SSKIN_LARGEST 1e60

/* Lengths of time within this share of each other are the same, whatever their last bits. */
#define SSKIN_SAME_TIME 1e-9

/* At least one frame and one robot, and few enough that no size overflows. */
sskin_status sskin_check_shape(size_t frames, size_t robots);

/* Checks the shape, and reads the clock of `time` for the caller to release. */
sskin_status sskin_check_clock(const double *time, size_t frames, size_t robots,
                               sskin_clock *clock);

/* `rows` rows of `width` values, each NaN or within SSKIN_LARGEST. */
sskin_status sskin_check_samples(const char *name, const double *values, size_t rows, size_t width);

/* The same for one row of flags, each 0, 1 or NaN. */
sskin_status sskin_check_flags(const double *inactive, size_t row, size_t robots);

/* From `min` to `max`, with the ends. */
sskin_status sskin_check_between(const char *name, double value, double min, double max);

sskin_status sskin_check_stride(size_t stride);

static inline bool sskin_is_lost(const double point[2]) {
    return isunordered(point[0], point[1]);
}

#endif
