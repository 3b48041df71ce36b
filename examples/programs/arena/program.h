/* The parts of sskin-arena. */
#ifndef ARENA_PROGRAM_H
#define ARENA_PROGRAM_H

#include "common/arena_input.h"

#include <sskin/fit.h>

#include <math.h>

enum { MAX_ROBOTS = 1000 };

/* setup.c: the arena that the command line describes. */
extern struct setup {
    const char *arena, *phases, *poses, *start_from, *replay;
    cli_list gaits;
    uint64_t frame;
} setup;
sskin_arena *setup_arena(const cli_request *request, const char *scene);

/* cues.c: what --at changes during a run. */
extern size_t cue_count;
const char *cue_add(const char *text);
sskin_take *cue_run(const sskin_arena *arena, double duration, uint64_t seed, uint64_t trial);

/* figure.c: the plot, gathered trial by trial or mass by mass, and the animation. */
void figure_begin(const char *path, const sskin_arena *arena, bool prefer_drift);
bool figure_needs_takes(void);
void figure_add_take(const sskin_arena *arena, const sskin_take *take);
void figure_add_mean(const char *column, sskin_mean values);
void figure_end(const char *path, const sskin_arena *arena, const sskin_drift_table *paper);
void animate(const char *path, const sskin_arena *arena, const sskin_take *take, double step);

#endif
