/* What the ways of summing an MSD share. */
#ifndef SSKIN_ANALYSIS_DISPLACEMENTS_H
#define SSKIN_ANALYSIS_DISPLACEMENTS_H

#include "analysis/input.h"

/* A pair counts at lag floor(ticks apart + this): halves go up, whatever their last bit. */
#define SSKIN_HALF_BIN (0.5 + 1e-8)

/* 12 hours at 360 Hz. Nor is a track that spans more ticks ever transformed. */
#define SSKIN_MAX_LAGS 16777216.0

/* Samples in the order of time. Ticks are times in steps, and not negative. */
typedef struct {
    const double *ticks, *xy;
    size_t count;
    size_t copies; /* tracks end to end in `xy`; more than 1 only with a sample at every tick */
} sskin_track;

static inline double sskin_track_span(sskin_track track) {
    return track.ticks[track.count - 1] - track.ticks[0];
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

static inline void sskin_pool_pair(sskin_displacements *sum, const double from[2],
                                   const double to[2]) {
    sskin_pool(sum, (sskin_displacements){1, to[0] - from[0], to[1] - from[1], 0});
}

#endif
