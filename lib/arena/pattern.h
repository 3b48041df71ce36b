/* The drives of Chvykov et al. (2021), which each trial draws for itself, move by move. */
#ifndef SSKIN_ARENA_PATTERN_H
#define SSKIN_ARENA_PATTERN_H

#include "arena/handle.h"
#include "core/random.h"

typedef struct {
    sskin_random random;
    double time;    /* of the next move, s */
    uint64_t moves; /* so far */
    uint8_t place;  /* of the next move in its period */
    bool switched;  /* to the other pattern */
} sskin_pattern;

/* A table of commands takes the place of the pattern. */
static inline bool arena_has_pattern(const sskin_arena *arena) {
    return arena->value[ARENA_PATTERN] != SSKIN_PATTERN_NONE &&
           arena->lists[ARENA_DRIVE].count == 0;
}

/* It takes one number from the trial's stream, which must be the first. */
sskin_pattern sskin_pattern_start(sskin_random *trial);

/* The two joint angles of one robot in the next move. Ask for each robot in turn. */
void sskin_pattern_draw(sskin_pattern *pattern, const double *value, size_t robot, double *angles);

/* Goes on to the move after. */
void sskin_pattern_advance(sskin_pattern *pattern, const double *value);

#endif
