/* The rows of a table, and the numbers in them. */
#include "io/table/table.h"

#include "core/error.h"
#include "core/number.h"
#include "text/csv_text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

sskin_status sskin_table_open(const char *path, sskin_table **table) {
    SSKIN_REQUIRE(path);
    sskin_table *made = calloc(1, sizeof *made);
    if (!made || !(made->path = strdup(path))) {
        free(made);
        return SSKIN_OUT_OF_MEMORY();
    }
    made->shortest = SIZE_MAX;
    const sskin_status status = sskin_rows_open(made->path, &made->rows);
    if (status == SSKIN_OK)
        *table = made;
    else
        sskin_table_close(made);
    return status;
}

void sskin_table_close(sskin_table *table) {
    if (!table)
        return;
    sskin_rows_close(table->rows);
    sskin_row_release(&table->row);
    sskin_row_release(&table->header);
    sskin_row_release(&table->units);
    free(table->path);
    free(table);
}

void sskin_table_set_error(const sskin_table *table, size_t line, size_t column, const char *format,
                           ...) {
    char cause[SSKIN_MESSAGE_SIZE], place[160] = "";
    va_list arguments;
    va_start(arguments, format);
    const locale_t host = sskin_locale_enter();
    vsnprintf(cause, sizeof cause, format, arguments);
    sskin_locale_leave(host);
    va_end(arguments);
    int used = line ? snprintf(place, sizeof place, ", line %zu", line) : 0;
    if (column != SSKIN_NO_COLUMN)
        used += snprintf(place + used, sizeof place - (size_t)used, ", column %zu", column + 1);
    const char *label = sskin_row_cell(&table->header, column);
    if (*label)
        snprintf(place + used, sizeof place - (size_t)used, " (%.60s)", label);
    sskin_set_error("%s%s: %s", table->path, place, cause);
}

static bool is_one_of(const char *text, const char *const *words) {
    for (; *words; words++)
        if (sskin_text_is(text, *words))
            return true;
    return false;
}

/* "#3" and "#N/A" in a full row are data. */
static bool is_comment(const sskin_table *table) {
    const char *first = sskin_row_cell(&table->row, 0);
    return first[0] == '#' && (first[1] == ' ' || sskin_row_numbers(&table->row) == 0);
}

static bool repeats_header(const sskin_table *table) {
    const sskin_row *row = &table->row, *header = &table->header;
    return row->used == header->used && memcmp(row->text, header->text, row->used) == 0;
}

/* A row may leave out remarks at its end, but no column that holds numbers elsewhere: its other
 * cells might then have shifted. */
static sskin_status check_width(sskin_table *table) {
    const sskin_row *row = &table->row;
    if (row->count > table->header.count && sskin_row_filled(row) > table->header.count)
        return SSKIN_TABLE_FAIL(table, table->header.count,
                                "the row has %zu cells, but only %zu columns are named%s",
                                sskin_row_filled(row), table->header.count,
                                sskin_rows_separator(table->rows) == ','
                                    ? "; a comma within a cell needs quotes around the cell"
                                    : "");
    for (size_t width = row->count; width > table->numeric_width; width--)
        if (sskin_is_decimal(sskin_row_cell(row, width - 1)))
            table->numeric_width = width;
    const bool cut = !row->terminated && table->data_rows > 1 && row->count < table->shortest &&
                     row->count < sskin_row_filled(&table->header);
    if (row->count < table->shortest) {
        table->shortest = row->count;
        table->shortest_line = row->line;
    }
    if (cut || table->shortest < table->numeric_width)
        return SSKIN_TABLE_FAIL_AT(table, table->shortest_line, table->shortest,
                                   "the row ends after %zu of %zu cells; the file may be cut off",
                                   table->shortest, table->header.count);
    return SSKIN_OK;
}

/* A cut within the very last number shows only if its column has a fixed count of decimals. */
static sskin_status check_last_cell(sskin_table *table) {
    enum { ENOUGH_ROWS = 8 };
    const size_t column = table->header.count - 1;
    const char *cell = sskin_row_cell(&table->row, column);
    if (table->last_alike == SIZE_MAX || *cell == '\0')
        return SSKIN_OK;
    const size_t places = strlen(cell + strcspn(cell, ".,"));
    if (table->last_alike == 0 || places == table->last_places) {
        table->last_places = places;
        table->last_alike++;
    } else if (!table->row.terminated && places < table->last_places &&
               table->last_alike >= ENOUGH_ROWS && sskin_is_decimal(cell)) {
        return SSKIN_TABLE_FAIL(table, column,
                                "the file ends in \"%.40s\", which has fewer decimals than every "
                                "row above; it seems to be cut off",
                                cell);
    } else {
        table->last_alike = SIZE_MAX;
    }
    return SSKIN_OK;
}

static sskin_status check_copies(const sskin_table *table) {
    for (size_t i = 0; i < table->copy_count; i++) {
        const size_t first = table->copies[i][0], second = table->copies[i][1];
        if (strcmp(sskin_row_cell(&table->row, first), sskin_row_cell(&table->row, second)) != 0)
            return SSKIN_TABLE_FAIL(table, second,
                                    "column %zu has the same name and another value; remove one",
                                    first + 1);
    }
    return SSKIN_OK;
}

static sskin_status check_row(sskin_table *table) {
    static const char *const summaries[] = {"total", "totals", "sum", "mean", "average", NULL};
    const char *first = sskin_row_cell(&table->row, 0);
    if (*first >= 'A' && is_one_of(first, summaries))
        return SSKIN_TABLE_FAIL(table, 0, "\"%.40s\" starts a summary, not data; remove the row",
                                first);
    if (table->row.count == 1 && table->header.count > 1 && table->row.terminated &&
        !sskin_is_decimal(first))
        return SSKIN_TABLE_FAIL(table, SSKIN_NO_COLUMN,
                                "\"%.40s\" is not a row of data; remove it, or start it with #",
                                first);
    table->data_rows++;
    SSKIN_TRY(check_width(table));
    SSKIN_TRY(check_copies(table));
    return check_last_cell(table);
}

static sskin_status check_end(const sskin_table *table) {
    if (table->data_rows == 0)
        return SSKIN_TABLE_FAIL_AT(table, table->header.line, SSKIN_NO_COLUMN,
                                   "there are no rows of data below the header");
    if (table->mark == ',' && !table->mark_is_certain)
        return SSKIN_TABLE_FAIL_AT(table, table->mark_line, table->mark_column,
                                   "the comma may mark decimals or thousands; save the file with "
                                   "decimal points and no mark between thousands");
    return SSKIN_OK;
}

sskin_status sskin_table_next(sskin_table *table, bool *more) {
    do {
        if (!table->row_is_held)
            SSKIN_TRY(sskin_rows_next(table->rows, &table->row));
        table->row_is_held = false;
        *more = table->row.count > 0;
        if (table->header.count == 0)
            return SSKIN_OK;
    } while (*more && (is_comment(table) || repeats_header(table)));
    return *more ? check_row(table) : check_end(table);
}

const char *sskin_table_text(const sskin_table *table, size_t column) {
    return sskin_csv_unguard(sskin_row_cell(&table->row, column));
}

/* As 1,234 is, and 0,234 and 1,23 are not. */
static bool may_group_thousands(const sskin_decimal *number) {
    return number->exponent == -3 && number->digits >= 1000 && number->digits < 1000000;
}

static sskin_status check_mark(sskin_table *table, size_t column, const sskin_decimal *number) {
    if (table->mark == '\0') {
        table->mark = number->mark;
        table->mark_line = table->row.line;
        table->mark_column = column;
    }
    if (number->mark != table->mark)
        return SSKIN_TABLE_FAIL(table, column,
                                "\"%.40s\" has '%c' where line %zu, column %zu has '%c'; use one "
                                "decimal mark, and no mark between thousands",
                                sskin_row_cell(&table->row, column), number->mark, table->mark_line,
                                table->mark_column + 1, table->mark);
    table->mark_is_certain = number->mark == '.' || sskin_rows_separator(table->rows) == ';' ||
                             !may_group_thousands(number);
    return SSKIN_OK;
}

static sskin_status not_a_number(const sskin_table *table, size_t column, sskin_decimal *number) {
    static const char *const missing[] = {"nan", "na", "n/a", "#n/a", "null", "none", NULL};
    const char *cell = sskin_row_cell(&table->row, column);
    *number = (sskin_decimal){.value = NAN};
    if (column != SSKIN_NO_COLUMN && column >= table->row.count)
        return SSKIN_TABLE_FAIL(table, column,
                                "the row ends after %zu of %zu cells; the file may be cut off",
                                table->row.count, table->header.count);
    if (*cell == '\0' || is_one_of(cell, missing))
        return SSKIN_OK;
    const bool grouped = strlen(cell) > 4 &&
                         cell[1 + strspn(cell + 1, "0123456789.,' \u00A0\u202F")] == '\0' &&
                         strchr("+-123456789", *cell);
    return SSKIN_TABLE_FAIL(table, column, "\"%.40s\" is not a finite number%s", cell,
                            grouped ? "; save it with no mark between thousands" : "");
}

sskin_status sskin_table_decimal(sskin_table *table, size_t column, sskin_decimal *number) {
    if (!sskin_decimal_parse(sskin_row_cell(&table->row, column), number) || isinf(number->value))
        return not_a_number(table, column, number);
    if (number->mark == '\0' || (number->mark == table->mark && table->mark_is_certain))
        return SSKIN_OK;
    /* Programs that write decimal commas often keep the point in 1.13e-06. */
    return number->scientific && number->mark == '.' ? SSKIN_OK : check_mark(table, column, number);
}

sskin_status sskin_table_number(sskin_table *table, size_t column, double *value) {
    sskin_decimal number;
    SSKIN_TRY(sskin_table_decimal(table, column, &number));
    *value = number.value;
    return SSKIN_OK;
}
