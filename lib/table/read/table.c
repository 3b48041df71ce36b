#include "table/read/table.h"

#include "core/number.h"
#include "table/csv_text.h"

void sskin_table_close(sskin_table *table) {
    if (table->source.close != NULL)
        table->source.close(table->source.state);
    sskin_cells_release(&table->row);
    sskin_cells_release(&table->header);
    sskin_cells_release(&table->units);
}

void sskin_table_blame(const sskin_table *table, size_t line, size_t column) {
    char place[160] = "";
    const char *label = sskin_cell(&table->header, column);
    int used = line > 0 ? sprintf(place, ", line %zu", line) : 0;
    if (column != SSKIN_NO_COLUMN)
        used += sprintf(place + used, ", column %zu", column + 1);
    if (*label != '\0')
        sprintf(place + used, " (%.60s)", label);

    if (!sskin_is_utf8(label) || !sskin_is_utf8(sskin_cell(&table->units, column)) ||
        !sskin_is_utf8(sskin_cell(&table->row, column)))
        sskin_set_error(SSKIN_NOT_UTF8);
    sskin_set_error("%s%s: %s", table->source.name, place, sskin_last_error());
}

/* "#3" and "#N/A" in a full row are data. */
static bool is_comment(const sskin_cells *row) {
    return row->text[0] == '#' && (row->text[1] == ' ' || sskin_cells_numbers(row) == 0);
}

static bool repeats_header(sskin_table *table) {
    const sskin_cells *row = &table->row, *header = &table->header;
    const bool same = row->used == header->used && memcmp(row->text, header->text, row->used) == 0;
    table->header_repeats += same;
    return same;
}

/* Two ditto marks pair up as quotes, and all that lies between them becomes one cell. */
static sskin_status check_quotes(const sskin_table *table) {
    const sskin_cells *row = &table->row;
    for (size_t column = 0; column < row->count; column++) {
        const char *cell = sskin_cell(row, column);
        size_t cells_within = 1;
        for (const char *c = cell; *c != '\0'; c++)
            cells_within += *c == table->source.separator;

        if (cells_within >= row->count && strpbrk(cell, "0123456789") != NULL)
            return SSKIN_TABLE_FAIL(table, column,
                                    "a quote takes in the rows down to line %zu; if it is a ditto "
                                    "mark, write the text out",
                                    row->last_line);
    }
    return SSKIN_OK;
}

static sskin_status ends_early(const sskin_table *table, size_t line, size_t count) {
    return SSKIN_TABLE_FAIL_AT(table, line, count,
                               "the row ends after %zu of %zu cells; the file may be cut off",
                               count, table->header.count);
}

/* A row may leave out remarks at its end, but no column that holds numbers elsewhere: its other
 * cells might then have shifted. */
static sskin_status check_width(sskin_table *table) {
    const sskin_cells *row = &table->row, *header = &table->header;
    if (row->count > header->count && sskin_cells_filled(row) > header->count)
        return SSKIN_TABLE_FAIL(table, header->count,
                                "the row has %zu cells, but only %zu columns are named; a "
                                "separator within a cell needs quotes around the cell",
                                sskin_cells_filled(row), header->count);

    for (size_t width = row->count; width > table->numeric_width; width--)
        if (sskin_cell_is_number(sskin_cell(row, width - 1), NULL))
            table->numeric_width = width;
    if (row->is_unended && row->count < table->shortest && row->count < sskin_cells_filled(header))
        return ends_early(table, row->line, row->count);

    if (row->count < table->shortest || table->shortest == 0) {
        table->shortest = row->count;
        table->shortest_line = row->line;
    }
    if (table->shortest < table->numeric_width)
        return ends_early(table, table->shortest_line, table->shortest);
    return SSKIN_OK;
}

/* A cut within the very last number shows only if its column has a fixed count of decimals. */
static sskin_status check_last_cell(sskin_table *table) {
    enum { ENOUGH_ROWS = 8 }; /* for their decimals not to agree by chance */
    const size_t column = table->header.count - 1;
    const char *cell = sskin_cell(&table->row, column);
    if (table->last_alike == SIZE_MAX || *cell == '\0')
        return SSKIN_OK;

    const size_t places = strlen(cell + strcspn(cell, ".,"));
    if (table->row.is_unended && places < table->last_places && table->last_alike >= ENOUGH_ROWS &&
        sskin_cell_is_number(cell, NULL))
        return SSKIN_TABLE_FAIL(table, column,
                                "the file ends in \"%.40s\", which has fewer decimals than every "
                                "row above; it seems to be cut off",
                                cell);

    if (table->last_alike++ > 0 && places != table->last_places)
        table->last_alike = SIZE_MAX;
    table->last_places = places;
    return SSKIN_OK;
}

sskin_status sskin_table_refuse_summary(const sskin_table *table, size_t column) {
    const char *cell = sskin_cell(&table->row, column);
    if (*cell < 'A' || !sskin_span_is((sskin_span){cell, strcspn(cell, ":")},
                                      "total|totals|sum|mean|average|avg|median|sd|std|stdev"))
        return SSKIN_OK;
    return SSKIN_TABLE_FAIL(table, column, "\"%.40s\" marks a summary, not data; remove the row",
                            cell);
}

static sskin_status check_row(sskin_table *table) {
    sskin_cells *row = &table->row;
    SSKIN_TRY(sskin_table_refuse_summary(table, 0));
    if (row->last_line > row->line)
        SSKIN_TRY(check_quotes(table));
    if (row->count == 1 && table->header.count > 1 && !row->is_unended &&
        !sskin_cell_is_number(row->text, NULL))
        return SSKIN_TABLE_FAIL(table, SSKIN_NO_COLUMN,
                                "\"%.40s\" is not a row of data; remove it, or start it with #",
                                row->text);

    while (table->sections != NULL && !row->is_unended && row->count < table->header.count)
        SSKIN_TRY(sskin_cells_append(row, "", 0));
    SSKIN_TRY(check_width(table));

    for (size_t i = 0; i < table->copy_count; i++) {
        const size_t first = table->copies[i][0], second = table->copies[i][1];
        if (strcmp(sskin_cell(row, first), sskin_cell(row, second)) != 0)
            return SSKIN_TABLE_FAIL(table, second,
                                    "column %zu has the same name and another value; remove one",
                                    first + 1);
    }
    return check_last_cell(table);
}

static sskin_status advance(sskin_table *table, bool *more) {
    sskin_cells *row = &table->row;
    const bool is_first = row->line == 0;
    do {
        if (!table->row_is_held)
            SSKIN_TRY(table->source.next(table->source.state, row));
        table->row_is_held = false;
        *more = row->count > 0 && !(table->sections && sskin_text_is(row->text, table->sections));
    } while (*more && table->header.count > 0 && (is_comment(row) || repeats_header(table)));

    if (is_first && !*more)
        return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "the file is empty");
    if (table->header.count == 0)
        return SSKIN_OK;
    if (*more)
        return check_row(table);
    if (table->shortest == 0)
        return SSKIN_HEADER_FAIL(table, SSKIN_NO_COLUMN, "there are no rows below the header");
    if (table->mark == ',' && !table->mark_is_certain)
        return SSKIN_TABLE_FAIL_AT(table, table->mark_line, table->mark_column,
                                   "the comma may mark decimals or thousands; save the file with "
                                   "decimal points and no mark between thousands");
    return SSKIN_OK;
}

bool sskin_table_next(sskin_table *table) {
    bool more = false;
    table->status = advance(table, &more);
    return table->status == SSKIN_OK && more;
}

/* A file has one decimal mark, though programs that write commas often keep the point in 1.1e-06.
 * A comma is in doubt while every number is like 1,234, unless semicolons part the cells. */
static sskin_status check_mark(sskin_table *table, size_t column, const char *cell, double value) {
    const char *mark = strpbrk(cell, ".,");
    if (mark == NULL || (*mark == '.' && strpbrk(cell, "eE") != NULL))
        return SSKIN_OK;

    if (table->mark == '\0') {
        table->mark = *mark;
        table->mark_line = table->row.line;
        table->mark_column = column;
    }
    if (*mark != table->mark)
        return SSKIN_TABLE_FAIL(table, column,
                                "\"%.40s\" has '%c' where line %zu, column %zu has '%c'; use one "
                                "decimal mark, and no mark between thousands",
                                cell, *mark, table->mark_line, table->mark_column + 1, table->mark);

    const bool like_thousands = strlen(mark) == 4 && fabs(value) >= 1 && fabs(value) < 1000;
    table->mark_is_certain |= table->source.separator == ';' || !like_thousands;
    return SSKIN_OK;
}

sskin_status sskin_table_number(sskin_table *table, size_t column, double *value) {
    const sskin_cells *row = &table->row;
    const char *cell = sskin_cell(row, column);
    if (*cell != '\0' && table->mark == '.' &&
        sskin_from_chars(cell, row->text + row->start[column + 1] - 1, value) && isfinite(*value))
        return SSKIN_OK;

    *value = NAN;
    if (column != SSKIN_NO_COLUMN && column >= row->count)
        return ends_early(table, row->line, row->count);
    if (*cell != '\0' && sskin_cell_is_number(cell, value))
        return check_mark(table, column, cell, *value);
    if (*cell == '\0' || sskin_text_is(cell, "nan|nan(ind)|na|n/a|#n/a|<na>|null|none"))
        return SSKIN_OK;

    const bool grouped = strlen(cell) > 4 && !cell[strspn(cell, "+-0123456789.,' \u00A0\u202F")];
    return SSKIN_TABLE_FAIL(table, column, "\"%.40s\" is not a finite number%s", cell,
                            grouped ? "; save it with no mark between thousands" : "");
}

sskin_status sskin_table_expect_copy(sskin_table *table, size_t first, size_t second) {
    const sskin_cells *header = &table->header;
    if (table->copy_count == SSKIN_MAX_COPIES ||
        strcmp(sskin_cell(header, first), sskin_cell(header, second)) != 0)
        return SSKIN_HEADER_FAIL(table, second, "column %zu has the same name; remove one",
                                 first + 1);

    table->copies[table->copy_count][0] = first;
    table->copies[table->copy_count++][1] = second;
    return SSKIN_OK;
}

sskin_status sskin_table_column(sskin_table *table, const char *name, size_t *column) {
    *column = sskin_label_find(&table->header, name);
    for (size_t other = 1; other < table->header.count; other++)
        if (other > *column &&
            sskin_span_is(sskin_label_name(sskin_cell(&table->header, other)), name))
            SSKIN_TRY(sskin_table_expect_copy(table, *column, other));
    return SSKIN_OK;
}

sskin_status sskin_table_require(sskin_table *table, const char *name, size_t *column) {
    SSKIN_TRY(sskin_table_column(table, name, column));
    if (*column != SSKIN_NO_COLUMN)
        return SSKIN_OK;

    sskin_set_error("there is no column \"%s\"; the columns are", name);
    sskin_cells_list(&table->header);
    return SSKIN_HEADER_FAIL(table, SSKIN_NO_COLUMN, "%s", sskin_last_error());
}

static sskin_span unit_in_cell(const char *cell) {
    const sskin_span unit = sskin_label_unit(cell);
    return unit.length > 0 ? unit : sskin_span_of(cell);
}

sskin_span sskin_table_unit_text(const sskin_table *table, size_t column) {
    const char *label = sskin_cell(&table->header, column);
    const sskin_span below = unit_in_cell(sskin_cell(&table->units, column));
    if (sskin_label_unit(label).length > 0 || sskin_span_is(below, "")) /* "-" is no unit */
        return sskin_unit_in(label);
    return below;
}

sskin_status sskin_table_unit(sskin_table *table, size_t column, sskin_dimension dimension,
                              double *factor) {
    sskin_span unit = sskin_table_unit_text(table, column);
    *factor = unit.length > 0 ? sskin_unit_factor(unit, dimension) : 1;
    if (*factor == 0) {
        sskin_set_error("the unit \"%.*s\" is not known here; allowed:", (int)unit.length,
                        unit.text);
        sskin_list_units(dimension);
        return SSKIN_HEADER_FAIL(table, column, "%s", sskin_last_error());
    }

    /* Beside "x (mm)", a plain "y" could be in either unit. */
    size_t *plain = &table->unlabelled[dimension], *other = &table->converted[dimension];
    if (unit.length == 0 && *plain == 0 && column != SSKIN_NO_COLUMN)
        *plain = column + 1;
    if (*factor != 1)
        *other = column + 1;
    if (*plain == 0 || *other == 0)
        return SSKIN_OK;

    unit = sskin_table_unit_text(table, *other - 1);
    return SSKIN_HEADER_FAIL(table, *plain - 1,
                             "it states no unit, but column %zu is in %.*s; write the unit in "
                             "brackets after each name",
                             *other, (int)unit.length, unit.text);
}

static bool holds_units(const sskin_cells *row) {
    if (*sskin_cell(row, 0) == '#' && sskin_cells_filled(row) == 1)
        return false;

    for (size_t i = 0; i < row->count; i++)
        if (strcmp(sskin_cell(row, i), "-") == 0 || sskin_is_unit(unit_in_cell(sskin_cell(row, i))))
            return sskin_cells_numbers(row) == 0;
    return false;
}

sskin_status sskin_table_use_header(sskin_table *table) {
    sskin_cells *header = &table->header;
    SSKIN_TRY(sskin_cells_copy(&table->row, header));

    /* Between spaces, the "#" before a header is a cell that the data do not have. */
    if (table->source.separator == ' ' && header->count > 1 && strcmp(header->text, "#") == 0)
        memmove(header->start, header->start + 1, header->count-- * sizeof *header->start);

    SSKIN_TRY(table->source.next(table->source.state, &table->row));
    table->row_is_held = !holds_units(&table->row);
    return table->row_is_held ? SSKIN_OK : sskin_cells_copy(&table->row, &table->units);
}

sskin_status sskin_table_open(sskin_table *table, const char *path, const char *const *names) {
    SSKIN_TRY(sskin_source_from_file(path, &table->source));
    while (sskin_table_next(table)) {
        size_t found = 0;
        for (const char *const *name = names; *name != NULL; name++)
            found += sskin_has_label(&table->row, *name);
        if (found >= 2)
            return sskin_table_use_header(table);
    }
    SSKIN_TRY(table->status);

    sskin_set_error("no line is a header with columns such as %s", *names);
    while (*++names != NULL)
        sskin_set_error("%s, %s", sskin_last_error(), *names);
    return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "%s", sskin_last_error());
}
