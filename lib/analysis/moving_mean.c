/* A moving mean from which nothing is ever subtracted, so that a spike leaves no trace once it has
 * passed. Each window is cut in two at a row that many share. Its tail is summed backward from
 * there, and its head forward. */
#include "analysis/input.h"
#include "core/cpu.h"

#include <stdlib.h>

/* A time within this share of the end of a window is at that end, whatever its last bits. */
#define SAME_TIME 1e-9

static double or_zero(double value) {
    return isnan(value) ? 0 : value;
}

static double mean_of(double sum, size_t present) {
    return present > 0 ? sum / (double)(int64_t)present : (double)NAN;
}

/* For any times. A window reaches `back` ticks back, and less than `ahead` ahead. */
static void slide(const double *values, const double *ticks, size_t count, double back,
                  double ahead, double *tail, double *mean) {
    size_t start = 0, cut = 0, end = 0, present = 0;
    double head = 0;

    for (size_t i = 0; i < count; i++) {
        for (; end < count && (end <= i || ticks[end] - ticks[i] < ahead); end++) {
            head += or_zero(values[end]);
            present += !isnan(values[end]);
        }
        for (; ticks[i] - ticks[start] > back; start++)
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

        mean[i] = mean_of(tail[start] + head, present);
    }
}

/* For even times, the means of `width` windows of that width, which start at values[0],
 * values[1], ... This is NaN for a window with a lost value, and the quickest way for the rest. */
SSKIN_INLINE bool average_whole(const double *values, size_t width, double *head, double *mean) {
    double backward = 0, forward = 0;
    for (size_t i = 0; i < width; i++) {
        backward += values[width - 1 - i];
        mean[width - 1 - i] = backward;
        head[i] = forward;
        forward += values[width + i];
    }

    for (size_t i = 0; i < width; i++)
        mean[i] = (mean[i] + head[i]) / (double)(int64_t)width;
    return !isnan(backward + forward);
}

SSKIN_TARGET_AVX2 static bool average_whole_avx2(const double *values, size_t width, double *head,
                                                 double *mean) {
    return average_whole(values, width, head, mean);
}

/* Rows before the first are lost too: their unsigned numbers have wrapped around. */
static double value_at(const double *values, size_t count, size_t row) {
    return row < count ? values[row] : (double)NAN;
}

/* The same for `windows` windows from row `first` on, which may be cut short or have lost values.
 */
static void average_present(const double *values, size_t count, size_t first, size_t width,
                            size_t windows, double *mean) {
    size_t present = 0;
    double sum = 0;
    for (size_t i = width; i-- > 0;) {
        const double value = value_at(values, count, first + i);
        sum += or_zero(value);
        present += !isnan(value);
        if (i < windows)
            mean[i] = sum;
    }

    double head = 0;
    for (size_t i = 0; i < windows; i++) {
        mean[i] = mean_of(mean[i] + head, present);

        const double entering = value_at(values, count, first + width + i);
        head += or_zero(entering);
        present += !isnan(entering);
        present -= !isnan(value_at(values, count, first + i));
    }
}

static void slide_evenly(const double *values, size_t count, double back, double ahead,
                         double *head, double *mean) {
    const size_t before = (size_t)fmin(back, (double)count);
    const size_t width = before + (size_t)fmin(fmax(ceil(ahead), 1), (double)count);
    const bool avx2 = sskin_cpu_path() >= SSKIN_AVX2;

    for (size_t row = 0; row < count; row += width) {
        const size_t first = row - before;

        bool whole = row >= before && first + 2 * width <= count;
        if (whole && avx2)
            whole = average_whole_avx2(values + first, width, head, mean + row);
        else if (whole)
            whole = average_whole(values + first, width, head, mean + row);

        if (!whole)
            average_present(values, count, first, width, sskin_fewer(width, count - row),
                            mean + row);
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
    const double back = half * (1 + SAME_TIME), ahead = half * (1 - SAME_TIME);

    sskin_status status = SSKIN_OK;
    /* Even times need room for the sums of one window only. */
    const size_t room = clock.grid.filled ? (size_t)fmin(2 * back + 2, (double)count) : count;
    double *sums = calloc(room, sizeof *sums);
    if (sums == NULL)
        status = SSKIN_OUT_OF_MEMORY();
    else if (clock.grid.filled)
        slide_evenly(values, count, back, ahead, sums, mean);
    else
        slide(values, clock.ticks, count, back, ahead, sums, mean);

    free(sums);
    sskin_clock_release(&clock);
    return status;
}
