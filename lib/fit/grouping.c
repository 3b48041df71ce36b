#include "fit/grouping.h"

#include "core/error.h"
#include "core/number.h"
#include "core/work.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GROUPS = 10000, REPORT_EVERY = 1024 };

/* Masses that differ by rounding alone, as 0.068 and 68 * 0.001 do, are one ring's. */
static const double SAME_RING = 1e-9;

/* Welford's running mean and sum of squared deviations: equal values give a spread of exactly 0. */
typedef struct {
    double mean, squares;
} running;

typedef struct {
    double key; /* rises as the ring gets lighter */
    double ring_mass, mass_ratio, first_duration;
    double trials, toward;
    running par, perp;
    running pace; /* the first trial's duration over each trial's */
} ring_group;

typedef struct {
    double key;
    size_t group;
} ring_entry;

typedef struct {
    ring_group *group; /* as they first came */
    ring_entry *index; /* by rising key */
    size_t count;
    size_t last; /* the group of the trial before */
} ring_list;

static void add_value(running *sum, double value, double count) {
    const double step = value - sum->mean;
    sum->mean += step / count;
    sum->squares += step * (value - sum->mean);
}

/* Finds the group of `key`, or adds it. MAX_GROUPS if the list is full. */
static size_t find_group(ring_list *rings, double key) {
    /* Trials mostly come ring by ring, or go through the rings in turn. */
    for (size_t i = rings->last; i <= rings->last + 1 && i < rings->count; i++)
        if (rings->group[i].key == key)
            return i;

    /* A bisection with no branch for the processor to guess wrong. */
    const double slack = SAME_RING * fabs(key);
    ring_entry *place = rings->index, *end = rings->index + rings->count;
    for (size_t left = rings->count; left > 1; left -= left / 2)
        place += place[left / 2].key < key - slack ? left / 2 : 0;
    place += rings->count > 0 && place->key < key - slack;

    if (place < end && place->key <= key + slack)
        return place->group;
    if (rings->count == MAX_GROUPS)
        return MAX_GROUPS;

    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = (ring_entry){key, rings->count};
    rings->group[rings->count].key = key;
    return rings->count++;
}

static sskin_status add_trial(const drift_rows *trials, size_t row, ring_list *rings,
                              drift_cell *fault) {
    const double mass = sskin_drift_cell(trials, COLUMN_RING_MASS, row);
    const double ratio = sskin_drift_cell(trials, COLUMN_MASS_RATIO, row);
    const double duration = sskin_drift_cell(trials, COLUMN_DURATION, row);
    const double v_par = sskin_drift_cell(trials, COLUMN_V_PAR, row);

    rings->last = find_group(rings, isnan(mass) ? ratio : -mass);
    if (rings->last == MAX_GROUPS)
        return SSKIN_FAIL(SSKIN_LIMIT, "the trials have over %d ring masses, which is the limit",
                          MAX_GROUPS);

    ring_group *group = &rings->group[rings->last];
    if (group->trials == 0) {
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

    group->trials++;
    group->toward += v_par > 0;
    add_value(&group->par, v_par, group->trials);
    add_value(&group->perp, sskin_drift_cell(trials, COLUMN_V_PERP, row), group->trials);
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

static sskin_status group_into(const drift_rows *trials, ring_list *rings, drift_cell *fault,
                               sskin_drift_table **table) {
    size_t left_out = 0;
    for (size_t row = 0; row < trials->count; row++) {
        if (isnan(trials->column[COLUMN_V_PAR][row]))
            left_out++;
        else
            SSKIN_TRY(add_trial(trials, row, rings, fault));

        if ((row + 1) % REPORT_EVERY == 0)
            SSKIN_TRY(sskin_progress((double)row / (double)trials->count));
    }
    if (rings->count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no trial has a v_par; drift needs an inactive robot");

    SSKIN_TRY(sskin_drift_table_allocate(rings->count, table));
    (*table)->left_out = left_out;
    for (size_t row = 0; row < rings->count; row++)
        write_group(&rings->group[rings->index[row].group], *table, row);
    return SSKIN_OK;
}

sskin_status sskin_group_trials(const drift_rows *trials, drift_cell *fault,
                                sskin_drift_table **table) {
    const size_t room = trials->count < MAX_GROUPS ? trials->count : MAX_GROUPS;
    ring_list rings = {calloc(room, sizeof *rings.group), calloc(room, sizeof *rings.index)};

    sskin_status status = SSKIN_OK;
    if (rings.group == NULL || rings.index == NULL)
        status = SSKIN_OUT_OF_MEMORY();
    else
        status = group_into(trials, &rings, fault, table);

    free(rings.index);
    free(rings.group);
    return status;
}
