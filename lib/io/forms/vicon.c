/* An export of Vicon Tracker or Nexus: lines with the section's title, the frame rate, each body's
 * name over its first column, the axes and their units. */
#include "io/forms/layout.h"

#define POSES "objects|segments|trajectories"

static bool is_vicon(const sskin_layout *layout) {
    const sskin_cells *title = &layout->above, *row = &layout->table->row;
    return sskin_cells_filled(title) == 1 && sskin_text_is(title->text, POSES) &&
           sskin_cells_filled(row) == 1 && sskin_cell_is_number(row->text, NULL);
}

/* In "Global Angle bot:bot" or "lab:ring", the name follows the colon. Where two subjects have a
 * part of one name, the later keeps its subject. */
static sskin_span name_in(const sskin_layout *layout, const char *title) {
    const char *colon = strrchr(title, ':');
    if (colon == NULL)
        return sskin_span_of(title);

    bool is_taken;
    const sskin_span name = sskin_span_of(colon + 1 + strspn(colon + 1, " "));
    sskin_take_lookup(layout->names, name.text, name.length, &is_taken);
    return is_taken ? sskin_span_of(title) : name;
}

static sskin_status read_head(sskin_layout *layout) {
    static const sskin_field fields[] = {FIELD_X, FIELD_Y,  FIELD_Z,  FIELD_X,  FIELD_Y,
                                         FIELD_Z, FIELD_RX, FIELD_RY, FIELD_RZ, FIELD_RW};
    sskin_table *table = layout->table;
    sskin_cells *titles = &layout->above;
    double rate = 0;
    sskin_cell_is_number(table->row.text, &rate);
    if (rate <= 0 || (layout->frame_rate != 0 && layout->frame_rate != rate))
        return SSKIN_TABLE_FAIL(table, SSKIN_NO_COLUMN, "the file's frame rate is %g Hz%s", rate,
                                rate > 0 ? "; leave frame_rate out" : "");
    layout->frame_rate = rate;
    layout->needs_scale = true;
    strcpy(layout->rotation, "vector");

    SSKIN_TRY(table->source.next(table->source.state, titles));
    SSKIN_TRY(table->source.next(table->source.state, &table->row));
    SSKIN_TRY(sskin_table_use_header(table));
    SSKIN_TRY(sskin_table_require(table, "frame", &layout->frame));
    table->sections = POSES "|" VICON_OTHER_SECTIONS;

    sskin_span name = {"", 0};
    for (size_t column = 0; column < table->header.count; column++) {
        const char *title = sskin_cell(titles, column), *label = sskin_cell(&table->header, column);
        const int axis = sskin_text_is(label, "x|y|z|tx|ty|tz|rx|ry|rz|rw");
        if (strstr(title, "(Euler") != NULL)
            return SSKIN_HEADER_FAIL(table, column, "export helical angles or quaternions");
        if (*title != '\0')
            name = name_in(layout, title);
        if (axis > 0)
            SSKIN_TRY(sskin_layout_assign(layout, name, fields[axis - 1], column));
    }

    if (layout->body_count == 0)
        return SSKIN_HEADER_FAIL(table, SSKIN_NO_COLUMN, "there is no column X or TX");
    return SSKIN_OK;
}

const sskin_form sskin_vicon = {is_vicon, read_head, .has_numbers = true};
