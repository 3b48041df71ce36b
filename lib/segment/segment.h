/* What other modules may use of segmentation, beside its public header. */
#ifndef SSKIN_SEGMENT_SEGMENT_H
#define SSKIN_SEGMENT_SEGMENT_H

#include "segment/series.h"

#include <sskin/segment.h>

/* The "min_cluster_size" that holds for a series of this length, before any thinning. */
size_t sskin_smallest_cluster(const sskin_segmenter *segmenter, size_t samples);

/* The behaviour of a state; any one if it is lost. It starts no threads. */
size_t sskin_dynamics_vote(const sskin_dynamics *dynamics, const double *state);

/* One row of sskin_observe_steering, for arguments that have been checked. */
void sskin_sum_directions(const double *ring, const double *xy, const double *inactive,
                          size_t robots, double *s);

#endif
