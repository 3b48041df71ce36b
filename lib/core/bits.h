/* The bits of a double. Those of values that are not negative rise with the value, and NaN comes
 * last. Compilers turn a loop that ORs them into vector code, but not one that tests and leaves. */
#ifndef SSKIN_CORE_BITS_H
#define SSKIN_CORE_BITS_H

#include <stdint.h>
#include <string.h>

static inline int64_t sskin_bits(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
