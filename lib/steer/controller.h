/* The controller, its state and its policies, for the files of this module. */
#ifndef SSKIN_STEER_CONTROLLER_H
#define SSKIN_STEER_CONTROLLER_H

#include "core/random.h"
#include "segment/segment.h"

#include <sskin/steer.h>

enum {
    STEER_MAX_ROBOTS = 64,
    STEER_BASE_WIDTH = 4, /* the last step and S */
    STEER_MAX_WIDTH = STEER_BASE_WIDTH + STEER_MAX_ROBOTS + 1
};

#define STEER_MAX_COORDINATE 1e9

enum {
    CONTROLLER_MAX_INACTIVE,
    CONTROLLER_ARRIVAL_RADIUS,
    CONTROLLER_RADIO_RANGE,
    CONTROLLER_CONSENSUS_ROUNDS,
    CONTROLLER_PARAMETER_COUNT
};

/* What the robots carry from one period to the next. All zeros is the start of a route. */
typedef struct {
    size_t reached;
    size_t robots;    /* in the period before */
    uint64_t present; /* bit i: robot i was not lost then */
    double ring[2];   /* NaN if it was not tracked */
    double centroid[STEER_MAX_ROBOTS][2];
} sskin_journey;

struct sskin_controller {
    double value[CONTROLLER_PARAMETER_COUNT];
    double *waypoints;
    size_t waypoint_count;
    sskin_journey journey;
};

/* Where everything is at the start of a period. */
typedef struct {
    const double *ring; /* NaN if it is not tracked */
    const double *xy;
    size_t robots;
} sskin_positions;

sskin_status sskin_controller_check_route(const sskin_controller *controller);

/* Checks that the model has the observables of this many robots. */
sskin_status sskin_controller_check_model(const sskin_dynamics *dynamics, size_t robots);

static inline double sskin_squared_distance(const double a[2], const double b[2]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

/* One row of sskin_observe_control. */
void sskin_control_state(const double step[2], const double centre[2], const double *xy,
                         const double *inactive, size_t robots, bool with_flags, double *state);

/* sskin_learn_control. Its advice is in seconds, or in periods if `period` (s) is 0. */
sskin_status sskin_learn_from(const sskin_series *series, double period,
                              const sskin_segmenter *segmenter, sskin_dynamics **dynamics);

/* What each robot knows. A lost one hears nobody, itself included, and its centroid is NaN. */
typedef struct {
    uint64_t hears[STEER_MAX_ROBOTS]; /* bit j: robot j is within range */
    double centroid[STEER_MAX_ROBOTS][2];
} sskin_consensus;

/* Links the robots that are within `range` (m), and averages for at most `rounds` rounds. */
void sskin_consensus_reach(const double *xy, size_t robots, double range, size_t rounds,
                           sskin_consensus *consensus);

/* The three policies. Each fills `inactive`. */
sskin_status sskin_policy_learned(const sskin_controller *controller,
                                  const sskin_dynamics *dynamics, const sskin_positions *scene,
                                  sskin_journey *journey, double *inactive);

void sskin_policy_oracle(const sskin_controller *controller, const sskin_positions *scene,
                         sskin_journey *journey, double *inactive);

void sskin_policy_random(const sskin_controller *controller, size_t robots, sskin_random *random,
                         double *inactive);

#endif
