/* Filling a table row by row. A failure is kept until the end, so that the loops stay plain. */
#ifndef SSKIN_TABLE_SHEET_H
#define SSKIN_TABLE_SHEET_H

#include "table/columns.h"

enum { SSKIN_SHEET_WIDTH = 12 };

typedef struct {
    sskin_columns *table;
    double *numbers[SSKIN_SHEET_WIDTH]; /* of each column of numbers, in their order */
    size_t row;                         /* the next to fill */
    sskin_status status;
} sskin_sheet;

/* `heads` ends with an empty one. After a failure the other calls do nothing. */
sskin_sheet sskin_sheet_open(const sskin_column_head *heads, size_t rows);

/* Sets a text of the next row. */
void sskin_sheet_text(sskin_sheet *sheet, const char *name, const char *text);

/* Sets all the numbers of the next row, and moves on. */
void sskin_sheet_numbers(sskin_sheet *sheet, const double *values, size_t count);

#define SSKIN_SHEET_ROW(sheet, ...)                                                                \
    sskin_sheet_numbers(sheet, (const double[]){__VA_ARGS__},                                      \
                        sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* Gives out the table, or frees it and gives the first failure. */
sskin_status sskin_sheet_close(sskin_sheet *sheet, sskin_columns **table);

#endif
