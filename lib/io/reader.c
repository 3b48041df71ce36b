/* The reader's settings, and the steps from a file to a take. */
#include "core/number.h"
#include "core/parameters.h"
#include "core/work.h"
#include "io/forms/layout.h"

enum { FRAME_RATE, SCALE, UP, PARAMETER_COUNT };

static const char *const axes[] = {
    [SSKIN_UP_Y] = "y", [SSKIN_UP_Z] = "z", [SSKIN_UP_UNSET] = "unset", NULL};

static const sskin_parameter parameter_rows[PARAMETER_COUNT] = {
    [FRAME_RATE] = {"frame_rate", "Hz", "frame rate of a file with no times (0: not set)",
                    .max = 1e9},
    [SCALE] = {"scale", "m",
               "the file's unit of length, such as a pixel (0: as its header says, or else 1 m)",
               .max = 1e9},
    [UP] =
        {"up", "",
         "the vertical axis of a file with z (unset: y for Motive, else z, if the motion agrees)",
         SSKIN_UP_UNSET, 0, 2, SSKIN_INTEGER, axes},
};

static const sskin_parameter_table parameters = {"reader", parameter_rows, PARAMETER_COUNT};

struct sskin_reader {
    double values[PARAMETER_COUNT];
    sskin_given_columns columns;
};

static void release_columns(sskin_given_columns *columns) {
    sskin_cells_release(&columns->names);
    sskin_cells_release(&columns->headers);
}

SSKIN_OWNABLE(sskin_reader)

sskin_status sskin_reader_new(sskin_reader **reader) {
    SSKIN_REQUIRE(reader);
    SSKIN_NEW(sskin_reader, made);
    sskin_parameters_reset(&parameters, made->values);
    return SSKIN_GIVE(made, reader);
}

void sskin_reader_free(sskin_reader *reader) {
    if (reader != NULL)
        release_columns(&reader->columns);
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

/* Adds an item of `columns`, which is NAME or NAME=HEADER. */
static sskin_status add_column(const char *item, sskin_given_columns *columns) {
    const size_t length = strcspn(item, "="), index = columns->names.count;
    SSKIN_TRY(sskin_cells_append(&columns->names, item, length));
    if (item[length] == '\0')
        return SSKIN_OK;

    const char *name = sskin_cell(&columns->names, index), *header = item + length + 1;
    if (sskin_meaning_of(&columns->names, index, false).field == FIELD_NONE)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "columns: \"%.100s\" means nothing here; first comes a name such as time "
                          "or ring_x, and then the file's header",
                          name);

    SSKIN_TRY(sskin_cells_append(&columns->headers, header, strlen(header)));
    const size_t last = columns->headers.count - 1;
    for (size_t i = 0; i < last; i++)
        if (strcmp(sskin_cell(&columns->headers, i), sskin_cell(&columns->headers, last)) == 0)
            return SSKIN_FAIL(SSKIN_INVALID, "columns names the header \"%.100s\" twice", header);
    return SSKIN_OK;
}

static sskin_status parse_columns(const char *list, sskin_given_columns *columns) {
    SSKIN_CELLS(items);
    SSKIN_TRY(sskin_split_list(list, &items));
    for (size_t i = 0; i < items.count; i++)
        SSKIN_TRY(add_column(sskin_cell(&items, i), columns));

    if (columns->headers.count > 0 && columns->headers.count < columns->names.count)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "columns is \"%.600s\"; give every item as NAME=HEADER, or none", list);
    if (!(sskin_fields_of(&columns->names) & HAS_X))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "columns is \"%.600s\"; it needs NAME_x and NAME_y, or x and y", list);
    return SSKIN_OK;
}

sskin_status sskin_reader_set_columns(sskin_reader *reader, const char *names) {
    SSKIN_REQUIRE(reader);
    sskin_given_columns columns = {0};
    const sskin_status status = names != NULL ? parse_columns(names, &columns) : SSKIN_OK;

    release_columns(status == SSKIN_OK ? &reader->columns : &columns);
    if (status == SSKIN_OK)
        reader->columns = columns;
    return status;
}

static sskin_status read_take(const sskin_reader *reader, sskin_table *table, sskin_take **take) {
    SSKIN_REQUIRE(reader);
    SSKIN_REQUIRE(take);
    const double *value = reader->values;
    SSKIN_RELEASED_BY(sskin_layout_release)
    sskin_layout layout = {table, .frame_rate = value[FRAME_RATE], value[SCALE], (int)value[UP]};
    layout.time = layout.frame = layout.id = SSKIN_NO_COLUMN;

    SSKIN_TRY(sskin_take_new(&(double){0}, 1, &layout.names));
    SSKIN_TRY(sskin_find_layout(&layout, &reader->columns));
    SSKIN_TRY(sskin_layout_finish(&layout));
    return sskin_read_samples(&layout, take);
}

sskin_status sskin_reader_read(const sskin_reader *reader, const char *path, sskin_take **take) {
    SSKIN_REQUIRE(path);
    SSKIN_RELEASED_BY(sskin_table_close) sskin_table table = {0};
    SSKIN_TRY(sskin_source_from_file(path, &table.source));
    return read_take(reader, &table, take);
}

/* A row of names, and then columns that each have either numbers or texts. */
typedef struct {
    const char *const *names;
    const double *const *numbers;
    const char *const *const *texts;
    size_t columns, rows, rows_given;
} arrays;

static sskin_status next_of_arrays(void *state, sskin_cells *row) {
    arrays *from = state;
    const size_t index = from->rows_given++;
    row->count = row->used = 0;
    row->line = row->last_line = index + 1;

    for (size_t i = 0; i < from->columns && index <= from->rows; i++) {
        char number[SSKIN_NUMBER_SIZE];
        const char *cell = number;
        if (index == 0)
            cell = from->names[i];
        else if (from->numbers[i] != NULL)
            sskin_number_format(from->numbers[i][index - 1], number);
        else
            cell = from->texts[i] != NULL ? from->texts[i][index - 1] : NULL;

        SSKIN_REQUIRE(cell);
        SSKIN_TRY(sskin_cells_append(row, cell, strlen(cell)));
    }
    return sskin_progress((double)index / ((double)from->rows + 1));
}

sskin_status sskin_reader_read_arrays(const sskin_reader *reader, size_t columns, size_t rows,
                                      const char *const *names, const double *const *numbers,
                                      const char *const *const *texts, sskin_take **take) {
    SSKIN_REQUIRE(names);
    SSKIN_REQUIRE(numbers);
    SSKIN_REQUIRE(texts);
    arrays given = {names, numbers, texts, columns, rows};
    SSKIN_RELEASED_BY(sskin_table_close)
    sskin_table table = {{"the table", ',', &given, next_of_arrays}};
    return read_take(reader, &table, take);
}
