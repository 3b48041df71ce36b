#include "core/number.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static locale_t c_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t sskin_locale_enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

void sskin_locale_leave(locale_t host) {
    uselocale(host);
}

void sskin_vformat(char *text, size_t size, const char *format, va_list arguments) {
    const locale_t host = sskin_locale_enter();
    vsnprintf(text, size, format, arguments);
    sskin_locale_leave(host);
}

/* from_chars refuses a number that is too small for a double, such as 1e-400. It rounds to 0. */
static bool parse_tiny(const char *text, const char *end, double *value) {
    if (strspn(text, "0123456789.-eE") != (size_t)(end - text))
        return false;

    char *stop = NULL;
    const locale_t host = sskin_locale_enter();
    *value = strtod(text, &stop);
    sskin_locale_leave(host);
    return stop == end && stop > text && fabs(*value) < 1;
}

bool sskin_number_parse(const char *text, double *value) {
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    if (text[0] == '+' && text[1] != '-')
        text++;

    const char *end = text + strcspn(text, spaces);
    double parsed;
    if (end[strspn(end, spaces)] != '\0' ||
        !(sskin_from_chars(text, end, &parsed) || parse_tiny(text, end, &parsed)))
        return false;

    *value = parsed;
    return true;
}

/* Trackers give few decimals, and to_chars is slowest on those: it finds 17 digits and strips them
 * one by one. No two decimals of up to 15 digits share a double, so one that gives `size` back is
 * what to_chars would print. Returns the end of the text, or NULL if there is no such decimal. */
static char *format_few_decimals(double size, char *text) {
    const uint64_t billion = 1000000000;
    const uint64_t scaled = size < 1e6 ? (uint64_t)(int64_t)(size * 1e9 + 0.5) : 0;
    if ((double)(int64_t)scaled / 1e9 != size)
        return NULL;

    uint32_t whole = (uint32_t)(scaled / billion);
    char *end = text + 1;
    for (uint32_t rest = whole; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > text; whole /= 10)
        *--digit = (char)('0' + whole % 10);

    uint64_t fraction = scaled % billion;
    if (fraction > 0)
        *end++ = '.';
    for (; fraction > 0; fraction = 10 * fraction % billion)
        *end++ = (char)('0' + fraction / (billion / 10));
    return end;
}

size_t sskin_number_format(double value, char text[SSKIN_NUMBER_SIZE]) {
    if (isnan(value))
        value = fabs(value); /* never "-nan" */

    /* An exponent stands where "%.15g" has one, so that a count of 100000 is not 1e+05. */
    const bool scientific = value != 0 && (fabs(value) < 1e-4 || fabs(value) >= 1e15);
    *text = '-';
    char *end = scientific ? NULL : format_few_decimals(fabs(value), text + (signbit(value) != 0));
    if (end == NULL)
        end = sskin_to_chars(text, text + SSKIN_NUMBER_SIZE - 1, value, scientific);

    *end = '\0';
    return (size_t)(end - text);
}

sskin_number_text sskin_number(double value) {
    sskin_number_text number;
    sskin_number_format(value, number.text);
    return number;
}
