/* Drawing nudges from 16 random streams abreast, one in each vector lane. */
#ifndef SSKIN_MODEL_NUDGES_H
#define SSKIN_MODEL_NUDGES_H

#include "model/handle.h"

enum { NUDGE_LANES = 16 };

/* One 32-bit draw makes a nudge. Its highest bit says whether the nudge goes behind, away from the
 * inactive robot. The other 31, less `touching`, give w, which is negative if that robot touches
 * the ring. On either side of 0, x = 1/2 + scale w is uniform from -1/2 to 1/2. The direction is
 * theta = pi x, or the opposite one. */
typedef struct {
    uint32_t touching;
    float touching_scale, free_scale;
    float shield; /* x^2 at the edge of region I */
    float r_b;    /* in units of R_A */
} nudge_rule;

typedef struct {
    uint32_t state[4][NUDGE_LANES]; /* xoshiro128+, whose weak lowest bits hardly count */
    double par[NUDGE_LANES], perp[NUDGE_LANES]; /* sums, in units of R_A */
} nudge_group;

nudge_rule sskin_nudge_rule(const sskin_model *model, double r_b_over_r_a);

/* Gives a lane one of a trial's streams, and sums of 0. */
void sskin_nudges_start(nudge_group *group, size_t lane, uint64_t seed, uint64_t trial,
                        uint32_t stream);

/* Adds `count` nudges to each of the first `lanes` lanes, and perhaps to others. */
void sskin_nudges_draw(const nudge_rule *rule, nudge_group *group, size_t lanes, size_t count);

#endif
