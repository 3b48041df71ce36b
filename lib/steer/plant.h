/* The plant handle, and what a run asks of each kind of plant. */
#ifndef SSKIN_STEER_PLANT_H
#define SSKIN_STEER_PLANT_H

#include "steer/state.h"

#include <sskin/steer.h>

enum {
    PLANT_PERIOD,
    PLANT_SWITCH_CHANCE,
    PLANT_SHARED_COUNT,
    PLANT_RING_MASS = PLANT_SHARED_COUNT, /* from here on, for the nudge process alone */
    PLANT_ROBOTS,
    PLANT_ROBOT_DISTANCE,
    PLANT_BEARING_DIFFUSION,
    PLANT_R_B,
    PLANT_PARAMETER_COUNT
};

enum { PLANT_MAX_PERIODS = 10000000 };

/* One trial is a `world` that `start` makes and `end` frees. */
typedef struct {
    sskin_status (*start)(const sskin_plant *plant, uint64_t seed, uint64_t trial, void **world);
    sskin_status (*observe)(const void *world, double ring[2], double *xy);
    sskin_status (*advance)(void *world, const double *inactive); /* by one period */
    void (*end)(void *world);
} sskin_plant_kind;

extern const sskin_plant_kind sskin_nudge_plant, sskin_arena_plant;

struct sskin_plant {
    double value[PLANT_PARAMETER_COUNT];
    const char *nudge_setting; /* a parameter that was set and that an arena would ignore */
    sskin_model *model;        /* exactly one of these two is not NULL */
    sskin_arena *arena;
};

#endif
