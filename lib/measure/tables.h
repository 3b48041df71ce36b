/* The tables of a trial. Each fails with SSKIN_NO_SOLUTION if the take lacks what it is about. */
#ifndef SSKIN_MEASURE_TABLES_H
#define SSKIN_MEASURE_TABLES_H

#include "table/sheet.h"
#include "trial/handle.h"

/* Standard errors come from this many blocks of time. Those of a 120 s trial then last 7.5 s, well
 * past the ring's jitter, and an error is itself known to a fifth. */
enum { SSKIN_BLOCKS = 16 };

/* drift.c */

typedef struct {
    double duration;                       /* s */
    double sums[2], velocity[2], error[2]; /* along and across: m, m/s, m/s */
} sskin_drift_measure;

sskin_status sskin_trial_measure_drift(const sskin_trial *trial, sskin_drift_measure *drift);
sskin_status sskin_table_drift(const sskin_trial *trial, sskin_columns **table);

/* spread.c */

typedef struct {
    double value, error;
    double range[2]; /* the first and last lag used (s) */
} sskin_exponent_measure;

/* All NaN, with a warning on `notes`, if there are too few lags. */
sskin_status sskin_trial_measure_exponent(const sskin_trial *trial, sskin_columns *notes,
                                          sskin_exponent_measure *exponent);
sskin_status sskin_table_msd(const sskin_trial *trial, sskin_columns **table);

/* cloud.c */

sskin_status sskin_table_paths(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_area_fraction(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_temperature(const sskin_trial *trial, sskin_columns **table);

/* These fill a value for each kept row, and for each step between two. `hull` may be NULL. */
sskin_status sskin_trial_area_fractions(const sskin_trial *trial, double *hull, double *fraction);
sskin_status sskin_trial_temperatures(const sskin_trial *trial, double *temperature);

/* True if every robot has a heading. */
bool sskin_trial_turns(const sskin_trial *trial);

/* inactivity.c */

sskin_status sskin_table_lorenz(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_patterns(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_switches(const sskin_trial *trial, sskin_columns **table);

/* The number of frames in which some robot's flag is unknown. */
uint64_t sskin_trial_unknown_frames(const sskin_trial *trial);

/* spells.c */

sskin_status sskin_table_timeline(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_flagged(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_gaps(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_lost(const sskin_trial *trial, sskin_columns **table);
sskin_status sskin_table_jumps(const sskin_trial *trial, sskin_columns **table);

/* Fails unless some robot has a flag. */
sskin_status sskin_trial_need_flags(const sskin_trial *trial);

/* row.c */

sskin_status sskin_table_trials(const sskin_trial *trial, sskin_columns **table);

#endif
