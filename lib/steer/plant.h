/* The plant handle, and the nudge process. */
#ifndef SSKIN_STEER_PLANT_H
#define SSKIN_STEER_PLANT_H

#include "steer/controller.h"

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

struct sskin_plant {
    double value[PLANT_PARAMETER_COUNT];
    const char *nudge_setting; /* a parameter that was set and that an arena would ignore */
    sskin_model *model;        /* exactly one of these two is not NULL */
    sskin_arena *arena;
};

/* One trial of the nudge process. */
typedef struct {
    double r_a, r_b, contact_fraction, shielded_cosine;
    double nudges_per_period;
    double owed; /* the fraction of a nudge that whole periods have left over */
    double distance, bearing_step;
    size_t robots;
    double ring[2], bearing[STEER_MAX_ROBOTS];
    sskin_random random;
} sskin_nudge_world;

sskin_status sskin_nudge_start(const sskin_plant *plant, uint64_t seed, uint64_t trial,
                               sskin_nudge_world *world);
void sskin_nudge_observe(const sskin_nudge_world *world, double ring[2], double *xy);

/* By one period. */
sskin_status sskin_nudge_advance(sskin_nudge_world *world, const double *inactive);

#endif
