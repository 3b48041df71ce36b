#include "core/number.h"

#include <math.h>
#include <pthread.h>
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

bool sskin_number_parse(const char *text, double *value) {
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    if (text[0] == '+' && text[1] != '-')
        text++;

    const char *end = text + strcspn(text, spaces);
    double parsed;
    if (end[strspn(end, spaces)] != '\0' || !sskin_from_chars(text, end, &parsed))
        return false;

    *value = parsed;
    return true;
}

size_t sskin_number_format(double value, char text[SSKIN_NUMBER_SIZE]) {
    if (isnan(value))
        value = fabs(value); /* never "-nan" */

    /* An exponent stands where "%.15g" has one, so that a count of 100000 is not 1e+05. */
    const bool scientific = value != 0 && (fabs(value) < 1e-4 || fabs(value) >= 1e15);
    char *end = sskin_to_chars(text, text + SSKIN_NUMBER_SIZE - 1, value, scientific);
    *end = '\0';
    return (size_t)(end - text);
}

sskin_number_text sskin_number(double value) {
    sskin_number_text number;
    sskin_number_format(value, number.text);
    return number;
}
