/* Building a table. The first failure is kept in the table, and later calls then do nothing, so
 * that only the last call needs a test:
 *
 *     sskin_columns *table = sskin_columns_start(NULL);
 *     for (size_t i = 0; i < count; i++) {
 *         sskin_columns_put(table, "ring_mass", "kg", mass[i]);
 *         sskin_columns_end_row(table);
 *     }
 *     return sskin_columns_finish(table, SSKIN_OK, result);
 *
 * A new name appends a column. A cell that is never set is NaN, or "". */
#ifndef SSKIN_TABLE_COLUMNS_H
#define SSKIN_TABLE_COLUMNS_H

#include "core/memory.h"

#include <sskin/columns.h>

SSKIN_OWNABLE(sskin_columns)

/* A column of numbers, or of texts if `unit` is NULL. */
typedef struct {
    const char *name, *unit;
} sskin_column_head;

/* A table with no rows. `heads` is NULL, or lists its first columns and ends with an empty one.
 * Without memory it gives NULL, which the other calls take for a table that has failed. */
sskin_columns *sskin_columns_start(const sskin_column_head *heads);

/* Appends such columns to a table that has been started. */
void sskin_columns_declare(sskin_columns *table, const sskin_column_head *heads);

/* Set one cell of the current row. The text is copied. */
void sskin_columns_put(sskin_columns *table, const char *name, const char *unit, double value);
void sskin_columns_put_text(sskin_columns *table, const char *name, const char *text);

/* Sets in the current row every cell of a row of another table. */
void sskin_columns_put_row(sskin_columns *table, const sskin_columns *from, size_t row);

/* Moves on to the next row. A long table can be interrupted here. */
void sskin_columns_end_row(sskin_columns *table);

/* Sets the first `count` columns of numbers in the current row, and ends it. */
void sskin_columns_add_row(sskin_columns *table, const double *values, size_t count);

#define SSKIN_ADD_ROW(table, ...)                                                                  \
    sskin_columns_add_row(table, (const double[]){__VA_ARGS__},                                    \
                          sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* A whole column to write in, after the table has grown to at least `rows`; the current row stays.
 * It moves only if the table grows again. NULL if the table has failed. */
double *sskin_columns_fill(sskin_columns *table, const char *name, const char *unit, size_t rows);

/* Gives every row so far the same text. */
void sskin_columns_fill_text(sskin_columns *table, const char *name, const char *text);

/* Adds a warning, and gives the table's status. */
sskin_status sskin_columns_warn(sskin_columns *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds the warnings of another table, which may be NULL. */
void sskin_columns_copy_warnings(sskin_columns *table, const sskin_columns *from);

/* The table's first failure, if any. */
sskin_status sskin_columns_status(const sskin_columns *table);

/* Gives out the table. If `status`, the caller's own, or the table's is a failure, it frees the
 * table and returns that instead. */
sskin_status sskin_columns_finish(sskin_columns *table, sskin_status status,
                                  sskin_columns **result);

#endif
