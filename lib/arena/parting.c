/* A start from measured poses, which overlap a little: the nearest one that does not.
 *
 * Each overlap in turn is removed by the shortest move, along its gradient. Between rounds of that,
 * everything is drawn back toward where it was measured, by a share that falls as 1/k, which leads
 * to the nearest point (Halpern, 1967). An arm may be caught on the wrong side of something, so
 * unless the change is small the search begins again from shaken arms, and keeps the least. */
#include "arena/crowd.h"

#include "core/memory.h"
#include "core/work.h"

#include <string.h>

enum { PULLS = 30, SWEEPS_PER_PULL = 3, LOOSE_SWEEPS = 20, STIFF_SWEEPS = 200 };

/* Guessed angles need more starts than measured or commanded ones. */
enum { STARTS = 6, STARTS_WITH_GUESSES = 150 };

/* A turn counts as a shift by this share of the robot's span. For the heading that is about how
 * far its points move. An arm counts for much less, since it stops short of its command wherever
 * it is blocked, and an angle that is not known for next to nothing. */
static const double HEADING_LEVER = 0.5, JOINT_LEVER = 0.07, UNKNOWN_LEVER = 0.01;

/* A marker whose turn is unknown may be off centre too, so its shift counts for this share. */
static const double UNKNOWN_MARKER_SHARE = 0.5;

/* First order holds only for a turn this small, rad. */
static const double MOST_TURN = 0.3;

/* In arm thicknesses: the overlap that counts as none, and the change of each robot that is small.
 */
static const double TOUCHING = 0.01, SMALL_CHANGE = 1;

/* The most that a body may change, as a share of its width. Where angles must be guessed the poses
 * are rough too: in the public trial of Savoie et al., markers lie about 1 cm off along the body.
 */
static const double MOST_CHANGE = 0.35, MOST_CHANGE_WITH_GUESSES = 0.75;

typedef struct {
    sskin_crowd crowd;
    const sskin_stance *wanted;
    double span;
    bool stiff;   /* every angle counts as a known heading does */
    bool guessed; /* some angle is not known */
} parting;

/* The length that a unit of one coordinate counts as. */
static double lever(const parting *work, const sskin_robot *robot, int k) {
    const double *wanted = work->wanted[robot - work->crowd.robots];
    if (k < DOF_TURN)
        return isnan(wanted[DOF_TURN]) ? UNKNOWN_MARKER_SHARE : 1;
    if (work->stiff)
        return HEADING_LEVER * work->span;
    if (isnan(wanted[k]))
        return UNKNOWN_LEVER * work->span;
    return (k == DOF_TURN ? HEADING_LEVER : JOINT_LEVER) * work->span;
}

/* How far an arm may turn either way, rad. */
static double end_stop(const parting *work, const sskin_robot *robot, int k) {
    return fmax(M_PI / 2, fabs(work->wanted[robot - work->crowd.robots][k]));
}

/* Of an overlap, by one coordinate's counted length. It is 0 if an end stop is in the way. */
static double slope(const parting *work, sskin_robot *robot, int k, const sskin_intrusion *found) {
    const double nudge = 1e-7 * work->span, at = robot->position[k];
    const sskin_robot before = *robot;
    double rise = 0;
    for (int side = -1; side <= 1; side += 2) {
        robot->position[k] = at + side * nudge / lever(work, robot, k);
        sskin_robot_pose(robot, work->crowd.value);
        rise += side * crowd_depth(&work->crowd, found->link, found->box) / 2;
    }
    *robot = before;

    const bool stopped = k >= DOF_JOINT && fabs(at) >= end_stop(work, robot, k) && rise * at < 0;
    return stopped ? 0 : rise / nudge;
}

/* Removes one overlap, to first order. */
static void push_apart(const parting *work, sskin_robot *robot, const sskin_intrusion *found) {
    sskin_robot *pair[2] = {robot, found->other};
    double slopes[2][DOF_COUNT] = {{0}}, squares = 0;
    for (int i = 0; i < 2 && pair[i] != NULL; i++)
        for (int k = 0; k < DOF_COUNT; k++) {
            slopes[i][k] = slope(work, pair[i], k, found);
            squares += slopes[i][k] * slopes[i][k];
        }

    for (int i = 0; i < 2 && pair[i] != NULL && squares > 0; i++) {
        double *position = pair[i]->position;
        for (int k = 0; k < DOF_COUNT; k++) {
            const double change =
                -found->deepest * slopes[i][k] / squares / lever(work, pair[i], k);
            position[k] += k < DOF_TURN ? change : clamp(change, -MOST_TURN, MOST_TURN);
            if (k >= DOF_JOINT)
                position[k] =
                    clamp(position[k], -end_stop(work, pair[i], k), end_stop(work, pair[i], k));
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
                push_apart(work, robot, &found);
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
    SSKIN_TRY(sweep(work, LOOSE_SWEEPS));

    /* An arm that is wedged would go to and fro for ever, and hardly move the bodies. */
    parting stiffened = *work;
    stiffened.stiff = true;
    return sweep(&stiffened, STIFF_SWEEPS);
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
    const double most = work->guessed ? MOST_CHANGE_WITH_GUESSES : MOST_CHANGE;
    double squares = 0;
    for (size_t i = 0; i < work->crowd.count; i++) {
        if (!(change_of(work, i, DOF_JOINT) <= most * work->crowd.value[ARENA_BODY_WIDTH]))
            return INFINITY;
        squares += pow(change_of(work, i, DOF_COUNT), 2);
    }
    return sskin_crowd_is_clear(&work->crowd) ? sqrt(squares / (double)work->crowd.count)
                                              : INFINITY;
}

/* Names the deepest overlap as measured. That of the bodies alone tells best what is wrong. */
static sskin_status refuse(parting *work) {
    pull(work, DOF_COUNT, 1);
    work->crowd.links = LINK_BODY + 1;
    SSKIN_TRY(sskin_crowd_check(&work->crowd));
    work->crowd.links = LINK_COUNT;
    SSKIN_TRY(sskin_crowd_check(&work->crowd));
    return SSKIN_FAIL(SSKIN_INVALID, "found no way to part the robots");
}

/* True if one robot's centre is in the very middle of another, which no roughness explains. */
static bool has_twins(const parting *work) {
    const sskin_stance *at = work->wanted;
    for (size_t i = 0; i < work->crowd.count; i++)
        for (size_t j = 0; j < i; j++)
            if (hypot(at[i][0] - at[j][0], at[i][1] - at[j][1]) <
                work->crowd.value[ARENA_BODY_WIDTH] / 2)
                return true;
    return false;
}

static void keep(const sskin_crowd *crowd, sskin_stance *best) {
    for (size_t i = 0; i < crowd->count; i++)
        memcpy(best[i], crowd->robots[i].position, sizeof *best);
}

/* Puts the first so many coordinates back exactly as measured, if a simulation can start so. */
static void prefer_measured(const parting *work, int coordinates, sskin_stance *best) {
    const sskin_crowd *crowd = &work->crowd;
    for (size_t i = 0; i < crowd->count; i++) {
        for (int k = 0; k < DOF_COUNT; k++) {
            const bool measured = k < coordinates && !isnan(work->wanted[i][k]);
            crowd->robots[i].position[k] = measured ? work->wanted[i][k] : best[i][k];
        }
        sskin_robot_pose(&crowd->robots[i], crowd->value);
    }
    if (sskin_crowd_is_clear(crowd))
        keep(crowd, best);
}

static sskin_status search(parting *work, sskin_stance *best) {
    const sskin_crowd *crowd = &work->crowd;
    for (size_t i = 0; i < crowd->count; i++) {
        sskin_robot_init(&crowd->robots[i], crowd->value);
        for (int k = DOF_TURN; k < DOF_COUNT; k++)
            work->guessed = work->guessed || isnan(work->wanted[i][k]);
    }
    pull(work, DOF_COUNT, 1);
    if (has_twins(work))
        return refuse(work);

    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_ARENA);
    const double small = work->guessed ? TOUCHING : SMALL_CHANGE;
    double least = INFINITY;
    for (int start = 0; start < (work->guessed ? STARTS_WITH_GUESSES : STARTS); start++) {
        SSKIN_TRY(settle(work));
        const double change = judge(work);
        if (change < least)
            keep(crowd, best);

        least = fmin(least, change);
        if (least <= small * crowd->value[ARENA_ARM_THICKNESS])
            break;
        pull(work, DOF_COUNT, 1);
        SSKIN_TRY(sskin_crowd_shake(crowd, work->wanted, &random));
    }
    if (!isfinite(least))
        return refuse(work);

    prefer_measured(work, DOF_JOINT, best);
    prefer_measured(work, DOF_COUNT, best);
    return SSKIN_OK;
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
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(sskin_arena_check_coordinates("poses", wanted[i], 2));

    const sskin_list *ends = &arena->lists[ARENA_WALLS];
    SSKIN_TEMPORARY(sskin_box, walls, ends->count);
    for (size_t i = 0; i < ends->count; i++) {
        const double *row = &ends->rows[4 * i];
        walls[i] = sskin_box_between((vec2){row[0], row[1]}, (vec2){row[2], row[3]},
                                     value[ARENA_WALL_THICKNESS] / 2);
    }

    SSKIN_TEMPORARY(sskin_robot, robots, count);
    const double room = value[ARENA_RING] != 0 ? arena_room(value) : INFINITY;
    parting work = {
        {value, robots, count, walls, ends->count, {centre[0], centre[1]}, room, LINK_COUNT},
        wanted,
        sskin_robot_span(value)};
    SSKIN_TRY(search(&work, found));
    return set_start(arena, ring, (const sskin_stance *)found, count);
}
