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

    /* Pairs are loaded a block at a time, so that memory does not grow with them. The block is
     * `rows` columns of X' and Y', which are samples, as psi holds them. */
    const double *from, *to;
    int rows, stride; /* and the most that a block has */
    size_t next;      /* the sample after the block */
    double *weighted; /* room for both, if they cannot be read in place */

    /* Room for the solvers. */
    double *x, *y;     /* stride by width */
    double *square[3]; /* width by width */
    double *work;      /* 4 SSKIN_QR_PANEL (width + 1) */
    double done;       /* the progress to report, or NaN for that through the samples */
} sskin_regression;

/* Loads the pairs from sample `first` on, times the roots of their weights. */
static inline sskin_status sskin_regression_load(sskin_regression *r, size_t first) {
    const size_t width = (size_t)r->width;
    SSKIN_TRY(sskin_progress(isnan(r->done) ? (double)first / (double)r->samples : r->done));
    if (r->weight == NULL) {
        r->from = r->psi + first * width;
        r->to = r->from + width;
        r->rows = (int)sskin_fewer(r->pairs - first, (size_t)r->stride);
        r->next = first + (size_t)r->rows;
        return SSKIN_OK;
    }

    double *from = r->weighted, *to = from + (size_t)r->stride * width;
    r->from = from;
    r->to = to;
    r->rows = 0;
    for (r->next = first; r->next + 1 < r->samples && r->rows < r->stride; r->next++) {
        const double root = sqrt(r->weight[r->next]), *pair = r->psi + r->next * width;
        for (size_t j = 0; root > 0 && j < width; j++) {
            *from++ = root * pair[j];
            *to++ = root * pair[width + j];
        }
        r->rows += root > 0;
    }
    return SSKIN_OK;
}

/* Z by the normal equations, which are quick. `solved` is false if they would lose accuracy. */
sskin_status sskin_solve_normal(sskin_regression *r, double *z, bool *solved);

/* Z by orthogonal decomposition, which serves any X. */
sskin_status sskin_solve_orthogonal(sskin_regression *r, double *z);

#endif
