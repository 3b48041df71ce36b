/* A transform spreads the rounding of its largest values over every lag. A lag at which that could
 * show is in doubt, and is summed again: directly, or with the others at the end of the range by a
 * correlation of just the samples that they use. */
#include "analysis/msd_fourier.h"

#include "analysis/correlation.h"

#include "analysis/msd_direct.h"

/* The relative error that a lag may have. */
#define TOLERANCE 1e-9

/* A scatter below this share of the squared drift is mere rounding of the positions. */
#define NO_SCATTER 1e-12

/* The pairs to be summed directly. Only a long track that repeats itself exactly needs more. */
#define DIRECT_BUDGET 1e10

enum {
    BINNING_MARGIN = 3, /* ticks: half a bin at each end of a pair, and rounding to whole ones */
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

/* The samples that the lags from `first_lag` on can use: those before `head`, and from `tail` on.
 */
typedef struct {
    size_t head, tail;
    size_t cut; /* the ticks by which the tail can be moved up */
} track_ends;

static track_ends find_ends(sskin_track track, size_t first_lag) {
    const double first = track.ticks[0], last = track.ticks[track.count - 1];
    const double reach = last - first - (double)first_lag + 1;

    /* No pair within the head or the tail may then have one of those lags. */
    track_ends ends = {0, track.count, first_lag - (size_t)reach - BINNING_MARGIN};
    while (track.ticks[ends.head] <= first + reach)
        ends.head++;
    while (track.ticks[ends.tail - 1] >= last - reach)
        ends.tail--;
    return ends;
}

/* Copies `count` samples from `start` on, as seen from the sample `origin` and `cut` ticks earlier.
 */
static void copy_moved(sskin_track track, size_t start, size_t count, size_t origin, size_t cut,
                       double *ticks, double *xy) {
    for (size_t i = 0; i < count; i++) {
        ticks[i] = track.ticks[start + i] - (double)cut;
        for (size_t axis = 0; axis < 2; axis++)
            xy[2 * i + axis] = track.xy[2 * (start + i) + axis] - track.xy[2 * origin + axis];
    }
}

/* Long lags pair the head of a track with its tail, and an outlier or a jump in the middle has no
 * part in them. So they are the long lags of a shorter track, in which the tail has been moved up
 * to the head, in time and in space. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_ROUNDS
static sskin_status add_long_lags(sskin_track track, request asked, sskin_displacements *sums) {
    const track_ends ends = find_ends(track, asked.first_lag);
    const size_t head = ends.head, tail = ends.tail, count = head + track.count - tail;
    const request shorter = {asked.groups, asked.first_lag - ends.cut, asked.last_lag - ends.cut,
                             asked.round + 1};

    double *ticks = calloc(3 * count, sizeof *ticks);
    sskin_displacements *found = calloc(shorter.last_lag, sizeof *found);
    if (ticks == NULL || found == NULL) {
        free(ticks);
        free(found);
        return SSKIN_OUT_OF_MEMORY();
    }

    double *xy = ticks + count;
    copy_moved(track, 0, head, head - 1, 0, ticks, xy);
    copy_moved(track, tail, count - head, tail, ends.cut, ticks + head, xy + 2 * head);
    const sskin_status status = add_lags((sskin_track){ticks, xy, count, 1}, shorter, found);

    const double *from = track.xy + 2 * (head - 1), *to = track.xy + 2 * tail;
    for (size_t lag = shorter.first_lag; lag <= shorter.last_lag && status == SSKIN_OK; lag++) {
        found[lag - 1].x += to[0] - from[0];
        found[lag - 1].y += to[1] - from[1];
        sskin_pool(&sums[lag + ends.cut - 1], found[lag - 1]);
    }

    free(ticks);
    free(found);
    return status;
}

/* The first of the last lags, if they are all in doubt and are worth a round of their own; or else
 * the lag past the last. */
static size_t first_long_lag(const sskin_correlation *job, request asked) {
    const double noise = sskin_correlation_noise(job);
    const double middle = sskin_track_span(job->track) / 2 + BINNING_MARGIN;

    size_t lag = job->lags + 1;
    while (lag > asked.first_lag && (double)(lag - 1) > middle) {
        const sskin_displacements found = sskin_correlation_at(job, lag - 1);
        if (found.pairs > 0 && !in_doubt(found, noise))
            break;
        lag--;
    }

    const bool too_few = job->lags + 1 - lag < LAGS_PER_TRANSFORM * (asked.groups + 1);
    if (too_few || asked.round == MAX_ROUNDS || job->track.copies > 1)
        return job->lags + 1;
    return lag;
}

/* Adds the lags up to `end`, without it. */
static sskin_status collect(const sskin_correlation *job, request asked, size_t end,
                            sskin_displacements *sums) {
    const double noise = sskin_correlation_noise(job);
    double direct = 0;

    for (size_t lag = asked.first_lag; lag < end; lag++) {
        SSKIN_TRY(sskin_row_progress(lag, end, 1));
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

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_ROUNDS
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
