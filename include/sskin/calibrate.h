/* Fitting the arena to a lab's recordings, to its table of drifts, or to both. */
#ifndef SSKIN_CALIBRATE_H
#define SSKIN_CALIBRATE_H

#include <sskin/arena.h>
#include <sskin/fit.h>
#include <sskin/trial.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How to calibrate: a parameter table, and which of the arena's parameters are free. */
typedef struct sskin_calibrator sskin_calibrator;

/* Makes a calibrator with the defaults. Until a parameter is named, it frees all that a lab cannot
 * weigh or measure: the frictions, the clearance, the servos and the like. */
SSKIN_API sskin_status sskin_calibrator_new(sskin_calibrator **calibrator);

/* Frees a calibrator; NULL is allowed. */
SSKIN_API void sskin_calibrator_free(sskin_calibrator *calibrator);

/* Row `index` of the calibrator's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_calibrator_parameter(size_t index);

/* Sets a parameter by name. */
SSKIN_API sskin_status sskin_calibrator_set(sskin_calibrator *calibrator, const char *name,
                                            double value);

/* Reads a parameter by name. */
SSKIN_API sskin_status sskin_calibrator_get(const sskin_calibrator *calibrator, const char *name,
                                            double *value);

/* Lets the fit vary one of the arena's parameters, of up to 20 in all. `range` is its least and
 * greatest value, or NULL for a range around its starting value. The prior is normal, with the
 * range two deviations to each side; in the logarithm, if the range is above 0. The name
 * "unmeasured", with no range, frees the default parameters beside those that are named. */
SSKIN_API sskin_status sskin_calibrator_vary(sskin_calibrator *calibrator, const char *name,
                                             const double range[2]);

/* Adds to the names of the data, such as their files', which the fitted arena will keep. */
SSKIN_API sskin_status sskin_calibrator_name_data(sskin_calibrator *calibrator, const char *names);

/* Gives the take of this number, from 0, a copy of the list "drive" of `driven`, on the take's
 * clock. A take without one has that of the starting arena, if any. A drive is replayed, and its
 * moves are also forecast as by sskin_arena_forecast. */
SSKIN_API sskin_status sskin_calibrator_set_drive(sskin_calibrator *calibrator, size_t take,
                                                  const sskin_arena *driven);

/* A fitted arena, with the errors of its parameters. What it gives out lives until it is freed. */
typedef struct sskin_calibration sskin_calibration;

/* Fits the free parameters of `start` to up to 100 checked takes and to a table of up to 100 rings.
 * `count` may be 0, or `drift` NULL. A take's ring is the arena's, unless its analyzer gave a
 * ring_mass. The result does not depend on `threads`, where 0 uses every processor. A named
 * parameter that no experiment has, such as a light's place in the dark, is refused with
 * SSKIN_NOT_IDENTIFIABLE. One that the data fix only weakly keeps the width of its prior. */
SSKIN_API sskin_status sskin_calibration_new(const sskin_calibrator *calibrator,
                                             const sskin_arena *start,
                                             const sskin_trial *const *takes, size_t count,
                                             const sskin_drift_table *drift, uint64_t seed,
                                             unsigned threads, sskin_calibration **calibration);

/* Frees a calibration; NULL is allowed. */
SSKIN_API void sskin_calibration_free(sskin_calibration *calibration);

/* The starting arena with the fitted values and their uncertainty (see sskin_arena_sample), the
 * takes' ring, and a higher step_rate if it needs one. */
SSKIN_API const sskin_arena *sskin_calibration_arena(const sskin_calibration *calibration);

/* One of three tables, or NULL for any other name.
 *   "parameters"  for each: value, error, start, the range from low to high, and its correlation
 *                 with each, as corr_NAME. The calibration's warnings go with this table.
 *   "statistics"  for each: measured, its error, simulated, whether it was fitted, and the ratio of
 *                 simulated to measured.
 *   "fit"         one row: chi2, degrees_of_freedom, p_value, takes_misfit, spreads_misfit, runs,
 *                 failed_runs, seed, version, and worst_ratio, which is the largest factor
 *                 between a simulated statistic and the measured one. */
SSKIN_API const sskin_columns *sskin_calibration_table(const sskin_calibration *calibration,
                                                       const char *name);

#ifdef __cplusplus
}
#endif
#endif
