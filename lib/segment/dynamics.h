/* The learned model, and the steps that learn it from a series that has been checked. */
#ifndef SSKIN_SEGMENT_DYNAMICS_H
#define SSKIN_SEGMENT_DYNAMICS_H

#include "segment/segment.h"

enum { SSKIN_MAX_BEHAVIOURS = 256, SSKIN_MAX_MODEL_SIZE = 1 << 26 };

/* The classifier has a plane for each pair of behaviours i < j, in the order (0, 1), (0, 2), ...:
 * `width` weights and an offset. A state on its positive side votes for i, any other for j. */
struct sskin_dynamics {
    size_t width, behaviours;
    double *planes;
    double operators[]; /* the planes follow them */
};

SSKIN_OWNABLE(sskin_dynamics)

/* The numbers in the operators and planes together. */
size_t sskin_dynamics_size(size_t width, size_t behaviours);

/* A model of zeros. */
sskin_status sskin_dynamics_allocate(size_t width, size_t behaviours, sskin_dynamics **dynamics);

/* How many states to advance at once: they stay in the cache, and take well under 0.1 s. */
size_t sskin_dynamics_block(const sskin_dynamics *dynamics);

/* One step ahead from each of `count` states, which are `stride` numbers apart. So are the
 * results, `next_stride` apart. OpenBLAS may use its threads for this. */
sskin_status sskin_dynamics_advance(const sskin_dynamics *dynamics, const double *states,
                                    size_t stride, size_t count, double *next, size_t next_stride);

/* The operator of the pairs (k, k + 1), each with weight[k]. That must be 0 if either is lost. */
sskin_status sskin_koopman_weighted(const sskin_series *series, const double *weight,
                                    double *koopman);

/* The operator of all the pairs that hold no lost sample. It checks the values itself. */
sskin_status sskin_koopman_whole(const sskin_series *series, double *koopman);

/* The operators of the windows that begin at `starts`; NaN for one with a lost sample. */
sskin_status sskin_koopman_at(const sskin_series *series, size_t window, const size_t *starts,
                              size_t count, double *operators);

/* The same for whole windows of one pair, whose operators s u v' have rank one: rows of (s, u, v),
 * with u and v of unit length. */
sskin_status sskin_koopman_factors_at(const sskin_series *series, const size_t *starts,
                                      size_t count, double *factors);

/* Sets the model's planes from the samples whose label is not -1, none of which is lost. */
sskin_status sskin_classifier_train(const sskin_series *series, const int *labels,
                                    sskin_dynamics *dynamics);

#endif
