/* From a take to its named measures. An analyzer holds the settings. A trial is a take that has
 * passed its checks and lost its tracking glitches, and it gives tables of measures. */
#ifndef SSKIN_TRIAL_H
#define SSKIN_TRIAL_H

#include <sskin/analysis.h>
#include <sskin/columns.h>
#include <sskin/model.h>
#include <sskin/take.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How to measure takes: a parameter table, and the parts that the bodies play. */
typedef struct sskin_analyzer sskin_analyzer;

/* Makes an analyzer with the defaults: the body "ring" is the ring, all others are robots, and
 * the take's own flags tell which are inactive. */
SSKIN_API sskin_status sskin_analyzer_new(sskin_analyzer **analyzer);

/* Frees an analyzer; NULL is allowed. */
SSKIN_API void sskin_analyzer_free(sskin_analyzer *analyzer);

/* Row `index` of the analyzer's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_analyzer_parameter(size_t index);

/* Sets a parameter by name. */
SSKIN_API sskin_status sskin_analyzer_set(sskin_analyzer *analyzer, const char *name, double value);

/* Reads a parameter by name. */
SSKIN_API sskin_status sskin_analyzer_get(const sskin_analyzer *analyzer, const char *name,
                                          double *value);

/* Names the body that is the ring. With NULL there is none, and the MSD pools all the robots. */
SSKIN_API sskin_status sskin_analyzer_set_ring(sskin_analyzer *analyzer, const char *name);

/* Names the robots that are inactive throughout, in place of any flags. A count of 0 undoes it. */
SSKIN_API sskin_status sskin_analyzer_set_inactive(sskin_analyzer *analyzer,
                                                   const char *const *names, size_t count);

/* Names the bodies to leave out, in place of those named before. */
SSKIN_API sskin_status sskin_analyzer_set_ignored(sskin_analyzer *analyzer,
                                                  const char *const *names, size_t count);

/* A checked take. It borrows nothing, never changes, and may be shared by threads. */
typedef struct sskin_trial sskin_trial;

/* Checks a take and leaves out its glitches. A NULL `analyzer` means the defaults. A take that
 * shows signs of a slip, such as pixels for metres, is refused with SSKIN_FORMAT, and the message
 * gives the way out. For a take that is known to be right, such as a simulated one, set "checks"
 * to 0 and "keep_jumps" to 1. */
SSKIN_API sskin_status sskin_trial_new(const sskin_analyzer *analyzer, const sskin_take *take,
                                       sskin_trial **trial);

/* Frees a trial; NULL is allowed. */
SSKIN_API void sskin_trial_free(sskin_trial *trial);

/* The take as it is measured: every frame of the robots, and then of the ring if there is one.
 * Glitches are lost samples in it, and so is the sample after a jump that never comes back. Robots
 * that were named inactive are flagged so. It lives until the trial is freed. */
SSKIN_API const sskin_take *sskin_trial_take(const sskin_trial *trial);

/* The drift alone, by either rule, at the analyzer's stride: (v_par, v_perp) in m/s, and the time
 * used (s), which may be NULL. If no step can be used the status is SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_trial_drift(const sskin_trial *trial, sskin_drift_rule rule,
                                         double velocity[2], double *duration);

/* Lists the measures, with the texts "name", "unit", "meaning" and "needs". One that needs "lag"
 * takes it in seconds, as in "ring_msd(0.4)". One that needs "arena" is for simulated trials. */
SSKIN_API sskin_status sskin_measure_list(sskin_columns **list);

/* Computes a row of just the named measures. `names` ends with NULL. */
SSKIN_API sskin_status sskin_trial_measure(const sskin_trial *trial, const char *const *names,
                                           sskin_columns **row);

/* The name of table `index` of sskin_trial_table, or NULL past the last. */
SSKIN_API const char *sskin_trial_table_name(size_t index);

/* Computes one of the tables that doc/analysis.md describes. "trials" is a single row of all the
 * measures, with NaN for those that are undefined and warnings that say what was left out. If the
 * take lacks what another table is about, the status is SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_trial_table(const sskin_trial *trial, const char *name,
                                         sskin_columns **table);

/* Refuses recording `index`, with SSKIN_FORMAT, if it is a copy of an earlier one. It takes the
 * measure "fingerprint" of each, and their names or NULL. The two calls below check this too. */
SSKIN_API sskin_status sskin_check_copy(const double *fingerprints, const char *const *names,
                                        size_t index);

/* The MSD of several trials, pooled by pairs for each "ring_mass" in the order in which they first
 * come. The lags are set by the first trial of each mass. */
SSKIN_API sskin_status sskin_trials_ensemble(const sskin_trial *const *trials, size_t count,
                                             sskin_columns **table);

/* Sums up the drifts in `count` tables "trials", in a row for each ring mass. Trials with no mass
 * or no drift are left out; if that is all of them the status is SSKIN_NO_SOLUTION. */
SSKIN_API sskin_status sskin_trials_summary(const sskin_columns *const *rows, size_t count,
                                            sskin_columns **table);

/* Makes a take of the model's sampled path number `trial` for a ring of `ring_mass` (kg), with a
 * frame for each nudge. It has a "ring" and an inactive "robot", which lies in another direction in
 * each trial. */
SSKIN_API sskin_status sskin_take_new_sampled(const sskin_model *model, double ring_mass,
                                              uint64_t seed, uint64_t trial, sskin_take **take);

#ifdef __cplusplus
}
#endif
#endif
