#include "analysis/spells.h"

#include <string.h>

static bool all_known(const double *flags, size_t robots) {
    for (size_t i = 0; i < robots; i++)
        if (isnan(flags[i]))
            return false;
    return true;
}

/* True if each of `count` rows from `row` on repeats the one before, and few frames are skipped. */
static bool repeats(const double *inactive, const sskin_clock *clock, size_t robots, size_t row,
                    size_t count) {
    const double *flags = inactive + row * robots;
    return sskin_clock_frames(clock, row - 1, row - 1 + count) - count <= SSKIN_HELD_FRAMES &&
           memcmp(flags - robots, flags, count * robots * sizeof *flags) == 0;
}

/* Leaps grow while the rows repeat, and then shrink to the row that does not. */
static size_t end_of_spell(const double *inactive, const sskin_clock *clock, size_t robots,
                           size_t start) {
    enum { LONGEST_LEAP = 64 };

    size_t end = start + 1;
    for (size_t leap = 1; leap > 0;) {
        if (leap <= clock->rows - end && repeats(inactive, clock, robots, end, leap)) {
            end += leap;
            leap = sskin_fewer(2 * leap, LONGEST_LEAP);
        } else {
            leap /= 2;
        }
    }
    return end;
}

sskin_status sskin_next_spell(const double *inactive, const sskin_clock *clock, size_t robots,
                              sskin_spell *spell) {
    while (spell->end < clock->rows) {
        const size_t start = spell->end;
        SSKIN_TRY(sskin_progress((double)start / (double)clock->rows));
        SSKIN_TRY(sskin_check_flags(inactive, start, robots));

        const size_t end = end_of_spell(inactive, clock, robots, start);
        *spell = (sskin_spell){inactive + start * robots, start, end};
        if (all_known(spell->flags, robots))
            return SSKIN_OK;
    }

    spell->flags = NULL;
    return SSKIN_OK;
}
