/* A track's displacements at all lags, by Fourier transform.
 *
 * At each tick let w be the number of samples, z the sum of their x + iy and q that of their
 * x^2 + y^2, and let [a, b](k) be the sum over t of conj(a(t)) b(t + k), with a from the starts of
 * pairs and b from their ends. At lag k there are [w, w] pairs, their displacements sum to
 * [w, z] - [conj z, w], and the squares to [w, q] + [q, w] - 2 Re [z, z].
 * That difference cancels badly far from the origin. So z is taken about the track's straight
 * line, and the result says how much rounding may be left. */
#ifndef SSKIN_ANALYSIS_CORRELATION_H
#define SSKIN_ANALYSIS_CORRELATION_H

#include "analysis/displacements.h"
#include "analysis/fft.h"

/* Two signals: w + iq and z, or after correlating, pairs + i squares and displacements. */
typedef struct {
    sskin_signal wq, z;
} sskin_signals;

typedef struct {
    sskin_track track; /* with no lost samples */
    size_t lags;       /* those asked for, as far as the track reaches */
    size_t size;       /* of the transforms */

    /* A sample is origin + velocity * place + scale * z from the first of its copy. Its place is
     * its tick less `base`, as a whole number. */
    double base, origin[2], velocity[2], scale;
    double shrink; /* 1 / scale, or 0 */
    double crowd;  /* the most samples that share a place */

    double *room;                 /* for one or more sskin_signals */
    sskin_signals found;          /* the first of them: the sums at each lag, times `size` */
    sskin_displacements *visited; /* the pairs that those sums lack, or NULL */
} sskin_correlation;

/* Each fills a job of zeros, which the caller releases even after a failure. */

/* For ticks that are whole numbers. */
sskin_status sskin_correlate_grid(sskin_track track, size_t lags, sskin_correlation *job);

/* For any ticks, by a transform for each of `groups` groups of samples. */
sskin_status sskin_correlate_uneven(sskin_track track, size_t lags, size_t groups,
                                    sskin_correlation *job);

void sskin_correlation_release(sskin_correlation *job);

/* Above any rounding error that the transforms leave in the scatter at a lag. */
double sskin_correlation_noise(const sskin_correlation *job);

/* The displacements at a lag from 1 to job->lags. */
SSKIN_INLINE sskin_displacements sskin_correlation_at(const sskin_correlation *job, size_t lag) {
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
    return all;
}

/* The steps that the two kinds share. */

/* Fits the line, and makes room for `sets` sskin_signals of zeros. A sample's place may be off its
 * tick by up to `margin`. */
sskin_status sskin_correlation_open(sskin_track track, size_t lags, size_t margin, size_t sets,
                                    sskin_correlation *job);

sskin_signals sskin_correlation_signals(const sskin_correlation *job, size_t set);

/* The z of a sample of one copy, at a place. */
SSKIN_INLINE sskin_complex sskin_correlation_z(const sskin_correlation *job, size_t copy,
                                               size_t sample, double place) {
    const double *first = job->track.xy + 2 * copy * job->track.count, *xy = first + 2 * sample;
    const double x = (xy[0] - first[0]) - (job->origin[0] + job->velocity[0] * place);
    const double y = (xy[1] - first[1]) - (job->origin[1] + job->velocity[1] * place);
    return (sskin_complex){x * job->shrink, y * job->shrink};
}

SSKIN_INLINE void sskin_correlation_deposit(sskin_correlation *job, sskin_signals signals,
                                            size_t sample, int32_t place) {
    const sskin_complex z = sskin_correlation_z(job, 0, sample, place);
    signals.z.re[place] += z.re;
    signals.z.im[place] += z.im;
    signals.wq.im[place] += z.re * z.re + z.im * z.im;

    if (++signals.wq.re[place] > job->crowd)
        job->crowd = signals.wq.re[place];
}

sskin_status sskin_signals_transform(sskin_signals signals, size_t size, bool forward, double done);

/* From the spectra of a track, in place, to those of its correlations with itself. */
void sskin_signals_correlate(sskin_signals both, size_t size);

/* Adds the spectra of the correlations of some starts with some ends to `sums`. */
void sskin_signals_add_correlation(sskin_signals starts, sskin_signals ends, sskin_signals sums,
                                   size_t size);

#endif
