/* Filling a result with named columns. */
#ifndef SSKIN_TABLE_RESULT_H
#define SSKIN_TABLE_RESULT_H

#include "table/columns.h"

sskin_status sskin_columns_new(size_t rows, sskin_columns **columns);

/* Appends a column of NaN, for the caller to fill through `*numbers`, which never moves. */
sskin_status sskin_columns_add(sskin_columns *columns, const char *name, const char *unit,
                               double **numbers);

/* Copies `text` into one row of a column of texts. A new name appends a column of "". */
sskin_status sskin_columns_set_text(sskin_columns *columns, const char *name, size_t row,
                                    const char *text);

#endif
