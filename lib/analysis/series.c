/* Series with lost samples: their gaps, and a moving mean. */
#include "analysis/input.h"

#include <stdlib.h>

sskin_status sskin_clocked_count_lost(const double *xy, const sskin_clock *clock, uint64_t *lost,
                                      uint64_t *gaps, uint64_t *longest) {
    const size_t frames = clock->rows;
    SSKIN_TRY(sskin_check_shape(frames, 1));
    SSKIN_TRY(sskin_check_samples("xy", xy, frames, 2));
    uint64_t total = 0, runs = 0, longest_run = 0, expected = 0;
    for (size_t row = 0; row <= frames; row++) {
        if (row < frames && sskin_is_lost(xy + 2 * row))
            continue;
        const uint64_t frame =
            row < frames ? sskin_clock_frame(clock, row) : sskin_clock_frame(clock, row - 1) + 1;
        const uint64_t run = frame - expected;
        total += run;
        runs += run > 0;
        longest_run = run > longest_run ? run : longest_run;
        expected = frame + 1;
    }
    if (lost != NULL)
        *lost = total;
    if (gaps != NULL)
        *gaps = runs;
    if (longest != NULL)
        *longest = longest_run;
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

/* The window is a queue of two stacks, so that nothing is ever subtracted and a spike leaves no
 * trace once it has passed: tail[i] sums the rows from i up to `middle`, and `head` the rest. */
static void slide(const double *values, const sskin_clock *clock, size_t count, double half,
                  double *tail, double *mean) {
    size_t start = 0, middle = 0, end = 0, present = 0;
    double head = 0;
    for (size_t i = 0; i < count; i++) {
        for (; end < count && (end <= i || sskin_clock_ticks(clock, i, end) < half * (1 - 1e-9));
             end++)
            if (!isnan(values[end]))
                head += values[end], present++;
        for (; sskin_clock_ticks(clock, start, i) > half * (1 + 1e-9); start++)
            present -= !isnan(values[start]);
        if (start >= middle) {
            double sum = head = 0;
            for (size_t row = middle = end; row-- > start;)
                tail[row] = sum += isnan(values[row]) ? 0 : values[row];
        }
        mean[i] = present > 0 ? (tail[start] + head) / (double)present : (double)NAN;
    }
}

sskin_status sskin_moving_mean(const double *values, const double *time, size_t count,
                               double window, double *mean) {
    SSKIN_REQUIRE(mean);
    SSKIN_TRY(sskin_check_shape(count, 1));
    SSKIN_TRY(sskin_check_samples("values", values, count, 1));
    SSKIN_TRY(sskin_check_between("window", window, 0, INFINITY));
    sskin_clock clock;
    SSKIN_TRY(sskin_clock_read(time, count, &clock));
    double *tail = calloc(count, sizeof *tail);
    const sskin_status status = tail != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
    if (status == SSKIN_OK)
        slide(values, &clock, count, window / 2 / clock.grid.step, tail, mean);
    free(tail);
    sskin_clock_release(&clock);
    return status;
}
