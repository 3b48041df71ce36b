/* The settings of a calibration, and the space that its free parameters span. */
#ifndef SSKIN_STUDY_CALIBRATOR_H
#define SSKIN_STUDY_CALIBRATOR_H

#include "study/calibrate/posterior.h"

#include <sskin/calibrate.h>

enum {
    CALIBRATOR_RUNS,
    CALIBRATOR_SPREADS,
    CALIBRATOR_DRIFT_RULE,
    CALIBRATOR_DRIFT_RATE,
    CALIBRATOR_PARAMETER_COUNT
};

enum { MAX_TAKES = 100 };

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

/* Settles the free parameters and their ranges for a first guess, and notes those that are held. */
sskin_status sskin_calibrator_anchor(sskin_calibrator *calibrator, const sskin_arena *start);

bool sskin_calibrator_frees(const sskin_calibrator *calibrator, const char *name);

double sskin_axis_coordinate(const sskin_axis *axis, double value);

/* Puts a posterior in the record, and gives an arena its values and the record. */
sskin_status sskin_calibrator_apply(sskin_calibrator *calibrator, const sskin_posterior *posterior,
                                    sskin_arena *arena);

/* A copy of an experiment with these values of the free parameters, but for a ring that was
 * weighed. The caller frees it, also after a failure. */
sskin_status sskin_calibrator_imitate(const sskin_calibrator *calibrator,
                                      const sskin_arena *experiment, bool weighed,
                                      const double *values, sskin_arena **arena);

#endif
