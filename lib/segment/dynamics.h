/* The learned model, inside. */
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

#endif
