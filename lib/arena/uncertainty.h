/* What a calibration leaves open about an arena, and where that knowledge came from. */
#ifndef SSKIN_ARENA_UNCERTAINTY_H
#define SSKIN_ARENA_UNCERTAINTY_H

#include <sskin/scenes.h>

#include <stdbool.h>

/* Each line that holds a part of it starts with this word, in an arena file too. */
#define UNCERTAINTY_WORD "calibration"

enum { ARENA_MAX_FITTED = 20, ARENA_NOTE_SIZE = 400 };

typedef enum {
    NOTE_DATA,    /* the names of what was fitted */
    NOTE_SEED,    /* of the calibration */
    NOTE_VERSION, /* of the library that made it */
    NOTE_VERDICT, /* "accepted" or "rejected" */
    NOTE_WORST,   /* the worst ratio of a simulated statistic to the measured one */
    NOTE_HELD,    /* the parameters that no lab can measure, and that were not free */
    NOTE_COUNT
} sskin_arena_note;

/* The value is normal, or its logarithm is if `low` is positive, but it never leaves its range.
 * It counts only while the arena has this very value, so one that is changed by hand is exact. */
typedef struct {
    size_t index; /* in the arena's table */
    double value, error, low, high;
    double correlation[ARENA_MAX_FITTED]; /* with each one before it */
} sskin_fitted;

/* All zero for an arena that was never calibrated. */
typedef struct {
    char note[NOTE_COUNT][ARENA_NOTE_SIZE];
    sskin_fitted fitted[ARENA_MAX_FITTED];
    size_t count;
} sskin_uncertainty;

/* Adds to a note, after a comma if it has text. A long one is cut short, and what a file's line
 * cannot hold becomes "?". */
void sskin_uncertainty_note(sskin_uncertainty *uncertainty, sskin_arena_note note,
                            const char *text);

/* Gives an arena a copy of an uncertainty, or none for NULL. */
sskin_status sskin_arena_attach(sskin_arena *arena, const sskin_uncertainty *uncertainty);

/* Whether sskin_arena_sample would change any parameter. */
bool sskin_arena_is_uncertain(const sskin_arena *arena);

/* Errors cannot grow past the priors, so they do not cover a ratio beyond this. The real trial of
 * Savoie et al. gives about 1.5, and a radius taken for a diameter 1,000. */
#define SSKIN_HOPELESS_RATIO 10

/* If the data rejected the arena, the worst ratio of simulated to measured; otherwise 0. */
double sskin_arena_misfit(const sskin_arena *arena);

/* Fails if no prediction should rest on this arena, and says what to do. */
sskin_status sskin_arena_check_calibration(const sskin_arena *arena);

/* Raises a step_rate that was set, if fitted or drawn values need a shorter step. */
sskin_status sskin_arena_raise_step_rate(sskin_arena *arena);

/* For files: reads what follows UNCERTAINTY_WORD on a line, and cuts it up. */
sskin_status sskin_uncertainty_read(sskin_arena *arena, char *line);

#endif
