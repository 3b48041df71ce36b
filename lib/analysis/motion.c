/* Motion from frame to frame: turns, jumps and the granular temperature. */
#include "analysis/input.h"
#include "core/cpu.h"

/* The whole turns in an angle, to the nearest. */
SSKIN_INLINE double whole_turns(double angle) {
    return rint(angle * (0.5 / M_PI));
}

/* The same angle within +-pi. */
SSKIN_INLINE double wrapped(double angle) {
    return angle - 2 * M_PI * whole_turns(angle);
}

SSKIN_INLINE double distance_between(const double from[2], const double to[2]) {
    const double dx = to[0] - from[0], dy = to[1] - from[1];
    return sqrt(dx * dx + dy * dy);
}

sskin_status sskin_unwrap(const double *angles, size_t count, double *unwrapped) {
    SSKIN_REQUIRE(unwrapped);
    SSKIN_TRY(sskin_check_samples("angles", angles, count, 1));

    double previous = NAN, turns = 0;
    for (size_t i = 0; i < count; i++) {
        const double angle = angles[i];
        if (fabs(angle - previous) > M_PI)
            turns -= whole_turns(angle - previous);
        if (!isnan(angle))
            previous = angle;
        unwrapped[i] = angle + turns * (2 * M_PI);
    }
    return SSKIN_OK;
}

typedef struct {
    const double *xy, *heading;
    size_t robots;
    double max_speed, max_turn_rate;
    const sskin_clock *clock;
    double *distance, *turn; /* each robot's step from each row of a block to the next row */
} motion;

static sskin_status check_motion(const motion *seen) {
    const size_t rows = seen->clock->rows, robots = seen->robots;
    SSKIN_TRY(sskin_check_samples("xy", seen->xy, rows, 2 * robots));
    if (seen->heading != NULL)
        SSKIN_TRY(sskin_check_samples("heading", seen->heading, rows, robots));
    SSKIN_TRY(sskin_check_between("max_speed", seen->max_speed, 0, INFINITY));
    return sskin_check_between("max_turn_rate", seen->max_turn_rate, 0, INFINITY);
}

/* The rows and robots of a block make one long loop, which is vector code. Returns false if no
 * step would be a jump even if it took only `seconds`. */
SSKIN_INLINE bool measure_steps(motion seen, size_t start, size_t end, double seconds) {
    const size_t robots = seen.robots, count = (end - start) * robots;
    const double furthest = seen.max_speed * seconds, widest = seen.max_turn_rate * seconds;
    int64_t signs = 0;

    const double *xy = seen.xy + 2 * start * robots;
    for (size_t i = 0; i < count; i++) {
        seen.distance[i] = distance_between(xy + 2 * i, xy + 2 * (i + robots));
        signs |= sskin_bits(furthest - seen.distance[i]);
    }

    if (seen.heading != NULL) {
        const double *heading = seen.heading + start * robots;
        for (size_t i = 0; i < count; i++) {
            seen.turn[i] = wrapped(heading[i + robots] - heading[i]);
            signs |= sskin_bits(widest - fabs(seen.turn[i]));
        }
    }
    return signs < 0;
}

SSKIN_ON_EACH_PATH(bool, measure_steps, (motion seen, size_t start, size_t end, double seconds),
                   return measure_steps(seen, start, end, seconds));

/* True if, in these steps from a row to the next frame, any robot is too fast. */
SSKIN_INLINE bool jumps_after(const motion *seen, size_t row, const double *distance,
                              const double *turn) {
    const double seconds = sskin_clock_seconds(seen->clock, row, row + 1);
    const double furthest = seen->max_speed * seconds, widest = seen->max_turn_rate * seconds;

    for (size_t robot = 0; robot < seen->robots; robot++)
        if (distance[robot] > furthest || fabs(turn[robot]) > widest)
            return sskin_clock_frames(seen->clock, row, row + 1) == 1;
    return false;
}

sskin_status sskin_find_jumps(const double *xy, const double *heading, const double *time,
                              size_t frames, double max_speed, double max_turn_rate, double *jumps,
                              size_t *count) {
    SSKIN_REQUIRE(count);
    SSKIN_READ_CLOCK(time, frames, 1);
    const motion seen = {xy, heading, 1, max_speed, max_turn_rate, &clock};
    SSKIN_TRY(check_motion(&seen));

    *count = 0;
    for (size_t row = 0; row + 1 < frames; row++) {
        const double jump[] = {(double)row, distance_between(xy + 2 * row, xy + 2 * row + 2),
                               heading != NULL ? wrapped(heading[row + 1] - heading[row]) : 0};
        if (!jumps_after(&seen, row, &jump[1], &jump[2]))
            continue;

        if (jumps != NULL)
            memcpy(jumps + 3 * *count, jump, sizeof jump);
        ++*count;
    }
    return SSKIN_OK;
}

/* Each robot's step over several rows. Its turn is unwrapped through all that are not lost. */
static void measure_long_step(const motion *seen, size_t from, size_t to, double *distance,
                              double *turn) {
    const size_t robots = seen->robots;

    for (size_t robot = 0; robot < robots; robot++)
        distance[robot] = distance_between(seen->xy + 2 * (from * robots + robot),
                                           seen->xy + 2 * (to * robots + robot));

    for (size_t robot = 0; seen->heading != NULL && robot < robots; robot++) {
        const double first = seen->heading[from * robots + robot];
        double previous = first, turns = 0;

        for (size_t row = from + 1; row <= to; row++) {
            const double angle = seen->heading[row * robots + robot];
            if (fabs(angle - previous) > M_PI)
                turns += whole_turns(angle - previous);
            if (!isnan(angle))
                previous = angle;
        }
        turn[robot] = seen->heading[to * robots + robot] - first - 2 * M_PI * turns;
    }
}

/* distance + turn_length |turn|. With no weight on it, a lost heading does not matter. */
SSKIN_INLINE double way_of(double distance, double turn, double turn_length) {
    return turn_length > 0 ? distance + turn_length * fabs(turn) : distance;
}

/* The variance over robots of way / seconds. The sums are taken about the first robot's way, so
 * that little cancels. */
SSKIN_INLINE double speed_variance(const double *distance, const double *turn, size_t robots,
                                   double turn_length, double seconds) {
    const double first = way_of(distance[0], turn[0], turn_length);
    if (isnan(first))
        return NAN;

    double sum = 0, squares = 0;
    for (size_t robot = 1; robot < robots; robot++) {
        const double excess = way_of(distance[robot], turn[robot], turn_length) - first;
        sum += excess;
        squares += excess * excess;
    }

    const double count = (double)(int64_t)robots;
    return (count * squares - sum * sum) / (count * count * seconds * seconds);
}

sskin_status sskin_temperature(const double *xy, const double *heading, const double *time,
                               size_t frames, size_t robots, size_t stride, double turn_length,
                               double max_speed, double max_turn_rate, double *temperature) {
    SSKIN_READ_CLOCK(time, frames, robots);
    SSKIN_REQUIRE(temperature);
    SSKIN_TRY(sskin_check_stride(stride));
    SSKIN_TRY(sskin_check_between("turn_length", turn_length, 0, SSKIN_LARGEST));

    enum { CACHED_STEPS = 512 };
    const size_t block = CACHED_STEPS / robots + 1;
    SSKIN_TEMPORARY(double, distances, block * robots);
    SSKIN_TEMPORARY(double, turns, block * robots);
    const motion seen = {xy, heading, robots, max_speed, max_turn_rate, &clock, distances, turns};
    SSKIN_TRY(check_motion(&seen));

    const double shortest = clock.grid.on_grid ? clock.grid.step : SSKIN_SHORTEST_STEP;
    size_t from = 0, to = sskin_clock_next_kept(&clock, 0, stride);
    bool jumped = false;

    for (size_t start = 0, end; to < frames; start = end) {
        SSKIN_TRY(sskin_progress((double)start / (double)frames));
        end = sskin_fewer(start + block, frames - 1);
        const bool may_jump = measure_steps_on[sskin_cpu_path()](seen, start, end, shortest);

        for (size_t row = start; row < end; row++) {
            double *distance = seen.distance + (row - start) * seen.robots;
            double *turn = seen.turn + (row - start) * seen.robots;
            if (may_jump && jumps_after(&seen, row, distance, turn))
                jumped = true;
            if (row + 1 < to)
                continue;

            /* This row ends a step from one kept row to the next. */
            if (from < row)
                measure_long_step(&seen, from, to, distance, turn);
            if (jumped || sskin_clock_frames(&clock, from, to) != stride)
                *temperature++ = NAN;
            else
                *temperature++ = speed_variance(distance, turn, seen.robots, turn_length,
                                                sskin_clock_seconds(&clock, from, to));

            jumped = false;
            from = to;
            to = sskin_clock_next_kept(&clock, to, stride);
        }
    }
    return SSKIN_OK;
}
