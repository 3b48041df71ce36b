/* Where the robots start: as given, at random or on a grid, and never overlapping anything. The
 * work is done on the world's shapes, whose positions then go to its movers. */
#include "arena/crowd.h"
#include "arena/simulation.h"

#include "core/error.h"
#include "core/number.h"
#include "core/work.h"

/* A search for room gives up after this many moves, and this many more for each robot. */
enum { MOVES = 100000, MOVES_PER_ROBOT = 200, SEARCHES = 5 };

/* A search for arms that fit gives up after this many shakes. */
enum { SHAKES = 300 };

static size_t most_moves(const sskin_world *world) {
    return MOVES + MOVES_PER_ROBOT * world->robot_count;
}

static void put(const sskin_world *world, sskin_robot *robot, vec2 centre, double heading) {
    robot->position[DOF_X] = centre.x;
    robot->position[DOF_Y] = centre.y;
    robot->position[DOF_TURN] = heading;
    sskin_robot_pose(robot, world->value);
}

static void bend(const sskin_world *world, sskin_robot *robot, int joint, double angle) {
    robot->position[DOF_JOINT + joint] = angle;
    sskin_robot_pose(robot, world->value);
}

static void fold(const sskin_world *world, sskin_robot *robot) {
    bend(world, robot, 0, -M_PI / 2);
    bend(world, robot, 1, M_PI / 2);
}

static double random_angle(sskin_random *random) {
    return M_PI * (2 * sskin_random_uniform(random) - 1);
}

static vec2 random_in_disc(sskin_random *random, vec2 centre, double radius) {
    const double distance = radius * sqrt(sskin_random_uniform(random));
    return vec_add(centre, vec_scale(vec_from_angle(random_angle(random)), distance));
}

/* Side on to the ring, as far out as it goes, which is found by bisection. */
static void put_against_ring(const sskin_world *world, sskin_robot *robot, double direction) {
    const vec2 home = world_home(world), way = vec_from_angle(direction);
    double distance = 0;

    for (int halving = 1; halving <= 30; halving++) {
        const double further = distance + ldexp(world->room, -halving);
        put(world, robot, vec_add(home, vec_scale(way, further)), direction + M_PI / 2);
        if (sskin_robot_furthest(robot, home) < world->room)
            distance = further;
    }
    put(world, robot, vec_add(home, vec_scale(way, distance)), direction + M_PI / 2);
}

/* Tries a new place or a nearby one. A move that deepens the overlap is kept only now and then, as
 * in annealing, which frees robots that are wedged. */
static void try_move(sskin_world *world, sskin_robot *robot, double depth, sskin_random *random) {
    const double heading = robot->position[DOF_TURN];
    const vec2 centre = robot_centre(robot);

    if (sskin_random_uniform(random) < 0.5) {
        const vec2 anywhere = random_in_disc(random, world_home(world), world->room);
        put(world, robot, anywhere, heading + random_angle(random));
    } else {
        const double size = 0.1 * sskin_random_uniform(random);
        const vec2 nearby = random_in_disc(random, centre, size * world->span);
        put(world, robot, nearby, heading + size * random_angle(random));
    }

    /* Exponential, with a mean of about a tenth of an arm's thickness for the paper's robots. */
    const double allowance = -0.005 * world->span * log1p(-sskin_random_uniform(random));
    if (sskin_crowd_intrusion(world, robot, LINK_COUNT).sum > depth + allowance)
        put(world, robot, centre, heading);
}

static sskin_status no_room(const sskin_world *world, const char *advice) {
    return SSKIN_FAIL(SSKIN_INVALID,
                      "found no way to fit %zu robots in a ring_radius of %s m%s%s; %s",
                      world->robot_count, sskin_number(world->value[ARENA_RING_RADIUS]).text,
                      world->value[ARENA_CLEARANCE] > 0 ? " less its clearance" : "",
                      world->wall_count ? " and clear of the walls" : "", advice);
}

static sskin_status search_for_room(sskin_world *world, sskin_random *random, bool *found) {
    const size_t count = world->robot_count;
    for (size_t i = 0; i < count; i++) {
        const vec2 centre = random_in_disc(random, world_home(world), world->room);
        put(world, &world->shapes[i], centre, random_angle(random));
    }

    const bool pinned = world->has_ring && world->value[ARENA_INACTIVE] > 0;
    if (pinned)
        put_against_ring(world, &world->shapes[0], random_angle(random));

    size_t clear = 0; /* robots in a row */
    for (size_t move = 0; clear < count && move < most_moves(world); move++) {
        if (move % 64 == 63)
            SSKIN_TRY(sskin_progress(0));

        sskin_robot *robot = &world->shapes[move % count];
        const double depth = sskin_crowd_intrusion(world, robot, LINK_COUNT).sum;
        clear = depth > 0 ? 0 : clear + 1;
        if (depth > 0 && !(pinned && robot == world->shapes))
            try_move(world, robot, depth, random);
    }
    *found = clear == count;
    return SSKIN_OK;
}

/* If the robots do not fit in the shapes that they have, the active ones fold into Us. */
static sskin_status place_at_random(const sskin_world *world, sskin_random *random) {
    const double *value = world->value, radius = arena_room(value);
    const double area = value[ARENA_ROBOTS] * value[ARENA_BODY_LENGTH] * value[ARENA_BODY_WIDTH];
    sskin_world disc = *world; /* its edge counts as solid, even with no ring */
    disc.room = radius;

    for (int search = 0; search < SEARCHES && area < M_PI * radius * radius; search++) {
        bool found = false;
        SSKIN_TRY(search_for_room(&disc, random, &found));
        if (found)
            return SSKIN_OK;

        for (size_t i = (size_t)value[ARENA_INACTIVE]; i < world->robot_count; i++)
            fold(world, &world->shapes[i]);
    }
    return no_room(world, "use fewer robots or a larger ring_radius");
}

/* Place `index` of a spiral on the hexagonal lattice, in units of columns and rows. */
static vec2 grid_site(size_t index) {
    static const vec2 corners[7] = {{1, 0},     {0.5, 1},  {-0.5, 1}, {-1, 0},
                                    {-0.5, -1}, {0.5, -1}, {1, 0}};
    if (index == 0)
        return (vec2){0, 0};

    size_t shell = 1, rest = index - 1;
    for (; rest >= 6 * shell; shell++)
        rest -= 6 * shell;

    const size_t side = rest / shell, along = rest % shell;
    return vec_add(vec_scale(corners[side], (double)(shell - along)),
                   vec_scale(corners[side + 1], (double)along));
}

/* Each robot is a U, a little askew so that trials differ and no two edges are exactly parallel. */
static sskin_status place_on_grid(sskin_world *world, sskin_random *random) {
    const double *value = world->value, gap = value[ARENA_GRID_GAP];
    const double half_width = value[ARENA_BODY_WIDTH] / 2;
    const double column = gap + fmax(value[ARENA_BODY_LENGTH],
                                     2 * value[ARENA_PIVOT_OFFSET] + value[ARENA_ARM_THICKNESS]);
    const double row = gap + half_width + fmax(half_width, value[ARENA_ARM_REACH]);

    for (size_t i = 0; i < world->robot_count; i++) {
        const vec2 site = grid_site(i);
        const double askew = 0.1 * fmin(gap / world->span, 1) * random_angle(random);
        fold(world, &world->shapes[i]);
        put(world, &world->shapes[i],
            vec_add(world_home(world), (vec2){site.x * column, site.y * row}), askew);
    }

    for (size_t i = 0; i < world->robot_count; i++) {
        if (sskin_crowd_intrusion(world, &world->shapes[i], LINK_COUNT).sum == 0)
            continue;
        if (world->has_ring)
            return no_room(world, "start them at random, or use a larger ring_radius");
        return SSKIN_FAIL(SSKIN_INVALID, "robot%zu would start in a wall", i + 1);
    }
    return SSKIN_OK;
}

/* It begins from straight arms, and has random numbers of its own. So whether it succeeds does not
 * depend on the trial. */
static sskin_status find_room_for_arms(const sskin_world *world) {
    for (size_t i = 0; i < 2 * world->robot_count; i++)
        bend(world, &world->shapes[i / 2], (int)(i % 2), 0);

    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_ARENA);
    for (int shake = 0; shake < SHAKES && !sskin_crowd_is_clear(world, LINK_COUNT); shake++)
        SSKIN_TRY(sskin_crowd_shake(world, NULL, &random));
    return SSKIN_OK;
}

static sskin_status place_as_given(sskin_world *world, const sskin_arena *arena) {
    const double *poses = arena->lists[ARENA_POSES].rows, *joints = arena->lists[ARENA_JOINTS].rows;
    for (size_t i = 0; i < world->robot_count; i++) {
        for (int joint = 0; joints != NULL && joint < 2; joint++)
            bend(world, &world->shapes[i], joint, joints[2 * i + (size_t)joint]);
        put(world, &world->shapes[i], (vec2){poses[3 * i], poses[3 * i + 1]}, poses[3 * i + 2]);
    }

    /* No arm can mend an overlap of bodies, so that is told first, and at once. */
    SSKIN_TRY(sskin_crowd_check(world, LINK_BODY + 1));

    if (joints == NULL && !sskin_crowd_is_clear(world, LINK_COUNT))
        SSKIN_TRY(find_room_for_arms(world));
    return sskin_crowd_check(world, LINK_COUNT);
}

static sskin_status place_ring(sskin_world *world, const sskin_arena *arena) {
    const double *pose = arena->lists[ARENA_RING_POSE].rows;
    if (pose != NULL)
        put(world, &world->shapes[world_ring(world)], (vec2){pose[0], pose[1]}, pose[2]);

    const double outer = arena_outer_radius(world->value);
    const double allowed = pose ? GIVEN_OVERLAP * world->value[ARENA_ARM_THICKNESS] : 0;
    for (size_t i = 0; world->has_ring && i < world->wall_count; i++) {
        const sskin_box *wall = &world->walls[i];
        if (vec_length(box_beyond(wall, world_home(world))) < outer + wall->radius - allowed)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "wall %zu (from 0) is in the way of the ring, which starts at %s "
                              "with an outer radius of %s m",
                              i, pose ? "its ring_pose" : "the origin",
                              sskin_number(round(outer * 1e6) / 1e6).text);
    }
    return SSKIN_OK;
}

sskin_status sskin_world_place(sskin_world *world, const sskin_arena *arena, sskin_random *random) {
    SSKIN_TRY(place_ring(world, arena));
    if (arena->lists[ARENA_POSES].count > 0)
        SSKIN_TRY(place_as_given(world, arena));
    else if (world->value[ARENA_START] == SSKIN_START_GRID)
        SSKIN_TRY(place_on_grid(world, random));
    else
        SSKIN_TRY(place_at_random(world, random));

    /* All is at rest, and a servo with no aim of its own has been aiming at where it is. */
    for (size_t i = 0; i < world_body_count(world); i++) {
        const double *position = world->shapes[i].position;
        for (int k = 0; k < DOF_COUNT; k++)
            MOVER(world, i, position[k]) = position[k];
        for (int joint = 0; joint < 2; joint++)
            if (isnan(MOVER(world, i, aim[joint])))
                MOVER(world, i, aim[joint]) = position[DOF_JOINT + joint];
    }
    sskin_world_pose(world);
    return SSKIN_OK;
}
