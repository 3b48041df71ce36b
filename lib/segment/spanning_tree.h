/* Core distances and the minimum spanning tree of mutual reachability, in memory that is linear in
 * the number of points. */
#ifndef SSKIN_SEGMENT_SPANNING_TREE_H
#define SSKIN_SEGMENT_SPANNING_TREE_H

#include <sskin/core.h>

#include <stdbool.h>

typedef struct {
    const double *values; /* rows, within SSKIN_MAX_VALUE */
    size_t count, dimensions;
    bool rank_one;     /* a row is (s, u, v) and stands for the matrix s u v' */
    double resolution; /* no core distance is taken as less than this */
    enum { SSKIN_QUICKER_SEARCH, SSKIN_ALL_PAIRS, SSKIN_KD_TREE } search; /* for tests */
} sskin_points;

/* The tree as a chain: `order` has the points, and weights[i] is the level at which order[i] and
 * order[i + 1] become connected. At any level, each connected component is a run of that order.
 * Needs 1 <= min_samples < count. */
sskin_status sskin_spanning_tree(const sskin_points *points, size_t min_samples, double *core,
                                 size_t *order, double *weights);

#endif
