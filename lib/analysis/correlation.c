#include "analysis/correlation.h"

#include "core/error.h"
#include "core/work.h"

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
void sskin_signals_correlate(sskin_signals starts, sskin_signals ends, sskin_signals sums,
                             size_t size) {
    const bool add = sums.z.re != starts.z.re;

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
