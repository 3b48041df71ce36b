/* The motion of each mover by itself: its inertia, its servos' commands, and its travel.
 *
 * With v the body's three speeds and q those of the joints, the mass matrix is [A, d C'; d C, d I],
 * where d is the inertia of an arm and its servo. An arm's swing is p = q + C v. Then twice the
 * kinetic energy is v' S v + d p' p, with S = A - d C' C. So only the 3 x 3 matrix S needs an
 * inverse, and a push on one arm leaves the swing of the other as it was.
 *
 * What passes from step to step is momentum, by Hamilton's equations: S v + d C' p for the body,
 * and d p for the arms. So a robot that nothing pushes keeps its momentum exactly. */
#include "arena/world.h"

SSKIN_INLINE void find_axes(sskin_group *g) {
    for (int lane = 0; lane < LANES; lane++) {
        vec2 axes[LINK_COUNT];
        robot_axes(g->position[DOF_TURN][lane], g->position[DOF_JOINT][lane],
                   g->position[DOF_JOINT + 1][lane], axes);
#pragma GCC unroll 3
        for (int link = 0; link < LINK_COUNT; link++) {
            g->axis[link][0][lane] = axes[link].x;
            g->axis[link][1][lane] = axes[link].y;
        }
    }
}

SSKIN_INLINE void pose(sskin_world *world) {
    for (size_t i = 0; i < world->group_count; i++)
        find_axes(&world->groups[i]);

    const double pivot_offset = world->value[ARENA_PIVOT_OFFSET];
    for (size_t i = 0; i < world_body_count(world); i++) {
        const vec2 centre = {MOVER(world, i, position[DOF_X]), MOVER(world, i, position[DOF_Y])};
        vec2 axes[LINK_COUNT];
#pragma GCC unroll 3
        for (int link = 0; link < LINK_COUNT; link++)
            axes[link] = (vec2){MOVER(world, i, axis[link][0]), MOVER(world, i, axis[link][1])};
        robot_lay_links(&world->shapes[i], centre, axes, pivot_offset);
    }
}

void sskin_world_pose(sskin_world *world) {
    pose(world);
    world->travel = INFINITY;
}

/* A servo aims at a running mean of its target. Without that, its limit on speed would make it deaf
 * to how far off a fast command is on either side. It asks for a speed in proportion to its error.
 * Only a rise of that speed is ramped: a ramp on braking would carry it past its aim, and back. */
SSKIN_INLINE void command_servos(sskin_group *g, const double *value, double step) {
    const real top = (real)value[ARENA_SERVO_SPEED], gain = (real)value[ARENA_SERVO_GAIN];
    const real rise = (real)(value[ARENA_SERVO_RAMP] * step);
    const double kept = value[ARENA_SERVO_SMOOTHING] / (value[ARENA_SERVO_SMOOTHING] + step);

    for (int i = 0; i < 2; i++)
        for (int lane = 0; lane < LANES; lane++) {
            const double lag = kept * (g->aim[i][lane] - g->target[i][lane]);
            const double aim = g->target[i][lane] + (fabs(lag) < NEGLIGIBLE ? 0 : lag);
            const real error = unless_negligible((real)(aim - g->position[DOF_JOINT + i][lane]));
            const real wanted = real_clamp(gain * error, -top, top);

            const real forward = real_larger(g->command[i][lane], 0) + rise;
            const real backward = real_larger(-g->command[i][lane], 0) + rise;
            g->command[i][lane] = real_clamp(wanted, -backward, forward);
            g->aim[i][lane] = aim;
        }
}

/* The symmetric matrix S, and the product S v. */
typedef struct {
    real xx, xy, yy, xt, yt, tt;
    real momentum[3];
} body_terms;

typedef struct {
    real pivot_offset, half_reach, mobility, step;
} arm_constants;

/* Adds an arm's share of the terms, and sets its coupling and its swing. */
SSKIN_INLINE void add_arm(sskin_group *g, int lane, int i, arm_constants arm, body_terms *body) {
    /* From the body's centre to the pivot, and on to the arm's centre of mass. */
    const real offset = i == 0 ? arm.pivot_offset : -arm.pivot_offset;
    const real pivot_x = offset * (real)g->axis[LINK_BODY][0][lane];
    const real pivot_y = offset * (real)g->axis[LINK_BODY][1][lane];
    const real half_x = arm.half_reach * (real)g->axis[LINK_ARM + i][0][lane];
    const real half_y = arm.half_reach * (real)g->axis[LINK_ARM + i][1][lane];

    /* The swing changes as the kinetic energy does with the joint's angle. */
    const real mass = g->arm_mass[lane];
    const real turn = g->velocity[DOF_TURN][lane], spin = turn + g->velocity[DOF_JOINT + i][lane];
    const real outward = (g->velocity[DOF_X][lane] - turn * pivot_y) * half_x +
                         (g->velocity[DOF_Y][lane] + turn * pivot_x) * half_y;
    const real momentum = g->momentum[DOF_JOINT + i][lane] - arm.step * mass * spin * outward;
    g->state[DOF_JOINT + i][lane] = g->coasting[DOF_JOINT + i][lane] = momentum * arm.mobility;

    /* The masses are taken where they will be in the middle of the step. */
    const real turned = turn * (arm.step / 2), spun = spin * (arm.step / 2);
    const real mid_x = half_x - spun * half_y, mid_y = half_y + spun * half_x;
    const real x = (pivot_x - turned * pivot_y) + mid_x, y = (pivot_y + turned * pivot_x) + mid_y;

    /* Its row of d C, and of C. A rod's own inertia is m half_reach^2 / 3. */
    const real own = mass * (arm.half_reach * arm.half_reach / 3);
    const real b[3] = {-mass * mid_y, mass * mid_x, own + mass * (x * mid_x + y * mid_y)};
    const real c[3] = {b[0] * arm.mobility, b[1] * arm.mobility, b[2] * arm.mobility};
    body->xx -= b[0] * c[0];
    body->xy -= b[0] * c[1];
    body->yy -= b[1] * c[1];
    body->xt -= b[0] * c[2] + mass * y;
    body->yt -= b[1] * c[2] - mass * x;
    body->tt -= b[2] * c[2] - own - mass * (x * x + y * y);

#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        g->coupling[i][k][lane] = c[k];
        body->momentum[k] -= c[k] * momentum;
    }
}

/* By cofactors. */
SSKIN_INLINE void invert_mass(sskin_group *g, int lane, const body_terms *s) {
    const real xx = s->yy * s->tt - s->yt * s->yt, xy = s->xt * s->yt - s->xy * s->tt;
    const real xt = s->xy * s->yt - s->xt * s->yy, yy = s->xx * s->tt - s->xt * s->xt;
    const real yt = s->xy * s->xt - s->xx * s->yt, tt = s->xx * s->yy - s->xy * s->xy;
    const real scale = g->mobile[lane] / (s->xx * xx + s->xy * xy + s->xt * xt);

    g->inverse_mass[0][0][lane] = scale * xx;
    g->inverse_mass[1][1][lane] = scale * yy;
    g->inverse_mass[2][2][lane] = scale * tt;
    g->inverse_mass[0][1][lane] = g->inverse_mass[1][0][lane] = scale * xy;
    g->inverse_mass[0][2][lane] = g->inverse_mass[2][0][lane] = scale * xt;
    g->inverse_mass[1][2][lane] = g->inverse_mass[2][1][lane] = scale * yt;
}

SSKIN_INLINE void apply_inertia(sskin_group *g, arm_constants arm) {
    for (int lane = 0; lane < LANES; lane++) {
        body_terms body = {.xx = g->mass[lane], .yy = g->mass[lane], .tt = g->body_inertia[lane]};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            body.momentum[k] = g->momentum[k][lane];

        add_arm(g, lane, 0, arm, &body);
        add_arm(g, lane, 1, arm, &body);
        invert_mass(g, lane, &body);

        const real matrix[3][3] = {
            {body.xx, body.xy, body.xt}, {body.xy, body.yy, body.yt}, {body.xt, body.yt, body.tt}};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            g->state[k][lane] = g->inverse_mass[k][0][lane] * body.momentum[0] +
                                g->inverse_mass[k][1][lane] * body.momentum[1] +
                                g->inverse_mass[k][2][lane] * body.momentum[2];
            g->coasting[k][lane] = g->state[k][lane];
#pragma GCC unroll 3
            for (int j = 0; j < 3; j++)
                g->body_mass[k][j][lane] = matrix[k][j];
        }
    }
}

/* Adds the impulses of a step to the body's momentum, from how they have changed the velocities.
 * To find it from the velocities themselves would pile up their rounding, step after step. */
SSKIN_INLINE void keep_momentum(sskin_group *g, real swing_inertia, real step) {
    for (int lane = 0; lane < LANES; lane++) {
        real change[DOF_COUNT], momentum[DOF_COUNT];
#pragma GCC unroll 5
        for (int k = 0; k < DOF_COUNT; k++) {
            change[k] = g->state[k][lane] - g->coasting[k][lane];
            momentum[k] = swing_inertia * g->state[k][lane];
        }

#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const real of_arms = g->coupling[0][k][lane] * change[DOF_JOINT] +
                                 g->coupling[1][k][lane] * change[DOF_JOINT + 1];
            const real of_body = g->body_mass[k][0][lane] * change[0] +
                                 g->body_mass[k][1][lane] * change[1] +
                                 g->body_mass[k][2][lane] * change[2];
            momentum[k] = g->momentum[k][lane] + (swing_inertia * of_arms + of_body);
        }

        /* The angular momentum is about the body's centre, which moves. */
        momentum[DOF_TURN] += step * (momentum[DOF_X] * g->state[DOF_Y][lane] -
                                      momentum[DOF_Y] * g->state[DOF_X][lane]);
#pragma GCC unroll 5
        for (int k = 0; k < DOF_COUNT; k++)
            g->momentum[k][lane] = unless_negligible(momentum[k]);
    }
}

/* Returns the longest. */
SSKIN_INLINE real find_strides(sskin_group *g, real span, real reach, real step) {
    for (int lane = 0; lane < LANES; lane++) {
        const real x = g->velocity[DOF_X][lane], y = g->velocity[DOF_Y][lane];
        const real turn = fabs(g->velocity[DOF_TURN][lane]);
        const real joint =
            real_larger(fabs(g->velocity[DOF_JOINT][lane]), fabs(g->velocity[DOF_JOINT + 1][lane]));
        g->stride[lane] = step * (sqrt(x * x + y * y) + span * turn + reach * joint);
    }

    real longest = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        longest = real_larger(longest, g->stride[lane]);
    return longest;
}

SSKIN_INLINE arm_constants arm_for_step(const sskin_world *world, double step) {
    return (arm_constants){.pivot_offset = (real)world->value[ARENA_PIVOT_OFFSET],
                           .half_reach = (real)(world->value[ARENA_ARM_REACH] / 2),
                           .mobility = (real)(1 / world->swing_inertia),
                           .step = (real)step};
}

/* As if a step of no length had brought everything from rest to its velocity. */
void sskin_world_find_momentum(sskin_world *world) {
    for (sskin_group *g = world->groups; g < world->groups + world->group_count; g++) {
        memset(g->momentum, 0, sizeof g->momentum);
        apply_inertia(g, arm_for_step(world, 0));

        memcpy(g->state, g->velocity, DOF_JOINT * sizeof *g->state);
        for (int lane = 0; lane < LANES; lane++)
            for (int i = 0; i < 2; i++)
                g->state[DOF_JOINT + i][lane] =
                    g->velocity[DOF_JOINT + i][lane] - joint_speed(g, lane, i);
        keep_momentum(g, (real)world->swing_inertia, 0);
    }
}

SSKIN_INLINE void prepare(sskin_world *world) {
    const arm_constants arm = arm_for_step(world, world->step);
    real longest = 0;
    for (sskin_group *g = world->groups; g < world->groups + world->group_count; g++) {
        command_servos(g, world->value, world->step);
        apply_inertia(g, arm);
        longest =
            real_larger(longest, find_strides(g, (real)world->span, 2 * arm.half_reach, arm.step));
    }

    world->longest_stride = longest;
    world->travel += longest;
}

WORLD_STAGE(sskin_world_prepare, prepare)

SSKIN_INLINE void travel(sskin_group *g, double step) {
    for (int lane = 0; lane < LANES; lane++) {
#pragma GCC unroll 5
        for (int k = 0; k < DOF_COUNT; k++) {
            const real speed =
                k < DOF_JOINT ? g->state[k][lane] : joint_speed(g, lane, k - DOF_JOINT);
            g->velocity[k][lane] = unless_negligible(speed);
            g->position[k][lane] += step * g->velocity[k][lane];
        }

#pragma GCC unroll 5
        for (int k = STATE_FLOOR; k < STATE_SIZE; k++)
            g->state[k][lane] = unless_negligible(g->state[k][lane]);
    }
}

/* A servo is stalled if it gives its all, and yet turns at under this share of its free speed. */
#define STALLED_SPEED 0.1F

SSKIN_INLINE void count_stalls(sskin_group *g, real top_speed) {
    for (int i = 0; i < 2; i++)
        for (int lane = 0; lane < LANES; lane++) {
            const bool slow = fabs(g->velocity[DOF_JOINT + i][lane]) < STALLED_SPEED * top_speed;
            const bool heavy =
                fabs(g->state[STATE_SERVO + i][lane]) > (1 - STALLED_SPEED) * g->stall[lane];
            g->stalled[lane] += slow & heavy;
        }
}

SSKIN_INLINE void move(sskin_world *world) {
    for (size_t i = 0; i < world->group_count; i++) {
        keep_momentum(&world->groups[i], (real)world->swing_inertia, (real)world->step);
        travel(&world->groups[i], world->step);
        count_stalls(&world->groups[i], (real)world->value[ARENA_SERVO_SPEED]);
    }
    pose(world);
}

WORLD_STAGE(sskin_world_move, move)
