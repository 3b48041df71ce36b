/* Rows of CSV. Numbers read back exactly; an undefined one is "nan". */
#ifndef COMMON_TABLE_H
#define COMMON_TABLE_H

#include <sskin/columns.h>

#include <stdio.h>

/* One cell, then `end`: ',' or '\n'. */
void table_number(FILE *file, double value, char end);

/* The same for text, which stays text in a spreadsheet. */
void table_text(FILE *file, const char *text, char end);

/* Numbers to the end of the row. Serves gnuplot's data blocks too. */
void table_row(FILE *file, const double *values, size_t count);

/* The names of a result's columns, as a row. */
void table_header(FILE *file, const sskin_columns *columns);

/* All the rows of a result. */
void table_rows(FILE *file, const sskin_columns *columns);

#define TABLE_ROW(file, ...)                                                                       \
    table_row(file, (const double[]){__VA_ARGS__},                                                 \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

#endif
