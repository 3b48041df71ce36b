/* What a trial knows of its bodies. */
#include "trial/trial.h"

bool sskin_trial_has_heading(const sskin_trial *trial, const sskin_body *body) {
    for (size_t row = 0; row < trial->rows; row++)
        if (!isnan(body->heading[row]))
            return true;
    return false;
}

bool sskin_trial_all_turn(const sskin_trial *trial) {
    for (size_t i = 0; i < trial->robots; i++)
        if (!sskin_trial_has_heading(trial, &trial->bodies[i]))
            return false;
    return true;
}

sskin_status sskin_trial_need_flags(const sskin_trial *trial) {
    for (size_t robot = 0; robot < trial->robots; robot++)
        if (trial->bodies[robot].inactive != NULL)
            return SSKIN_OK;

    return SSKIN_FAIL(
        SSKIN_NO_SOLUTION,
        "there are no inactive flags; name a robot with --inactive, or inactive=NAME");
}

bool sskin_trial_is_ever_flagged(const sskin_trial *trial, const sskin_body *robot) {
    for (size_t row = 0; robot->inactive != NULL && row < trial->rows; row++)
        if (robot->inactive[row] != 0)
            return true;
    return false;
}
