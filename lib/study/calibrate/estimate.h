/* Generalised least squares on an emulator. */
#ifndef SSKIN_STUDY_ESTIMATE_H
#define SSKIN_STUDY_ESTIMATE_H

#include "study/calibrate/emulator.h"

/* Below this p-value the arena is taken not to describe the data. */
#define REJECTED 0.01

typedef struct {
    double u[MAX_AXES];
    double covariance[MAX_AXES * MAX_AXES]; /* of u; axes by axes */

    /* The test of whether noise alone explains the gaps. p_value is NaN with no freedom. */
    double chi2, freedom, p_value;

    /* If it does not: the standard deviation added to each logarithm, so that it would. */
    double misfit[PARTS];
} sskin_estimate;

sskin_status sskin_estimate_find(const sskin_problem *problem, sskin_emulator *emulator,
                                 sskin_estimate *estimate);

#endif
