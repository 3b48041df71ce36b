#include "io/forms/layout.h"

#include "table/csv_text.h"

void sskin_layout_release(sskin_layout *layout) {
    sskin_cells_release(&layout->above);
    sskin_cells_release(&layout->words);
    sskin_take_free(layout->names);
    sskin_take_free(layout->ids);
    for (size_t i = 0; i < layout->body_count; i++)
        free(layout->bodies[i].samples);
    free(layout->bodies);
    free(layout->marker_before);
    free(layout->unread);
}

sskin_status sskin_advise_columns(const sskin_cells *headers) {
    sskin_set_error("%s. Say what the columns mean: name every one in order, as in "
                    "columns=\"time,skip,NAME_x,NAME_y\"",
                    sskin_last_error());
    if (headers->count > 0) {
        sskin_set_error("%s, or name their headers, as in columns=\"time=HEADER,NAME_x=HEADER,"
                        "NAME_y=HEADER\" (a dict in Python). The headers are",
                        sskin_last_error());
        sskin_cells_list(headers);
    }
    return SSKIN_FORMAT;
}

static sskin_status add_body(sskin_layout *layout, sskin_span span, size_t column) {
    SSKIN_TEMPORARY(char, name, span.length + 1);
    memcpy(name, span.text, span.length);
    if (*name == '\0' || !sskin_is_utf8(name))
        return SSKIN_HEADER_FAIL(layout->table, column, "%s",
                                 *name == '\0' ? "the body has no name" : SSKIN_NOT_UTF8);

    SSKIN_TRY(sskin_grow(&layout->bodies, layout->body_count, sizeof *layout->bodies));
    sskin_body_columns *body = &layout->bodies[layout->body_count++];
    *body = (sskin_body_columns){.last_marker = SSKIN_NO_COLUMN};
    for (int field = 0; field < BODY_FIELDS; field++)
        body->column[field] = SSKIN_NO_COLUMN;
    return sskin_take_add_blank(layout->names, name, false, false, &(sskin_body *){NULL});
}

sskin_status sskin_layout_assign(sskin_layout *layout, sskin_span name, sskin_field field,
                                 size_t column) {
    bool known;
    size_t body = sskin_take_lookup(layout->names, name.text, name.length, &known);
    if (!known) {
        body = layout->body_count;
        SSKIN_TRY(add_body(layout, name, column));
    }

    size_t *place = &layout->bodies[body].column[field];
    if (*place != SSKIN_NO_COLUMN)
        return SSKIN_HEADER_FAIL(layout->table, column,
                                 "column %zu has the same name, for \"%.100s\"; rename one",
                                 *place + 1, sskin_take_body_name(layout->names, body));
    *place = column;
    return SSKIN_OK;
}

sskin_status sskin_layout_check(const sskin_layout *layout) {
    static const char rates[] = "linear|angular|vel|velocity|acc|accel|acceleration";
    static const sskin_field partners[BODY_FIELDS] = {
        [FIELD_X] = FIELD_Y,   [FIELD_JOINT1] = FIELD_JOINT2, [FIELD_JOINT2] = FIELD_JOINT1,
        [FIELD_RX] = FIELD_RY, [FIELD_RY] = FIELD_RZ,         [FIELD_RZ] = FIELD_RX,
        [FIELD_RW] = FIELD_RX,
    }; /* the rest need x */

    for (size_t body = 0; body < layout->body_count; body++) {
        const size_t *column = layout->bodies[body].column;
        for (int field = 0; field < BODY_FIELDS; field++) {
            sskin_field needed = partners[field];
            if (field == FIELD_Y && layout->y_is_up)
                needed = FIELD_Z;
            if (field == FIELD_RZ && *layout->rotation == '\0')
                needed = FIELD_RW;
            if (column[FIELD_X] == SSKIN_NO_COLUMN)
                needed = FIELD_X;

            const sskin_span name = sskin_field_name(needed);
            if (column[field] != SSKIN_NO_COLUMN && column[needed] == SSKIN_NO_COLUMN)
                return SSKIN_HEADER_FAIL(layout->table, column[field],
                                         "there is no %.*s column for \"%.100s\"", (int)name.length,
                                         name.text, sskin_take_body_name(layout->names, body));
        }

        /* Our own takes give every body a heading, so one that has such a name still reads back. */
        sskin_span name = sskin_span_of(sskin_take_body_name(layout->names, body));
        if (layout->unread != NULL && column[FIELD_HEADING] == SSKIN_NO_COLUMN &&
            sskin_span_is(sskin_span_cut(&name), rates))
            return SSKIN_HEADER_FAIL(layout->table, column[FIELD_X],
                                     "this may be a rate, not a position");
    }
    return SSKIN_OK;
}

static sskin_status find_length_unit(const sskin_layout *layout, size_t column, double *factor) {
    sskin_table *table = layout->table;
    const sskin_span unit = sskin_table_unit_text(table, column);
    const bool pixels = sskin_span_is(unit, SSKIN_PIXELS), is_stated = unit.length > 0 && !pixels;
    if (layout->scale == 0 && !is_stated && (pixels || layout->needs_scale))
        return SSKIN_HEADER_FAIL(table, column, "%s",
                                 pixels ? "lengths are in pixels; set scale (m in a pixel)"
                                        : "the unit of length is not known; set scale, the metres "
                                          "in that unit (1 if it is the metre)");

    *factor = layout->metres;
    if (*factor == 0 && (is_stated || layout->scale == 0) &&
        sskin_table_unit(table, column, SSKIN_LENGTH, factor) != SSKIN_OK)
        return layout->unread != NULL ? sskin_advise_columns(&table->header) : SSKIN_FORMAT;
    if (*factor == 0)
        *factor = layout->scale;
    if (layout->scale != 0 && *factor != layout->scale)
        return SSKIN_HEADER_FAIL(table, column,
                                 "the file states a unit of %g m, but scale is %g; leave it out",
                                 *factor, layout->scale);
    return SSKIN_OK;
}

static sskin_status find_units(const sskin_layout *layout, sskin_body_columns *body) {
    const size_t *column = body->column;
    double *factor = body->factor;
    const size_t without_joints = FIELD_INACTIVE + (column[FIELD_INACTIVE] != SSKIN_NO_COLUMN);
    body->width = column[FIELD_JOINT1] != SSKIN_NO_COLUMN ? TAKE_FIELDS : without_joints;
    SSKIN_TRY(find_length_unit(layout, column[FIELD_X], &factor[FIELD_X]));
    SSKIN_TRY(find_length_unit(layout, column[FIELD_Y], &factor[FIELD_Y]));
    factor[FIELD_Z] = factor[FIELD_Y];
    if (sskin_unit_factor(sskin_table_unit_text(layout->table, column[FIELD_Z]), SSKIN_LENGTH) > 0)
        SSKIN_TRY(find_length_unit(layout, column[FIELD_Z], &factor[FIELD_Z]));

    if (layout->needs_angle_unit && column[FIELD_HEADING] != SSKIN_NO_COLUMN &&
        sskin_table_unit_text(layout->table, column[FIELD_HEADING]).length == 0)
        return SSKIN_HEADER_FAIL(layout->table, column[FIELD_HEADING],
                                 "beside pitch and roll, this angle may be in degrees or radians; "
                                 "write (deg) or (rad) after its name, in the file or in columns");

    for (int field = FIELD_HEADING; field < BODY_FIELDS; field++) {
        const bool in_quaternion = field >= FIELD_RX && column[FIELD_RW] != SSKIN_NO_COLUMN;
        if (field == FIELD_INACTIVE || in_quaternion)
            factor[field] = 1;
        else if (field != FIELD_Z && (factor[field] = layout->radians) == 0)
            SSKIN_TRY(sskin_table_unit(layout->table, column[field], SSKIN_ANGLE, &factor[field]));
    }
    return SSKIN_OK;
}

sskin_status sskin_layout_finish(sskin_layout *layout) {
    if (layout->time == SSKIN_NO_COLUMN && layout->frame_rate == 0)
        return SSKIN_HEADER_FAIL(layout->table, layout->frame,
                                 "the file has frames and no times; set frame_rate (Hz)");
    SSKIN_TRY(sskin_table_unit(layout->table, layout->time, SSKIN_TIME, &layout->seconds));
    layout->y_is_up |=
        layout->up == SSKIN_UP_Y && layout->bodies->column[FIELD_Z] != SSKIN_NO_COLUMN;
    SSKIN_TRY(sskin_layout_check(layout));

    for (size_t i = 0; i < layout->body_count; i++)
        SSKIN_TRY(find_units(layout, &layout->bodies[i]));
    return SSKIN_OK;
}
