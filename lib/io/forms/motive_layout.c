/* The head of a Motive export: a line of key,value pairs, then for each column its type, name,
 * ID, perhaps parent, quantity and axis. */
#include "core/error.h"
#include "io/forms/motive.h"

#include <stdlib.h>
#include <string.h>

static const char *value_of(const sskin_row *pairs, const char *key) {
    for (size_t i = 0; i < pairs->count; i++)
        if (sskin_text_is(sskin_row_cell(pairs, i), key))
            return sskin_row_cell(pairs, i + 1);
    return "";
}

static double rate_of(const sskin_row *pairs, const char *key) {
    sskin_decimal number;
    return sskin_decimal_parse(value_of(pairs, key), &number) ? number.value : 0;
}

static sskin_status read_keys(sskin_reading *reading, sskin_motive_layout *layout) {
    static const char orders[][4] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
    const sskin_table *table = reading->table;
    const sskin_row *pairs = &table->row;
    layout->key_line = pairs->line;
    reading->rates[0] = rate_of(pairs, "export frame rate");
    reading->rates[1] = rate_of(pairs, "capture frame rate");
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (sskin_text_is(value_of(pairs, "rotation type"), orders[i]))
            memcpy(layout->euler, orders[i], sizeof layout->euler);
    const char *unit = value_of(pairs, "length units");
    const double stated = sskin_unit_factor((sskin_span){unit, strlen(unit)}, SSKIN_LENGTH);
    if (stated == 0 && reading->scale == 0)
        return SSKIN_TABLE_FAIL(table, SSKIN_NO_COLUMN,
                                "Length Units is \"%.40s\", not Meters, Centimeters or "
                                "Millimeters; set scale, the metres in its unit of length",
                                unit);
    return sskin_reading_scale(reading, stated, pairs->line, SSKIN_NO_COLUMN, &layout->metres);
}

static bool has_cell(const sskin_row *row, const char *name) {
    return sskin_row_find(row, name) != SSKIN_NO_COLUMN;
}

/* Version 1.21 does not label these rows. The types are known by their words, the names follow
 * them, and the quantities come last. */
static sskin_row *row_to_keep(const sskin_row *row, sskin_motive_layout *layout) {
    if (layout->types.count > 0)
        return layout->names.count > 0 ? &layout->quantities : &layout->names;
    const bool has_types = has_cell(row, "rigid body") || has_cell(row, "marker") ||
                           has_cell(row, "bone") || has_cell(row, "type");
    return has_types ? &layout->types : &layout->quantities;
}

static sskin_status read_head(sskin_table *table, sskin_motive_layout *layout) {
    const sskin_row *row = &table->row;
    for (bool more;;) {
        SSKIN_TRY(sskin_table_next(table, &more));
        if (!more)
            return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN,
                                       "the Motive export has no row with \"Frame\" and \"Time\"; "
                                       "the file may be cut off");
        if (sskin_row_find(row, "frame") == 0 || (has_cell(row, "frame") && has_cell(row, "time")))
            return sskin_table_use_header(table);
        SSKIN_TRY(sskin_row_copy(row, row_to_keep(row, layout)));
    }
}

static bool cell_is(const sskin_row *row, size_t column, const char *name) {
    return sskin_text_is(sskin_row_cell(row, column), name);
}

static size_t *place_of(const sskin_motive_layout *layout, const sskin_row *axes, size_t column,
                        sskin_motive_body *body) {
    static const char *const letters[] = {"x", "y", "z", "w"};
    for (size_t axis = 0; axis < 4; axis++) {
        if (!cell_is(axes, column, letters[axis]))
            continue;
        if (cell_is(&layout->quantities, column, "rotation"))
            return &body->rotation[axis];
        if (cell_is(&layout->quantities, column, "position") && axis < 3)
            return &body->position[axis];
    }
    return NULL;
}

static sskin_status add_body_column(sskin_reading *reading, sskin_motive_layout *layout,
                                    size_t column) {
    const char *name = sskin_row_cell(&layout->names, column);
    if (*name == '\0')
        return SSKIN_TABLE_FAIL_AT(reading->table, layout->names.line, column,
                                   "a rigid body has no name");
    bool known;
    size_t body = sskin_take_lookup(reading->rows, name, &known);
    if (!known) {
        const size_t none = SSKIN_NO_COLUMN;
        sskin_body *added;
        body = reading->rows->body_count;
        SSKIN_TRY(sskin_take_add_blank(reading->rows, name, false, false, &added));
        layout->bodies[body] = (sskin_motive_body){.position = {none, none, none},
                                                   .rotation = {none, none, none, none}};
    }
    size_t *place = place_of(layout, &reading->table->header, column, &layout->bodies[body]);
    if (place && *place != SSKIN_NO_COLUMN)
        return SSKIN_TABLE_FAIL_AT(reading->table, layout->names.line, column,
                                   "two rigid bodies are named \"%.100s\"; rename one", name);
    if (place)
        *place = column;
    return SSKIN_OK;
}

/* A body's markers are named "BODY:Marker1" or, in version 1.21, also "BODY_1". */
static sskin_status add_marker_column(const sskin_reading *reading, sskin_motive_layout *layout,
                                      size_t column) {
    const char *name = sskin_row_cell(&layout->names, column), *end = strrchr(name, ':');
    if (!end && cell_is(&layout->types, column, "rigid body marker"))
        end = strrchr(name, '_');
    if (!end || !cell_is(&layout->quantities, column, "position"))
        return SSKIN_OK;
    char *owner = strndup(name, (size_t)(end - name));
    if (!owner)
        return SSKIN_OUT_OF_MEMORY();
    bool known;
    const size_t body = sskin_take_lookup(reading->rows, owner, &known);
    free(owner);
    if (known) {
        layout->bodies[body].has_markers = true;
        layout->markers[layout->marker_count++] = (sskin_motive_marker){column, body};
    }
    return SSKIN_OK;
}

static size_t count_present(const size_t *columns, size_t count) {
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        present += columns[i] != SSKIN_NO_COLUMN;
    return present;
}

static sskin_status check_body(const sskin_reading *reading, const sskin_motive_layout *layout,
                               size_t index) {
    const sskin_table *table = reading->table;
    const sskin_motive_body *body = &layout->bodies[index];
    const char *name = reading->rows->bodies[index].name;
    const size_t angles = count_present(body->rotation, 4);
    if (count_present(body->position, 3) < 3)
        return SSKIN_TABLE_FAIL_AT(table, table->header.line, SSKIN_NO_COLUMN,
                                   "\"%.100s\" lacks one of Position X, Y and Z", name);
    if (angles == 0 || angles == 4 || (*layout->euler && count_present(body->rotation, 3) == 3))
        return SSKIN_OK;
    return SSKIN_TABLE_FAIL_AT(table, table->header.line, SSKIN_NO_COLUMN,
                               "the rotation of \"%.100s\" is neither a quaternion X, Y, Z, W nor "
                               "three angles with a Rotation Type such as XYZ on line %zu",
                               name, layout->key_line);
}

static sskin_status no_rigid_body(const sskin_table *table, const sskin_motive_layout *layout) {
    sskin_table_set_error(table, layout->types.line, SSKIN_NO_COLUMN,
                          "the export has no rigid body; export it again with Rigid Bodies on. It "
                          "holds");
    size_t listed = 0;
    for (size_t column = 2; column < layout->types.count && listed < 7; column++) {
        const char *name = sskin_row_cell(&layout->names, column);
        if (*name == '\0' || strcmp(name, sskin_row_cell(&layout->names, column - 1)) == 0)
            continue;
        if (++listed == 7)
            return SSKIN_FAIL(SSKIN_FORMAT, "%s and more", sskin_last_error());
        sskin_set_error("%s%s %s \"%s\"", sskin_last_error(), listed > 1 ? "," : "",
                        sskin_row_cell(&layout->types, column), name);
    }
    return SSKIN_FAIL(SSKIN_FORMAT, "%s%s", sskin_last_error(), listed ? "" : " only times");
}

sskin_status sskin_motive_read_layout(sskin_reading *reading, sskin_motive_layout *layout) {
    const sskin_row *types = &layout->types;
    SSKIN_TRY(read_keys(reading, layout));
    SSKIN_TRY(read_head(reading->table, layout));
    const size_t most = types->count < SSKIN_MAX_BODIES ? types->count : SSKIN_MAX_BODIES;
    layout->bodies = calloc(most + 1, sizeof *layout->bodies);
    layout->markers = calloc(types->count + 1, sizeof *layout->markers);
    if (!layout->bodies || !layout->markers)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t column = 0; column < types->count; column++)
        if (cell_is(types, column, "rigid body"))
            SSKIN_TRY(add_body_column(reading, layout, column));
    if (reading->rows->body_count == 0)
        return no_rigid_body(reading->table, layout);
    for (size_t column = 0; column < types->count; column++)
        if (cell_is(types, column, "marker") || cell_is(types, column, "rigid body marker"))
            SSKIN_TRY(add_marker_column(reading, layout, column));
    for (size_t body = 0; body < reading->rows->body_count; body++)
        SSKIN_TRY(check_body(reading, layout, body));
    return sskin_reading_find_time(reading);
}

void sskin_motive_release(sskin_motive_layout *layout) {
    sskin_row_release(&layout->types);
    sskin_row_release(&layout->names);
    sskin_row_release(&layout->quantities);
    free(layout->bodies);
    free(layout->markers);
}
