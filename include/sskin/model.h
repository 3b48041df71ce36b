/* The kinetic collision model: steps of the ring, moments of its drift, and sampled trials.
 * A mass ratio is robot mass / ring mass, from 1e-12 to 1e12. */
#ifndef SSKIN_MODEL_H
#define SSKIN_MODEL_H

#include <sskin/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The parameters of the robots and of a trial. */
typedef struct sskin_model sskin_model;

/* Values of the parameter "solver". */
enum { SSKIN_SOLVER_CLOSED = 0, SSKIN_SOLVER_ODE = 1 };

/* Makes a model with the paper's robots. */
SSKIN_API sskin_status sskin_model_new(sskin_model **model);

/* Makes a model in the convention of the printed Fig. 6C: doubled steps, a nudge_rate of 5 /s,
 * and the printed variances. */
SSKIN_API sskin_status sskin_model_new_published(sskin_model **model);

/* Makes an independent copy. */
SSKIN_API sskin_status sskin_model_copy(const sskin_model *model, sskin_model **copy);

/* Frees a model; NULL is allowed. */
SSKIN_API void sskin_model_free(sskin_model *model);

/* Row `index` of the model's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_model_parameter(size_t index);

/* Sets a parameter. Rules between parameters are checked on use, so any order of setting works. */
SSKIN_API sskin_status sskin_model_set(sskin_model *model, const char *name, double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_model_get(const sskin_model *model, const char *name, double *value);

/* Checks the rule between parameters: robot_mass > 2 arm_mass. */
SSKIN_API sskin_status sskin_model_check(const sskin_model *model);

/* 1 if the model follows the published convention, otherwise 0. */
SSKIN_API int sskin_model_is_published(const sskin_model *model);

/* 1 if the model, or one that it was copied from, came from a fit; otherwise 0. If so, and unless
 * `evidence` is NULL, it writes three numbers there: the fit's p-value, and the lowest and the
 * highest mass ratio that were measured. Planning heeds them. */
SSKIN_API int sskin_model_evidence(const sskin_model *model, double *evidence);

/* Gives those three numbers back to a model that was stored. NULL removes them. */
SSKIN_API sskin_status sskin_model_set_evidence(sskin_model *model, const double *evidence);

/* One input of a batch: "mass_ratio", or a parameter that stands in for the model's own.
 * `{"friction", 0.3}` is one number, and `{"friction", .values = array, .count = n}` an array.
 * Point i of the batch takes values[i / repeat % count], so arrays can span a grid. */
typedef struct {
    const char *name;
    double value;         /* for every point, if `values` is NULL */
    const double *values; /* count * repeat must divide the number of points */
    size_t count;
    size_t repeat; /* points in a row that share a value; 0 means 1 */
} sskin_model_input;

/* What a batch can give. */
enum {
    SSKIN_MODEL_R_A = 1,         /* the step of the ring alone, m */
    SSKIN_MODEL_R_B = 2,         /* its step with the inactive robot, m */
    SSKIN_MODEL_MEAN_PAR = 4,    /* the mean drift toward that robot, m/s */
    SSKIN_MODEL_VAR_PAR = 8,     /* the variance of a trial's velocity that way, m^2/s^2 */
    SSKIN_MODEL_VAR_PERP = 16,   /* and across */
    SSKIN_MODEL_PREDICTION = 31, /* all five of them */
    SSKIN_MODEL_TOWARD = 32      /* the chance that a trial drifts toward the robot */
};

/* Predicts at `points` sets of inputs. `wanted` is a sum of the constants above, and `outputs` gets
 * a row of `points` numbers for each, in their order. Steps are found only as often as the inputs
 * that decide them change; the inputs "r_a" and "r_b" give your own, in place of "mass_ratio". */
SSKIN_API sskin_status sskin_model_batch(const sskin_model *model, const sskin_model_input *inputs,
                                         size_t input_count, size_t points, unsigned wanted,
                                         double *outputs);

/* Exact derivatives at the same points, by each name in `by`, which NULL ends: "mass_ratio" or a
 * parameter, with the other inputs held fixed. For each name, `derivatives` gets the five rows of
 * SSKIN_MODEL_PREDICTION. They come from the closed form, whatever the solver. */
SSKIN_API sskin_status sskin_model_gradient(const sskin_model *model,
                                            const sskin_model_input *inputs, size_t input_count,
                                            size_t points, const char *const *by,
                                            double *derivatives);

/* For each mass ratio: the steps R_A and R_B (m), the mean drift toward the inactive robot (m/s),
 * and the variances along and across that direction (m^2/s^2). Any output may be NULL. */
SSKIN_API sskin_status sskin_model_predict(const sskin_model *model, const double *mass_ratio,
                                           size_t count, double *r_a, double *r_b, double *mean_par,
                                           double *var_par, double *var_perp);

/* The same outputs at one mass ratio, for each of `count` values of the parameter `name`. */
SSKIN_API sskin_status sskin_model_sweep(const sskin_model *model, double mass_ratio,
                                         const char *name, const double *values, size_t count,
                                         double *r_a, double *r_b, double *mean_par,
                                         double *var_par, double *var_perp);

/* The same moments from steps (m) of the caller's own, measured or from another stroke. */
SSKIN_API sskin_status sskin_model_moments(const sskin_model *model, const double *r_a,
                                           const double *r_b, size_t count, double *mean_par,
                                           double *var_par, double *var_perp);

/* The lowest mass ratio at which the mean drift changes sign, or SSKIN_NO_SOLUTION if it never
 * does. Only friction far above the paper's gives a second. */
SSKIN_API sskin_status sskin_model_critical_mass_ratio(const sskin_model *model,
                                                       double *mass_ratio);

/* The chance that one trial drifts toward the inactive robot, in the normal limit of many
 * nudges. */
SSKIN_API sskin_status sskin_model_toward_probability(const sskin_model *model,
                                                      const double *mass_ratio, size_t count,
                                                      double *probability);

/* Draws every nudge of trials first_trial, first_trial + 1, ... and writes their velocities as
 * `trials` rows of (v_par, v_perp), in m/s. A row depends on the seed and its trial number alone.
 * `threads` = 0 uses every processor. */
SSKIN_API sskin_status sskin_model_sample(const sskin_model *model, double mass_ratio,
                                          uint64_t seed, uint64_t first_trial, size_t trials,
                                          unsigned threads, double *velocity);

/* The nudges in a sampled trial: nudge_rate * duration, rounded, and at least 1. */
SSKIN_API sskin_status sskin_model_nudge_count(const sskin_model *model, size_t *nudges);

/* The paths of the same trials: for each, nudges + 1 rows of (s_par, s_perp) in m, from the
 * origin, evenly spaced over the duration. */
SSKIN_API sskin_status sskin_model_sample_paths(const sskin_model *model, double mass_ratio,
                                                uint64_t seed, uint64_t first_trial, size_t trials,
                                                unsigned threads, double *paths);

#ifdef __cplusplus
}
#endif
#endif
