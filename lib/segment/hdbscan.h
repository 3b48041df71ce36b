/* HDBSCAN (Campello, Moulavi and Sander, 2013). */
#ifndef SSKIN_SEGMENT_HDBSCAN_H
#define SSKIN_SEGMENT_HDBSCAN_H

#include "segment/balls.h"

enum { SSKIN_MAX_POINTS = 500000 };

/* As sskin_hdbscan, for arguments that have been checked. */
sskin_status sskin_hdbscan_points(const sskin_points *points, size_t min_cluster_size,
                                  size_t min_samples, int *labels, double *probabilities,
                                  double *core_distances, double *tree_weights);

#endif
