#include "arena/robot.h"

#include <string.h>

static sskin_robot unposed(const double *value) {
    const double radius = value[ARENA_ARM_THICKNESS] / 2;
    const sskin_box body = {.half_length = value[ARENA_BODY_LENGTH] / 2 - radius,
                            .half_width = value[ARENA_BODY_WIDTH] / 2 - radius,
                            .radius = radius};
    const sskin_box arm = {.half_length = (value[ARENA_ARM_REACH] - radius) / 2, .radius = radius};

    return (sskin_robot){.links = {body, arm, arm}};
}

void sskin_robot_init(sskin_robot *robot, const double *value) {
    *robot = unposed(value);
    sskin_robot_pose(robot, value);
}

void sskin_robot_pose(sskin_robot *robot, const double *value) {
    const double *position = robot->position;
    vec2 axes[LINK_COUNT];
    robot_axes(position[DOF_TURN], position[DOF_JOINT], position[DOF_JOINT + 1], axes);
    robot_lay_links(robot, (vec2){position[DOF_X], position[DOF_Y]}, axes,
                    value[ARENA_PIVOT_OFFSET]);
}

double sskin_robot_furthest(const sskin_robot *robot, vec2 point) {
    double furthest = 0;
    for (int link = 0; link < LINK_COUNT; link++)
        furthest = larger(furthest, sskin_box_furthest(&robot->links[link], point));
    return furthest;
}

sskin_extent sskin_arena_extent(const sskin_arena *arena, const double pose[3],
                                const double joints[2]) {
    if (isnan(pose[0] + pose[2] + joints[0] + joints[1]))
        return (sskin_extent){NAN, NAN};

    sskin_robot robot = unposed(arena->value);
    memcpy(robot.position, pose, DOF_JOINT * sizeof *pose);
    memcpy(&robot.position[DOF_JOINT], joints, 2 * sizeof *joints);
    sskin_robot_pose(&robot, arena->value);

    vec2 tips[2];
    for (int i = 0; i < 2; i++)
        tips[i] = vec_add(robot.pivots[i],
                          vec_scale(robot.links[LINK_ARM + i].axis, arena->value[ARENA_ARM_REACH]));

    const double angle = atan2(fabs(vec_cross(tips[0], tips[1])), vec_dot(tips[0], tips[1]));
    return (sskin_extent){sskin_robot_furthest(&robot, (vec2){0, 0}), angle / 2};
}
