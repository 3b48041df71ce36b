/* Core distances: how far each point is from its min_samples-th nearest other. */
#ifndef SSKIN_SEGMENT_NEIGHBOURS_H
#define SSKIN_SEGMENT_NEIGHBOURS_H

#include "segment/kd_tree.h"

/* Fills points->core, with the help of a tree over the points if that is not NULL. */
sskin_status sskin_find_cores(sskin_panels *points, const sskin_kd_tree *tree, size_t min_samples);

#endif
