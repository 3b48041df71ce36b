/* The functions in the list of measures and tables.
 *
 * A measure's function records one or more numbers in `found`, with any warnings. Those that it
 * leaves out are NaN. If it fails with SSKIN_NO_SOLUTION, its message becomes a warning.
 * A table's function fills an empty table, and fails so if the take lacks what the table is about.
 */
#ifndef SSKIN_MEASURE_LIST_H
#define SSKIN_MEASURE_LIST_H

#include "measure/measure.h"
#include "numeric/moments.h"
#include "trial/trial.h"

struct sskin_subject {
    const sskin_trial *trial;
    const sskin_trial *for_drift; /* the same, at the drift's stride */
    const sskin_arena *arena;     /* or NULL */
    const char *name;             /* of the measure that is asked for, without its lag */
    double lag;                   /* s */
};

typedef sskin_status sskin_measure_fn(const sskin_subject *of, sskin_columns *found);
typedef sskin_status sskin_table_fn(const sskin_trial *trial, sskin_columns *table);

/* The unit is the list's. */
static inline void sskin_record(sskin_columns *found, const char *name, double value) {
    sskin_columns_put(found, name, "", value);
}

/* Closes up the values that are not NaN, and counts them. */
static inline size_t sskin_keep_defined(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    return kept;
}

/* blocks.c: a measure's standard error over its standard deviation among so many blocks. */
enum { SSKIN_BLOCKS = 16 };
double sskin_error_per_scatter(const sskin_trial *trial, double blocks);

/* cloud.c */
sskin_measure_fn sskin_measure_area_fraction, sskin_measure_temperature;
sskin_table_fn sskin_table_paths, sskin_table_area_fraction, sskin_table_temperature;

/* copies.c */
sskin_measure_fn sskin_measure_fingerprint;
double sskin_trial_fingerprint(const sskin_trial *trial);

/* drift.c */
sskin_measure_fn sskin_measure_drift, sskin_measure_drift_error, sskin_measure_start_drift;
sskin_table_fn sskin_table_drift;

/* gyration.c */
sskin_measure_fn sskin_measure_gyration;

/* inactivity.c */
sskin_measure_fn sskin_measure_inactivity;
sskin_table_fn sskin_table_lorenz, sskin_table_patterns, sskin_table_switches;

/* The patterns, and room for the longest of their names. */
typedef struct {
    const sskin_trial *trial;
    sskin_patterns *patterns;
    char *name;
} sskin_named_patterns;

/* Release them even after a failure. */
sskin_status sskin_find_patterns(const sskin_trial *trial, sskin_named_patterns *found);
void sskin_release_patterns(sskin_named_patterns *found);

/* A pattern's inactive robots, joined by "+" or " + ". It lasts until the next call. */
const char *sskin_pattern_name(sskin_named_patterns *found, size_t pattern, const char *joint);

/* inputs.c */
sskin_measure_fn sskin_measure_contacts;

/* motion.c */
sskin_measure_fn sskin_measure_motion;

/* noise.c */
sskin_measure_fn sskin_measure_noise;

/* The root mean square noise of some bodies, in x or y or else in the heading; NaN if unseen. */
sskin_status sskin_find_noise(const sskin_trial *trial, const sskin_body *bodies, size_t count,
                              bool of_heading, double *noise);

/* nudges.c */
sskin_measure_fn sskin_measure_nudges;

/* rattling.c */
sskin_measure_fn sskin_measure_rattling;
sskin_table_fn sskin_table_rattling, sskin_table_order, sskin_table_strobe;

/* spells.c */
sskin_table_fn sskin_table_timeline, sskin_table_flagged, sskin_table_gaps;

/* spread.c */
sskin_measure_fn sskin_measure_exponent, sskin_measure_exponent_error;
sskin_table_fn sskin_table_msd;

/* tracking.c */
sskin_measure_fn sskin_measure_extent, sskin_measure_faults;
sskin_table_fn sskin_table_lost, sskin_table_jumps;

/* travel.c */
sskin_measure_fn sskin_measure_velocity, sskin_measure_phototaxis, sskin_measure_arrival;

#endif
