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
static void add_box(const sskin_crowd *crowd, const sskin_robot *robot, const sskin_box *box,
                    sskin_robot *other, sskin_intrusion *found) {
    for (const sskin_box *link = robot->links; link < robot->links + crowd->links; link++) {
        if (box != NULL) {
            const vec2 apart = box_beyond(box, link->centre);
            const double reach = link->half_length + link->half_width + link->radius + box->radius;
            if (vec_dot(apart, apart) >= reach * reach)
                continue;
        }

        const double depth = crowd_depth(crowd, link, box);
        found->sum += larger(depth, 0);
        if (depth > found->deepest)
            *found = (sskin_intrusion){found->sum, depth, link, box, other};
    }
}

sskin_intrusion sskin_crowd_intrusion(const sskin_crowd *crowd, const sskin_robot *robot) {
    const double span = sskin_robot_span(crowd->value);
    sskin_intrusion found = {0};
    add_box(crowd, robot, NULL, NULL, &found);

    for (sskin_robot *other = crowd->robots; other < crowd->robots + crowd->count; other++) {
        const vec2 apart = vec_sub(robot_centre(other), robot_centre(robot));
        if (other == robot || vec_dot(apart, apart) > 4 * span * span)
            continue;
        for (int link = 0; link < crowd->links; link++)
            add_box(crowd, robot, &other->links[link], other, &found);
    }

    for (size_t i = 0; i < crowd->wall_count; i++)
        add_box(crowd, robot, &crowd->walls[i], NULL, &found);
    return found;
}

static sskin_intrusion deepest_intrusion(const sskin_crowd *crowd, size_t *robot) {
    sskin_intrusion deepest = {0};
    for (size_t i = 0; i < crowd->count; i++) {
        const sskin_intrusion found = sskin_crowd_intrusion(crowd, &crowd->robots[i]);
        if (found.deepest > deepest.deepest) {
            deepest = found;
            *robot = i;
        }
    }
    return deepest;
}

bool sskin_crowd_is_clear(const sskin_crowd *crowd) {
    size_t robot = 0;
    return deepest_intrusion(crowd, &robot).deepest <=
           GIVEN_OVERLAP * crowd->value[ARENA_ARM_THICKNESS];
}

sskin_status sskin_crowd_check(const sskin_crowd *crowd) {
    if (sskin_crowd_is_clear(crowd))
        return SSKIN_OK;

    size_t robot = 0;
    const sskin_intrusion found = deepest_intrusion(crowd, &robot);
    char what[64];
    if (found.other != NULL)
        snprintf(what, sizeof what, "robot%td", found.other - crowd->robots + 1);
    else if (found.box != NULL)
        snprintf(what, sizeof what, "wall %td (from 0)", found.box - crowd->walls);
    else
        snprintf(what, sizeof what, "the ring%s",
                 crowd->value[ARENA_CLEARANCE] > 0 ? ", with its clearance," : "");

    return SSKIN_FAIL(SSKIN_INVALID,
                      "robot%zu and %s overlap by %s m at the start; poses are in m and rad, and "
                      "must leave room for each robot%s",
                      robot + 1, what, sskin_number(round(found.deepest * 1e6) / 1e6).text,
                      isfinite(crowd->room) ? " inside the ring" : "");
}

/* Tries a new angle or a nearby one. It is kept if it lessens the overlap, or if it is `forced`. */
static void try_turn(const sskin_crowd *crowd, sskin_robot *robot, int angle, bool forced,
                     sskin_random *random) {
    const double before = sskin_crowd_intrusion(crowd, robot).sum, old = robot->position[angle];
    if (before == 0)
        return;

    double tried = M_PI * (sskin_random_uniform(random) - 0.5);
    if (sskin_random_uniform(random) < 0.5)
        tried = old + 0.1 * sskin_random_uniform(random) * tried;
    robot->position[angle] = clamp(tried, -MOST_BEND, MOST_BEND);
    sskin_robot_pose(robot, crowd->value);
    if (forced || sskin_crowd_intrusion(crowd, robot).sum < before)
        return;

    robot->position[angle] = old;
    sskin_robot_pose(robot, crowd->value);
}

sskin_status sskin_crowd_shake(const sskin_crowd *crowd, const sskin_stance *stances,
                               sskin_random *random) {
    for (int round = 0; round <= TRIES_PER_SHAKE; round++) {
        SSKIN_TRY(sskin_progress(0));
        for (size_t i = 0; i < crowd->count; i++) {
            const bool turns = stances != NULL && isnan(stances[i][DOF_TURN]);
            for (int angle = turns ? DOF_TURN : DOF_JOINT; angle < DOF_COUNT; angle++)
                try_turn(crowd, &crowd->robots[i], angle, round == 0, random);
        }
    }
    return SSKIN_OK;
}
