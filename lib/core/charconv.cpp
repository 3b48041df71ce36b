// The standard library's conversions of a double, for C. They are exact, and know no locale.
#include "core/number.h"

#include <charconv>

char *sskin_to_chars(char *first, char *last, double value, bool scientific) {
    const auto format = scientific ? std::chars_format::scientific : std::chars_format::fixed;
    return std::to_chars(first, last, value, format).ptr;
}

bool sskin_from_chars(const char *first, const char *last, double *value) {
    const auto result = std::from_chars(first, last, *value);
    return result.ec == std::errc() && result.ptr == last;
}
