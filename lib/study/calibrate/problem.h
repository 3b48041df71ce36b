/* A calibration's settings, its data as statistics, and the experiments that imitate them. */
#ifndef SSKIN_STUDY_PROBLEM_H
#define SSKIN_STUDY_PROBLEM_H

#include "measure/measure.h"
#include "study/calibrate/posterior.h"
#include "study/runner.h"

#include <sskin/calibrate.h>

enum { MAX_TAKES = 100, MAX_RINGS = 100, RING_STATISTICS = 3 };
enum { MAX_LABELS = MAX_BLOCK + RING_STATISTICS * MAX_RINGS };

/* The numbers that are forecast in each run. For three robots they are those of 166 moves. */
enum { MAX_CHANGES = 1500 };

enum {
    CALIBRATOR_RUNS,
    CALIBRATOR_SPREADS,
    CALIBRATOR_DRIFT_RULE,
    CALIBRATOR_DRIFT_RATE,
    CALIBRATOR_PARAMETER_COUNT
};

enum { DRIFT_RULE_STATED, DRIFT_RULE_MIDPOINT, DRIFT_RULE_START };

/* A free parameter. Its coordinate u runs from -1 at `low` to 1 at `high`: evenly in the logarithm
 * if `low` is positive, and otherwise in the value. */
typedef struct {
    const sskin_parameter *row;
    double low, high; /* NaN until they are known */
    double start;
} sskin_axis;

struct sskin_calibrator {
    double value[CALIBRATOR_PARAMETER_COUNT];
    sskin_axis axis[MAX_AXES];
    size_t axes;
    bool all_unmeasured;            /* they are free too, beside the axes that were named */
    sskin_uncertainty record;       /* what the fitted arena will carry */
    sskin_arena *driven[MAX_TAKES]; /* with each take's drive, or NULL */
};

/* How a simulated measure is compared with the measured one. */
typedef enum {
    GAP_OF_LOGS,   /* ln(simulated / measured) */
    GAP_OF_MEANS,  /* the difference, in DRIFT_UNIT */
    GAP_OF_SPREADS /* from the size of a deviation; its mean is simulated / measured - 1 */
} sskin_gap;

/* In m/s. It makes the gaps of drifts of order 1, as the others are. */
#define DRIFT_UNIT 1e-3

/* What a statistic is. */
typedef struct {
    const char *name;
    char measure[64]; /* the name to ask of a trial */
    sskin_gap gap;
    double lag, ring_mass; /* NaN if it has none */
    double measured;       /* for takes, the geometric mean */
    double offset;         /* added to a value before its logarithm or size is taken */
} sskin_label;

/* A take, or a row of the drift table. */
typedef struct {
    sskin_arena *arena;
    double duration; /* s */
    bool weighed;    /* the data give its ring's mass, so a free ring_mass is not its own */

    bool holds_a_robot;           /* throughout a take */
    double step;                  /* between a take's frames, s */
    double noise[4];              /* of a take's tracker, as a job has it */
    double measured[MAX_BLOCK];   /* each statistic of a take, with its label's offset */
    sskin_forecaster *forecaster; /* if it has a drive */
} sskin_source;

typedef struct {
    sskin_calibrator settings;
    sskin_arena *arena; /* the first guess, with the takes' ring */
    uint64_t seed;
    unsigned threads;
    sskin_columns *notes; /* the result's table of parameters, which takes the warnings */

    size_t takes, rings;
    sskin_source source[MAX_TAKES + MAX_RINGS]; /* the takes come first */
    double drift_rate;                          /* 1/s */

    /* The takes share the first block. Then each ring has one, and then each forecast change. */
    sskin_evidence evidence;
    sskin_block block[1 + MAX_RINGS + MAX_CHANGES];
    sskin_statistic statistic[MAX_LABELS + MAX_CHANGES];
    sskin_label label[MAX_LABELS]; /* of all but the forecasts */
    size_t labels;

    size_t trials, failures; /* simulated so far */
    sskin_posterior found;   /* the estimate so far */
} sskin_problem;

/* Starts a block, and appends a statistic to the last one. */
static inline void problem_add_block(sskin_problem *problem, sskin_part part, double trials) {
    problem->block[problem->evidence.blocks++] =
        (sskin_block){part, problem->evidence.statistics, .trials = trials};
}

static inline void problem_add(sskin_problem *problem, const sskin_label *label,
                               sskin_statistic errors, bool usable) {
    if (label != NULL)
        problem->label[problem->labels++] = *label;
    problem->statistic[problem->evidence.statistics++] = errors;
    problem->block[problem->evidence.blocks - 1].count++;
    problem->block[problem->evidence.blocks - 1].usable += usable;
}

/* calibrator.c. Once the data are in, settles the free parameters and their ranges, and notes those
 * that are held. Refuses one that was named, and that no experiment feels. */
sskin_status sskin_problem_anchor(sskin_problem *problem);

bool sskin_calibrator_frees(const sskin_calibrator *calibrator, const char *name);

double sskin_axis_coordinate(const sskin_axis *axis, double value);

/* Puts the estimate in the record, and gives the problem's arena its values and the record. */
sskin_status sskin_problem_apply(sskin_problem *problem);

/* A copy of a source's arena with these values of the free parameters, but for a ring that was
 * weighed. The caller frees it, also after a failure. */
sskin_status sskin_problem_imitate(const sskin_problem *problem, const sskin_source *source,
                                   const double *values, sskin_arena **arena);

/* takes.c and rings.c, in this order. Each adds sources and their statistics. */
sskin_status sskin_problem_add_takes(sskin_problem *problem, const sskin_trial *const *takes,
                                     size_t count);
sskin_status sskin_problem_add_rings(sskin_problem *problem, const sskin_drift_table *table);

/* forecasts.c. Readies the forecasts of a source whose arena has a drive on the take's clock. */
sskin_status sskin_problem_add_forecasts(sskin_problem *problem, sskin_source *source,
                                         const sskin_take *take, size_t takes);

/* Adds a statistic for each change that is forecast, after all the others. */
sskin_status sskin_problem_count_forecasts(sskin_problem *problem);

/* Writes the gaps of all forecasts with these values of the free parameters, and counts them. */
sskin_status sskin_problem_forecast(const sskin_problem *problem, const double *values,
                                    double *gaps, size_t *count);

/* Sets the errors of those statistics from the runs so far. */
void sskin_problem_weigh_forecasts(sskin_problem *problem);

/* stages.c. Simulates and fits, and leaves the estimate and each statistic's gap in the problem. */
sskin_status sskin_problem_solve(sskin_problem *problem);

#endif
