/* The inside of a drift table. */
#ifndef SSKIN_FIT_DRIFT_TABLE_H
#define SSKIN_FIT_DRIFT_TABLE_H

#include "fit/fit.h"

#include <math.h>
#include <stdbool.h>

/* How far two statements of one mass may differ. */
#define MASS_TOLERANCE 0.01

struct sskin_drift_table {
    size_t rows, left_out;
    const char *rule; /* a literal, or NULL */
    double rate;      /* 1/s, or NaN */
    double *column[TABLE_COLUMNS];
    double storage[];
};

static inline double sskin_drift_cell(const drift_rows *rows, drift_column column, size_t row) {
    return rows->column[column] != NULL ? rows->column[column][row] : NAN;
}

/* Fails with the last error, after the place of this cell. */
sskin_status sskin_drift_blame(const drift_rows *rows, size_t row, drift_column column);

/* A table with no rule, whose cells are yet to be written. */
sskin_status sskin_drift_table_allocate(size_t rows, sskin_drift_table **table);

/* True for the paper's means, spreads and rule, by whatever way they came. */
bool sskin_drift_table_is_paper(const sskin_drift_table *table);

/* A row for each ring, heaviest first, from single trials whose cells have been checked. */
sskin_status sskin_group_trials(const drift_rows *trials, sskin_drift_table **table);

#endif
