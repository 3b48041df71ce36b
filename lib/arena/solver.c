/* Projected Gauss-Seidel on impulses: contacts, servos and floor take turns to mend their own
 * velocity, within their own limits. A light arm between heavy bodies makes that slow, so the
 * sweeps are sped up by nonlinear conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010).
 */
#include "arena/world.h"

/* An overlap deeper than this share of an arm's thickness is undone at this share in each step. */
#define ALLOWED_OVERLAP 0.01
#define RECOVERY 0.1

enum { NORMAL, TANGENT };

/* One mover's part in a contact. It involves four speeds: x, y, turn, and the swing of one arm. */
typedef struct {
    real *body, *swing;  /* in `state`; the body's speeds are LANES apart */
    real jacobian[2][4]; /* speed of parting, and of sliding, for each of them */
    real response[2][4]; /* their change for each impulse */
} contact_side;

/* A contact, made ready for the solver. */
typedef struct {
    contact_side sides[2];
    real impulse[2], before[2], trend[2];
    real least_speed; /* of parting, m/s */
    real mobility[2]; /* change of each speed for its own impulse, 1/kg */
    real mass[2];     /* their inverses */
    real cross;       /* change of sliding for each normal impulse, 1/kg */
} constraint;

/* The corrections of one sweep. */
typedef struct {
    real largest; /* m/s */
    real energy;  /* twice their kinetic energy, J */
} corrections;

typedef struct {
    real friction, top_speed, reach, swing_mobility;
} constants;

SSKIN_INLINE void note(corrections *made, real impulse, real mobility, real lever) {
    const real speed = impulse * mobility;
    made->largest = real_larger(made->largest, fabs(speed) * lever);
    made->energy += impulse * speed;
}

SSKIN_INLINE real dot(const real *a, const real *b) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

SSKIN_INLINE real *speed_of(const contact_side *side, int k) {
    return k < 3 ? &side->body[(size_t)k * LANES] : side->swing;
}

SSKIN_INLINE real row_speed(const constraint *c, int row) {
    real speeds[2][4];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        speeds[i / 4][i % 4] = *speed_of(&c->sides[i / 4], i % 4);
    return dot(speeds[0], c->sides[0].jacobian[row]) + dot(speeds[1], c->sides[1].jacobian[row]);
}

SSKIN_INLINE void push(const constraint *c, real normal, real tangent) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        const contact_side *side = &c->sides[i / 4];
        real *speed = speed_of(side, i % 4);
        *speed = (*speed + normal * side->response[NORMAL][i % 4]) +
                 tangent * side->response[TANGENT][i % 4];
    }
}

/* `normal` is the way in which the contact pushes this part. */
SSKIN_INLINE void prepare_side(contact_side *side, sskin_world *world, sskin_part_of part,
                               vec2 point, vec2 normal, real swing_mobility) {
    sskin_group *g = &world->groups[part.mover / LANES];
    const size_t lane = part.mover % LANES, arm = part.link == LINK_ARM + 1;
    side->body = &g->state[DOF_X][lane];
    side->swing = &g->state[DOF_JOINT + arm][lane];

    const sskin_robot *shape = &world->shapes[part.mover];
    const vec2 from_centre = vec_sub(point, robot_centre(shape));
    const vec2 from_pivot = vec_scale(vec_sub(point, shape->pivots[arm]), part.link != LINK_BODY);

#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        const vec2 way = row == NORMAL ? normal : vec_perp(normal);
        const real lever = (real)vec_cross(from_pivot, way);
        const real x = (real)way.x - lever * g->coupling[arm][0][lane];
        const real y = (real)way.y - lever * g->coupling[arm][1][lane];
        const real turn = (real)vec_cross(from_centre, way) - lever * g->coupling[arm][2][lane];

        real *jacobian = side->jacobian[row], *response = side->response[row];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            response[k] = g->inverse_mass[k][0][lane] * x + g->inverse_mass[k][1][lane] * y +
                          g->inverse_mass[k][2][lane] * turn;
        response[3] = swing_mobility * lever;
        jacobian[0] = x;
        jacobian[1] = y;
        jacobian[2] = turn;
        jacobian[3] = lever;
    }
}

SSKIN_INLINE real mobility_of(const constraint *c, int row, int pushed) {
    return dot(c->sides[0].jacobian[row], c->sides[0].response[pushed]) +
           dot(c->sides[1].jacobian[row], c->sides[1].response[pushed]);
}

/* Parts that are still apart may close their gap in this step, and no more. So they meet without
 * overlap, and without a bounce. */
SSKIN_INLINE void prepare_contact(sskin_world *world, const sskin_contact *contact, constraint *c,
                                  real swing_mobility) {
    const vec2 point = contact->point, normal = contact->normal;
    prepare_side(&c->sides[0], world, contact->parts[0], point, vec_scale(normal, -1),
                 swing_mobility);
    prepare_side(&c->sides[1], world, contact->parts[1], point, normal, swing_mobility);

    c->cross = mobility_of(c, TANGENT, NORMAL);
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        c->mobility[row] = mobility_of(c, row, row);
        c->mass[row] = 1 / c->mobility[row];
        c->impulse[row] = contact->impulse[row];
        c->before[row] = c->trend[row] = 0;
    }
    push(c, c->impulse[NORMAL], c->impulse[TANGENT]);

    const double excess = -contact->gap - ALLOWED_OVERLAP * world->value[ARENA_ARM_THICKNESS];
    const double travel = RECOVERY * larger(excess, 0) - larger(contact->gap, 0);
    c->least_speed = (real)(travel * world->value[ARENA_STEP_RATE]);
}

SSKIN_INLINE void solve_contact(constraint *c, real friction, corrections *made) {
    const real old_normal = c->impulse[NORMAL], old_tangent = c->impulse[TANGENT];
    const real lack = c->least_speed - row_speed(c, NORMAL);
    if (old_normal == 0 && old_tangent == 0 && lack <= 0)
        return;

    const real more_normal = real_larger(lack * c->mass[NORMAL], -old_normal);
    const real normal = old_normal + more_normal;

    const real sliding = row_speed(c, TANGENT) + more_normal * c->cross;
    const real sticking = old_tangent - sliding * c->mass[TANGENT];
    const real tangent = real_clamp(sticking, -friction * normal, friction * normal);

    push(c, more_normal, tangent - old_tangent);
    c->impulse[NORMAL] = normal;
    c->impulse[TANGENT] = tangent;
    note(made, more_normal, c->mobility[NORMAL], 1);
    note(made, tangent - old_tangent, c->mobility[TANGENT], 1);
}

SSKIN_INLINE void push_servo(sskin_group *g, int lane, int joint, real impulse, real mobility) {
    g->state[DOF_JOINT + joint][lane] += mobility * impulse;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        g->state[k][lane] += g->recoil[joint][k][lane] * impulse;
}

/* The servo follows its command as far as its torque allows. That falls linearly with the speed at
 * the end of the step: the speed at the start would make a light arm chatter. */
SSKIN_INLINE void solve_servo(sskin_group *g, int lane, int joint, constants fixed,
                              corrections *made) {
    const real mobility = g->servo_mobility[joint][lane], slope = g->servo_slope[joint][lane];
    const real old = g->state[STATE_SERVO + joint][lane];
    const real unpowered = joint_speed(g, lane, joint) - mobility * old;

    const real needed = (g->command[joint][lane] - unpowered) * g->servo_inertia[joint][lane];
    const real driven = real_clamp(needed, -slope * (fixed.top_speed + unpowered),
                                   slope * (fixed.top_speed - unpowered));
    const real impulse = real_clamp(driven, -g->stall[lane], g->stall[lane]);

    g->state[STATE_SERVO + joint][lane] = impulse;
    push_servo(g, lane, joint, impulse - old, fixed.swing_mobility);
    note(made, impulse - old, mobility, fixed.reach);
}

SSKIN_INLINE void push_floor(sskin_group *g, int lane, real x, real y, real turn) {
    const real torque = turn * g->floor_arm[lane];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        g->state[k][lane] =
            (g->state[k][lane] + g->inverse_mass[k][DOF_X][lane] * x) +
            (g->inverse_mass[k][DOF_Y][lane] * y + g->inverse_mass[k][DOF_TURN][lane] * torque);
}

/* Force and torque share one limit, an ellipsoid (Howe and Cutkosky, 1996). With the turn measured
 * at floor_arm it is a ball, and one mobility for all three directions keeps the impulse opposite
 * to the sliding. */
SSKIN_INLINE void solve_floor(sskin_group *g, int lane, corrections *made) {
    const real mass = g->floor_mass[lane], limit = g->floor_limit[lane];
    const real sticking[3] = {g->state[STATE_FLOOR][lane] - mass * g->state[DOF_X][lane],
                              g->state[STATE_FLOOR + 1][lane] - mass * g->state[DOF_Y][lane],
                              g->state[STATE_FLOOR + 2][lane] -
                                  mass * g->floor_arm[lane] * g->state[DOF_TURN][lane]};
    const real size =
        sqrt(sticking[0] * sticking[0] + sticking[1] * sticking[1] + sticking[2] * sticking[2]);
    const real share = size > limit ? limit / size : 1;

    real change[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        change[k] = share * sticking[k] - g->state[STATE_FLOOR + k][lane];
        g->state[STATE_FLOOR + k][lane] = share * sticking[k];
        note(made, change[k], g->floor_mobility[lane], 1);
    }
    push_floor(g, lane, change[0], change[1], change[2]);
}

SSKIN_INLINE void prepare_servo(sskin_group *g, int lane, int joint, constants fixed) {
    real mobility = fixed.swing_mobility;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const real recoil = -(g->inverse_mass[k][0][lane] * g->coupling[joint][0][lane] +
                              g->inverse_mass[k][1][lane] * g->coupling[joint][1][lane] +
                              g->inverse_mass[k][2][lane] * g->coupling[joint][2][lane]);
        g->recoil[joint][k][lane] = recoil;
        mobility -= recoil * g->coupling[joint][k][lane];
    }

    g->servo_mobility[joint][lane] = mobility;
    g->servo_inertia[joint][lane] = 1 / mobility;
    g->servo_slope[joint][lane] = g->stall[lane] / (fixed.top_speed + g->stall[lane] * mobility);
    push_servo(g, lane, joint, g->state[STATE_SERVO + joint][lane], fixed.swing_mobility);
}

/* Works out what stays fixed over the sweeps, and applies the impulses of the last step. */
SSKIN_INLINE void prepare_group(sskin_group *g, constants fixed) {
    for (int lane = 0; lane < LANES; lane++) {
        prepare_servo(g, lane, 0, fixed);
        prepare_servo(g, lane, 1, fixed);

        const real arm = g->floor_arm[lane];
        const real sliding = real_larger(g->inverse_mass[0][0][lane], g->inverse_mass[1][1][lane]);
        const real mobility = real_larger(sliding, g->inverse_mass[2][2][lane] * arm * arm);
        g->floor_mobility[lane] = mobility;
        g->floor_mass[lane] = mobility > 0 ? 1 / mobility : 0;
        push_floor(g, lane, g->state[STATE_FLOOR][lane], g->state[STATE_FLOOR + 1][lane],
                   g->state[STATE_FLOOR + 2][lane]);
    }
}

/* The floor comes last, so that what it holds is left exactly still. */
SSKIN_INLINE void solve_group(sskin_group *g, constants fixed, corrections *made) {
    real largest[LANES], energy[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        corrections own = {0};
        solve_servo(g, lane, 0, fixed, &own);
        solve_servo(g, lane, 1, fixed, &own);
        solve_floor(g, lane, &own);
        largest[lane] = own.largest;
        energy[lane] = own.energy;
    }

    /* By halves, which makes a shorter chain. */
#pragma GCC unroll 3
    for (int half = LANES / 2; half > 0; half /= 2)
#pragma GCC unroll 4
        for (int lane = 0; lane < half; lane++) {
            largest[lane] = real_larger(largest[lane], largest[lane + half]);
            energy[lane] += energy[lane + half];
        }
    made->largest = real_larger(made->largest, largest[0]);
    made->energy += energy[0];
}

SSKIN_INLINE void extrapolate(real *restrict values, real *restrict before, real *restrict trend,
                              int count, real weight) {
    const real kept = weight > 0;
    for (int k = 0; k < count; k++) {
        const real leap = weight * trend[k];
        trend[k] = kept * (leap + (values[k] - before[k]));
        before[k] = values[k] += leap;
    }
}

/* Goes further along the trend of the sweeps; a weight of 0 forgets it. Velocities are linear in
 * the impulses, so they take the same leap. */
SSKIN_INLINE void follow_trend(sskin_world *world, real weight) {
    for (sskin_group *g = world->groups; g < world->groups + world->group_count; g++)
#pragma GCC unroll 10
        for (int k = 0; k < STATE_SIZE; k++)
            extrapolate(g->state[k], g->before[k], g->trend[k], LANES, weight);

    constraint *constraints = world->constraints.items;
    for (size_t i = 0; i < world->contacts.count; i++)
        extrapolate(constraints[i].impulse, constraints[i].before, constraints[i].trend, 2, weight);
}

SSKIN_INLINE void sweep_until_settled(sskin_world *world, constants fixed) {
    constraint *constraints = world->constraints.items;
    real last_energy = 0;

    for (int left = (int)world->value[ARENA_SWEEPS];;) {
        corrections made = {0};
        for (size_t i = 0; i < world->contacts.count; i++)
            solve_contact(&constraints[i], fixed.friction, &made);
        for (size_t i = 0; i < world->group_count; i++)
            solve_group(&world->groups[i], fixed, &made);
        if (made.largest <= world->value[ARENA_TOLERANCE] || --left == 0)
            return;

        follow_trend(world, made.energy < last_energy ? made.energy / last_energy : 0);
        last_energy = made.energy;
    }
}

SSKIN_INLINE void solve(sskin_world *world) {
    const size_t count = world->contacts.count;
    if (!world_reserve(world, &world->constraints, count, sizeof(constraint)))
        return;
    sskin_contact *contacts = world->contacts.items;
    constraint *constraints = world->constraints.items;

    const constants fixed = {.friction = (real)world->value[ARENA_CONTACT_FRICTION],
                             .top_speed = (real)world->value[ARENA_SERVO_SPEED],
                             .reach = (real)world->value[ARENA_ARM_REACH],
                             .swing_mobility = (real)(1 / world->swing_inertia)};
    for (size_t i = 0; i < world->group_count; i++)
        prepare_group(&world->groups[i], fixed);
    for (size_t i = 0; i < count; i++)
        prepare_contact(world, &contacts[i], &constraints[i], fixed.swing_mobility);

    sweep_until_settled(world, fixed);

    for (size_t i = 0; i < count; i++) {
        contacts[i].impulse[NORMAL] = constraints[i].impulse[NORMAL];
        contacts[i].impulse[TANGENT] = constraints[i].impulse[TANGENT];
    }
}

WORLD_STAGE(sskin_world_solve, solve)
