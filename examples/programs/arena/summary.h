/* The measures of one trial, and their means over trials. */
#ifndef ARENA_SUMMARY_H
#define ARENA_SUMMARY_H

#include "arena/scenes.h"

#include <stdio.h>

/* The authors take drift at this rate (1/s). */
enum { DRIFT_RATE = 10 };

enum {
    RING_MASS,
    DURATION,
    V_X,
    V_Y,
    V_PAR_START,
    V_PERP_START,
    V_PAR_MIDPOINT,
    V_PERP_MIDPOINT,
    CONTACT_FRACTION,
    HALF_ANGLE,
    NUDGE_RATE,
    NUDGE_SIZE,
    AREA_FRACTION,
    TEMPERATURE,
    ARRIVED,
    COLUMNS
};

typedef struct {
    size_t frames;
    const double *time;
    double *centre;        /* (x, y) in each frame: the ring's, or the mean of the robots' */
    double *area_fraction; /* in each frame */
    double *temperature;   /* in each step between frames */
    double row[COLUMNS];   /* NaN where a measure does not apply */
} summary;

/* It points into the take, which must outlive it. */
summary summary_make(const scene *chosen, const sskin_arena *arena, const sskin_take *take);
void summary_release(summary *trial);

void summary_write(FILE *file, uint64_t number, const summary *trial, bool with_header);

/* The values of one column so far, NaN aside. It starts zeroed. */
typedef struct {
    double count, mean, squares;
} average;

void average_add(average *values, double value);

/* The standard error of the mean; NaN for one value. */
double average_error(const average *values);

/* Tells the user the means of the columns. */
void summary_report(const average means[COLUMNS]);

#endif
