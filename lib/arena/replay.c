/* Setting an arena from a take: where its bodies were in one frame, or when they were inactive. */
#include "arena/handle.h"

#include "core/error.h"
#include "core/work.h"
#include "take/take.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_PER_REPORT = 1024 };

/* The bodies of a take, by their parts. */
typedef struct {
    const sskin_take *take;
    const sskin_body *ring; /* NULL if there is none */
    const sskin_body *robots[ARENA_MAX_ROBOTS];
    size_t count;
} cast;

static const sskin_body *body_named(const sskin_take *take, const char *name) {
    bool exact = false;
    const size_t index = sskin_take_lookup(take, name, &exact);
    return index == SIZE_MAX ? NULL : &sskin_take_bodies(take)[index];
}

static const sskin_body *numbered_robot(const sskin_take *take, size_t robot) {
    char name[32];
    snprintf(name, sizeof name, "robot%zu", robot + 1);
    return body_named(take, name);
}

static sskin_status find_cast(const sskin_take *take, cast *found) {
    SSKIN_REQUIRE(take);
    *found = (cast){.take = take, .ring = body_named(take, "ring")};

    const bool numbered = numbered_robot(take, 0) != NULL;
    for (size_t i = 0; i < sskin_take_body_count(take); i++) {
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

/* Gives `arena` the contents of `changed` if all went well, and frees the other. */
static sskin_status commit(sskin_arena *arena, sskin_arena *changed, sskin_status status) {
    if (status == SSKIN_OK) {
        const sskin_arena old = *arena;
        *arena = *changed;
        *changed = old;
    }

    sskin_arena_free(changed);
    return status;
}

static sskin_status read_pose(const sskin_body *body, size_t frame, bool round, double *pose) {
    pose[0] = body->xy[2 * frame];
    pose[1] = body->xy[2 * frame + 1];
    pose[2] = body->heading[frame];
    if (round && isnan(pose[2]))
        pose[2] = 0;

    if (isnan(pose[0]) || isnan(pose[2]))
        return SSKIN_FAIL(SSKIN_INVALID, "%s has no %s in frame %zu; start from another frame",
                          body->name, isnan(pose[0]) ? "position" : "heading", frame);
    return SSKIN_OK;
}

static sskin_status set_start(sskin_arena *arena, const cast *bodies, size_t frame) {
    double ring[3], poses[ARENA_MAX_ROBOTS][3], joints[ARENA_MAX_ROBOTS][2];
    if (bodies->ring != NULL)
        SSKIN_TRY(read_pose(bodies->ring, frame, true, ring));

    bool jointed = true;
    for (size_t i = 0; i < bodies->count; i++) {
        const sskin_body *robot = bodies->robots[i];
        SSKIN_TRY(read_pose(robot, frame, false, poses[i]));
        for (size_t k = 0; k < 2; k++) {
            joints[i][k] = robot->joints ? remainder(robot->joints[2 * frame + k], 2 * M_PI) : NAN;
            jointed = jointed && !isnan(joints[i][k]);
        }
    }

    SSKIN_TRY(sskin_arena_set(arena, "robots", (double)bodies->count));
    SSKIN_TRY(sskin_arena_set_list(arena, "ring_pose", ring, bodies->ring != NULL));
    SSKIN_TRY(sskin_arena_set_list(arena, "poses", *poses, bodies->count));
    return sskin_arena_set_list(arena, "joints", *joints, jointed ? bodies->count : 0);
}

sskin_status sskin_arena_start_from(sskin_arena *arena, const sskin_take *take, size_t frame) {
    cast bodies;
    SSKIN_TRY(find_cast(take, &bodies));
    if (frame >= sskin_take_frame_count(take))
        return SSKIN_FAIL(SSKIN_INVALID, "frame is %zu; the take has frames 0 to %zu", frame,
                          sskin_take_frame_count(take) - 1);

    sskin_arena *changed = NULL;
    SSKIN_TRY(sskin_arena_copy(arena, &changed));
    return commit(arena, changed, set_start(changed, &bodies, frame));
}

/* Counts the rows of holds, and writes them unless `rows` is NULL: one for each robot at time 0,
 * and one for each change after. */
static sskin_status find_holds(const cast *bodies, double *rows, size_t *count) {
    const sskin_take *take = bodies->take;
    bool held[ARENA_MAX_ROBOTS] = {false};
    *count = 0;

    for (size_t frame = 0; frame < sskin_take_frame_count(take); frame++) {
        if (frame % FRAMES_PER_REPORT == 0)
            SSKIN_TRY(sskin_progress((double)frame / (double)sskin_take_frame_count(take)));

        for (size_t i = 0; i < bodies->count; i++) {
            const double *flags = bodies->robots[i]->inactive;
            const bool changed = flags != NULL && flags[frame] == !held[i]; /* not if lost */
            if (!changed && frame > 0)
                continue;
            if (*count == ARENA_MAX_HOLDS)
                return SSKIN_FAIL(SSKIN_LIMIT, "the take's flags change over %d times, the limit",
                                  ARENA_MAX_HOLDS);

            held[i] = held[i] != changed;
            if (rows != NULL) {
                double *row = &rows[*count * HOLD_WIDTH];
                row[CUE_TIME] = sskin_take_time(take)[frame] - sskin_take_time(take)[0];
                row[CUE_ROBOT] = (double)i;
                row[HOLD_FLAG] = held[i];
            }
            ++*count;
        }
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_replay(sskin_arena *arena, const sskin_take *take) {
    SSKIN_REQUIRE(arena);
    cast bodies;
    SSKIN_TRY(find_cast(take, &bodies));

    bool flagged = false;
    for (size_t i = 0; i < bodies.count; i++)
        flagged = flagged || bodies.robots[i]->inactive != NULL;
    if (!flagged)
        return SSKIN_FAIL(SSKIN_INVALID, "no robot of the take has inactive flags to replay");

    size_t count = 0;
    SSKIN_TRY(find_holds(&bodies, NULL, &count));
    double *rows = calloc(count + 1, HOLD_WIDTH * sizeof *rows);
    if (rows == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_status status = find_holds(&bodies, rows, &count);
    if (status == SSKIN_OK)
        status = sskin_arena_set_list(arena, "holds", rows, count);
    free(rows);

    SSKIN_TRY(status);
    return sskin_arena_set(arena, "robots", (double)bodies.count);
}
