/* Checks on what the measures are given. */
#ifndef SSKIN_ANALYSIS_INPUT_H
#define SSKIN_ANALYSIS_INPUT_H

#include "core/clock.h"
#include "core/number.h"
#include "core/values.h"
#include "core/work.h"

#include <sskin/analysis.h>

/* Sums of fourth powers of smaller values cannot overflow. */
#define SSKIN_LARGEST 1e60

/* Lengths of time within this share of each other are the same, whatever their last bits. */
#define SSKIN_SAME_TIME 1e-9

/* At least one frame and one robot, and few enough that rows can be counted in 32 bits. */
static inline sskin_status sskin_check_shape(size_t frames, size_t robots) {
    if (frames == 0 || robots == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "there are 0 %s; at least 1 is needed",
                          frames == 0 ? "samples" : "robots");

    if ((double)frames * (double)robots > 1e9)
        return SSKIN_FAIL(SSKIN_LIMIT, "there are %zu x %zu samples; the limit is 1e9", frames,
                          robots);
    return SSKIN_OK;
}

/* Checks the shape, and declares `clock`, that of `time`, until the block is left. */
#define SSKIN_READ_CLOCK(time, frames, robots)                                                     \
    SSKIN_RELEASED_BY(sskin_clock_release) sskin_clock clock = {0};                                \
    SSKIN_TRY(sskin_check_shape(frames, robots));                                                  \
    SSKIN_TRY(sskin_clock_read(time, frames, &clock))

static inline sskin_status sskin_check_samples(const char *name, const double *values, size_t rows,
                                               size_t width) {
    return sskin_check_values(name, values, rows, width, SSKIN_LARGEST);
}

/* From `min` to `max`, with the ends. */
static inline sskin_status sskin_check_between(const char *name, double value, double min,
                                               double max) {
    if (value >= min && value <= max)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s; allowed: %s to %s", name, sskin_number(value).text,
                      sskin_number(min).text, sskin_number(max).text);
}

static inline sskin_status sskin_check_stride(size_t stride) {
    if (stride == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "stride is 0; it must be at least 1");
    return SSKIN_OK;
}

#endif
