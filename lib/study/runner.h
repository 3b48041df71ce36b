/* What the studies share: how a trial is set up, and the one way to run trials. Jobs go in, and a
 * table of their measures comes out. */
#ifndef SSKIN_STUDY_RUNNER_H
#define SSKIN_STUDY_RUNNER_H

#include "arena/arena.h"
#include "core/number.h"
#include "core/work.h"
#include "table/columns.h"

/* The paper's trials last this long (s), and it measures drift at this rate (1/s). */
enum { SSKIN_PAPER_DURATION = 120, SSKIN_PAPER_DRIFT_RATE = 10 };

/* The most in one call. */
enum { SSKIN_MAX_JOBS = 1000000, SSKIN_MAX_JOB_MEASURES = 256 };

/* So many consecutive trials share a draw, which tells their own scatter from the draws'. */
enum { SSKIN_TRIALS_PER_DRAW = 4 };

/* One trial to run. */
typedef struct {
    const sskin_arena *arena;
    double duration; /* s */
    uint64_t trial;  /* with the seed, it names the trial's random stream */

    /* Drift is taken this often (1/s), and frame_rate is raised to a multiple of it. With 0 it is
     * taken in every frame. */
    double drift_rate;

    /* It runs in an arena drawn from the calibration's uncertainty, if there is any. */
    bool drawn;

    /* A tracker's noise, added to every sample before it is measured: the standard deviation of a
     * robot's x or y (m) and of its heading (rad), and then the ring's. */
    double noise[4];
} sskin_job;

/* Runs the jobs on this thread's executor, or else on `threads` threads, with step_rate raised
 * where an arena needs it. The table has a row for each job, in their order, and a column for each
 * of `measures`, which ends with NULL. Beside the listed measures there is "stalled", the share of
 * time for which servos stall.
 *
 * A job that fails has NaN in its row, and the reason in the column "failure"; the others have "".
 * Only if all fail does the call, with the first one's reason. Jobs that follow each other with
 * the same arena share one sskin_check_room, and none of them is run if that fails. */
sskin_status sskin_run_jobs(const sskin_job *jobs, size_t count, const char *const *measures,
                            uint64_t seed, unsigned threads, sskin_columns **table);

/* The unit of one of `measures`, or a refusal of its name. */
sskin_status sskin_job_measure_unit(const char *name, const char **unit);

/* Fails if the arena breaks a rule that a shorter step does not mend. */
sskin_status sskin_check_rules(const sskin_arena *arena);

/* The same, and also if it has no room for its robots. It runs no trial. */
sskin_status sskin_check_room(const sskin_arena *arena);

/* Holds robot1, if nothing else would stop a robot. */
sskin_status sskin_stop_a_robot(sskin_arena *arena);

/* The same, for an arena that must have a ring that can drift. */
sskin_status sskin_prepare_for_drift(sskin_arena *arena);

/* The arena's parameter of this name. */
sskin_status sskin_arena_find_parameter(const char *name, const sskin_parameter **row);

/* The value of a parameter that is known to exist. */
double sskin_arena_value(const sskin_arena *arena, const char *name);

/* The number of rows in a list that is known to exist. */
size_t sskin_arena_list_length(const sskin_arena *arena, const char *name);

/* The nearest number with so many significant digits. */
double sskin_round_to_digits(double value, int digits);

/* Whether a trial's failure ends all the jobs. After any other, the trial is left out. */
static inline bool sskin_ends_all_trials(sskin_status status) {
    return status == SSKIN_INTERRUPTED || status == SSKIN_NO_MEMORY || status == SSKIN_LIMIT;
}

#endif
