/* The paper's measures, on plain arrays. A lost sample is NaN, and so is a result that the data
 * leave undefined. Other values must lie within +-1e60.
 *
 * Arrays for several robots go frame by frame: `xy` is [frames][robots][2], and `heading` and
 * `inactive` are [frames][robots]. A flag is 1 (inactive), 0 (active) or NaN (unknown).
 *
 * `time` (s) must rise, except for the MSD; NULL means 0, 1, 2, ... Times that lie on a grid up to
 * the rounding of their last digit take that grid's exact step.
 *
 * The arrays have `frames` rows. A frame that the times skip counts as one in which all is lost,
 * and a stride of k keeps frames 0, k, 2k, ...: see sskin_kept_rows. Frames and rows count from 0.
 */
#ifndef SSKIN_ANALYSIS_H
#define SSKIN_ANALYSIS_H

#include <sskin/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The area of a smarticle's body (m^2). */
#define SSKIN_BODY_AREA (0.053 * 0.021)

/* The length that turns a rate of turn into a speed in the granular temperature (m). */
#define SSKIN_TURN_LENGTH 0.053

/* A smarticle that seems to move faster than this (m/s) has jumped. */
#define SSKIN_JUMP_SPEED 1.2

/* So has one that seems to turn faster than this (rad/s). */
#define SSKIN_JUMP_TURN_RATE 60.0

/* Inactive flags hold through this many frames in which they are unknown, but not through more. */
#define SSKIN_HELD_FRAMES 30

/* The paper fits the MSD's exponent to the lags above this (s). */
#define SSKIN_EXPONENT_MIN_LAG 1.2

/* The paper fits the MSD's exponent to the lags below this (s). */
#define SSKIN_EXPONENT_MAX_LAG 15.0

/* The step (s) of two or more times. If they lie on a grid, perhaps with holes, it is the grid's
 * and `on_grid` is 1. Otherwise it is the median step. Either output may be NULL. */
SSKIN_API sskin_status sskin_time_step(const double *time, size_t frames, double *step,
                                       int *on_grid);

/* Lists the `count` rows that a stride keeps, and the frame of each. `row` and `frame` need room
 * for `frames` values, or may be NULL. A step of about 2 usual steps, or of 2.5 or more, skips
 * frames; any other ends in a late one. The usual step is the grid's if a quarter of the steps are
 * that short, and otherwise the median. If no frame is skipped, `count` is (frames - 1) / stride
 * + 1. */
SSKIN_API sskin_status sskin_kept_rows(const double *time, size_t frames, size_t stride,
                                       size_t *row, uint64_t *frame, size_t *count);

/* Removes the jumps of 2 pi from angles (rad), across lost samples too. It may work in place. */
SSKIN_API sskin_status sskin_unwrap(const double *angles, size_t count, double *unwrapped);

/* For each time, the mean of the values that are not lost from window / 2 (s) before it to just
 * short of window / 2 after it. `mean` must not overlap `values`. */
SSKIN_API sskin_status sskin_moving_mean(const double *values, const double *time, size_t count,
                                         double window, double *mean);

/* For one body: the number of lost samples, of the gaps that they form, and of samples in the
 * longest gap. Skipped frames are among them. Any output may be NULL. */
SSKIN_API sskin_status sskin_count_lost(const double *xy, const double *time, size_t frames,
                                        uint64_t *lost, uint64_t *gaps, uint64_t *longest);

/* Finds the steps from one frame to the next in which a body is faster than `max_speed` (m/s) or
 * `max_turn_rate` (rad/s). Each gives a row of `jumps`: its first row, distance (m) and turn
 * (rad). There are `count` rows, at most frames - 1. `heading` and `jumps` may be NULL. */
SSKIN_API sskin_status sskin_find_jumps(const double *xy, const double *heading, const double *time,
                                        size_t frames, double max_speed, double max_turn_rate,
                                        double *jumps, size_t *count);

/* A mean squared displacement, at lags of 1, 2, 3, ... steps. */
typedef struct sskin_msd sskin_msd;

/* Averages |r(t + lag) - r(t)|^2 over all pairs of samples that exist. `xy` and `time` hold
 * `tracks` tracks end to end, of lengths[0], lengths[1], ... rows; every pair has the same weight.
 * A track's rows may come in any order, but no time may come twice.
 * `step` (s) is the spacing of the lags, and of the samples if `time` is NULL; 0 means that of
 * sskin_time_step. A pair that is off the grid counts at the nearest lag.
 * Lags end at `max_lag` (s), or with the longest track if that is 0. The limit is 2^24 lags. */
SSKIN_API sskin_status sskin_msd_new(const double *xy, const double *time, const size_t *lengths,
                                     size_t tracks, double step, double max_lag, sskin_msd **msd);

/* Frees an MSD; NULL is allowed. */
SSKIN_API void sskin_msd_free(sskin_msd *msd);

/* The number of lags. */
SSKIN_API size_t sskin_msd_lag_count(const sskin_msd *msd);

/* 1 if the times were not on the grid of the lags, so that pairs were binned; otherwise 0. */
SSKIN_API int sskin_msd_is_binned(const sskin_msd *msd);

/* For each lag: the lag (s), the MSD (m^2), the MSD less the squared mean displacement (m^2), and
 * the number of pairs. A lag with no pair has an MSD of NaN. Any output may be NULL. */
SSKIN_API sskin_status sskin_msd_values(const sskin_msd *msd, double *lag, double *value,
                                        double *about_mean, uint64_t *pairs);

/* The least-squares slope of log value on log lag, over the positive values at rising lags between
 * `min_lag` and `max_lag`, without those ends. `range`, if not NULL, gets the first and last lag
 * used. With fewer than two such values the status is SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_msd_exponent(const double *lag, const double *value, size_t count,
                                          double min_lag, double max_lag, double *exponent,
                                          double range[2]);

/* The same slope at each lag, over the lags from lag / factor to lag * factor with the ends.
 * `factor` is from 1.1 to 1000. */
SSKIN_API sskin_status sskin_msd_local_slope(const double *lag, const double *value, size_t count,
                                             double factor, double *slope);

/* Where in a step the direction from the ring's centre to the inactive robot is taken. */
typedef enum {
    SSKIN_RULE_MIDPOINT = 0, /* from the mean of the vectors at its two ends */
    SSKIN_RULE_START = 1     /* at its start, as the authors do; jitter then looks like drift */
} sskin_drift_rule;

/* Sums the ring's steps along the direction to the inactive robot, and across it to the left.
 * The direction points to the centroid of the robots that are inactive at the start of the step;
 * if `inactive` is NULL, all are. Steps with none, or with a sample or flag lost, are left out.
 * `path` gets the running sums (s_par, s_perp) in m for each of sskin_kept_rows, from (0, 0), and
 * `velocity` their last row over `time_used` (s). Any output may be NULL.
 * Rows that the stride skips are not read. If no step can be used the status is SSKIN_NO_SOLUTION.
 */
SSKIN_API sskin_status sskin_drift(const double *ring_xy, const double *robot_xy,
                                   const double *inactive, const double *time, size_t frames,
                                   size_t robots, sskin_drift_rule rule, size_t stride,
                                   double *path, double velocity[2], double *time_used);

/* For each frame, the area of the convex hull of the robots' centres (m^2): 0 if they lie on a
 * line, and NaN if one is lost. */
SSKIN_API sskin_status sskin_hull_area(const double *xy, size_t frames, size_t robots,
                                       double *area);

/* For each frame, robots * body_area (m^2) over the hull's area; NaN where that is 0 or NaN. */
SSKIN_API sskin_status sskin_area_fraction(const double *xy, size_t frames, size_t robots,
                                           double body_area, double *fraction);

/* For each step from one of sskin_kept_rows to the next, the population variance over
 * robots of |v| + turn_length |omega| (m^2/s^2). With a NULL `heading` it is that of |v|.
 * It is NaN if a robot is lost at either end, or jumps on the way as sskin_find_jumps defines it;
 * limits of INFINITY keep the jumps. */
SSKIN_API sskin_status sskin_temperature(const double *xy, const double *heading,
                                         const double *time, size_t frames, size_t robots,
                                         size_t stride, double turn_length, double max_speed,
                                         double max_turn_rate, double *temperature);

/* For each robot, the time (s) for which it is inactive, out of the time in which all flags are
 * known. A row with all its flags lasts until the next such row or, if there are more than
 * SSKIN_HELD_FRAMES frames between, for one step. If there is none the status is SSKIN_NO_SOLUTION.
 */
SSKIN_API sskin_status sskin_inactive_time(const double *inactive, const double *time,
                                           size_t frames, size_t robots, double *inactive_time);

/* The Lorenz curve of values that are not negative: share[k], for k from 0 to count, is the part
 * of the total that the k smallest hold. It is NaN if all are 0. */
SSKIN_API sskin_status sskin_lorenz(const double *values, size_t count, double *share);

/* The Gini coefficient by the area under that curve: from 0 to (count - 1) / count, or NaN. */
SSKIN_API sskin_status sskin_gini(const double *values, size_t count, double *gini);

/* The patterns of inactive robots that occur, the commonest first, and the switches between
 * them. The arrays that it gives out live until it is freed. */
typedef struct sskin_patterns sskin_patterns;

/* Finds the patterns. A row with an unknown flag has none. A switch may cross up to
 * SSKIN_HELD_FRAMES frames that have none. */
SSKIN_API sskin_status sskin_patterns_new(const double *inactive, const double *time, size_t frames,
                                          size_t robots, sskin_patterns **patterns);

/* Frees the patterns; NULL is allowed. */
SSKIN_API void sskin_patterns_free(sskin_patterns *patterns);

/* The number of patterns. */
SSKIN_API size_t sskin_patterns_count(const sskin_patterns *patterns);

/* For each pattern, a row with each robot's flag: 1 if inactive, 0 if active. */
SSKIN_API const double *sskin_patterns_inactive(const sskin_patterns *patterns);

/* For each pattern, the number of rows that show it. */
SSKIN_API const size_t *sskin_patterns_frames(const sskin_patterns *patterns);

/* For each row, the number of its pattern, or -1. */
SSKIN_API const int *sskin_patterns_labels(const sskin_patterns *patterns);

/* The number of edges in the graph of switches. */
SSKIN_API size_t sskin_patterns_edge_count(const sskin_patterns *patterns);

/* For each edge, a row of (from pattern, to pattern, number of switches), in rising order. */
SSKIN_API const size_t *sskin_patterns_edges(const sskin_patterns *patterns);

/* The most coordinates of which rattling is taken. */
#define SSKIN_RATTLING_COORDINATES 300

/* Rattling (Chvykov et al. 2021) of `q`, which has a row of coordinates for each frame: half the
 * log determinant of the covariance of (q_k - q_0) / sqrt(t_k - t_0 + step) over a window. A window
 * has up to `samples` rows, within `samples` steps of time, and one starts at every `stride`th row,
 * so `rattling` gets (frames - samples) / stride + 1 values. If `time` is NULL, rows are a `step`
 * apart. Lost rows are left out. A window is NaN if its first row or most of its rows are lost, or
 * if a coordinate never changes or follows from the others. */
SSKIN_API sskin_status sskin_rattling(const double *q, const double *time, size_t frames,
                                      size_t coordinates, double step, size_t samples,
                                      size_t stride, double *rattling);

#ifdef __cplusplus
}
#endif
#endif
