/* Sweeps of the arena, and searches for a ring or a gait. Drift is in m/s, positive
 * toward the inactive robot, by the "midpoint" rule at 10 Hz unless a name says "start". */
#ifndef SSKIN_DESIGN_H
#define SSKIN_DESIGN_H

#include <sskin/arena.h>
#include <sskin/columns.h>
#include <sskin/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to sweep, how many trials to run, and what to look for. */
typedef struct sskin_designer sskin_designer;

/* Makes a designer with the defaults, which sweeps nothing and has no goal. */
SSKIN_API sskin_status sskin_designer_new(sskin_designer **designer);

/* Frees a designer; NULL is allowed. */
SSKIN_API void sskin_designer_free(sskin_designer *designer);

/* Row `index` of the designer's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_designer_parameter(size_t index);

/* Sets a parameter by name. */
SSKIN_API sskin_status sskin_designer_set(sskin_designer *designer, const char *name, double value);

/* Reads a parameter by name. */
SSKIN_API sskin_status sskin_designer_get(const sskin_designer *designer, const char *name,
                                          double *value);

/* Sweeps one more of the arena's parameters over distinct values. The design's points are all the
 * combinations, up to 10,000. Those that differ only in ring_mass make up a series. */
SSKIN_API sskin_status sskin_designer_sweep(sskin_designer *designer, const char *name,
                                            const double *values, size_t count);

/* Sweeps the gait of all robots likewise. The gaits are copied, with a distinct label for each. */
SSKIN_API sskin_status sskin_designer_sweep_gaits(sskin_designer *designer,
                                                  const sskin_gait *const *gaits,
                                                  const char *const *labels, size_t count);

/* What to look for in each series. */
typedef enum {
    SSKIN_GOAL_NONE = 0,
    SSKIN_GOAL_DRIFT = 1,          /* the rings that have a given drift */
    SSKIN_GOAL_FASTEST = 2,        /* the fastest ring, in either direction */
    SSKIN_GOAL_FASTEST_TOWARD = 3, /* toward the inactive robot */
    SSKIN_GOAL_FASTEST_AWAY = 4    /* away from it */
} sskin_goal;

/* Sets the goal; `drift` counts only for SSKIN_GOAL_DRIFT. The search stays within the 2 to 100
 * swept ring masses. If there are none, it starts from seven, of 0.3 to 6 times a robot's mass. */
SSKIN_API sskin_status sskin_designer_seek(sskin_designer *designer, sskin_goal goal, double drift);

/* The outcome of a sweep, or of sskin_optimize. Its tables live until it is freed. */
typedef struct sskin_design sskin_design;

/* Runs the sweep, of up to 1e6 trials. If nothing in the arena would stop a robot, robot1 is held.
 * A trial depends on the seed, the settings of its point and its place among that point's trials,
 * so a sweep can be split by values or by first_trial. The trials of a calibrated arena draw from
 * its uncertainty, and a fit that the data rejected with parameters held fixed is refused.
 * `threads` = 0 uses every processor. */
SSKIN_API sskin_status sskin_design_new(const sskin_designer *designer, const sskin_arena *arena,
                                        uint64_t seed, unsigned threads, sskin_design **design);

/* Searches for the gait with the best mean of a measure, such as "v_par" for the drift or "v_light"
 * for phototaxis; robot1 is held or the light lit if these need it. The designer's goal gives the
 * direction: SSKIN_GOAL_FASTEST_TOWARD for the most, _AWAY for the least, and otherwise the
 * greatest size. A parameter that is swept over two rising values is searched between them.
 *
 * The winner must beat the arena as given on fresh trials, or else that is the result. Unlike other
 * calls, this one may make its design though it ends with SSKIN_INTERRUPTED: set `*design` to NULL
 * first. That design has the best so far, unchecked. */
SSKIN_API sskin_status sskin_optimize(const sskin_designer *designer, const sskin_arena *arena,
                                      const char *measure, uint64_t seed, unsigned threads,
                                      sskin_design **design);

/* Frees a design; NULL is allowed. */
SSKIN_API void sskin_design_free(sskin_design *design);

/* One of the tables that doc/design.md describes, or NULL for any other name.
 *   "points"     the drift at each point. The design's warnings go with this table.
 *   "trials"     the drift in each trial.
 *   "rings"      the answers to the goal: ring_mass, from low to high at 95%, and a sentence.
 *   "model"      the kinetic model's curve for each series.
 *   "agreement"  whether that curve agrees with the arena, and a sentence.
 * sskin_optimize gives these instead, which doc/optimizing.md describes.
 *   "result"     one row: the arena to use, its gain, and a sentence. The warnings go with it.
 *   "check"      the fresh trials of the start and of the winner, summed up.
 *   "progress"   the leader after each batch of the search. */
SSKIN_API const sskin_columns *sskin_design_table(const sskin_design *design, const char *name);

/* An arena of sskin_optimize: "start", "winner", or the one of these that is the "result". It lives
 * until the design is freed. NULL for any other name, and for a sweep. */
SSKIN_API const sskin_arena *sskin_design_arena(const sskin_design *design, const char *name);

/* Makes the kinetic model for an arena's robots, with their masses, friction and gravity. Its
 * stroke and nudge rate are the paper's, scaled by the arms' reach and by the active robots' steps
 * in a second. It knows nothing else of the arena. */
SSKIN_API sskin_status sskin_arena_model(const sskin_arena *arena, sskin_model **model);

#ifdef __cplusplus
}
#endif
#endif
