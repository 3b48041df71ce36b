/* The kinetic model's inputs, from a take whose poses are those of the bodies. */
#ifndef SSKIN_MEASURE_INPUTS_H
#define SSKIN_MEASURE_INPUTS_H

#include "arena/arena.h"
#include "take/take.h"

/* A robot's extent from the ring's centre in one frame. Without joint angles it is straight. */
sskin_extent sskin_span_in_ring(const sskin_arena *arena, const sskin_body *robot,
                                const sskin_body *ring, size_t frame);

#endif
