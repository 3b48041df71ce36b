/* A stand-in for the arena within a box: each statistic as a polynomial, with its noise. */
#ifndef SSKIN_STUDY_EMULATOR_H
#define SSKIN_STUDY_EMULATOR_H

#include "study/calibrate/surface.h"

enum { MAX_STATISTICS = MOTION_STATISTICS };

/* A covariance is estimated from at least this many residuals for each statistic in it. */
#define RESIDUALS_PER_STATISTIC 2.5

/* The statistics of PART_TAKES and PART_SPREADS are logarithms. */
typedef enum { PART_TAKES, PART_MEANS, PART_SPREADS, PARTS } sskin_part;

typedef struct {
    const char *name;
    sskin_part part;
    double at; /* the lag (s), or the ring's mass (kg) */
    double measured;
    double gap[MAX_TERMS]; /* the coefficients of simulated - measured */
} sskin_statistic;

/* The statistics of all the takes, or of one ring. Blocks are independent of each other. */
typedef struct {
    sskin_surface surface;
    sskin_statistic statistic[MAX_STATISTICS];
    size_t listed, fitted; /* the first `fitted` of them count */

    /* Covariances: of one run, and of the measured values. */
    double run[MAX_STATISTICS][MAX_STATISTICS], data[MAX_STATISTICS][MAX_STATISTICS];

    /* For covariances that were estimated: their degrees of freedom, or 0; and the factor by which
     * their own noise widens the variance of a fit. */
    double freedom, inflation;

    /* Set by the fit: the inverse square root of the gaps' covariance, `fitted` by `fitted`. */
    double weights[MAX_STATISTICS * MAX_STATISTICS];
} sskin_block;

typedef struct {
    sskin_box box;
    sskin_block *blocks;
    size_t count;
} sskin_emulator;

/* From the problem's runs in the emulator's box. Release it even after a failure. */
sskin_status sskin_emulator_build(sskin_emulator *emulator, const sskin_problem *problem);

/* Frees the blocks, and keeps the box. */
void sskin_emulator_release(sskin_emulator *emulator);

#endif
