/* The tables that sskin-analyze can write. */
#ifndef ANALYZE_TABLES_H
#define ANALYZE_TABLES_H

#include "analyze/trial.h"

#include <sskin/fit.h>

#include <stdio.h>

typedef enum {
    TABLE_TRIALS,
    TABLE_SUMMARY,
    TABLE_PATHS,
    TABLE_DRIFT,
    TABLE_MSD,
    TABLE_ENSEMBLE,
    TABLE_AREA_FRACTION,
    TABLE_TEMPERATURE,
    TABLE_TIMELINE,
    TABLE_LORENZ,
    TABLE_PATTERNS,
    TABLE_SWITCHES,
    TABLE_LOST,
    TABLE_JUMPS,
    TABLE_COUNT
} table_kind;

extern const char *const table_names[];

void write_header(FILE *out, table_kind kind);

/* The rows that one trial gives, or an exit if it lacks what the table is about. */
void write_rows(FILE *out, table_kind kind, const trial *result, const trial_series *series);

void write_ensemble(FILE *out, double ring_mass, const msd_curve *curve);

/* The trials that have a drift and a ring mass, grouped; or NULL if there are none or if
 * they cannot be pooled. */
sskin_drift_table *summarize(const trial *trials, size_t count);

void write_summary(FILE *out, const sskin_drift_table *summary);

void note_summary(const sskin_drift_table *summary);

/* The names of a pattern's inactive robots, joined by '+'. Free it. */
char *pattern_name(const trial_series *series, size_t pattern);

/* What a run of time shows of one body. */
typedef enum { RUN_SEEN, RUN_FLAG_KNOWN, RUN_INACTIVE } run_kind;

/* Finds the start and end (s) of a body's next run, from `*row` on, and moves `*row` past it. */
bool next_run(const trial_series *series, size_t body, run_kind kind, size_t *row, double span[2]);

#endif
