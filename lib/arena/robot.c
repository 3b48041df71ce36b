#include "arena/robot.h"

void sskin_robot_init(sskin_robot *robot, const double *value) {
    const double radius = value[ARENA_ARM_THICKNESS] / 2;
    const sskin_box body = {.half_length = value[ARENA_BODY_LENGTH] / 2 - radius,
                            .half_width = value[ARENA_BODY_WIDTH] / 2 - radius,
                            .radius = radius};
    const sskin_box arm = {.half_length = (value[ARENA_ARM_REACH] - radius) / 2, .radius = radius};

    *robot = (sskin_robot){.links = {body, arm, arm}};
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

double sskin_robot_span(const double *value) {
    return fmax(value[ARENA_PIVOT_OFFSET] + value[ARENA_ARM_REACH],
                hypot(value[ARENA_BODY_LENGTH], value[ARENA_BODY_WIDTH]) / 2);
}
