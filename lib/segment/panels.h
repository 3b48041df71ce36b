/* Points laid out for vector code, and the distances from one point to many. Every distance is
 * computed from differences, so that an offset costs no accuracy, and stays squared. A vector's
 * lanes hold different points, so every vector path does the same arithmetic. */
#ifndef SSKIN_SEGMENT_PANELS_H
#define SSKIN_SEGMENT_PANELS_H

#include <sskin/core.h>

#include <stdbool.h>

/* A panel holds this many points, one coordinate after another. Slot i is in panel i / LANES. */
enum { SSKIN_LANES = 32 };

typedef struct {
    size_t count, dimensions;
    bool rank_one;  /* a point is (s, u, v) and stands for the matrix s u v' */
    double *values; /* infinite in the slots past the last */
} sskin_panels;

static inline size_t sskin_panel_count(size_t points) {
    return (points + SSKIN_LANES - 1) / SSKIN_LANES;
}

/* The points in one panel. */
static inline size_t sskin_panel_size(const sskin_panels *points, size_t panel) {
    const size_t left = points->count - panel * SSKIN_LANES;
    return left < SSKIN_LANES ? left : SSKIN_LANES;
}

static inline double *sskin_coordinate(const sskin_panels *points, size_t slot, size_t dimension) {
    const size_t line = slot / SSKIN_LANES * points->dimensions + dimension;
    return points->values + line * SSKIN_LANES + slot % SSKIN_LANES;
}

/* fmax and fmin without their care for NaN, which keeps them from being vectorised. */
static inline double sskin_larger(double a, double b) {
    return a > b ? a : b;
}

static inline double sskin_smaller(double a, double b) {
    return a < b ? a : b;
}

/* Gives the squared distance to each point of a panel from a query, which is a slot of `from`.
 * Returns a bit for each that is below `limit`, or with `radii` below (limit + its radius)^2. */
uint32_t sskin_measure_panel(const sskin_panels *points, size_t panel, const sskin_panels *from,
                             size_t query, double limit, const double *radii,
                             double distance[SSKIN_LANES]);

#endif
