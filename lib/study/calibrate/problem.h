/* A calibration's data, each with the experiment that imitates it, and the runs made so far. */
#ifndef SSKIN_STUDY_PROBLEM_H
#define SSKIN_STUDY_PROBLEM_H

#include "study/calibrate/calibrator.h"
#include "study/calibrate/motion.h"

enum { MAX_TAKES = 100, MAX_RINGS = 100 };

/* Drifts are held in this unit (m/s), so that all statistics are of order 1. */
#define DRIFT_UNIT 1e-3

enum { ALONG, ACROSS };

/* A take, or a row of the drift table. */
typedef struct {
    sskin_arena *arena; /* with the free parameters at their starts */
    double duration;    /* s */
    bool weighed;       /* the data give its ring's mass, so a free ring_mass is not its own */

    sskin_motion_lags lags; /* of a take */
    double motion[MOTION_STATISTICS];

    double trials, mean, spread[2]; /* of a ring; a spread may be NaN */
} sskin_source;

/* One simulated trial. */
typedef struct {
    size_t source;
    double u[MAX_AXES];
    bool failed;
    double value[MOTION_STATISTICS]; /* a take's statistics, or a ring's drift ALONG and ACROSS */
} sskin_run;

typedef struct {
    sskin_calibrator settings; /* with every axis anchored */
    uint64_t seed;
    unsigned threads;

    size_t takes, rings;
    sskin_source source[MAX_TAKES + MAX_RINGS]; /* the takes come first */
    sskin_drift_rule rule;
    bool rule_guessed;

    /* The statistics that every take has. */
    size_t statistic[MOTION_STATISTICS], statistics;

    sskin_run *runs;
    size_t run_count;
} sskin_problem;

/* problem.c. Fills in the sources; `settings` must be set. Free the problem even after a failure.
 */
sskin_status sskin_problem_pose(sskin_problem *problem, const sskin_arena *start,
                                const sskin_trial *const *takes, size_t count,
                                const sskin_drift_table *drift);

void sskin_problem_free(sskin_problem *problem);

/* runs.c. Sets the free parameters, and raises step_rate if they need it. ring_mass is left alone
 * if the ring was `weighed`. */
sskin_status sskin_problem_apply(const sskin_problem *problem, const double *u, bool weighed,
                                 sskin_arena *arena);

/* Simulates and measures runs whose source and place are set. They get the trial numbers from
 * `first_trial` on or, if `alike`, all that one. A run that breaks down is marked as failed, unless
 * all do, which is an error. */
sskin_status sskin_problem_simulate(const sskin_problem *problem, sskin_run *runs, size_t count,
                                    uint64_t first_trial, bool alike);

#endif
