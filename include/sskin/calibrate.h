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

/* Makes a calibrator with the defaults, and with nothing free. */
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

/* Lets the fit vary one of the arena's parameters, of up to 12 in all. `range` is its least and
 * greatest value, or NULL for a range around its starting value. */
SSKIN_API sskin_status sskin_calibrator_vary(sskin_calibrator *calibrator, const char *name,
                                             const double range[2]);

/* A fitted arena, with the errors of its parameters. What it gives out lives until it is freed. */
typedef struct sskin_calibration sskin_calibration;

/* Fits the free parameters of `start` to up to 100 checked takes and to a table of up to 100 rings.
 * `count` may be 0, or `drift` NULL. A take's ring is the arena's, unless its analyzer gave a
 * ring_mass. The result does not depend on `threads`, where 0 uses every processor. A parameter
 * that changes nothing is named with SSKIN_NOT_IDENTIFIABLE, and one that is fixed only weakly in a
 * warning. */
SSKIN_API sskin_status sskin_calibration_new(const sskin_calibrator *calibrator,
                                             const sskin_arena *start,
                                             const sskin_trial *const *takes, size_t count,
                                             const sskin_drift_table *drift, uint64_t seed,
                                             unsigned threads, sskin_calibration **calibration);

/* Frees a calibration; NULL is allowed. */
SSKIN_API void sskin_calibration_free(sskin_calibration *calibration);

/* The starting arena with the fitted values, and a higher step_rate if they need one. */
SSKIN_API const sskin_arena *sskin_calibration_arena(const sskin_calibration *calibration);

/* One of three tables, or NULL for any other name.
 *   "parameters"  for each: value, error, start, the range from low to high, and its correlation
 *                 with each, as corr_NAME. The calibration's warnings go with this table.
 *   "statistics"  for each: measured, its error, simulated, and whether it was fitted.
 *   "fit"         one row: chi2, degrees_of_freedom, p_value, takes_misfit, spreads_misfit, runs,
 *                 failed_runs, seed and version. */
SSKIN_API const sskin_columns *sskin_calibration_table(const sskin_calibration *calibration,
                                                       const char *name);

#ifdef __cplusplus
}
#endif
#endif
