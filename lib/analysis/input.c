#include "analysis/input.h"

#include "core/number.h"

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

sskin_status sskin_check_samples(const char *name, const double *values, size_t rows,
                                 size_t width) {
    if (values == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is a null pointer", name);
    for (size_t i = 0; i < rows * width; i++)
        if (fabs(values[i]) > SSKIN_LARGEST)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is %s in row %zu; allowed: -1e60 to 1e60, or NaN if lost", name,
                              sskin_number(values[i]).text, i / width);
    return sskin_progress(0);
}

sskin_status sskin_check_flags(const double *inactive, size_t frames, size_t robots) {
    SSKIN_REQUIRE(inactive);
    for (size_t i = 0; i < frames * robots; i++)
        if (inactive[i] != 0 && inactive[i] != 1 && !isnan(inactive[i]))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "inactive is %s in row %zu; allowed: 1, 0, or NaN if unknown",
                              sskin_number(inactive[i]).text, i / robots);
    return SSKIN_OK;
}

sskin_status sskin_check_between(const char *name, double value, double min, double max) {
    if (value >= min && value <= max)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s; allowed: %s to %s", name, sskin_number(value).text,
                      sskin_number(min).text, sskin_number(max).text);
}

sskin_status sskin_check_stride(size_t stride) {
    return stride > 0 ? SSKIN_OK : SSKIN_FAIL(SSKIN_INVALID, "stride is 0; it must be at least 1");
}
