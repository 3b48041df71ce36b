/* The MSD by direct sums. */
#include "analysis/msd.h"

#include "core/cpu.h"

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

/* Adds the pairs that start in the first block of `xy`. One lag is `spacing` samples. */
SSKIN_INLINE void add_block(const double *xy, size_t count, size_t spacing, size_t first,
                            size_t last, sskin_displacements *sums, sskin_path path) {
    bool needs_care = false;

    for (size_t lag = first; lag <= last && lag * spacing < count; lag++) {
        const size_t apart = lag * spacing, pairs = sskin_fewer(BLOCK, count - apart);

        sskin_displacements found;
        if (!needs_care) {
            const shifted_sums all = sum_all(xy, xy + 2 * apart, pairs, path);
            found = unshifted(all);
            needs_care = !(found.scatter >= LEAST_SCATTER * all.squares);
        }
        if (needs_care)
            found = unshifted(sum_seen(xy, xy + 2 * apart, pairs));

        sskin_pool(&sums[lag - 1], found);
    }
}

SSKIN_ON_EACH_PATH(void, add_block,
                   (const double *xy, size_t count, size_t spacing, size_t first, size_t last,
                    sskin_displacements *sums),
                   add_block(xy, count, spacing, first, last, sums, path));

/* Copies `count` samples of each of some strands, which lie `apart`, into one in turns. */
SSKIN_INLINE const double *weave(const double *xy, size_t apart, size_t strands, size_t count,
                                 double *woven) {
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
        for (size_t k = 0; k < strands; k++)
            memcpy(woven + 2 * (i * strands + k), xy + 2 * (k * apart + i), 2 * sizeof *xy);
    return woven;
}

/* Short tracks are woven into one block, so that each lag is one long sum. So are the quarters of a
 * long track's block: each lag then starts a cache line, from which vectors load a third sooner. */
sskin_status sskin_msd_add_even(sskin_track track, size_t first, size_t last,
                                sskin_displacements *sums) {
    enum { STRANDS = 4, QUARTER = BLOCK / STRANDS };
    _Alignas(64) double woven[4 * BLOCK];
    const size_t length = track.count, together = length < BLOCK ? BLOCK / length : 1;

    for (size_t copy = 0; copy < track.copies; copy += together)
        for (size_t start = 0; start + first < length; start += BLOCK) {
            SSKIN_TRY(sskin_progress((double)start / (double)length));
            const double *xy = track.xy + 2 * (copy * length + start);
            size_t strands = sskin_fewer(together, track.copies - copy), count = length - start;

            if (strands > 1) {
                xy = weave(xy, length, strands, count, woven);
            } else if (count >= BLOCK + last && last <= QUARTER) {
                strands = STRANDS;
                count = QUARTER + last;
                xy = weave(xy, QUARTER, STRANDS, count, woven);
            }
            add_block_on[sskin_cpu_path()](xy, count * strands, strands, first, last, sums);
        }
    return SSKIN_OK;
}

sskin_status sskin_msd_add_pairs(sskin_track starts, sskin_track ends, size_t first, size_t last,
                                 sskin_displacements *sums) {
    for (size_t i = 0, nearest = 0; i < starts.count; i++) {
        SSKIN_TRY(sskin_row_progress(i, starts.count, ends.count));
        const double tick = starts.ticks[i];
        while (nearest < ends.count && ends.ticks[nearest] - tick + SSKIN_HALF_BIN < (double)first)
            nearest++;

        for (size_t j = nearest; j < ends.count; j++) {
            const double lag = ends.ticks[j] - tick + SSKIN_HALF_BIN;
            if (lag >= (double)last + 1)
                break;

            const point moved = displacement(starts.xy + 2 * i, ends.xy + 2 * j, 0);
            if (!isunordered(moved[0], moved[1]))
                sskin_pool(&sums[(int32_t)lag - 1], (sskin_displacements){1, moved[0], moved[1]});
        }
    }
    return SSKIN_OK;
}
