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

    SSKIN_READ_CLOCK(time, count, 1);
    SSKIN_TEMPORARY(double, tail, count);
    const double half = window / 2 / clock.grid.step;
    slide(values, &clock, half * (1 + SSKIN_SAME_TIME), half * (1 - SSKIN_SAME_TIME), tail, mean);
    return SSKIN_OK;
}
