/* A stream of rows under a header, as people save them: see doc/files.md. Read it to the end, since
 * some faults only show there. Columns count from 0, and from 1 in messages. */
#ifndef SSKIN_TABLE_READ_TABLE_H
#define SSKIN_TABLE_READ_TABLE_H

#include "core/memory.h"
#include "table/labels.h"

#include <math.h>

#define SSKIN_NO_COLUMN SIZE_MAX

/* The cells of one row, without their quotes and the spaces around them. Zeroed, it is empty. */
typedef struct {
    char *text;      /* the cells, each ended by NUL */
    uint32_t *start; /* where each begins and, after the last, `used` */
    size_t count, used, text_room, start_room;
    size_t line, last_line; /* from 1; a cell in quotes may span lines */
    bool is_unended;        /* the file ends without a line end */
    bool follows_gap;       /* a row of empty cells came before it */
} sskin_cells;

/* "" past the last cell. */
static inline const char *sskin_cell(const sskin_cells *row, size_t column) {
    return column < row->count ? row->text + row->start[column] : "";
}

/* The number of cells up to the last that is not empty. */
size_t sskin_cells_filled(const sskin_cells *row);

/* How many of the cells are numbers. */
size_t sskin_cells_numbers(const sskin_cells *row);

/* The first cell whose label has one of `names`, or SSKIN_NO_COLUMN. */
size_t sskin_label_find(const sskin_cells *row, const char *names);

static inline bool sskin_has_label(const sskin_cells *row, const char *names) {
    return sskin_label_find(row, names) != SSKIN_NO_COLUMN;
}

/* Appends the cells, in quotes, to this thread's message. */
void sskin_cells_list(const sskin_cells *row);

sskin_status sskin_cells_append(sskin_cells *row, const char *text, size_t length);
sskin_status sskin_cells_copy(const sskin_cells *row, sskin_cells *copy);
void sskin_cells_release(sskin_cells *row);

/* Declares an empty row, which is released when the block is left. */
#define SSKIN_CELLS(name) SSKIN_RELEASED_BY(sskin_cells_release) sskin_cells name = {0}

/* Splits a list at its commas. Without libcsv, it returns SSKIN_NOT_BUILT. */
sskin_status sskin_split_list(const char *list, sskin_cells *row);

/* True if all of `cell` is a finite number, with a decimal point or comma. `value` may be NULL. */
bool sskin_cell_is_number(const char *cell, double *value);

/* Where rows come from: a file that libcsv splits, or arrays. */
typedef struct {
    const char *name; /* for messages */
    char separator;
    void *state;

    /* Gives the next row that is not empty. At the end, row->count is 0. */
    sskin_status (*next)(void *state, sskin_cells *row);
    void (*close)(void *state); /* or NULL */
} sskin_source;

/* `path` must outlive the source, which must be closed even after a failure. */
sskin_status sskin_source_from_file(const char *path, sskin_source *source);

enum { SSKIN_MAX_COPIES = 4 }; /* of columns; pandas writes one for each level of its index */

/* `SSKIN_RELEASED_BY(sskin_table_close) sskin_table table = {0};`, and then open its source. */
typedef struct {
    sskin_source source;
    sskin_status status; /* of the latest sskin_table_next */
    sskin_cells row;     /* the current row */
    sskin_cells header;  /* empty until one is chosen */
    sskin_cells units;   /* a row of units below the header, or empty */
    bool row_is_held;    /* the next call gives the current row again */
    /* For Vicon: the titles that end the table, whose rows may also leave out blank ends. */
    const char *sections;

    size_t header_repeats;
    size_t numeric_width;           /* one past the last column that has held a number */
    size_t shortest, shortest_line; /* the row with the fewest cells; 0 before the first */
    size_t last_places, last_alike; /* decimals in the last column, and how many rows agree */
    char mark;                      /* the decimal mark, once one is seen */
    size_t mark_line, mark_column;  /* where it was first seen */
    bool mark_is_certain;           /* it cannot be a mark between thousands */

    size_t copies[SSKIN_MAX_COPIES][2], copy_count; /* pairs of columns with one label */
    /* For each dimension, 1 + a column that states no unit, and 1 + one that is not in SI. */
    size_t unlabelled[SSKIN_DIMENSIONS], converted[SSKIN_DIMENSIONS];
} sskin_table;

void sskin_table_close(sskin_table *table);

/* Moves to the next row that is not empty. It is false at the end and on failure, so a loop over it
 * is followed by SSKIN_TRY(table->status). Below a header it skips comments and repeats of the
 * header, and refuses rows that do not fit it. */
bool sskin_table_next(sskin_table *table);

/* Fails if this cell of the current row says "Total", "Average" or the like. */
sskin_status sskin_table_refuse_summary(const sskin_table *table, size_t column);

/* A cell as a finite number; NaN for "", "NaN", "n/a" and the like, and for SSKIN_NO_COLUMN. */
sskin_status sskin_table_number(sskin_table *table, size_t column, double *value);

/* Puts the file, `line` (0: none) and the column, if there is one, before this thread's message. */
void sskin_table_blame(const sskin_table *table, size_t line, size_t column);

/* `return SSKIN_TABLE_FAIL(table, column, "%g is negative", value);` blames the current row. */
#define SSKIN_TABLE_FAIL(table, ...) SSKIN_TABLE_FAIL_AT(table, (table)->row.line, __VA_ARGS__)
#define SSKIN_HEADER_FAIL(table, ...) SSKIN_TABLE_FAIL_AT(table, (table)->header.line, __VA_ARGS__)
#define SSKIN_TABLE_FAIL_AT(table, line, column, ...)                                              \
    (sskin_set_error(__VA_ARGS__), sskin_table_blame(table, line, column), SSKIN_FORMAT)

/* Makes the current row the header. */
sskin_status sskin_table_use_header(sskin_table *table);

/* Opens a file. Its header is the first row with two of `names`, which end with NULL. */
sskin_status sskin_table_open(sskin_table *table, const char *path, const char *const *names);

/* Notes two columns of one name. One must be a copy, as when pandas writes its index. */
sskin_status sskin_table_expect_copy(sskin_table *table, size_t first, size_t second);

/* The column called `name`, or SSKIN_NO_COLUMN; "ring_mass" also finds "Ring Mass (g)". */
sskin_status sskin_table_column(sskin_table *table, const char *name, size_t *column);

/* The same, but a missing column is an error that lists the columns. */
sskin_status sskin_table_require(sskin_table *table, const char *name, size_t *column);

/* The unit that a column states, in its label or in a row below; of length 0 if none. */
sskin_span sskin_table_unit_text(const sskin_table *table, size_t column);

/* The factor from that unit to SI: 1 if none is stated, or for SSKIN_NO_COLUMN. It fails if one
 * column of the dimension states none while another is not in SI. */
sskin_status sskin_table_unit(sskin_table *table, size_t column, sskin_dimension dimension,
                              double *factor);

#endif
