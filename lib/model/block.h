/* A block of points on its way through the model, with an array for each quantity:
 *
 *     strokes    from the robot's parameters             piston_closed.c
 *     steps      from the strokes, friction and ratio    piston_closed.c
 *     edges      from the half angle                     moments.c
 *     moments    from the steps, edges and the rest      moments.c
 *
 * Each stage is a few plain loops, which the compiler vectorises. A stage whose inputs are the same
 * for all points of a batch runs for the first block alone. */
#ifndef SSKIN_MODEL_BLOCK_H
#define SSKIN_MODEL_BLOCK_H

#include "model/model.h"

/* So many that loops are long, and so few that their arrays stay in the first cache. */
enum { BLOCK_POINTS = 128 };

/* The published steps over the solution of Eq. 4. */
#define PUBLISHED_STEPS 2.0

typedef double block_array[BLOCK_POINTS];

/* The robot's part in Eq. 4; see piston_closed.c. */
typedef struct {
    block_array sin_phase, cos_phase;
    block_array ahead;     /* the phase that is left until the arm is fully out */
    block_array full_rise; /* 1 - sin(gamma) */
    block_array reach;     /* A0 m2 / m */
    block_array pusher;    /* (m1 + m2) / m */
    block_array grip;      /* the drag k for mb = 2 m and a friction of 1 */

    /* For the first guess: gamma, (pi/2 - gamma) (pi/2 + gamma), and that over 2 cos(gamma). */
    float phase[BLOCK_POINTS], span[BLOCK_POINTS], bend[BLOCK_POINTS];
} block_strokes;

/* The nudge of one boundary: R = scale G(end). */
typedef struct {
    block_array drag, scale, end;
    block_array by_drag, by_reach, by_phase; /* dR/dk, dR/d ln(reach) and dR/d gamma */
} block_boundary;

/* Of the edge of the shielded region: sin(Psi), 1 - sin(Psi) and sin(Psi) cos(Psi). */
typedef struct {
    block_array sine, coversine, lobe;
} block_edges;

typedef struct {
    _Alignas(64) block_array input[INPUT_COUNT];
    block_strokes strokes;
    block_boundary boundary[2]; /* the ring alone, and with the inactive robot */
    block_edges edges;
    block_array toward;                    /* the chance that a trial drifts toward the robot */
    block_array slope[PREDICTION_OUTPUTS]; /* derivatives of the outputs by the input `by` */

    size_t count, by;
    bool published;
    bool one_law;   /* every point has the same lambda, Psi, f and T */
    bool one_nudge; /* every point has the same steps and Psi */

    double *mean_par, *var_par, *var_perp; /* where this block's moments go */
} model_block;

/* Defines a stage from an inline function of the block and of whether to fuse. */
#define STAGE(name, body) VECTORISED(name, (model_block * block), (block), body(block, FUSED))

/* Fills block->strokes. It reads neither the friction nor the mass ratio. */
void sskin_block_strokes(model_block *block);

/* Fills the inputs R_A and R_B. */
void sskin_block_steps(model_block *block);

/* Fills the partial derivatives in block->boundary. */
void sskin_block_partials(model_block *block);

/* Fills block->slope for R_A and R_B. It needs the partials only if `by` moves the steps. */
void sskin_block_step_slopes(model_block *block);

/* Fills block->edges, which the other stages need. It reads the half angle alone. */
void sskin_block_edges(model_block *block);

/* Writes the mean and both variances. */
void sskin_block_moments(model_block *block);

/* Fills block->toward. */
void sskin_block_toward(model_block *block);

/* Fills block->slope for the moments, from its rows for the steps. */
void sskin_block_moment_slopes(model_block *block);

/* R_A and R_B (m) by integrating Eq. 4, for a model and a ratio that were checked. */
sskin_status sskin_steps_ode(const model_settings *model, double mass_ratio, double steps[2]);

#endif
