/* A recording as an arena sees it. */
#ifndef SSKIN_MEASURE_REPLAY_H
#define SSKIN_MEASURE_REPLAY_H

#include "arena/arena.h"
#include "take/take.h"

/* The bodies of a take, by their parts. */
typedef struct {
    const sskin_body *ring; /* NULL if there is none */
    const sskin_body *robots[ARENA_MAX_ROBOTS];
    size_t count;
} sskin_cast;

sskin_status sskin_find_cast(const sskin_take *take, sskin_cast *found);

/* inputs.c. A robot's extent from the ring's centre in one frame. Without joint angles it is
 * straight. */
sskin_extent sskin_span_in_ring(const sskin_arena *arena, const sskin_body *robot,
                                const sskin_body *ring, size_t frame);

/* markers.c. Like sskin_arena_align, but a take that shows no marker to be askew stays as it was
 * recorded, and needs no ring. It is `checked` as a trial is, or else taken as it comes. */
sskin_status sskin_square_take(const sskin_arena *arena, const sskin_take *take, bool checked,
                               sskin_take **squared);

#endif
