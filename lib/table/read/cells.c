/* The cells of one row. */
#include "table/read/table.h"

#include "core/number.h"

enum { MAX_CELLS = 1000000 }; /* ten for each body of the largest take */

size_t sskin_cells_filled(const sskin_cells *row) {
    size_t count = row->count;
    while (count > 0 && *sskin_cell(row, count - 1) == '\0')
        count--;
    return count;
}

size_t sskin_cells_numbers(const sskin_cells *row) {
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += sskin_cell_is_number(sskin_cell(row, i), NULL);
    return numbers;
}

size_t sskin_label_find(const sskin_cells *row, const char *names) {
    for (size_t column = 0; column < row->count; column++) {
        const char *label = sskin_cell(row, column);
        label += column == 0 && *label == '#'; /* NumPy writes that before a header */
        if (sskin_span_is(sskin_label_name(label), names))
            return column;
    }
    return SSKIN_NO_COLUMN;
}

void sskin_cells_list(const sskin_cells *row) {
    enum { LISTED = 100 }; /* more would not fit in a message */
    for (size_t i = 0, count = sskin_cells_filled(row); i < count && i < LISTED; i++)
        sskin_set_error("%s%s \"%s\"", sskin_last_error(), i > 0 ? "," : "", sskin_cell(row, i));
}

/* Makes room for a cell, and for the entry of `start` that follows it. */
static sskin_status grow(sskin_cells *row, size_t length) {
    if (row->count >= MAX_CELLS)
        return SSKIN_FAIL(SSKIN_LIMIT, "line %zu is past the limit of %d cells", row->line,
                          MAX_CELLS);

    if (row->count == row->start_room) {
        SSKIN_TRY(sskin_grow(&row->start, row->count, 2 * sizeof *row->start));
        row->start_room++;
    }
    for (; row->used + length >= row->text_room; row->text_room = sskin_more(2 * row->text_room, 1))
        SSKIN_TRY(sskin_grow(&row->text, row->text_room, 1));
    return SSKIN_OK;
}

static bool is_blank(char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

sskin_status sskin_cells_append(sskin_cells *row, const char *text, size_t length) {
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    for (; length > 0 && is_blank(*text); length--)
        text++;
    if (row->used + length >= row->text_room || row->count >= row->start_room)
        SSKIN_TRY(grow(row, length));

    char *cell = row->text + row->used;
    row->start[row->count++] = (uint32_t)row->used;
    row->used += length + 1;
    row->start[row->count] = (uint32_t)row->used;
    cell[length] = '\0';
    memcpy(cell, text, length);
    return SSKIN_OK;
}

sskin_status sskin_cells_copy(const sskin_cells *row, sskin_cells *copy) {
    copy->count = copy->used = 0;
    copy->line = row->line;
    for (size_t i = 0; i < row->count; i++)
        SSKIN_TRY(sskin_cells_append(copy, sskin_cell(row, i), strlen(sskin_cell(row, i))));
    return SSKIN_OK;
}

void sskin_cells_release(sskin_cells *row) {
    free(row->text);
    free(row->start);
}

bool sskin_cell_is_number(const char *cell, double *value) {
    char plain[400] = "-"; /* room for any double written out in full */
    const bool typeset_minus = strncmp(cell, "\u2212", 3) == 0;
    const size_t length = strlen(cell += typeset_minus ? 3 : 0);
    if (length + 2 > sizeof plain)
        return false;
    memcpy(plain + typeset_minus, cell, length + 1);

    char *comma = strchr(plain, ',');
    if (comma != NULL && comma[1] >= '0' && comma[1] <= '9')
        *comma = '.';

    double number;
    if (!sskin_number_parse(plain, &number) || !isfinite(number))
        return false;
    if (value != NULL)
        *value = number;
    return true;
}
