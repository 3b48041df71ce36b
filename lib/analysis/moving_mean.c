/* A moving mean from which nothing is ever subtracted, so that a spike leaves no trace once it has
 * passed. Each window is cut in two at a row that many share. Its tail is summed backward from
 * there, and its head forward. */
#include "analysis/input.h"

static double or_zero(double value) {
    return isnan(value) ? 0 : value;
}

/* A window reaches `back` ticks back, and less than `ahead` ahead. */
static void slide(const double *values, const sskin_clock *clock, double back, double ahead,
                  double *tail, double *mean) {
    const size_t count = clock->rows;
    size_t start = 0, cut = 0, end = 0, present = 0;
    double head = 0;

    for (size_t i = 0; i < count; i++) {
        for (; end < count && (end <= i || sskin_clock_ticks(clock, i, end) < ahead); end++) {
            head += or_zero(values[end]);
            present += !isnan(values[end]);
        }
        for (; sskin_clock_ticks(clock, start, i) > back; start++)
            present -= !isnan(values[start]);

        /* Once the tail is used up, the whole window becomes the next one. */
        if (start >= cut) {
            double sum = 0;
            for (size_t row = end; row-- > start;) {
                sum += or_zero(values[row]);
                tail[row] = sum;
            }
            cut = end;
            head = 0;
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
    const double half = window / 2 / clock.grid.step;
    const double back = half * (1 + SSKIN_SAME_TIME), ahead = half * (1 - SSKIN_SAME_TIME);

    double *tail = calloc(count, sizeof *tail);
    const sskin_status status = tail != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
    if (tail != NULL)
        slide(values, &clock, back, ahead, tail, mean);

    free(tail);
    sskin_clock_release(&clock);
    return status;
}
