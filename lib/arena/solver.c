/* Projected Gauss-Seidel on impulses: contacts, servos and floor take turns to mend their own
 * velocity, within their own limits. A light arm between heavy bodies makes that slow, so the
 * sweeps are sped up by nonlinear conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010).
 */
#include "arena/impacts.h"

typedef struct {
    real friction, top_speed, swing_mobility;
    real tolerance, servo_tolerance; /* m/s and rad/s */
} constants;

/* The corrections of one sweep, lane by lane. */
typedef struct {
    int large[LANES];   /* not 0 if one was over the tolerance */
    real energy[LANES]; /* twice their kinetic energy, J */
} corrections;

SSKIN_INLINE void note(corrections *made, int lane, real impulse, real mobility, real tolerance) {
    const real speed = impulse * mobility;
    made->large[lane] |= fabs(speed) > tolerance;
    made->energy[lane] += impulse * speed;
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

    const real stall = g->stall[lane];
    const real least = real_clamp(-slope * (fixed.top_speed + unpowered), -stall, stall);
    const real most = real_clamp(slope * (fixed.top_speed - unpowered), -stall, stall);
    const real kept = g->kept[STATE_SERVO - STATE_FLOOR + joint][lane], fresh = 1 - g->lag[lane];

    const real needed = (g->command[joint][lane] - unpowered) * g->servo_inertia[joint][lane];
    const real impulse = real_clamp(needed, kept + fresh * least, kept + fresh * most);

    g->state[STATE_SERVO + joint][lane] = impulse;
    push_servo(g, lane, joint, impulse - old, fixed.swing_mobility);
    note(made, lane, impulse - old, mobility, fixed.servo_tolerance);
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
SSKIN_INLINE void solve_floor(sskin_group *g, int lane, real tolerance, corrections *made) {
    const real mass = g->floor_mass[lane], limit = (1 - g->lag[lane]) * g->floor_limit[lane];
    const real sliding[3] = {g->state[DOF_X][lane], g->state[DOF_Y][lane],
                             g->floor_arm[lane] * g->state[DOF_TURN][lane]};

    /* What it would take to stick, beyond the impulse that is kept. */
    real sticking[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        sticking[k] = (g->state[STATE_FLOOR + k][lane] - g->kept[k][lane]) - mass * sliding[k];
    const real size =
        sqrt(sticking[0] * sticking[0] + sticking[1] * sticking[1] + sticking[2] * sticking[2]);
    const real share = size > limit ? limit / size : 1;

    real change[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const real impulse = g->kept[k][lane] + share * sticking[k];
        change[k] = impulse - g->state[STATE_FLOOR + k][lane];
        g->state[STATE_FLOOR + k][lane] = impulse;
        note(made, lane, change[k], g->floor_mobility[lane], tolerance);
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

SSKIN_INLINE size_t batches_for(size_t contacts) {
    return (contacts + LANES - 1) / LANES;
}

/* The floor comes last, so that what it holds is left exactly still. */
SSKIN_INLINE corrections sweep(sskin_world *world, constants fixed) {
    batch *batches = world->batches.items;
    const size_t count = world->contacts.count;
    for (size_t i = 0; i < count; i++)
        solve_contact(&batches[i / LANES], i % LANES, fixed.friction);

    corrections made = {0};
    for (size_t i = 0; i < world->group_count; i++) {
        sskin_group *g = &world->groups[i];
        for (int lane = 0; lane < LANES; lane++) {
            solve_servo(g, lane, 0, fixed, &made);
            solve_servo(g, lane, 1, fixed, &made);
            solve_floor(g, lane, fixed.tolerance, &made);
        }
    }

    for (size_t i = 0; i < batches_for(count); i++) {
        const batch *b = &batches[i];
        for (int lane = 0; lane < LANES; lane++) {
            note(&made, lane, b->change[0][lane], b->mobility[0][lane], fixed.tolerance);
            note(&made, lane, b->change[1][lane], b->mobility[1][lane], fixed.tolerance);
        }
    }
    return made;
}

SSKIN_INLINE void extrapolate(real *restrict values, real *restrict before, real *restrict trend,
                              real weight) {
    const real kept = weight > 0 ? 1.0F : 0.0F;
    for (int k = 0; k < LANES; k++) {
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
            extrapolate(g->state[k], g->before[k], g->trend[k], weight);

    for (size_t i = 0; i < batches_for(world->contacts.count); i++) {
        batch *b = (batch *)world->batches.items + i;
        extrapolate(b->impulse[NORMAL], b->before[NORMAL], b->trend[NORMAL], weight);
        extrapolate(b->impulse[TANGENT], b->before[TANGENT], b->trend[TANGENT], weight);
    }
}

SSKIN_INLINE void sweep_until_settled(sskin_world *world, constants fixed) {
    real last_energy = 0;
    for (int left = (int)world->value[ARENA_SWEEPS];;) {
        const corrections made = sweep(world, fixed);
        int large = 0;
        for (int lane = 0; lane < LANES; lane++)
            large |= made.large[lane];
        if (!large || --left == 0)
            return;

        const real energy = sum_of_eight(made.energy);
        follow_trend(world, energy < last_energy ? energy / last_energy : 0);
        last_energy = energy;
    }
}

/* Fills the batches, and finds the movers that are struck. */
SSKIN_INLINE void prepare_contacts(sskin_world *world, real swing_mobility) {
    batch *batches = world->batches.items;
    const size_t count = world->contacts.count;
    for (size_t i = 0; i < count; i++)
        load_contact(&batches[i / LANES], i % LANES, world, contact_in_turn(world, i));

    const contact_constants fixed = {
        .swing_mobility = swing_mobility,
        .step_rate = (real)world->value[ARENA_STEP_RATE],
        .allowed_overlap = (real)(ALLOWED_OVERLAP * world->value[ARENA_ARM_THICKNESS])};
    for (size_t i = 0; i < batches_for(count); i++)
        prepare_batch(&batches[i], fixed);

    find_struck(world, fixed.allowed_overlap);
}

SSKIN_INLINE void push_as_in_last_step(sskin_world *world) {
    const batch *batches = world->batches.items;
    for (size_t i = 0; i < world->contacts.count; i++) {
        const batch *b = &batches[i / LANES];
        const size_t lane = i % LANES;
        if (b->impulse[NORMAL][lane] != 0 || b->impulse[TANGENT][lane] != 0)
            push_contact(b, lane, b->impulse[NORMAL][lane], b->impulse[TANGENT][lane]);
    }
}

SSKIN_INLINE void solve(sskin_world *world) {
    const size_t count = world->contacts.count;
    if (!world_reserve(world, &world->batches, batches_for(count), sizeof(batch)))
        return;

    const double *value = world->value;
    const constants fixed = {.friction = (real)value[ARENA_CONTACT_FRICTION],
                             .top_speed = (real)value[ARENA_SERVO_SPEED],
                             .swing_mobility = (real)(1 / world->swing_inertia),
                             .tolerance = (real)value[ARENA_TOLERANCE],
                             .servo_tolerance =
                                 (real)(value[ARENA_TOLERANCE] / value[ARENA_ARM_REACH])};
    prepare_contacts(world, fixed.swing_mobility);
    for (size_t i = 0; i < world->group_count; i++) {
        keep_lagging_impulses(&world->groups[i]);
        prepare_group(&world->groups[i], fixed);
    }
    push_as_in_last_step(world);

    sweep_until_settled(world, fixed);

    const batch *batches = world->batches.items;
    for (size_t i = 0; i < count; i++) {
        sskin_contact *contact = contact_in_turn(world, i);
        contact->impulse[NORMAL] = batches[i / LANES].impulse[NORMAL][i % LANES];
        contact->impulse[TANGENT] = batches[i / LANES].impulse[TANGENT][i % LANES];
    }
}

WORLD_STAGE(sskin_world_solve, solve)
