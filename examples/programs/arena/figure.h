/* A scene's plot, gathered trial by trial, and its animation. */
#ifndef ARENA_FIGURE_H
#define ARENA_FIGURE_H

#include "arena/summary.h"

typedef struct figure figure;

figure *figure_begin(const char *path, const scene *chosen, const sskin_arena *arena);
void figure_add_trial(figure *drawing, const summary *trial);

/* The means of the trials of one ring mass. */
void figure_add_means(figure *drawing, const average means[COLUMNS]);

/* Draws the plot and frees the figure. */
void figure_end(figure *drawing);

/* Writes the maze's walls as the data block $walls. */
void figure_write_walls(FILE *script, const sskin_arena *arena);

/* Runs a trial again, and draws a frame for each `step` (s) of it; 0 picks the step. */
void animate(const char *path, const scene *chosen, const sskin_arena *arena, uint64_t seed,
             uint64_t trial, const sskin_take *take, double step);

#endif
