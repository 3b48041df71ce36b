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

/* What is known of a row besides its samples, which the layout's bodies hold. */
typedef struct {
    double time; /* first, since rows are sorted by it */
    size_t line;
    uint32_t index; /* in the order of the file */
    uint32_t owner; /* among the ids, or 0 if there are none */
} sskin_row;

/* pose.c. Reads the current row into sample `index` of a body. Adds its vote. */
sskin_status sskin_read_pose(const sskin_layout *layout, size_t body, size_t index,
                             sskin_mean_place *mean, int64_t *votes);

/* arrange.c. Makes a take of rows in any order, and frees their samples on the way. `ids` is NULL,
 * or holds the names of the owners. */
sskin_status sskin_arrange_rows(const sskin_layout *layout, sskin_row *rows, size_t count,
                                const sskin_take *ids, sskin_take **take);

/* Reads all the rows into a new take. */
sskin_status sskin_read_samples(sskin_layout *layout, sskin_take **take);

#endif
