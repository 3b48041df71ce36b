/* The header of a table: the names and units of its columns. */
#include "core/error.h"
#include "io/table/table.h"
#include "text/csv_text.h"

#include <math.h>
#include <string.h>

static bool is_filler(char c) {
    return c == ' ' || c == '_' || c == '-';
}

bool sskin_span_is(sskin_span span, const char *name) {
    for (size_t i = 0; i < span.length; i++) {
        const char c = span.text[i];
        if (is_filler(c))
            continue;
        while (is_filler(*name))
            name++;
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != *name++)
            return false;
    }
    return *name == '\0';
}

bool sskin_text_is(const char *text, const char *name) {
    return sskin_span_is((sskin_span){text, strlen(text)}, name);
}

/* The bracket that opens a unit at the end of `label`, or else the end. */
static const char *unit_bracket(const char *label) {
    const char *end = label + strlen(label), *bracket = NULL;
    if (end > label && (end[-1] == ')' || end[-1] == ']'))
        bracket = strrchr(label, end[-1] == ')' ? '(' : '[');
    return bracket ? bracket : end;
}

static sskin_span bracketed(const char *label) {
    const char *bracket = unit_bracket(label);
    return *bracket ? (sskin_span){bracket + 1, strlen(bracket) - 2} : (sskin_span){"", 0};
}

sskin_span sskin_label_name(const char *label) {
    label = sskin_csv_unguard(label);
    const char *end = unit_bracket(label);
    while (end > label && (end[-1] == ' ' || end[-1] == '_'))
        end--;
    return (sskin_span){label, (size_t)(end - label)};
}

/* NumPy writes "# " before a header. */
static bool has_name(const sskin_row *row, size_t column, const char *name) {
    const char *label = sskin_row_cell(row, column);
    return sskin_span_is(sskin_label_name(label + (column == 0 && *label == '#')), name);
}

size_t sskin_row_find(const sskin_row *row, const char *name) {
    for (size_t column = 0; column < row->count; column++)
        if (has_name(row, column, name))
            return column;
    return SSKIN_NO_COLUMN;
}

sskin_status sskin_table_column(sskin_table *table, const char *name, size_t *column) {
    const sskin_row *header = &table->header;
    *column = sskin_row_find(header, name);
    for (size_t other = header->count; other-- > 0 && other > *column;) {
        if (!has_name(header, other, name))
            continue;
        if (table->copy_count == SSKIN_MAX_COPIES ||
            strcmp(sskin_row_cell(header, other), sskin_row_cell(header, *column)) != 0)
            return SSKIN_TABLE_FAIL_AT(table, header->line, other,
                                       "column %zu has the same name; remove one", *column + 1);
        table->copies[table->copy_count][0] = *column;
        table->copies[table->copy_count++][1] = other;
    }
    return SSKIN_OK;
}

sskin_status sskin_table_require(sskin_table *table, const char *name, size_t *column) {
    SSKIN_TRY(sskin_table_column(table, name, column));
    if (*column != SSKIN_NO_COLUMN)
        return SSKIN_OK;
    sskin_table_set_error(table, table->header.line, SSKIN_NO_COLUMN,
                          "there is no column \"%s\"; the columns are", name);
    for (size_t i = 0, count = sskin_row_filled(&table->header); i < count && i < 100; i++)
        sskin_set_error("%s%s \"%s\"", sskin_last_error(), i ? "," : "",
                        sskin_row_cell(&table->header, i));
    return SSKIN_FORMAT;
}

static const struct {
    sskin_dimension dimension;
    double factor;
    const char *names[6];
} known_units[] = {
    {SSKIN_LENGTH, 1, {"m", "meters", "metres"}},
    {SSKIN_LENGTH, 1e-2, {"cm", "centimeters", "centimetres"}},
    {SSKIN_LENGTH, 1e-3, {"mm", "millimeters", "millimetres"}},
    {SSKIN_LENGTH, 1e-6, {"um", "\xC2\xB5m", "\xCE\xBCm"}},
    {SSKIN_TIME, 1, {"s", "sec", "seconds"}},
    {SSKIN_TIME, 1e-3, {"ms", "milliseconds"}},
    {SSKIN_TIME, 60, {"min", "minutes"}},
    {SSKIN_MASS, 1, {"kg"}},
    {SSKIN_MASS, 1e-3, {"g", "grams"}},
    {SSKIN_SPEED, 1, {"m/s"}},
    {SSKIN_SPEED, 1e-2, {"cm/s"}},
    {SSKIN_SPEED, 1e-3, {"mm/s"}},
    {SSKIN_SPEED, 1e-6, {"um/s", "\xC2\xB5m/s", "\xCE\xBCm/s"}},
    {SSKIN_ANGLE, 1, {"rad", "radians"}},
    {SSKIN_ANGLE, M_PI / 180, {"deg", "degrees", "\xC2\xB0"}},
};

enum { UNIT_COUNT = sizeof known_units / sizeof *known_units };

double sskin_unit_factor(sskin_span unit, sskin_dimension dimension) {
    for (size_t i = 0; i < UNIT_COUNT; i++)
        for (const char *const *name = known_units[i].names; *name; name++)
            if (known_units[i].dimension == dimension && sskin_span_is(unit, *name))
                return known_units[i].factor;
    return 0;
}

static sskin_span unit_in_cell(const char *cell) {
    return *unit_bracket(cell) ? bracketed(cell) : (sskin_span){cell, strlen(cell)};
}

sskin_span sskin_table_unit_text(const sskin_table *table, size_t column) {
    sskin_span unit = bracketed(sskin_row_cell(&table->header, column));
    if (unit.length == 0)
        unit = unit_in_cell(sskin_row_cell(&table->units, column));
    return sskin_span_is(unit, "") ? (sskin_span){"", 0} : unit;
}

/* Beside "x (mm)", a plain "y" could be in either unit. */
static sskin_status check_labelled(sskin_table *table, size_t column, sskin_dimension dimension,
                                   bool labelled, double factor) {
    size_t *plain = &table->unlabelled[dimension], *other = &table->converted[dimension];
    if (!labelled && *plain == 0 && column != SSKIN_NO_COLUMN)
        *plain = column + 1;
    if (factor != 1)
        *other = column + 1;
    if (*plain == 0 || *other == 0)
        return SSKIN_OK;
    const sskin_span unit = sskin_table_unit_text(table, *other - 1);
    return SSKIN_TABLE_FAIL_AT(table, table->header.line, *plain - 1,
                               "it states no unit, but column %zu is in %.*s; write the unit in "
                               "brackets after each name",
                               *other, (int)unit.length, unit.text);
}

sskin_status sskin_table_unit(sskin_table *table, size_t column, sskin_dimension dimension,
                              double *factor) {
    const sskin_span unit = sskin_table_unit_text(table, column);
    *factor = unit.length ? sskin_unit_factor(unit, dimension) : 1;
    if (*factor != 0)
        return check_labelled(table, column, dimension, unit.length > 0, *factor);
    sskin_table_set_error(table, table->header.line, column,
                          "the unit \"%.*s\" is not known here; allowed:", (int)unit.length,
                          unit.text);
    for (size_t i = 0, listed = 0; i < UNIT_COUNT; i++)
        if (known_units[i].dimension == dimension)
            sskin_set_error("%s%s %s", sskin_last_error(), listed++ ? "," : "",
                            known_units[i].names[0]);
    return SSKIN_FORMAT;
}

static bool holds_units(const sskin_row *row) {
    if (*sskin_row_cell(row, 0) == '#' && sskin_row_filled(row) == 1)
        return false;
    for (size_t column = 0; column < row->count; column++) {
        const char *cell = sskin_row_cell(row, column);
        bool is_unit = strcmp(cell, "-") == 0;
        for (int dimension = SSKIN_LENGTH; dimension <= SSKIN_ANGLE; dimension++)
            is_unit |= sskin_unit_factor(unit_in_cell(cell), (sskin_dimension)dimension) != 0;
        if (is_unit)
            return sskin_row_numbers(row) == 0;
    }
    return false;
}

sskin_status sskin_table_use_header(sskin_table *table) {
    SSKIN_TRY(sskin_row_copy(&table->row, &table->header));
    /* Between spaces, the "#" before a header is a cell that the data do not have. */
    if (sskin_rows_separator(table->rows) == ' ' && table->header.count > 1 &&
        strcmp(table->header.text, "#") == 0)
        memmove(table->header.start, table->header.start + 1,
                --table->header.count * sizeof *table->header.start);
    SSKIN_TRY(sskin_rows_next(table->rows, &table->row));
    table->row_is_held = !holds_units(&table->row);
    return table->row_is_held ? SSKIN_OK : sskin_row_copy(&table->row, &table->units);
}

sskin_status sskin_table_impose_header(sskin_table *table, const sskin_row *names) {
    table->row_is_held = true;
    return sskin_row_copy(names, &table->header);
}

sskin_status sskin_table_find_header(sskin_table *table, const char *const *names) {
    size_t rows = 0;
    for (bool more;; rows++) {
        SSKIN_TRY(sskin_table_next(table, &more));
        if (!more)
            break;
        size_t found = 0;
        for (const char *const *name = names; *name; name++)
            found += sskin_row_find(&table->row, *name) != SSKIN_NO_COLUMN;
        if (found >= 2)
            return sskin_table_use_header(table);
    }
    if (rows == 0)
        return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "the file is empty");
    sskin_table_set_error(table, 0, SSKIN_NO_COLUMN, "no line is a header with columns such as");
    for (const char *const *name = names; *name; name++)
        sskin_set_error("%s%s %s", sskin_last_error(), name > names ? "," : "", *name);
    return SSKIN_FORMAT;
}
