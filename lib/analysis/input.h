/* Checks on the arrays that the measures are given. */
#ifndef SSKIN_ANALYSIS_INPUT_H
#define SSKIN_ANALYSIS_INPUT_H

#include "analysis/clocked.h"
#include "core/error.h"
#include "core/sort.h"
#include "core/work.h"

#include <math.h>
#include <stdbool.h>

/* Sums of fourth powers of smaller values cannot overflow. */
#define SSKIN_LARGEST 1e60

/* At least one frame and one robot, and few enough that no size overflows. */
sskin_status sskin_check_shape(size_t frames, size_t robots);

/* Checks the shape, and reads the clock of `time` for the caller to release. */
sskin_status sskin_check_clock(const double *time, size_t frames, size_t robots,
                               sskin_clock *clock);

/* `rows` rows of `width` values, each NaN or within SSKIN_LARGEST. */
sskin_status sskin_check_samples(const char *name, const double *values, size_t rows, size_t width);

sskin_status sskin_check_flags(const double *inactive, size_t frames, size_t robots);

/* From `min` to `max`, with the ends. */
sskin_status sskin_check_between(const char *name, double value, double min, double max);

sskin_status sskin_check_stride(size_t stride);

static inline bool sskin_is_lost(const double point[2]) {
    return isnan(point[0]) || isnan(point[1]);
}

static inline bool sskin_all_known(const double *flags, size_t robots) {
    for (size_t i = 0; i < robots; i++)
        if (isnan(flags[i]))
            return false;
    return true;
}

/* True if the flags of one row hold until a later one. */
static inline bool sskin_flags_hold(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_frames(clock, from, to) <= SSKIN_HELD_FRAMES + 1;
}

/* Reports progress now and then from a loop whose every turn handles `width` values. */
static inline sskin_status sskin_row_progress(size_t row, size_t rows, size_t width) {
    const bool due = ((row + 1) * width & 0xFFFF) < width;
    return due ? sskin_progress((double)row / (double)rows) : SSKIN_OK;
}

#endif
