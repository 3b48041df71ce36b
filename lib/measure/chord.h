/* The marker of one robot, from the times that it lies against the ring. */
#ifndef SSKIN_MEASURE_CHORD_H
#define SSKIN_MEASURE_CHORD_H

#include "trial/trial.h"

#include <sskin/scenes.h>

typedef enum {
    MARKER_UNSEEN, /* the robot's shape is never known, so nothing shows its marker */
    MARKER_MISFIT, /* it is off the body's centre or axis, by an unknown amount */
    MARKER_SQUARE, /* the robot fits into the ring as recorded */
    MARKER_ESTIMATED,
    MARKER_GIVEN
} marker_source;

typedef struct {
    sskin_marker marker; /* its numbers are NaN if it is unseen or a misfit */
    marker_source source;
} found_marker;

/* The trial must have a ring. */
sskin_status sskin_find_marker(const sskin_arena *arena, const sskin_trial *trial, size_t robot,
                               found_marker *found);

#endif
