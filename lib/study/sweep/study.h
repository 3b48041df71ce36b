/* A sweep in progress: its series, their points, and the trials run so far. */
#ifndef SSKIN_STUDY_STUDY_H
#define SSKIN_STUDY_STUDY_H

#include "core/error.h"
#include "study/sweep/designer.h"

#include <sskin/analysis.h>

/* Room for every parameter of an arena as name=value. */
enum { SETTINGS_SIZE = 4096 };

/* The most masses from which a search starts. */
enum { MAX_SEARCH_MASSES = 100 };

/* A normal deviate lies within this 95% of the time. */
#define Z_95 1.959964

/* Welford's running mean and sum of squared deviations. */
typedef struct {
    double count, mean, squares;
} sskin_tally;

typedef struct {
    sskin_arena *arena;
    double mass;
    char *settings; /* what differs from the default arena */

    uint64_t next_trial;
    size_t wanted; /* trials still to run */
    size_t failed;
    char *failure; /* why one did, or NULL */

    sskin_tally along, across, by_start;
    double toward; /* trials that drifted toward the robot */
} sskin_point;

/* Points that differ only in ring mass. */
typedef struct {
    sskin_arena *arena;
    char *label;      /* "robots=4 gait=diamond"; "" if only ring_mass is swept */
    const char *gait; /* the label of its swept gait, or NULL */
    sskin_point *points;
    size_t count;
} sskin_series;

typedef struct {
    size_t series;
    double mass;
    uint64_t number;
    double duration;       /* s; NaN if the trial failed */
    double velocity[2][2]; /* by sskin_drift_rule: along and across */
} sskin_outcome;

typedef struct {
    const sskin_designer *designer;
    uint64_t seed;
    unsigned threads;

    sskin_series *series;
    size_t count;
    sskin_outcome *outcomes;
    size_t outcome_count;
} sskin_study;

/* grid.c. Makes every point, with its trials wanted. Release the study even after a failure. */
sskin_status sskin_study_lay_out(sskin_study *study, const sskin_arena *arena);

/* Appends a point that wants no trials yet. */
sskin_status sskin_series_add(const sskin_study *study, sskin_series *series, double mass);

void sskin_study_release(sskin_study *study);

/* trials.c. Runs the trials that the points want. */
sskin_status sskin_study_run(sskin_study *study);

/* NaN without enough values. */
double sskin_tally_mean(const sskin_tally *tally);
double sskin_tally_spread(const sskin_tally *tally);
double sskin_tally_error(const sskin_tally *tally);

/* The error, widened by Student's t so that Z_95 of it is a 95% interval. */
double sskin_tally_wide_error(const sskin_tally *tally);

#endif
