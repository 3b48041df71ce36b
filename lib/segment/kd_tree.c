#include "segment/kd_tree.h"

#include "core/error.h"
#include "core/work.h"
#include "segment/select.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    sskin_panels *points;
    sskin_kd_tree *tree;
    double *rows;    /* a copy of the points, a row for each */
    uint32_t *order; /* by slot: the row that is to go there */
    double *keys;    /* room for a coordinate of each */
} builder;

static void enclose(const builder *b, size_t first, size_t end, double *box) {
    const size_t dimensions = b->tree->dimensions;

    for (size_t d = 0; d < dimensions; d++) {
        double least = INFINITY, greatest = -INFINITY;
        for (size_t i = first; i < end; i++) {
            const double value = b->rows[b->order[i] * dimensions + d];
            least = sskin_smaller(least, value);
            greatest = sskin_larger(greatest, value);
        }
        box[2 * d] = least;
        box[2 * d + 1] = greatest;
    }
}

static size_t longest_side(const double *box, size_t dimensions) {
    size_t longest = 0;
    for (size_t d = 1; d < dimensions; d++)
        if (box[2 * d + 1] - box[2 * d] > box[2 * longest + 1] - box[2 * longest])
            longest = d;
    return longest;
}

/* Moves the points whose coordinate is below `bound` to the front, and returns where they end. */
static size_t partition(const builder *b, size_t first, size_t end, size_t axis, double bound) {
    size_t below = first;
    for (size_t i = first; i < end; i++) {
        const uint32_t row = b->order[i];
        b->order[i] = b->order[below];
        b->order[below] = row;
        below += b->rows[row * b->tree->dimensions + axis] < bound;
    }
    return below;
}

/* Leaves no point before `middle` further along the axis than any after it. */
static void split(const builder *b, size_t first, size_t middle, size_t end, size_t axis) {
    for (size_t i = first; i < end; i++)
        b->keys[i] = b->rows[b->order[i] * b->tree->dimensions + axis];
    const double pivot = sskin_select(b->keys + first, end - first, middle - first);

    const size_t below = partition(b, first, end, axis, pivot);
    if (below < middle) /* ties straddle the middle */
        partition(b, below, end, axis, nextafter(pivot, INFINITY));
}

/* A level at a time, on which each node spans `span` slots. */
static sskin_status divide(const builder *b) {
    const size_t count = b->points->count, dimensions = b->tree->dimensions;
    size_t node = 1;

    for (size_t nodes = 1; nodes <= b->tree->leaves; nodes *= 2) {
        SSKIN_TRY(sskin_progress(0));
        const size_t span = b->tree->leaves / nodes * SSKIN_LANES;

        for (size_t first = 0; node < 2 * nodes; node++, first += span) {
            const size_t middle = first + span / 2,
                         end = first + span < count ? first + span : count;
            double *box = b->tree->boxes + 2 * node * dimensions;

            enclose(b, first, end, box);
            if (span > SSKIN_LANES && middle < end)
                split(b, first, middle, end, longest_side(box, dimensions));
        }
    }
    return SSKIN_OK;
}

static sskin_status reorder(const builder *b) {
    sskin_panels *points = b->points;
    const size_t dimensions = points->dimensions;
    for (size_t slot = 0; slot < points->count; slot++) {
        sskin_copy_point(points, slot, b->rows + slot * dimensions);
        b->order[slot] = (uint32_t)slot;
    }

    SSKIN_TRY(divide(b));

    for (size_t slot = 0; slot < points->count; slot++) {
        points->row[slot] = b->order[slot];
        for (size_t d = 0; d < dimensions; d++)
            *sskin_coordinate(points, slot, d) = b->rows[b->order[slot] * dimensions + d];
    }
    return SSKIN_OK;
}

sskin_status sskin_kd_tree_build(sskin_panels *points, sskin_kd_tree *tree) {
    *tree = (sskin_kd_tree){.dimensions = points->dimensions, .leaves = 1};
    while (tree->leaves < sskin_panel_count(points->count))
        tree->leaves *= 2;
    tree->boxes = calloc(4 * tree->leaves * tree->dimensions, sizeof *tree->boxes);

    const builder b = {.points = points,
                       .tree = tree,
                       .rows = calloc(points->count * points->dimensions, sizeof *b.rows),
                       .order = calloc(points->count, sizeof *b.order),
                       .keys = calloc(points->count, sizeof *b.keys)};
    const bool allocated = tree->boxes && b.rows && b.order && b.keys;
    const sskin_status status = allocated ? reorder(&b) : SSKIN_OUT_OF_MEMORY();

    free(b.rows);
    free(b.order);
    free(b.keys);
    return status;
}
