#include "analysis/spells.h"

#include <string.h>

static bool all_known(const double *flags, size_t robots) {
    for (size_t i = 0; i < robots; i++)
        if (isnan(flags[i]))
            return false;
    return true;
}

static size_t end_of_spell(const double *inactive, const sskin_clock *clock, size_t robots,
                           size_t start) {
    const double *flags = inactive + start * robots;

    size_t end = start + 1;
    while (end < clock->rows && sskin_flags_hold(clock, end - 1, end) &&
           memcmp(flags, inactive + end * robots, robots * sizeof *flags) == 0)
        end++;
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
