/* Drift tables: their checks, and the grouping of single trials. */
#include "fit/drift_table.h"

#include "core/error.h"
#include "core/number.h"
#include "core/parameters.h"
#include "core/work.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SPEED 1e6

const sskin_parameter sskin_drift_columns[COLUMN_COUNT] = {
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
};

static double cell(const double *const *columns, drift_column column, size_t row) {
    return columns[column] != NULL ? columns[column][row] : NAN;
}

static sskin_status check_cell(const double *const *columns, drift_cell place, bool needed,
                               drift_cell *fault) {
    const sskin_parameter *column = &sskin_drift_columns[place.column];
    const double value = cell(columns, place.column, place.row);
    if (isnan(value) && !needed)
        return SSKIN_OK;
    const sskin_status status =
        isnan(value) ? SSKIN_FAIL(SSKIN_INVALID, "%s is missing; it must be a number", column->name)
                     : sskin_parameter_check(column, value);
    if (status != SSKIN_OK)
        *fault = place;
    return status;
}

static sskin_status check_shape(const double *const *columns, size_t rows) {
    if (rows == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the table has 0 rows; it needs at least 1");
    if (rows > MAX_DRIFT_ROWS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the table has %zu rows; the limit is %d", rows,
                          MAX_DRIFT_ROWS);
    if (columns[COLUMN_RING_MASS] == NULL && columns[COLUMN_MASS_RATIO] == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "the table needs ring_mass or mass_ratio");
    return SSKIN_OK;
}

static sskin_status allocate(size_t rows, sskin_drift_table **table) {
    sskin_drift_table *made = malloc(sizeof *made + rows * TABLE_COLUMNS * sizeof(double));
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();
    made->rows = rows;
    made->left_out = 0;
    made->rule = NULL;
    for (size_t column = 0; column < TABLE_COLUMNS; column++)
        made->column[column] = made->storage + column * rows;
    *table = made;
    return SSKIN_OK;
}

static bool summary_needs(const double *const *columns, drift_cell place) {
    switch (place.column) {
    case COLUMN_RING_MASS:
        return columns[COLUMN_RING_MASS] && isnan(cell(columns, COLUMN_MASS_RATIO, place.row));
    case COLUMN_MASS_RATIO: return columns[COLUMN_RING_MASS] == NULL;
    case COLUMN_SD_PAR: return cell(columns, COLUMN_TRIALS, place.row) > 1;
    default: return place.column == COLUMN_TRIALS || place.column == COLUMN_MEAN_PAR;
    }
}

sskin_status sskin_drift_from_summaries(const double *const *columns, size_t rows,
                                        drift_cell *fault, sskin_drift_table **table) {
    *fault = (drift_cell){0, COLUMN_COUNT};
    SSKIN_TRY(check_shape(columns, rows));
    for (drift_cell place = {0}; place.row < rows; place.row++) {
        for (place.column = 0; (int)place.column < TABLE_COLUMNS; place.column++)
            SSKIN_TRY(check_cell(columns, place, summary_needs(columns, place), fault));
        if (place.row % 65536 == 65535)
            SSKIN_TRY(sskin_progress((double)place.row / (double)rows));
    }
    SSKIN_TRY(allocate(rows, table));
    for (int column = 0; column < TABLE_COLUMNS; column++)
        for (size_t row = 0; row < rows; row++)
            (*table)->column[column][row] = cell(columns, column, row);
    return SSKIN_OK;
}

/* Welford's running mean and sum of squared deviations: equal values give a spread of exactly 0. */
typedef struct {
    double mean, squares;
} running;

static void add_value(running *sum, double value, double count) {
    const double step = value - sum->mean;
    sum->mean += step / count;
    sum->squares += step * (value - sum->mean);
}

typedef struct {
    double key; /* rises as the ring gets lighter */
    double ring_mass, mass_ratio, trials, toward;
    running par, perp, pace; /* pace is the first trial's duration over each trial's */
    double first_duration;
} ring_group;

enum { MAX_GROUPS = 10000 };

/* Finds the group of `key` in the sorted list, or inserts it. Keys that differ by rounding alone,
 * as 0.068 and 68 * 0.001 do, are one ring. */
static ring_group *find_group(ring_group *groups, size_t *count, double key) {
    const double slack = 1e-9 * fabs(key);
    size_t low = 0, high = *count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (groups[middle].key < key - slack)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < *count && groups[low].key <= key + slack)
        return &groups[low];
    if (*count == MAX_GROUPS)
        return NULL;
    memmove(&groups[low + 1], &groups[low], ((*count)++ - low) * sizeof *groups);
    groups[low] = (ring_group){.key = key};
    return &groups[low];
}

static sskin_status add_trial(const double *const *columns, size_t row, ring_group *groups,
                              size_t *count, drift_cell *fault) {
    const double mass = cell(columns, COLUMN_RING_MASS, row);
    const double ratio = cell(columns, COLUMN_MASS_RATIO, row);
    const double duration = cell(columns, COLUMN_DURATION, row);
    const double v_par = cell(columns, COLUMN_V_PAR, row);
    ring_group *group = find_group(groups, count, isnan(mass) ? ratio : -mass);
    if (group == NULL)
        return SSKIN_FAIL(SSKIN_LIMIT, "the trials have over %d ring masses, which is the limit",
                          MAX_GROUPS);
    if (group->trials++ == 0) {
        group->ring_mass = mass;
        group->mass_ratio = ratio;
        group->first_duration = duration;
    }
    if (fabs(ratio / group->mass_ratio - 1) > MASS_TOLERANCE) {
        *fault = (drift_cell){row, COLUMN_MASS_RATIO};
        return SSKIN_FAIL(SSKIN_INVALID,
                          "mass_ratio is %s, but %s in an earlier trial with the same ring_mass",
                          sskin_number(ratio).text, sskin_number(group->mass_ratio).text);
    }
    group->toward += v_par > 0;
    add_value(&group->par, v_par, group->trials);
    add_value(&group->perp, cell(columns, COLUMN_V_PERP, row), group->trials);
    add_value(&group->pace, group->first_duration / duration, group->trials);
    return SSKIN_OK;
}

static void write_group(const ring_group *group, sskin_drift_table *table, size_t row) {
    const double freedom = group->trials > 1 ? group->trials - 1 : NAN;
    const double values[TABLE_COLUMNS] = {
        [COLUMN_RING_MASS] = group->ring_mass,
        [COLUMN_MASS_RATIO] = group->mass_ratio,
        [COLUMN_TRIALS] = group->trials,
        [COLUMN_DURATION] = group->first_duration / group->pace.mean,
        [COLUMN_MEAN_PAR] = group->par.mean,
        [COLUMN_SD_PAR] = sqrt(group->par.squares / freedom),
        [COLUMN_MEAN_PERP] = group->perp.mean,
        [COLUMN_SD_PERP] = sqrt(group->perp.squares / freedom),
        [COLUMN_TOWARD_FRACTION] = group->toward / group->trials,
    };
    for (size_t column = 0; column < TABLE_COLUMNS; column++)
        table->column[column][row] = values[column];
}

static bool has_values(const double *column, size_t rows) {
    for (size_t row = 0; column != NULL && row < rows; row++)
        if (!isnan(column[row]))
            return true;
    return false;
}

/* A recording in which no robot was inactive has no time used, and so no velocity. */
static bool has_no_drift(const double *const *columns, size_t row) {
    const double duration = cell(columns, COLUMN_DURATION, row);
    return columns[COLUMN_DURATION] != NULL && (isnan(duration) || duration == 0) &&
           isnan(cell(columns, COLUMN_V_PAR, row));
}

/* A column that any trial has, every trial needs. */
static sskin_status group_trials(const double *const *columns, size_t rows, ring_group *groups,
                                 size_t *count, drift_cell *fault) {
    bool needed[COLUMN_COUNT];
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        needed[column] = column == COLUMN_V_PAR || has_values(columns[column], rows);
    if (!needed[COLUMN_RING_MASS] && !needed[COLUMN_MASS_RATIO])
        needed[columns[COLUMN_RING_MASS] ? COLUMN_RING_MASS : COLUMN_MASS_RATIO] = true;
    for (drift_cell place = {0}; place.row < rows; place.row++) {
        if (has_no_drift(columns, place.row))
            continue;
        for (place.column = 0; place.column < COLUMN_COUNT; place.column++)
            if (needed[place.column])
                SSKIN_TRY(check_cell(columns, place, true, fault));
        SSKIN_TRY(add_trial(columns, place.row, groups, count, fault));
        if (place.row % 1024 == 1023)
            SSKIN_TRY(sskin_progress((double)place.row / (double)rows));
    }
    if (*count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no trial has a v_par; drift needs an inactive robot");
    return SSKIN_OK;
}

sskin_status sskin_drift_from_trials(const double *const *columns, size_t rows, drift_cell *fault,
                                     sskin_drift_table **table) {
    *fault = (drift_cell){0, COLUMN_COUNT};
    SSKIN_TRY(check_shape(columns, rows));
    ring_group *groups = calloc(rows < MAX_GROUPS ? rows : MAX_GROUPS, sizeof *groups);
    if (groups == NULL)
        return SSKIN_OUT_OF_MEMORY();
    size_t count = 0;
    sskin_status status = group_trials(columns, rows, groups, &count, fault);
    if (status == SSKIN_OK)
        status = allocate(count, table);
    if (status == SSKIN_OK)
        (*table)->left_out = rows;
    for (size_t row = 0; status == SSKIN_OK && row < count; row++) {
        write_group(&groups[row], *table, row);
        (*table)->left_out -= (size_t)groups[row].trials;
    }
    free(groups);
    return status;
}

static sskin_status name_index(sskin_status status, const drift_cell *fault) {
    if (status == SSKIN_OK || fault->column == COLUMN_COUNT)
        return status;
    return SSKIN_FAIL(status, "at index %zu: %s", fault->row, sskin_last_error());
}

sskin_status sskin_drift_table_new(const double *ring_mass, const double *mass_ratio,
                                   const double *trials, const double *duration,
                                   const double *mean_par, const double *sd_par,
                                   const double *mean_perp, const double *sd_perp,
                                   const double *toward_fraction, size_t rows,
                                   sskin_drift_table **table) {
    SSKIN_REQUIRE(trials);
    SSKIN_REQUIRE(mean_par);
    SSKIN_REQUIRE(sd_par);
    SSKIN_REQUIRE(table);
    const double *const columns[COLUMN_COUNT] = {ring_mass, mass_ratio, trials,
                                                 duration,  mean_par,   sd_par,
                                                 mean_perp, sd_perp,    toward_fraction};
    drift_cell fault;
    return name_index(sskin_drift_from_summaries(columns, rows, &fault, table), &fault);
}

sskin_status sskin_drift_table_new_trials(const double *ring_mass, const double *mass_ratio,
                                          const double *duration, const double *v_par,
                                          const double *v_perp, size_t trials,
                                          sskin_drift_table **table) {
    SSKIN_REQUIRE(v_par);
    SSKIN_REQUIRE(table);
    const double *const columns[COLUMN_COUNT] = {[COLUMN_RING_MASS] = ring_mass,
                                                 [COLUMN_MASS_RATIO] = mass_ratio,
                                                 [COLUMN_DURATION] = duration,
                                                 [COLUMN_V_PAR] = v_par,
                                                 [COLUMN_V_PERP] = v_perp};
    drift_cell fault;
    return name_index(sskin_drift_from_trials(columns, trials, &fault, table), &fault);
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
