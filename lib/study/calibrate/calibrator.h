/* The settings of a calibration, and the space that its free parameters span. */
#ifndef SSKIN_STUDY_CALIBRATOR_H
#define SSKIN_STUDY_CALIBRATOR_H

#include <sskin/calibrate.h>

#include <stdbool.h>

enum { MAX_AXES = 12 };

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
};

/* Takes the axis's start from an arena, and gives it a range around that if it has none. */
void sskin_axis_anchor(sskin_axis *axis, const sskin_arena *start);

double sskin_axis_coordinate(const sskin_axis *axis, double value);

/* Rounded to four digits. The arena is chaotic, so a last bit that depended on the linear algebra's
 * threads would change every later run. */
double sskin_axis_value(const sskin_axis *axis, double u);

/* d value / d u. */
double sskin_axis_slope(const sskin_axis *axis, double u);

#endif
