/* The displacements at all lags, by Fourier transform.
 *
 * At each tick let w be the number of samples, z the sum of their x + iy and q that of their
 * x^2 + y^2, and let [a, b](k) be the sum over t of conj(a(t)) b(t + k), with a from the starts of
 * pairs and b from their ends. At lag k there are [w, w] pairs, their displacements sum to
 * [w, z] - [conj z, w], and the squares to [w, q] + [q, w] - 2 Re [z, z]. */
#ifndef SSKIN_ANALYSIS_CORRELATION_H
#define SSKIN_ANALYSIS_CORRELATION_H

#include "analysis/fft.h"

#include <sskin/core.h>

/* Two signals: w + iq and z, or after correlating, pairs + i squares and displacements. */
typedef struct {
    sskin_signal wq, z;
} sskin_signals;

sskin_status sskin_signals_transform(sskin_signals signals, size_t size, bool forward, double done);

/* From the spectra of some starts and ends to those of their correlations. These are added to
 * `sums`, or replace the starts if `sums` is those. */
void sskin_signals_correlate(sskin_signals starts, sskin_signals ends, sskin_signals sums,
                             size_t size);

#endif
