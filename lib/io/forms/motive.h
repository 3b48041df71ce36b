/* The layout of an OptiTrack Motive export. */
#ifndef SSKIN_IO_MOTIVE_H
#define SSKIN_IO_MOTIVE_H

#include "io/reading.h"

/* The columns of a rigid body, by axis: X, Y, Z and, in a quaternion, W. */
typedef struct {
    size_t position[3], rotation[4];
    bool has_markers;
    size_t seen_line;        /* the latest line on which one of its markers was not blank */
    double samples, mean[2]; /* of its Y and Z so far */
} sskin_motive_body;

typedef struct {
    size_t column, body;
} sskin_motive_marker;

typedef struct {
    double metres;   /* in a unit of length */
    char euler[4];   /* the order of Euler angles, such as "xyz"; empty for quaternions */
    size_t key_line; /* of the key,value pairs */
    sskin_row types, names, quantities;
    sskin_motive_body *bodies; /* as in reading->rows */
    sskin_motive_marker *markers;
    size_t marker_count;
    double samples, scatter[2]; /* sums of squares of Y and Z (m^2) about each body's mean */
} sskin_motive_layout;

/* Reads from the first line down to the row of axes, and adds the rigid bodies to the reading.
 * Release the layout even after a failure. */
sskin_status sskin_motive_read_layout(sskin_reading *reading, sskin_motive_layout *layout);

void sskin_motive_release(sskin_motive_layout *layout);

#endif
