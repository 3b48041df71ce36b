/* A file as a stream of rows of cells. Only this part of the table reader knows libcsv. */
#ifndef SSKIN_IO_ROWS_H
#define SSKIN_IO_ROWS_H

#include <sskin/core.h>

#include <stdbool.h>

/* Cells without their quotes and the spaces around them. A zeroed row is empty. */
typedef struct {
    char *text;      /* the cells, each ended by NUL */
    uint32_t *start; /* where each begins */
    size_t count, used, capacity;
    size_t line;     /* where the row begins, from 1 */
    bool terminated; /* false if the file ends without a line end */
} sskin_row;

/* "" past the last cell. */
static inline const char *sskin_row_cell(const sskin_row *row, size_t column) {
    return column < row->count ? row->text + row->start[column] : "";
}

/* The number of cells up to the last that is not empty. */
size_t sskin_row_filled(const sskin_row *row);

/* How many of the cells are numbers. */
size_t sskin_row_numbers(const sskin_row *row);

sskin_status sskin_row_copy(const sskin_row *row, sskin_row *copy);

/* Splits a plain list at its commas. */
sskin_status sskin_row_from_list(const char *list, sskin_row *row);

void sskin_row_release(sskin_row *row);

/* Makes room for the cells of `length` more bytes. */
sskin_status sskin_row_reserve(sskin_row *row, size_t length);

/* Adds a cell for which there is room. */
void sskin_row_append(sskin_row *row, const char *text, size_t length);

typedef struct sskin_rows sskin_rows;

/* Opens `path`, which must outlive the stream, and finds its separator. */
sskin_status sskin_rows_open(const char *path, sskin_rows **rows);

void sskin_rows_close(sskin_rows *rows);

char sskin_rows_separator(const sskin_rows *rows);

/* Reads the next row that is not empty. At the end of the file, row->count is 0. */
sskin_status sskin_rows_next(sskin_rows *rows, sskin_row *row);

#endif
