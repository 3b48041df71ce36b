/* The settings of a sweep, or of a search for a gait. */
#ifndef SSKIN_STUDY_DESIGNER_H
#define SSKIN_STUDY_DESIGNER_H

#include "gait/gait.h"
#include "study/runner.h"

#include <sskin/design.h>

enum { MAX_SWEPT = 16, MAX_POINTS = 10000, MAX_SEARCH_STEPS = 16, LABEL_SIZE = 256 };

enum {
    DESIGNER_TRIALS,
    DESIGNER_DURATION,
    DESIGNER_FIRST_TRIAL,
    DESIGNER_CONFIDENCE,
    DESIGNER_ROUNDS,
    DESIGNER_BUDGET,
    DESIGNER_STEPS,
    DESIGNER_MIN_STEP,
    DESIGNER_MAX_STEP,
    DESIGNER_MIN_ANGLE,
    DESIGNER_MAX_ANGLE,
    DESIGNER_MAX_STALLED,
    DESIGNER_PARAMETER_COUNT
};

typedef struct {
    const sskin_parameter *row;
    double *values;
    size_t count;
} sskin_swept;

typedef struct {
    sskin_gait *gait;
    char label[LABEL_SIZE];
} sskin_swept_gait;

struct sskin_designer {
    double value[DESIGNER_PARAMETER_COUNT];
    sskin_goal goal;
    double drift;

    sskin_swept masses; /* its count is 0 if ring_mass is not swept */
    sskin_swept others[MAX_SWEPT];
    size_t other_count;
    sskin_swept_gait *gaits;
    size_t gait_count;

    size_t points;
};

/* Refuses what was set for a sweep if it is `optimizing`, and the other way round. */
sskin_status sskin_designer_check(const sskin_designer *designer, bool optimizing);

static inline bool is_directed(const sskin_designer *designer) {
    return designer->goal == SSKIN_GOAL_FASTEST_TOWARD || designer->goal == SSKIN_GOAL_FASTEST_AWAY;
}

#endif
