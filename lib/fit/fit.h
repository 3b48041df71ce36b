/* What the fit offers the other modules: the one way to make a drift table. */
#ifndef SSKIN_FIT_FIT_H
#define SSKIN_FIT_FIT_H

#include <sskin/fit.h>

typedef enum {
    /* The columns of a table. */
    COLUMN_RING_MASS,
    COLUMN_MASS_RATIO,
    COLUMN_TRIALS,
    COLUMN_DURATION,
    COLUMN_MEAN_PAR,
    COLUMN_SD_PAR,
    COLUMN_MEAN_PERP,
    COLUMN_SD_PERP,
    COLUMN_TOWARD_FRACTION,

    /* Only single trials have these. */
    COLUMN_V_PAR,
    COLUMN_V_PERP,

    /* How each row was measured. The rule is a number from sskin_drift_rule_parse. */
    COLUMN_RULE,
    COLUMN_DRIFT_RATE,
    COLUMN_STRIDE,
    COLUMN_RECORDED,
    COLUMN_FRAMES,

    DRIFT_COLUMNS
} drift_column;

enum { TABLE_COLUMNS = COLUMN_V_PAR, MAX_DRIFT_ROWS = 10000000 };

/* The name, unit and range of each column. */
extern const sskin_parameter sskin_drift_columns[DRIFT_COLUMNS];

/* Rows as they were given, in SI units: single trials if they have v_par, or else summaries. */
typedef struct {
    size_t count;
    const double *column[DRIFT_COLUMNS]; /* NULL if absent; an empty cell is NaN */
    const size_t *line;                  /* of each row in its file, or NULL */

    /* Puts a cell's place in its file before the last error. If NULL, the row's index is put. */
    sskin_status (*blame)(const void *file, size_t row, drift_column column);
    const void *file;
} drift_rows;

/* The number for "start" or "midpoint", in any letter case; NaN for "" and NULL. */
sskin_status sskin_drift_rule_parse(const char *text, double *rule);

/* Makes every check of a table, and then the table. */
sskin_status sskin_drift_table_build(const drift_rows *rows, sskin_drift_table **table);

#endif
