/* An OptiTrack Motive export: a line of key,value pairs, and then for each column its type, name,
 * ID, perhaps parent, quantity and axis. */
#include "io/forms/layout.h"

static bool is_motive(const sskin_layout *layout) {
    const sskin_cells *row = &layout->table->row;
    const int keys = sskin_has_label(row, "format version") + sskin_has_label(row, "take name") +
                     sskin_has_label(row, "length units");
    return keys >= 2 || (row->text[0] == '\0' && sskin_has_label(row, "rigid body"));
}

static const char *value_of(const sskin_cells *pairs, const char *key) {
    const size_t place = sskin_label_find(pairs, key);
    return place != SSKIN_NO_COLUMN ? sskin_cell(pairs, place + 1) : "";
}

static sskin_status read_keys(sskin_layout *layout) {
    static const char orders[] = "xyz|xzy|yxz|yzx|zxy|zyx";
    const sskin_cells *pairs = &layout->table->row;
    if (sskin_has_label(pairs, "rigid body") && pairs->text[0] == '\0')
        return SSKIN_TABLE_FAIL(layout->table, SSKIN_NO_COLUMN,
                                "this Motive export lacks its first line, \"Format Version\", "
                                "which gives the units");

    sskin_cell_is_number(value_of(pairs, "export frame rate"), &layout->rates[0]);
    sskin_cell_is_number(value_of(pairs, "capture frame rate"), &layout->rates[1]);
    sskin_cell_is_number(value_of(pairs, "total exported frames"), &layout->stated_frames);
    const size_t order = (size_t)sskin_text_is(value_of(pairs, "rotation type"), orders);
    if (order > 0)
        memcpy(layout->rotation, orders + 4 * (order - 1), 3);

    const char *unit = value_of(pairs, "length units");
    layout->metres = sskin_unit_factor(sskin_span_of(unit), SSKIN_LENGTH);
    layout->radians = M_PI / 180;
    layout->y_is_up = layout->up != SSKIN_UP_Z;
    if (layout->metres == 0 && layout->scale == 0)
        return SSKIN_TABLE_FAIL(layout->table, SSKIN_NO_COLUMN,
                                "Length Units is \"%.40s\", not Meters, Centimeters or "
                                "Millimeters; set scale, the metres in its unit of length",
                                unit);
    return SSKIN_OK;
}

/* Version 1.21 does not label these rows. The types are known by their words, the names follow
 * them, and the quantities come last. */
static sskin_status read_rows(sskin_table *table, sskin_cells *types, sskin_cells *names,
                              sskin_cells *quantities) {
    const sskin_cells *row = &table->row;
    while (sskin_table_next(table)) {
        if (sskin_label_find(row, "frame") == 0 ||
            (sskin_has_label(row, "frame") && sskin_has_label(row, "time")))
            return sskin_table_use_header(table);

        sskin_cells *kept = quantities;
        if (types->count == 0 && sskin_has_label(row, "rigid body|marker|bone|type"))
            kept = types;
        else if (types->count > 0 && names->count == 0)
            kept = names;
        SSKIN_TRY(sskin_cells_copy(row, kept));
    }

    SSKIN_TRY(table->status);
    return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN,
                               "the Motive export has no row with \"Frame\" and \"Time\"; the file "
                               "may be cut off");
}

/* Motive may hold an unseen body at the origin or at its last pose, and solves its "Rigid Body
 * Marker" columns from that pose. Only the columns of type "Marker", named BODY:..., go blank. */
static void add_marker(sskin_layout *layout, const char *name, size_t column) {
    const char *colon = strrchr(name, ':');
    bool known = false;
    const size_t body =
        colon ? sskin_take_lookup(layout->names, name, (size_t)(colon - name), &known) : 0;
    if (known) {
        layout->marker_before[column] = layout->bodies[body].last_marker;
        layout->bodies[body].last_marker = column;
    }
}

static sskin_status read_head(sskin_layout *layout) {
    static const sskin_field fields[2][4] = {{FIELD_X, FIELD_Y, FIELD_Z, FIELD_NONE},
                                             {FIELD_RX, FIELD_RY, FIELD_RZ, FIELD_RW}};
    sskin_table *table = layout->table;
    SSKIN_CELLS(types);
    SSKIN_CELLS(names);
    SSKIN_CELLS(quantities);
    SSKIN_TRY(read_keys(layout));
    SSKIN_TRY(read_rows(table, &types, &names, &quantities));
    SSKIN_TRY(sskin_table_column(table, "time", &layout->time));
    SSKIN_TRY(sskin_table_column(table, "frame", &layout->frame));
    SSKIN_ALLOCATE(layout->marker_before, types.count);

    /* The rigid bodies come first. Where there is none, each marker is a body. */
    for (int pass = 0; pass < 2; pass++) {
        const bool has_bodies = layout->body_count > 0;
        for (size_t column = 0; column < types.count; column++) {
            const char *name = sskin_cell(&names, column);
            const int quantity =
                sskin_text_is(sskin_cell(&quantities, column), "position|rotation");
            const int axis = sskin_text_is(sskin_cell(&table->header, column), "x|y|z|w");
            if (!sskin_text_is(sskin_cell(&types, column), pass == 0 ? "rigid body" : "marker"))
                continue;

            if (has_bodies && quantity == 1)
                add_marker(layout, name, column);
            if (!has_bodies && quantity > 0 && axis > 0 &&
                fields[quantity - 1][axis - 1] != FIELD_NONE)
                SSKIN_TRY(sskin_layout_assign(layout, sskin_span_of(name),
                                              fields[quantity - 1][axis - 1], column));
        }
    }

    if (layout->body_count == 0)
        return SSKIN_HEADER_FAIL(table, SSKIN_NO_COLUMN,
                                 "the export has no rigid body and no marker; export it again with "
                                 "Rigid Bodies on");
    return SSKIN_OK;
}

const sskin_form sskin_motive = {is_motive, read_head, .has_numbers = true};
