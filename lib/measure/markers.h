/* Where a tracked marker sits on its robot. */
#ifndef SSKIN_MEASURE_MARKERS_H
#define SSKIN_MEASURE_MARKERS_H

#include "arena/arena.h"
#include "trial/trial.h"

#include <sskin/scenes.h>

typedef enum {
    MARKER_UNSEEN, /* the robot's shape is never known, so nothing shows its marker */
    MARKER_MISFIT, /* it is off the body's centre or axis, by an unknown amount */
    MARKER_SQUARE, /* the robot fits into the ring as recorded */
    MARKER_ESTIMATED,
    MARKER_GIVEN
} sskin_marker_source;

typedef struct {
    sskin_marker marker; /* its numbers are NaN if it is unseen or a misfit */
    sskin_marker_source source;
} sskin_found_marker;

sskin_status sskin_find_marker(const sskin_arena *arena, const sskin_trial *trial, size_t robot,
                               sskin_found_marker *found);

#endif
