/* The reader's settings, and telling the forms of a take apart. */
#include "core/error.h"
#include "core/parameters.h"
#include "io/reading.h"
#include "text/outputs.h"

#include <sskin/io.h>

#include <stdlib.h>

enum { FRAME_RATE, SCALE, UP, PARAMETER_COUNT };

static const char *const axes[] = {
    [SSKIN_UP_Y] = "y", [SSKIN_UP_Z] = "z", [SSKIN_UP_UNSET] = "unset", NULL};

static const sskin_parameter parameter_rows[PARAMETER_COUNT] = {
    [FRAME_RATE] = {"frame_rate", "Hz",
                    "frame rate of a file with frames and no times (0: not set)", 0, 0, 1e9, 0,
                    NULL},
    [SCALE] = {"scale", "m",
               "the file's unit of length, such as a pixel (0: as its header says, or else 1 m)", 0,
               0, 1e9, 0, NULL},
    [UP] = {"up", "", "the vertical axis of a Motive export (unset: y, if the motion agrees)",
            SSKIN_UP_UNSET, 0, 2, SSKIN_INTEGER, axes},
};

static const sskin_parameter_table parameters = {"reader", parameter_rows, PARAMETER_COUNT};

struct sskin_reader {
    double values[PARAMETER_COUNT];
    sskin_row columns;
};

sskin_status sskin_reader_new(sskin_reader **reader) {
    SSKIN_REQUIRE(reader);
    sskin_reader *made = calloc(1, sizeof *made);
    if (!made)
        return SSKIN_OUT_OF_MEMORY();
    sskin_parameters_reset(&parameters, made->values);
    *reader = made;
    return SSKIN_OK;
}

void sskin_reader_free(sskin_reader *reader) {
    if (reader)
        sskin_row_release(&reader->columns);
    free(reader);
}

const sskin_parameter *sskin_reader_parameter(size_t index) {
    return sskin_parameters_row(&parameters, index);
}

sskin_status sskin_reader_set(sskin_reader *reader, const char *name, double value) {
    SSKIN_REQUIRE(reader);
    return sskin_parameters_set(&parameters, reader->values, name, value);
}

sskin_status sskin_reader_get(const sskin_reader *reader, const char *name, double *value) {
    SSKIN_REQUIRE(reader);
    return sskin_parameters_get(&parameters, reader->values, name, value);
}

static size_t find_clock(const sskin_row *labels) {
    static const char *const names[] = {"time", "t", "frame"};
    size_t column = SSKIN_NO_COLUMN;
    for (size_t i = 0; i < sizeof names / sizeof *names && column == SSKIN_NO_COLUMN; i++)
        column = sskin_row_find(labels, names[i]);
    return column;
}

static bool has_field(const sskin_row *labels, const char *name) {
    return sskin_row_find(labels, name) != SSKIN_NO_COLUMN;
}

typedef sskin_status (*form_fn)(sskin_reading *reading);

/* The reader for a header that has positions, or NULL. Beside x and y, "size_x" is no body. */
static form_fn form_of(const sskin_row *labels) {
    sskin_span body;
    const char *x = sskin_row_cell(labels, sskin_row_find(labels, "x"));
    const bool names_body = sskin_field_of(x, &body) == SSKIN_X; /* as "-_x" does */
    if (has_field(labels, "x") && has_field(labels, "y") && !names_body)
        return sskin_read_long;
    for (size_t i = 0; i < labels->count; i++)
        if (sskin_field_of(sskin_row_cell(labels, i), &body) <= SSKIN_Y)
            return sskin_read_wide;
    return has_field(labels, "x") || has_field(labels, "y") ? sskin_read_long : NULL;
}

sskin_status sskin_reader_set_columns(sskin_reader *reader, const char *names) {
    SSKIN_REQUIRE(reader);
    sskin_row columns = {0};
    sskin_status status = names ? sskin_row_from_list(names, &columns) : SSKIN_OK;
    if (status == SSKIN_OK && names &&
        (find_clock(&columns) == SSKIN_NO_COLUMN || !form_of(&columns)))
        status = SSKIN_FAIL(SSKIN_INVALID,
                            "columns is \"%.600s\"; it needs time or frame, and either NAME_x and "
                            "NAME_y, or particle, x and y",
                            names);
    sskin_row_release(status == SSKIN_OK ? &reader->columns : &columns);
    if (status == SSKIN_OK)
        reader->columns = columns;
    return status;
}

/* A first row of data may have a spoilt time, and must not then pass for a title. */
static bool is_data(const sskin_row *row, const sskin_row *columns) {
    const size_t numbers = sskin_row_numbers(row);
    return sskin_is_decimal(sskin_row_cell(row, find_clock(columns))) ||
           (numbers >= 2 && 2 * numbers > sskin_row_filled(row) && row->text[0] != '#');
}

static bool is_motive_keys(const sskin_row *row) {
    return has_field(row, "format version") + has_field(row, "take name") +
               has_field(row, "length units") >=
           2;
}

/* `near` is the row that came closest to a header, if any did. */
static sskin_status no_header(sskin_table *table, const sskin_row *near, size_t rows) {
    if (rows == 0)
        return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN, "the file is empty");
    if (near->count == 0)
        return SSKIN_TABLE_FAIL_AT(
            table, 0, SSKIN_NO_COLUMN,
            "found no header with time and NAME_x, NAME_y, or with frame, particle, x and y, nor "
            "Motive's \"Format Version\"; if the file has no header, give its columns and scale");
    size_t column;
    SSKIN_TRY(sskin_table_impose_header(table, near));
    if (form_of(near))
        return sskin_table_require(table, "time", &column);
    return sskin_table_require(table, "NAME_x", &column);
}

static sskin_status find_form(sskin_table *table, const sskin_row *columns, sskin_row *near,
                              form_fn *form) {
    enum { MAX_TITLE_ROWS = 1000 };
    const sskin_row *row = &table->row;
    size_t rows = 0;
    for (bool more; rows < MAX_TITLE_ROWS; rows++) {
        SSKIN_TRY(sskin_table_next(table, &more));
        if (!more)
            break;
        *form = sskin_read_motive;
        if (is_motive_keys(row))
            return SSKIN_OK;
        if (row->text[0] == '\0' && has_field(row, "rigid body"))
            return SSKIN_TABLE_FAIL(table, SSKIN_NO_COLUMN,
                                    "this Motive export lacks its first line, \"Format Version\", "
                                    "which gives the units");
        const bool has_clock = find_clock(row) != SSKIN_NO_COLUMN;
        *form = form_of(row);
        if (*form && has_clock)
            return sskin_table_use_header(table);
        if (columns->count > 0 && is_data(row, columns)) {
            *form = form_of(columns);
            return sskin_table_impose_header(table, columns);
        }
        if ((*form || has_clock) && row->count > near->count && sskin_row_numbers(row) == 0)
            SSKIN_TRY(sskin_row_copy(row, near));
    }
    *form = NULL;
    return no_header(table, near, rows);
}

static sskin_status read_file(sskin_reading *reading, const sskin_row *columns, const char *path) {
    SSKIN_TRY(sskin_table_open(path, &reading->table));
    if (!(reading->rows = calloc(1, sizeof *reading->rows)))
        return SSKIN_OUT_OF_MEMORY();
    sskin_row near = {0};
    form_fn form = NULL;
    const sskin_status status = find_form(reading->table, columns, &near, &form);
    sskin_row_release(&near);
    return status == SSKIN_OK && form ? form(reading) : status;
}

sskin_status sskin_reader_read(const sskin_reader *reader, const char *path, sskin_take **take) {
    SSKIN_REQUIRE(reader);
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(take);
    sskin_reading reading = {
        .frame_rate = reader->values[FRAME_RATE],
        .scale = reader->values[SCALE],
        .z_up = reader->values[UP] == SSKIN_UP_Z,
        .up_is_assumed = reader->values[UP] == SSKIN_UP_UNSET,
    };
    const sskin_status status = read_file(&reading, &reader->columns, path);
    if (status == SSKIN_OK)
        *take = reading.rows;
    else
        sskin_take_free(reading.rows);
    sskin_table_close(reading.table);
    free(reading.lines);
    free(reading.order);
    return status;
}

static bool is_recording(const char *path) {
    sskin_table *table = NULL;
    bool more, found = false;
    if (sskin_table_open(path, &table) != SSKIN_OK)
        return false;
    for (int i = 0; i < 20 && !found && sskin_table_next(table, &more) == SSKIN_OK && more; i++)
        found = is_motive_keys(&table->row) || form_of(&table->row) != NULL;
    sskin_table_close(table);
    return found;
}

sskin_status sskin_outputs_spare_recordings(sskin_outputs *outputs) {
    SSKIN_TRY(sskin_outputs_close(outputs, NULL));
    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->is_stored && file->temporary != NULL && is_recording(file->target) &&
            !is_recording(file->temporary))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is a recording, and this output is not; name another file, or "
                              "remove it first",
                              file->path);
    return SSKIN_OK;
}
