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
    const sskin_world *world;
    const sskin_stance *wanted;
    bool stiff;   /* every angle counts as a known heading does */
    bool guessed; /* some angle is not known */
} parting;

/* The length that a unit of one coordinate counts as. */
static double lever(const parting *work, const sskin_robot *robot, int k) {
    const double *wanted = work->wanted[robot - work->world->shapes];
    if (k < DOF_TURN)
        return isnan(wanted[DOF_TURN]) ? UNKNOWN_MARKER_SHARE : 1;
    if (work->stiff)
        return HEADING_LEVER * work->world->span;
    if (isnan(wanted[k]))
        return UNKNOWN_LEVER * work->world->span;
    return (k == DOF_TURN ? HEADING_LEVER : JOINT_LEVER) * work->world->span;
}

/* How far an arm may turn either way, rad. */
static double end_stop(const parting *work, const sskin_robot *robot, int k) {
    return fmax(M_PI / 2, fabs(work->wanted[robot - work->world->shapes][k]));
}

/* Of an overlap, by one coordinate's counted length. It is 0 if an end stop is in the way. */
static double slope(const parting *work, sskin_robot *robot, int k, const sskin_intrusion *found) {
    const double nudge = 1e-7 * work->world->span, at = robot->position[k];
    const sskin_robot before = *robot;
    double rise = 0;
    for (int side = -1; side <= 1; side += 2) {
        robot->position[k] = at + side * nudge / lever(work, robot, k);
        sskin_robot_pose(robot, work->world->value);
        rise += side * crowd_depth(work->world, found->link, found->box) / 2;
    }
    *robot = before;

    const bool stopped = k >= DOF_JOINT && fabs(at) >= end_stop(work, robot, k) && rise * at < 0;
    return stopped ? 0 : rise / nudge;
}

/* Removes one overlap, to first order. */
static void push_apart(const parting *work, const sskin_intrusion *found) {
    sskin_robot *pair[2] = {found->robot, found->other};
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
        sskin_robot_pose(pair[i], work->world->value);
    }
}

static sskin_status sweep(const parting *work, int most) {
    const sskin_world *world = work->world;
    bool pushed = true;

    for (int done = 0; done < most && pushed; done++) {
        SSKIN_TRY(sskin_progress(0));
        pushed = false;
        for (size_t i = 0; i < world->robot_count; i++) {
            const sskin_intrusion found =
                sskin_crowd_intrusion(world, &world->shapes[i], LINK_COUNT);
            if (found.deepest > TOUCHING * world->value[ARENA_ARM_THICKNESS]) {
                push_apart(work, &found);
                pushed = true;
            }
        }
    }
    return SSKIN_OK;
}

/* Moves the first so many coordinates of each robot that share of the way back. */
static void pull(const parting *work, int coordinates, double share) {
    for (size_t i = 0; i < work->world->robot_count; i++) {
        sskin_robot *robot = &work->world->shapes[i];
        for (int k = 0; k < coordinates; k++)
            if (!isnan(work->wanted[i][k]))
                robot->position[k] += share * (work->wanted[i][k] - robot->position[k]);
        sskin_robot_pose(robot, work->world->value);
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
    const sskin_robot *robot = &work->world->shapes[i];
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
    for (size_t i = 0; i < work->world->robot_count; i++) {
        if (!(change_of(work, i, DOF_JOINT) <= most * work->world->value[ARENA_BODY_WIDTH]))
            return INFINITY;
        squares += pow(change_of(work, i, DOF_COUNT), 2);
    }
    const double change = sqrt(squares / (double)work->world->robot_count);
    return sskin_crowd_is_clear(work->world, LINK_COUNT) ? change : INFINITY;
}

/* Names the deepest overlap as measured. That of the bodies alone tells best what is wrong. */
static sskin_status refuse(const parting *work) {
    pull(work, DOF_COUNT, 1);
    SSKIN_TRY(sskin_crowd_check(work->world, LINK_BODY + 1));
    SSKIN_TRY(sskin_crowd_check(work->world, LINK_COUNT));
    return SSKIN_FAIL(SSKIN_INVALID, "found no way to part the robots");
}

/* True if one robot's centre is in the very middle of another, which no roughness explains. */
static bool has_twins(const parting *work) {
    const sskin_stance *at = work->wanted;
    for (size_t i = 0; i < work->world->robot_count; i++)
        for (size_t j = 0; j < i; j++)
            if (hypot(at[i][0] - at[j][0], at[i][1] - at[j][1]) <
                work->world->value[ARENA_BODY_WIDTH] / 2)
                return true;
    return false;
}

static void keep(const sskin_world *world, sskin_stance *best) {
    for (size_t i = 0; i < world->robot_count; i++)
        memcpy(best[i], world->shapes[i].position, sizeof *best);
}

/* Puts the first so many coordinates back exactly as measured, if a simulation can start so. */
static void prefer_measured(const parting *work, int coordinates, sskin_stance *best) {
    const sskin_world *world = work->world;
    for (size_t i = 0; i < world->robot_count; i++) {
        for (int k = 0; k < DOF_COUNT; k++) {
            const bool measured = k < coordinates && !isnan(work->wanted[i][k]);
            world->shapes[i].position[k] = measured ? work->wanted[i][k] : best[i][k];
        }
        sskin_robot_pose(&world->shapes[i], world->value);
    }
    if (sskin_crowd_is_clear(world, LINK_COUNT))
        keep(world, best);
}

static sskin_status search(parting *work, sskin_stance *best) {
    const sskin_world *world = work->world;
    for (size_t i = 0; i < world->robot_count; i++)
        for (int k = DOF_TURN; k < DOF_COUNT; k++)
            work->guessed = work->guessed || isnan(work->wanted[i][k]);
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
            keep(world, best);

        least = fmin(least, change);
        if (least <= small * world->value[ARENA_ARM_THICKNESS])
            break;
        pull(work, DOF_COUNT, 1);
        SSKIN_TRY(sskin_crowd_shake(world, work->wanted, &random));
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
    const double *centre = ring ? ring : sskin_arena_ring_centre(arena);
    SSKIN_TRY(sskin_arena_check_coordinates("ring_pose", centre, 2));
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(sskin_arena_check_coordinates("poses", wanted[i], 2));

    SSKIN_RELEASED_BY(sskin_world_release) sskin_world world = {0};
    SSKIN_TRY(sskin_world_init(&world, arena, count));
    world.shapes[world_ring(&world)].links[LINK_BODY].centre = (vec2){centre[0], centre[1]};

    parting work = {&world, wanted};
    SSKIN_TRY(search(&work, found));
    return set_start(arena, ring, (const sskin_stance *)found, count);
}
