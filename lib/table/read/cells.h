/* The cells of one row, without their quotes and the spaces around them. */
#ifndef SSKIN_TABLE_READ_CELLS_H
#define SSKIN_TABLE_READ_CELLS_H

#include "core/memory.h"
#include "table/labels.h"

#define SSKIN_NO_COLUMN SIZE_MAX

/* A zeroed row is empty. */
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

#endif
