#include "arena/pattern.h"

#include "core/memory.h"

/* Pattern a is U, S, A, and pattern b is U, S, B. */
enum { SHAPE_U, SHAPE_S, SHAPE_A, SHAPE_B, PERIOD = 3, ROLES = 3 };

/* Joint angles in units of pi/2. A fourth robot moves as the first, and so on. */
static const int shapes[][ROLES][2] = {
    [SHAPE_U] = {{-1, 1}, {-1, 1}, {-1, 1}},
    [SHAPE_S] = {{1, -1}, {1, 1}, {1, -1}},
    [SHAPE_A] = {{1, -1}, {-1, 1}, {-1, -1}},
    [SHAPE_B] = {{-1, 1}, {1, 1}, {-1, -1}},
};

/* The authors' random drive returns to U this often, so that poses can be compared. */
enum { MOVES_PER_U = 24 };

sskin_pattern sskin_pattern_start(sskin_random *trial) {
    return (sskin_pattern){sskin_random_stream(sskin_random_bits(trial), 0, SSKIN_STREAM_GAIT)};
}

void sskin_pattern_draw(sskin_pattern *pattern, const double *value, size_t robot, double *angles) {
    const bool second = (value[ARENA_PATTERN] == SSKIN_PATTERN_B) != pattern->switched;
    const int shape = pattern->place == SHAPE_A && second ? SHAPE_B : pattern->place;
    const double share = pattern->time < value[ARENA_SHUFFLE_TIME] ? 1 : value[ARENA_RANDOM_MOVES];

    for (int joint = 0; joint < 2; joint++) {
        int end = shapes[shape][robot % ROLES][joint];
        if (sskin_random_uniform(&pattern->random) < share) {
            end = sskin_random_uniform(&pattern->random) < 0.5 ? -1 : 1;
            if (pattern->moves % MOVES_PER_U == 0)
                end = shapes[SHAPE_U][0][joint];
        }
        angles[joint] = end * M_PI / 2;
    }
}

void sskin_pattern_advance(sskin_pattern *pattern, const double *value) {
    const bool shuffling = pattern->time < value[ARENA_SHUFFLE_TIME];
    pattern->time += shuffling ? ARENA_RANDOM_MOVE_TIME : value[ARENA_MOVE_TIME];
    pattern->moves++;
    if (shuffling)
        return;

    pattern->place = (pattern->place + 1) % PERIOD;
    if (sskin_random_uniform(&pattern->random) < value[ARENA_SWITCH_CHANCE]) {
        pattern->switched = !pattern->switched;
        pattern->place = SHAPE_U;
    }
}

sskin_status sskin_arena_draw_drive(sskin_arena *arena, double duration, uint64_t seed,
                                    uint64_t trial) {
    SSKIN_REQUIRE(arena);
    if (!arena_has_pattern(arena))
        return SSKIN_OK;

    const double *value = arena->value, robots = value[ARENA_ROBOTS];
    const double moves = duration / fmin(value[ARENA_MOVE_TIME], ARENA_RANDOM_MOVE_TIME) + 2;
    if (!(duration >= 0 && moves * robots <= ARENA_MAX_COMMANDS))
        return SSKIN_FAIL(SSKIN_INVALID, "duration is %g; allowed: from 0 to that of %d commands",
                          duration, ARENA_MAX_COMMANDS);
    SSKIN_TEMPORARY(double, rows, (size_t)(moves * robots) * DRIVE_WIDTH);
    double *row = rows;

    sskin_random random = sskin_random_stream(seed, trial, SSKIN_STREAM_ARENA);
    sskin_pattern pattern = sskin_pattern_start(&random);
    for (; pattern.time <= duration; sskin_pattern_advance(&pattern, value))
        for (size_t robot = 0; robot < (size_t)robots; robot++, row += DRIVE_WIDTH) {
            row[CUE_TIME] = pattern.time;
            row[CUE_ROBOT] = (double)robot;
            row[DRIVE_CERTAINTY] = 1;
            sskin_pattern_draw(&pattern, value, robot, &row[DRIVE_JOINT]);
        }

    return sskin_arena_set_list(arena, "drive", rows, (size_t)(row - rows) / DRIVE_WIDTH);
}
