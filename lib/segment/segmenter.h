/* The segmenter, for other modules. */
#ifndef SSKIN_SEGMENT_SEGMENTER_H
#define SSKIN_SEGMENT_SEGMENTER_H

#include <sskin/segment.h>

/* The "min_cluster_size" that holds for a series of this length, before any thinning. */
size_t sskin_smallest_cluster(const sskin_segmenter *segmenter, size_t samples);

#endif
