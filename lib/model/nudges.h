/* Drawing nudges from 16 random streams abreast, one in each vector lane. */
#ifndef SSKIN_MODEL_NUDGES_H
#define SSKIN_MODEL_NUDGES_H

#include "model/model.h"

enum { NUDGE_LANES = 16, NUDGE_ROUND = 32 };

/* A nudge is made of 32 uniform bits. The high 16 are its own. The low 16 are drawn once for a
 * round of nudges, and move each so little that two are correlated by only about 1e-10.
 *
 * The highest bit says whether the nudge goes behind, away from the inactive robot. The other 31,
 * less `touching`, give w, which is negative if that robot touches the ring. On either side of 0,
 * x = 1/2 + scale w is uniform from -1/2 to 1/2. The direction is theta = pi x, or the opposite. */
typedef struct {
    uint32_t touching;
    float touching_scale, free_scale;
    float shield; /* x^2 at the edge of region I */
    float r_b;    /* in units of R_A */
} nudge_rule;

/* xoshiro128+, whose weak lowest bits hardly count. */
typedef struct {
    _Alignas(64) uint32_t state[4][NUDGE_LANES];
} nudge_streams;

/* In units of R_A. */
typedef struct {
    _Alignas(64) double par[NUDGE_LANES], perp[NUDGE_LANES];
} nudge_sums;

nudge_rule sskin_nudge_rule(const model_settings *model, double r_b_over_r_a);

/* Gives the lanes of each set the first streams of the trials from `trial` on; or, if they serve
 * `one_trial`, its streams from `stream` on. */
void sskin_nudges_start(nudge_streams *streams, size_t sets, uint64_t seed, uint64_t trial,
                        bool one_trial, uint32_t stream);

/* Draws `count` nudges in each lane, from the start of a round, and writes their sums. */
void sskin_nudges_sum(const nudge_rule *rule, nudge_streams *streams, size_t count,
                      nudge_sums *sums);

/* Draws up to a round, and writes each nudge by itself. */
void sskin_nudges_list(const nudge_rule *rule, nudge_streams *streams, size_t count,
                       nudge_sums *each);

#endif
