/* Core distances and the minimum spanning tree of mutual reachability, in memory that is linear in
 * the number of points. Distances here are those between the points of the balls, squared. */
#ifndef SSKIN_SEGMENT_SPANNING_TREE_H
#define SSKIN_SEGMENT_SPANNING_TREE_H

#include "segment/balls.h"

/* By slot, the distance to the furthest of a point's neighbours. Needs 1 <= min_samples < count. */
sskin_status sskin_find_cores(const sskin_balls *balls, size_t min_samples, double *core);

/* The tree as a chain: `order` has the slots, and weights[i] is the level at which order[i] and
 * order[i + 1] become connected. At any level, each connected component is a run of that order. */
sskin_status sskin_spanning_tree(const sskin_balls *balls, const double *core, size_t *order,
                                 double *weights);

#endif
