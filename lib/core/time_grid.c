#include "core/time_grid.h"

#include "core/bits.h"
#include "core/cpu.h"
#include "core/error.h"
#include "core/number.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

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

/* Digits are sought down to ten places below the shortest step. */
#define FINEST_SCALE 1e40

sskin_status sskin_check_times(const double *time, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(time[i]) <= SSKIN_LATEST_TIME))
            return SSKIN_FAIL(SSKIN_INVALID, "time is %s in row %zu; allowed: -1e60 to 1e60",
                              sskin_number(time[i]).text, i);
    return SSKIN_OK;
}

/* The error of a difference of two times, from binary rounding. */
static double binary_noise(double first, double last) {
    return 2 * DBL_EPSILON * fmax(fabs(first), fabs(last));
}

/* Closer times could not be told apart once they are counted from the first. */
static double closest_times(double span) {
    return fmax(SSKIN_SHORTEST_STEP, 1e-15 * span);
}

/* A step as a ratio, so that k / 120 comes out correctly rounded. */
typedef struct {
    double seconds, frames;
} ratio;

/* The plainest step within `slack` of an estimate: a rate of two digits such as 120 Hz, or else
 * the first convergent of its continued fraction, such as 1001/30000. */
static ratio plainest_ratio(double estimate, double slack) {
    const double unit = pow(10, floor(-log10(estimate)) - 1);
    const double rate = rint(1 / (estimate * unit)) * unit;
    if (unit >= 1 && fabs(1 / rate - estimate) <= slack)
        return (ratio){1, rate};

    const double most_frames = 1e7; /* no simpler than the estimate itself */
    ratio older = {0, 1}, newer = {1, 0};
    double rest = estimate;
    while (newer.frames < most_frames) {
        const double whole = floor(rest);
        const ratio next = {older.seconds + whole * newer.seconds,
                            older.frames + whole * newer.frames};
        if (next.seconds > 0 && fabs(next.seconds / next.frames - estimate) <= slack)
            return next;
        if (rest == whole)
            break;

        older = newer;
        newer = next;
        rest = 1 / (rest - whole);
    }
    return (ratio){estimate, 1};
}

static double plainest_step(double estimate, double slack) {
    const ratio plain = plainest_ratio(estimate, slack);
    return plain.seconds / plain.frames;
}

static bool is_whole(double units, double noise) {
    const double stray_digits = 1e-3; /* three more places of 0 are no accident */
    return units >= 0.5 && fabs(units - rint(units)) <= stray_digits + noise;
}

/* The last decimal place that the values use: 1, 0.1, 0.01, ... */
static double last_digit(const double *values, size_t count, double noise) {
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (values[i] != 0 && scale < FINEST_SCALE &&
               !is_whole(fabs(values[i]) * scale, noise * scale))
            scale *= 10;
    return 1 / scale;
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

SSKIN_TARGET_AVX2 static bool stays_on_line_avx2(const double *time, size_t count, double step,
                                                 double band) {
    return stays_on_line(time, count, step, band);
}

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
    return last_digit(gaps, PREVIEW, noise);
}

bool sskin_grid_is_filled(const double *time, size_t count, sskin_grid *grid) {
    if (count < 2)
        return false;
    const double first = time[0], last = time[count - 1];
    if (!(first >= -SSKIN_LATEST_TIME && last <= SSKIN_LATEST_TIME && first < last))
        return false;

    const double steps = (double)(count - 1), estimate = (last - first) / steps;
    const double noise = binary_noise(first, last);
    const double rounding = early_rounding(time, count, noise) + noise;
    const double band = rounding + DRIFT / 4 * estimate;

    /* In a band of an eighth of a step the times rise, and have no other grid. */
    if (8 * band > estimate || estimate < 2 * closest_times(last - first))
        return false;

    const double step = plainest_step(estimate, rounding / steps);
    const bool fits = sskin_cpu_path() >= SSKIN_AVX2 ? stays_on_line_avx2(time, count, step, band)
                                                     : stays_on_line(time, count, step, band);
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
    gaps->noise = binary_noise(0, latest);
    if (were_floats(time, gaps->count))
        gaps->single_digit = (double)FLT_EPSILON * latest;
    if (gaps->count > TAIL)
        gaps->late_digit = last_digit(time + gaps->count - TAIL, TAIL, gaps->noise);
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
    /* A coarser rounding could explain any times. Neighbours on the grid need steps of 2 digits,
     * less a margin. A finer grid is a bolder guess, so chance must fit only a quarter of gaps. */
    const double fewest_digits = divisor == 1 ? 1.9 : 8.0 * divisor;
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
    const double digit = last_digit(gaps->gap, gaps->count, gaps->noise);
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

static sskin_status grid_of_gaps(gap_list *gaps, sskin_grid *grid) {
    const double closest = closest_times(gaps->span);
    if (gaps->smallest < closest)
        return SSKIN_FAIL(SSKIN_INVALID, "the shortest step of time is %g; it must be at least %g",
                          gaps->smallest, closest);

    if (gaps->largest == 0) { /* no track has two times */
        *grid = (sskin_grid){.step = 1, .on_grid = true, .filled = true};
        return SSKIN_OK;
    }

    const double step = grid_step(gaps);
    if (step > 0)
        *grid = (sskin_grid){step, .on_grid = true, .filled = rint(gaps->largest / step) == 1};
    else
        *grid = (sskin_grid){median_gap(gaps), .on_grid = false};
    return SSKIN_OK;
}

sskin_status sskin_grid_find(const double *time, const size_t *lengths, size_t tracks,
                             sskin_grid *grid) {
    if (tracks == 1 && sskin_grid_is_filled(time, lengths[0], grid))
        return SSKIN_OK;

    gap_list gaps = {0};
    for (size_t track = 0; track < tracks; track++)
        gaps.count += lengths[track];
    gaps.gap = malloc((2 * gaps.count + 1) * sizeof *gaps.gap);
    if (gaps.gap == NULL)
        return SSKIN_OUT_OF_MEMORY();

    list_gaps(time, lengths, tracks, &gaps);
    const sskin_status status = grid_of_gaps(&gaps, grid);
    free(gaps.gap);
    return status;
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

/* Times as a file had them: rounded to a decimal place, or to a count of significant digits. */
typedef struct {
    double *time;
    size_t count;
    double last_place; /* the value of the lowest digit that any has, and at most the unit (s) */
    double span;       /* 10 ^ the most significant digits that any has */
    double noise;
} written_times;

/* Finds the digits of each time as the shortest decimal that gives it. */
static void find_format(written_times *times, double unit) {
    const double conversions = 2 * DBL_EPSILON; /* from text, to seconds, and back */
    double finest = 1;
    times->span = 1;

    for (size_t i = 0; i < times->count; i++) {
        const double written = fabs(times->time[i]) / unit;
        double scale = 1;
        while (scale < FINEST_SCALE &&
               fabs(written * scale - rint(written * scale)) > conversions * written * scale)
            scale *= 10;
        finest = fmax(finest, scale);

        double digits = rint(written * scale);
        while (digits >= times->span && rint(digits / 10) * 10 == digits)
            digits /= 10;
        while (digits >= times->span)
            times->span *= 10;
    }
    times->last_place = unit / finest;
}

/* Half a last digit. A clock that reads 0 was set to 0. */
static double tolerance(const written_times *times, size_t i) {
    if (times->time[i] == 0)
        return times->noise;

    double digit = times->last_place;
    while (fabs(times->time[i]) >= digit * times->span)
        digit *= 10;
    return digit / 2 + times->noise;
}

/* Moves the times to whole frames at this rate, if each is within its tolerance of one. */
static bool snap_to_rate(const written_times *times, double rate) {
    if (rate <= 0 || times->last_place * rate > 1)
        return false;

    double previous = -INFINITY;
    for (size_t i = 0; i < times->count; i++) {
        const double frame = rint(times->time[i] * rate);
        if (frame <= previous || !(fabs(frame / rate - times->time[i]) <= tolerance(times, i)))
            return false;
        previous = frame;
    }

    for (size_t i = 0; i < times->count; i++)
        times->time[i] = rint(times->time[i] * rate) / rate;
    return true;
}

/* Moves the times onto the grid, if some origin keeps each within its tolerance: 0 if that will
 * do, or else the nearest to the first time. Times that are exact already stay as written. */
static void snap_to_grid(const written_times *times, sskin_grid grid) {
    double *time = times->time;
    const double first = time[0];

    /* The origin may lie from `low` to `high` after the first time. */
    double low = -INFINITY, high = INFINITY, worst = 0, tick = 0;
    for (size_t i = 0; i < times->count; i++) {
        if (i > 0)
            tick += rint((time[i] - time[i - 1]) / grid.step);
        const double residual = time[i] - first - tick * grid.step, slack = tolerance(times, i);
        low = fmax(low, residual - slack);
        high = fmin(high, residual + slack);
        worst = fmax(worst, fabs(residual));
    }
    if (low > high || worst <= times->noise)
        return;

    const ratio exact = plainest_ratio(grid.step, DBL_EPSILON * grid.step);
    double origin = 0, first_tick = rint(first / grid.step);
    const double shift = first_tick * exact.seconds / exact.frames - first;
    if (shift < low || shift > high) {
        origin = first + fmin(fmax(0, low), high);
        first_tick = 0;
    }

    sskin_grid_ticks(grid, time, times->count, time);
    for (size_t i = 0; i < times->count; i++)
        time[i] = origin + (time[i] + first_tick) * exact.seconds / exact.frames;
}

sskin_status sskin_grid_restore(double *time, size_t count, double unit, const double rates[2]) {
    if (fmax(fabs(time[0]), fabs(time[count - 1])) > SSKIN_LATEST_TIME)
        return SSKIN_OK;

    written_times times = {time, count, .noise = binary_noise(time[0], time[count - 1])};
    find_format(&times, unit);
    if (snap_to_rate(&times, rates[0]) || snap_to_rate(&times, rates[1]) || count < 3)
        return SSKIN_OK;

    sskin_grid grid;
    const sskin_status status = sskin_grid_find(time, &count, 1, &grid);
    if (status == SSKIN_INVALID) /* times too close for a grid are still valid times */
        return SSKIN_OK;
    SSKIN_TRY(status);

    /* Any two times lie on a grid. Each further one does by chance in one of `odds` cases. */
    const double odds = grid.step / (2 * tolerance(&times, count / 2)), convincing = 1000;
    if (grid.on_grid && pow(odds, (double)count - 2) > convincing)
        snap_to_grid(&times, grid);
    return SSKIN_OK;
}
