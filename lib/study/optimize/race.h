/* A race of candidates in a space of gaits, with ever more trials for ever fewer. */
#ifndef SSKIN_STUDY_RACE_H
#define SSKIN_STUDY_RACE_H

#include "numeric/moments.h"
#include "study/designer.h"

enum { STEP_AXES = 3, MAX_AXES = STEP_AXES * MAX_SEARCH_STEPS + MAX_SWEPT + 1 };

typedef struct {
    const sskin_parameter *row; /* NULL for the gait */
    double low, high;
    bool logarithmic, whole;
} sskin_range;

/* What a search may vary. A place in it has a coordinate from 0 to 1 on each axis: two angles and a
 * duration for each step of the gait, and then the parameters that were given a range. */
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

/* space.c. Refuses bad ranges. The space borrows `start`. */
sskin_status sskin_space_lay_out(const sskin_designer *designer, const sskin_arena *start,
                                 sskin_space *space);

/* The arena at a place, whose coordinates are cut to 0 to 1. Free it even after a failure. */
sskin_status sskin_space_arena(const sskin_space *space, const double *place, sskin_arena **arena);

/* Refuses a space with no room for its robots, and cuts their range to the most that fit. */
sskin_status sskin_space_find_room(sskin_space *space);

/* Moves a place to the one nearest the start, unless its gait has another number of steps. */
void sskin_space_start(const sskin_space *space, double *place);

/* Trials last these shares of the full length. Short ones cost less, but feel their start more. */
static const double SCREENING_LENGTH = 0.25, CLIMBING_LENGTH = 0.5;

typedef struct {
    size_t number; /* it breaks ties */
    double place[MAX_AXES];
    double sign;         /* 1 if it seeks the most of the measure, and -1 for the least */
    sskin_moments score; /* of its trials: the measure times that sign */
} sskin_candidate;

typedef struct {
    const sskin_designer *designer;
    const sskin_space *space;
    const char *measure;
    uint64_t seed;
    unsigned threads;

    sskin_columns *progress; /* it gets a row for each batch of trials */
    sskin_candidate leader;  /* the best so far; its score has a count of 0 while there is none */
    const char *unit;        /* of the measure */
} sskin_race;

/* race.c. Spends the budget, on trials numbered from 0. The leader stays good if it is interrupted.
 * Its progress runs up to `share`. */
sskin_status sskin_race_run(sskin_race *race, double share);

#endif
