#include "arena/crowd.h"

#include "core/error.h"
#include "core/number.h"
#include "core/work.h"

#include <stdio.h>

/* After a shake, each angle has this many tries to find a better place. */
enum { TRIES_PER_SHAKE = 30 };

/* An arm that is pushed goes past its servo's range of pi/2, so the search may too. */
#define MOST_BEND 2.0

/* Against `box` of `other`; either may be NULL, as in an intrusion. */
static void add_box(const sskin_world *world, int links, const sskin_box *box, sskin_robot *other,
                    sskin_intrusion *found) {
    for (const sskin_box *link = found->robot->links; link < found->robot->links + links; link++) {
        if (box != NULL) {
            const vec2 apart = box_beyond(box, link->centre);
            const double reach = link->half_length + link->half_width + link->radius + box->radius;
            if (vec_dot(apart, apart) >= reach * reach)
                continue;
        }

        const double depth = crowd_depth(world, link, box);
        found->sum += larger(depth, 0);
        if (depth > found->deepest)
            *found = (sskin_intrusion){found->robot, found->sum, depth, link, box, other};
    }
}

sskin_intrusion sskin_crowd_intrusion(const sskin_world *world, sskin_robot *robot, int links) {
    sskin_intrusion found = {robot};
    add_box(world, links, NULL, NULL, &found);

    for (sskin_robot *other = world->shapes; other < world->shapes + world->robot_count; other++) {
        const vec2 apart = vec_sub(robot_centre(other), robot_centre(robot));
        if (other == robot || vec_dot(apart, apart) > 4 * world->span * world->span)
            continue;
        for (int link = 0; link < links; link++)
            add_box(world, links, &other->links[link], other, &found);
    }

    for (size_t i = 0; i < world->wall_count; i++)
        add_box(world, links, &world->walls[i], NULL, &found);
    return found;
}

static sskin_intrusion deepest_intrusion(const sskin_world *world, int links) {
    sskin_intrusion deepest = {0};
    for (size_t i = 0; i < world->robot_count; i++) {
        const sskin_intrusion found = sskin_crowd_intrusion(world, &world->shapes[i], links);
        if (found.deepest > deepest.deepest)
            deepest = found;
    }
    return deepest;
}

bool sskin_crowd_is_clear(const sskin_world *world, int links) {
    const double allowed = GIVEN_OVERLAP * world->value[ARENA_ARM_THICKNESS];
    return deepest_intrusion(world, links).deepest <= allowed;
}

sskin_status sskin_crowd_check(const sskin_world *world, int links) {
    if (sskin_crowd_is_clear(world, links))
        return SSKIN_OK;

    const sskin_intrusion found = deepest_intrusion(world, links);
    char what[64];
    if (found.other != NULL)
        snprintf(what, sizeof what, "robot%td", found.other - world->shapes + 1);
    else if (found.box != NULL)
        snprintf(what, sizeof what, "wall %td (from 0)", found.box - world->walls);
    else
        snprintf(what, sizeof what, "the ring%s",
                 world->value[ARENA_CLEARANCE] > 0 ? ", with its clearance," : "");

    return SSKIN_FAIL(SSKIN_INVALID,
                      "robot%td and %s overlap by %s m at the start; poses are in m and rad, and "
                      "must leave room for each robot%s",
                      found.robot - world->shapes + 1, what,
                      sskin_number(round(found.deepest * 1e6) / 1e6).text,
                      world->has_ring ? " inside the ring" : "");
}

/* Tries a new angle or a nearby one. It is kept if it lessens the overlap, or if it is `forced`. */
static void try_turn(const sskin_world *world, sskin_robot *robot, int angle, bool forced,
                     sskin_random *random) {
    const double before = sskin_crowd_intrusion(world, robot, LINK_COUNT).sum;
    const double old = robot->position[angle];
    if (before == 0)
        return;

    double tried = M_PI * (sskin_random_uniform(random) - 0.5);
    if (sskin_random_uniform(random) < 0.5)
        tried = old + 0.1 * sskin_random_uniform(random) * tried;
    robot->position[angle] = clamp(tried, -MOST_BEND, MOST_BEND);
    sskin_robot_pose(robot, world->value);
    if (forced || sskin_crowd_intrusion(world, robot, LINK_COUNT).sum < before)
        return;

    robot->position[angle] = old;
    sskin_robot_pose(robot, world->value);
}

sskin_status sskin_crowd_shake(const sskin_world *world, const sskin_stance *stances,
                               sskin_random *random) {
    for (int round = 0; round <= TRIES_PER_SHAKE; round++) {
        SSKIN_TRY(sskin_progress(0));
        for (size_t i = 0; i < world->robot_count; i++) {
            const bool turns = stances != NULL && isnan(stances[i][DOF_TURN]);
            for (int angle = turns ? DOF_TURN : DOF_JOINT; angle < DOF_COUNT; angle++)
                try_turn(world, &world->shapes[i], angle, round == 0, random);
        }
    }
    return SSKIN_OK;
}
