/* The samples that a track has lost. */
#include "analysis/input.h"

typedef struct {
    uint64_t lost, gaps, longest;
} gap_counts;

static void add_gap(gap_counts *counts, uint64_t length) {
    if (length == 0)
        return;

    counts->lost += length;
    counts->gaps++;
    if (length > counts->longest)
        counts->longest = length;
}

sskin_status sskin_clocked_count_lost(const double *xy, const sskin_clock *clock, uint64_t *lost,
                                      uint64_t *gaps, uint64_t *longest) {
    SSKIN_TRY(sskin_check_samples("xy", xy, clock->rows, 2));

    gap_counts counts = {0};
    uint64_t expected = 0; /* the frame after the last that was seen */
    for (size_t row = 0; row < clock->rows; row++) {
        if (sskin_is_lost(xy + 2 * row))
            continue;
        add_gap(&counts, sskin_clock_frame(clock, row) - expected);
        expected = sskin_clock_frame(clock, row) + 1;
    }
    add_gap(&counts, sskin_clock_frame(clock, clock->rows - 1) + 1 - expected);

    if (lost != NULL)
        *lost = counts.lost;
    if (gaps != NULL)
        *gaps = counts.gaps;
    if (longest != NULL)
        *longest = counts.longest;
    return SSKIN_OK;
}

sskin_status sskin_count_lost(const double *xy, const double *time, size_t frames, uint64_t *lost,
                              uint64_t *gaps, uint64_t *longest) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, 1, &clock));

    const sskin_status status = sskin_clocked_count_lost(xy, &clock, lost, gaps, longest);
    sskin_clock_release(&clock);
    return status;
}
