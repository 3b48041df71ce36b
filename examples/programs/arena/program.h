/* The parts of sskin-arena. */
#ifndef ARENA_PROGRAM_H
#define ARENA_PROGRAM_H

#include "common/arena_input.h"
#include "common/take_input.h"

#include <sskin/fit.h>

#include <math.h>

enum { MAX_ROBOTS = 1000 };

/* setup.c: the arena that the command line describes, in a scene unless that is NULL. */
extern struct setup {
    const char *arena, *phases, *poses, *start_from, *replay, *drive, *forecast, *changes;
    cli_list gaits;
    uint64_t frame, moves;

    sskin_take *recording;  /* that is replayed, or NULL */
    double recording_start; /* its time at the trials' time 0, s */
} setup;
sskin_arena *setup_arena(const cli_request *request, const char *scene);

/* cues.c: what --at changes during a run. */
extern size_t cue_count;
const char *cue_add(const char *text);
sskin_take *cue_run(const sskin_arena *arena, double duration, uint64_t seed, uint64_t trial);

/* figure.c: the plot, gathered trial by trial or mass by mass. */
void figure_begin(const sskin_arena *arena, double duration, bool prefer_drift);
bool figure_needs_takes(void);
void figure_add_take(const sskin_arena *arena, const sskin_take *take);
void figure_add_mean(const char *column, sskin_mean values);
void figure_end(const char *path, const sskin_arena *arena, const sskin_drift_table *paper);

/* film.c */
void animate(const char *path, const sskin_arena *arena, const sskin_take *take, double step);

/* forecast.c */
void forecast(const cli_request *request, const sskin_arena *arena, unsigned threads);

#endif
