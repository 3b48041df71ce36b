/* Single trials, summed up for each ring. */
#include "core/memory.h"
#include "core/number.h"
#include "core/work.h"
#include "fit/drift_table.h"
#include "numeric/moments.h"

#include <string.h>

/* As many as a fit takes. A new ring may move all the others, so progress is reported often. */
enum { MAX_GROUPS = 10000, REPORT_EVERY = 512 };

/* Masses that differ by rounding alone, as 0.068 and 68 * 0.001 do, are one ring's. */
static const double SAME_RING = 1e-9;

typedef struct {
    double key; /* rises as the ring gets lighter */
    double ring_mass, mass_ratio, first_duration, toward;
    sskin_moments par, perp;
    sskin_moments pace; /* the first trial's duration over each trial's */
} ring_group;

typedef struct {
    ring_group *group; /* by rising key */
    size_t count;
} ring_list;

/* Finds the group of `key`, or adds it. NULL if the list is full. */
static ring_group *find_group(ring_list *rings, double key) {
    /* A bisection with no branch for the processor to guess wrong. */
    const double slack = SAME_RING * fabs(key);
    ring_group *place = rings->group, *end = rings->group + rings->count;
    for (size_t left = rings->count; left > 1; left -= left / 2)
        place += place[left / 2].key < key - slack ? left / 2 : 0;
    place += rings->count > 0 && place->key < key - slack;

    if (place < end && place->key <= key + slack)
        return place;
    if (rings->count == MAX_GROUPS)
        return NULL;

    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = (ring_group){key};
    rings->count++;
    return place;
}

static sskin_status add_trial(const drift_rows *trials, size_t row, ring_list *rings) {
    const double mass = sskin_drift_cell(trials, COLUMN_RING_MASS, row);
    const double ratio = sskin_drift_cell(trials, COLUMN_MASS_RATIO, row);
    const double duration = sskin_drift_cell(trials, COLUMN_DURATION, row);
    const double v_par = sskin_drift_cell(trials, COLUMN_V_PAR, row);

    ring_group *group = find_group(rings, isnan(mass) ? ratio : -mass);
    if (group == NULL)
        return SSKIN_FAIL(SSKIN_LIMIT, "the trials have over %d ring masses, which is the limit",
                          MAX_GROUPS);

    if (group->par.count == 0) {
        group->ring_mass = mass;
        group->mass_ratio = ratio;
        group->first_duration = duration;
    }
    if (fabs(ratio / group->mass_ratio - 1) > MASS_TOLERANCE) {
        sskin_set_error("mass_ratio is %s, but %s in an earlier trial with the same ring_mass",
                        sskin_number(ratio).text, sskin_number(group->mass_ratio).text);
        return sskin_drift_blame(trials, row, COLUMN_MASS_RATIO);
    }

    group->toward += v_par > 0;
    sskin_moments_add(&group->par, v_par);
    sskin_moments_add(&group->perp, sskin_drift_cell(trials, COLUMN_V_PERP, row));
    sskin_moments_add(&group->pace, group->first_duration / duration);
    return SSKIN_OK;
}

sskin_status sskin_group_trials(const drift_rows *trials, sskin_drift_table **table) {
    SSKIN_TEMPORARY(ring_group, groups, sskin_fewer(trials->count, MAX_GROUPS));
    ring_list rings = {groups};

    size_t left_out = 0;
    for (size_t row = 0; row < trials->count; row++) {
        if (isnan(trials->column[COLUMN_V_PAR][row]))
            left_out++;
        else
            SSKIN_TRY(add_trial(trials, row, &rings));

        if ((row + 1) % REPORT_EVERY == 0)
            SSKIN_TRY(sskin_progress((double)row / (double)trials->count));
    }
    if (rings.count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no trial has a v_par; drift needs an inactive robot");

    SSKIN_TRY(sskin_drift_table_allocate(rings.count, table));
    (*table)->left_out = left_out;
    double *const *column = (*table)->column;
    for (size_t row = 0; row < rings.count; row++) {
        const ring_group *group = &groups[row];
        column[COLUMN_RING_MASS][row] = group->ring_mass;
        column[COLUMN_MASS_RATIO][row] = group->mass_ratio;
        column[COLUMN_TRIALS][row] = group->par.count;
        column[COLUMN_DURATION][row] = group->first_duration / group->pace.mean;
        column[COLUMN_MEAN_PAR][row] = group->par.mean;
        column[COLUMN_SD_PAR][row] = sskin_moments_sd(&group->par);
        column[COLUMN_MEAN_PERP][row] = group->perp.mean;
        column[COLUMN_SD_PERP][row] = sskin_moments_sd(&group->perp);
        column[COLUMN_TOWARD_FRACTION][row] = group->toward / group->par.count;
    }
    return SSKIN_OK;
}
