/* Koopman operators of a series that has been checked. */
#ifndef SSKIN_SEGMENT_KOOPMAN_H
#define SSKIN_SEGMENT_KOOPMAN_H

#include "segment/series.h"

/* The operator of the pairs (k, k + 1), each with weight[k]. That must be 0 if either is lost. */
sskin_status sskin_koopman_weighted(const sskin_series *series, const double *weight,
                                    double *koopman);

/* The operator of all the pairs that hold no lost sample. It checks the values itself. */
sskin_status sskin_koopman_whole(const sskin_series *series, double *koopman);

/* The operators of the whole windows that begin at `starts`. */
sskin_status sskin_koopman_at(const sskin_series *series, size_t window, const size_t *starts,
                              size_t count, double *operators);

/* The same for windows of one pair, whose operators s u v' have rank one: rows of (s, u, v), with u
 * and v of unit length. */
sskin_status sskin_koopman_factors_at(const sskin_series *series, const size_t *starts,
                                      size_t count, double *factors);

#endif
