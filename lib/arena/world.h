/* The mechanics. A robot has five coordinates (x, y, heading and two joint angles), so its joints
 * cannot stretch. Each step finds the contacts, solves for the impulses of contacts, servos and
 * floor together, and then moves everything at its new velocity.
 *
 * The movers are the robots, then the ring, then the ground. They are stored LANES abreast, so that
 * a loop over lanes becomes vector code. Ring and ground are robots whose arms weigh nothing. */
#ifndef SSKIN_ARENA_WORLD_H
#define SSKIN_ARENA_WORLD_H

#include "arena/robot.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8 };

/* Positions and gaps are doubles. Speeds and impulses are found only to a tolerance, so single
 * precision serves them, and fills a vector with twice as many. */
typedef float real;

/* The solver's unknowns for a mover. The first five are its velocity, but with each joint's speed
 * replaced by its arm's swing (see motion.c). Then come the floor's impulse (x, y, and torque over
 * floor_arm, in N s) and the impulses of the two servos (N m s). */
enum { STATE_FLOOR = DOF_COUNT, STATE_SERVO = STATE_FLOOR + 3, STATE_SIZE = STATE_SERVO + 2 };

typedef struct {
    /* What lasts from step to step, with the impulses in `state`. */
    _Alignas(64) double position[DOF_COUNT][LANES];
    double target[2][LANES]; /* the angle that a servo is asked for, rad */
    double aim[2][LANES];    /* its running mean, rad */
    double stalled[LANES];   /* the steps in which a servo was stalled, summed over both */
    real velocity[DOF_COUNT][LANES];
    real command[2][LANES]; /* the speed that the servo tries for, rad/s */
    real state[STATE_SIZE][LANES];
    real momentum[DOF_COUNT][LANES]; /* see motion.c */
    real lag[LANES];                 /* see impacts.h */

    /* Constants. */
    real mass[LANES], arm_mass[LANES]; /* kg */
    real body_inertia[LANES];          /* kg m^2 */
    real mobile[LANES];                /* 1, or 0 for what is fixed */
    real stall[LANES];                 /* the largest impulse of a servo in a step, N m s */
    real floor_limit[LANES];           /* the largest impulse of the floor in a step, N s */
    real floor_arm[LANES];             /* the mean radius of the footprint, m */

    /* What follows from position and velocity. */
    double axis[LINK_COUNT][2][LANES];
    real coupling[2][3][LANES];      /* swing = joint speed + coupling . (x, y, turn) speeds */
    real body_mass[3][3][LANES];     /* for x, y and turn, with the arms swinging freely */
    real inverse_mass[3][3][LANES];  /* of that */
    real coasting[DOF_COUNT][LANES]; /* the velocities in `state` before any impulse */
    real stride[LANES];              /* no point of the mover went further in the last step, m */

    /* The solver's own. */
    real recoil[2][3][LANES]; /* change of the body's velocity for each impulse of a servo */
    real servo_mobility[2][LANES], servo_inertia[2][LANES], servo_slope[2][LANES];
    real floor_mobility[LANES], floor_mass[LANES];
    real kept[STATE_SIZE - STATE_FLOOR][LANES]; /* the share `lag` of the last step's impulses */
    int struck[LANES];
    real before[STATE_SIZE][LANES], trend[STATE_SIZE][LANES];
} sskin_group;

/* A link of a mover. Ring and walls are the bodies of the ring's mover and of the ground. */
typedef struct {
    const sskin_box *box;
    uint32_t mover, link;
} sskin_piece;

/* Where two corners meet, each would find the other's core, so one is tested against sides only. */
typedef enum { TEST_CORE, TEST_SIDES, TEST_HOLLOW } sskin_test;

/* A corner of one piece that is near another. */
typedef struct {
    uint64_t key; /* names the corner and the piece; lists are in order of it */
    sskin_piece flat, sharp;
    vec2 corner; /* in the frame of the sharp one, m */
    sskin_test test;
} sskin_candidate;

/* Two pieces that touch, or could within the step. */
typedef struct {
    uint64_t key;
    sskin_piece pieces[2];
    vec2 point, normal; /* the normal points from the first piece to the second */
    double gap;         /* negative for an overlap, m */
    real impulse[2];    /* along the normal and across it, N s */
} sskin_contact;

/* An array that grows. */
typedef struct {
    void *items;
    size_t count, capacity;
} sskin_pile;

typedef struct sskin_outline sskin_outline;

typedef struct {
    const double *value;   /* the arena's parameters */
    double step;           /* s */
    double margin;         /* a contact begins at this gap or more, m */
    double longest_stride; /* of any mover, m */
    double span;           /* no part of a robot is further from its centre, m */
    double room;           /* nor from home, m; it is infinite with no ring */
    double swing_inertia;  /* of an arm and its servo, about the pivot, kg m^2 */
    double overlap;        /* the deepest so far, m */
    sskin_path path;

    size_t robot_count, group_count, wall_count;
    bool has_ring;
    sskin_group *groups;
    sskin_robot *shapes; /* of robots and ring; their `position` is not kept up */
    sskin_box *walls;

    /* Of candidates.c. */
    sskin_outline *outlines;
    vec2 *anchors; /* where robots and ring were when the pairs were listed */
    double travel; /* no point has gone further since the candidates were listed, m */
    sskin_pile pairs, candidates;

    sskin_pile contacts, previous; /* of this step and the last */
    sskin_pile batches;            /* of contacts.h */
    bool out_of_memory;
} sskin_world;

/* One mover's element of a group's array: MOVER(world, 2, position[DOF_X]). */
#define MOVER(world, mover, field) ((world)->groups[(mover) / LANES].field[(mover) % LANES])

/* Defines the stage `name` of a step, which runs `body` as the processor's best vector code. No
 * path fuses or reorders arithmetic, so all give the same bits. */
#define WORLD_STAGE(name, body)                                                                    \
    SSKIN_ON_EACH_PATH(void, body, (sskin_world * world), body(world));                            \
    void name(sskin_world *world) {                                                                \
        body##_on[world->path](world);                                                             \
    }

/* The robots, and the ring if there is one. */
static inline size_t world_body_count(const sskin_world *world) {
    return world->robot_count + world->has_ring;
}

static inline size_t world_ring(const sskin_world *world) {
    return world->robot_count;
}

static inline size_t world_ground(const sskin_world *world) {
    return world->robot_count + 1;
}

static inline vec2 world_centre(const sskin_world *world, size_t mover) {
    return robot_centre(&world->shapes[mover]);
}

/* The centre of the ring, or of the disc in which robots start without one. */
static inline vec2 world_home(const sskin_world *world) {
    return world_centre(world, world_ring(world));
}

/* The gap at which a contact begins, for pieces whose strides add up to that: fast ones must be
 * seen from further off. A bound of four margins keeps it within the list of candidates. */
SSKIN_INLINE double world_margin_for(const sskin_world *world, double strides) {
    return clamp(strides, world->margin, 4 * world->margin);
}

SSKIN_INLINE real real_larger(real a, real b) {
    return a > b ? a : b;
}

SSKIN_INLINE real real_clamp(real value, real low, real high) {
    const real raised = real_larger(low, value);
    return high < raised ? high : raised;
}

/* What comes to rest would decay into subnormal numbers, on which some processors are a hundred
 * times slower. This is far under any speed or impulse that matters, and its square is normal. */
#define NEGLIGIBLE 1e-15F

SSKIN_INLINE real unless_negligible(real value) {
    return fabs(value) < NEGLIGIBLE ? 0 : value;
}

/* The speed of joint 0 or 1, from the swing and the body's speeds in `state`. */
SSKIN_INLINE real joint_speed(const sskin_group *g, int lane, int joint) {
    return (g->state[DOF_JOINT + joint][lane] - g->coupling[joint][0][lane] * g->state[0][lane]) -
           (g->coupling[joint][1][lane] * g->state[1][lane] +
            g->coupling[joint][2][lane] * g->state[2][lane]);
}

/* Makes room for `count` items in all, with zeros, or else notes that memory has run out. */
static inline bool world_reserve(sskin_world *world, sskin_pile *pile, size_t count, size_t size) {
    if (count <= pile->capacity)
        return true;

    void *grown = realloc(pile->items, 2 * count * size);
    if (grown == NULL) {
        world->out_of_memory = true;
        return false;
    }
    memset((char *)grown + pile->capacity * size, 0, (2 * count - pile->capacity) * size);
    pile->items = grown;
    pile->capacity = 2 * count;
    return true;
}

/* world.c. The arena must outlive the world, which starts zeroed and is released even if this
 * fails. Everything is at the origin until it is placed. */
sskin_status sskin_world_init(sskin_world *world, const sskin_arena *arena, size_t robots);
void sskin_world_release(sskin_world *world);
sskin_status sskin_world_step(sskin_world *world);

/* motion.c */
/* Brings all else up to date with positions that have been set. */
void sskin_world_pose(sskin_world *world);
/* Sets the momentum from velocities that have been set. */
void sskin_world_find_momentum(sskin_world *world);
/* Sets masses and servo commands, and gives `state` the velocities that momentum alone gives. */
void sskin_world_prepare(sskin_world *world);
/* Moves everything at the velocities in `state`. */
void sskin_world_move(sskin_world *world);

/* candidates.c */
sskin_status sskin_candidates_init(sskin_world *world);
/* Lists the candidates again, if the travel calls for it. */
void sskin_world_list_candidates(sskin_world *world);

/* collider.c. Replaces the contacts. One that was there in the last step keeps its impulse. */
void sskin_world_collide(sskin_world *world);

/* solver.c. Finds the impulses of a step, starting from those of the last, and applies them. */
void sskin_world_solve(sskin_world *world);

#endif
