/* The settings and the outcome of a sweep, or of a search for a gait. */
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

    sskin_swept swept[1 + MAX_SWEPT]; /* the first is ring_mass, with a count of 0 if not swept */
    size_t swept_count;               /* with that one */
    sskin_swept_gait *gaits;
    size_t gait_count;

    size_t points;
};

/* Refuses what was set for a sweep if it is `optimizing`, and the other way round. */
sskin_status sskin_designer_check(const sskin_designer *designer, bool optimizing);

static inline bool is_directed(const sskin_designer *designer) {
    return designer->goal == SSKIN_GOAL_FASTEST_TOWARD || designer->goal == SSKIN_GOAL_FASTEST_AWAY;
}

/* A sweep's tables, and then a search's. */
enum { POINTS, TRIALS, RINGS, MODEL, AGREEMENT, RESULT, CHECK, PROGRESS, TABLES };

enum { START, WINNER };

struct sskin_design {
    sskin_columns *table[TABLES];
    sskin_arena *arena[2]; /* of a search */
    size_t chosen;
};

SSKIN_OWNABLE(sskin_design)

/* design.c. Makes a design with the tables from `first` to `last`, all empty. */
sskin_status sskin_design_start(size_t first, size_t last, sskin_design **design);

#endif
