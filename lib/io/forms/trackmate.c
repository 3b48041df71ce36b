/* TrackMate's table of spots. From version 7, two rows of other names and one of units follow the
 * header. Spots that belong to no track are left out. */
#include "io/forms/layout.h"

static bool is_trackmate(const sskin_layout *layout) {
    const sskin_cells *row = &layout->table->row;
    return sskin_has_label(row, "track id") && sskin_has_label(row, "position x") &&
           sskin_has_label(row, "position t|quality");
}

static sskin_status read_head(sskin_layout *layout) {
    sskin_table *table = layout->table;
    size_t x, y, time;
    SSKIN_TRY(sskin_table_use_header(table));
    SSKIN_TRY(sskin_table_require(table, "track_id", &layout->id));
    SSKIN_TRY(sskin_table_require(table, "position_x", &x));
    SSKIN_TRY(sskin_table_require(table, "position_y", &y));
    SSKIN_TRY(sskin_table_require(table, "frame", &layout->frame));
    SSKIN_TRY(sskin_table_column(table, "position_t", &time));

    while (table->row.count > 0 && sskin_cells_numbers(&table->row) == 0) {
        if (*sskin_cell(&table->row, x) == '(')
            SSKIN_TRY(sskin_cells_copy(&table->row, &table->units));
        SSKIN_TRY(table->source.next(table->source.state, &table->row));
    }
    table->row_is_held = true;

    /* An image that was not calibrated has pixels and frames, and version 6 does not say which. */
    layout->needs_scale = layout->skips_unnamed = true;
    if (sskin_unit_factor(sskin_table_unit_text(table, time), SSKIN_TIME) > 0)
        layout->time = time;

    SSKIN_TRY(sskin_layout_assign(layout, sskin_span_of("spot"), FIELD_X, x));
    return sskin_layout_assign(layout, sskin_span_of("spot"), FIELD_Y, y);
}

const sskin_form sskin_trackmate = {is_trackmate, read_head};
