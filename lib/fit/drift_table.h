/* The inside of a drift table, for the fit and the file reader. */
#ifndef SSKIN_FIT_DRIFT_TABLE_H
#define SSKIN_FIT_DRIFT_TABLE_H

#include <sskin/fit.h>

/* The columns of a table, then the two that only single trials have. */
typedef enum {
    COLUMN_RING_MASS,
    COLUMN_MASS_RATIO,
    COLUMN_TRIALS,
    COLUMN_DURATION,
    COLUMN_MEAN_PAR,
    COLUMN_SD_PAR,
    COLUMN_MEAN_PERP,
    COLUMN_SD_PERP,
    COLUMN_TOWARD_FRACTION,
    COLUMN_V_PAR,
    COLUMN_V_PERP,
    COLUMN_COUNT
} drift_column;

enum { TABLE_COLUMNS = COLUMN_V_PAR, MAX_DRIFT_ROWS = 10000000 };

/* How far two statements of one mass may differ. */
#define MASS_TOLERANCE 0.01

struct sskin_drift_table {
    size_t rows, left_out;
    const char *rule; /* a literal, or NULL */
    double *column[TABLE_COLUMNS];
    double storage[];
};

/* The name, unit and range of each column. */
extern const sskin_parameter sskin_drift_columns[COLUMN_COUNT];

/* Both take an array or NULL for each column. If they fail for one cell, its place is in `fault`,
 * and the message leaves the place to the caller; otherwise fault->column is COLUMN_COUNT. */
typedef struct {
    size_t row;
    drift_column column;
} drift_cell;

sskin_status sskin_drift_from_summaries(const double *const *columns, size_t rows,
                                        drift_cell *fault, sskin_drift_table **table);
sskin_status sskin_drift_from_trials(const double *const *columns, size_t rows, drift_cell *fault,
                                     sskin_drift_table **table);

#endif
