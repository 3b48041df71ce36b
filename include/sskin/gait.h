/* Gaits: the cycles of servo positions that robots walk, played by the firmware's own code.
 * A servo angle runs from 0 to pi (180 degrees), and pi/2 is a straight arm. The two servos face
 * opposite ways, so (0, pi) is a U and (pi, pi) is a Z. */
#ifndef SSKIN_GAIT_H
#define SSKIN_GAIT_H

#include <sskin/columns.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cycle of steps, built in or the user's own. It never changes once made. */
typedef struct sskin_gait sskin_gait;

/* The name of built-in gait `index`, or NULL past the last. The first is the paper's, "square". */
SSKIN_API const char *sskin_gait_name(size_t index);

/* Makes a built-in gait. */
SSKIN_API sskin_status sskin_gait_new_named(const char *name, sskin_gait **gait);

/* Makes a gait of 1 to 1024 steps. Each has a row of two servo angles (rad), a duration (0.02 to
 * 60 s) and a jitter (0 to 60 s), the largest random delay that is added to it; NULL is no jitter.
 * Values are rounded to what a robot stores: 0.1 degree and 1 ms. */
SSKIN_API sskin_status sskin_gait_new(const double *angles, const double *duration,
                                      const double *jitter, size_t count, sskin_gait **gait);

/* Makes the built-in gait of this name, or else reads the gait file at this path. It is a firmware
 * header, or a table, which needs the part "files". */
SSKIN_API sskin_status sskin_gait_open(const char *name, sskin_gait **gait);

/* Saves a gait file: a firmware header if `path` ends in .h, and otherwise a table. On failure
 * `path` is untouched. */
SSKIN_API sskin_status sskin_gait_save(const sskin_gait *gait, const char *path);

/* The two forms of a gait file. */
typedef enum { SSKIN_GAIT_TABLE = 0, SSKIN_GAIT_HEADER = 1 } sskin_gait_form;

/* Writes a gait file to a stream, which stays open. */
SSKIN_API sskin_status sskin_gait_save_stream(const sskin_gait *gait, sskin_gait_form form,
                                              FILE *stream);

/* Frees a gait; NULL is allowed. */
SSKIN_API void sskin_gait_free(sskin_gait *gait);

/* The number of steps in one cycle. */
SSKIN_API size_t sskin_gait_step_count(const sskin_gait *gait);

/* For each step: a row of two servo angles (rad), the duration (s), the jitter (s), and a row of
 * the two pulse widths (s) that command those angles. Any output may be NULL. */
SSKIN_API sskin_status sskin_gait_steps(const sskin_gait *gait, double *angles, double *duration,
                                        double *jitter, double *pulse_widths);

/* The mean time of one cycle (s): the durations and half of the jitters. */
SSKIN_API double sskin_gait_period(const sskin_gait *gait);

/* The model's nudge_rate (1/s) that this gait implies: active robots * steps / period, or 0 if it
 * holds one pose. It is a rule of thumb, checked only for the square gait. */
SSKIN_API sskin_status sskin_gait_nudge_rate(const sskin_gait *gait, size_t active_robots,
                                             double *rate);

/* The speed of the paper's servos with no load (rad/s), from their datasheet. */
#define SSKIN_SERVO_SPEED 8.72

/* A row for each step: its "start" and "end" in a cycle of mean length (s), the angles "servo1" and
 * "servo2" (rad), and the time "needed" to reach them from the step before at `servo_speed` (s). It
 * warns of steps that are shorter than that even with all their jitter. */
SSKIN_API sskin_status sskin_gait_timing(const sskin_gait *gait, double servo_speed,
                                         sskin_columns **timing);

/* Plays the gait on a robot that powers up at time[0]. Times (s) never decrease, span at most
 * 1e7 s, and count to the nearest ms from the first. `light` has a row of two sensor readings
 * (0 to 1023, lit above 255) for each time, which holds until the next; NULL is darkness. Writes,
 * for each time, a row of the two commanded angles (rad), and 1 if light has stopped the robot or
 * 0 if it is active. Either output may be NULL. */
SSKIN_API sskin_status sskin_gait_play(const sskin_gait *gait, const double *time,
                                       const double *light, size_t count, uint64_t seed,
                                       double *angles, double *inactive);

#ifdef __cplusplus
}
#endif
#endif
