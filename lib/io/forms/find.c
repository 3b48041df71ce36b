/* Telling the forms of a take apart. */
#include "io/forms/layout.h"

enum { MAX_TITLE_ROWS = 1000 };

typedef struct {
    bool (*is)(const sskin_layout *layout);
    sskin_status (*head)(sskin_layout *layout);
    bool has_numbers; /* in its head, which ends with a row that starts with "Frame" */
} form;

static const form forms[] = {
    {sskin_is_motive, sskin_motive_head, true},
    {sskin_is_vicon, sskin_vicon_head, true},
    {sskin_is_trackmate, sskin_trackmate_head, false},
    {sskin_is_plain, sskin_plain_head, false},
};

/* Moves to the next row, and finds the form that it shows, or NULL. */
static sskin_status next_row(sskin_layout *layout, bool *more, const form **found) {
    SSKIN_TRY(sskin_cells_copy(&layout->above[0], &layout->above[1]));
    SSKIN_TRY(sskin_cells_copy(&layout->table->row, &layout->above[0]));
    SSKIN_TRY(sskin_table_next(layout->table, more));

    *found = NULL;
    for (size_t i = 0; i < sizeof forms / sizeof *forms && *more && *found == NULL; i++)
        if (forms[i].is(layout))
            *found = &forms[i];
    return SSKIN_OK;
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

/* Units in a header that `columns` replaces are not used, so the user must then say what it is. */
static bool is_header_without_units(const sskin_cells *row) {
    for (size_t column = 0; column < row->count; column++) {
        sskin_span name = sskin_label_name(sskin_cell(row, column));
        if (sskin_label_unit(sskin_cell(row, column)).length + sskin_cut_unit(&name).length > 0)
            return false;
    }
    return (sskin_fields_of(row) & HAS_X) && (sskin_fields_of(row) & HAS_CLOCK);
}

static sskin_status impose_columns(sskin_layout *layout, const sskin_cells *columns) {
    sskin_table *table = layout->table;
    layout->needs_scale = layout->above[1].count > 0 || !is_header_without_units(layout->above);
    table->row_is_held = true;
    SSKIN_TRY(sskin_cells_copy(columns, &table->header));
    return sskin_plain_columns(layout);
}

sskin_status sskin_find_layout(sskin_layout *layout, const sskin_cells *columns) {
    const sskin_cells *row = &layout->table->row;
    size_t rows = 0, width = 0;
    for (bool more, in_head = false; rows < MAX_TITLE_ROWS; rows++) {
        const form *found;
        SSKIN_TRY(next_row(layout, &more, &found));
        if (!more)
            break;
        if (found != NULL && columns->count == 0)
            return found->head(layout);

        in_head |= found != NULL && found->has_numbers;
        if (in_head)
            in_head = sskin_label_find(row, "frame") != 0;
        else if (columns->count > 0 && is_data(row, columns))
            return impose_columns(layout, columns);
        if (sskin_cells_numbers(row) > 1 && sskin_cells_filled(row) > width)
            width = sskin_cells_filled(row);
    }

    if (width == 0 || columns->count > 0)
        return SSKIN_TABLE_FAIL_AT(layout->table, 0, SSKIN_NO_COLUMN, "%s",
                                   rows == 0 ? "the file is empty" : "found no rows of numbers");
    sskin_set_error("%s: found no header with NAME_x and NAME_y, or with x and y, nor that of "
                    "Motive, Vicon or TrackMate",
                    layout->table->source.name);
    return sskin_suggest_columns(layout, width);
}

bool sskin_find_recording(sskin_layout *layout) {
    const sskin_cells *row = &layout->table->row;
    bool more, has_header = false;
    for (size_t rows = 0; rows < MAX_TITLE_ROWS; rows++) {
        const form *found;
        if (next_row(layout, &more, &found) != SSKIN_OK || !more)
            return false;

        const size_t numbers = sskin_cells_numbers(row), filled = sskin_cells_filled(row);
        if (found != NULL || (!has_header && numbers > 1 && 2 * numbers > filled))
            return sskin_label_find(row, "file") != 0 && /* our own paths, and our v_x and v_y */
                   sskin_label_find(row, "v par") == SSKIN_NO_COLUMN;
        has_header |= numbers == 0 && filled > 1;
    }
    return false;
}
