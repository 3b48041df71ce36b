/* Rows of CSV. Numbers read back exactly; an undefined one is "nan". */
#ifndef COMMON_TABLE_H
#define COMMON_TABLE_H

#include "common/cli.h"

#include <sskin/text.h>

/* One cell, then `end`: ',' or '\n'. */
void table_number(FILE *file, double value, char end);

/* The same for text, which stays text in a spreadsheet. */
void table_text(FILE *file, const char *text, char end);

/* Numbers to the end of the row. Serves gnuplot's data blocks too. */
void table_row(FILE *file, const double *values, size_t count);

/* The names of a result's columns; its rows; and both. */
#define table_header(file, columns) cli_check(sskin_csv_write_header(file, columns))
#define table_rows(file, columns) cli_check(sskin_csv_write_rows(file, NULL, columns))
#define table_write(file, columns) (table_header(file, columns), table_rows(file, columns))

#define TABLE_ROW(file, ...)                                                                       \
    table_row(file, (const double[]){__VA_ARGS__},                                                 \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

#endif
