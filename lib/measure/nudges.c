/* The ring's nudges: slides that end when it slows or turns back. */
#include "measure/list.h"

#include "arena/arena.h"

#include <gsl/gsl_statistics_double.h>

/* A faster camera sees more and smaller nudges, so they are always counted in steps of 1/120 s, or
 * the shortest above that, with room for a clock's jitter. */
static const double SHORTEST_STEP = 0.99 / 120;

/* In units of the noise of one coordinate, the least step of a slide and the least nudge. Noise
 * alone then makes under FALSE_RATE nudges a second. */
static const double LEAST_STEP = 2, LEAST_NUDGE = 6, FALSE_RATE = 0.1;

/* If twice the noise divides the count by more than this, too little is left to extrapolate. */
static const double MOST_HIDDEN = 3;

/* The tracker's noise in one coordinate (m). Third differences have 20 times its variance, and
 * little of smooth motion. They are summed over blocks, and the block at the quietest twentieth is
 * taken to be of a ring at rest. For pure noise, its root mean square is QUIET of the whole's. */
static sskin_status find_noise(const sskin_trial *trial, double *noise) {
    enum { BLOCK = 8 };
    const double QUIET = 0.6;
    double *squares = malloc((trial->rows / BLOCK + 1) * sizeof *squares);
    if (squares == NULL)
        return SSKIN_OUT_OF_MEMORY();

    size_t count = 0;
    for (size_t first = 0; first + BLOCK + 3 <= trial->rows; first += BLOCK) {
        double sum = 0;
        for (const double *x = trial->ring->xy + 2 * first, *end = x + 2 * BLOCK; x < end; x++) {
            const double third = x[6] - x[0] - 3 * (x[4] - x[2]);
            sum += third * third;
        }
        squares[count] = sum / (2 * BLOCK * 20);
        count += !isnan(sum);
    }

    *noise = count > 0 ? sqrt(gsl_stats_select(squares, 1, count, count / 20)) / QUIET : 0;
    free(squares);
    return SSKIN_OK;
}

typedef struct {
    double time, count, sizes;
} nudge_sums;

static void end_slide(double slide[2], double noise, nudge_sums *sums) {
    const double size = hypot(slide[0], slide[1]);
    if (size > LEAST_NUDGE * noise) {
        sums->count++;
        sums->sizes += size;
    }
    slide[0] = slide[1] = 0;
}

/* A step that is twice as long as the shortest, or has a lost end, counts neither as time nor as
 * motion. */
static nudge_sums sum_nudges(const sskin_trial *trial, double least_speed, double noise) {
    const double *xy = trial->ring->xy;
    nudge_sums sums = {0};
    double slide[2] = {0, 0}; /* of the nudge in progress */

    for (size_t i = 1, from = 0; i < trial->rows; i++) {
        const double interval = trial->time[i] - trial->time[from];
        if (interval < SHORTEST_STEP)
            continue;

        const double step[2] = {xy[2 * i] - xy[2 * from], xy[2 * i + 1] - xy[2 * from + 1]};
        const bool seen = interval < 2 * SHORTEST_STEP && !isnan(step[0]);
        const bool sliding =
            seen && hypot(step[0], step[1]) > fmax(least_speed * interval, LEAST_STEP * noise);
        from = i;
        if (seen)
            sums.time += interval;

        if (!sliding || step[0] * slide[0] + step[1] * slide[1] <= 0)
            end_slide(slide, noise, &sums);
        for (int k = 0; sliding && k < 2; k++)
            slide[k] += step[k];
    }

    end_slide(slide, noise, &sums);
    return sums;
}

/* Noise hides the small nudges. So they are also counted as if it were twice as large, and the
 * logarithm of the count is extrapolated to a noise that hides none, in the manner of SIMEX (Cook
 * and Stefanski, JASA 89, 1994). The hidden ones add little to the length that is slid. */
sskin_status sskin_measure_nudges(const sskin_subject *of, sskin_columns *found) {
    if (of->trial->ring == NULL)
        return SSKIN_OK;

    const double least_speed = sskin_arena_values(of->arena)[ARENA_NUDGE_SPEED];
    double noise = 0;
    SSKIN_TRY(find_noise(of->trial, &noise));
    const double harmless = least_speed * SHORTEST_STEP / LEAST_NUDGE;
    if (noise < harmless)
        noise = 0;

    nudge_sums sums = sum_nudges(of->trial, least_speed, noise);
    if (sums.time == 0)
        return SSKIN_OK;

    if (noise > 0 && sums.count <= 1 + FALSE_RATE * sums.time) {
        sums.count = 0;
        sskin_columns_warn(found, "no nudge stands out of the tracker's noise of %.2g m", noise);
    } else if (noise > 0) {
        const double factor = sums.count / sum_nudges(of->trial, least_speed, 2 * noise).count;
        if (factor > MOST_HIDDEN)
            return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                              "the tracker's noise of %.2g m hides most nudges, so their rate and "
                              "size are undefined",
                              noise);
        sums.count *= pow(factor, 1 - harmless / noise);
    }

    sskin_record(found, "nudge_rate", sums.count / sums.time);
    if (sums.count > 0)
        sskin_record(found, "nudge_size", sums.sizes / sums.count);
    return SSKIN_OK;
}
