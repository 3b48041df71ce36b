/* The kinetic model's inputs, from a take whose poses are those of the bodies. */
#ifndef SSKIN_MEASURE_INPUTS_H
#define SSKIN_MEASURE_INPUTS_H

#include "arena/arena.h"
#include "take/take.h"

enum { INPUT_CONTACT_FRACTION, INPUT_HALF_ANGLE, INPUT_NUDGE_RATE, INPUT_NUDGE_SIZE, INPUT_COUNT };

/* Their names and units, in that order. */
/* clang-format off */
#define SSKIN_INPUT_HEADS \
    {"contact_fraction", ""}, {"half_angle", "rad"}, {"nudge_rate", "1/s"}, {"nudge_size", "m"}
/* clang-format on */

/* A robot's extent from the ring's centre in one frame. Without joint angles it is straight. */
sskin_extent sskin_span_in_ring(const sskin_arena *arena, const sskin_body *robot,
                                const sskin_body *ring, size_t frame);

sskin_status sskin_find_inputs(const sskin_arena *arena, const sskin_take *take,
                               const sskin_body *ring, double inputs[INPUT_COUNT]);

#endif
