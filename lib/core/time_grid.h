/* The grid behind recorded times. Files, takes and measures all find it here. */
#ifndef SSKIN_CORE_TIME_GRID_H
#define SSKIN_CORE_TIME_GRID_H

#include <sskin/core.h>

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* Times may be no closer than this (s), so that squared speeds stay finite. */
#define SSKIN_SHORTEST_STEP 1e-30

/* Nor may they be larger than this (s). */
#define SSKIN_LATEST_TIME 1e60

typedef struct {
    double step; /* the grid's, or else the median step */
    bool on_grid;
    bool filled; /* on a grid, with no holes */
} sskin_grid;

/* Each within SSKIN_LATEST_TIME, and none NaN. */
sskin_status sskin_check_times(const double *time, size_t count);

/* The usual case, in one quick pass over times that need not have been checked: true if they
 * plainly fill a grid. They are then valid and rising, and `grid` is set. */
bool sskin_grid_is_filled(const double *time, size_t count, sskin_grid *grid);

/* The grid that `tracks` runs of rising times share, each run from an origin of its own. */
sskin_status sskin_grid_find(const double *time, const size_t *lengths, size_t tracks,
                             sskin_grid *grid);

/* Rising times since the first, counted in steps: whole numbers on a grid. May work in place. */
void sskin_grid_ticks(sskin_grid grid, const double *time, size_t count, double *ticks);

/* For rising times (s) that a file gave as decimals in `unit` (s). If they lie on a grid, perhaps
 * with holes, up to the rounding of their last digit, moves them onto it. `rates` are two frame
 * rates (Hz) to try first; 0 is none. */
sskin_status sskin_grid_restore(double *time, size_t count, double unit, const double rates[2]);

/* How times were rounded, and the exact steps behind them. */

/* Digits are sought down to ten places below the shortest step. */
#define SSKIN_FINEST_SCALE 1e40

/* The error of a difference of two times, from binary rounding. */
static inline double sskin_binary_noise(double first, double last) {
    return 2 * DBL_EPSILON * fmax(fabs(first), fabs(last));
}

/* The last decimal place that the values use: 1, 0.1, 0.01, ... */
double sskin_last_digit(const double *values, size_t count, double noise);

/* A step as a ratio, so that k / 120 comes out correctly rounded. */
typedef struct {
    double seconds, frames;
} sskin_ratio;

/* The plainest step within `slack` of an estimate: a rate of two digits such as 120 Hz, or else
 * the first convergent of its continued fraction, such as 1001/30000. */
sskin_ratio sskin_plainest_ratio(double estimate, double slack);

#endif
