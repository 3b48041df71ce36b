/* Motion from frame to frame: turns, jumps and the granular temperature. */
#include "analysis/input.h"

/* The same angle within +-pi. */
static double wrapped(double angle) {
    return fabs(angle) > M_PI ? remainder(angle, 2 * M_PI) : angle;
}

sskin_status sskin_unwrap(const double *angles, size_t count, double *unwrapped) {
    SSKIN_REQUIRE(unwrapped);
    SSKIN_TRY(sskin_check_samples("angles", angles, count, 1));
    double previous = NAN, turns = 0;
    for (size_t i = 0; i < count; i++) {
        const double angle = angles[i];
        if (fabs(angle - previous) > M_PI)
            turns -= rint((angle - previous) / (2 * M_PI));
        previous = isnan(angle) ? previous : angle;
        unwrapped[i] = angle + turns * (2 * M_PI);
    }
    return SSKIN_OK;
}

typedef struct {
    const double *xy, *heading;
    size_t robots;
    double max_speed, max_turn_rate;
    const sskin_clock *clock;
} motion;

/* Checks the arrays and limits in `seen`. */
static sskin_status check_motion(const motion *seen) {
    const size_t frames = seen->clock->rows;
    SSKIN_TRY(sskin_check_shape(frames, seen->robots));
    SSKIN_TRY(sskin_check_samples("xy", seen->xy, frames, 2 * seen->robots));
    if (seen->heading != NULL)
        SSKIN_TRY(sskin_check_samples("heading", seen->heading, frames, seen->robots));
    SSKIN_TRY(sskin_check_between("max_speed", seen->max_speed, 0, INFINITY));
    SSKIN_TRY(sskin_check_between("max_turn_rate", seen->max_turn_rate, 0, INFINITY));
    return SSKIN_OK;
}

static double distance(const motion *seen, size_t robot, size_t from, size_t to) {
    const double *a = seen->xy + 2 * (from * seen->robots + robot);
    const double *b = seen->xy + 2 * (to * seen->robots + robot);
    return sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1]));
}

/* The turn between two frames, unwrapped through all those between. */
static double turn(const motion *seen, size_t robot, size_t from, size_t to) {
    if (seen->heading == NULL)
        return 0;
    double total = 0, previous = seen->heading[from * seen->robots + robot];
    for (size_t frame = from + 1; frame <= to; frame++) {
        const double angle = seen->heading[frame * seen->robots + robot];
        if (!isnan(angle) || frame == to) {
            total += wrapped(angle - previous);
            previous = angle;
        }
    }
    return total;
}

static bool jumps_after(const motion *seen, size_t robot, size_t frame) {
    if (sskin_clock_frames(seen->clock, frame, frame + 1) > 1)
        return false;
    const double seconds = sskin_clock_seconds(seen->clock, frame, frame + 1);
    return distance(seen, robot, frame, frame + 1) > seen->max_speed * seconds ||
           fabs(turn(seen, robot, frame, frame + 1)) > seen->max_turn_rate * seconds;
}

static sskin_status find_jumps(const double *xy, const double *heading, const sskin_clock *clock,
                               double max_speed, double max_turn_rate, double *jumps,
                               size_t *count) {
    const size_t frames = clock->rows;
    SSKIN_REQUIRE(count);
    motion seen = {xy, heading, 1, max_speed, max_turn_rate, clock};
    SSKIN_TRY(check_motion(&seen));
    *count = 0;
    for (size_t frame = 0; frame + 1 < frames; frame++) {
        if (!jumps_after(&seen, 0, frame))
            continue;
        if (jumps != NULL) {
            double *row = jumps + 3 * *count;
            row[0] = (double)frame;
            row[1] = distance(&seen, 0, frame, frame + 1);
            row[2] = turn(&seen, 0, frame, frame + 1);
        }
        ++*count;
    }
    return SSKIN_OK;
}

sskin_status sskin_find_jumps(const double *xy, const double *heading, const double *time,
                              size_t frames, double max_speed, double max_turn_rate, double *jumps,
                              size_t *count) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, 1, &clock));

    const sskin_status status =
        find_jumps(xy, heading, &clock, max_speed, max_turn_rate, jumps, count);
    sskin_clock_release(&clock);
    return status;
}

static double step_temperature(const motion *seen, size_t from, size_t to, double turn_length) {
    const double seconds = sskin_clock_seconds(seen->clock, from, to);
    double mean = 0, scatter = 0;
    for (size_t robot = 0; robot < seen->robots; robot++) {
        for (size_t frame = from; frame < to; frame++)
            if (jumps_after(seen, robot, frame))
                return NAN;
        const double arc = turn_length > 0 ? turn_length * fabs(turn(seen, robot, from, to)) : 0;
        const double speed = (distance(seen, robot, from, to) + arc) / seconds;
        const double excess = speed - mean;
        mean += excess / (double)(robot + 1);
        scatter += excess * (speed - mean);
    }
    return scatter / (double)seen->robots;
}

sskin_status sskin_clocked_temperature(const double *xy, const double *heading,
                                       const sskin_clock *clock, size_t robots, size_t stride,
                                       double turn_length, double max_speed, double max_turn_rate,
                                       double *temperature) {
    const size_t frames = clock->rows;
    SSKIN_REQUIRE(temperature);
    SSKIN_TRY(sskin_check_stride(stride));
    SSKIN_TRY(sskin_check_between("turn_length", turn_length, 0, SSKIN_LARGEST));
    motion seen = {xy, heading, robots, max_speed, max_turn_rate, clock};
    SSKIN_TRY(check_motion(&seen));
    sskin_status status = SSKIN_OK;
    for (size_t from = 0, to = sskin_clock_next_kept(clock, 0, stride);
         to < frames && status == SSKIN_OK; to = sskin_clock_next_kept(clock, to, stride)) {
        status = sskin_row_progress(to, frames, robots);
        const bool whole = sskin_clock_frames(clock, from, to) == stride;
        *temperature++ = whole ? step_temperature(&seen, from, to, turn_length) : (double)NAN;
        from = to;
    }
    return status;
}

sskin_status sskin_temperature(const double *xy, const double *heading, const double *time,
                               size_t frames, size_t robots, size_t stride, double turn_length,
                               double max_speed, double max_turn_rate, double *temperature) {
    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, robots, &clock));

    const sskin_status status = sskin_clocked_temperature(
        xy, heading, &clock, robots, stride, turn_length, max_speed, max_turn_rate, temperature);
    sskin_clock_release(&clock);
    return status;
}
