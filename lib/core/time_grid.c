#include "core/time_grid.h"

#include "core/cpu.h"
#include "core/number.h"
#include "core/values.h"

#include <gsl/gsl_statistics_double.h>

enum {
    MAX_DIVISOR = 4,     /* the closest two samples are at most this many steps apart */
    MAX_SPARSITY = 1000, /* and the median two at most this many */
    TAIL = 32,           /* the late times that show a rounding to significant digits */
    PREVIEW = 64,        /* the early gaps on which most wrong guesses fail */
    FEW_TIMES = 10       /* too few to show a pattern of rounding */
};

/* A clock that adds up its steps drifts from the grid by about this share of one. */
#define DRIFT 1e-6

/* A gap that is exactly one rounding longer than another must still count as that. */
#define MARGIN 1.01

/* Gaps of fewer last digits than this could be rounded from any times. Neighbours on a grid need 2,
 * less a margin. A finer grid is a bolder guess, so each of its steps needs so many that chance
 * fits only a quarter of the gaps. */
static const double NEIGHBOUR_DIGITS = 1.9, FINER_STEP_DIGITS = 8;

/* Times that stay within this share of a step from a grid rise, and have no other grid. */
static const double PLAIN_BAND = 0.125;

sskin_status sskin_check_times(const double *time, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(time[i]) <= SSKIN_LATEST_TIME))
            return SSKIN_FAIL(SSKIN_INVALID, "time is %s in row %zu; allowed: -1e60 to 1e60",
                              sskin_number(time[i]).text, i);
    return SSKIN_OK;
}

/* Closer times could not be told apart once they are counted from the first. */
static double closest_times(double span) {
    const double resolution = 1e-15; /* a few of a double's last bits */
    return fmax(SSKIN_SHORTEST_STEP, resolution * span);
}

static double plainest_step(double estimate, double slack) {
    const sskin_ratio plain = sskin_plainest_ratio(estimate, slack);
    return plain.seconds / plain.frames;
}

/* True if time[i] is within `band` of time[0] + i * step throughout. */
SSKIN_INLINE bool stays_on_line(const double *time, size_t count, double step, double band) {
    enum { BLOCK = 1024 };

    for (size_t start = 0; start < count; start += BLOCK) {
        const int length = count - start < BLOCK ? (int)(count - start) : BLOCK;
        const double *block = time + start, ticks = (double)start;

        int64_t signs = 0;
        for (int i = 0; i < length; i++)
            signs |= sskin_bits(band) - sskin_bits(fabs(block[i] - time[0] - (ticks + i) * step));
        if (signs < 0)
            return false;
    }
    return true;
}

SSKIN_ON_EACH_PATH(bool, stays_on_line,
                   (const double *time, size_t count, double step, double band),
                   return stays_on_line(time, count, step, band));

/* The last digit of the early gaps if they differ by it, as those of rounded times do; or 0. */
static double early_rounding(const double *time, size_t count, double noise) {
    if (count <= PREVIEW)
        return 0;

    double gaps[PREVIEW];
    for (size_t i = 0; i < PREVIEW; i++)
        gaps[i] = time[i + 1] - time[i];

    const double spread = gsl_stats_max(gaps, 1, PREVIEW) - gsl_stats_min(gaps, 1, PREVIEW);
    if (!(spread > 2 * noise && spread > DRIFT * gaps[0]))
        return 0;
    return sskin_last_digit(gaps, PREVIEW, noise);
}

bool sskin_grid_is_filled(const double *time, size_t count, sskin_grid *grid) {
    if (count < 2)
        return false;
    const double first = time[0], last = time[count - 1];
    if (!(first >= -SSKIN_LATEST_TIME && last <= SSKIN_LATEST_TIME && first < last))
        return false;

    const double steps = (double)(count - 1), estimate = (last - first) / steps;
    const double noise = sskin_binary_noise(first, last);
    const double rounding = early_rounding(time, count, noise) + noise;
    const double band = rounding + DRIFT / 4 * estimate;

    if (band > PLAIN_BAND * estimate || estimate < 2 * closest_times(last - first))
        return false;

    const double step = plainest_step(estimate, rounding / steps);
    const bool fits = stays_on_line_on[sskin_cpu_path()](time, count, step, band);
    if (fits)
        *grid = (sskin_grid){.step = step, .on_grid = true, .filled = true};
    return fits;
}

/* The gap before each time, with 0 before the first of a track. */
typedef struct {
    double *gap; /* and after them, room for as many again */
    size_t count;
    double smallest, largest;
    double median;       /* 0 until it is needed */
    double span;         /* of the longest track */
    double noise;        /* of a gap, from binary rounding */
    double single_digit; /* the last place of times that were once floats, or 0 */
    double late_digit;   /* that of the last times, if they have a fixed number of digits */
} gap_list;

static bool were_floats(const double *time, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fabs(time[i]) >= FLT_MAX || (double)(float)time[i] != time[i])
            return false;
    return true;
}

static void list_gaps(const double *time, const size_t *lengths, size_t tracks, gap_list *gaps) {
    double smallest = INFINITY, largest = 0, latest = 0;

    for (size_t track = 0, start = 0; track < tracks; start += lengths[track++]) {
        if (lengths[track] == 0)
            continue;
        const size_t last = start + lengths[track] - 1;
        latest = fmax(latest, fmax(fabs(time[start]), fabs(time[last])));
        gaps->span = fmax(gaps->span, time[last] - time[start]);

        gaps->gap[start] = 0;
        for (size_t row = start + 1; row <= last; row++) {
            const double gap = time[row] - time[row - 1];
            gaps->gap[row] = gap;
            if (gap < smallest)
                smallest = gap;
            if (gap > largest)
                largest = gap;
        }
    }

    gaps->smallest = smallest;
    gaps->largest = largest;
    gaps->noise = sskin_binary_noise(0, latest);
    if (were_floats(time, gaps->count))
        gaps->single_digit = (double)FLT_EPSILON * latest;
    if (gaps->count > TAIL)
        gaps->late_digit = sskin_last_digit(time + gaps->count - TAIL, TAIL, gaps->noise);
}

static double median_gap(gap_list *gaps) {
    if (gaps->median > 0)
        return gaps->median;

    double *positive = gaps->gap + gaps->count;
    size_t count = 0;
    for (size_t i = 0; i < gaps->count; i++)
        if (gaps->gap[i] > 0)
            positive[count++] = gaps->gap[i];

    gaps->median = gsl_stats_median(positive, 1, count);
    return gaps->median;
}

static bool median_is_within(gap_list *gaps, double limit) {
    return gaps->largest <= limit || median_gap(gaps) <= limit;
}

/* False if an early gap is too far from any multiple of smallest / divisor. That guess at the step
 * is itself off by up to band / divisor. */
static bool could_follow_grid(const gap_list *gaps, int divisor, double band) {
    const double step = gaps->smallest / divisor;

    for (size_t i = 0; i < gaps->count && i < PREVIEW; i++) {
        const double steps = rint(gaps->gap[i] / step);
        if (fabs(gaps->gap[i] - steps * step) > 2 * band * (1 + steps / divisor))
            return false;
    }
    return true;
}

/* Measures the step on the shortest gaps, and then on ever longer ones, whose numbers of steps
 * the estimate so far can tell. In a run of gaps all rounding errors but one cancel. */
static double measure_step(const gap_list *gaps, int divisor, double rounding) {
    double step = 0;
    double longest = gaps->smallest + MARGIN * rounding + DRIFT * gaps->smallest;

    for (;;) {
        long double total = 0;
        double steps = 0, runs = 0, next_longer = INFINITY;
        bool in_run = false;

        for (size_t i = 0; i < gaps->count; i++) {
            const double gap = gaps->gap[i];
            const bool used = gap > 0 && gap <= longest;
            if (used) {
                total += gap;
                steps += step > 0 ? rint(gap / step) : divisor;
                runs += !in_run;
            } else if (gap > 0 && gap < next_longer) {
                next_longer = gap;
            }
            in_run = used;
        }

        step = plainest_step((double)total / steps, rounding * sqrt(runs) / steps);
        if (isinf(next_longer))
            return step;
        longest = fmax(2 * longest, next_longer + MARGIN * rounding);
    }
}

/* True if each track's times stay in a band around a grid of this step. */
static bool follows_grid(const gap_list *gaps, double step, double band) {
    double offset = 0, low = 0, high = 0;

    for (size_t i = 0; i < gaps->count; i++) {
        const double gap = gaps->gap[i];
        if (gap == 0) {
            offset = low = high = 0;
            continue;
        }

        const double steps = rint(gap / step);
        offset += gap - steps * step;
        if (offset < low)
            low = offset;
        if (offset > high)
            high = offset;
        if (high - low > band || steps == 0)
            return false;
    }
    return true;
}

/* The step of a grid on which the closest samples are `divisor` steps apart, for times that were
 * rounded to `digit`; or 0. */
static double try_grid(gap_list *gaps, int divisor, double digit) {
    const double fewest_digits = divisor == 1 ? NEIGHBOUR_DIGITS : FINER_STEP_DIGITS * divisor;
    if (gaps->smallest < fewest_digits * digit)
        return 0;

    const double rounding = digit + gaps->noise;
    if (!could_follow_grid(gaps, divisor, 2 * rounding + DRIFT * gaps->smallest))
        return 0;

    const double step = measure_step(gaps, divisor, rounding);
    if (!follows_grid(gaps, step, 2 * rounding + DRIFT * step) ||
        !median_is_within(gaps, MAX_SPARSITY * step))
        return 0;
    return step;
}

/* All decimals lie on the grid of their last digit, so that one counts only if it is well filled.
 * The halves keep each limit clear of the whole numbers that it parts. */
static bool is_mere_rounding(gap_list *gaps, double step, double digit) {
    return digit != 1 && step <= 1.5 * digit && !median_is_within(gaps, (MAX_DIVISOR + 0.5) * step);
}

/* The step of the coarsest grid that fits, with the least rounding; or 0. */
static double grid_step(gap_list *gaps) {
    const double digit = sskin_last_digit(gaps->gap, gaps->count, gaps->noise);
    const double roundings[] = {0, digit, gaps->single_digit, gaps->late_digit};

    /* Whole numbers that are few or close are frames, and nothing was rounded. */
    size_t choices = sizeof roundings / sizeof *roundings;
    if (digit == 1 && (gaps->count < FEW_TIMES || gaps->smallest <= MAX_DIVISOR))
        choices = 1;

    for (int divisor = 1; divisor <= MAX_DIVISOR; divisor++)
        for (size_t i = 0; i < choices; i++) {
            if (i > 0 && roundings[i] == 0)
                continue;
            const double step = try_grid(gaps, divisor, roundings[i]);
            if (step > 0 && !is_mere_rounding(gaps, step, digit))
                return step;
        }
    return 0;
}

sskin_status sskin_grid_find(const double *time, const size_t *lengths, size_t tracks,
                             sskin_grid *grid) {
    if (tracks == 1 && sskin_grid_is_filled(time, lengths[0], grid))
        return SSKIN_OK;

    size_t count = 0;
    for (size_t track = 0; track < tracks; track++)
        count += lengths[track];
    SSKIN_TEMPORARY(double, room, 2 * count);
    gap_list gaps = {room, count};
    list_gaps(time, lengths, tracks, &gaps);

    const double closest = closest_times(gaps.span);
    if (gaps.smallest < closest)
        return SSKIN_FAIL(SSKIN_INVALID, "the shortest step of time is %g; it must be at least %g",
                          gaps.smallest, closest);

    if (gaps.largest == 0) { /* no track has two times */
        *grid = (sskin_grid){.step = 1, .on_grid = true, .filled = true};
        return SSKIN_OK;
    }

    const double step = grid_step(&gaps);
    if (step > 0)
        *grid = (sskin_grid){step, .on_grid = true, .filled = rint(gaps.largest / step) == 1};
    else
        *grid = (sskin_grid){median_gap(&gaps), .on_grid = false};
    return SSKIN_OK;
}

void sskin_grid_ticks(sskin_grid grid, const double *time, size_t count, double *ticks) {
    const double first = time[0];
    if (!grid.on_grid) {
        for (size_t i = 0; i < count; i++)
            ticks[i] = (time[i] - first) / grid.step;
        return;
    }

    double previous = first, tick = 0;
    for (size_t i = 0; i < count; i++) {
        tick += rint((time[i] - previous) / grid.step);
        previous = time[i];
        ticks[i] = tick;
    }
}
