/* The MSD by correlation, with the digits of a direct sum.
 *
 * The sums of correlation.h cancel badly far from the origin, so z is taken about the track's
 * straight line. A transform still spreads the rounding of its largest values over every lag. A lag
 * at which that could show is in doubt, and is summed again. */
#include "analysis/correlation.h"
#include "analysis/msd.h"
#include "core/sort.h"

#include <float.h>

/* The relative error that a lag may have. */
static const double TOLERANCE = 1e-9;

/* A scatter below this share of the squared drift is mere rounding of the positions. */
static const double NO_SCATTER = 1e-12;

/* The transforms lose a few of the last bits of the sum of q. */
static const double LOST_BITS = 16 * DBL_EPSILON;

enum {
    LAGS_PER_TRANSFORM = 200, /* as many direct sums cost about as much */
    SPARE_LAGS = 16,          /* pass by an outlier whose last partners were lost */
    PLACE_MARGIN = 2,         /* by which the place of an uneven sample can pass its tick */
    PADDING = 40              /* after an array, so that the next lies in other sets of the cache */
};

typedef struct {
    sskin_track track;
    size_t last; /* lag */
    size_t size; /* of the transforms */

    /* A sample is origin + velocity * place + scale * z from the anchor of its copy, which is the
     * first that is not lost. Its place is its tick, as a whole number. */
    size_t anchor;
    double origin[2], velocity[2], scale;

    sskin_signals found;          /* the sums at each lag, times `size` */
    sskin_displacements *visited; /* the pairs that those sums lack, or NULL */
    double crowd;                 /* the most samples that share a place */
    double noise;                 /* above any rounding error in the scatter at a lag */
} correlation;

/* Each set is four arrays. */
static sskin_signals signals_in(double *room, size_t size, size_t set) {
    const size_t pitch = size + PADDING;
    double *first = room + 4 * set * pitch;
    return (sskin_signals){{first, first + pitch}, {first + 2 * pitch, first + 3 * pitch}};
}

/* NaN if the sample is lost. */
SSKIN_INLINE sskin_complex off_line(const correlation *job, size_t copy, size_t sample,
                                    double place) {
    const double *xy = job->track.xy + 2 * copy * job->track.count;
    const double x = xy[2 * sample] - xy[2 * job->anchor];
    const double y = xy[2 * sample + 1] - xy[2 * job->anchor + 1];
    return (sskin_complex){x - (job->origin[0] + job->velocity[0] * place),
                           y - (job->origin[1] + job->velocity[1] * place)};
}

SSKIN_INLINE double squared(sskin_complex z) {
    return z.re * z.re + z.im * z.im;
}

/* The least-squares line. */
static void fit_line(correlation *job) {
    const sskin_track track = job->track;
    double count = 0, t = 0, tt = 0, r[2] = {0}, tr[2] = {0};

    for (size_t copy = 0; copy < track.copies; copy++)
        for (size_t i = 0; i < track.count; i++) {
            const double tick = sskin_track_tick(track, i);
            const sskin_complex z = off_line(job, copy, i, tick);
            if (isunordered(z.re, z.im))
                continue;

            count++;
            t += tick;
            tt += tick * tick;
            r[0] += z.re;
            r[1] += z.im;
            tr[0] += tick * z.re;
            tr[1] += tick * z.im;
        }

    /* Two samples a tick apart have a spread of 0.5. Closer ones would give a wild velocity. */
    const double spread = fmax(tt - t * t / count, 0.5);
    for (size_t axis = 0; axis < 2; axis++) {
        job->velocity[axis] = (tr[axis] - t * r[axis] / count) / spread;
        job->origin[axis] = (r[axis] - job->velocity[axis] * t) / count;
    }
}

/* Adds to a sum, and carries along what that rounds off (Kahan, 1965). */
SSKIN_INLINE void accumulate(double sum[2], double value) {
    const double rounded = sum[0] + value;
    sum[1] += value - (rounded - sum[0]);
    sum[0] = rounded;
}

/* In a whole track w is 1, so only [z, z] needs a transform. The other sums run over the first and
 * the last samples, as many of each as there are pairs. */
static sskin_status correlate_whole(correlation *job) {
    const sskin_signal wq = job->found.wq, z = job->found.z;
    const size_t count = job->track.count, copies = job->track.copies;

    for (size_t copy = 0; copy < copies; copy++) {
        memset(wq.re + count, 0, (job->size - count) * sizeof *wq.re);
        memset(wq.im + count, 0, (job->size - count) * sizeof *wq.im);
        for (size_t i = 0; i < count; i++) {
            const sskin_complex sample = off_line(job, copy, i, (int32_t)i);
            wq.re[i] = sample.re;
            wq.im[i] = sample.im;
        }

        sskin_fft(wq, job->size, true);
        for (size_t j = 0; j < job->size; j++)
            z.re[j] += wq.re[j] * wq.re[j] + wq.im[j] * wq.im[j];
        SSKIN_TRY(sskin_progress(0.4));
    }
    sskin_fft(z, job->size, false);
    SSKIN_TRY(sskin_progress(0.8));

    const double size = (double)job->size;
    double x[2] = {0}, y[2] = {0}, q[2] = {0};
    for (int32_t lag = (int32_t)count - 1, i = 0; lag > 0; lag--, i++) {
        for (size_t copy = 0; copy < copies; copy++) {
            const sskin_complex start = off_line(job, copy, (size_t)i, i);
            const sskin_complex end = off_line(job, copy, (size_t)lag, lag);
            accumulate(x, end.re - start.re);
            accumulate(y, end.im - start.im);
            accumulate(q, squared(start) + squared(end));
        }

        wq.re[lag] = size * (double)copies * (i + 1);
        wq.im[lag] = size * (q[0] + q[1]) - 2 * z.re[lag];
        z.re[lag] = size * (x[0] + x[1]);
        z.im[lag] = size * (y[0] + y[1]);
    }

    job->noise = LOST_BITS * q[0];
    return SSKIN_OK;
}

/* The scale gives q a mean square of 1, as w has, so that they share a transform's rounding.
 * Returns the number of samples that are not lost. */
static double fit_scale(correlation *job) {
    const sskin_track track = job->track;
    double largest = DBL_MIN, squares = 0, seen = 0;

    /* The squares are in units of the largest q so far, so that they do not underflow. */
    for (size_t i = 0; i < track.count; i++) {
        const double q = squared(off_line(job, 0, i, sskin_track_tick(track, i)));
        if (q > largest) {
            squares *= (largest / q) * (largest / q);
            largest = q;
        }
        if (!isnan(q)) {
            squares += (q / largest) * (q / largest);
            seen++;
        }
    }

    job->scale = sqrt(fmax(largest * sqrt(squares / seen), DBL_MIN));
    if (track.ticks != NULL)
        job->scale += PLACE_MARGIN * hypot(job->velocity[0], job->velocity[1]);
    return seen;
}

SSKIN_INLINE void deposit(correlation *job, sskin_signals signals, size_t sample, int32_t place) {
    const sskin_complex off = off_line(job, 0, sample, place);
    if (isunordered(off.re, off.im))
        return;

    const sskin_complex z = {off.re / job->scale, off.im / job->scale};
    signals.z.re[place] += z.re;
    signals.z.im[place] += z.im;
    signals.wq.im[place] += squared(z);
    if (++signals.wq.re[place] > job->crowd)
        job->crowd = signals.wq.re[place];
}

/* A sample as the start of pairs, at 2 * sample, or as their end, at 2 * sample + 1. */
typedef struct {
    double fraction;
    size_t index;
} terminal;

SSKIN_INLINE double tick_of_terminal(sskin_track track, size_t index) {
    return track.ticks[index / 2] + (index % 2 == 1 ? SSKIN_HALF_BIN : 0);
}

/* Cuts the terminals, in the order of the fractions of their ticks, into groups of equal size. */
static sskin_status find_groups(sskin_track track, size_t groups, uint16_t *group_of) {
    const size_t count = 2 * track.count;
    SSKIN_TEMPORARY(terminal, sorted, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (terminal){tick_of_terminal(track, i) - floor(tick_of_terminal(track, i)), i};
    SSKIN_TRY(sskin_sort(sorted, count, sizeof *sorted, sskin_double_before, NULL));

    for (size_t rank = 0; rank < count; rank++)
        group_of[sorted[rank].index] = (uint16_t)(rank * groups / count);
    return SSKIN_OK;
}

/* Split the tick of a pair's start, and the tick plus half a bin of its end, into a place and a
 * fraction. The pair's lag is the difference of the places, less 1 if the end has the smaller
 * fraction. So against one group's starts, each end outside that group has a fixed place, which
 * makes a correlation. Only the pairs within a group must be visited. */
static sskin_status correlate_uneven(correlation *job, size_t groups) {
    const sskin_track track = job->track;
    const size_t length = 8 * (job->size + PADDING), most = 2 * track.count / groups + 1;
    SSKIN_TEMPORARY(uint16_t, group_of, 2 * track.count);
    SSKIN_TRY(find_groups(track, groups, group_of));

    SSKIN_TEMPORARY(double, room, length);
    SSKIN_TEMPORARY(double, ticks, 2 * most);
    SSKIN_TEMPORARY(double, xy, 4 * most);
    const sskin_signals starts = signals_in(room, job->size, 0);
    const sskin_signals ends = signals_in(room, job->size, 1);

    for (size_t group = 0; group < groups; group++) {
        sskin_track inside[2] = {{ticks, xy}, {ticks + most, xy + 2 * most}}; /* starts, ends */
        memset(room, 0, length * sizeof *room);

        for (size_t i = 0; i < 2 * track.count; i++) {
            const size_t sample = i / 2, is_end = i % 2, own = group_of[i];
            const int32_t place = (int32_t)tick_of_terminal(track, i) + (own >= group);
            if (is_end ? own != group : own == group)
                deposit(job, is_end ? ends : starts, sample, place);

            if (own == group) {
                const size_t slot = is_end * most + inside[is_end].count++;
                ticks[slot] = track.ticks[sample];
                memcpy(xy + 2 * slot, track.xy + 2 * sample, 2 * sizeof *xy);
            }
        }

        const double done = (double)group / (double)groups;
        SSKIN_TRY(sskin_signals_transform(starts, job->size, true, done));
        SSKIN_TRY(sskin_signals_transform(ends, job->size, true, done));
        sskin_signals_correlate(starts, ends, job->found, job->size);

        SSKIN_STAGE(done, done);
        SSKIN_TRY(sskin_msd_add_pairs(inside[0], inside[1], 1, job->last, job->visited));
    }
    return SSKIN_OK;
}

/* For a track with lost samples or with ticks. */
static sskin_status correlate_any(correlation *job, size_t groups) {
    const double seen = fit_scale(job);

    if (job->track.ticks != NULL) {
        SSKIN_TRY(correlate_uneven(job, groups));
    } else {
        for (size_t i = 0; i < job->track.count; i++)
            deposit(job, job->found, i, (int32_t)i);
        SSKIN_TRY(sskin_signals_transform(job->found, job->size, true, 0.3));
        sskin_signals_correlate(job->found, job->found, job->found, job->size);
    }

    job->noise = LOST_BITS * seen * job->crowd * job->scale * job->scale;
    return sskin_signals_transform(job->found, job->size, false, 1);
}

/* The displacements at a lag. False if they are in doubt. */
SSKIN_INLINE bool read_lag(const correlation *job, size_t lag, sskin_displacements *found) {
    const double per_size = 1 / (double)(int32_t)job->size, unit = job->scale * per_size;
    sskin_displacements all = {.pairs = (double)(int64_t)(job->found.wq.re[lag] * per_size + 0.5)};

    if (all.pairs > 0) {
        const double x = job->found.z.re[lag] * unit / all.pairs;
        const double y = job->found.z.im[lag] * unit / all.pairs;
        all.x = x + job->velocity[0] * (double)(int32_t)lag;
        all.y = y + job->velocity[1] * (double)(int32_t)lag;
        all.scatter = job->found.wq.im[lag] * unit * job->scale - all.pairs * (x * x + y * y);
    }
    if (job->visited != NULL)
        sskin_pool(&all, job->visited[lag - 1]);

    *found = all;
    if (all.scatter < job->noise || all.pairs == 1)
        found->scatter = 0;

    const double drift = all.pairs * (all.x * all.x + all.y * all.y);
    return all.pairs == 0 || job->noise <= TOLERANCE * (all.scatter + NO_SCATTER * drift);
}

/* The lags from `first` on pair the head of an even track with its tail, and an outlier or a jump
 * in the middle has no part in them. So they are the long lags of a shorter track, in which the
 * tail has been moved up to the head, in time and in space. */
// NOLINTNEXTLINE(misc-no-recursion): each round drops a quarter of the lags, or more
static sskin_status add_long_lags(sskin_track track, size_t first, size_t last,
                                  sskin_displacements *sums) {
    const size_t each = track.count - first, cut = first - each;
    const double *from = track.xy + 2 * (each - 1), *to = track.xy + 2 * first;
    while (from > track.xy && sskin_is_lost(from))
        from -= 2;
    while (to < track.xy + 2 * (track.count - 1) && sskin_is_lost(to))
        to += 2;

    SSKIN_TEMPORARY(double, xy, 4 * each);
    SSKIN_TEMPORARY(sskin_displacements, found, last - cut);
    for (size_t i = 0; i < 2 * each; i++) {
        xy[i] = track.xy[i] - from[i % 2];
        xy[2 * each + i] = track.xy[2 * first + i] - to[i % 2];
    }
    const sskin_track shorter = {NULL, xy, 2 * each, 1};
    SSKIN_TRY(sskin_msd_add_correlated(shorter, 1, each, last - cut, found));

    for (size_t lag = first; lag <= last; lag++) {
        found[lag - cut - 1].x += to[0] - from[0];
        found[lag - cut - 1].y += to[1] - from[1];
        sskin_pool(&sums[lag - 1], found[lag - cut - 1]);
    }
    return SSKIN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): see add_long_lags
static sskin_status collect(const correlation *job, size_t first, sskin_displacements *sums) {
    const sskin_track track = job->track;
    sskin_displacements found;

    for (size_t lag = first; lag <= job->last; lag++) {
        SSKIN_TRY(sskin_row_progress(lag, job->last, 1));
        if (read_lag(job, lag, &found)) {
            sskin_pool(&sums[lag - 1], found);
            continue;
        }

        /* The run of lags that are in doubt, or have no pair. */
        const size_t from = lag;
        while (lag < job->last && (!read_lag(job, lag + 1, &found) || found.pairs == 0))
            lag++;

        size_t long_lag =
            SPARE_LAGS + sskin_more(sskin_more(from, track.count / 2), first + first / 4);
        if (track.copies > 1 || long_lag + LAGS_PER_TRANSFORM > lag)
            long_lag = lag + 1;

        if (track.ticks != NULL)
            SSKIN_TRY(sskin_msd_add_pairs(track, track, from, lag, sums));
        else
            SSKIN_TRY(sskin_msd_add_even(track, from, long_lag - 1, sums));
        if (track.ticks == NULL && long_lag <= lag)
            SSKIN_TRY(add_long_lags(track, long_lag, lag, sums));
    }
    return SSKIN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): see add_long_lags
sskin_status sskin_msd_add_correlated(sskin_track track, size_t groups, size_t first, size_t last,
                                      sskin_displacements *sums) {
    correlation job = {.track = track, .size = SSKIN_SHORTEST_FFT, .scale = 1};
    while (sskin_is_lost(track.xy + 2 * job.anchor))
        if (++job.anchor == track.count)
            return SSKIN_OK;

    /* The transforms are long enough that no lag wraps around. */
    const size_t last_place =
        (size_t)sskin_track_tick(track, track.count - 1) + (track.ticks != NULL ? PLACE_MARGIN : 0);
    job.last = sskin_fewer(last, last_place);
    while (job.size <= last_place + job.last)
        job.size *= 2;

    SSKIN_TEMPORARY(double, room, 4 * (job.size + PADDING));
    SSKIN_TEMPORARY(sskin_displacements, visited, track.ticks != NULL ? job.last : 0);
    job.found = signals_in(room, job.size, 0);
    job.visited = track.ticks != NULL ? visited : NULL;

    fit_line(&job);
    SSKIN_TRY(sskin_track_is_whole(track) ? correlate_whole(&job) : correlate_any(&job, groups));
    return collect(&job, first, sums);
}
