/* A k-d tree whose leaves are panels. Node 1 is the root, and node n has children 2n and 2n + 1. */
#ifndef SSKIN_SEGMENT_KD_TREE_H
#define SSKIN_SEGMENT_KD_TREE_H

#include "segment/panels.h"

enum { SSKIN_KD_MAX_DIMENSIONS = 16 };

typedef struct {
    size_t dimensions;
    size_t leaves; /* a power of two. Node leaves + i is panel i, or empty if there is none. */
    double *boxes; /* by node: the least and the greatest of each coordinate */
} sskin_kd_tree;

/* Reorders the points so that each node's are near one another. Free `boxes` afterwards. */
sskin_status sskin_kd_tree_build(sskin_panels *points, sskin_kd_tree *tree);

/* The squared distance to a node's box, or infinity if the node is empty. It is rounded as the
 * distance to a point is, so no point of the node comes out nearer. */
static inline double sskin_box_distance(const sskin_kd_tree *tree, size_t node,
                                        const double *query) {
    const double *box = tree->boxes + 2 * node * tree->dimensions;
    double sum = 0;
    for (size_t d = 0; d < tree->dimensions; d++) {
        const double gap =
            sskin_larger(box[2 * d], sskin_smaller(query[d], box[2 * d + 1])) - query[d];
        sum += gap * gap;
    }
    return sum;
}

#endif
