/* A stream of rows under a header, as people save them: see doc/files.md. Read it to the end, since
 * some faults only show there. Columns count from 0, and from 1 in messages. */
#ifndef SSKIN_TABLE_READ_TABLE_H
#define SSKIN_TABLE_READ_TABLE_H

#include "table/read/cells.h"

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

    size_t data_rows, header_repeats;
    size_t numeric_width;           /* one past the last column that has held a number */
    size_t shortest, shortest_line; /* the row with the fewest cells */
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

/* The rest is in header.c. This makes the current row the header. */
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
