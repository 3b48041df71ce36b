/* What sweeps and calibrations share: how a simulated trial is set up, measured and recorded. */
#ifndef SSKIN_STUDY_EXPERIMENT_H
#define SSKIN_STUDY_EXPERIMENT_H

#include "study/runner.h"

#include <sskin/scenes.h>

#include <stdbool.h>

/* The arena's parameter of this name. */
sskin_status sskin_arena_find_parameter(const char *name, const sskin_parameter **row);

/* The value of a parameter that is known to exist. */
double sskin_arena_value(const sskin_arena *arena, const char *name);

/* The number of rows in a list that is known to exist. */
size_t sskin_arena_list_length(const sskin_arena *arena, const char *name);

/* Holds robot1, if nothing else would stop a robot. */
sskin_status sskin_stop_a_robot(sskin_arena *arena);

/* The same, for an arena that must have a ring that can drift. */
sskin_status sskin_prepare_for_drift(sskin_arena *arena);

/* Whether a trial's failure ends the whole job. After any other, the trial is left out. */
bool sskin_ends_all_trials(sskin_status status);

/* The nearest number with so many significant digits. */
double sskin_round_to_digits(double value, int digits);

#endif
