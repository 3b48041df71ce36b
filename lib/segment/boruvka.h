/* The minimum spanning tree of mutual reachability, for points that have a k-d tree. */
#ifndef SSKIN_SEGMENT_BORUVKA_H
#define SSKIN_SEGMENT_BORUVKA_H

#include "segment/kd_tree.h"

/* Gives the tree in the form of sskin_spanning_tree, with squared weights. */
sskin_status sskin_boruvka(const sskin_panels *points, const sskin_kd_tree *tree, size_t *order,
                           double *weights);

#endif
