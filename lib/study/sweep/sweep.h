/* A sweep in progress: its series, their points, and the trials run so far. */
#ifndef SSKIN_STUDY_SWEEP_H
#define SSKIN_STUDY_SWEEP_H

#include "numeric/distributions.h"
#include "study/designer.h"
#include "study/prediction.h"

/* The most masses from which a search starts. */
enum { MAX_SEARCH_MASSES = 100 };

/* Room for every parameter of an arena as name=value. */
enum { SETTINGS_SIZE = 4096 };

typedef struct {
    sskin_arena *arena;
    double mass;
    double model; /* the kinetic model's drift, or NaN */

    uint64_t next_trial;
    size_t wanted; /* trials still to run */
    size_t left_out;
    char reason[SSKIN_MESSAGE_SIZE]; /* why the first was */

    bool uncertain; /* its arena is calibrated, and the trials draw from that */
    sskin_sample along, across, by_start;
    double fingerprint; /* of the last trial */
    double toward;      /* trials that drifted toward the robot */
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
    const sskin_designer *designer;
    uint64_t seed;
    unsigned threads;

    sskin_series *series;
    size_t count;
    sskin_columns *trials; /* the table, which grows as they are run */
} sskin_sweep;

/* grid.c. Makes every point, with its trials wanted. Release the sweep even after a failure. */
sskin_status sskin_sweep_lay_out(sskin_sweep *sweep, const sskin_arena *arena);
void sskin_sweep_release(sskin_sweep *sweep);

/* Appends a point that wants so many trials. */
sskin_status sskin_series_add(const sskin_sweep *sweep, sskin_series *series, double mass,
                              size_t trials);

/* Appends what differs from the default arena. Gaits and lists are only named. */
void sskin_describe(const sskin_arena *arena, const char *gait, char text[SETTINGS_SIZE]);

/* points.c. Runs the trials that the points want, and sums them up. */
sskin_status sskin_sweep_run(sskin_sweep *sweep);
void sskin_sweep_points(const sskin_sweep *sweep, sskin_columns *table);

/* search.c. Adds trials around the answers to the goal, and then lists them. */
sskin_status sskin_sweep_search(sskin_sweep *sweep, sskin_columns *rings);

/* kinetic.c. The kinetic model's drift for an arena's robots in a ring of that mass, or NaN. */
sskin_status sskin_model_drift(const sskin_arena *arena, double mass, double *drift);
sskin_status sskin_series_model(const sskin_series *series, sskin_columns *table);
void sskin_series_agreement(const sskin_series *series, sskin_columns *table);

#endif
