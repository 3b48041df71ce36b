/* The trial's layout. Its take holds the robots, and then the ring if there is one. */
#ifndef SSKIN_TRIAL_HANDLE_H
#define SSKIN_TRIAL_HANDLE_H

#include "core/clock.h"
#include "table/columns.h"
#include "take/take.h"
#include "trial/analyzer.h"

/* A step of one body, from a row in which it is seen to the next, that is too fast to be true. */
typedef struct {
    size_t body, from, to;
    double shift[2]; /* m */
    double turn;     /* rad, within +-pi */
    bool moves;      /* the shift is too fast */
    bool turns;      /* the turn is too fast */
    bool splits;     /* the body never comes back from the shift */
    size_t back;     /* if the shift starts a glitch, the row in which the body is back; or 0 */
    const sskin_body *partner; /* with which the body trades places in this step, or NULL */
} sskin_jump;

struct sskin_trial {
    double value[TRIAL_PARAMETER_COUNT];
    sskin_take *take;
    sskin_body *bodies; /* those of the take */
    size_t body_count;
    size_t robots;
    const sskin_body *ring; /* or NULL */
    bool flags_named;       /* the user's names took the place of the take's flags */

    size_t rows;
    const double *time;
    sskin_clock clock[1]; /* an array, so that it reads as a pointer */
    double step;          /* the mean time from frame to frame (s) */
    size_t stride;
    size_t kept;      /* the number of rows that the stride keeps */
    size_t *kept_row; /* and which they are */

    sskin_jump *jumps; /* as recorded, by body and then by row */
    size_t jump_count;
    size_t *jumps_before;  /* how many come before those of each body, and then the end */
    size_t glitch_samples; /* positions that were recorded, and are now lost */

    sskin_columns *notes; /* only its warnings are used */
};

#endif
