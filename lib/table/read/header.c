/* The header of a table: the names and units of its columns. */
#include "table/read/table.h"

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
    size_t rows = 0;
    for (; sskin_table_next(table); rows++) {
        size_t found = 0;
        for (const char *const *name = names; *name != NULL; name++)
            found += sskin_label_find(&table->row, *name) != SSKIN_NO_COLUMN;
        if (found >= 2)
            return sskin_table_use_header(table);
    }
    SSKIN_TRY(table->status);
    if (rows == 0)
        return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "the file is empty");

    sskin_set_error("no line is a header with columns such as %s", *names);
    while (*++names != NULL)
        sskin_set_error("%s, %s", sskin_last_error(), *names);
    return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "%s", sskin_last_error());
}
