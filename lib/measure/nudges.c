/* The ring's nudges: slides that end when it slows or turns back. */
#include "measure/list.h"

#include "arena/arena.h"

/* A faster camera sees more and smaller nudges, so they are always counted in steps of 1/120 s, or
 * the shortest above that, with room for a clock's jitter. */
static const double SHORTEST_STEP = 0.99 / 120;

/* In units of the noise of one coordinate, the least step of a slide and the least nudge. Noise
 * alone then makes under FALSE_RATE nudges a second. */
static const double LEAST_STEP = 2, LEAST_NUDGE = 6, FALSE_RATE = 0.1;

/* The extrapolation below holds while twice the noise divides the count by at most MOST_HIDDEN, and
 * the noise is at most MOST_NOISE times a harmless one. Beyond that, it overshoots in the arena. */
static const double MOST_HIDDEN = 3, MOST_NOISE = 10;

/* In fewer frames the ring may never rest, and its motion would pass for noise. */
enum { FEWEST_FRAMES = 120 };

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
    SSKIN_TRY(sskin_find_noise(of->trial, of->trial->ring, 1, false, &noise));
    const double harmless = least_speed * SHORTEST_STEP / LEAST_NUDGE;
    if (!(noise >= harmless) || of->trial->rows < FEWEST_FRAMES)
        noise = 0;

    nudge_sums sums = sum_nudges(of->trial, least_speed, noise);
    if (sums.time == 0)
        return SSKIN_OK;

    if (noise > 0 && sums.count <= 1 + FALSE_RATE * sums.time) {
        sums.count = 0;
        sskin_columns_warn(found, "no nudge stands out of the tracker's noise of %.2g m", noise);
    } else if (noise > 0) {
        const double factor = sums.count / sum_nudges(of->trial, least_speed, 2 * noise).count;
        if (factor > MOST_HIDDEN || noise > MOST_NOISE * harmless)
            return SSKIN_FAIL(
                SSKIN_NO_SOLUTION,
                "the tracker's noise of %.2g m hides too many nudges, so their rate and "
                "size are undefined",
                noise);
        sums.count *= pow(factor, 1 - harmless / noise);
    }

    sskin_record(found, "nudge_rate", sums.count / sums.time);
    if (sums.count > 0)
        sskin_record(found, "nudge_size", sums.sizes / sums.count);
    return SSKIN_OK;
}
