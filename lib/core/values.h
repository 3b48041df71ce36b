/* Checks on arrays of samples, in which a lost one is NaN. */
#ifndef SSKIN_CORE_VALUES_H
#define SSKIN_CORE_VALUES_H

#include "core/memory.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The bits of a double. Those of values that are not negative rise with the value, and NaN comes
 * last. Compilers turn a loop that ORs them into vector code, but not one that tests and leaves. */
static inline int64_t sskin_bits(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool sskin_is_lost(const double point[2]) {
    return isunordered(point[0], point[1]);
}

/* True if all are within +-limit, which NaN is not. */
bool sskin_all_within(const double *values, size_t count, double limit);

/* `rows` rows of `width` values, each NaN or within +-limit, which is a power of ten. */
sskin_status sskin_check_values(const char *name, const double *values, size_t rows, size_t width,
                                double limit);

/* The flags in rows `first` to `end - 1` are each 0, 1 or NaN. */
sskin_status sskin_check_flags(const double *inactive, size_t first, size_t end, size_t robots);

#endif
