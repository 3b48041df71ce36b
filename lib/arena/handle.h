/* The arena handle as its own module sees it. */
#ifndef SSKIN_ARENA_HANDLE_H
#define SSKIN_ARENA_HANDLE_H

#include "arena/arena.h"
#include "gait/gait.h"

#include <stdbool.h>

typedef enum {
    ARENA_WALLS,
    ARENA_ROUTE,
    ARENA_RING_POSE,
    ARENA_POSES,
    ARENA_JOINTS,
    ARENA_PHASES,
    ARENA_HOLDS,
    ARENA_DRIVE,
    ARENA_LIST_COUNT
} sskin_arena_list;

/* The first line of an arena file, which doc/arena.md describes. */
#define ARENA_FILE_KIND "sskin-arena"
enum { ARENA_FILE_VERSION = 2 };

/* From move to move of the random drive of Chvykov et al., s. */
#define ARENA_RANDOM_MOVE_TIME 0.504

typedef struct {
    double *rows;
    size_t count, width; /* the width is 0 until there is a row */
} sskin_list;

struct sskin_arena {
    double value[ARENA_PARAMETER_COUNT];
    double leading_friction[2]; /* ring_friction is to friction as these are; NaN once it is set */
    sskin_gait **gaits;         /* one for all robots, or one for each */
    size_t gait_count;
    sskin_list lists[ARENA_LIST_COUNT];
    sskin_uncertainty *uncertainty; /* NULL unless it was calibrated */
};

static inline const sskin_gait *arena_gait_of(const sskin_arena *arena, size_t robot) {
    return arena->gaits[arena->gait_count > 1 ? robot : 0];
}

/* The distance from the ring's centre to its outside, m. */
static inline double arena_outer_radius(const double *value) {
    return value[ARENA_RING_RADIUS] + value[ARENA_RING_THICKNESS];
}

/* parameters.c. Gives every parameter its default. */
void sskin_arena_reset(sskin_arena *arena);

/* arena.c. Appends the built-in gait of that name or, for NULL, one with no steps yet. It is for an
 * arena that is being made: one that has only had gaits from this call. */
sskin_status sskin_arena_add_gait(sskin_arena *arena, const char *name);

/* lists.c */
/* Checks a row for a list of that kind, and appends it. A list starts zeroed. */
sskin_status sskin_list_append(sskin_list *list, sskin_arena_list kind, const double *row);
/* Puts `list` in the place of `old` if `status` is no failure, and frees the other. */
sskin_status sskin_list_give(sskin_list *list, sskin_status status, sskin_list *old);
/* Fails unless each of `count` coordinates is within the arena's extent. */
sskin_status sskin_arena_check_coordinates(const char *what, const double *values, size_t count);

#endif
