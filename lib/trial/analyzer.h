/* The settings of an analysis. */
#ifndef SSKIN_TRIAL_ANALYZER_H
#define SSKIN_TRIAL_ANALYZER_H

#include "table/columns.h"

#include <sskin/trial.h>

SSKIN_OWNABLE(sskin_analyzer)
SSKIN_OWNABLE(sskin_trial)

enum {
    TRIAL_RING_MASS,
    TRIAL_RULE,
    TRIAL_STRIDE,
    TRIAL_MIN_LAG,
    TRIAL_MAX_LAG,
    TRIAL_LAG_STEP,
    TRIAL_ABOUT_MEAN,
    TRIAL_BODY_AREA,
    TRIAL_TURN_LENGTH,
    TRIAL_WINDOW,
    TRIAL_MAX_SPEED,
    TRIAL_MAX_TURN_RATE,
    TRIAL_KEEP_JUMPS,
    TRIAL_MAX_STEP,
    TRIAL_CHECKS,
    TRIAL_RATTLING_WINDOW,
    TRIAL_RATTLING_LENGTH,
    TRIAL_PERIOD,
    TRIAL_STROBE_TIME,
    TRIAL_PARAMETER_COUNT
};

typedef struct {
    const char *const *names;
    size_t count;
    sskin_columns *table; /* which owns the names */
} sskin_name_list;

struct sskin_analyzer {
    double value[TRIAL_PARAMETER_COUNT];
    sskin_name_list ring; /* one name, or none */
    sskin_name_list inactive;
    sskin_name_list ignored;
};

#endif
