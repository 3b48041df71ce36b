/* Steering a collective: a greedy decentralised controller, and simulated plants to try it on.
 *
 * Once in each control period the controller is told where the robots are, and says which of them
 * are to hold still until the next. All that it knows of the effect comes from a learned model.
 * There are 1 to 64 robots. Coordinates are in m, within +-1e9; NaN is a lost position. */
#ifndef SSKIN_STEER_H
#define SSKIN_STEER_H

#include <sskin/arena.h>
#include <sskin/columns.h>
#include <sskin/model.h>
#include <sskin/segment.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number of observables that a controller's model has: 4, or robots + 5 with the flags. */
SSKIN_API sskin_status sskin_observe_control_width(size_t robots, int with_flags,
                                                   size_t *psi_width);

/* Those observables for a recording with one sample in each control period, ready for
 * sskin_learn_control, whose segmenter needs the flags. For each sample `xy` has a point
 * for each robot, and `inactive` is 1 for those that hold still from then to the next sample,
 * otherwise 0. If `ring_xy` is NULL, the robots' centroid stands for the ring's centre. A row of
 * `psi` is the ring's last step (m) and S; then, if `with_flags` is not 0, the flags and 1. The
 * first row is lost, so the results for several recordings can be joined end to end. */
SSKIN_API sskin_status sskin_observe_control(const double *ring_xy, const double *xy,
                                             const double *inactive, size_t samples, size_t robots,
                                             int with_flags, double *psi);

/* Learns a controller's model from those observables: the segmenter's, or a single operator if
 * `segmenter` is NULL. If the effect of the control cannot be told from zero, the status is
 * SSKIN_NOT_IDENTIFIABLE, and the message says about how much data is needed. */
SSKIN_API sskin_status sskin_learn_control(const sskin_segmenter *segmenter, const double *psi,
                                           size_t samples, size_t width, sskin_dynamics **dynamics);

/* The controller's settings, its route, and how far along that it has come. */
typedef struct sskin_controller sskin_controller;

/* Makes a controller with no route. */
SSKIN_API sskin_status sskin_controller_new(sskin_controller **controller);

/* Frees a controller; NULL is allowed. */
SSKIN_API void sskin_controller_free(sskin_controller *controller);

/* Row `index` of the controller's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_controller_parameter(size_t index);

/* Sets a parameter. */
SSKIN_API sskin_status sskin_controller_set(sskin_controller *controller, const char *name,
                                            double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_controller_get(const sskin_controller *controller, const char *name,
                                            double *value);

/* Starts afresh on a copy of 1 to 1,000,000 waypoints. The last is the goal, and once there the
 * controller keeps steering toward it. */
SSKIN_API sskin_status sskin_controller_set_route(sskin_controller *controller,
                                                  const double *waypoints, size_t count);

/* Decides one control period: `inactive` gets 1 for each robot that is to hold still, otherwise 0.
 * `dynamics` is from sskin_learn_control. `xy` has a point for each robot; one that is
 * lost stays active. `ring_xy` is the ring's centre, or NULL if that is not tracked. */
SSKIN_API sskin_status sskin_controller_step(sskin_controller *controller,
                                             const sskin_dynamics *dynamics, const double *ring_xy,
                                             const double *xy, size_t robots, double *inactive);

/* The number of waypoints that the steps so far have reached, the goal among them. */
SSKIN_API size_t sskin_controller_reached(const sskin_controller *controller);

/* A simulated collective to steer: the nudge process of the kinetic model, or an arena. */
typedef struct sskin_plant sskin_plant;

/* Who picks the inactive robots in a run. */
typedef enum {
    SSKIN_POLICY_LEARNED = 0, /* the controller, with a learned model */
    SSKIN_POLICY_ORACLE = 1,  /* stop the robot nearest the goal, which suits a light ring */
    SSKIN_POLICY_RANDOM = 2   /* any allowed pattern, kept until "switch_chance" draws the next */
} sskin_policy;

/* Makes a plant: the nudge process of the paper's robots in the 9.78 g ring. */
SSKIN_API sskin_status sskin_plant_new(sskin_plant **plant);

/* Frees a plant; NULL is allowed. */
SSKIN_API void sskin_plant_free(sskin_plant *plant);

/* Row `index` of the parameter table of all plants, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_plant_parameter(size_t index);

/* The number of parameters that this kind of plant has. They are the first rows of the table. */
SSKIN_API size_t sskin_plant_parameter_count(const sskin_plant *plant);

/* Sets a parameter. */
SSKIN_API sskin_status sskin_plant_set(sskin_plant *plant, const char *name, double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_plant_get(const sskin_plant *plant, const char *name, double *value);

/* Makes the plant the nudge process of a copy of `model`. */
SSKIN_API sskin_status sskin_plant_use_model(sskin_plant *plant, const sskin_model *model);

/* Makes the plant a copy of `arena`, which must have a ring and no light. Such a plant has
 * only the parameters "period" and "switch_chance". */
SSKIN_API sskin_status sskin_plant_use_arena(sskin_plant *plant, const sskin_arena *arena);

/* The number of robots. */
SSKIN_API size_t sskin_plant_robot_count(const sskin_plant *plant);

/* The samples in a run of `duration` (s): one at the start and one after each control period. The
 * periods are duration / period, rounded, from 1 to 10,000,000. */
SSKIN_API sskin_status sskin_plant_sample_count(const sskin_plant *plant, double duration,
                                                size_t *samples);

/* Learns a model from `duration` (s) of the random policy, in runs of 75 periods that share no
 * random numbers with sskin_plant_run. The model, and its failure on too little data, are those of
 * sskin_learn_control. The controller gives the allowed patterns. */
SSKIN_API sskin_status sskin_plant_train(const sskin_plant *plant,
                                         const sskin_controller *controller,
                                         const sskin_segmenter *segmenter, double duration,
                                         uint64_t seed, unsigned threads,
                                         sskin_dynamics **dynamics);

/* Runs trials of `duration` (s) along the controller's route, each with the ring at the origin at
 * first. Only the learned policy needs `dynamics`. For each trial, `progress` gets the ring's
 * displacement along the direction of the goal (m; 0 for a goal at the origin), and the others a
 * recording of sskin_plant_sample_count samples, as sskin_observe_control takes it. Any output may
 * be NULL. A trial depends on the seed and its number alone. */
SSKIN_API sskin_status sskin_plant_run(const sskin_plant *plant, const sskin_controller *controller,
                                       sskin_policy policy, const sskin_dynamics *dynamics,
                                       double duration, uint64_t seed, uint64_t first_trial,
                                       size_t trials, unsigned threads, double *progress,
                                       double *ring_xy, double *xy, double *inactive);

/* Fig. 8D: runs each policy toward goals 2 m left, right, up and down, in place of the controller's
 * route. The table has a row for each policy and goal, with the mean progress and its standard
 * error. `ring_xy`, unless NULL, gets that of sskin_plant_run for each of those 12 rows in turn. */
SSKIN_API sskin_status sskin_plant_compare(const sskin_plant *plant,
                                           const sskin_controller *controller,
                                           const sskin_dynamics *dynamics, double duration,
                                           uint64_t seed, size_t trials, unsigned threads,
                                           double *ring_xy, sskin_columns **table);

#ifdef __cplusplus
}
#endif
#endif
