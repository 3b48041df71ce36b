/* The reader's settings, and the steps from a file to a take. */
#include "core/parameters.h"
#include "io/samples.h"
#include "table/input.h"
#include "table/outputs.h"

#include <stdlib.h>

enum { FRAME_RATE, SCALE, UP, PARAMETER_COUNT };

static const char *const axes[] = {
    [SSKIN_UP_Y] = "y", [SSKIN_UP_Z] = "z", [SSKIN_UP_UNSET] = "unset", NULL};

static const sskin_parameter parameter_rows[PARAMETER_COUNT] = {
    [FRAME_RATE] = {"frame_rate", "Hz", "frame rate of a file with no times (0: not set)", 0, 0,
                    1e9, 0, NULL},
    [SCALE] = {"scale", "m",
               "the file's unit of length, such as a pixel (0: as its header says, or else 1 m)", 0,
               0, 1e9, 0, NULL},
    [UP] =
        {"up", "",
         "the vertical axis of a file with z (unset: y for Motive, else z, if the motion agrees)",
         SSKIN_UP_UNSET, 0, 2, SSKIN_INTEGER, axes},
};

static const sskin_parameter_table parameters = {"reader", parameter_rows, PARAMETER_COUNT};

struct sskin_reader {
    double values[PARAMETER_COUNT];
    sskin_cells columns;
};

sskin_status sskin_reader_new(sskin_reader **reader) {
    SSKIN_REQUIRE(reader);
    sskin_reader *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_parameters_reset(&parameters, made->values);
    *reader = made;
    return SSKIN_OK;
}

void sskin_reader_free(sskin_reader *reader) {
    if (reader != NULL)
        sskin_cells_release(&reader->columns);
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

sskin_status sskin_reader_set_columns(sskin_reader *reader, const char *names) {
    SSKIN_REQUIRE(reader);
    sskin_cells columns = {0};
    sskin_status status = names != NULL ? sskin_split_list(names, &columns) : SSKIN_OK;
    if (status == SSKIN_OK && names != NULL && !(sskin_fields_of(&columns) & HAS_X))
        status = SSKIN_FAIL(SSKIN_INVALID,
                            "columns is \"%.600s\"; it needs NAME_x and NAME_y, or x and y", names);

    sskin_cells_release(status == SSKIN_OK ? &reader->columns : &columns);
    if (status == SSKIN_OK)
        reader->columns = columns;
    return status;
}

static void release_layout(sskin_layout *layout) {
    sskin_table_close(layout->table);
    sskin_cells_release(&layout->above[0]);
    sskin_cells_release(&layout->above[1]);
    sskin_take_free(layout->take);
    free(layout->bodies);
    free(layout->marker_before);
}

static sskin_status read_steps(sskin_layout *layout, const sskin_cells *columns,
                               sskin_take **take) {
    if ((layout->take = calloc(1, sizeof *layout->take)) == NULL)
        return SSKIN_OUT_OF_MEMORY();

    SSKIN_TRY(sskin_find_layout(layout, columns));
    SSKIN_TRY(sskin_layout_finish(layout));
    SSKIN_TRY(sskin_read_samples(layout));
    *take = layout->take;
    layout->take = NULL;
    return SSKIN_OK;
}

static sskin_status read_take(const sskin_reader *reader, const char *path, sskin_arrays *arrays,
                              sskin_take **take) {
    SSKIN_REQUIRE(reader);
    SSKIN_REQUIRE(take);
    const double *value = reader->values;
    sskin_layout layout = {.frame_rate = value[FRAME_RATE], .scale = value[SCALE]};
    layout.up = (int)value[UP];
    layout.time = layout.frame = layout.id = SSKIN_NO_COLUMN;
    SSKIN_TRY(sskin_table_open_either(path, arrays, &layout.table));

    const sskin_status status = read_steps(&layout, &reader->columns, take);
    release_layout(&layout);
    return status;
}

sskin_status sskin_reader_read(const sskin_reader *reader, const char *path, sskin_take **take) {
    SSKIN_REQUIRE(path);
    return read_take(reader, path, NULL, take);
}

sskin_status sskin_reader_read_arrays(const sskin_reader *reader, size_t columns, size_t rows,
                                      const char *const *names, const double *const *numbers,
                                      const char *const *const *texts, sskin_take **take) {
    SSKIN_REQUIRE(names);
    SSKIN_REQUIRE(numbers);
    SSKIN_REQUIRE(texts);
    return read_take(reader, NULL, &(sskin_arrays){names, numbers, texts, columns, rows, 0}, take);
}

/* What libsskin writes, other than takes and results. Some of it is rows of numbers too. */
static bool is_own_kind(const char *start) {
    static const char *const marks[] = {"\x89PNG", "GIF8",    "%PDF",       "<?xml ", "sskin-",
                                        "/* A ",   "digraph", "servo1_us,", NULL};
    for (const char *const *mark = marks; *mark != NULL; mark++)
        if (strncmp(start, *mark, strlen(*mark)) == 0)
            return true;
    return false;
}

enum { START_SIZE = 256 }; /* enough to tell headers apart */

/* False if the file is not text, as with a workbook, UTF-16 or damaged gzip. */
static bool read_first_line(const char *path, char line[START_SIZE]) {
    sskin_input *input = NULL;
    size_t size = 0;
    const bool read = sskin_input_open(path, &input) == SSKIN_OK &&
                      sskin_input_read(input, line, START_SIZE - 1, &size) == SSKIN_OK;
    sskin_input_close(input);

    line[size] = '\0';
    const bool is_text = read && strlen(line) == size;
    line[strcspn(line, "\r\n")] = '\0';
    return is_text;
}

static bool may_hold_measurements(const sskin_outputs *outputs, const char *path) {
    char own[START_SIZE], other[START_SIZE];
    const bool is_text = read_first_line(path, own);
    if (is_own_kind(own))
        return false;

    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->is_input && file->is_stored && read_first_line(file->target, other) &&
            strcmp(own, other) == 0)
            return true;

    sskin_layout layout = {0};
    const bool is_recording =
        sskin_table_open(path, &layout.table) == SSKIN_OK && sskin_find_recording(&layout);
    release_layout(&layout);
    return is_recording || !is_text;
}

sskin_status sskin_outputs_spare_recordings(sskin_outputs *outputs) {
    SSKIN_REQUIRE(outputs);
    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->is_stored && file->temporary != NULL &&
            may_hold_measurements(outputs, file->target))
            return SSKIN_FAIL(SSKIN_INVALID, "%s looks like a recording or an input", file->path);
    return SSKIN_OK;
}
