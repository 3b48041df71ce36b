/* An OptiTrack Motive export: a line of key,value pairs, and then for each column its type, name,
 * ID, perhaps parent, quantity and axis. */
#include "io/forms/layout.h"

#include <math.h>

typedef struct {
    sskin_cells *types, *names, *quantities;
} head_rows;

static bool has_cell(const sskin_cells *row, const char *names) {
    return sskin_label_find(row, names) != SSKIN_NO_COLUMN;
}

bool sskin_is_motive(const sskin_layout *layout) {
    const sskin_cells *row = &layout->table->row;
    const int keys = has_cell(row, "format version") + has_cell(row, "take name") +
                     has_cell(row, "length units");
    return keys >= 2 || (row->text[0] == '\0' && has_cell(row, "rigid body"));
}

static const char *value_of(const sskin_cells *pairs, const char *key) {
    const size_t place = sskin_label_find(pairs, key);
    return place != SSKIN_NO_COLUMN ? sskin_cell(pairs, place + 1) : "";
}

static sskin_status read_keys(sskin_layout *layout) {
    static const char orders[] = "xyz|xzy|yxz|yzx|zxy|zyx";
    const sskin_cells *pairs = &layout->table->row;
    if (has_cell(pairs, "rigid body") && pairs->text[0] == '\0')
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
static sskin_status read_rows(sskin_table *table, const head_rows *head) {
    const sskin_cells *row = &table->row;
    while (sskin_table_next(table)) {
        if (sskin_label_find(row, "frame") == 0 ||
            (has_cell(row, "frame") && has_cell(row, "time")))
            return sskin_table_use_header(table);

        sskin_cells *kept = head->quantities;
        if (head->types->count == 0 && has_cell(row, "rigid body|marker|bone|type"))
            kept = head->types;
        else if (head->types->count > 0 && head->names->count == 0)
            kept = head->names;
        SSKIN_TRY(sskin_cells_copy(row, kept));
    }

    SSKIN_TRY(table->status);
    return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN,
                               "the Motive export has no row with \"Frame\" and \"Time\"; the file "
                               "may be cut off");
}

static sskin_status add_bodies(sskin_layout *layout, const head_rows *head, const char *type) {
    static const sskin_field fields[2][4] = {{FIELD_X, FIELD_Y, FIELD_Z, FIELD_NONE},
                                             {FIELD_RX, FIELD_RY, FIELD_RZ, FIELD_RW}};
    for (size_t column = 0; column < head->types->count; column++) {
        const int quantity =
            sskin_text_is(sskin_cell(head->quantities, column), "position|rotation");
        const int axis = sskin_text_is(sskin_cell(&layout->table->header, column), "x|y|z|w");
        if (quantity > 0 && axis > 0 && fields[quantity - 1][axis - 1] != FIELD_NONE &&
            sskin_text_is(sskin_cell(head->types, column), type))
            SSKIN_TRY(sskin_layout_assign(layout, sskin_span_of(sskin_cell(head->names, column)),
                                          fields[quantity - 1][axis - 1], column));
    }
    return SSKIN_OK;
}

/* Motive may hold an unseen body at the origin or at its last pose, and solves its "Rigid Body
 * Marker" columns from that pose. Only the columns of type "Marker", named BODY:..., go blank. */
static sskin_status add_markers(sskin_layout *layout, const head_rows *head) {
    if ((layout->marker_before = calloc(head->types->count + 1, sizeof(size_t))) == NULL)
        return SSKIN_OUT_OF_MEMORY();

    for (size_t column = 0; column < head->types->count; column++) {
        const char *name = sskin_cell(head->names, column), *colon = strrchr(name, ':');
        if (colon == NULL || !sskin_text_is(sskin_cell(head->types, column), "marker") ||
            !sskin_text_is(sskin_cell(head->quantities, column), "position"))
            continue;

        bool known;
        const size_t body = sskin_take_lookup(layout->names, name, (size_t)(colon - name), &known);
        if (known) {
            layout->marker_before[column] = layout->bodies[body].last_marker;
            layout->bodies[body].last_marker = column;
        }
    }
    return SSKIN_OK;
}

sskin_status sskin_motive_head(sskin_layout *layout) {
    SSKIN_CELLS(types);
    SSKIN_CELLS(names);
    SSKIN_CELLS(quantities);
    const head_rows *head = &(head_rows){&types, &names, &quantities};

    sskin_table *table = layout->table;
    SSKIN_TRY(read_keys(layout));
    SSKIN_TRY(read_rows(table, head));
    SSKIN_TRY(sskin_table_column(table, "time", &layout->time));
    SSKIN_TRY(sskin_table_column(table, "frame", &layout->frame));

    SSKIN_TRY(add_bodies(layout, head, "rigid body"));
    SSKIN_TRY(add_markers(layout, head));
    if (layout->body_count == 0)
        SSKIN_TRY(add_bodies(layout, head, "marker"));
    if (layout->body_count == 0)
        return SSKIN_HEADER_FAIL(table, SSKIN_NO_COLUMN,
                                 "the export has no rigid body and no marker; export it again with "
                                 "Rigid Bodies on");
    return SSKIN_OK;
}
