/* The steps in closed form, and their derivatives. Each stage needs the one before it. */
#ifndef SSKIN_MODEL_PISTON_CLOSED_H
#define SSKIN_MODEL_PISTON_CLOSED_H

#include "model/block.h"

/* Fills block->strokes. It reads neither the friction nor the mass ratio. */
void sskin_block_strokes(model_block *block);

/* Fills the inputs R_A and R_B. */
void sskin_block_steps(model_block *block);

/* Fills the partial derivatives in block->boundary. */
void sskin_block_partials(model_block *block);

/* Fills block->slope for R_A and R_B. */
void sskin_block_step_slopes(model_block *block);

#endif
