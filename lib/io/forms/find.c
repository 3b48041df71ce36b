/* Telling the forms of a take apart. */
#include "io/forms/layout.h"

#include <strings.h>

enum { MAX_TITLE_ROWS = 1000 }; /* so that a long file with no header is refused quickly */

static const sskin_form *const forms[] = {&sskin_motive, &sskin_vicon, &sskin_trackmate,
                                          &sskin_plain, NULL};

/* Moves to the next row, as sskin_table_next does, and finds the form that it shows, or NULL. */
static bool next_row(sskin_layout *layout, const sskin_form **found) {
    sskin_table *table = layout->table;
    const sskin_cells *row = &table->row;
    if ((table->status = sskin_cells_copy(row, &layout->above)) != SSKIN_OK ||
        !sskin_table_next(table))
        return false;

    if (sskin_cells_filled(row) > 1 && sskin_cells_numbers(row) == 0) {
        table->status = sskin_cells_copy(row, &layout->words);
        layout->needs_angle_unit =
            sskin_has_ending(row, "pitch", NULL) && sskin_has_ending(row, "roll", NULL);
    }

    for (size_t i = 0; (*found = forms[i]) != NULL && !forms[i]->is(layout);)
        i++;
    return table->status == SSKIN_OK;
}

/* In a Vicon export, such a section may come before the poses, and be of any length. */
static bool starts_section(const sskin_cells *row) {
    return sskin_cells_filled(row) == 1 && sskin_text_is(row->text, VICON_OTHER_SECTIONS);
}

/* A first row of data may be lost or spoilt in part, and must not then pass for a title. */
static bool is_data(const sskin_cells *row, const sskin_cells *columns) {
    const size_t numbers = sskin_cells_numbers(row);
    if (row->text[0] == '#' || row->count < 2)
        return false;
    if (numbers >= 2 && 2 * numbers > sskin_cells_filled(row))
        return true;

    for (size_t column = 0; column < columns->count; column++) {
        const sskin_field field = sskin_meaning_of(columns, column, false).field;
        const char *cell = sskin_cell(row, column);
        const bool is_clock = field == FIELD_TIME || field == FIELD_FRAME;
        if ((field == FIELD_X && sskin_text_is(cell, "nan|na")) ||
            (is_clock && row->count >= columns->count && sskin_cell_is_number(cell, NULL) &&
             (column == 0 || numbers > 1)))
            return true;
    }
    return false;
}

/* `columns` lists every column, and the current row is the first of data. Units in a header that it
 * replaces are not used, so the user must give a scale, unless that is one plain row without any.
 */
static sskin_status impose_columns(sskin_layout *layout, const sskin_cells *columns,
                                   size_t rows_above) {
    const unsigned above = sskin_fields_of(&layout->above);
    layout->needs_scale = rows_above != 1 || !(above & HAS_X) || !(above & HAS_CLOCK);
    for (size_t column = 0; column < layout->above.count; column++)
        layout->needs_scale |= sskin_unit_in(sskin_cell(&layout->above, column)).length > 0;

    layout->needs_angle_unit = false;
    layout->table->row_is_held = true;
    SSKIN_TRY(sskin_cells_copy(columns, &layout->table->header));
    return sskin_plain_columns(layout);
}

/* Counts the columns that have exactly this header or, if none has, that have it but for letter
 * case. It gives the last of them. NumPy writes "# " before the first. */
static size_t find_header(const sskin_cells *row, const char *text, size_t *found) {
    size_t count = 0;
    for (int pass = 0; pass < 2 && count == 0; pass++)
        for (size_t column = 0; column < row->count; column++) {
            int (*compare)(const char *, const char *) = pass == 0 ? strcmp : strcasecmp;
            const char *cell = sskin_cell(row, column);
            if (compare(cell, text) == 0 ||
                (column == 0 && compare(cell + strspn(cell, "# "), text) == 0)) {
                *found = column;
                count++;
            }
        }
    return count;
}

/* A name that states no unit takes that of its header. The 0 in position[0] is none. */
static sskin_status append_name(const sskin_table *table, size_t column, const char *name,
                                sskin_cells *labels) {
    const sskin_span unit = sskin_table_unit_text(table, column);
    const bool takes =
        sskin_unit_in(name).length == 0 && strspn(unit.text, "0123456789") < unit.length;
    SSKIN_TEMPORARY(char, label, strlen(name) + unit.length + sizeof " ()");
    sprintf(label, takes ? "%s (%.*s)" : "%s", name, (int)unit.length, unit.text);
    return sskin_cells_append(labels, label, strlen(label));
}

/* The current row is the header. Each column gets the user's name for it, or "-". */
static sskin_status rename_columns(sskin_layout *layout, const sskin_given_columns *given) {
    sskin_table *table = layout->table;
    SSKIN_TRY(sskin_table_use_header(table));
    SSKIN_TEMPORARY(const char *, names, table->header.count);
    for (size_t i = 0, column = 0; i < given->headers.count; i++) {
        const char *text = sskin_cell(&given->headers, i);
        const size_t count = find_header(&table->header, text, &column);
        if (count != 1 || names[column] != NULL) {
            const char *const many[] = {"no", "no further", "more than one"};
            sskin_set_error("%s column has the header \"%.100s\"", many[sskin_fewer(count, 2)],
                            text);
            sskin_table_blame(table, table->header.line, SSKIN_NO_COLUMN);
            return sskin_advise_columns(&table->header);
        }
        names[column] = sskin_cell(&given->names, i);
    }

    SSKIN_CELLS(labels);
    labels.line = table->header.line;
    for (size_t column = 0; column < table->header.count; column++)
        SSKIN_TRY(append_name(table, column, names[column] ? names[column] : "-", &labels));
    SSKIN_TRY(sskin_cells_copy(&labels, &table->header));
    return sskin_plain_columns(layout);
}

/* A title may hold one of the headers by chance. */
static bool has_headers(const sskin_cells *row, const sskin_cells *headers) {
    size_t found = 0;
    for (size_t i = 0; i < headers->count; i++)
        found += find_header(row, sskin_cell(headers, i), &(size_t){0}) > 0;
    return found >= 2;
}

sskin_status sskin_find_layout(sskin_layout *layout, const sskin_given_columns *given) {
    const sskin_cells *row = &layout->table->row, *names = &given->names;
    const bool by_place = names->count > 0 && given->headers.count == 0;
    const sskin_form *found;
    bool in_head = false, in_section = false;
    for (size_t rows = 0; (rows < MAX_TITLE_ROWS || in_section) && next_row(layout, &found);
         rows++) {
        if (found != NULL && names->count == 0)
            return found->head(layout);

        in_section = (in_section || starts_section(row)) && found == NULL;
        in_head |= found != NULL && found->has_numbers;
        layout->needs_scale |= in_head; /* that head may state the unit */
        if (has_headers(row, &given->headers))
            return rename_columns(layout, given);
        if (in_head)
            in_head = sskin_label_find(row, "frame") != 0;
        else if (by_place && !in_section && is_data(row, names))
            return impose_columns(layout, names, rows);
    }

    SSKIN_TRY(layout->table->status);
    if (by_place)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, SSKIN_NO_COLUMN, "found no rows of numbers");
    const char *own = "NAME_x and NAME_y, or with x and y, nor that of Motive, Vicon or TrackMate";
    sskin_set_error("%s: found no header with %s", layout->table->source.name,
                    names->count > 0 ? "the names that columns gives" : own);
    return sskin_advise_columns(&layout->words);
}

bool sskin_find_recording(sskin_layout *layout) {
    /* Each table that the programs write has one of these columns, and trackers write none. */
    static const char results[] = "ring mass|mass ratio|series|parameter|statistic|chi2|policy|"
                                  "pattern|period s|version";
    enum { LEAST_NUMBERS = 2, WITH_CLOCK = 3 }; /* x and y */
    const sskin_cells *row = &layout->table->row, *header = &layout->words;

    const sskin_form *found;
    for (size_t rows = 0; rows < MAX_TITLE_ROWS && next_row(layout, &found); rows++) {
        if (sskin_label_find(header, "file") == 0 || /* our results that have an x and a y */
            sskin_has_label(header, "v par|parted"))
            return false;
        if (found != NULL || starts_section(row))
            return true;

        const size_t numbers = sskin_cells_numbers(row);
        if (numbers >= (header->count > 0 ? WITH_CLOCK : LEAST_NUMBERS) &&
            2 * numbers > sskin_cells_filled(row))
            return !sskin_has_label(header, results);
    }
    return false;
}
