/* How long each robot is inactive. */
#include "analysis/spells.h"

#include <string.h>

sskin_status sskin_clocked_inactive_time(const double *inactive, const sskin_clock *clock,
                                         size_t robots, double *inactive_time) {
    SSKIN_REQUIRE(inactive);
    SSKIN_REQUIRE(inactive_time);
    SSKIN_TRY(sskin_check_shape(clock->rows, robots));

    sskin_spell next = {0};
    SSKIN_TRY(sskin_next_spell(inactive, clock, robots, &next));
    if (next.flags == NULL)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "in no frame are the flags of all robots known");

    memset(inactive_time, 0, robots * sizeof *inactive_time);
    while (next.flags != NULL) {
        const sskin_spell spell = next;
        SSKIN_TRY(sskin_next_spell(inactive, clock, robots, &next));

        /* A spell lasts until the next if its flags hold so long, or else for one more step. */
        const size_t last = spell.end - 1;
        double ticks = sskin_clock_ticks(clock, spell.start, last) + clock->usual;
        if (next.flags != NULL && sskin_flags_hold(clock, last, next.start))
            ticks = sskin_clock_ticks(clock, spell.start, next.start);

        for (size_t robot = 0; robot < robots; robot++)
            inactive_time[robot] += spell.flags[robot] * ticks;
    }

    for (size_t robot = 0; robot < robots; robot++)
        inactive_time[robot] *= clock->grid.step;
    return SSKIN_OK;
}

sskin_status sskin_inactive_time(const double *inactive, const double *time, size_t frames,
                                 size_t robots, double *inactive_time) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, robots, &clock));

    const sskin_status status =
        sskin_clocked_inactive_time(inactive, &clock, robots, inactive_time);
    sskin_clock_release(&clock);
    return status;
}
