#include "analysis/correlation.h"

#include "core/memory.h"

#include <float.h>

/* The least-squares line. Returns the furthest that a coordinate gets from its copy's first. */
static double fit_line(sskin_correlation *job) {
    const sskin_track track = job->track;
    const double count = (double)(track.copies * track.count);

    double t = 0, tt = 0, r[2] = {0}, tr[2] = {0}, reach[2] = {0};
    for (size_t copy = 0; copy < track.copies; copy++) {
        const double *xy = track.xy + 2 * copy * track.count;
        for (size_t i = 0; i < track.count; i++) {
            const double place = track.ticks[i] - job->base;
            t += place;
            tt += place * place;

#pragma GCC unroll 2
            for (size_t axis = 0; axis < 2; axis++) {
                const double moved = xy[2 * i + axis] - xy[axis];
                r[axis] += moved;
                tr[axis] += place * moved;
                reach[axis] = fabs(moved) > reach[axis] ? fabs(moved) : reach[axis];
            }
        }
    }

    /* Two samples a tick apart have a spread of 0.5. Closer ones would give a wild velocity. */
    const double spread = fmax(tt - t * t / count, 0.5);
    for (size_t axis = 0; axis < 2; axis++) {
        job->velocity[axis] = (tr[axis] - t * r[axis] / count) / spread;
        job->origin[axis] = (r[axis] - job->velocity[axis] * t) / count;
    }
    return fmax(reach[0], reach[1]);
}

/* The scale gives q a mean square of 1, as w has, so that they share a transform's rounding. */
static void fit_scale(sskin_correlation *job, double reach, size_t margin) {
    const double unit = fmax(reach, sqrt(DBL_MIN)); /* in which fourth powers do not underflow */
    job->shrink = 1 / unit;

    double fourth_powers = 0;
    for (size_t copy = 0; copy < job->track.copies; copy++)
        for (size_t i = 0; i < job->track.count; i++) {
            const double place = (double)(int32_t)(job->track.ticks[i] - job->base);
            const sskin_complex z = sskin_correlation_z(job, copy, i, place);
            const double q = z.re * z.re + z.im * z.im;
            fourth_powers += q * q;
        }

    job->scale = unit * sqrt(sqrt(fourth_powers / (double)(job->track.copies * job->track.count)));
    job->scale += (double)margin * hypot(job->velocity[0], job->velocity[1]);
    job->shrink = job->scale > DBL_MIN ? 1 / job->scale : 0;
}

/* Arrays are five cache lines further apart than they are long, to lie in different sets of it. */
static size_t pitch(const sskin_correlation *job) {
    return job->size + 40;
}

sskin_signals sskin_correlation_signals(const sskin_correlation *job, size_t set) {
    double *first = job->room + 4 * set * pitch(job);
    return (sskin_signals){.wq = {first, first + pitch(job)},
                           .z = {first + 2 * pitch(job), first + 3 * pitch(job)}};
}

sskin_status sskin_correlation_open(sskin_track track, size_t lags, size_t margin, size_t sets,
                                    sskin_correlation *job) {
    *job = (sskin_correlation){.track = track, .base = floor(track.ticks[0]), .crowd = 1};
    const size_t last_place = (size_t)(track.ticks[track.count - 1] - job->base) + margin;
    job->lags = sskin_fewer(lags, last_place);

    /* Long enough that no lag wraps around. */
    job->size = SSKIN_SHORTEST_FFT;
    while (job->size <= last_place + job->lags)
        job->size *= 2;

    fit_scale(job, fit_line(job), margin);

    job->room = sskin_allocate(4 * sets * pitch(job), sizeof *job->room);
    if (job->room == NULL)
        return SSKIN_OUT_OF_MEMORY();
    job->found = sskin_correlation_signals(job, 0);
    return sskin_progress(0);
}

void sskin_correlation_release(sskin_correlation *job) {
    free(job->room);
    free(job->visited);
}

/* The sum of q is at most count * scale^2, and the transforms lose a few of its last bits. */
double sskin_correlation_noise(const sskin_correlation *job) {
    const double lost_bits = 16 * DBL_EPSILON,
                 count = (double)(job->track.copies * job->track.count);
    return lost_bits * count * job->crowd * job->scale * job->scale;
}

sskin_status sskin_signals_transform(sskin_signals signals, size_t size, bool forward,
                                     double done) {
    SSKIN_TRY(sskin_progress(done));
    sskin_fft(signals.wq, size, forward);

    SSKIN_TRY(sskin_progress(done));
    sskin_fft(signals.z, size, forward);
    return sskin_progress(done);
}

/* The spectra at a frequency, and that of conj z. */
typedef struct {
    sskin_complex w, q, z, conj_z;
} spectra;

/* w and q are real, so their spectra are the even and odd parts of that of w + iq. */
SSKIN_INLINE spectra unpack(sskin_signals signals, size_t j, size_t mirror) {
    const double *re = signals.wq.re, *im = signals.wq.im;
    return (spectra){
        .w = {(re[j] + re[mirror]) / 2, (im[j] - im[mirror]) / 2},
        .q = {(im[j] + im[mirror]) / 2, (re[mirror] - re[j]) / 2},
        .z = {signals.z.re[j], signals.z.im[j]},
        .conj_z = {signals.z.re[mirror], -signals.z.im[mirror]},
    };
}

/* conj(a) b + sign conj(c) d */
SSKIN_INLINE sskin_complex products(sskin_complex a, sskin_complex b, double sign, sskin_complex c,
                                    sskin_complex d) {
    return (sskin_complex){a.re * b.re + a.im * b.im + sign * (c.re * d.re + c.im * d.im),
                           a.re * b.im - a.im * b.re + sign * (c.re * d.im - c.im * d.re)};
}

SSKIN_INLINE void store(sskin_signal signal, size_t j, double re, double im, bool add) {
    if (add) {
        re += signal.re[j];
        im += signal.im[j];
    }
    signal.re[j] = re;
    signal.im[j] = im;
}

/* A frequency and its negative need each other's values, so they are done together. */
SSKIN_INLINE void correlate(sskin_signals starts, sskin_signals ends, sskin_signals sums,
                            size_t size, bool add) {
    for (size_t j = 0; j < size; j++) {
        const size_t mirror = sskin_fft_mirror(j);
        if (mirror < j)
            continue;
        const spectra a = unpack(starts, j, mirror), b = unpack(ends, j, mirror);

        const sskin_complex pairs = sskin_times((sskin_complex){a.w.re, -a.w.im}, b.w);
        const sskin_complex own = products(a.w, b.q, 1, a.q, b.w);
        const sskin_complex mixed = products(a.z, b.z, 1, a.conj_z, b.conj_z);
        const sskin_complex squares = {own.re - mixed.re, own.im - mixed.im};
        const sskin_complex moved = products(a.w, b.z, -1, a.conj_z, b.w);
        const sskin_complex conj_moved = products(a.w, b.conj_z, -1, a.z, b.w);

        store(sums.wq, j, pairs.re - squares.im, pairs.im + squares.re, add);
        store(sums.z, j, moved.re, moved.im, add);
        if (mirror > j) {
            store(sums.wq, mirror, pairs.re + squares.im, squares.re - pairs.im, add);
            store(sums.z, mirror, conj_moved.re, -conj_moved.im, add);
        }
    }
}

void sskin_signals_correlate(sskin_signals both, size_t size) {
    correlate(both, both, both, size, false);
}

void sskin_signals_add_correlation(sskin_signals starts, sskin_signals ends, sskin_signals sums,
                                   size_t size) {
    correlate(starts, ends, sums, size, true);
}
