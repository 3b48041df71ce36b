/* A transform spreads the rounding of its largest values over every lag. A lag at which that could
 * show is in doubt, and is summed again: directly, or with the others at the end of the range by a
 * correlation of just the samples that they use. */
#include "analysis/msd_fourier.h"

#include "analysis/correlation.h"
#include "analysis/msd_direct.h"

#include <stdlib.h>

/* The relative error that a lag may have. */
#define TOLERANCE 1e-9

/* A scatter below this share of the squared drift is mere rounding of the positions. */
#define NO_SCATTER 1e-12

/* The pairs to be summed directly. Only a long track that repeats itself exactly needs more. */
#define DIRECT_BUDGET 1e10

enum {
    LAGS_PER_TRANSFORM = 200, /* as many direct sums cost about as much */
    MAX_ROUNDS = 6            /* each drops the cause of the doubt, and seldom is there another */
};

typedef struct {
    size_t groups;
    size_t first_lag, last_lag;
    int round;
} request;

static sskin_status add_lags(sskin_track track, request asked, sskin_displacements *sums);

static inline bool in_doubt(sskin_displacements found, double noise) {
    const double drift = found.pairs * (found.x * found.x + found.y * found.y);
    return found.pairs > 0 && noise > TOLERANCE * (found.scatter + NO_SCATTER * drift);
}

/* Long lags pair the head of a track with its tail, and an outlier or a jump in the middle has no
 * part in them. So they are the long lags of a shorter track, in which the tail has been moved up
 * to the head, in time and in space. */
static sskin_status add_long_lags(sskin_track track, request asked, sskin_displacements *sums) {
    const double first = track.ticks[0], last = track.ticks[track.count - 1];
    const double reach = last - first - (double)asked.first_lag + 1; /* of the head and the tail */

    size_t head = 0, tail = track.count;
    while (track.ticks[head] <= first + reach)
        head++;
    while (track.ticks[tail - 1] >= last - reach)
        tail--;

    /* Even with the margins of binning, no pair within the head or the tail then has such a lag. */
    const size_t cut = asked.first_lag - (size_t)reach - 3, count = head + track.count - tail;
    const request shorter = {asked.groups, asked.first_lag - cut, asked.last_lag - cut,
                             asked.round + 1};

    double *ticks = malloc(3 * count * sizeof *ticks);
    sskin_displacements *found = calloc(shorter.last_lag, sizeof *found);
    sskin_status status = SSKIN_OK;
    if (ticks == NULL || found == NULL)
        status = SSKIN_OUT_OF_MEMORY();

    const double *head_origin = track.xy + 2 * (head - 1), *tail_origin = track.xy + 2 * tail;
    if (status == SSKIN_OK) {
        double *xy = ticks + count;
        for (size_t i = 0; i < count; i++) {
            const bool in_tail = i >= head;
            const size_t sample = i + in_tail * (tail - head);
            const double *origin = in_tail ? tail_origin : head_origin;

            ticks[i] = track.ticks[sample] - (double)(in_tail * cut);
            xy[2 * i] = track.xy[2 * sample] - origin[0];
            xy[2 * i + 1] = track.xy[2 * sample + 1] - origin[1];
        }
        status = add_lags((sskin_track){ticks, xy, count}, shorter, found);
    }

    for (size_t lag = shorter.first_lag; lag <= shorter.last_lag && status == SSKIN_OK; lag++) {
        found[lag - 1].x += tail_origin[0] - head_origin[0];
        found[lag - 1].y += tail_origin[1] - head_origin[1];
        sskin_pool(&sums[lag + cut - 1], found[lag - 1]);
    }

    free(ticks);
    free(found);
    return status;
}

/* The first of the last lags, if they are all in doubt and are worth a round of their own; or else
 * the lag past the last. */
static size_t first_long_lag(const sskin_correlation *job, request asked) {
    const double noise = sskin_correlation_noise(job);
    const double middle = sskin_track_span(job->track) / 2 + 3; /* head and tail must not meet */

    size_t lag = job->lags + 1;
    while (lag > asked.first_lag && (double)(lag - 1) > middle) {
        const sskin_displacements found = sskin_correlation_at(job, lag - 1);
        if (found.pairs > 0 && !in_doubt(found, noise))
            break;
        lag--;
    }

    if (asked.round == MAX_ROUNDS || job->lags + 1 - lag < LAGS_PER_TRANSFORM * (asked.groups + 1))
        return job->lags + 1;
    return lag;
}

/* Adds the lags up to `end`, without it. */
static sskin_status collect(const sskin_correlation *job, request asked, size_t end,
                            sskin_displacements *sums) {
    const double noise = sskin_correlation_noise(job);
    double direct = 0;

    for (size_t lag = asked.first_lag; lag < end; lag++) {
        sskin_displacements found = sskin_correlation_at(job, lag);

        if (in_doubt(found, noise) && direct < DIRECT_BUDGET) {
            SSKIN_TRY(sskin_progress((double)lag / (double)end));
            found = sskin_msd_one_lag(job->track, asked.groups == SSKIN_ON_GRID, lag);
            direct += fmax(found.pairs, (double)job->track.count - (double)lag);
        } else if (found.scatter < noise || found.pairs == 1) {
            found.scatter = 0;
        }

        sskin_pool(&sums[lag - 1], found);
    }
    return SSKIN_OK;
}

static sskin_status add_lags(sskin_track track, request asked, sskin_displacements *sums) {
    sskin_correlation job = {0};
    sskin_status status;
    if (asked.groups == SSKIN_ON_GRID)
        status = sskin_correlate_grid(track, asked.last_lag, &job);
    else
        status = sskin_correlate_uneven(track, asked.last_lag, asked.groups, &job);

    request rest = asked;
    rest.last_lag = job.lags;
    if (status == SSKIN_OK) {
        rest.first_lag = first_long_lag(&job, asked);
        status = collect(&job, asked, rest.first_lag, sums);
    }
    sskin_correlation_release(&job);

    if (status != SSKIN_OK || rest.first_lag > rest.last_lag)
        return status;
    return add_long_lags(track, rest, sums);
}

sskin_status sskin_msd_add_correlated(sskin_track track, size_t groups, size_t lags,
                                      sskin_displacements *sums) {
    return add_lags(track, (request){groups, .first_lag = 1, .last_lag = lags}, sums);
}
