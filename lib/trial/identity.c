/* Whether each body is the one that its name and its flags say, once the glitches are gone. */
#include "trial/trial.h"

/* The robots' motion is compared over spans of three gait periods (s), or in a short take of at
 * least one, and must be at odds with their flags in two running. An inactive robot is only pushed:
 * in the authors' trial it shifts a third as much as the others, and turns a sixth as much. */
static const double SPAN = 4.8, LEAST_SPAN = 1.6, CONTRAST = 2;
enum { SPANS_AT_ODDS = 2 };

/* If the ring or a robot that is ever inactive trades places for good, nothing tells which half of
 * the take is right. Between other robots the trade only splits their tracks. */
static sskin_status check_trades(const sskin_trial *trial) {
    for (const sskin_jump *jump = trial->jumps; jump < trial->jumps + trial->jump_count; jump++) {
        if (!jump->splits || jump->partner == NULL)
            continue;

        const sskin_body *pair[2] = {&trial->bodies[jump->body], jump->partner};
        for (size_t k = 0; k < 2; k++)
            if (pair[k] == trial->ring || sskin_trial_is_ever_flagged(trial, pair[k]))
                return SSKIN_REFUSE("'%.80s' and '%.80s' trade places at %g s, and are not seen to "
                                    "trade back. Mend their names, or cut the take there",
                                    pair[k]->name, pair[1 - k]->name, trial->time[jump->to]);
    }
    return SSKIN_OK;
}

/* For each flag, the robot that belies it most in a span; and the motion of all robots. */
typedef struct {
    const sskin_body *robot[2];
    double motion[2], mean, most;
    size_t flagged;
} extremes;

/* A robot counts under a flag if it has that in most of the span. */
static extremes compare_robots(const sskin_trial *trial, size_t first, size_t end) {
    extremes found = {.motion = {INFINITY, 0}};
    double count = 0;

    for (const sskin_body *robot = trial->bodies; robot < trial->bodies + trial->robots; robot++) {
        double sum[2] = {0, 0}, steps[2] = {0, 0};
        for (size_t row = first; row + 1 < end; row++) {
            const double flag = robot->inactive != NULL ? robot->inactive[row] : 0;
            const double step = sskin_body_motion(robot, row);
            if (!isnan(step + flag)) {
                sum[flag != 0] += step;
                steps[flag != 0]++;
            }
        }

        const bool flag = steps[1] > steps[0];
        if (2 * steps[flag] < (double)(end - first))
            continue;
        const double motion = sum[flag] / steps[flag];
        found.mean += (motion - found.mean) / ++count;
        found.flagged += flag;
        found.most = fmax(found.most, motion);
        if (flag ? motion > found.motion[1] : motion < found.motion[0]) {
            found.motion[flag] = motion;
            found.robot[flag] = robot;
        }
    }
    return found;
}

/* This sees inverted flags, and a trade of names that no single step shows. */
static sskin_status check_flags_against_motion(const sskin_trial *trial) {
    const double recorded = trial->time[trial->rows - 1] - trial->time[0];
    const double span = fmin(SPAN, fmax(recorded / SPANS_AT_ODDS, LEAST_SPAN));
    bool any_active = false, any_inactive = false;
    double start = 0;

    for (size_t first = 0, end = 0, at_odds = 0; first < trial->rows; first = end) {
        while (end < trial->rows && trial->time[end] - trial->time[first] < span)
            end++;

        const extremes found = compare_robots(trial, first, end);
        any_active |= found.motion[0] < INFINITY;
        any_inactive |= found.robot[1] != NULL;

        /* An active robot on its own hardly moves. So the flagged one must also be among the
         * liveliest, and with no ring to keep them together, most must be flagged. */
        const bool can_tell = (trial->ring != NULL || 2 * found.flagged > trial->robots) &&
                              2 * (trial->time[end - 1] - trial->time[first]) > span;
        const bool odd = can_tell && CONTRAST * found.motion[1] > found.most &&
                         found.motion[1] > fmax(CONTRAST * found.motion[0], found.mean);
        at_odds = odd ? at_odds + 1 : 0;
        if (at_odds == 1)
            start = trial->time[first];

        if (at_odds == SPANS_AT_ODDS)
            return SSKIN_REFUSE(
                "from about %.0f s, '%.80s' is flagged inactive but moves like an active robot, "
                "and "
                "'%.80s' is not but lies still. They seem to have traded names, or the flags are "
                "inverted: 1 must mean inactive. If all is right, set checks=0",
                start, found.robot[1]->name, found.robot[0]->name);
    }

    /* Some labs track only the one or two robots that are inactive. */
    if (any_inactive && !any_active && trial->robots > 2)
        sskin_columns_warn(trial->notes,
                           "all the robots are flagged inactive throughout; 1 must mean inactive");
    return SSKIN_OK;
}

sskin_status sskin_trial_check_identity(const sskin_trial *trial) {
    SSKIN_TRY(check_trades(trial));
    return trial->flags_named ? SSKIN_OK : check_flags_against_motion(trial);
}
