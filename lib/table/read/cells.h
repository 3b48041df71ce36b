/* The cells of one row, without their quotes and the spaces around them. */
#ifndef SSKIN_TABLE_READ_CELLS_H
#define SSKIN_TABLE_READ_CELLS_H

#include "table/labels.h"

#include <sskin/core.h>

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

/* True if all of `cell` is a finite number, with a decimal point or comma. `value` may be NULL. */
bool sskin_cell_is_number(const char *cell, double *value);

#endif
