/* The region in which one stage runs: a box in the free parameters, which may lie aslant. Where the
 * data fix only a product of parameters, it is thin across their valley and long along it. */
#ifndef SSKIN_STUDY_BOX_H
#define SSKIN_STUDY_BOX_H

#include "study/calibrate/calibrator.h"

/* What is learnt in a box holds out to this x. */
#define BOX_REACH 1.25

/* u = centre + shape x, with each x from -1 to 1. The matrices are symmetric, axes by axes. */
typedef struct {
    size_t axes;
    double centre[MAX_AXES];
    double shape[MAX_AXES * MAX_AXES], inverse[MAX_AXES * MAX_AXES];
} sskin_box;

/* The whole of every range. */
sskin_box sskin_box_whole(size_t axes);

/* Finds the x of `u`, and returns the largest of them in size. */
double sskin_box_locate(const sskin_box *box, const double *u, double *x);

/* Finds the u of `x`. False if that lies outside the ranges. */
bool sskin_box_place(const sskin_box *box, const double *x, double *u);

/* Centres the box on an estimate, and shrinks it toward the estimate's covariance. */
sskin_status sskin_box_follow(sskin_box *box, const double *u, const double *covariance);

#endif
