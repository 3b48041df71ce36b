/* The ring's drift in the frame of the inactive robot. */
#include "analysis/input.h"
#include "core/cpu.h"

typedef struct {
    double x, y;
} vector;

typedef struct {
    const double *ring, *robot, *inactive;
    size_t robots;
    sskin_drift_rule rule;
    size_t stride;
} scene;

typedef struct {
    double par, perp; /* m */
    double ticks;     /* in the steps that counted */
} drift_sums;

SSKIN_INLINE bool any_too_large(const double *values, size_t row, size_t width) {
    for (size_t i = 0; i < width; i++)
        if (fabs(values[row * width + i]) > SSKIN_LARGEST)
            return true;
    return false;
}

/* The sum of the vectors from the ring to the robots that are inactive in `flag_row`, which points
 * to their centroid. It is 0 if there are none, and NaN if anything that it needs is lost. */
SSKIN_INLINE vector toward_inactive(scene seen, size_t row, size_t flag_row) {
    const double *ring = seen.ring + 2 * row;
    vector sum = {0, 0};

    for (size_t i = 0; i < seen.robots; i++) {
        const double flag = seen.inactive != NULL ? seen.inactive[flag_row * seen.robots + i] : 1;
        if (flag == 0)
            continue;

        const double *robot = seen.robot + 2 * (row * seen.robots + i);
        sum.x += flag * (robot[0] - ring[0]);
        sum.y += flag * (robot[1] - ring[1]);
    }
    return sum;
}

/* Adds one step to the sums, unless it must be left out. */
SSKIN_INLINE void add_step(scene seen, size_t from, size_t to, double ticks, drift_sums *sums) {
    vector toward = toward_inactive(seen, from, from);
    if (seen.rule == SSKIN_RULE_MIDPOINT) {
        const vector at_end = toward_inactive(seen, to, from);
        toward.x += at_end.x;
        toward.y += at_end.y;
    }

    /* Only its direction counts. Magnified, its square neither underflows nor overflows. */
    const double magnified = 0x1p250;
    toward.x *= magnified;
    toward.y *= magnified;
    const double length = sqrt(toward.x * toward.x + toward.y * toward.y);
    if (!(length > 0) || sskin_is_lost(seen.ring + 2 * to))
        return;

    /* par += step . u and perp += step . n, with n = (-u.y, u.x) */
    const double shrink = 1 / length;
    const vector u = {toward.x * shrink, toward.y * shrink};
    const vector step = {seen.ring[2 * to] - seen.ring[2 * from],
                         seen.ring[2 * to + 1] - seen.ring[2 * from + 1]};
    sums->par += step.x * u.x + step.y * u.y;
    sums->perp += step.y * u.x - step.x * u.y;
    sums->ticks += ticks;
}

/* Only the rows that the stride keeps are read, so they are checked as they come. */
SSKIN_INLINE sskin_status sum_steps(scene seen, sskin_clock clock, double *path,
                                    drift_sums *total) {
    enum { ROWS_PER_REPORT = 4096 };

    for (size_t from = 0, to = 0; to < clock.rows;) {
        SSKIN_TRY(sskin_progress((double)to / (double)clock.rows));
        const size_t end = sskin_fewer(to + ROWS_PER_REPORT, clock.rows);

        drift_sums sums = *total;
        for (; to < end; to = sskin_clock_next_kept(&clock, to, seen.stride)) {
            if (any_too_large(seen.ring, to, 2))
                return sskin_check_samples("ring_xy", seen.ring, to + 1, 2);
            if (any_too_large(seen.robot, to, 2 * seen.robots))
                return sskin_check_samples("robot_xy", seen.robot, to + 1, 2 * seen.robots);
            if (seen.inactive != NULL)
                SSKIN_TRY(sskin_check_flags(seen.inactive, to, to + 1, seen.robots));

            if (sskin_clock_frames(&clock, from, to) == seen.stride)
                add_step(seen, from, to, sskin_clock_ticks(&clock, from, to), &sums);
            if (path != NULL) {
                *path++ = sums.par;
                *path++ = sums.perp;
            }
            from = to;
        }
        *total = sums;
    }
    return SSKIN_OK;
}

sskin_status sskin_drift(const double *ring_xy, const double *robot_xy, const double *inactive,
                         const double *time, size_t frames, size_t robots, sskin_drift_rule rule,
                         size_t stride, double *path, double velocity[2], double *time_used) {
    SSKIN_READ_CLOCK(time, frames, robots);
    SSKIN_REQUIRE(ring_xy);
    SSKIN_REQUIRE(robot_xy);
    SSKIN_TRY(sskin_check_stride(stride));
    if (rule != SSKIN_RULE_MIDPOINT && rule != SSKIN_RULE_START)
        return SSKIN_FAIL(SSKIN_INVALID, "rule is %d; allowed: 0 (midpoint), 1 (start)", (int)rule);

    /* The usual case, one robot that is always inactive, is compiled without the loops. */
    drift_sums sums = {0};
    const scene seen = {ring_xy, robot_xy, inactive, robots, rule, stride};
    if (robots == 1 && inactive == NULL)
        SSKIN_TRY(sum_steps((scene){ring_xy, robot_xy, NULL, 1, rule, stride}, clock, path, &sums));
    else
        SSKIN_TRY(sum_steps(seen, clock, path, &sums));

    if (sums.ticks == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "none of the %zu steps at stride %zu has the ring in view, all flags "
                          "known and an inactive robot away from its centre",
                          (size_t)(sskin_clock_frame(&clock, frames - 1) / stride), stride);

    const double seconds = sums.ticks * clock.grid.step;
    if (velocity != NULL) {
        velocity[0] = sums.par / seconds;
        velocity[1] = sums.perp / seconds;
    }
    if (time_used != NULL)
        *time_used = seconds;
    return SSKIN_OK;
}
