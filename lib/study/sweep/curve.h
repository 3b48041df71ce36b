/* Drift as a smooth function of ring mass, and the rings on it that meet a goal. */
#ifndef SSKIN_STUDY_CURVE_H
#define SSKIN_STUDY_CURVE_H

#include "numeric/gaussian_process.h"
#include "study/sweep/sweep.h"

enum { GRID_NODES = 129, MAX_ANSWERS = 8 };

_Static_assert(GRID_NODES + MAX_SEARCH_MASSES <= SSKIN_MAX_NODES, "each mass is a node");

/* A Gaussian process in the logarithm of the mass, known at rising nodes. */
typedef struct {
    double mass[SSKIN_MAX_NODES];
    double calibration[SSKIN_MAX_NODES]; /* its part of the error */
    sskin_process drift;
} sskin_curve;

/* A stretch of masses that the trials do not rule out at 95%. */
typedef struct {
    size_t first, last; /* its nodes: the nearest that are ruled out, or the ends of the range */
    double mass, drift, error;
    double share; /* the calibration's, of the variance */
    bool found;   /* the trials show that the goal lies in it, and not merely that it may */
} sskin_answer;

typedef struct {
    sskin_answer answer[MAX_ANSWERS];
    size_t count;
} sskin_answers;

/* Sets the nodes to the series' masses and an even grid between them. Its later points must lie on
 * these nodes. `given` is the number of points that it began with. */
void sskin_curve_lay_out(sskin_curve *curve, const sskin_series *series, size_t given);

/* Conditions the process on the series' mean drifts. False if fewer than two have an error. */
bool sskin_curve_fit(sskin_curve *curve, const sskin_series *series);

sskin_answers sskin_curve_answer(const sskin_curve *curve, sskin_goal goal, double drift);

#endif
