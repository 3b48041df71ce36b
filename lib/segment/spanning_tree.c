/* Core distances, from each point's nearest neighbours, and the minimum spanning tree. */
#include "segment/hdbscan.h"

#include "core/sort.h"

typedef struct {
    sskin_search search;
    size_t wanted; /* neighbours that decide a core distance, the point among them */

    /* By lane, the nearest distances so far: all of those below its limit. */
    double *found;
    size_t room, count[SSKIN_LANES];
} neighbours;

static void keep_nearest(neighbours *n, size_t lane) {
    n->search.limit[lane] = sskin_select(n->found + lane * n->room, n->count[lane], n->wanted - 1);
    n->count[lane] = n->wanted;
}

static void meet_neighbours(sskin_search *search, uint32_t lanes, size_t other) {
    neighbours *n = (neighbours *)search;
    const sskin_panels *points = &search->balls->points;

    for (; lanes != 0; lanes &= lanes - 1) {
        const size_t lane = (size_t)__builtin_ctz(lanes), slot = search->panel * SSKIN_LANES + lane;
        double distance[SSKIN_LANES], *found = n->found + lane * n->room;

        uint32_t nearer =
            sskin_measure_panel(points, other, points, slot, search->limit[lane], NULL, distance);
        for (; nearer != 0; nearer &= nearer - 1)
            found[n->count[lane]++] = distance[__builtin_ctz(nearer)];

        if (n->count[lane] + SSKIN_LANES > n->room)
            keep_nearest(n, lane);
    }
}

static sskin_status find_cores(const sskin_balls *balls, size_t min_samples, double least,
                               double *core) {
    const size_t wanted = min_samples + 1, room = 2 * wanted + SSKIN_LANES;
    SSKIN_TEMPORARY(double, found, SSKIN_LANES *room);

    for (size_t panel = 0; panel < balls->centres.count; panel++) {
        const size_t size = sskin_panel_size(&balls->points, panel);
        neighbours n = {{balls, panel, .meet = meet_neighbours}, wanted, found, room};
        for (size_t lane = 0; lane < size; lane++)
            n.search.limit[lane] = INFINITY;
        SSKIN_TRY(sskin_search_run(&n.search, 0.5 * (double)panel / (double)balls->centres.count));

        for (size_t lane = 0; lane < size; lane++) {
            keep_nearest(&n, lane);
            core[panel * SSKIN_LANES + lane] = sskin_larger(n.search.limit[lane], least);
        }
    }
    return SSKIN_OK;
}

static const uint32_t MIXED = UINT32_MAX;

/* In each round of Boruvka's algorithm every component takes its lightest edge to another, which at
 * least halves their number. The balls find those edges, as a tree does for March, Ram and Gray
 * (2010). */
typedef struct {
    sskin_search search;
    uint32_t count;
    const double *core;

    /* By slot. A component goes by one of its slots. */
    uint32_t *parent;     /* toward that slot, in a disjoint-set forest */
    uint32_t *component;  /* at the start of the round */
    double *bound;        /* no edge from the point to another component is lighter than this */
    sskin_edge *lightest; /* of the component that goes by this slot */

    uint32_t *panel_component; /* by panel: that of all its points, or MIXED */

    sskin_edge *edges; /* of the spanning tree */
    size_t edge_count;
} forest;

/* A point looks for edges lighter than its component's lightest, unless it can have none. */
static double limit_of(const forest *f, size_t slot) {
    if (slot >= f->count)
        return 0;

    const double lightest = f->lightest[f->component[slot]].weight;
    return f->bound[slot] < lightest ? lightest : 0;
}

static bool may_matter(const sskin_search *search, size_t other) {
    const uint32_t *component = ((const forest *)search)->panel_component;
    return component[other] == MIXED || component[other] != component[search->panel];
}

static void offer_panel(forest *f, uint32_t slot, size_t panel) {
    const sskin_panels *points = &f->search.balls->points;
    sskin_edge *lightest = &f->lightest[f->component[slot]];
    double distance[SSKIN_LANES];

    uint32_t nearer =
        sskin_measure_panel(points, panel, points, slot, lightest->weight, NULL, distance);
    for (; nearer != 0; nearer &= nearer - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(nearer),
                       to = (uint32_t)panel * SSKIN_LANES + lane;
        const double weight =
            sskin_larger(distance[lane], sskin_larger(f->core[slot], f->core[to]));
        if (weight < lightest->weight && f->component[to] != f->component[slot])
            *lightest = (sskin_edge){weight, slot, to};
    }
}

static void meet(sskin_search *search, uint32_t lanes, size_t other) {
    forest *f = (forest *)search;

    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes),
                       slot = (uint32_t)search->panel * SSKIN_LANES + lane;
        if (limit_of(f, slot) > 0 && f->panel_component[other] != f->component[slot])
            offer_panel(f, slot, other);
        search->limit[lane] = limit_of(f, slot);
    }
}

static sskin_status search_panel(forest *f, uint32_t panel) {
    const uint32_t first = panel * SSKIN_LANES;
    f->search.panel = panel;
    for (uint32_t lane = 0; lane < SSKIN_LANES; lane++)
        f->search.limit[lane] = limit_of(f, first + lane);
    SSKIN_TRY(sskin_search_run(&f->search, 0.5 + 0.5 * (double)f->edge_count / f->count));

    /* Components only grow, so a bound from this round holds in all later ones. */
    for (uint32_t slot = first; slot < first + SSKIN_LANES && slot < f->count; slot++)
        f->bound[slot] = sskin_larger(f->bound[slot], f->lightest[f->component[slot]].weight);
    return SSKIN_OK;
}

/* Edges that would close a cycle all have one weight, so any of them may be left out. */
static void join_components(forest *f) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        if (f->component[slot] != slot)
            continue;

        const sskin_edge *lightest = &f->lightest[slot];
        const uint32_t from = sskin_find_root(f->parent, lightest->from);
        const uint32_t to = sskin_find_root(f->parent, lightest->to);
        if (from != to) {
            f->parent[from] = to;
            f->edges[f->edge_count++] = *lightest;
        }
    }
}

static void start_round(forest *f) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        f->component[slot] = sskin_find_root(f->parent, slot);
        f->lightest[slot].weight = INFINITY;

        uint32_t *shared = &f->panel_component[slot / SSKIN_LANES];
        if (slot % SSKIN_LANES == 0)
            *shared = f->component[slot];
        else if (*shared != f->component[slot])
            *shared = MIXED;
    }
}

sskin_status sskin_spanning_tree(const sskin_balls *balls, size_t min_samples, double least,
                                 double *core, sskin_edge *edges) {
    SSKIN_TRY(find_cores(balls, min_samples, least, core));

    const uint32_t count = (uint32_t)balls->points.count;
    SSKIN_TEMPORARY(uint32_t, parent, count);
    SSKIN_TEMPORARY(uint32_t, component, count);
    SSKIN_TEMPORARY(double, bound, count);
    SSKIN_TEMPORARY(sskin_edge, lightest, count);
    SSKIN_TEMPORARY(uint32_t, panel_component, balls->centres.count);

    for (uint32_t slot = 0; slot < count; slot++) {
        parent[slot] = slot;
        bound[slot] = core[slot];
    }

    const sskin_search search = {balls, .may_matter = may_matter, .meet = meet};
    forest f = {search, count, core, parent, component, bound, lightest, panel_component, edges};
    while (f.edge_count + 1 < count) {
        start_round(&f);
        for (uint32_t panel = 0; panel < balls->centres.count; panel++)
            SSKIN_TRY(search_panel(&f, panel));
        join_components(&f);
    }
    return sskin_sort(edges, f.edge_count, sizeof *edges, sskin_double_before, NULL);
}
