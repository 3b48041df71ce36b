/* Contacts as the solver sees them. They are prepared LANES abreast, and then solved in turn. This
 * is a part of solver.c, in a header so that it is compiled for each kind of processor. */
#ifndef SSKIN_ARENA_CONTACTS_H
#define SSKIN_ARENA_CONTACTS_H

#include "arena/world.h"

#include <float.h>

/* An overlap deeper than this share of an arm's thickness is undone at this share in each step. */
#define ALLOWED_OVERLAP 0.01
#define RECOVERY 0.2F

enum { NORMAL, TANGENT };

/* A contact involves four speeds of each of its two movers: x, y, turn, and the swing of an arm. */
enum { SWING = DOF_JOINT, SPEEDS, BOTH_SPEEDS = 2 * SPEEDS };

/* What the contacts of a batch need of their first movers, or of their second. */
typedef struct {
    real *body[LANES], *swing[LANES]; /* in `state`, where the body's speeds are LANES apart */
    real from_centre[2][LANES], from_pivot[2][LANES]; /* to the contact, m */
    real coupling[3][LANES];
    real inverse_mass[3][3][LANES]; /* the lower triangle */
} contact_side;

/* The first index of each array is NORMAL or TANGENT. */
typedef struct {
    contact_side sides[2];
    real way[2][LANES], gap[LANES]; /* the normal's x and y; m */

    /* The impulse that a contact lacks is bias - gain . speeds. */
    real bias[2][LANES], gain[2][BOTH_SPEEDS][LANES];
    real response[2][BOTH_SPEEDS][LANES]; /* change of each speed for each impulse */
    real mobility[2][LANES];              /* change of parting, or of sliding, for each, 1/kg */

    real impulse[2][LANES];
    real change[2][LANES]; /* in the last sweep */
    real before[2][LANES], trend[2][LANES];
} batch;

typedef struct {
    real swing_mobility, step_rate, allowed_overlap;
} contact_constants;

/* The contact that is solved in that turn. Those that are next in the list tend to share a mover,
 * so turns go to its two halves alternately, and the processor can overlap them. */
SSKIN_INLINE sskin_contact *contact_in_turn(const sskin_world *world, size_t turn) {
    const size_t half = (world->contacts.count + 1) / 2;
    return (sskin_contact *)world->contacts.items + turn / 2 + turn % 2 * half;
}

SSKIN_INLINE void load_side(contact_side *side, size_t lane, sskin_world *world, sskin_piece piece,
                            vec2 point) {
    sskin_group *g = &world->groups[piece.mover / LANES];
    const size_t own = piece.mover % LANES, arm = piece.link == LINK_ARM + 1;
    side->body[lane] = &g->state[DOF_X][own];
    side->swing[lane] = &g->state[DOF_JOINT + arm][own];

    /* A push on the body is like one on the first arm, but with no lever about its pivot. */
    const sskin_robot *shape = &world->shapes[piece.mover];
    const vec2 from_centre = vec_sub(point, robot_centre(shape));
    const vec2 from_pivot = vec_scale(vec_sub(point, shape->pivots[arm]), piece.link != LINK_BODY);
    side->from_centre[0][lane] = (real)from_centre.x;
    side->from_centre[1][lane] = (real)from_centre.y;
    side->from_pivot[0][lane] = (real)from_pivot.x;
    side->from_pivot[1][lane] = (real)from_pivot.y;

#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        side->coupling[k][lane] = g->coupling[arm][k][own];
#pragma GCC unroll 3
        for (int j = 0; j <= k; j++)
            side->inverse_mass[k][j][lane] = g->inverse_mass[k][j][own];
    }
}

SSKIN_INLINE void load_contact(batch *b, size_t lane, sskin_world *world,
                               const sskin_contact *contact) {
    load_side(&b->sides[0], lane, world, contact->pieces[0], contact->point);
    load_side(&b->sides[1], lane, world, contact->pieces[1], contact->point);

    b->way[0][lane] = (real)contact->normal.x;
    b->way[1][lane] = (real)contact->normal.y;
    b->gap[lane] = (real)contact->gap;
    b->impulse[NORMAL][lane] = contact->impulse[NORMAL];
    b->impulse[TANGENT][lane] = contact->impulse[TANGENT];
}

/* For a push along (x, y) on one side: the response, and in `gain` for now the Jacobian, which is
 * the speed of the contact's point along the push for each of the mover's speeds. */
SSKIN_INLINE void prepare_push(batch *b, int lane, int row, int side, real x, real y,
                               real swing_mobility) {
    const contact_side *s = &b->sides[side];
    const real lever = s->from_pivot[0][lane] * y - s->from_pivot[1][lane] * x;
    const real torque = s->from_centre[0][lane] * y - s->from_centre[1][lane] * x;
    const real jacobian[3] = {x - lever * s->coupling[0][lane], y - lever * s->coupling[1][lane],
                              torque - lever * s->coupling[2][lane]};

#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const real middle = k == 0 ? s->inverse_mass[1][0][lane] : s->inverse_mass[k][1][lane];
        b->gain[row][side * SPEEDS + k][lane] = jacobian[k];
        b->response[row][side * SPEEDS + k][lane] = s->inverse_mass[k][0][lane] * jacobian[0] +
                                                    middle * jacobian[1] +
                                                    s->inverse_mass[2][k][lane] * jacobian[2];
    }
    b->gain[row][side * SPEEDS + SWING][lane] = lever;
    b->response[row][side * SPEEDS + SWING][lane] = swing_mobility * lever;
}

/* In pairs, which makes a shorter chain. */
SSKIN_INLINE real sum_of_eight(const real *t) {
    return ((t[0] + t[1]) + (t[2] + t[3])) + ((t[4] + t[5]) + (t[6] + t[7]));
}

SSKIN_INLINE real mobility_of(const batch *b, int lane, int row, int pushed) {
    real terms[BOTH_SPEEDS];
#pragma GCC unroll 8
    for (int i = 0; i < BOTH_SPEEDS; i++)
        terms[i] = b->gain[row][i][lane] * b->response[pushed][i][lane];
    return sum_of_eight(terms);
}

/* Turns Jacobians into gains. Friction's allows for the sliding that the normal's impulse will
 * cause, so both can be found at once. If that impulse turns out to be nil, so is friction. */
SSKIN_INLINE void find_gains(batch *b, int lane, real least_speed) {
    const real cross = mobility_of(b, lane, TANGENT, NORMAL);
    b->mobility[NORMAL][lane] = mobility_of(b, lane, NORMAL, NORMAL);
    b->mobility[TANGENT][lane] = mobility_of(b, lane, TANGENT, TANGENT);
    const real normal_mass = 1 / (b->mobility[NORMAL][lane] + FLT_MIN); /* 0 in a spare lane */
    const real tangent_mass = 1 / (b->mobility[TANGENT][lane] + FLT_MIN);

#pragma GCC unroll 8
    for (int i = 0; i < BOTH_SPEEDS; i++) {
        const real normal = b->gain[NORMAL][i][lane] * normal_mass;
        b->gain[NORMAL][i][lane] = normal;
        b->gain[TANGENT][i][lane] = (b->gain[TANGENT][i][lane] - cross * normal) * tangent_mass;
    }
    b->bias[NORMAL][lane] = least_speed * normal_mass;
    b->bias[TANGENT][lane] = -cross * b->bias[NORMAL][lane] * tangent_mass;
}

SSKIN_INLINE void prepare_batch(batch *b, contact_constants fixed) {
    for (int lane = 0; lane < LANES; lane++) {
        const real x = b->way[0][lane], y = b->way[1][lane];
        prepare_push(b, lane, NORMAL, 0, -x, -y, fixed.swing_mobility);
        prepare_push(b, lane, TANGENT, 0, y, -x, fixed.swing_mobility);
        prepare_push(b, lane, NORMAL, 1, x, y, fixed.swing_mobility);
        prepare_push(b, lane, TANGENT, 1, -y, x, fixed.swing_mobility);

        /* Pieces that are still apart may close their gap in this step, and no more. So they meet
         * without overlap, and without a bounce. */
        const real excess = real_larger(-b->gap[lane] - fixed.allowed_overlap, 0);
        const real parting = RECOVERY * excess - real_larger(b->gap[lane], 0);
        find_gains(b, lane, parting * fixed.step_rate);

#pragma GCC unroll 2
        for (int row = 0; row < 2; row++) {
            b->impulse[row][lane] = unless_negligible(b->impulse[row][lane]);
            b->change[row][lane] = b->before[row][lane] = b->trend[row][lane] = 0;
        }
    }
}

SSKIN_INLINE real *speed_of(const batch *b, size_t lane, int i) {
    const contact_side *side = &b->sides[i / SPEEDS];
    const size_t k = (size_t)i % SPEEDS;
    return k == SWING ? side->swing[lane] : &side->body[lane][k * LANES];
}

/* The impulse that would meet the contact's condition, but for its limits. */
SSKIN_INLINE real wanted_impulse(const batch *b, size_t lane, int row) {
    real terms[BOTH_SPEEDS];
#pragma GCC unroll 8
    for (int i = 0; i < BOTH_SPEEDS; i++)
        terms[i] = b->gain[row][i][lane] * *speed_of(b, lane, i);
    return (b->impulse[row][lane] + b->bias[row][lane]) - sum_of_eight(terms);
}

SSKIN_INLINE void push_contact(const batch *b, size_t lane, real normal, real tangent) {
#pragma GCC unroll 8
    for (int i = 0; i < BOTH_SPEEDS; i++) {
        real *speed = speed_of(b, lane, i);
        *speed = (*speed + normal * b->response[NORMAL][i][lane]) +
                 tangent * b->response[TANGENT][i][lane];
    }
}

SSKIN_INLINE void solve_contact(batch *b, size_t lane, real friction) {
    const real old_normal = b->impulse[NORMAL][lane], old_tangent = b->impulse[TANGENT][lane];
    const real wanted = wanted_impulse(b, lane, NORMAL);
    if (old_normal == 0 && old_tangent == 0 && wanted <= 0) {
        b->change[NORMAL][lane] = b->change[TANGENT][lane] = 0;
        return;
    }

    const real normal = real_larger(wanted, 0), limit = friction * normal;
    const real tangent = real_clamp(wanted_impulse(b, lane, TANGENT), -limit, limit);
    push_contact(b, lane, normal - old_normal, tangent - old_tangent);

    b->impulse[NORMAL][lane] = normal;
    b->impulse[TANGENT][lane] = tangent;
    b->change[NORMAL][lane] = normal - old_normal;
    b->change[TANGENT][lane] = tangent - old_tangent;
}

#endif
