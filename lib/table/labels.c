#include "table/labels.h"

#include "core/error.h"
#include "table/csv_text.h"

#include <math.h>

/* How far into a label we search, which bounds the work. */
enum { LONGEST_NAME = 24 };

static bool is_filler(char c) {
    return c == ' ' || c == '_' || c == '-';
}

static bool starts_list(sskin_span span, const char *names) {
    for (size_t i = 0; i < span.length; i++) {
        char c = span.text[i];
        if (is_filler(c))
            continue;
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
        names += is_filler(*names);
        if (c == '|' || c != *names++)
            return false;
    }
    return *names == '\0' || *names == '|';
}

int sskin_span_is(sskin_span span, const char *names) {
    int place = 1;
    for (; !starts_list(span, names); place++, names++)
        if ((names = strchr(names, '|')) == NULL)
            return 0;
    return place;
}

int sskin_text_is(const char *text, const char *names) {
    return sskin_span_is(sskin_span_of(text), names);
}

sskin_span sskin_span_cut(sskin_span *span) {
    size_t start = span->length;
    while (start > 0 && !is_filler(span->text[start - 1]) && span->text[start - 1] != '.')
        start--;
    const sskin_span word = {span->text + start, span->length - start};

    span->length = start - (start > 0);
    while (span->length > 0 && strchr(" \t\r\n", span->text[span->length - 1]) != NULL)
        span->length--;
    return word;
}

sskin_span sskin_counted(sskin_span name) {
    for (size_t split = 1; split < name.length && split < LONGEST_NAME; split++) {
        const sskin_span end = {name.text + split, name.length - split};
        if (sskin_span_is(end, "no|no.|nr|num|number|idx|index|#|n\u00B0"))
            return (sskin_span){name.text, split};
    }
    return sskin_span_of("");
}

bool sskin_span_holds(sskin_span span, const char *names) {
    for (size_t end = 1; end <= span.length && end <= LONGEST_NAME; end++)
        for (size_t start = 0; start < end; start++)
            if (sskin_span_is((sskin_span){span.text + start, end - start}, names))
                return true;
    return false;
}

/* The bracket that opens a unit at the end of `label`, or else the end. */
static const char *unit_bracket(const char *label) {
    const char *end = label + strlen(label), *bracket = NULL;
    if (end > label && end[-1] == ')')
        bracket = strrchr(label, '(');
    if (end > label && end[-1] == ']')
        bracket = strrchr(label, '[');
    return bracket != NULL ? bracket : end;
}

sskin_span sskin_label_name(const char *label) {
    label = sskin_csv_unguard(label);
    const char *end = unit_bracket(label);
    while (end > label && (end[-1] == ' ' || end[-1] == '_'))
        end--;
    return (sskin_span){label, (size_t)(end - label)};
}

sskin_span sskin_label_unit(const char *label) {
    const char *bracket = unit_bracket(label);
    if (*bracket == '\0')
        return sskin_span_of("");
    return (sskin_span){bracket + 1, strlen(bracket) - 2};
}

/* Micro is written both as its own sign and as the Greek letter. */
static const struct {
    sskin_dimension dimension;
    double factor;
    const char *names;
} units[] = {
    {SSKIN_LENGTH, 1, "m|meters|metres|meter|metre"},
    {SSKIN_LENGTH, 1e-2, "cm|centimeters|centimetres"},
    {SSKIN_LENGTH, 1e-3, "mm|millimeters|millimetres"},
    {SSKIN_LENGTH, 1e-6, "um|\u00B5m|\u03BCm|micron|microns"},
    {SSKIN_TIME, 1, "s|sec|secs|second|seconds"},
    {SSKIN_TIME, 1e-3, "ms|msec|milliseconds"},
    {SSKIN_TIME, 1e-6, "us|\u00B5s|\u03BCs|usec|microseconds"},
    {SSKIN_TIME, 1e-9, "ns|nsec|nanoseconds"},
    {SSKIN_TIME, 60, "min|minutes"},
    {SSKIN_MASS, 1, "kg"},
    {SSKIN_MASS, 1e-3, "g|grams"},
    {SSKIN_SPEED, 1, "m/s"},
    {SSKIN_SPEED, 1e-2, "cm/s"},
    {SSKIN_SPEED, 1e-3, "mm/s"},
    {SSKIN_SPEED, 1e-6, "um/s|\u00B5m/s|\u03BCm/s"},
    {SSKIN_ANGLE, 1, "rad|radians"},
    {SSKIN_ANGLE, M_PI / 180, "deg|degree|degrees|\u00B0"},
};

enum { UNIT_COUNT = sizeof units / sizeof *units };

double sskin_unit_factor(sskin_span unit, sskin_dimension dimension) {
    for (size_t i = 0; i < UNIT_COUNT; i++)
        if (units[i].dimension == dimension && sskin_span_is(unit, units[i].names))
            return units[i].factor;
    return 0;
}

bool sskin_is_unit(sskin_span text) {
    for (size_t i = 0; i < UNIT_COUNT; i++)
        if (sskin_span_is(text, units[i].names))
            return true;
    return sskin_span_is(text, SSKIN_PIXELS);
}

sskin_span sskin_cut_unit(sskin_span *name) {
    sskin_span rest = *name;
    const sskin_span word = sskin_span_cut(&rest);
    if (rest.length == 0 || !sskin_is_unit(word) || sskin_span_is(word, "min")) /* as in x_min */
        return sskin_span_of("");

    *name = rest;
    return word;
}

sskin_span sskin_unit_in(const char *label) {
    sskin_span name = sskin_label_name(label), unit = sskin_label_unit(label);
    return unit.length > 0 ? unit : sskin_cut_unit(&name);
}

void sskin_list_units(sskin_dimension dimension) {
    for (size_t i = 0, listed = 0; i < UNIT_COUNT; i++)
        if (units[i].dimension == dimension)
            sskin_set_error("%s%s %.*s", sskin_last_error(), listed++ > 0 ? "," : "",
                            (int)strcspn(units[i].names, "|"), units[i].names);
}
