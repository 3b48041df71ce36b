/* The search itself: a race of candidates, with ever more trials for ever fewer. */
#ifndef SSKIN_STUDY_RACE_H
#define SSKIN_STUDY_RACE_H

#include "numeric/moments.h"
#include "study/optimize/space.h"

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

/* Spends the budget, on trials numbered from 0. The leader stays good if it is interrupted. */
sskin_status sskin_race_run(sskin_race *race);

#endif
