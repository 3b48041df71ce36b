/* Inactive flags change seldom, so they are read a spell at a time. */
#ifndef SSKIN_ANALYSIS_SPELLS_H
#define SSKIN_ANALYSIS_SPELLS_H

#include "analysis/input.h"

/* Rows `start` to end - 1, in which all flags are known, stay the same and hold. */
typedef struct {
    const double *flags; /* of one row; NULL once there is no further spell */
    size_t start, end;
} sskin_spell;

/* Moves on from a spell to the next, and checks the flags on the way. Start from one of zeros. */
sskin_status sskin_next_spell(const double *inactive, const sskin_clock *clock, size_t robots,
                              sskin_spell *spell);

/* True if the flags of one row hold until a later one. */
static inline bool sskin_flags_hold(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_frames(clock, from, to) <= SSKIN_HELD_FRAMES + 1;
}

#endif
