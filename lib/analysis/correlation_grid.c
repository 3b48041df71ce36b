/* Correlating a track on a grid. */
#include "analysis/correlation.h"

#include "core/memory.h"

#include <string.h>

/* Most tracks are a few runs of consecutive ticks. There w is 1, so a correlation with it is a
 * difference of running sums for each run, and only [z, z] needs a transform. That halves the work.
 * With more runs than this it would save no time, and would add to the rounding. */
enum { MAX_RUNS = 8 };

typedef struct {
    size_t count;
    int32_t start[MAX_RUNS], end[MAX_RUNS];
} run_list;

enum { W, X, Y, Q, TERMS };

typedef struct {
    double of[TERMS];
} terms;

static int32_t place_of(const sskin_correlation *job, size_t sample) {
    return (int32_t)(job->track.ticks[sample] - job->base);
}

/* False if there are too many. */
static bool find_runs(const sskin_correlation *job, run_list *runs) {
    int32_t end = -1;

    for (size_t i = 0; i < job->track.count; i++) {
        const int32_t place = place_of(job, i);
        if (place != end) {
            if (runs->count == MAX_RUNS)
                return false;
            runs->start[runs->count++] = place;
        }
        end = place + 1;
        runs->end[runs->count - 1] = end;
    }
    return true;
}

/* Adds one copy's terms at each place to at[place], and its power to z.re. The spectrum of [z, z]
 * is that power. `wq` is the room for the transform. */
static void add_copy(const sskin_correlation *job, size_t copy, terms *restrict at) {
    const sskin_signal signal = job->found.wq;
    memset(signal.re, 0, job->size * sizeof *signal.re);
    memset(signal.im, 0, job->size * sizeof *signal.im);

    for (size_t i = 0; i < job->track.count; i++) {
        const int32_t place = place_of(job, i);
        const sskin_complex z = sskin_correlation_z(job, copy, i, place);
        signal.re[place] = z.re;
        signal.im[place] = z.im;

        at[place].of[W]++;
        at[place].of[X] += z.re;
        at[place].of[Y] += z.im;
        at[place].of[Q] += z.re * z.re + z.im * z.im;
    }

    sskin_fft(signal, job->size, true);
    for (size_t j = 0; j < job->size; j++)
        job->found.z.re[j] += signal.re[j] * signal.re[j] + signal.im[j] * signal.im[j];
}

/* Makes running sums. What each addition rounds off is carried along (Kahan, 1965), so that no
 * error builds up. */
static void accumulate(terms *at, int32_t places) {
    terms sum = {{0}}, carried = {{0}};

    for (int32_t place = 0; place < places; place++)
#pragma GCC unroll 4
        for (size_t k = 0; k < TERMS; k++) {
            const double rounded = sum.of[k] + at[place].of[k];
            carried.of[k] += at[place].of[k] - (rounded - sum.of[k]);
            sum.of[k] = rounded;
            at[place].of[k] = rounded + carried.of[k];
        }
}

SSKIN_INLINE int32_t within(int32_t place, int32_t end) {
    if (place < 0)
        return 0;
    return place < end ? place : end;
}

/* The sums over the samples that lie `shift` places after another. */
SSKIN_INLINE terms sum_shifted(const terms *before, const run_list *runs, int32_t shift) {
    const int32_t end = runs->end[runs->count - 1];
    terms sum = {{0}};

    for (size_t run = 0; run < runs->count; run++) {
        const terms *low = &before[within(runs->start[run] + shift, end)];
        const terms *high = &before[within(runs->end[run] + shift, end)];
#pragma GCC unroll 4
        for (size_t k = 0; k < TERMS; k++)
            sum.of[k] += high->of[k] - low->of[k];
    }
    return sum;
}

/* before[place] starts as 0, and gets the sums over all earlier places. */
static sskin_status correlate_runs(sskin_correlation *job, const run_list *runs, terms *before) {
    const sskin_signal z = job->found.z, wq = job->found.wq;
    for (size_t copy = 0; copy < job->track.copies; copy++)
        add_copy(job, copy, before + 1);
    accumulate(before + 1, runs->end[runs->count - 1]);

    SSKIN_TRY(sskin_progress(0.4));
    sskin_fft(z, job->size, false);

    SSKIN_TRY(sskin_progress(0.6));
    const double size = (double)job->size;
    for (int32_t lag = 1; lag <= (int32_t)job->lags; lag++) {
        const terms ends = sum_shifted(before, runs, lag), starts = sum_shifted(before, runs, -lag);
        wq.re[lag] = size * ends.of[W];
        wq.im[lag] = size * (ends.of[Q] + starts.of[Q]) - 2 * z.re[lag];
        z.re[lag] = size * (ends.of[X] - starts.of[X]);
        z.im[lag] = size * (ends.of[Y] - starts.of[Y]);
    }
    return SSKIN_OK;
}

static sskin_status correlate_scattered(sskin_correlation *job) {
    for (size_t i = 0; i < job->track.count; i++)
        sskin_correlation_deposit(job, job->found, i, place_of(job, i));

    SSKIN_TRY(sskin_signals_transform(job->found, job->size, true, 0.3));
    sskin_signals_correlate(job->found, job->size);
    return sskin_signals_transform(job->found, job->size, false, 0.7);
}

sskin_status sskin_correlate_grid(sskin_track track, size_t lags, sskin_correlation *job) {
    SSKIN_TRY(sskin_correlation_open(track, lags, 0, 1, job));

    run_list runs = {0};
    if (!find_runs(job, &runs))
        return correlate_scattered(job);

    terms *before = sskin_allocate((size_t)sskin_track_span(track) + 2, sizeof *before);
    if (before == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_status status = correlate_runs(job, &runs, before);
    free(before);
    return status;
}
