/* A tracker that loses the ring may go on giving its last pose. A heavy ring truly sticks, but then
 * its pauses come in all lengths. So a long pause is taken as lost only in a ring that is otherwise
 * seldom at rest, and only if the robots go on as before. */
#include "trial/trial.h"

/* In seconds. A lively ring rests for less than a stroke at a time, a long pause is over two gait
 * periods, and the ring's habits must have shown for some more than that. */
static const double SHORT_PAUSE = 0.5, LONG_PAUSE = 4, LEAST_LIVELY = 10;

/* The share of its time that a lively ring may spend in pauses between short and long. */
static const double MOST_RESTING = 0.02;

/* The last of the rows from `first` on in which the ring has exactly the same pose. */
static size_t pause_end(const sskin_trial *trial, size_t first) {
    size_t last = first;
    while (last + 1 < trial->rows && sskin_body_motion(trial->ring, last) == 0)
        last++;
    return last;
}

/* The robots' mean motion in a step, from one row to a later one; NaN if none is seen. */
static double robots_motion(const sskin_trial *trial, size_t first, size_t last) {
    double sum = 0, steps = 0;
    for (size_t i = 0; i < trial->robots; i++)
        for (size_t row = first; row < last; row++) {
            const double step = sskin_body_motion(&trial->bodies[i], row);
            sum += isnan(step) ? 0 : step;
            steps += !isnan(step);
        }
    return sum / steps;
}

static bool is_lively_but_for_long_pauses(const sskin_trial *trial) {
    double lively = 0, resting = 0, longest = 0;
    for (size_t first = 0, last = 0; first < trial->rows; first = last + 1) {
        last = pause_end(trial, first);
        const double pause = trial->time[last] - trial->time[first];
        longest = fmax(longest, pause);

        if (pause < SHORT_PAUSE && sskin_is_seen(trial->ring, first))
            lively += pause + trial->step;
        else if (pause < LONG_PAUSE)
            resting += pause;
    }
    return longest >= LONG_PAUSE && lively >= LEAST_LIVELY && resting <= MOST_RESTING * lively;
}

void sskin_trial_drop_frozen(sskin_trial *trial) {
    if (trial->ring == NULL || !is_lively_but_for_long_pauses(trial))
        return;

    const double usual = robots_motion(trial, 0, trial->rows - 1);
    const sskin_body *ring = trial->ring;
    for (size_t first = 0, last = 0; first < trial->rows; first = last + 1) {
        last = pause_end(trial, first);
        if (trial->time[last] - trial->time[first] < LONG_PAUSE ||
            !(robots_motion(trial, first, last) > usual / 2))
            continue;

        sskin_columns_warn(trial->notes,
                           "the ring's pose repeats exactly from %g to %g s while the robots move, "
                           "so it counts as lost; keep_jumps=1 keeps it",
                           trial->time[first], trial->time[last]);
        for (size_t row = first + 1; row <= last; row++)
            ring->xy[2 * row] = ring->xy[2 * row + 1] = ring->heading[row] = NAN;
        trial->glitch_samples += last - first;
    }
}
