/* A Fourier transform for correlations. They need no particular order of frequencies, so it
 * works in place and never reorders, which makes it about three times as fast as GSL's. */
#ifndef SSKIN_ANALYSIS_FFT_H
#define SSKIN_ANALYSIS_FFT_H

#include "core/cpu.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double re, im;
} sskin_complex;

typedef struct {
    double *re, *im;
} sskin_signal;

SSKIN_INLINE sskin_complex sskin_times(sskin_complex a, sskin_complex b) {
    return (sskin_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

enum { SSKIN_SHORTEST_FFT = 16 };

/* `size` is a power of two, from that to 2^26. The spectrum is in bit-reversed order. Going forward
 * and back multiplies a signal by `size`. */
void sskin_fft(sskin_signal signal, size_t size, bool forward);

/* Where the spectrum holds the negative of the frequency at `index`: at the mirror image within
 * the same octave of indices. */
static inline size_t sskin_fft_mirror(size_t index) {
    if (index < 2)
        return index;

    const size_t octave = (size_t)1 << (63 - __builtin_clzll(index));
    return index ^ (octave - 1);
}

#endif
