#include "analysis/input.h"

#include "core/bits.h"
#include "core/cpu.h"
#include "core/number.h"

/* Rows are counted in 32 bits, here and there. */
#define MAX_SAMPLES 1e9

sskin_status sskin_check_shape(size_t frames, size_t robots) {
    if (frames == 0 || robots == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "there are 0 %s; at least 1 is needed",
                          frames == 0 ? "samples" : "robots");

    if ((double)frames * (double)robots > MAX_SAMPLES)
        return SSKIN_FAIL(SSKIN_LIMIT, "there are %zu x %zu samples; the limit is 1e9", frames,
                          robots);
    return SSKIN_OK;
}

sskin_status sskin_check_clock(const double *time, size_t frames, size_t robots,
                               sskin_clock *clock) {
    SSKIN_TRY(sskin_check_shape(frames, robots));
    return sskin_clock_read(time, frames, clock);
}

/* True if a value is too large. Some processors may say so of a NaN too. */
SSKIN_INLINE bool seems_too_large(const double *values, size_t count) {
    int64_t signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |= sskin_bits(SSKIN_LARGEST - fabs(values[i]));
    return signs < 0;
}

SSKIN_ON_EACH_PATH(bool, seems_too_large, (const double *values, size_t count),
                   return seems_too_large(values, count));

sskin_status sskin_check_samples(const char *name, const double *values, size_t rows,
                                 size_t width) {
    if (values == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is a null pointer", name);

    const size_t count = rows * width;
    const bool suspect = seems_too_large_on[sskin_cpu_path()](values, count);

    for (size_t i = 0; suspect && i < count; i++)
        if (fabs(values[i]) > SSKIN_LARGEST)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is %s in row %zu; allowed: -1e60 to 1e60, or NaN if lost", name,
                              sskin_number(values[i]).text, i / width);
    return sskin_progress(0);
}

sskin_status sskin_check_flags(const double *inactive, size_t row, size_t robots) {
    for (size_t robot = 0; robot < robots; robot++) {
        const double flag = inactive[row * robots + robot];

        /* One test, since a branch on 0 or 1 could not be foreseen. */
        if (fabs(flag * (1 - flag)) > 0)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "inactive is %s in row %zu; allowed: 1, 0, or NaN if unknown",
                              sskin_number(flag).text, row);
    }
    return SSKIN_OK;
}

sskin_status sskin_check_between(const char *name, double value, double min, double max) {
    if (value >= min && value <= max)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s; allowed: %s to %s", name, sskin_number(value).text,
                      sskin_number(min).text, sskin_number(max).text);
}

sskin_status sskin_check_stride(size_t stride) {
    if (stride == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "stride is 0; it must be at least 1");
    return SSKIN_OK;
}
