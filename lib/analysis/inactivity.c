/* How long each robot is inactive, and how unequally that time is shared. */
#include "analysis/input.h"
#include "core/number.h"

#include <stdlib.h>
#include <string.h>

sskin_status sskin_clocked_inactive_time(const double *inactive, const sskin_clock *clock,
                                         size_t robots, double *inactive_time) {
    const size_t frames = clock->rows;
    SSKIN_REQUIRE(inactive_time);
    SSKIN_TRY(sskin_check_shape(frames, robots));
    SSKIN_TRY(sskin_check_flags(inactive, frames, robots));
    memset(inactive_time, 0, robots * sizeof *inactive_time);
    size_t next = frames; /* the next row with all its flags */
    for (size_t row = frames; row-- > 0;) {
        const double *flags = inactive + row * robots;
        if (!sskin_all_known(flags, robots))
            continue;
        const bool held = next < frames && sskin_flags_hold(clock, row, next);
        const double ticks =
            held ? sskin_clock_tick(clock, next) - sskin_clock_tick(clock, row) : clock->usual;
        for (size_t robot = 0; robot < robots; robot++)
            inactive_time[robot] += flags[robot] * ticks;
        next = row;
    }
    for (size_t robot = 0; robot < robots; robot++)
        inactive_time[robot] *= clock->grid.step;
    if (next == frames)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "in no frame are the flags of all robots known");
    return SSKIN_OK;
}

sskin_status sskin_inactive_time(const double *inactive, const double *time, size_t frames,
                                 size_t robots, double *inactive_time) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, robots, &clock));

    const sskin_status status =
        sskin_clocked_inactive_time(inactive, &clock, robots, inactive_time);
    sskin_clock_release(&clock);
    return status;
}

static sskin_status sort_amounts(const double *values, size_t count, double *sorted) {
    SSKIN_REQUIRE(values);
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= SSKIN_LARGEST))
            return SSKIN_FAIL(SSKIN_INVALID, "values is %s in row %zu; allowed: 0 to 1e60",
                              sskin_number(values[i]).text, i);
    memmove(sorted, values, count * sizeof *sorted);
    return sskin_sort(sorted, count, sizeof *sorted, sskin_double_before, NULL);
}

sskin_status sskin_lorenz(const double *values, size_t count, double *share) {
    SSKIN_REQUIRE(share);
    SSKIN_TRY(sskin_check_shape(count, 1));
    SSKIN_TRY(sort_amounts(values, count, share + 1));
    share[0] = 0;
    for (size_t k = 1; k <= count; k++)
        share[k] += share[k - 1];
    const double total = share[count];
    for (size_t k = 0; k <= count; k++)
        share[k] = total > 0 ? share[k] / total : (double)NAN;
    return SSKIN_OK;
}

/* Twice the area between the curve and the diagonal is the sum of |a - b| over all pairs, over
 * count * total. The gap above the k smallest values lies within k (count - k) of the pairs. */
sskin_status sskin_gini(const double *values, size_t count, double *gini) {
    SSKIN_REQUIRE(gini);
    SSKIN_TRY(sskin_check_shape(count, 1));
    double *sorted = malloc(count * sizeof *sorted);
    if (sorted == NULL)
        return SSKIN_OUT_OF_MEMORY();
    const sskin_status status = sort_amounts(values, count, sorted);
    if (status == SSKIN_OK) {
        double total = sorted[0], differences = 0;
        for (size_t k = 1; k < count; k++) {
            total += sorted[k];
            differences += (double)k * (double)(count - k) * (sorted[k] - sorted[k - 1]);
        }
        *gini = total > 0 ? differences / ((double)count * total) : (double)NAN;
    }
    free(sorted);
    return status;
}
