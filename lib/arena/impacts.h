/* The timing of impacts within a step. This is a part of solver.c.
 *
 * An impact turns the floor's friction around and loads the servos, all at once. If those forces
 * took their new values for the whole of that step, they would start on average one step early. A
 * struck ring slides for only a few steps, so it would lose a share of its travel in proportion to
 * the step.
 *
 * A velocity here is the mean over a step, so it changes by the force weighted with a triangle that
 * spans two steps. For an impact at the share s of a step, the old force has the weight
 * 1 - (1 - s)^2 / 2 in that step and s^2 / 2 in the next, or on average 5/6 and 1/6. A struck mover
 * therefore keeps a share of its last impulses, its lag: first 5/6, and then a fifth of those. */
#ifndef SSKIN_ARENA_IMPACTS_H
#define SSKIN_ARENA_IMPACTS_H

#include "arena/contacts.h"

#define FIRST_LAG (5.0F / 6)
#define SECOND_LAG (1.0F / 5)

/* Values of `struck`. */
enum { SPARED, STRUCK_THROUGH_ANOTHER, STRUCK };

/* True for a contact that bore nothing, and closes in this step faster than `least_speed`. The
 * movers must still have their own velocities, without the impulses of this step. */
SSKIN_INLINE bool is_impact(const batch *b, size_t lane, real least_speed) {
    if (b->impulse[NORMAL][lane] != 0)
        return false;

    const real wanted = wanted_impulse(b, lane, NORMAL);
    const real approach = (wanted - b->bias[NORMAL][lane]) * b->mobility[NORMAL][lane];
    return wanted > 0 && approach > least_speed;
}

/* A mover that is struck, and can move, passes the blow on to what it touches. */
SSKIN_INLINE void pass_on(sskin_world *world, size_t from, size_t to) {
    if (MOVER(world, from, struck) == STRUCK && MOVER(world, from, mobile) != 0 &&
        MOVER(world, to, struck) == SPARED)
        MOVER(world, to, struck) = STRUCK_THROUGH_ANOTHER;
}

SSKIN_INLINE void find_struck(sskin_world *world, real touching_gap) {
    /* What friction could stop within a step is too slow to count as an impact. */
    const double *value = world->value;
    const real least_speed = (real)(value[ARENA_FRICTION] * value[ARENA_GRAVITY] * world->step);

    const batch *batches = world->batches.items;
    bool any = false;
    for (size_t i = 0; i < world->contacts.count; i++)
        if (is_impact(&batches[i / LANES], i % LANES, least_speed)) {
            const sskin_piece *pieces = contact_in_turn(world, i)->pieces;
            MOVER(world, pieces[0].mover, struck) = MOVER(world, pieces[1].mover, struck) = STRUCK;
            any = true;
        }

    const sskin_contact *contacts = world->contacts.items;
    for (size_t i = 0; any && i < world->contacts.count; i++)
        if (contacts[i].gap < touching_gap) {
            pass_on(world, contacts[i].pieces[0].mover, contacts[i].pieces[1].mover);
            pass_on(world, contacts[i].pieces[1].mover, contacts[i].pieces[0].mover);
        }
}

/* Sets each mover's lag, and the impulses that it keeps by that. */
SSKIN_INLINE void keep_lagging_impulses(sskin_group *g) {
    for (int lane = 0; lane < LANES; lane++) {
        const real after_impact = g->lag[lane] == FIRST_LAG ? SECOND_LAG : 0;
        g->lag[lane] = g->struck[lane] != SPARED ? FIRST_LAG : after_impact;
        g->struck[lane] = SPARED;

#pragma GCC unroll 5
        for (int k = STATE_FLOOR; k < STATE_SIZE; k++)
            g->kept[k - STATE_FLOOR][lane] = g->lag[lane] * g->state[k][lane];
    }
}

#endif
