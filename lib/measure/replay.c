/* Setting an arena from a take: where its bodies were in one frame, and what they were told. */
#include "measure/replay.h"

#include "core/work.h"

#include <math.h>
#include <string.h>

/* A start is said to differ from its frame if a robot has moved by this much, m or rad. */
static const double NOTED_SHIFT = 1e-4, NOTED_TURN = 0.01;

static const sskin_body *numbered_robot(const sskin_take *take, size_t number) {
    char name[32];
    snprintf(name, sizeof name, "robot%zu", number);
    return sskin_take_body(take, name);
}

sskin_status sskin_find_cast(const sskin_take *take, sskin_cast *found) {
    SSKIN_REQUIRE(take);
    *found = (sskin_cast){.ring = sskin_take_body(take, "ring")};

    /* Numbers may start at 0, and have gaps. */
    const bool numbered = numbered_robot(take, 1) != NULL;
    for (size_t i = 0; i < sskin_take_body_count(take) + (numbered ? ARENA_MAX_ROBOTS : 0); i++) {
        const sskin_body *body = numbered ? numbered_robot(take, i) : &sskin_take_bodies(take)[i];
        if (body == NULL || body == found->ring)
            continue;
        if (found->count == ARENA_MAX_ROBOTS)
            return SSKIN_FAIL(SSKIN_LIMIT, "the take has over %d robots, the limit",
                              ARENA_MAX_ROBOTS);
        found->robots[found->count++] = body;
    }

    if (found->count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the take has no robots");
    return SSKIN_OK;
}

/* Arms that were not recorded are straight if the robot is inactive, or where the drive has sent
 * them by time 0. */
static void guess_arms(const sskin_arena *arena, const sskin_cast *cast, size_t frame,
                       sskin_stance *stances) {
    const double *drive = NULL;
    size_t rows = 0;
    sskin_arena_get_list(arena, "drive", &drive, &rows, NULL);

    for (size_t i = 0; i < cast->count; i++) {
        const double *flags = cast->robots[i]->inactive;
        if (isnan(stances[i][3]) && flags != NULL && flags[frame] == 1)
            stances[i][3] = stances[i][4] = 0;
    }

    while (rows-- > 0) {
        const double *row = &drive[rows * DRIVE_WIDTH];
        const size_t robot = (size_t)row[CUE_ROBOT];
        if (row[CUE_TIME] < 0 && robot < cast->count && isnan(stances[robot][3]))
            memcpy(&stances[robot][3], &row[DRIVE_JOINT], 2 * sizeof *row);
    }
}

static sskin_status read_stance(const sskin_body *body, size_t frame, sskin_stance stance) {
    sskin_stance_at(body, frame, 0, stance);
    if (isnan(stance[0]))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "%s has no position in frame %zu; start from another frame", body->name,
                          frame);
    return SSKIN_OK;
}

static void report_start(const sskin_cast *cast, sskin_stance *wanted, sskin_stance *found,
                         sskin_columns *report) {
    double most_shift = 0, most_turn = 0, most_bend = 0;

    for (size_t i = 0; i < cast->count; i++) {
        const double *from = wanted[i], *to = found[i];
        const double shift = hypot(to[0] - from[0], to[1] - from[1]), turn = fabs(to[2] - from[2]);
        const double bend = fmax(fabs(to[3] - from[3]), fabs(to[4] - from[4]));
        sskin_columns_put_text(report, "robot", cast->robots[i]->name);
        SSKIN_ADD_ROW(report, shift, turn, bend);

        most_shift = fmax(most_shift, shift);
        most_turn = fmax(most_turn, turn);
        most_bend = fmax(most_bend, bend);
        if (isnan(turn))
            sskin_columns_warn(report,
                               "the heading of '%.80s' is not known, so it was given the one that "
                               "overlaps least, %.2f rad",
                               cast->robots[i]->name, to[2]);
    }

    if (most_shift > NOTED_SHIFT || fmax(most_turn, most_bend) > NOTED_TURN)
        sskin_columns_warn(report,
                           "to part the robots, they were shifted by up to %.1f mm and turned by "
                           "up to %.2f rad, and arms were bent by up to %.2f rad",
                           1e3 * most_shift, most_turn, most_bend);
}

static sskin_status set_start(sskin_arena *arena, const sskin_take *take, size_t frame,
                              sskin_columns *report) {
    sskin_cast cast;
    SSKIN_TRY(sskin_find_cast(take, &cast));
    if (frame >= sskin_take_frame_count(take))
        return SSKIN_FAIL(SSKIN_INVALID, "frame is %zu; the take has frames 0 to %zu", frame,
                          sskin_take_frame_count(take) - 1);

    sskin_stance ring, wanted[ARENA_MAX_ROBOTS], found[ARENA_MAX_ROBOTS];
    if (cast.ring != NULL) {
        SSKIN_TRY(read_stance(cast.ring, frame, ring));
        ring[2] = isnan(ring[2]) ? 0 : ring[2];
    }

    size_t headings = 0;
    for (size_t i = 0; i < cast.count; i++) {
        SSKIN_TRY(read_stance(cast.robots[i], frame, wanted[i]));
        headings += !isnan(wanted[i][2]);
    }
    if (headings == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "%s has no heading in frame %zu, nor has any other robot",
                          cast.robots[0]->name, frame);

    guess_arms(arena, &cast, frame, wanted);
    SSKIN_TRY(sskin_arena_start_near(arena, cast.ring ? ring : NULL, (const sskin_stance *)wanted,
                                     cast.count, found));
    sskin_columns_copy_warnings(report, sskin_take_notes(take));
    report_start(&cast, wanted, found, report);
    return SSKIN_OK;
}

sskin_status sskin_arena_start_at(sskin_arena *arena, const sskin_take *take, size_t frame,
                                  sskin_columns **changes) {
    static const sskin_column_head heads[] = {
        {"robot"}, {"shift", "m"}, {"turn", "rad"}, {"bend", "rad"}, {0}};
    SSKIN_REQUIRE(changes);
    SSKIN_OWNED(sskin_take) squared = NULL;
    SSKIN_TRY(sskin_square_take(arena, take, false, &squared));

    sskin_columns *report = sskin_columns_start(heads);
    return sskin_columns_finish(report, set_start(arena, squared, frame, report), changes);
}

sskin_status sskin_arena_start_from(sskin_arena *arena, const sskin_take *take, size_t frame) {
    SSKIN_OWNED(sskin_columns) changes = NULL;
    return sskin_arena_start_at(arena, take, frame, &changes);
}

/* A row for each robot at time 0, and one for each change after. */
static sskin_status set_holds(sskin_arena *arena, const sskin_take *take, const sskin_cast *cast) {
    const double *time = sskin_take_time(take);
    SSKIN_RELEASED_BY(sskin_free_at) double(*rows)[HOLD_WIDTH] = NULL;
    bool held[ARENA_MAX_ROBOTS] = {false};
    size_t count = 0;

    for (size_t frame = 0; frame < sskin_take_frame_count(take); frame++) {
        SSKIN_TRY(sskin_row_progress(frame, sskin_take_frame_count(take), cast->count));
        for (size_t i = 0; i < cast->count; i++) {
            const double *flags = cast->robots[i]->inactive;
            const bool changed = flags != NULL && flags[frame] == !held[i]; /* not if lost */
            if (!changed && frame > 0)
                continue;
            if (count == ARENA_MAX_HOLDS)
                return SSKIN_FAIL(SSKIN_LIMIT, "the take's flags change over %d times, the limit",
                                  ARENA_MAX_HOLDS);

            held[i] = held[i] != changed;
            SSKIN_TRY(sskin_grow(&rows, count, sizeof *rows));
            memcpy(rows[count++], (double[]){time[frame] - time[0], (double)i, held[i]},
                   sizeof *rows);
        }
    }
    return sskin_arena_set_list(arena, "holds", (const double *)rows, count);
}

sskin_status sskin_arena_replay(sskin_arena *arena, const sskin_take *take) {
    size_t commands = 0;
    sskin_cast cast;
    SSKIN_TRY(sskin_arena_get_list(arena, "drive", NULL, &commands, NULL));
    SSKIN_TRY(sskin_find_cast(take, &cast));

    bool flagged = false;
    for (size_t i = 0; i < cast.count; i++)
        flagged = flagged || cast.robots[i]->inactive != NULL;
    if (!flagged && commands == 0)
        return SSKIN_FAIL(
            SSKIN_INVALID,
            "no robot of the take has inactive flags to replay, and there is no drive");

    if (flagged)
        SSKIN_TRY(set_holds(arena, take, &cast));
    sskin_arena_advance_drive(arena, sskin_take_time(take)[0]);
    return sskin_arena_set(arena, "robots", (double)cast.count);
}
