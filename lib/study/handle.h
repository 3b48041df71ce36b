/* The outcome of a sweep, or of a search for a gait. */
#ifndef SSKIN_STUDY_HANDLE_H
#define SSKIN_STUDY_HANDLE_H

#include <sskin/design.h>

/* A sweep's tables, and then a search's. */
enum { POINTS, TRIALS, RINGS, MODEL, AGREEMENT, RESULT, CHECK, PROGRESS, TABLES };

enum { START, WINNER };

struct sskin_design {
    sskin_columns *table[TABLES];
    sskin_arena *arena[2]; /* of a search */
    size_t chosen;
};

/* Makes a design with the tables from `first` to `last`, all empty. */
sskin_status sskin_design_start(size_t first, size_t last, sskin_design **design);

#endif
