#include "io/table/decimal.h"

#include "core/number.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DIGITS = 19, MAX_LENGTH = 400 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Appends a run of digits to `*digits`, two at a time, and returns its end. */
static const char *read_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; is_digit(text[0]) && is_digit(text[1]); text += 2)
        sum = sum * 100 + (uint64_t)(text[0] * 10 + text[1] - '0' * 11);
    if (is_digit(*text))
        sum = sum * 10 + (uint64_t)(*text++ - '0');
    *digits = sum;
    return text;
}

/* strtod takes several times as long as splitting the file does. Where the digits and the power of
 * ten are both exact, one division rounds correctly (Clinger, 1990). */
static bool divide_exactly(uint64_t digits, int places, double *value) {
    static const double power[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (places < 0 || places > 22)
        return false;
    if (FLT_EVAL_METHOD == 0 && digits <= UINT64_C(1) << DBL_MANT_DIG) {
        *value = (double)(int64_t)digits / power[places];
        return true;
    }
#if LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113
    /* Rounding twice can only go wrong if the first result is halfway between two doubles. */
    const long double quotient = (long double)digits / power[places];
    *value = (double)quotient;
    const long double mirrored = quotient + (quotient - *value);
    return quotient == *value || mirrored != (double)mirrored;
#else
    return false;
#endif
}

static bool convert_by_libc(const char *text, size_t length, double *value) {
    char copy[MAX_LENGTH];
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length + 1);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return sskin_number_parse(copy, value);
}

/* For more digits than 64 bits hold. Returns how many were dropped. */
static int keep_leading_digits(const char *text, const char *end, uint64_t *digits) {
    int significant = 0;
    *digits = 0;
    for (; text < end && significant < MAX_LENGTH; text++)
        if (is_digit(*text) && (significant > 0 || *text != '0') && ++significant <= MAX_DIGITS)
            *digits = *digits * 10 + (uint64_t)(*text - '0');
    return significant > MAX_DIGITS ? significant - MAX_DIGITS : 0;
}

/* Reads "e-12" to the end of the text; NULL if it is anything else. */
static const char *read_exponent(const char *text, int *exponent) {
    if (*text != 'e' && *text != 'E')
        return NULL;
    const int sign = *++text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    const char *first = text;
    for (*exponent = 0; is_digit(*text) && *exponent < 10000; text++)
        *exponent = *exponent * 10 + (*text - '0');
    *exponent *= sign;
    return text > first && *text == '\0' ? text : NULL;
}

bool sskin_decimal_parse(const char *text, sskin_decimal *number) {
    bool negative = *text == '-';
    text += negative | (*text == '+');
    if (*text == '\xE2' && !negative && strncmp(text, "\xE2\x88\x92", 3) == 0) { /* U+2212 */
        negative = true;
        text += 3;
    }
    uint64_t digits = 0;
    const char *end = read_digits(text, &digits);
    size_t count = (size_t)(end - text), places = 0;
    number->mark = '\0';
    if (*end == '.' || (*end == ',' && is_digit(end[1]))) {
        number->mark = *end++;
        const char *fraction = end;
        end = read_digits(fraction, &digits);
        places = (size_t)(end - fraction);
        count += places;
    }
    if (count == 0 || count >= MAX_LENGTH)
        return false;
    const bool overlong = count > MAX_DIGITS && count - strspn(text, "0.,") >= MAX_DIGITS;
    const int dropped = overlong ? keep_leading_digits(text, end, &digits) : 0;
    int exponent = 0;
    number->scientific = *end != '\0';
    if (number->scientific && !(end = read_exponent(end, &exponent)))
        return false;
    number->digits = digits;
    number->exponent = exponent - (int)places + dropped;
    double value;
    if ((dropped || !divide_exactly(digits, -number->exponent, &value)) &&
        !convert_by_libc(text, (size_t)(end - text), &value))
        return false;
    number->value = negative ? -value : value;
    return true;
}

bool sskin_is_decimal(const char *text) {
    sskin_decimal number;
    return sskin_decimal_parse(text, &number);
}
