/* The shape of one robot: a rectangle with a thin rod on each of two pivots. */
#ifndef SSKIN_ARENA_ROBOT_H
#define SSKIN_ARENA_ROBOT_H

#include "arena/geometry.h"
#include "arena/handle.h"

enum { DOF_X, DOF_Y, DOF_TURN, DOF_JOINT, DOF_COUNT = DOF_JOINT + 2 };
enum { LINK_BODY, LINK_ARM, LINK_COUNT = LINK_ARM + 2 };

typedef struct {
    double position[DOF_COUNT];
    vec2 pivots[2];
    sskin_box links[LINK_COUNT];
} sskin_robot;

static inline vec2 robot_centre(const sskin_robot *robot) {
    return robot->links[LINK_BODY].centre;
}

/* From the body's centre toward the pivot of arm 0 or 1, given the body's axis. */
SSKIN_INLINE vec2 robot_outward(vec2 axis, int arm) {
    return arm == 0 ? axis : vec_scale(axis, -1);
}

/* The axis of each link. */
SSKIN_INLINE void robot_axes(double heading, double joint1, double joint2, vec2 axes[LINK_COUNT]) {
    axes[LINK_BODY] = vec_from_angle(heading);
    axes[LINK_ARM] = vec_turn(robot_outward(axes[LINK_BODY], 0), vec_from_angle(joint1));
    axes[LINK_ARM + 1] = vec_turn(robot_outward(axes[LINK_BODY], 1), vec_from_angle(joint2));
}

/* Lays the links along those axes. */
SSKIN_INLINE void robot_lay_links(sskin_robot *robot, vec2 centre, const vec2 axes[LINK_COUNT],
                                  double pivot_offset) {
    robot->links[LINK_BODY].centre = centre;
    robot->links[LINK_BODY].axis = axes[LINK_BODY];

#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        sskin_box *arm = &robot->links[LINK_ARM + i];
        const vec2 outward = robot_outward(axes[LINK_BODY], i);
        robot->pivots[i] = vec_add(centre, vec_scale(outward, pivot_offset));
        arm->axis = axes[LINK_ARM + i];
        arm->centre = vec_add(robot->pivots[i], vec_scale(arm->axis, arm->half_length));
    }
}

/* A straight robot at the origin, with the sizes among the arena's parameters. */
void sskin_robot_init(sskin_robot *robot, const double *value);

/* Brings the links up to date with the position. */
void sskin_robot_pose(sskin_robot *robot, const double *value);

/* The distance from `point` to the robot's furthest point. */
double sskin_robot_furthest(const sskin_robot *robot, vec2 point);

#endif
