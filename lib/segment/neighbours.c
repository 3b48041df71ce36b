#include "segment/neighbours.h"

#include "core/error.h"
#include "core/work.h"
#include "segment/select.h"

#include <math.h>
#include <stdlib.h>

/* A search of the tree first tries this multiple of the last point's squared core distance. That
 * seldom holds too few neighbours, and spares most of the sorting out of far ones. */
static const double FIRST_GUESS = 1.4;

/* Far more than the rounding of a distance, so that no neighbour is ruled out by rounding. */
static const double SAFETY = 1 + 1e-6;

/* The nearest distances seen so far from one point: all of those below `bound`. */
typedef struct {
    double *query, *found;
    size_t count;
    double bound;
} neighbours;

typedef struct {
    sskin_panels *points;
    const sskin_panel_kernels *kernels;
    size_t wanted; /* neighbours that decide a core distance, the point among them */
    size_t room;   /* of each list of distances */
    neighbours near[SSKIN_LANES];

    /* For the scan of all pairs: a ball about each panel's first point holds the panel. */
    double *radius;
    double *centre; /* room for a point */
} search;

static void keep_nearest(const search *s, neighbours *near) {
    near->bound = sskin_select(near->found, near->count, s->wanted - 1);
    near->count = s->wanted;
}

static void offer(const search *s, neighbours *near, size_t panel) {
    near->count +=
        s->kernels->collect(s->points, panel, near->query, near->bound, near->found + near->count);
    if (near->count + SSKIN_LANES > s->room)
        keep_nearest(s, near);
}

static size_t points_in(const sskin_panels *points, size_t panel) {
    const size_t left = points->count - panel * SSKIN_LANES;
    return left < SSKIN_LANES ? left : SSKIN_LANES;
}

/* The squared distances from the first point of `panel` to each point of `other`. */
static void measure_from(const search *s, size_t panel, size_t other, double *distance) {
    sskin_copy_point(s->points, panel * SSKIN_LANES, s->centre);
    s->kernels->measure(s->points, other, s->centre, distance);
}

static void find_radius(const search *s, size_t panel) {
    double distance[SSKIN_LANES], largest = 0;
    measure_from(s, panel, panel, distance);

    for (size_t i = 0; i < points_in(s->points, panel); i++)
        largest = sskin_larger(largest, distance[i]);
    s->radius[panel] = sqrt(largest);
}

/* Offers a panel to those points of `own` whose neighbourhoods meet its ball. */
static void offer_to_panel(search *s, size_t own, size_t panel) {
    double distance[SSKIN_LANES];
    measure_from(s, panel, own, distance);

    for (size_t q = 0; q < points_in(s->points, own); q++) {
        const double reach = SAFETY * (s->radius[panel] + sqrt(s->near[q].bound));
        if (distance[q] <= reach * reach)
            offer(s, &s->near[q], panel);
    }
}

/* Compares a panel's points with all, so that each other panel is fetched once for the lot. Points
 * near in the list are often near in space, as the windows of a recording are. So the scan spreads
 * out from their own panel, and the balls of most others lie too far away. */
static sskin_status scan_for_panel(search *s, size_t own) {
    const size_t panels = sskin_panel_count(s->points->count), first = own * SSKIN_LANES;
    const size_t queries = points_in(s->points, own);

    for (size_t q = 0; q < queries; q++) {
        sskin_copy_point(s->points, first + q, s->near[q].query);
        s->near[q].count = 0;
        s->near[q].bound = INFINITY;
    }

    for (size_t step = 0; step < panels; step++) {
        SSKIN_TRY(sskin_progress(0.5 * (double)own / (double)panels));
        const size_t ahead = step % 2 ? (step + 1) / 2 : panels - step / 2;
        offer_to_panel(s, own, (own + ahead) % panels);
    }

    for (size_t q = 0; q < queries; q++) {
        keep_nearest(s, &s->near[q]);
        s->points->core[first + q] = s->near[q].bound;
    }
    return SSKIN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
static void descend(const search *s, const sskin_kd_tree *tree, neighbours *near, size_t node) {
    if (node >= tree->leaves) {
        offer(s, near, node - tree->leaves);
        return;
    }

    const double distance[2] = {sskin_box_distance(tree, 2 * node, near->query),
                                sskin_box_distance(tree, 2 * node + 1, near->query)};
    const size_t nearer = distance[1] < distance[0], further = 1 - nearer;
    if (distance[nearer] < near->bound)
        descend(s, tree, near, 2 * node + nearer);
    if (distance[further] < near->bound)
        descend(s, tree, near, 2 * node + further);
}

/* From the point's own leaf up, looking into the other child of each node on the way. */
static void climb(const search *s, const sskin_kd_tree *tree, neighbours *near, size_t slot,
                  double bound) {
    near->count = 0;
    near->bound = bound;
    offer(s, near, slot / SSKIN_LANES);

    for (size_t node = tree->leaves + slot / SSKIN_LANES; node > 1; node /= 2)
        if (sskin_box_distance(tree, node ^ 1, near->query) < near->bound)
            descend(s, tree, near, node ^ 1);
}

static sskin_status search_tree(search *s, const sskin_kd_tree *tree) {
    neighbours *near = &s->near[0];
    double last = INFINITY;

    for (size_t slot = 0; slot < s->points->count; slot++) {
        if (slot % 8 == 0)
            SSKIN_TRY(sskin_progress(0.5 * (double)slot / (double)s->points->count));

        sskin_copy_point(s->points, slot, near->query);
        climb(s, tree, near, slot, FIRST_GUESS * last);
        if (near->count < s->wanted)
            climb(s, tree, near, slot, INFINITY);

        keep_nearest(s, near);
        last = s->points->core[slot] = near->bound;
    }
    return SSKIN_OK;
}

static sskin_status scan_all(search *s) {
    const size_t panels = sskin_panel_count(s->points->count);
    for (size_t panel = 0; panel < panels; panel++)
        find_radius(s, panel);

    for (size_t panel = 0; panel < panels; panel++)
        SSKIN_TRY(scan_for_panel(s, panel));
    return SSKIN_OK;
}

sskin_status sskin_find_cores(sskin_panels *points, const sskin_kd_tree *tree, size_t min_samples) {
    search s = {.points = points, .kernels = sskin_pick_panel_kernels(), .wanted = min_samples + 1};
    s.room = 2 * s.wanted + SSKIN_LANES;

    const size_t each = points->dimensions + s.room;
    const size_t balls = points->dimensions + sskin_panel_count(points->count);
    double *room = malloc((SSKIN_LANES * each + balls) * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    s.centre = room + SSKIN_LANES * each;
    s.radius = s.centre + points->dimensions;
    for (size_t q = 0; q < SSKIN_LANES; q++) {
        s.near[q].query = room + q * each;
        s.near[q].found = s.near[q].query + points->dimensions;
    }

    const sskin_status status = tree != NULL ? search_tree(&s, tree) : scan_all(&s);
    free(room);
    return status;
}
