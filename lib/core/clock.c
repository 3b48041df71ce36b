#include "core/clock.h"

#include "core/memory.h"
#include "core/number.h"

#include <gsl/gsl_statistics_double.h>

static sskin_status check_rising(const double *time, size_t rows) {
    SSKIN_TRY(sskin_check_times(time, rows));

    for (size_t i = 1; i < rows; i++)
        if (time[i] <= time[i - 1])
            return SSKIN_FAIL(SSKIN_INVALID, "time is %s in row %zu, after %s; it must rise",
                              sskin_number(time[i]).text, i, sskin_number(time[i - 1]).text);
    return SSKIN_OK;
}

/* If under this share of the steps on a grid are single ticks, then the recording was thinned, and
 * it is not that most of it was lost. */
static const double LEAST_SINGLE_STEPS = 0.25;

/* Off a grid a tick is the median step already. */
static sskin_status find_usual_step(sskin_clock *clock) {
    if (!clock->grid.on_grid)
        return SSKIN_OK;

    const size_t steps = clock->rows - 1;
    size_t single = 0;
    for (size_t i = 0; i < steps; i++)
        single += clock->ticks[i + 1] - clock->ticks[i] == 1;
    if ((double)single >= LEAST_SINGLE_STEPS * (double)steps)
        return SSKIN_OK;

    SSKIN_TEMPORARY(double, step, steps);
    for (size_t i = 0; i < steps; i++)
        step[i] = clock->ticks[i + 1] - clock->ticks[i];

    clock->usual = gsl_stats_median(step, 1, steps);
    return SSKIN_OK;
}

/* A step of two usual steps, give or take this share of one, has dropped a frame. Others of up to
 * LATEST_FRAME steps end in a frame that came late. Cameras' clocks jitter by less. */
static const double DROP_TOLERANCE = 0.2, LATEST_FRAME = 2.5;

static uint64_t frames_before(const sskin_clock *clock, size_t row) {
    const double steps = (clock->ticks[row] - clock->ticks[row - 1]) / clock->usual;
    if (steps < LATEST_FRAME && fabs(steps - 2) > DROP_TOLERANCE)
        return 1;
    return (uint64_t)rint(steps);
}

sskin_status sskin_clock_read(const double *time, size_t rows, sskin_clock *clock) {
    *clock = (sskin_clock){rows, {.step = 1, .on_grid = true, .filled = true}, .usual = 1};
    if (time == NULL || sskin_grid_is_filled(time, rows, &clock->grid))
        return SSKIN_OK;

    SSKIN_TRY(check_rising(time, rows));
    SSKIN_TRY(sskin_grid_find(time, &rows, 1, &clock->grid));
    if (clock->grid.filled)
        return SSKIN_OK;

    SSKIN_ALLOCATE(clock->ticks, rows);
    sskin_grid_ticks(clock->grid, time, rows, clock->ticks);
    SSKIN_TRY(find_usual_step(clock));

    SSKIN_ALLOCATE(clock->frame, rows);
    for (size_t row = 1; row < rows; row++)
        clock->frame[row] = clock->frame[row - 1] + frames_before(clock, row);
    return SSKIN_OK;
}

void sskin_clock_release(sskin_clock *clock) {
    free(clock->ticks);
    free(clock->frame);
}
