/* The arena: three-link robots as rigid bodies on a floor, each run by the firmware's own code.
 * A pose is (x, y, heading) in m and rad. Arm 1 is at the end of the body that the heading points
 * to, and a joint angle is the arm's turn from straight, anticlockwise. Robots are numbered from 0
 * here, and named from "robot1" in a take. */
#ifndef SSKIN_ARENA_H
#define SSKIN_ARENA_H

#include <sskin/gait.h>
#include <sskin/take.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The set-up of an experiment: robots, gaits, ring, walls and light. */
typedef struct sskin_arena sskin_arena;

/* One trial in progress, which its caller runs in slices. It keeps its own copy of the arena. */
typedef struct sskin_simulation sskin_simulation;

/* Values of the parameter "start". */
enum { SSKIN_START_RANDOM = 0, SSKIN_START_GRID = 1 };

/* Values of the parameter "pattern". */
enum { SSKIN_PATTERN_NONE = 0, SSKIN_PATTERN_A = 1, SSKIN_PATTERN_B = 2 };

/* Makes the paper's experiment: five active robots with the square gait, in a ring, in the dark. */
SSKIN_API sskin_status sskin_arena_new(sskin_arena **arena);

/* Makes an independent copy. */
SSKIN_API sskin_status sskin_arena_copy(const sskin_arena *arena, sskin_arena **copy);

/* Frees an arena; NULL is allowed. */
SSKIN_API void sskin_arena_free(sskin_arena *arena);

/* Row `index` of the arena's parameter table, or NULL past the last. */
SSKIN_API const sskin_parameter *sskin_arena_parameter(size_t index);

/* Sets a parameter. Rules between parameters are checked on use, so any order of setting works.
 * Until ring_friction has been set, it changes in proportion to friction. */
SSKIN_API sskin_status sskin_arena_set(sskin_arena *arena, const char *name, double value);

/* Reads a parameter. */
SSKIN_API sskin_status sskin_arena_get(const sskin_arena *arena, const char *name, double *value);

/* 1 if this parameter has not been set and follows another, as ring_friction does; otherwise 0. */
SSKIN_API int sskin_arena_follows(const sskin_arena *arena, const char *name);

/* Makes such a parameter follow again, in the proportion that it has now. */
SSKIN_API sskin_status sskin_arena_follow(sskin_arena *arena, const char *name);

/* Gives every robot a copy of this gait. */
SSKIN_API sskin_status sskin_arena_set_gait(sskin_arena *arena, const sskin_gait *gait);

/* Gives each robot a copy of its own gait. `count` is the number of robots, or 1 for all alike. */
SSKIN_API sskin_status sskin_arena_set_gaits(sskin_arena *arena, const sskin_gait *const *gaits,
                                             size_t count);

/* The arena's own copy of gait `index`, or NULL past the last. If there is only one, all robots
 * walk it. It lives until the gaits are set again. */
SSKIN_API const sskin_gait *sskin_arena_gait(const sskin_arena *arena, size_t index);

/* Replaces one of the arena's lists by `count` rows. Each is empty at first.
 *   "walls"      (x1, y1, x2, y2), as in sskin_arena_set_walls.
 *   "route"      (x, y), as in sskin_arena_set_route.
 *   "ring_pose"  one row, the ring's starting pose; otherwise it is (0, 0, 0).
 *   "poses"      each robot's starting pose; otherwise the parameter "start" places them.
 *   "joints"     each robot's two starting joint angles, which need poses; otherwise a robot
 *                starts in the shape of its gait's present step, or in one that has room.
 *   "phases"     the share of its gait's period, 0 to 1, that each robot has walked at time 0;
 *                otherwise it is random.
 *   "holds"      (time, robot, flag), in order of time: from then on the robot is held straight
 *                (1) or let go (0), as by sskin_simulation_set_inactive. Up to 1e6 rows.
 *   "drive"      (time, robot, joint1, joint2, certainty), in order of time: from then on the
 *                robot is commanded as by sskin_simulation_set_joints. It takes the place of
 *                "pattern". The certainty is 1 unless the command was guessed. Up to 1e7 rows. */
SSKIN_API sskin_status sskin_arena_set_list(sskin_arena *arena, const char *name,
                                            const double *rows, size_t count);

/* Reads a list: the arena's own rows, which live until it is set again, their number, and the
 * numbers in each. Any output may be NULL. */
SSKIN_API sskin_status sskin_arena_get_list(const sskin_arena *arena, const char *name,
                                            const double **rows, size_t *count, size_t *width);

/* The name of list `index`, or NULL past the last. */
SSKIN_API const char *sskin_arena_list_name(size_t index);

/* Sets "drive" from a table with the columns time, robot1_joint1, robot1_joint2, robot2_joint1...
 * and perhaps certainty. */
SSKIN_API sskin_status sskin_arena_read_drive(sskin_arena *arena, const char *path);

/* Sets "drive" to the commands that one trial draws from "pattern" in `duration` (s). An arena that
 * draws none stays as it is. */
SSKIN_API sskin_status sskin_arena_draw_drive(sskin_arena *arena, double duration, uint64_t seed,
                                              uint64_t trial);

/* Sets "robots", "poses", "joints" and "ring_pose" from a frame of a take, so that trials start
 * there, at rest. The robots are the bodies "robotN" in the order of N or, if there is no "robot1",
 * all but "ring". Set the arena's sizes first: it is sskin_arena_start_at, without the report. */
SSKIN_API sskin_status sskin_arena_start_from(sskin_arena *arena, const sskin_take *take,
                                              size_t frame);

/* Sets "robots" and "holds" from a take's inactive flags, with its first frame as time 0. A robot
 * without flags is active, and one whose flag is lost stays as it was. If the arena has
 * a drive, which must be on the take's clock, that is shifted likewise, and no flags are needed. */
SSKIN_API sskin_status sskin_arena_replay(sskin_arena *arena, const sskin_take *take);

/* Replaces the fixed walls by up to 10,000 rows of (x1, y1, x2, y2): the ends of each wall's centre
 * line, within 1000 m of the origin. */
SSKIN_API sskin_status sskin_arena_set_walls(sskin_arena *arena, const double *walls, size_t count);

/* Makes the light lead the ring through up to 10,000 points; a count of 0 removes the route. In
 * each frame the light moves to light_lead from the ring's centre, in the direction of the first
 * point that the centre has not yet been within arrival_radius of. After the last it goes out. */
SSKIN_API sskin_status sskin_arena_set_route(sskin_arena *arena, const double *xy, size_t count);

/* Checks the rules between parameters, such as that the step is short enough to be stable. */
SSKIN_API sskin_status sskin_arena_check(const sskin_arena *arena);

/* Runs trials first_trial, first_trial + 1, ... for `duration` (s), and makes a take of each for
 * the caller to free. A trial with a route ends in the frame in which the ring arrives. A take
 * depends on the seed and its trial number alone. `threads` = 0 uses every processor. All the takes
 * of a call together may hold as many samples as one take. */
SSKIN_API sskin_status sskin_arena_run(const sskin_arena *arena, double duration, uint64_t seed,
                                       uint64_t first_trial, size_t trials, unsigned threads,
                                       sskin_take **takes);

/* Measures the kinetic model's inputs from a take of this arena: the share of their time that
 * inactive robots touch the ring, the mean half-angle that one spans from the ring's centre (rad),
 * the nudges per second, and their mean size (m). A nudge is a slide of the ring faster than
 * nudge_speed, until it slows or turns back, as seen at 120 Hz; a take of 60 Hz or less shows none.
 * A mean over nothing is NaN. Any output may be NULL. */
SSKIN_API sskin_status sskin_arena_measure(const sskin_arena *arena, const sskin_take *take,
                                           double *contact_fraction, double *half_angle,
                                           double *nudge_rate, double *nudge_size);

/* Places the robots for one trial, at time 0. It is the trial that sskin_arena_run gives. */
SSKIN_API sskin_status sskin_simulation_new(const sskin_arena *arena, uint64_t seed, uint64_t trial,
                                            sskin_simulation **simulation);

/* Makes an independent copy, which goes on bit for bit as the original does. */
SSKIN_API sskin_status sskin_simulation_copy(const sskin_simulation *simulation,
                                             sskin_simulation **copy);

/* Writes all that has changed since time 0 into `bytes`, which has room for `*size` of them, and
 * sets `*size` to their number. With `bytes` NULL it only counts them. */
SSKIN_API sskin_status sskin_simulation_save(const sskin_simulation *simulation, void *bytes,
                                             size_t *size);

/* Makes a copy of a saved simulation, given the arena that it was made from. */
SSKIN_API sskin_status sskin_simulation_restore(const sskin_arena *arena, const void *bytes,
                                                size_t size, sskin_simulation **simulation);

/* Frees a simulation; NULL is allowed. */
SSKIN_API void sskin_simulation_free(sskin_simulation *simulation);

/* Runs on for `duration` (s), up to 1e6 s in all. The run ends at the step nearest to the sum of
 * the durations, and does not depend on how it is sliced. If interrupted, it keeps the time that it
 * has reached and can go on. After SSKIN_NUMERIC it cannot. */
SSKIN_API sskin_status sskin_simulation_advance(sskin_simulation *simulation, double duration);

/* Holds straight, from now on, each robot whose flag is 1, not 0; `count` is the number of robots.
 * A robot that is let go starts its gait from the first step. */
SSKIN_API sskin_status sskin_simulation_set_inactive(sskin_simulation *simulation,
                                                     const double *inactive, size_t count);

/* Gives one robot a copy of this gait, which it starts from the first step. */
SSKIN_API sskin_status sskin_simulation_set_gait(sskin_simulation *simulation, size_t robot,
                                                 const sskin_gait *gait);

/* Commands one robot's servos to two joint angles, from -pi/2 to pi/2, in place of its gait and
 * whatever the light. With NULL it starts its gait again. A robot that is held stays straight. */
SSKIN_API sskin_status sskin_simulation_set_joints(sskin_simulation *simulation, size_t robot,
                                                   const double *angles);

/* Moves the light to (x, y), within 1000 m of the origin, or puts it out if `xy` is NULL. This
 * takes over from the arena's light and route. */
SSKIN_API sskin_status sskin_simulation_set_light(sskin_simulation *simulation, const double *xy);

/* The time reached (s). */
SSKIN_API double sskin_simulation_time(const sskin_simulation *simulation);

/* The present state: the ring's pose (NaN with no ring); for each robot a row of its pose, a row of
 * its two joint angles, and 1 if it is held or stopped by light, otherwise 0; and the light's
 * (x, y) (NaN in the dark). Any output may be NULL. */
SSKIN_API sskin_status sskin_simulation_state(const sskin_simulation *simulation, double *ring,
                                              double *poses, double *joints, double *inactive,
                                              double *light);

/* The deepest overlap of any two bodies so far (m), a measure of the solver's error. */
SSKIN_API double sskin_simulation_overlap(const sskin_simulation *simulation);

/* Makes a take of the run so far, at frame_rate: "ring" if there is one, then "robot1"... with
 * joint angles and inactive flags. A simulation always records; lower frame_rate to save memory. */
SSKIN_API sskin_status sskin_simulation_take(const sskin_simulation *simulation, sskin_take **take);

#ifdef __cplusplus
}
#endif
#endif
