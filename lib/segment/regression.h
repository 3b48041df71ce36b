/* The least-squares problem behind an operator. With samples as the rows of X and their successors
 * as the rows of Y, K = A G^+ is the transpose of Z = X^+ Y. Matrices here are stored by columns,
 * so the numbers of Z are those of K by rows. */
#ifndef SSKIN_SEGMENT_REGRESSION_H
#define SSKIN_SEGMENT_REGRESSION_H

#include "segment/series.h"

enum { SSKIN_QR_PANEL = 16 }; /* columns that LAPACK reflects at once */

typedef struct {
    /* The problem: the pairs (k, k + 1) with a weight above 0, or all of them if it is NULL. */
    const double *psi, *weight;
    size_t samples, pairs;
    int width;

    /* X and Y are loaded a block of rows at a time, so that memory does not grow with the pairs. */
    double *x, *y;
    int rows, stride;
    size_t next; /* the sample after the block */
    bool loaded; /* the block holds the whole problem; who changes X or Y resets this */

    /* Room for the solvers. */
    double *square[3]; /* width by width */
    double *work;      /* 4 SSKIN_QR_PANEL (width + 1) */
    double done;       /* the progress to report, or NaN for that through the samples */
} sskin_regression;

sskin_status sskin_regression_start(sskin_regression *r, size_t width);
void sskin_regression_end(sskin_regression *r);

/* Poses a problem on `samples` rows from `psi`. No pair that counts may hold a lost sample. */
void sskin_regression_pose(sskin_regression *r, const double *psi, size_t samples,
                           const double *weight);

/* Loads the rows of X and Y from sample `first` on, times the roots of their weights. */
sskin_status sskin_regression_load(sskin_regression *r, size_t first);

/* Z by the normal equations, which are quick. `solved` is false if they would lose accuracy. */
sskin_status sskin_solve_normal(sskin_regression *r, double *z, bool *solved);

/* Z by orthogonal decomposition, which serves any X. */
sskin_status sskin_solve_orthogonal(sskin_regression *r, double *z);

#endif
