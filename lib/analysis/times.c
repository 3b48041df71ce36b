/* What the measures make of their times, and the samples that a track has lost. */
#include "analysis/input.h"

sskin_status sskin_time_step(const double *time, size_t frames, double *step, int *on_grid) {
    SSKIN_REQUIRE(time);
    if (frames < 2)
        return SSKIN_FAIL(SSKIN_INVALID, "a step needs at least 2 times, not %zu", frames);

    SSKIN_READ_CLOCK(time, frames, 1);
    if (step != NULL)
        *step = clock.grid.step;
    if (on_grid != NULL)
        *on_grid = clock.grid.on_grid;

    return SSKIN_OK;
}

sskin_status sskin_kept_rows(const double *time, size_t frames, size_t stride, size_t *row,
                             uint64_t *frame, size_t *count) {
    SSKIN_REQUIRE(count);
    SSKIN_TRY(sskin_check_stride(stride));
    SSKIN_READ_CLOCK(time, frames, 1);

    size_t kept = 0;
    for (size_t i = 0; i < frames; i = sskin_clock_next_kept(&clock, i, stride)) {
        if (row != NULL)
            row[kept] = i;
        if (frame != NULL)
            frame[kept] = sskin_clock_frame(&clock, i);
        kept++;
    }

    *count = kept;
    return SSKIN_OK;
}

sskin_status sskin_count_lost(const double *xy, const double *time, size_t frames, uint64_t *lost,
                              uint64_t *gaps, uint64_t *longest) {
    SSKIN_READ_CLOCK(time, frames, 1);
    SSKIN_TRY(sskin_check_samples("xy", xy, frames, 2));
    uint64_t total = 0, count = 0, most = 0;
    uint64_t expected = 0; /* the frame after the last that was seen */

    /* A gap ends with a sample that is seen, or after the last row. */
    for (size_t row = 0; row <= frames; row++) {
        const bool past = row == frames;
        if (!past && sskin_is_lost(xy + 2 * row))
            continue;

        const uint64_t frame = sskin_clock_frame(&clock, row - past) + past, gap = frame - expected;
        total += gap;
        count += gap > 0;
        most = gap > most ? gap : most;
        expected = frame + 1;
    }

    if (lost != NULL)
        *lost = total;
    if (gaps != NULL)
        *gaps = count;
    if (longest != NULL)
        *longest = most;
    return SSKIN_OK;
}
