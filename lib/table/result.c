#include "table/result.h"

#include "core/error.h"
#include "core/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exactly one of `numbers` and `texts` is set. */
typedef struct {
    char *name;
    char *unit;
    double *numbers;
    char **texts;
} column;

struct sskin_columns {
    size_t rows;
    size_t count;
    column *items;
    size_t warning_count;
    char **warnings;
};

/* Stands in every row of texts that was never set. */
static char blank[] = "";

sskin_status sskin_columns_new(size_t rows, sskin_columns **columns) {
    *columns = calloc(1, sizeof **columns);
    if (*columns == NULL)
        return SSKIN_OUT_OF_MEMORY();

    (*columns)->rows = rows;
    return SSKIN_OK;
}

static void free_text(char *text) {
    if (text != blank)
        free(text);
}

void sskin_columns_free(sskin_columns *columns) {
    if (columns == NULL)
        return;

    for (size_t i = 0; i < columns->count; i++) {
        const column *item = &columns->items[i];
        for (size_t row = 0; item->texts != NULL && row < columns->rows; row++)
            free_text(item->texts[row]);
        free(item->texts);
        free(item->numbers);
        free(item->unit);
        free(item->name);
    }
    free(columns->items);

    for (size_t i = 0; i < columns->warning_count; i++)
        free(columns->warnings[i]);
    free(columns->warnings);
    free(columns);
}

static column *find(const sskin_columns *columns, const char *name) {
    if (columns == NULL || name == NULL)
        return NULL;

    for (size_t i = 0; i < columns->count; i++)
        if (strcmp(columns->items[i].name, name) == 0)
            return &columns->items[i];
    return NULL;
}

/* Takes over the array of `added`, even on failure. */
static sskin_status append(sskin_columns *columns, const char *name, const char *unit,
                           column added) {
    added.name = strdup(name);
    added.unit = strdup(unit);
    column *items = realloc(columns->items, (columns->count + 1) * sizeof *items);
    if (items != NULL)
        columns->items = items;

    if (items == NULL || added.name == NULL || added.unit == NULL) {
        free(added.name);
        free(added.unit);
        free(added.numbers);
        free(added.texts);
        return SSKIN_OUT_OF_MEMORY();
    }

    items[columns->count++] = added;
    return SSKIN_OK;
}

sskin_status sskin_columns_add(sskin_columns *columns, const char *name, const char *unit,
                               double **numbers) {
    double *values = calloc(columns->rows + 1, sizeof *values);
    if (values == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t row = 0; row < columns->rows; row++)
        values[row] = NAN;

    SSKIN_TRY(append(columns, name, unit, (column){.numbers = values}));
    *numbers = values;
    return SSKIN_OK;
}

static sskin_status add_texts(sskin_columns *columns, const char *name) {
    char **texts = calloc(columns->rows + 1, sizeof *texts);
    if (texts == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t row = 0; row < columns->rows; row++)
        texts[row] = blank;

    return append(columns, name, "", (column){.texts = texts});
}

sskin_status sskin_columns_set_text(sskin_columns *columns, const char *name, size_t row,
                                    const char *text) {
    if (find(columns, name) == NULL)
        SSKIN_TRY(add_texts(columns, name));

    const column *item = find(columns, name);
    if (item == NULL || item->texts == NULL || row >= columns->rows)
        return SSKIN_FAIL(SSKIN_INVALID, "the column '%.80s' has no text in row %zu", name, row);

    char *copy = strdup(text);
    if (copy == NULL)
        return SSKIN_OUT_OF_MEMORY();
    free_text(item->texts[row]);
    item->texts[row] = copy;
    return SSKIN_OK;
}

sskin_status sskin_columns_warn(sskin_columns *columns, const char *format, ...) {
    char message[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(message, sizeof message, format, arguments);
    va_end(arguments);

    char **warnings = realloc(columns->warnings, (columns->warning_count + 1) * sizeof *warnings);
    if (warnings == NULL)
        return SSKIN_OUT_OF_MEMORY();
    columns->warnings = warnings;

    warnings[columns->warning_count] = strdup(message);
    if (warnings[columns->warning_count] == NULL)
        return SSKIN_OUT_OF_MEMORY();
    columns->warning_count++;
    return SSKIN_OK;
}

size_t sskin_columns_rows(const sskin_columns *columns) {
    return columns ? columns->rows : 0;
}

const char *sskin_columns_name(const sskin_columns *columns, size_t index) {
    if (columns == NULL || index >= columns->count)
        return NULL;
    return columns->items[index].name;
}

const char *sskin_columns_unit(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    return item ? item->unit : NULL;
}

const double *sskin_columns_numbers(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    if (item != NULL && item->numbers != NULL)
        return item->numbers;

    sskin_set_error("the result has no column of numbers named '%.80s'", name ? name : "");
    return NULL;
}

const char *const *sskin_columns_texts(const sskin_columns *columns, const char *name) {
    const column *item = find(columns, name);
    if (item != NULL && item->texts != NULL)
        return (const char *const *)item->texts;

    sskin_set_error("the result has no column of texts named '%.80s'", name ? name : "");
    return NULL;
}

const char *sskin_columns_warning(const sskin_columns *columns, size_t index) {
    if (columns == NULL || index >= columns->warning_count)
        return NULL;
    return columns->warnings[index];
}
