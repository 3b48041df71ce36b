#include "core/parameters.h"

#include "core/error.h"
#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void append_item(char *list, size_t size, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", item);
}

/* 1e+12 reads better than its digits. */
static sskin_number_text bound_text(double bound) {
    sskin_number_text number = sskin_number(bound);
    if (bound >= 1e6 && strspn(number.text + 1, "0") == strlen(number.text + 1))
        snprintf(number.text, sizeof number.text, "%.0e", bound);
    return number;
}

sskin_status sskin_parameter_range(const sskin_parameter *parameter, char *text, size_t size) {
    SSKIN_REQUIRE(parameter);
    SSKIN_REQUIRE(text);
    if (size == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "size is 0; the text needs at least 1 byte");
    text[0] = '\0';
    if (parameter->choices != NULL) {
        for (const char *const *choice = parameter->choices; *choice != NULL; choice++)
            append_item(text, size, *choice);
        return SSKIN_OK;
    }
    const unsigned flags = parameter->flags;
    snprintf(text, size, "%s%c%s, %s%c", flags & SSKIN_INTEGER ? "whole numbers in " : "",
             flags & SSKIN_OPEN_MIN || isinf(parameter->min) ? '(' : '[',
             bound_text(parameter->min).text, bound_text(parameter->max).text,
             flags & SSKIN_OPEN_MAX || isinf(parameter->max) ? ')' : ']');
    return SSKIN_OK;
}

static sskin_status refuse(const sskin_parameter *parameter, const char *quote, const char *given) {
    char range[256];
    sskin_parameter_range(parameter, range, sizeof range);
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s%.80s%s; allowed: %s%s%s", parameter->name, quote,
                      given, quote, range, parameter->unit[0] ? " " : "", parameter->unit);
}

sskin_status sskin_parameter_check(const sskin_parameter *parameter, double value) {
    const unsigned flags = parameter->flags;
    const bool above = flags & SSKIN_OPEN_MIN ? value > parameter->min : value >= parameter->min;
    const bool below = flags & SSKIN_OPEN_MAX ? value < parameter->max : value <= parameter->max;
    const bool whole_only = flags & SSKIN_INTEGER || parameter->choices != NULL;
    if (isfinite(value) && above && below && (!whole_only || value == floor(value)))
        return SSKIN_OK;
    return refuse(parameter, "", sskin_number(value).text);
}

sskin_status sskin_parameter_parse(const sskin_parameter *parameter, const char *text,
                                   double *value) {
    SSKIN_REQUIRE(parameter);
    SSKIN_REQUIRE(text);
    SSKIN_REQUIRE(value);
    for (size_t i = 0; parameter->choices != NULL && parameter->choices[i] != NULL; i++)
        if (strcmp(parameter->choices[i], text) == 0) {
            *value = (double)i;
            return SSKIN_OK;
        }
    double parsed = 0;
    if (parameter->choices != NULL)
        return refuse(parameter, "'", text);
    if (!sskin_number_parse(text, &parsed))
        return SSKIN_FAIL(SSKIN_INVALID, "%s is '%.80s'; it must be a plain number, such as %s",
                          parameter->name, text, sskin_number(parameter->default_value).text);
    SSKIN_TRY(sskin_parameter_check(parameter, parsed));
    *value = parsed;
    return SSKIN_OK;
}

const sskin_parameter *sskin_parameters_row(const sskin_parameter_table *table, size_t index) {
    return index < table->count ? &table->rows[index] : NULL;
}

void sskin_parameters_reset(const sskin_parameter_table *table, double *values) {
    for (size_t i = 0; i < table->count; i++)
        values[i] = table->rows[i].default_value;
}

sskin_status sskin_parameters_find(const sskin_parameter_table *table, const char *name,
                                   size_t *index) {
    SSKIN_REQUIRE(name);
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->rows[i].name, name) == 0) {
            *index = i;
            return SSKIN_OK;
        }
    char names[SSKIN_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < table->count; i++)
        append_item(names, sizeof names, table->rows[i].name);
    return SSKIN_FAIL(SSKIN_UNKNOWN_NAME, "the %s has no parameter '%.80s'; it has: %s",
                      table->owner, name, names);
}

sskin_status sskin_find_name(const char *kind, const char *(*name_at)(size_t), const char *name,
                             size_t length, size_t *index) {
    for (*index = 0; name_at(*index) != NULL; ++*index)
        if (strncmp(name_at(*index), name, length) == 0 && name_at(*index)[length] == '\0')
            return SSKIN_OK;

    char names[SSKIN_MESSAGE_SIZE] = "";
    for (size_t i = 0; name_at(i) != NULL; i++)
        append_item(names, sizeof names, name_at(i));
    return SSKIN_FAIL(SSKIN_UNKNOWN_NAME, "there is no %s '%.80s'; there are: %s", kind, name,
                      names);
}

sskin_status sskin_parameters_set(const sskin_parameter_table *table, double *values,
                                  const char *name, double value) {
    size_t index = 0;
    SSKIN_TRY(sskin_parameters_find(table, name, &index));
    SSKIN_TRY(sskin_parameter_check(&table->rows[index], value));
    values[index] = value;
    return SSKIN_OK;
}

sskin_status sskin_parameters_get(const sskin_parameter_table *table, const double *values,
                                  const char *name, double *value) {
    SSKIN_REQUIRE(value);
    size_t index = 0;
    SSKIN_TRY(sskin_parameters_find(table, name, &index));
    *value = values[index];
    return SSKIN_OK;
}
