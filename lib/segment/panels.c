/* The distances from one point to many. A vector's lanes hold different points, so every vector
 * path does the same arithmetic. */
#include "segment/hdbscan.h"

#include "core/cpu.h"

enum { LANES = SSKIN_LANES };

/* The squared distance from the query, a point in a panel too, to each point of a panel. */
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
                const vector difference = ((const vector *)panel)[i] - query[d * LANES];           \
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
    sum_squares(values + LANES, query + LANES, width, u);
    sum_squares(values + LANES * (1 + width), query + LANES * (1 + width), width, v);

    for (int lane = 0; lane < LANES; lane++) {
        const double gap = values[lane] - query[0];
        const double turn = sskin_larger(u[lane] + v[lane] - 0.5 * (u[lane] * v[lane]), 0);
        out[lane] = gap * gap + values[lane] * query[0] * turn;
    }
}

SSKIN_INLINE uint32_t lanes_within(const double *distance, double limit, const double *radii) {
    uint64_t bits = 0;
    if (radii == NULL)
        for (uint64_t lane = 0; lane < LANES; lane++)
            bits |= (uint64_t)(distance[lane] < limit) << lane;
    else
        for (uint64_t lane = 0; lane < LANES; lane++)
            bits |= (uint64_t)(distance[lane] < (limit + radii[lane]) * (limit + radii[lane]))
                    << lane;
    return (uint32_t)bits;
}

SSKIN_INLINE uint32_t measure(const sskin_panels *points, size_t panel, const double *query,
                              double limit, const double *radii, double *distance,
                              sskin_path path) {
    sum_squares_fn *const by_path[] = {sum_squares_portable, sum_squares_avx2, sum_squares_avx512};
    distances(by_path[path], points, panel, query, distance);
    return lanes_within(distance, limit, radii);
}

SSKIN_ON_EACH_PATH(uint32_t, measure,
                   (const sskin_panels *points, size_t panel, const double *query, double limit,
                    const double *radii, double *distance),
                   return measure(points, panel, query, limit, radii, distance, path));

uint32_t sskin_measure_panel(const sskin_panels *points, size_t panel, const sskin_panels *from,
                             size_t query, double limit, const double *radii,
                             double distance[SSKIN_LANES]) {
    return measure_on[sskin_cpu_path()](points, panel, sskin_coordinate(from, query, 0), limit,
                                        radii, distance);
}
