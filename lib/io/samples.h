/* The rows of data, read as a layout describes them. */
#ifndef SSKIN_IO_SAMPLES_H
#define SSKIN_IO_SAMPLES_H

#include "io/forms/layout.h"

/* A file does not say which axis is up, but bodies on a floor keep their height. So each sample
 * votes, by where it lies from its body's mean place. A body lifted for a while is outvoted. */
typedef struct {
    double across, height; /* m */
    double samples;
} sskin_mean_place;

/* pose.c. Reads the current row into the last frame of a body. Adds its vote. */
sskin_status sskin_read_pose(const sskin_layout *layout, size_t body, sskin_mean_place *mean,
                             int64_t *votes);

/* Reads all the rows, and leaves the finished take in the layout. */
sskin_status sskin_read_samples(sskin_layout *layout);

#endif
