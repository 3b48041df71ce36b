/* The nudge law (Eqs. 1 and 2): how far a nudge moves the ring. Its direction theta is uniform, and
 * is measured from the inactive robot, which touches the ring with probability lambda.
 * The moments, the sampler and the steering plant all read this one table. */
#ifndef SSKIN_MODEL_NUDGE_LAW_H
#define SSKIN_MODEL_NUDGE_LAW_H

#include <stdbool.h>

typedef enum {
    REGION_SHIELDED, /* I:   |theta| < Psi, into the inactive robot */
    REGION_SIDE,     /* II:  Psi < |theta| < pi/2 */
    REGION_BEHIND,   /* III: |theta| > pi/2, away from it */
    REGION_COUNT
} nudge_region;

typedef enum {
    STEP_NONE,   /* the nudge is spent on the inactive robot */
    STEP_ALONE,  /* R_A: the ring moves by itself */
    STEP_LOADED, /* R_B: it takes the inactive robot along */
    STEP_KINDS
} nudge_step;

static inline nudge_step sskin_nudge_law(nudge_region region, bool touching) {
    static const nudge_step law[REGION_COUNT][2] = {
        /*                   free        touching */
        [REGION_SHIELDED] = {STEP_NONE, STEP_LOADED},
        [REGION_SIDE] = {STEP_ALONE, STEP_ALONE},
        [REGION_BEHIND] = {STEP_ALONE, STEP_LOADED},
    };
    return law[region][touching];
}

/* The length of a nudge, from cos theta and cos Psi. */
static inline double sskin_nudge_length(double cosine, double shielded_cosine, bool touching,
                                        double r_a, double r_b) {
    nudge_region region = REGION_SIDE;
    if (cosine > shielded_cosine)
        region = REGION_SHIELDED;
    else if (cosine < 0)
        region = REGION_BEHIND;

    const double length[STEP_KINDS] = {[STEP_ALONE] = r_a, [STEP_LOADED] = r_b};
    return length[sskin_nudge_law(region, touching)];
}

#endif
