/* Where the rows of a table come from: a file that libcsv splits, or arrays. */
#ifndef SSKIN_TABLE_READ_SOURCE_H
#define SSKIN_TABLE_READ_SOURCE_H

#include "table/read/cells.h"

typedef struct {
    const char *name; /* for messages */
    char separator;
    void *state; /* NULL, or for `close` to free */

    /* Gives the next row that is not empty. At the end, row->count is 0. */
    sskin_status (*next)(void *state, sskin_cells *row);
    void (*close)(void *state);
} sskin_source;

/* `path` must outlive the source, which must be closed even after a failure. */
sskin_status sskin_source_from_file(const char *path, sskin_source *source);

/* Splits a list at its commas. Without libcsv, these two return SSKIN_NOT_BUILT. */
sskin_status sskin_split_list(const char *list, sskin_cells *row);

/* A row of names, and then columns that each have either numbers or texts. */
typedef struct {
    const char *const *names;
    const double *const *numbers;
    const char *const *const *texts;
    size_t columns, rows, rows_given;
} sskin_arrays;

sskin_status sskin_arrays_next(void *state, sskin_cells *row);

#endif
