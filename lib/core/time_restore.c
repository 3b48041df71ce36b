/* Undoing the rounding of the times in a file. */
#include "core/error.h"
#include "core/time_grid.h"

/* Times move onto a grid only if chance would put them there less than once in so many cases. */
static const double CONVINCING_ODDS = 1000;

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
        while (scale < SSKIN_FINEST_SCALE &&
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

    const sskin_ratio exact = sskin_plainest_ratio(grid.step, DBL_EPSILON * grid.step);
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

    written_times times = {time, count, .noise = sskin_binary_noise(time[0], time[count - 1])};
    find_format(&times, unit);
    if (snap_to_rate(&times, rates[0]) || snap_to_rate(&times, rates[1]) || count < 3)
        return SSKIN_OK;

    sskin_grid grid;
    const sskin_status status = sskin_grid_find(time, &count, 1, &grid);
    if (status == SSKIN_INVALID) /* times too close for a grid are still valid times */
        return SSKIN_OK;
    SSKIN_TRY(status);

    /* Any two times lie on a grid. Each further one does by chance in one of `odds` cases. */
    const double odds = grid.step / (2 * tolerance(&times, count / 2));
    if (grid.on_grid && pow(odds, (double)count - 2) > CONVINCING_ODDS)
        snap_to_grid(&times, grid);
    return SSKIN_OK;
}
