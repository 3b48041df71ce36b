/* The ways of summing an MSD, and what they share. */
#ifndef SSKIN_ANALYSIS_MSD_H
#define SSKIN_ANALYSIS_MSD_H

#include "analysis/input.h"

/* A pair counts at lag floor(ticks apart + this): halves go up, whatever their last bit. */
#define SSKIN_HALF_BIN (0.5 + 1e-8)

/* Samples in the order of time, of which some may be lost. Ticks are times in steps, from 0. A
 * track is even if it has a sample at every tick. Its `ticks` are then NULL. */
typedef struct {
    const double *ticks, *xy;
    size_t count;
    size_t copies; /* even tracks of one length, end to end in `xy`, which share the work */
} sskin_track;

static inline double sskin_track_tick(sskin_track track, size_t sample) {
    return track.ticks != NULL ? track.ticks[sample] : (double)(int64_t)sample;
}

/* The displacements at one lag: their number, mean, and summed squared distance from the mean.
 * An array of them starts with lag 1. */
typedef struct {
    double pairs, x, y, scatter;
} sskin_displacements;

/* Pools two sets with no loss of digits (Chan, Golub and LeVeque, 1979). */
static inline void sskin_pool(sskin_displacements *sum, sskin_displacements part) {
    if (part.pairs == 0)
        return;

    const double share = part.pairs / (sum->pairs + part.pairs);
    const double dx = part.x - sum->x, dy = part.y - sum->y;
    sum->scatter += part.scatter + (dx * dx + dy * dy) * sum->pairs * share;
    sum->x += dx * share;
    sum->y += dy * share;
    sum->pairs += part.pairs;
}

/* Each of these adds the pairs at the lags from `first` to `last`. */

/* By direct sums in vector code, for even tracks. */
sskin_status sskin_msd_add_even(sskin_track track, size_t first, size_t last,
                                sskin_displacements *sums);

/* One by one, from the samples of one track with ticks to those of another, or of the same. */
sskin_status sskin_msd_add_pairs(sskin_track starts, sskin_track ends, size_t first, size_t last,
                                 sskin_displacements *sums);

/* By correlation. Only a whole track, which is even and has lost nothing, may have copies. One with
 * ticks is cut into `groups`, each of which costs a transform. */
sskin_status sskin_msd_add_correlated(sskin_track track, size_t groups, size_t first, size_t last,
                                      sskin_displacements *sums);

static inline bool sskin_track_is_whole(sskin_track track) {
    bool lost = track.ticks != NULL;
    for (size_t i = 0; i < track.copies * track.count && !lost; i++)
        lost = sskin_is_lost(track.xy + 2 * i);
    return !lost;
}

#endif
