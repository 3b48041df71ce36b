/* In few dimensions a k-d tree finds the neighbours and the edges. In many it rules out too little,
 * and all pairs are compared. Both ways compute a distance alike, and so give the same bits. */
#include "segment/spanning_tree.h"

#include "core/error.h"
#include "core/work.h"
#include "segment/boruvka.h"
#include "segment/neighbours.h"
#include "segment/series.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

/* The last point moves into the slot, so the rest stay packed. */
static void vacate(sskin_panels *points, double *reach, size_t slot) {
    const size_t last = --points->count;
    for (size_t d = 0; d < points->dimensions; d++)
        *sskin_coordinate(points, slot, d) = *sskin_coordinate(points, last, d);

    points->core[slot] = points->core[last];
    points->row[slot] = points->row[last];
    reach[slot] = reach[last];
    points->core[last] = reach[last] = INFINITY;
}

/* Prim's algorithm, which visits the points in the order that is asked for, and uses them up.
 * `reach` holds each one's lightest edge to the tree. */
static sskin_status prim(sskin_panels *points, double *reach, double *query, size_t *order,
                         double *weights) {
    const sskin_panel_kernels *kernels = sskin_pick_panel_kernels();
    const size_t total = points->count;
    for (size_t slot = 0; slot < sskin_panel_count(total) * SSKIN_LANES; slot++)
        reach[slot] = INFINITY;

    size_t slot = 0;
    for (size_t joined = 0; joined + 1 < total; joined++) {
        const double left = (double)points->count / (double)total, core = points->core[slot];
        SSKIN_TRY(sskin_progress(1 - 0.5 * left * left));

        order[joined] = points->row[slot];
        sskin_copy_point(points, slot, query);
        vacate(points, reach, slot);

        slot = kernels->relax(points, query, core, reach);
        weights[joined] = reach[slot];
    }

    order[total - 1] = points->row[slot];
    return SSKIN_OK;
}

/* The power of two that brings the points up to 2^480, so that small differences do not vanish when
 * squared, and sums of squares still cannot overflow. */
static int headroom(const sskin_points *given) {
    double largest = given->resolution;
    for (size_t i = 0; i < given->count * given->dimensions; i++)
        largest = sskin_larger(largest, fabs(given->values[i]));

    if (given->rank_one || largest == 0)
        return 0;
    return 480 - ilogb(largest);
}

static sskin_status load_points(const sskin_points *given, int exponent, sskin_panels *points) {
    const size_t slots = sskin_panel_count(given->count) * SSKIN_LANES;

    for (size_t slot = 0; slot < slots; slot++) {
        SSKIN_TRY(sskin_progress(0));
        points->row[slot] = slot;
        points->core[slot] = INFINITY;

        for (size_t d = 0; d < given->dimensions; d++) {
            double value = INFINITY;
            if (slot < given->count)
                value = ldexp(given->values[slot * given->dimensions + d], exponent);
            *sskin_coordinate(points, slot, d) = value;
        }
    }
    return SSKIN_OK;
}

/* As timed on Gaussian clouds, which suit a tree least, it gains from about 2^(dimensions + 6)
 * points on. */
static bool tree_gains(const sskin_points *given) {
    if (given->search != SSKIN_QUICKER_SEARCH)
        return given->search == SSKIN_KD_TREE;
    if (given->rank_one || given->dimensions > SSKIN_KD_MAX_DIMENSIONS)
        return false;
    return given->count >> (given->dimensions + 6) > 0;
}

typedef struct {
    sskin_panels points;
    sskin_kd_tree tree; /* it has no boxes if it is not used */
    double *reach, *query;
} workspace;

static sskin_status span(const sskin_points *given, size_t min_samples, workspace *w, double *core,
                         size_t *order, double *weights) {
    sskin_panels *points = &w->points;
    const int exponent = headroom(given);
    SSKIN_TRY(load_points(given, exponent, points));

    const bool with_tree = tree_gains(given);
    if (with_tree)
        SSKIN_TRY(sskin_kd_tree_build(points, &w->tree));
    SSKIN_TRY(sskin_find_cores(points, with_tree ? &w->tree : NULL, min_samples));

    const double resolution = ldexp(given->resolution, exponent);
    for (size_t slot = 0; slot < given->count; slot++) {
        points->core[slot] = sskin_larger(points->core[slot], resolution * resolution);
        core[points->row[slot]] = ldexp(sqrt(points->core[slot]), -exponent);
    }

    if (with_tree)
        SSKIN_TRY(sskin_boruvka(points, &w->tree, order, weights));
    else
        SSKIN_TRY(prim(points, w->reach, w->query, order, weights));

    for (size_t i = 0; i + 1 < given->count; i++)
        weights[i] = ldexp(sqrt(weights[i]), -exponent);
    return SSKIN_OK;
}

sskin_status sskin_spanning_tree(const sskin_points *points, size_t min_samples, double *core,
                                 size_t *order, double *weights) {
    const size_t slots = sskin_panel_count(points->count) * SSKIN_LANES;
    const size_t dimensions = points->dimensions;
    const size_t numbers = slots * (dimensions + 2) + SSKIN_LANES * sskin_panel_count(dimensions);

    workspace w = {.points = {.count = points->count,
                              .dimensions = dimensions,
                              .rank_one = points->rank_one,
                              .values = aligned_alloc(CACHE_LINE, numbers * sizeof(double)),
                              .row = calloc(slots, sizeof(size_t))}};

    sskin_status status;
    if (w.points.values != NULL && w.points.row != NULL) {
        w.points.core = w.points.values + slots * dimensions;
        w.reach = w.points.core + slots;
        w.query = w.reach + slots;
        status = span(points, min_samples, &w, core, order, weights);
    } else {
        status = SSKIN_OUT_OF_MEMORY();
    }

    free(w.points.values);
    free(w.points.row);
    free(w.tree.boxes);
    return status;
}
