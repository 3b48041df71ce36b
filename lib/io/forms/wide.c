/* The wide form: a row for each frame, and columns NAME_x, NAME_y, ... for each body. */
#include "core/error.h"
#include "io/reading.h"

#include <stdlib.h>
#include <string.h>

/* The x columns name the bodies. Any other column without a body gets one, for its message. */
static sskin_status assign_column(sskin_reading *reading, size_t column, int field,
                                  const char *name, sskin_fields *fields) {
    bool exact;
    size_t body = sskin_take_lookup(reading->rows, name, &exact);
    if (body == SIZE_MAX || (field == SSKIN_X && !exact)) {
        sskin_body *added;
        body = reading->rows->body_count;
        SSKIN_TRY(sskin_take_add_blank(reading->rows, name, false, false, &added));
        for (int i = 0; i < SSKIN_FIELDS; i++)
            fields[body].column[i] = SSKIN_NO_COLUMN;
    }
    size_t *place = &fields[body].column[field];
    if (*place != SSKIN_NO_COLUMN)
        return SSKIN_TABLE_FAIL_AT(reading->table, reading->table->header.line, column,
                                   "column %zu has the same name; remove one", *place + 1);
    *place = column;
    return SSKIN_OK;
}

static sskin_status assign_columns(sskin_reading *reading, bool x_columns, sskin_fields *fields) {
    const sskin_row *header = &reading->table->header;
    for (size_t column = 0; column < header->count; column++) {
        sskin_span span;
        const int field = sskin_field_of(sskin_row_cell(header, column), &span);
        if (field == SSKIN_FIELDS || (field == SSKIN_X) != x_columns)
            continue;
        char *name = strndup(span.text, span.length);
        if (!name)
            return SSKIN_OUT_OF_MEMORY();
        const sskin_status status = assign_column(reading, column, field, name, fields);
        free(name);
        SSKIN_TRY(status);
    }
    return SSKIN_OK;
}

static sskin_status read_rows(sskin_reading *reading, sskin_fields *fields) {
    const sskin_take *rows = reading->rows;
    SSKIN_TRY(sskin_reading_find_time(reading));
    SSKIN_TRY(assign_columns(reading, true, fields));
    SSKIN_TRY(assign_columns(reading, false, fields));
    for (size_t i = 0; i < rows->body_count; i++)
        SSKIN_TRY(sskin_fields_prepare(reading, &fields[i], &rows->bodies[i]));
    for (bool more;;) {
        SSKIN_TRY(sskin_reading_next(reading, &more));
        if (!more)
            return sskin_reading_finish(reading);
        for (size_t i = 0; i < rows->body_count; i++)
            SSKIN_TRY(sskin_fields_read(reading, &fields[i], &rows->bodies[i]));
    }
}

sskin_status sskin_read_wide(sskin_reading *reading) {
    const size_t columns = reading->table->header.count;
    sskin_fields *fields =
        calloc(columns < SSKIN_MAX_BODIES ? columns : SSKIN_MAX_BODIES, sizeof *fields);
    if (!fields)
        return SSKIN_OUT_OF_MEMORY();
    const sskin_status status = read_rows(reading, fields);
    free(fields);
    return status;
}
