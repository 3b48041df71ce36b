/* A world's shapes at rest among what is solid: how far they overlap, and what frees them. */
#ifndef SSKIN_ARENA_CROWD_H
#define SSKIN_ARENA_CROWD_H

#include "arena/world.h"
#include "core/random.h"

/* Given poses may overlap by this share of an arm's thickness, as those of a simulated take do. */
#define GIVEN_OVERLAP 0.2

/* How far a robot is into other things, m. */
typedef struct {
    sskin_robot *robot;
    double sum, deepest;

    /* Of the deepest: the robot's own link, and what that is in, or NULL for the ring. */
    const sskin_box *link, *box;
    sskin_robot *other; /* whose box that is, or NULL */
} sskin_intrusion;

static inline double crowd_depth(const sskin_world *world, const sskin_box *link,
                                 const sskin_box *box) {
    return box ? -sskin_box_gap(link, box)
               : sskin_box_furthest(link, world_home(world)) - world->room;
}

/* Here and below, only the first so many `links` of each robot count: its body, or all. */
sskin_intrusion sskin_crowd_intrusion(const sskin_world *world, sskin_robot *robot, int links);

/* True if no overlap is deeper than given poses may have. */
bool sskin_crowd_is_clear(const sskin_world *world, int links);

/* Fails otherwise, and names the deepest. */
sskin_status sskin_crowd_check(const sskin_world *world, int links);

/* One round of a search for arms that fit: it turns those of overlapping robots at random, and then
 * toward less overlap. So it does their headings where `stances`, which may be NULL, has NaN. */
sskin_status sskin_crowd_shake(const sskin_world *world, const sskin_stance *stances,
                               sskin_random *random);

#endif
