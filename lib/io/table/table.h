/* The one table reader. It streams, and takes files as people save them: see doc/files.md.
 *
 *     sskin_table_open(path, &table);
 *     sskin_table_find_header(table, (const char *[]){"ring_mass", "trials", NULL});
 *     sskin_table_column(table, "ring_mass", &column);
 *     sskin_table_unit(table, column, SSKIN_MASS, &factor);
 *     while (sskin_table_next(table, &more) == SSKIN_OK && more)
 *         sskin_table_number(table, column, &value);
 *     sskin_table_close(table);
 *
 * Read to the end: some faults only show there. Columns count from 0, and from 1 in messages.
 * All of it links without libcsv; sskin_table_open then returns SSKIN_NOT_BUILT. */
#ifndef SSKIN_IO_TABLE_H
#define SSKIN_IO_TABLE_H

#include "io/table/decimal.h"
#include "io/table/rows.h"

#define SSKIN_NO_COLUMN SIZE_MAX

typedef enum { SSKIN_LENGTH, SSKIN_TIME, SSKIN_MASS, SSKIN_SPEED, SSKIN_ANGLE } sskin_dimension;

enum { SSKIN_DIMENSIONS = SSKIN_ANGLE + 1, SSKIN_MAX_COPIES = 4 };

/* Readers may look at `path`, `row` and `header`. */
typedef struct {
    char *path;
    sskin_row row;    /* the current row */
    sskin_row header; /* empty until one is chosen */

    sskin_rows *rows;
    sskin_row units;  /* a row of units below the header, or empty */
    bool row_is_held; /* the next call gives the current row again */
    size_t data_rows;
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

sskin_status sskin_table_open(const char *path, sskin_table **table);

/* NULL is allowed. */
void sskin_table_close(sskin_table *table);

/* Moves to the next row that is not empty; `*more` is false at the end. Below a header it also
 * skips comments and repeats of the header, and fails on a row that is too long or cut short, on
 * a row of totals, and if there is no row at all. */
sskin_status sskin_table_next(sskin_table *table, bool *more);

/* Reads down to the first row that holds at least two of `names`, which end with NULL, and makes
 * it the header. */
sskin_status sskin_table_find_header(sskin_table *table, const char *const *names);

/* Makes the current row the header. */
sskin_status sskin_table_use_header(sskin_table *table);

/* Makes `names` the header, and the current row the first row of data. */
sskin_status sskin_table_impose_header(sskin_table *table, const sskin_row *names);

/* The column called `name`, or SSKIN_NO_COLUMN; "ring_mass" also finds "Ring Mass (g)". A second
 * such column must be a copy of the first, as when pandas writes its index. */
sskin_status sskin_table_column(sskin_table *table, const char *name, size_t *column);

/* The same, but a missing column is an error that lists the columns. */
sskin_status sskin_table_require(sskin_table *table, const char *name, size_t *column);

/* The unit that a column states, in brackets or in a row below the header; of length 0 if none. */
typedef struct {
    const char *text;
    size_t length;
} sskin_span;
sskin_span sskin_table_unit_text(const sskin_table *table, size_t column);

/* The factor from that unit to SI: 1 if none is stated, or for SSKIN_NO_COLUMN. It fails if one
 * column of the dimension states none while another is not in SI. */
sskin_status sskin_table_unit(sskin_table *table, size_t column, sskin_dimension dimension,
                              double *factor);

/* A cell of the current row as text, without the apostrophe that guards a formula. */
const char *sskin_table_text(const sskin_table *table, size_t column);

/* A cell as a finite number; NaN if it is empty, "NaN", "n/a" or the like, or for
 * SSKIN_NO_COLUMN. */
sskin_status sskin_table_number(sskin_table *table, size_t column, double *value);

/* The same, with its digits. */
sskin_status sskin_table_decimal(sskin_table *table, size_t column, sskin_decimal *number);

/* Sets a message that starts with the path, `line` (0: none) and the column, if there is one. */
void sskin_table_set_error(const sskin_table *table, size_t line, size_t column, const char *format,
                           ...) __attribute__((format(printf, 4, 5)));

/* `return SSKIN_TABLE_FAIL(table, column, "%g is negative", value);` blames the current row. */
#define SSKIN_TABLE_FAIL(table, column, ...)                                                       \
    SSKIN_TABLE_FAIL_AT(table, (table)->row.line, column, __VA_ARGS__)
#define SSKIN_TABLE_FAIL_AT(table, line, column, ...)                                              \
    (sskin_table_set_error(table, line, column, __VA_ARGS__), SSKIN_FORMAT)

/* A column's label without its unit. */
sskin_span sskin_label_name(const char *label);

/* True if `span` is the lower-case `name`, but for letter case and for spaces, hyphens and
 * underscores. */
bool sskin_span_is(sskin_span span, const char *name);

/* The same for a whole text. */
bool sskin_text_is(const char *text, const char *name);

/* The first cell whose label is `name`, or SSKIN_NO_COLUMN. */
size_t sskin_row_find(const sskin_row *row, const char *name);

/* The factor to SI of a unit such as "mm" or "Seconds"; 0 if it is not one of that dimension. */
double sskin_unit_factor(sskin_span unit, sskin_dimension dimension);

#endif
