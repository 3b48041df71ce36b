#include "analysis/msd_direct.h"

#include "core/cpu.h"

#include <gsl/gsl_interp.h>
#include <string.h>

/* Sums of displacements less the first. That one is near their mean, so little cancels. */
typedef struct {
    double first_x, first_y;
    double pairs, x, y, squares;
} shifted_sums;

SSKIN_INLINE sskin_displacements unshifted(shifted_sums sums) {
    if (sums.pairs == 0)
        return (sskin_displacements){0};

    const double x = sums.x / sums.pairs, y = sums.y / sums.pairs;
    const double scatter = sums.squares - (x * sums.x + y * sums.y);
    return (sskin_displacements){sums.pairs, sums.first_x + x, sums.first_y + y,
                                 scatter > 0 ? scatter : 0};
}

/* x and y as one vector, and what a comparison of two gives. */
typedef double point __attribute__((vector_size(16)));
typedef int64_t point_mask __attribute__((vector_size(16)));

SSKIN_INLINE point displacement(const double *from, const double *to, size_t i) {
    point start, end;
    memcpy(&start, from + 2 * i, sizeof start);
    memcpy(&end, to + 2 * i, sizeof end);
    return end - start;
}

/* The pairs (from[i], to[i]), with no shift. If a sample is lost, the squares are NaN. */
SSKIN_INLINE shifted_sums sum_all(const double *from, const double *to, size_t count,
                                  sskin_path path) {
    /* x and y take turns in four vectors of sums, so that no addition waits for the one before. */
    enum { MOST_LANES = 8 << SSKIN_AVX512 };
    const size_t lanes = (size_t)8 << path;
    double sums[MOST_LANES] = {0}, sums_of_squares[MOST_LANES] = {0};

    size_t i = 0;
    for (; i + lanes / 2 <= count; i += lanes / 2)
#pragma GCC unroll 4
        for (size_t k = 0; k < lanes; k++) {
            const double moved = to[2 * i + k] - from[2 * i + k];
            sums[k] += moved;
            sums_of_squares[k] = sskin_multiply_add(moved, moved, sums_of_squares[k], path);
        }

    point sum = {0, 0}, squares = {0, 0};
#pragma GCC unroll 16
    for (size_t k = 0; k < lanes; k += 2) {
        sum += (point){sums[k], sums[k + 1]};
        squares += (point){sums_of_squares[k], sums_of_squares[k + 1]};
    }

    for (; i < count; i++) {
        const point moved = displacement(from, to, i);
        sum += moved;
        squares += moved * moved;
    }
    return (shifted_sums){0, 0, (double)(int64_t)count, sum[0], sum[1], squares[0] + squares[1]};
}

/* Those of the pairs of which neither end is lost. */
SSKIN_INLINE shifted_sums sum_seen(const double *from, const double *to, size_t count) {
    size_t i = 0;
    while (i < count && (sskin_is_lost(from + 2 * i) || sskin_is_lost(to + 2 * i)))
        i++;
    if (i == count)
        return (shifted_sums){0};

    const point first = displacement(from, to, i), endless = {INFINITY, INFINITY};
    point sum = {0, 0}, squares = {0, 0};
    point_mask pairs = {0, 0};

    for (; i < count; i++) {
        point excess = displacement(from, to, i) - first;

        /* All bits are set, which is -1, unless x or y is NaN. */
        const point_mask seen = (point_mask)(excess + (point){excess[1], excess[0]} < endless);
        excess = (point)((point_mask)excess & seen);
        pairs -= seen;
        sum += excess;
        squares += excess * excess;
    }
    return (shifted_sums){first[0], first[1], (double)pairs[0],
                          sum[0],   sum[1],   squares[0] + squares[1]};
}

/* A block of starts stays in the cache for all its lags. It is also short enough that an outlier
 * in its first pair costs only three digits. */
enum { BLOCK = 2048 };

/* Sums with no shift serve if the scatter is at least this share of the squares, so that it keeps
 * eleven digits. Only a track that is almost pure drift has less. */
static const double LEAST_SCATTER = 1e-4;

/* Adds the pairs that start in the first block of `xy`, at `lags` lags from `first_lag` on. One lag
 * is `spacing` samples. */
SSKIN_INLINE void add_block(const double *xy, size_t count, size_t spacing, size_t first_lag,
                            size_t lags, sskin_displacements *sums, sskin_path path) {
    bool needs_care = false;

    for (size_t i = 0, apart = first_lag * spacing; i < lags && apart < count;
         i++, apart += spacing) {
        const size_t pairs = sskin_fewer(BLOCK, count - apart);

        sskin_displacements found;
        if (!needs_care) {
            const shifted_sums all = sum_all(xy, xy + 2 * apart, pairs, path);
            found = unshifted(all);
            needs_care = !(found.scatter >= LEAST_SCATTER * all.squares);
        }
        if (needs_care)
            found = unshifted(sum_seen(xy, xy + 2 * apart, pairs));

        sskin_pool(&sums[i], found);
    }
}

SSKIN_ON_EACH_PATH(void, add_block,
                   (const double *xy, size_t count, size_t spacing, size_t first_lag, size_t lags,
                    sskin_displacements *sums),
                   add_block(xy, count, spacing, first_lag, lags, sums, path));

/* Copies `count` samples of each of some tracks, which lie `length` apart, into one in turns. */
static void weave(const double *xy, size_t length, size_t tracks, size_t count, double *woven) {
    if (tracks == 1) {
        memcpy(woven, xy, 2 * count * sizeof *xy);
        return;
    }

    for (size_t track = 0; track < tracks; track++)
        for (size_t i = 0; i < count; i++)
            memcpy(woven + 2 * (i * tracks + track), xy + 2 * (track * length + i), 2 * sizeof *xy);
}

/* Short tracks are woven into one block, so that each lag is one long sum. A long track's blocks
 * are copied too, since vectors load a quarter sooner from the start of a cache line. */
sskin_status sskin_msd_add_even(sskin_track track, size_t lags, sskin_displacements *sums) {
    _Alignas(64) double woven[2 * (BLOCK + SSKIN_MOST_EVEN_LAGS)];
    const size_t length = track.count, together = length < BLOCK ? BLOCK / length : 1;

    for (size_t copy = 0; copy < track.copies; copy += together)
        for (size_t start = 0; start + 1 < length; start += BLOCK) {
            const size_t tracks = sskin_fewer(together, track.copies - copy);
            const size_t count = sskin_fewer(BLOCK + lags, length - start);
            SSKIN_TRY(sskin_progress((double)start / (double)length));

            weave(track.xy + 2 * (copy * length + start), length, tracks, count, woven);
            add_block_on[sskin_cpu_path()](woven, count * tracks, tracks, 1, lags, sums);
        }
    return SSKIN_OK;
}

/* Adds a pair whose end is so many ticks after its start. False if that is past the last lag. */
static inline bool add_pair(const double from[2], const double to[2], double ticks, size_t lags,
                            sskin_displacements *sums) {
    const double lag = ticks + SSKIN_HALF_BIN;
    if (lag >= (double)(int32_t)lags + 1)
        return false;

    if (lag >= 1)
        sskin_pool_pair(&sums[(int32_t)lag - 1], from, to);
    return true;
}

sskin_status sskin_msd_add_pairs(sskin_track track, size_t lags, sskin_displacements *sums) {
    for (size_t i = 0; i < track.count; i++) {
        SSKIN_TRY(sskin_row_progress(i, track.count, track.count));

        for (size_t j = i + 1; j < track.count; j++)
            if (!add_pair(track.xy + 2 * i, track.xy + 2 * j, track.ticks[j] - track.ticks[i], lags,
                          sums))
                break;
    }
    return SSKIN_OK;
}

void sskin_msd_add_sample(sskin_track track, double tick, const double xy[2], size_t lags,
                          sskin_displacements *sums) {
    for (size_t i = 0; i < track.count; i++) {
        if (track.ticks[i] < tick)
            add_pair(track.xy + 2 * i, xy, tick - track.ticks[i], lags, sums);
        else
            add_pair(xy, track.xy + 2 * i, track.ticks[i] - tick, lags, sums);
    }
}

static sskin_displacements one_uneven_lag(sskin_track track, size_t lag) {
    const double *ticks = track.ticks;
    const double nearest = (double)lag - SSKIN_HALF_BIN, too_far = nearest + 1;
    size_t first_end = gsl_interp_bsearch(ticks, ticks[0] + nearest - 1, 0, track.count - 1);

    sskin_displacements all = {0};
    shifted_sums sums = {0};
    for (size_t i = 0; first_end < track.count; i++) {
        while (first_end < track.count && ticks[first_end] - ticks[i] < nearest)
            first_end++;

        for (size_t j = first_end; j < track.count && ticks[j] - ticks[i] < too_far; j++) {
            const point moved = displacement(track.xy + 2 * i, track.xy + 2 * j, 0);
            if (sums.pairs == 0 || sums.pairs == BLOCK) {
                sskin_pool(&all, unshifted(sums));
                sums = (shifted_sums){.first_x = moved[0], .first_y = moved[1]};
            }

            const double dx = moved[0] - sums.first_x, dy = moved[1] - sums.first_y;
            sums.pairs++;
            sums.x += dx;
            sums.y += dy;
            sums.squares += dx * dx + dy * dy;
        }
    }

    sskin_pool(&all, unshifted(sums));
    return all;
}

sskin_displacements sskin_msd_one_lag(sskin_track track, bool on_grid, size_t lag) {
    if (!on_grid || sskin_track_span(track) >= (double)track.count)
        return one_uneven_lag(track, lag);

    sskin_displacements all = {0};
    for (size_t copy = 0; copy < track.copies; copy++, track.xy += 2 * track.count)
        for (size_t start = 0; start + lag < track.count; start += BLOCK)
            add_block_on[sskin_cpu_path()](track.xy + 2 * start, track.count - start, 1, lag, 1,
                                           &all);
    return all;
}
