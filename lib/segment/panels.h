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
    double *core;   /* by slot: the squared core distance, infinite past the last */
    size_t *row;    /* by slot: the caller's number for the point */
} sskin_panels;

static inline size_t sskin_panel_count(size_t points) {
    return (points + SSKIN_LANES - 1) / SSKIN_LANES;
}

static inline double *sskin_coordinate(const sskin_panels *points, size_t slot, size_t dimension) {
    const size_t line = slot / SSKIN_LANES * points->dimensions + dimension;
    return points->values + line * SSKIN_LANES + slot % SSKIN_LANES;
}

static inline void sskin_copy_point(const sskin_panels *points, size_t slot, double *copy) {
    for (size_t d = 0; d < points->dimensions; d++)
        copy[d] = *sskin_coordinate(points, slot, d);
}

/* fmax and fmin without their care for NaN, which keeps them from being vectorised. */
static inline double sskin_larger(double a, double b) {
    return a > b ? a : b;
}

static inline double sskin_smaller(double a, double b) {
    return a < b ? a : b;
}

typedef struct {
    /* Gives the distance from the query to each point of a panel. */
    void (*measure)(const sskin_panels *points, size_t panel, const double *query,
                    double *distance);

    /* Appends to `found` the distances below `bound` from the query to a panel, and counts them. */
    size_t (*collect)(const sskin_panels *points, size_t panel, const double *query, double bound,
                      double *found);

    /* Gives in `reach` the larger of each point's distance and core distance, and returns a bit for
     * each point where that is below `bound` and whose group is not `own`. */
    uint32_t (*reach_others)(const sskin_panels *points, size_t panel, const double *query,
                             double bound, const uint32_t *groups, uint32_t own, double *reach);

    /* Lowers each point's `reach` to its mutual reachability from the query, if that is less.
     * Returns the slot of least reach. */
    size_t (*relax)(const sskin_panels *points, const double *query, double query_core,
                    double *reach);
} sskin_panel_kernels;

/* Those for this processor. */
const sskin_panel_kernels *sskin_pick_panel_kernels(void);

#endif
