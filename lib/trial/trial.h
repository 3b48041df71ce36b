/* A checked recording, as the measures see it. */
#ifndef SSKIN_TRIAL_TRIAL_H
#define SSKIN_TRIAL_TRIAL_H

#include "core/memory.h"
#include "core/work.h"
#include "trial/handle.h"

#include <math.h>
#include <stdlib.h>

static inline bool sskin_is_seen(const sskin_body *body, size_t row) {
    return !isnan(body->xy[2 * row]);
}

/* True at (0, 0), (-1, -1) and the like, which trackers write for a body that they cannot see. */
static inline bool sskin_is_parked(const sskin_body *body, size_t row) {
    return body->xy[2 * row] == body->xy[2 * row + 1] && body->xy[2 * row] <= 0;
}

/* The frame of a row. It leaps where the times skip frames. */
static inline uint64_t sskin_trial_frame(const sskin_trial *trial, size_t row) {
    return sskin_clock_frame(trial->clock, row);
}

/* With those that the times skip. */
static inline uint64_t sskin_trial_frames(const sskin_trial *trial) {
    return sskin_trial_frame(trial, trial->rows - 1) + 1;
}

/* The first of the bodies whose travel is measured: the ring, or with no ring all the robots. */
static inline size_t sskin_trial_first_tracked(const sskin_trial *trial) {
    return trial->ring != NULL ? trial->robots : 0;
}

/* In kg, or NaN. */
static inline double sskin_trial_mass(const sskin_trial *trial) {
    const double mass = trial->value[TRIAL_RING_MASS];
    return mass > 0 ? mass : (double)NAN;
}

static inline const char *sskin_trial_rule(const sskin_trial *trial) {
    return sskin_analyzer_parameter(TRIAL_RULE)->choices[(size_t)trial->value[TRIAL_RULE]];
}

/* The index of the last kept row at or before `row`, which starts the step that leaves `row`. */
static inline size_t sskin_trial_step_of(const sskin_trial *trial, size_t row) {
    size_t low = 0, high = trial->kept;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (trial->kept_row[middle] <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static inline size_t sskin_trial_seen_count(const sskin_trial *trial, const sskin_body *body) {
    size_t seen = 0;
    for (size_t row = 0; row < trial->rows; row++)
        seen += sskin_is_seen(body, row);
    return seen;
}

/* The same turn, within +-pi. */
static inline double sskin_wrapped(double angle) {
    return fabs(angle) > M_PI ? remainder(angle, 2 * M_PI) : angle;
}

/* How far a body shifts from a row to the next, plus its turn times a robot's length (m). */
static inline double sskin_body_motion(const sskin_body *body, size_t row) {
    const double dx = body->xy[2 * row + 2] - body->xy[2 * row];
    const double dy = body->xy[2 * row + 3] - body->xy[2 * row + 1];
    const double turn = fabs(sskin_wrapped(body->heading[row + 1] - body->heading[row]));
    return sqrt(dx * dx + dy * dy) + (isnan(turn) ? 0 : SSKIN_TURN_LENGTH * turn);
}

/* True if a jump turns a body too fast, and that was neither a glitch nor is to be kept. */
static inline bool sskin_trial_stays_turned(const sskin_trial *trial, const sskin_jump *jump) {
    const double *heading = trial->bodies[jump->body].heading;
    return jump->turns && !isnan(heading[jump->from] + heading[jump->to]) &&
           trial->value[TRIAL_KEEP_JUMPS] == 0;
}

/* trial.c */

/* Sets the stride, and gives `kept_row` a new array, for the caller to free. */
sskin_status sskin_trial_keep_rows(sskin_trial *trial, size_t stride);

/* bodies.c */

/* True if the body has a heading in any frame. */
bool sskin_trial_has_heading(const sskin_trial *trial, const sskin_body *body);

/* True if every robot has. */
bool sskin_trial_all_turn(const sskin_trial *trial);

/* Fails with SSKIN_NO_SOLUTION unless some robot has a flag. */
sskin_status sskin_trial_need_flags(const sskin_trial *trial);

/* True if a robot is ever anything but active. */
bool sskin_trial_is_ever_flagged(const sskin_trial *trial, const sskin_body *robot);

/* frozen.c: loses the stretches in which the tracker only repeats the ring's pose. */
void sskin_trial_drop_frozen(sskin_trial *trial);

/* jumps.c */

/* Lists the jumps of every body. */
sskin_status sskin_trial_find_jumps(sskin_trial *trial);

/* The first jump of a body. Its jumps end where those of the next body start. */
static inline sskin_jump *sskin_trial_jumps_from(const sskin_trial *trial, size_t body) {
    return trial->jumps + trial->jumps_before[body];
}

/* True if one of a body's jumps never comes back. */
bool sskin_trial_is_split(const sskin_trial *trial, size_t body);

/* glitches.c */

/* Turns glitches into lost samples, and marks the jumps that split a track. */
sskin_status sskin_trial_drop_glitches(sskin_trial *trial);

/* Loses the sample after each split, so that no step from frame to frame crosses one. */
void sskin_trial_open_splits(sskin_trial *trial);

/* checks.c and identity.c refuse signs of a slip. */

#define SSKIN_REFUSE(...) SSKIN_FAIL(SSKIN_FORMAT, __VA_ARGS__)

/* Units, names and columns, once the jumps are listed. */
sskin_status sskin_trial_check_recorded(const sskin_trial *trial);

/* What shows only once the glitches are gone. */
sskin_status sskin_trial_check_identity(const sskin_trial *trial);

#endif
