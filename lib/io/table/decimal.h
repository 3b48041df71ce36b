/* Numbers as they stand in tables, with a decimal point or comma. */
#ifndef SSKIN_IO_DECIMAL_H
#define SSKIN_IO_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double value;    /* correctly rounded; infinite if it is too large */
    uint64_t digits; /* the first 19 significant digits: |value| = digits * 10^exponent */
    int exponent;
    char mark;       /* '.', ',' or 0 */
    bool scientific; /* it is written with an exponent */
} sskin_decimal;

/* True if all of `text` is such a number. "nan" and "inf" are not. */
bool sskin_decimal_parse(const char *text, sskin_decimal *number);

bool sskin_is_decimal(const char *text);

#endif
