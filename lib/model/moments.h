/* The moments of the drift from the steps, and their derivatives. */
#ifndef SSKIN_MODEL_MOMENTS_H
#define SSKIN_MODEL_MOMENTS_H

#include "model/block.h"

/* Fills block->edges, which the other stages need. It reads the half angle alone. */
void sskin_block_edges(model_block *block);

/* Writes the mean and both variances. */
void sskin_block_moments(model_block *block);

/* Writes the chance that a trial drifts toward the inactive robot. */
void sskin_block_toward(model_block *block, double *chance);

/* Fills block->slope for the moments, from its rows for the steps. */
void sskin_block_moment_slopes(model_block *block);

#endif
