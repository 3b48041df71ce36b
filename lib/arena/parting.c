/* A start from measured poses, which overlap a little: the nearest one that does not.
 *
 * Each overlap in turn is removed by the shortest move, along its gradient. Between rounds of that,
 * everything is drawn back toward where it was measured, by a share that falls as 1/k, which leads
 * to the nearest point (Halpern, 1967). An arm may be caught on the wrong side of something, so
 * unless the change is small the search begins again from shaken arms, and keeps the least. */
#include "arena/crowd.h"

#include "core/error.h"
#include "core/work.h"

#include <stdlib.h>
#include <string.h>

enum { PULLS = 12, SWEEPS_PER_PULL = 3, LAST_SWEEPS = 100 };

/* Guessed angles need more starts than measured or commanded ones. */
enum { STARTS = 6, STARTS_WITH_GUESSES = 60 };

/* A turn counts as a shift by this share of the robot's span. For the heading that is about how
 * far its points move. An arm counts for much less, since it stops short of its command wherever
 * it is blocked, and an angle that is not known for next to nothing. */
static const double HEADING_LEVER = 0.5, JOINT_LEVER = 0.07, UNKNOWN_LEVER = 0.01;

/* In arm thicknesses: the overlap that counts as none, and the change of each robot that is small.
 */
static const double TOUCHING = 0.01, SMALL_CHANGE = 1;

/* No tracker is wrong by this share of a body's width. */
static const double MOST_CHANGE = 0.5;

typedef struct {
    sskin_crowd crowd;
    const sskin_stance *wanted;
    double span;
} parting;

/* The length that a unit of one coordinate counts as. */
static double lever(const parting *work, const sskin_robot *robot, int k) {
    if (k < DOF_TURN)
        return 1;
    if (isnan(work->wanted[robot - work->crowd.robots][k]))
        return UNKNOWN_LEVER * work->span;
    return (k == DOF_TURN ? HEADING_LEVER : JOINT_LEVER) * work->span;
}

static void move(const parting *work, sskin_robot *robot, int k, double change) {
    robot->position[k] += change;
    sskin_robot_pose(robot, work->crowd.value);
}

/* Removes one overlap, to first order. The slopes are by differences, per counted length. */
static void push_apart(const parting *work, sskin_robot *robot, sskin_intrusion found) {
    const double nudge = 1e-7 * work->span;
    sskin_robot *pair[2] = {robot, found.other};
    double slopes[2][DOF_COUNT] = {{0}}, squares = 0;

    for (int i = 0; i < 2 && pair[i] != NULL; i++)
        for (int k = 0; k < DOF_COUNT; k++) {
            const sskin_robot before = *pair[i];
            move(work, pair[i], k, nudge / lever(work, pair[i], k));
            slopes[i][k] =
                (crowd_depth(&work->crowd, found.link, found.box) - found.deepest) / nudge;
            squares += slopes[i][k] * slopes[i][k];
            *pair[i] = before;
        }

    /* First order holds only for a small turn. */
    const double most_turn = 0.3;
    for (int i = 0; i < 2 && pair[i] != NULL && squares > 0; i++) {
        for (int k = 0; k < DOF_COUNT; k++) {
            const double change = -found.deepest * slopes[i][k] / squares / lever(work, pair[i], k);
            pair[i]->position[k] += k < DOF_TURN ? change : clamp(change, -most_turn, most_turn);
        }
        for (int k = DOF_JOINT; k < DOF_COUNT; k++) {
            const double end = fmax(M_PI / 2, fabs(work->wanted[pair[i] - work->crowd.robots][k]));
            pair[i]->position[k] = clamp(pair[i]->position[k], -end, end);
        }
        sskin_robot_pose(pair[i], work->crowd.value);
    }
}

static sskin_status sweep(const parting *work, int most) {
    const sskin_crowd *crowd = &work->crowd;
    bool pushed = true;

    for (int done = 0; done < most && pushed; done++) {
        SSKIN_TRY(sskin_progress(0));
        pushed = false;
        for (sskin_robot *robot = crowd->robots; robot < crowd->robots + crowd->count; robot++) {
            const sskin_intrusion found = sskin_crowd_intrusion(crowd, robot);
            if (found.deepest > TOUCHING * crowd->value[ARENA_ARM_THICKNESS]) {
                push_apart(work, robot, found);
                pushed = true;
            }
        }
    }
    return SSKIN_OK;
}

/* Moves the first so many coordinates of each robot that share of the way back. */
static void pull(const parting *work, int coordinates, double share) {
    for (size_t i = 0; i < work->crowd.count; i++) {
        sskin_robot *robot = &work->crowd.robots[i];
        for (int k = 0; k < coordinates; k++)
            if (!isnan(work->wanted[i][k]))
                robot->position[k] += share * (work->wanted[i][k] - robot->position[k]);
        sskin_robot_pose(robot, work->crowd.value);
    }
}

static sskin_status settle(const parting *work) {
    for (int k = 1; k <= PULLS; k++) {
        SSKIN_TRY(sweep(work, SWEEPS_PER_PULL));
        pull(work, DOF_COUNT, 1.0 / (k + 1));
    }
    return sweep(work, LAST_SWEEPS);
}

/* The counted change of a robot's first so many coordinates, m. */
static double change_of(const parting *work, size_t i, int coordinates) {
    const sskin_robot *robot = &work->crowd.robots[i];
    double change = 0;
    for (int k = 0; k < coordinates; k++)
        if (!isnan(work->wanted[i][k]))
            change =
                hypot(change, lever(work, robot, k) * (robot->position[k] - work->wanted[i][k]));
    return change;
}

/* The r.m.s. change, or infinity if this is no start that the measurement allows. */
static double judge(const parting *work) {
    double squares = 0;
    for (size_t i = 0; i < work->crowd.count; i++) {
        if (!(change_of(work, i, DOF_JOINT) <= MOST_CHANGE * work->crowd.value[ARENA_BODY_WIDTH]))
            return INFINITY;
        squares += pow(change_of(work, i, DOF_COUNT), 2);
    }
    return sskin_crowd_is_clear(&work->crowd) ? sqrt(squares / (double)work->crowd.count)
                                              : INFINITY;
}

/* The bodies alone tell best what is wrong. */
static sskin_status refuse(parting *work) {
    pull(work, DOF_COUNT, 1);
    work->crowd.links = LINK_BODY + 1;
    SSKIN_TRY(sskin_crowd_check(&work->crowd));
    work->crowd.links = LINK_COUNT;
    return sskin_crowd_check(&work->crowd);
}

static sskin_status search(parting *work, sskin_stance *best) {
    const sskin_crowd *crowd = &work->crowd;
    bool guessed = false;
    for (size_t i = 0; i < crowd->count; i++) {
        sskin_robot_init(&crowd->robots[i], crowd->value);
        for (int k = DOF_TURN; k < DOF_COUNT; k++)
            guessed = guessed || isnan(work->wanted[i][k]);
    }
    pull(work, DOF_COUNT, 1);

    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_ARENA);
    const double small = guessed ? TOUCHING : SMALL_CHANGE;
    double least = INFINITY;
    for (int start = 0; start < (guessed ? STARTS_WITH_GUESSES : STARTS); start++) {
        SSKIN_TRY(settle(work));
        const double change = judge(work);
        for (size_t i = 0; change < least && i < crowd->count; i++)
            memcpy(best[i], crowd->robots[i].position, sizeof *best);

        least = fmin(least, change);
        if (least <= small * crowd->value[ARENA_ARM_THICKNESS])
            break;
        pull(work, DOF_COUNT, 1);
        SSKIN_TRY(sskin_crowd_shake(crowd, work->wanted, &random));
    }
    return isfinite(least) ? SSKIN_OK : refuse(work);
}

static sskin_status set_start(sskin_arena *arena, const double *ring, const sskin_stance *stances,
                              size_t count) {
    double poses[ARENA_MAX_ROBOTS][DOF_JOINT], joints[ARENA_MAX_ROBOTS][2];
    for (size_t i = 0; i < count; i++) {
        memcpy(poses[i], stances[i], sizeof *poses);
        memcpy(joints[i], &stances[i][DOF_JOINT], sizeof *joints);
    }

    SSKIN_TRY(sskin_arena_set_list(arena, "poses", *poses, count));
    SSKIN_TRY(sskin_arena_set_list(arena, "joints", *joints, count));
    if (ring != NULL)
        SSKIN_TRY(sskin_arena_set_list(arena, "ring_pose", ring, 1));
    return sskin_arena_set(arena, "robots", (double)count);
}

sskin_status sskin_arena_start_near(sskin_arena *arena, const double *ring,
                                    const sskin_stance *wanted, size_t count, sskin_stance *found) {
    const double *value = arena->value, *centre = ring ? ring : sskin_arena_ring_centre(arena);
    SSKIN_TRY(sskin_arena_check_coordinates("ring_pose", centre, 2));
    for (size_t i = 0; i < count; i++) {
        SSKIN_TRY(sskin_arena_check_coordinates("poses", wanted[i], 2));
        for (int k = 0; k < DOF_COUNT; k++)
            found[i][k] = isnan(wanted[i][k]) ? 0 : wanted[i][k];
    }

    const sskin_list *ends = &arena->lists[ARENA_WALLS];
    sskin_box *walls = calloc(ends->count + 1, sizeof *walls);
    for (size_t i = 0; walls != NULL && i < ends->count; i++) {
        const double *row = &ends->rows[4 * i];
        walls[i] = sskin_box_between((vec2){row[0], row[1]}, (vec2){row[2], row[3]},
                                     value[ARENA_WALL_THICKNESS] / 2);
    }

    sskin_robot *robots = calloc(count, sizeof *robots);
    const double room = value[ARENA_RING] != 0 ? arena_room(value) : INFINITY;
    parting work = {
        {value, robots, count, walls, ends->count, {centre[0], centre[1]}, room, LINK_COUNT},
        wanted,
        sskin_robot_span(value)};
    const sskin_status status = robots && walls ? search(&work, found) : SSKIN_OUT_OF_MEMORY();
    free(robots);
    free(walls);

    SSKIN_TRY(status);
    return set_start(arena, ring, (const sskin_stance *)found, count);
}
