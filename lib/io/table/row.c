#include "core/error.h"
#include "io/table/decimal.h"
#include "io/table/rows.h"

#include <stdlib.h>
#include <string.h>

size_t sskin_row_filled(const sskin_row *row) {
    size_t count = row->count;
    while (count > 0 && *sskin_row_cell(row, count - 1) == '\0')
        count--;
    return count;
}

size_t sskin_row_numbers(const sskin_row *row) {
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += sskin_is_decimal(sskin_row_cell(row, i));
    return numbers;
}

sskin_status sskin_row_reserve(sskin_row *row, size_t length) {
    if (row->used + length + 1 < row->capacity)
        return SSKIN_OK;
    const size_t capacity = 2 * (row->used + length + 1);
    char *text = realloc(row->text, capacity);
    if (!text)
        return SSKIN_OUT_OF_MEMORY();
    row->text = text;
    uint32_t *start = realloc(row->start, capacity * sizeof *start);
    if (!start)
        return SSKIN_OUT_OF_MEMORY();
    row->start = start;
    row->capacity = capacity;
    return SSKIN_OK;
}

void sskin_row_append(sskin_row *row, const char *text, size_t length) {
    char *cell = row->text + row->used;
    row->start[row->count++] = (uint32_t)row->used;
    row->used += length + 1;
    memcpy(cell, text, length);
    cell[length] = '\0';
}

sskin_status sskin_row_copy(const sskin_row *row, sskin_row *copy) {
    copy->count = copy->used = 0;
    SSKIN_TRY(sskin_row_reserve(copy, row->used));
    for (size_t i = 0; i < row->count; i++)
        sskin_row_append(copy, sskin_row_cell(row, i), strlen(sskin_row_cell(row, i)));
    copy->line = row->line;
    copy->terminated = row->terminated;
    return SSKIN_OK;
}

sskin_status sskin_row_from_list(const char *list, sskin_row *row) {
    row->count = row->used = 0;
    SSKIN_TRY(sskin_row_reserve(row, strlen(list)));
    do {
        list += strspn(list, " ");
        const size_t span = strcspn(list, ",");
        size_t length = span;
        while (length > 0 && list[length - 1] == ' ')
            length--;
        sskin_row_append(row, list, length);
        list += span;
    } while (*list++ != '\0');
    return SSKIN_OK;
}

void sskin_row_release(sskin_row *row) {
    free(row->text);
    free(row->start);
    *row = (sskin_row){0};
}
