/* Numbers as text, whatever the host's locale. */
#ifndef SSKIN_CORE_NUMBER_H
#define SSKIN_CORE_NUMBER_H

#include <sskin/core.h>

#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Between these two, this thread's printf uses the C locale. */
locale_t sskin_locale_enter(void);
void sskin_locale_leave(locale_t host);

/* vsnprintf, with decimal points whatever the host's locale. */
void sskin_vformat(char *text, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* True if all of `text`, but for white space around it, is a number that a double can hold. NaN and
 * infinity are. */
bool sskin_number_parse(const char *text, double *value);

typedef struct {
    char text[SSKIN_NUMBER_SIZE];
} sskin_number_text;

/* sskin_number_format for use in an expression: sskin_number(0.1).text. */
sskin_number_text sskin_number(double value);

/* std::to_chars: writes the fewest digits that read back as `value`, and returns their end. */
char *sskin_to_chars(char *first, char *last, double value, bool scientific);

/* std::from_chars: true if the whole range is a number. It takes no "+" and no spaces. */
bool sskin_from_chars(const char *first, const char *last, double *value);

#ifdef __cplusplus
}
#endif
#endif
