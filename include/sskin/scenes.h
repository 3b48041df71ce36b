/* Whole arenas: the paper's scenes, arena files, pictures, and the measures of runs and recordings.
 */
#ifndef SSKIN_SCENES_H
#define SSKIN_SCENES_H

#include <sskin/arena.h>
#include <sskin/trial.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One of the two papers' experiments. The library owns it, and may add fields at its end. */
typedef struct {
    const char *name;
    double duration; /* of a trial, s */
    size_t trials;   /* enough to show the effect */
} sskin_scene;

/* Scene `index`, or NULL past the last. */
SSKIN_API const sskin_scene *sskin_scene_at(size_t index);

/* Sets up the named scene: a few parameters, such as the number of robots, and the maze's walls and
 * route. The rest stays, so the scene can be run with any robots. For the default robots, "ring"
 * and "drift" also set the jitter_scale that was fitted to those experiments. */
SSKIN_API sskin_status sskin_arena_set_scene(sskin_arena *arena, const char *name);

/* 1 if the robots, ring and floor are the paper's, so that its measured drifts apply; otherwise 0.
 * That is the scene "drift" with any ring_mass, and any settings of the solver. */
SSKIN_API int sskin_arena_is_papers(const sskin_arena *arena);

/* What an arena lacks for the parameter `name` to have any effect, such as "a light"; otherwise
 * NULL. */
SSKIN_API const char *sskin_arena_needs(const sskin_arena *arena, const char *name);

/* How many trials of `duration` (s) to ask of sskin_arena_run at once, so that the threads stay
 * busy and the takes stay small: from 1 to 4096. */
SSKIN_API size_t sskin_arena_batch_size(const sskin_arena *arena, double duration,
                                        unsigned threads);

/* Saves every parameter, gait and list of an arena as text, exactly. On failure `path` is
 * untouched. */
SSKIN_API sskin_status sskin_arena_save(const sskin_arena *arena, const char *path);

/* The same to a stream, which stays open. */
SSKIN_API sskin_status sskin_arena_save_stream(const sskin_arena *arena, FILE *stream);

/* Makes an arena from a file. What it leaves out has its default, which in a file of version 1 is
 * that of libsskin 1.1. */
SSKIN_API sskin_status sskin_arena_load(const char *path, sskin_arena **arena);

/* A calibrated arena carries its uncertainty: what the data leave open about each fitted parameter,
 * with the names of those data, the seed, the version, and whether the data rejected the fit.
 * Copies and files keep it. A fitted parameter that is given another value counts as exact. */

/* The bytes that any uncertainty fits in, as text. */
enum { SSKIN_UNCERTAINTY_SIZE = 16384 };

/* Writes the uncertainty as the lines of an arena file, or "" if there is none. `text` has room for
 * SSKIN_UNCERTAINTY_SIZE bytes. */
SSKIN_API sskin_status sskin_arena_get_uncertainty(const sskin_arena *arena, char *text);

/* Replaces the uncertainty by that of such a text. "" makes every parameter exact. */
SSKIN_API sskin_status sskin_arena_set_uncertainty(sskin_arena *arena, const char *text);

/* Makes one of the arenas that the calibration allows, with no uncertainty of its own, and a higher
 * step_rate if it needs one. It depends on the seed and `index` alone. */
SSKIN_API sskin_status sskin_arena_sample(const sskin_arena *arena, uint64_t seed, uint64_t index,
                                          sskin_arena **sample);

/* Draws the frame of a take that is nearest to `time` (s), as polygons to be filled in their order.
 * A row is a corner: the number of its "shape", its "x" and "y" (m), and the shape's "colour" as
 * 0xRRGGBB. Shape 0 is the white floor, which is the same at all times and holds the whole take. */
SSKIN_API sskin_status sskin_arena_draw(const sskin_arena *arena, const sskin_take *take,
                                        double time, sskin_columns **picture);

/* Makes the take to draw for a recording: with its markers aligned, if it shows any to be askew. */
SSKIN_API sskin_status sskin_arena_prepare_drawing(const sskin_arena *arena, const sskin_take *take,
                                                   sskin_take **prepared);

/* Makes the analyzer for this arena's own takes: it has the ring's mass and the robots' size, and
 * looks for no faults of tracking. */
SSKIN_API sskin_status sskin_arena_analyzer(const sskin_arena *arena, sskin_analyzer **analyzer);

/* As sskin_trial_new, for a recording of the experiment that this arena describes. The analyzer's
 * usual ring, "ring", is not sought if the arena has none, and may be missing if that is fixed. */
SSKIN_API sskin_status sskin_arena_trial(const sskin_arena *arena, const sskin_analyzer *analyzer,
                                         const sskin_take *take, sskin_trial **trial);

/* Measures a take that this arena made. The result is one row with the columns of sskin-arena,
 * labelled with the number `trial`. Drift is taken at 10 Hz, so with a ring frame_rate must be a
 * multiple of 10. */
SSKIN_API sskin_status sskin_arena_measure_run(const sskin_arena *arena, const sskin_take *take,
                                               uint64_t trial, sskin_columns **row);

/* Runs up to 1e6 trials as sskin_arena_run does, and gives such a row for each, with the seed and
 * the version. It keeps no takes, and raises frame_rate to a multiple of 10 and step_rate as
 * needed. The trials' numbers, here and above, may reach 2^53. */
SSKIN_API sskin_status sskin_arena_measure_trials(const sskin_arena *arena, double duration,
                                                  uint64_t seed, uint64_t first_trial,
                                                  size_t trials, unsigned threads,
                                                  sskin_columns **rows);

/* Where a tracked marker sits on a robot: `x` toward arm 1 from the body's centre and `y` to the
 * left of that (m), and the recorded heading less the body's (rad). */
typedef struct {
    const char *robot;
    double x, y, heading;
} sskin_marker;

/* The next three calls check a recording and leave out its glitches, as sskin_trial_new does with
 * this analyzer, which may be NULL. It must have a ring, unless the arena's is fixed: that is then
 * at "ring_pose", or the origin. */

/* Estimates the markers from the times at which inactive robots lie straight against the ring. A
 * row is a "robot" with its "x", "y" and "heading", which is known only modulo pi. They are 0 if
 * the robot fits into the ring as recorded, and NaN if the take does not show them. */
SSKIN_API sskin_status sskin_arena_markers(const sskin_arena *arena, const sskin_take *take,
                                           const sskin_analyzer *analyzer, sskin_columns **markers);

/* Makes a take of the robots' own centres and headings, from `count` known markers and estimates of
 * the others. A robot whose marker stays unknown loses its headings, with a warning. */
SSKIN_API sskin_status sskin_arena_align(const sskin_arena *arena, const sskin_take *take,
                                         const sskin_analyzer *analyzer,
                                         const sskin_marker *markers, size_t count,
                                         sskin_take **aligned);

/* sskin_arena_measure, given an analyzer and known markers. The result is one row with
 * "contact_fraction", "half_angle", "nudge_rate" and "nudge_size", and warnings that say which
 * markers were estimated and which robots were left out. */
SSKIN_API sskin_status sskin_arena_model_inputs(const sskin_arena *arena, const sskin_take *take,
                                                const sskin_analyzer *analyzer,
                                                const sskin_marker *markers, size_t count,
                                                sskin_columns **inputs);

/* Starts trials from a frame of a take, with its markers aligned. Small overlaps are parted by the
 * least change, a blocked arm is bent, and an angle that is not known is one that fits. A frame
 * is refused if a body must move by over 0.35 of its width, or 0.75 where angles are guessed.
 *
 * A row of `changes` is a "robot" with its "shift" (m), the "turn" of its body and the larger
 * "bend" of an arm (rad; NaN if not known). */
SSKIN_API sskin_status sskin_arena_start_at(sskin_arena *arena, const sskin_take *take,
                                            size_t frame, sskin_columns **changes);

/* Forecasts a take from the arena's drive, which must be on the take's clock. From the real poses
 * at each change of the commands it simulates the next `moves` of them, 1 to 1000. A robot that the
 * take flags as inactive is held.
 *
 * `scores` gets one row. "position" and "heading" are the r.m.s. error over the r.m.s. real change,
 * with standard errors in "position_error" and "heading_error". Then come the number of
 * "forecasts", the "moves", and the r.m.s. shift that "parted" the robots (m).
 *
 * `changes`, unless NULL, gets a row for each "time" and "robot", with "real_x", "real_y" and
 * "real_heading", the same for "forecast", and "parted". A forecast is NaN where the real poses do
 * not fit into the arena. */
SSKIN_API sskin_status sskin_arena_forecast(const sskin_arena *arena, const sskin_take *take,
                                            size_t moves, unsigned threads, sskin_columns **scores,
                                            sskin_columns **changes);

#ifdef __cplusplus
}
#endif
#endif
