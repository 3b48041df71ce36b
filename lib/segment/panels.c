#include "segment/panels.h"

#include "core/cpu.h"

#include <math.h>

enum { LANES = SSKIN_LANES };

/* The squared distance from the query to each point of a panel. */
typedef void sum_squares_fn(const double *panel, const double *query, size_t dimensions,
                            double *out);

#define UNROLLED _Pragma("GCC unroll 16")

/* Left to itself, gcc vectorises along the dimensions, which is several times slower. */
#define DEFINE_SUM_SQUARES(path, target, WIDTH)                                                    \
    target static inline void sum_squares_##path(const double *panel, const double *query,         \
                                                 size_t dimensions, double *out) {                 \
        typedef double vector __attribute__((vector_size(8 * (WIDTH)), may_alias, aligned(8)));    \
        vector sum[LANES / (WIDTH)] = {0};                                                         \
        for (size_t d = 0; d < dimensions; d++, panel += LANES) {                                  \
            UNROLLED for (int i = 0; i < LANES / (WIDTH); i++) {                                   \
                const vector difference = ((const vector *)panel)[i] - query[d];                   \
                sum[i] += difference * difference;                                                 \
            }                                                                                      \
        }                                                                                          \
        UNROLLED for (int i = 0; i < LANES / (WIDTH); i++)((vector *)out)[i] = sum[i];             \
    }

DEFINE_SUM_SQUARES(portable, , 2)
DEFINE_SUM_SQUARES(avx2, SSKIN_TARGET_AVX2, 4)
DEFINE_SUM_SQUARES(avx512, SSKIN_TARGET_AVX512, 8)

/* For matrices s u v' with unit u and v, and with U = |u1 - u2|^2 and V = |v1 - v2|^2, the squared
 * Frobenius distance is (s1 - s2)^2 + s1 s2 (U + V - U V / 2). */
SSKIN_INLINE void distances(sum_squares_fn *sum_squares, const sskin_panels *points, size_t panel,
                            const double *restrict query, double *restrict out) {
    const double *values = points->values + panel * points->dimensions * LANES;
    if (!points->rank_one) {
        sum_squares(values, query, points->dimensions, out);
        return;
    }

    const size_t width = points->dimensions / 2;
    double u[LANES], v[LANES];
    sum_squares(values + LANES, query + 1, width, u);
    sum_squares(values + LANES * (1 + width), query + 1 + width, width, v);

    for (int lane = 0; lane < LANES; lane++) {
        const double gap = values[lane] - query[0];
        const double turn = sskin_larger(u[lane] + v[lane] - 0.5 * (u[lane] * v[lane]), 0);
        out[lane] = gap * gap + values[lane] * query[0] * turn;
    }
}

SSKIN_INLINE uint32_t lanes_below(const double *values, double bound) {
    uint64_t bits = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        bits |= (uint64_t)(values[lane] < bound) << lane;
    return (uint32_t)bits;
}

SSKIN_INLINE size_t collect(sum_squares_fn *sum_squares, const sskin_panels *points, size_t panel,
                            const double *query, double bound, double *found) {
    double distance[LANES];
    distances(sum_squares, points, panel, query, distance);

    size_t count = 0;
    for (uint32_t nearer = lanes_below(distance, bound); nearer != 0; nearer &= nearer - 1)
        found[count++] = distance[__builtin_ctz(nearer)];
    return count;
}

SSKIN_INLINE uint32_t reach_others(sum_squares_fn *sum_squares, const sskin_panels *points,
                                   size_t panel, const double *query, double bound,
                                   const uint32_t *groups, uint32_t own, double *restrict reach) {
    distances(sum_squares, points, panel, query, reach);

    const double *core = points->core + panel * LANES;
    for (int lane = 0; lane < LANES; lane++)
        reach[lane] = sskin_larger(reach[lane], core[lane]);

    uint32_t others = 0;
    groups += panel * LANES;
    for (uint32_t lane = 0; lane < LANES; lane++)
        others |= (uint32_t)(groups[lane] != own) << lane;

    return others & lanes_below(reach, bound);
}

SSKIN_INLINE size_t relax(sum_squares_fn *sum_squares, const sskin_panels *points,
                          const double *query, double query_core, double *all_reach) {
    const size_t panels = sskin_panel_count(points->count);
    double least[LANES], where[LANES] = {0}; /* each lane's least reach, and its panel */
    for (int lane = 0; lane < LANES; lane++)
        least[lane] = INFINITY;

    for (size_t step = 0; step < panels; step++) {
        /* Sweeps go back and forth, so that each begins with what is in the cache. */
        const size_t panel = points->count % 2 ? step : panels - 1 - step;
        const double *restrict core = points->core + panel * LANES;
        double *restrict reach = all_reach + panel * LANES;

        double distance[LANES];
        distances(sum_squares, points, panel, query, distance);

        const double here = (double)panel;
        for (int lane = 0; lane < LANES; lane++) {
            const double edge = sskin_larger(distance[lane], sskin_larger(core[lane], query_core));
            const double shortest = sskin_smaller(reach[lane], edge);
            reach[lane] = shortest;
            where[lane] = shortest < least[lane] ? here : where[lane];
            least[lane] = sskin_smaller(shortest, least[lane]);
        }
    }

    size_t best = 0;
    for (size_t lane = 1; lane < LANES; lane++)
        if (least[lane] < least[best])
            best = lane;
    return (size_t)where[best] * LANES + best;
}

#define DEFINE_KERNELS(path, target)                                                               \
    static target void measure_##path(const sskin_panels *points, size_t panel,                    \
                                      const double *query, double *distance) {                     \
        distances(sum_squares_##path, points, panel, query, distance);                             \
    }                                                                                              \
    static target size_t collect_##path(const sskin_panels *points, size_t panel,                  \
                                        const double *query, double bound, double *found) {        \
        return collect(sum_squares_##path, points, panel, query, bound, found);                    \
    }                                                                                              \
    static target uint32_t reach_others_##path(                                                    \
        const sskin_panels *points, size_t panel, const double *query, double bound,               \
        const uint32_t *groups, uint32_t own, double *reach) {                                     \
        return reach_others(sum_squares_##path, points, panel, query, bound, groups, own, reach);  \
    }                                                                                              \
    static target size_t relax_##path(const sskin_panels *points, const double *query,             \
                                      double query_core, double *reach) {                          \
        return relax(sum_squares_##path, points, query, query_core, reach);                        \
    }

DEFINE_KERNELS(portable, )
DEFINE_KERNELS(avx2, SSKIN_TARGET_AVX2)
DEFINE_KERNELS(avx512, SSKIN_TARGET_AVX512)

const sskin_panel_kernels *sskin_pick_panel_kernels(void) {
    static const sskin_panel_kernels by_path[SSKIN_PATH_COUNT] = {
        {measure_portable, collect_portable, reach_others_portable, relax_portable},
        {measure_avx2, collect_avx2, reach_others_avx2, relax_avx2},
        {measure_avx512, collect_avx512, reach_others_avx512, relax_avx512},
    };
    return &by_path[sskin_cpu_path()];
}
