/* What the measures make of their times. */
#include "analysis/input.h"

sskin_status sskin_time_step(const double *time, size_t frames, double *step, int *on_grid) {
    SSKIN_REQUIRE(time);
    if (frames < 2)
        return SSKIN_FAIL(SSKIN_INVALID, "a step needs at least 2 times, not %zu", frames);

    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, 1, &clock));
    if (step != NULL)
        *step = clock.grid.step;
    if (on_grid != NULL)
        *on_grid = clock.grid.on_grid;

    sskin_clock_release(&clock);
    return SSKIN_OK;
}

sskin_status sskin_kept_rows(const double *time, size_t frames, size_t stride, size_t *row,
                             uint64_t *frame, size_t *count) {
    SSKIN_REQUIRE(count);
    SSKIN_TRY(sskin_check_stride(stride));
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, 1, &clock));

    size_t kept = 0;
    for (size_t i = 0; i < frames; i = sskin_clock_next_kept(&clock, i, stride)) {
        if (row != NULL)
            row[kept] = i;
        if (frame != NULL)
            frame[kept] = sskin_clock_frame(&clock, i);
        kept++;
    }

    *count = kept;
    sskin_clock_release(&clock);
    return SSKIN_OK;
}
