/* The ring's drift in the frame of the inactive robot. */
#include "analysis/input.h"

typedef struct {
    const double *ring, *robot, *inactive;
    size_t robots;
} scene;

/* From the ring in `frame` to the centroid of the robots that are inactive in `flag_frame`.
 * It is NaN if there are none, or if anything that it needs is lost. */
static void toward_inactive(const scene *seen, size_t frame, size_t flag_frame, double vector[2]) {
    double x = 0, y = 0, count = 0;
    for (size_t i = 0; i < seen->robots; i++) {
        const double flag = seen->inactive ? seen->inactive[flag_frame * seen->robots + i] : 1;
        if (flag == 0)
            continue;
        const double *robot = seen->robot + 2 * (frame * seen->robots + i);
        x += robot[0] - seen->ring[2 * frame];
        y += robot[1] - seen->ring[2 * frame + 1];
        count += flag;
    }
    vector[0] = count > 0 ? x / count : (double)NAN;
    vector[1] = count > 0 ? y / count : (double)NAN;
}

/* Adds one step to the sums, unless it must be left out. */
static bool add_step(const scene *seen, sskin_drift_rule rule, size_t from, size_t to,
                     double sums[2]) {
    double u[2], at_end[2] = {0, 0};
    toward_inactive(seen, from, from, u);
    if (rule == SSKIN_RULE_MIDPOINT)
        toward_inactive(seen, to, from, at_end);
    const double x = u[0] + at_end[0], y = u[1] + at_end[1], length = hypot(x, y);
    if (!(length > 0) || sskin_is_lost(seen->ring + 2 * to))
        return false;
    const double dx = seen->ring[2 * to] - seen->ring[2 * from];
    const double dy = seen->ring[2 * to + 1] - seen->ring[2 * from + 1];
    sums[0] += dx * (x / length) + dy * (y / length);
    sums[1] += dy * (x / length) - dx * (y / length);
    return true;
}

sskin_status sskin_clocked_drift(const double *ring_xy, const double *robot_xy,
                                 const double *inactive, const sskin_clock *clock, size_t robots,
                                 sskin_drift_rule rule, size_t stride, double *path,
                                 double velocity[2], double *time_used) {
    const size_t frames = clock->rows;
    SSKIN_TRY(sskin_check_shape(frames, robots));
    SSKIN_TRY(sskin_check_samples("ring_xy", ring_xy, frames, 2));
    SSKIN_TRY(sskin_check_samples("robot_xy", robot_xy, frames, 2 * robots));
    if (inactive != NULL)
        SSKIN_TRY(sskin_check_flags(inactive, frames, robots));
    if (rule != SSKIN_RULE_MIDPOINT && rule != SSKIN_RULE_START)
        return SSKIN_FAIL(SSKIN_INVALID, "rule is %d; allowed: 0 (midpoint), 1 (start)", (int)rule);
    SSKIN_TRY(sskin_check_stride(stride));

    const scene seen = {ring_xy, robot_xy, inactive, robots};
    const size_t steps = (size_t)(sskin_clock_frame(clock, frames - 1) / stride);
    double sums[2] = {0, 0}, ticks = 0;
    sskin_status status = SSKIN_OK;
    for (size_t from = 0, to = 0; to < frames && status == SSKIN_OK;
         to = sskin_clock_next_kept(clock, to, stride)) {
        status = sskin_row_progress(to, frames, robots);
        if (sskin_clock_frames(clock, from, to) == stride && add_step(&seen, rule, from, to, sums))
            ticks += sskin_clock_tick(clock, to) - sskin_clock_tick(clock, from);
        if (path != NULL)
            *path++ = sums[0], *path++ = sums[1];
        from = to;
    }
    SSKIN_TRY(status);
    if (ticks == 0)
        return SSKIN_FAIL(
            SSKIN_NO_SOLUTION,
            "none of the %zu steps at stride %zu has the ring in view, all flags known and an "
            "inactive robot away from its centre",
            steps, stride);
    const double seconds = ticks * clock->grid.step;
    if (velocity != NULL)
        velocity[0] = sums[0] / seconds, velocity[1] = sums[1] / seconds;
    if (time_used != NULL)
        *time_used = seconds;
    return SSKIN_OK;
}

sskin_status sskin_drift(const double *ring_xy, const double *robot_xy, const double *inactive,
                         const double *time, size_t frames, size_t robots, sskin_drift_rule rule,
                         size_t stride, double *path, double velocity[2], double *time_used) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, robots, &clock));

    const sskin_status status = sskin_clocked_drift(ring_xy, robot_xy, inactive, &clock, robots,
                                                    rule, stride, path, velocity, time_used);
    sskin_clock_release(&clock);
    return status;
}
