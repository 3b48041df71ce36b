/* How far the ring and the robots move and turn in one lag: their MSDs or mean shifts there, by
 * direct sums over every frame. None depends on where a marker points, since only changes of
 * heading count. */
#include "measure/list.h"

#include <string.h>

typedef enum { SHIFTS, TURNS, CENTROID, INACTIVE_SHIFTS } motion;

/* The sums at the two whole numbers of frames about the lag, and room for one track. */
typedef struct {
    uint64_t frames;
    bool squared;
    double total[2], weight[2];
    double *xy;
    bool *breaks; /* for each row: no pair spans the step into it */
} lag_sums;

/* Marks where a body's position, or its heading, jumped for good. */
static void mark_breaks(const sskin_trial *trial, size_t body, motion kind, bool *breaks) {
    const sskin_jump *end = sskin_trial_jumps_from(trial, body + 1);
    for (const sskin_jump *jump = sskin_trial_jumps_from(trial, body); jump < end; jump++)
        breaks[jump->to] |=
            jump->splits || (kind == TURNS && sskin_trial_stays_turned(trial, jump));
}

/* The track of the mean position of `count` bodies, or that of one heading, along x. */
static sskin_status trace(const sskin_trial *trial, size_t first, size_t count, motion kind,
                          lag_sums *sums) {
    memset(sums->xy, 0, 2 * trial->rows * sizeof *sums->xy);
    memset(sums->breaks, 0, trial->rows * sizeof *sums->breaks);

    for (size_t body = first; body < first + count; body++) {
        mark_breaks(trial, body, kind, sums->breaks);
        for (size_t i = 0; kind != TURNS && i < 2 * trial->rows; i++)
            sums->xy[i] += trial->bodies[body].xy[i] / (double)count;
    }

    const double *flags = trial->bodies[first].inactive;
    for (size_t row = 0; kind == INACTIVE_SHIFTS && row < trial->rows; row++)
        if (flags == NULL || flags[row] != 1)
            sums->xy[2 * row] = NAN;
    if (kind != TURNS)
        return SSKIN_OK;

    SSKIN_TRY(sskin_unwrap(trial->bodies[first].heading, trial->rows, sums->xy));
    for (size_t row = trial->rows; row-- > 0;) {
        sums->xy[2 * row] = sums->xy[row];
        sums->xy[2 * row + 1] = 0;
    }
    return SSKIN_OK;
}

/* Each body counts alike, however much of it was lost, since robots differ: one that has no pair
 * leaves the mean undefined. Only the spells of inactivity are `pooled`. */
static void add_pairs(const sskin_trial *trial, size_t k, bool pooled, lag_sums *sums) {
    const double *xy = sums->xy;
    double total = 0, pairs = 0;

    for (size_t from = 0, to = 0; to < trial->rows; to++) {
        if (sums->breaks[to])
            from = to;
        while (sskin_clock_frames(trial->clock, from, to) > sums->frames + k)
            from++;

        const double dx = xy[2 * to] - xy[2 * from], dy = xy[2 * to + 1] - xy[2 * from + 1];
        if (sskin_clock_frames(trial->clock, from, to) == sums->frames + k && !isnan(dx)) {
            total += sums->squared ? dx * dx + dy * dy : sqrt(dx * dx + dy * dy);
            pairs++;
        }
    }
    sums->total[k] += pooled ? total : total / pairs;
    sums->weight[k] += pooled ? pairs : 1;
}

/* The measure's name says whose motion it is, and of what kind. Between frames it is taken as
 * a power of the lag. */
sskin_status sskin_measure_motion(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const char *name = of->name;
    const motion kind = strstr(name, "turn")       ? TURNS
                        : strstr(name, "centroid") ? CENTROID
                        : strstr(name, "inactive") ? INACTIVE_SHIFTS
                                                   : SHIFTS;
    const size_t first = strstr(name, "ring") ? trial->robots : 0;
    const size_t end = strstr(name, "ring") ? trial->body_count : trial->robots;

    const double rounding = 1e-6, frames = of->lag / trial->step;
    if (frames < 1 - rounding || frames > (double)sskin_trial_frames(trial))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "%s is undefined: the take has no lag of %g s", name,
                          of->lag);

    const double below = floor(frames + rounding);
    const bool between = frames - below > rounding;
    SSKIN_TEMPORARY(double, xy, 2 * trial->rows);
    SSKIN_TEMPORARY(bool, breaks, trial->rows);
    lag_sums sums = {.frames = (uint64_t)below,
                     .squared = strstr(name, "msd") != NULL,
                     .xy = xy,
                     .breaks = breaks};

    const size_t count = kind == CENTROID ? end - first : 1;
    for (size_t body = first; body < end; body += count) {
        SSKIN_TRY(trace(trial, body, count, kind, &sums));
        for (size_t k = 0; k <= between; k++)
            add_pairs(trial, k, kind == INACTIVE_SHIFTS, &sums);
        SSKIN_TRY(sskin_progress((double)body / (double)end));
    }

    double mean = sums.total[0] / sums.weight[0];
    if (between && mean > 0)
        mean *= pow(sums.total[1] / sums.weight[1] / mean, log(frames / below) / log1p(1 / below));
    sskin_record(found, name, mean);
    return SSKIN_OK;
}
