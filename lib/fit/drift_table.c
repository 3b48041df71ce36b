/* A drift table's columns, its storage, and what it gives out. */
#include "fit/drift_table.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

/* Far above any ring's speed (m/s), yet no sum of squares can overflow. */
#define MAX_SPEED 1e6

static const char *const rules[] = {"start", "midpoint", NULL};

const sskin_parameter sskin_drift_columns[DRIFT_COLUMNS] = {
    [COLUMN_RING_MASS] = {"ring_mass", "kg", .min = 1e-30, .max = 1e30},
    [COLUMN_MASS_RATIO] = {"mass_ratio", "", .min = 1e-12, .max = 1e12},
    [COLUMN_TRIALS] = {"trials", "", .min = 1, .max = 1e15, .flags = SSKIN_INTEGER},
    [COLUMN_DURATION] = {"duration", "s", .min = 1e-12, .max = 1e12},
    [COLUMN_MEAN_PAR] = {"mean_par", "m/s", .min = -MAX_SPEED, .max = MAX_SPEED},
    [COLUMN_SD_PAR] = {"sd_par", "m/s", .min = 0, .max = 2 * MAX_SPEED},
    [COLUMN_MEAN_PERP] = {"mean_perp", "m/s", .min = -MAX_SPEED, .max = MAX_SPEED},
    [COLUMN_SD_PERP] = {"sd_perp", "m/s", .min = 0, .max = 2 * MAX_SPEED},
    [COLUMN_TOWARD_FRACTION] = {"toward_fraction", "", .min = 0, .max = 1},
    [COLUMN_V_PAR] = {"v_par", "m/s", .min = -MAX_SPEED, .max = MAX_SPEED},
    [COLUMN_V_PERP] = {"v_perp", "m/s", .min = -MAX_SPEED, .max = MAX_SPEED},
    [COLUMN_RULE] = {"rule", "", .min = 0, .max = 1, .choices = rules},
    [COLUMN_DRIFT_RATE] = {"drift_rate", "1/s", .min = 1e-12, .max = 1e12},
    [COLUMN_STRIDE] = {"stride", "", .min = 0, .max = INFINITY},
    [COLUMN_RECORDED] = {"recorded", "s", .min = 0, .max = INFINITY},
    [COLUMN_FRAMES] = {"frames", "", .min = 0, .max = INFINITY},
};

sskin_status sskin_drift_blame(const drift_rows *rows, size_t row, drift_column column) {
    if (rows->blame != NULL)
        return rows->blame(rows->file, row, column);
    return SSKIN_FAIL(SSKIN_INVALID, "at index %zu: %s", row, sskin_last_error());
}

sskin_status sskin_drift_table_allocate(size_t rows, sskin_drift_table **table) {
    sskin_drift_table *made = malloc(sizeof *made + rows * TABLE_COLUMNS * sizeof(double));
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *made = (sskin_drift_table){.rows = rows};
    for (size_t column = 0; column < TABLE_COLUMNS; column++)
        made->column[column] = made->storage + column * rows;

    *table = made;
    return SSKIN_OK;
}

void sskin_drift_table_free(sskin_drift_table *table) {
    free(table);
}

size_t sskin_drift_table_row_count(const sskin_drift_table *table) {
    return table != NULL ? table->rows : 0;
}

size_t sskin_drift_table_left_out(const sskin_drift_table *table) {
    return table != NULL ? table->left_out : 0;
}

const char *sskin_drift_table_column_name(size_t index) {
    return index < TABLE_COLUMNS ? sskin_drift_columns[index].name : NULL;
}

const double *sskin_drift_table_column(const sskin_drift_table *table, const char *name) {
    for (size_t column = 0; table != NULL && name != NULL && column < TABLE_COLUMNS; column++)
        if (strcmp(sskin_drift_columns[column].name, name) == 0)
            return table->column[column];
    return NULL;
}

const char *sskin_drift_table_rule(const sskin_drift_table *table) {
    return table != NULL ? table->rule : NULL;
}

double sskin_drift_table_rate(const sskin_drift_table *table) {
    return table != NULL ? table->rate : NAN;
}
