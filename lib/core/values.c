#include "core/values.h"

#include "core/cpu.h"
#include "core/number.h"
#include "core/work.h"

SSKIN_INLINE bool all_within(const double *values, size_t count, double limit) {
    int64_t signs = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        signs |= sskin_bits(limit) - sskin_bits(fabs(values[i]));
    return signs >= 0;
}

SSKIN_ON_EACH_PATH(bool, all_within, (const double *values, size_t count, double limit),
                   return all_within(values, count, limit));

bool sskin_all_within(const double *values, size_t count, double limit) {
    return all_within_on[sskin_cpu_path()](values, count, limit);
}

sskin_status sskin_check_values(const char *name, const double *values, size_t rows, size_t width,
                                double limit) {
    enum { BLOCK = 2048 }; /* only one with a NaN is read a second time */
    if (values == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is a null pointer", name);

    for (size_t first = 0, count = rows * width; first < count; first += BLOCK) {
        SSKIN_TRY(sskin_row_progress(first / BLOCK, count / BLOCK + 1, BLOCK));
        const size_t end = sskin_fewer(first + BLOCK, count);
        if (sskin_all_within(values + first, end - first, limit))
            continue;

        for (size_t i = first; i < end; i++)
            if (fabs(values[i]) > limit)
                return SSKIN_FAIL(
                    SSKIN_INVALID,
                    "%s is %s in row %zu, column %zu; allowed: -1e%.0f to 1e%.0f, or NaN if lost",
                    name, sskin_number(values[i]).text, i / width, i % width, log10(limit),
                    log10(limit));
    }
    return SSKIN_OK;
}

sskin_status sskin_check_flags(const double *inactive, size_t first, size_t end, size_t robots) {
    /* One test, since a branch on 0 or 1 could not be foreseen. */
    for (size_t i = first * robots; i < end * robots; i++)
        if (fabs(inactive[i] * (1 - inactive[i])) > 0)
            return SSKIN_FAIL(
                SSKIN_INVALID,
                "inactive is %s in row %zu, column %zu; allowed: 1, 0, or NaN if unknown",
                sskin_number(inactive[i]).text, i / robots, i % robots);
    return SSKIN_OK;
}
