/* What a search may vary. A place in it has a coordinate from 0 to 1 on each axis: two angles and a
 * duration for each step of the gait, and then the parameters that were given a range. */
#ifndef SSKIN_STUDY_SPACE_H
#define SSKIN_STUDY_SPACE_H

#include "study/designer.h"

enum { STEP_AXES = 3, MAX_AXES = STEP_AXES * MAX_SEARCH_STEPS + MAX_SWEPT + 1 };

typedef struct {
    const sskin_parameter *row; /* NULL for the gait */
    double low, high;
    bool logarithmic, whole;
} sskin_range;

typedef struct {
    const sskin_arena *start;
    size_t steps;  /* 0 keeps the start's gait */
    double jitter; /* of the last step, s */
    sskin_range axis[MAX_AXES];
    size_t axes;
} sskin_space;

static inline bool is_angle(const sskin_space *space, size_t axis) {
    return axis < STEP_AXES * space->steps && axis % STEP_AXES < 2;
}

/* Refuses bad ranges. The space borrows `start`. */
sskin_status sskin_space_lay_out(const sskin_designer *designer, const sskin_arena *start,
                                 sskin_space *space);

/* The arena at a place, whose coordinates are cut to 0 to 1. Free it even after a failure. */
sskin_status sskin_space_arena(const sskin_space *space, const double *place, sskin_arena **arena);

/* Refuses a space with no room for its robots, and cuts their range to the most that fit. */
sskin_status sskin_space_find_room(sskin_space *space);

/* The place that is nearest to the start. False if its gait has another number of steps. */
bool sskin_space_start(const sskin_space *space, double *place);

#endif
