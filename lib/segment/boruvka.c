/* In each round of Boruvka's algorithm every component takes its lightest edge to another, which at
 * least halves their number. The balls find those edges, as a tree does for March, Ram and Gray
 * (2010). */
#include "segment/spanning_tree.h"

#include "core/sort.h"

#include <stdlib.h>

static const uint32_t MIXED = UINT32_MAX;

/* An edge between two slots, and its squared mutual reachability. */
typedef struct {
    double weight;
    uint32_t from, to;
} edge;

typedef struct {
    sskin_search search;
    uint32_t count;
    const double *core;

    /* By slot. A component goes by one of its slots. */
    uint32_t *parent;    /* toward that slot, in a disjoint-set forest */
    uint32_t *component; /* at the start of the round */
    edge *own;           /* no edge from the point to another component is lighter than this one */
    edge *lightest;      /* of the component that goes by this slot */

    /* By panel. */
    uint32_t *panel_component; /* that of all its points, or MIXED */
    double *panel_core;        /* the least of their core distances */

    edge *edges; /* of the spanning tree */
    size_t edge_count;
} forest;

static uint32_t find_root(uint32_t *parent, uint32_t slot) {
    while (parent[slot] != slot) {
        parent[slot] = parent[parent[slot]];
        slot = parent[slot];
    }
    return slot;
}

/* A point looks for edges lighter than its component's lightest, unless it can have none. */
static double limit_of(const forest *f, size_t slot) {
    if (slot >= f->count)
        return 0;

    const double lightest = f->lightest[f->component[slot]].weight;
    return f->own[slot].weight < lightest ? lightest : 0;
}

static bool may_matter(const sskin_search *search, size_t other) {
    const uint32_t *component = ((const forest *)search)->panel_component;
    return component[other] == MIXED || component[other] != component[search->panel];
}

static void offer_panel(forest *f, uint32_t slot, size_t panel) {
    const sskin_panels *points = &f->search.balls->points;
    edge *lightest = &f->lightest[f->component[slot]];
    double distance[SSKIN_LANES];

    uint32_t nearer =
        sskin_measure_panel(points, panel, points, slot, lightest->weight, NULL, distance);
    for (; nearer != 0; nearer &= nearer - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(nearer),
                       to = (uint32_t)panel * SSKIN_LANES + lane;
        const double weight =
            sskin_larger(distance[lane], sskin_larger(f->core[slot], f->core[to]));
        if (weight < lightest->weight && f->component[to] != f->component[slot])
            *lightest = (edge){weight, slot, to};
    }
}

static void meet(sskin_search *search, uint32_t lanes, size_t other) {
    forest *f = (forest *)search;

    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes),
                       slot = (uint32_t)search->panel * SSKIN_LANES + lane;
        if (f->panel_core[other] < limit_of(f, slot) &&
            f->panel_component[other] != f->component[slot])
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

    for (uint32_t slot = first; slot < first + SSKIN_LANES && slot < f->count; slot++) {
        const edge lightest = f->lightest[f->component[slot]];
        if (lightest.from == slot)
            f->own[slot] = lightest;
        else if (f->own[slot].weight < lightest.weight)
            f->own[slot] = (edge){lightest.weight, slot, slot};
    }
    return SSKIN_OK;
}

/* Components only grow, so a point's edge from an earlier round is still its lightest if it still
 * leads out, and otherwise is a lower bound. */
static sskin_status find_lightest_edges(forest *f) {
    const uint32_t count = f->count;
    for (uint32_t slot = 0; slot < count; slot++)
        f->lightest[slot].weight = INFINITY;

    for (uint32_t slot = 0; slot < count; slot++) {
        edge *lightest = &f->lightest[f->component[slot]];
        const edge *own = &f->own[slot];
        if (f->component[own->to] != f->component[slot] && own->weight < lightest->weight)
            *lightest = *own;
    }

    for (uint32_t panel = 0; panel < sskin_panel_count(count); panel++)
        SSKIN_TRY(search_panel(f, panel));
    return SSKIN_OK;
}

/* Edges that would close a cycle all have one weight, so any of them may be left out. */
static void join_components(forest *f) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        if (f->component[slot] != slot)
            continue;

        const edge *lightest = &f->lightest[slot];
        const uint32_t from = find_root(f->parent, lightest->from);
        const uint32_t to = find_root(f->parent, lightest->to);
        if (from != to) {
            f->parent[from] = to;
            f->edges[f->edge_count++] = *lightest;
        }
    }
}

static void label_panels(forest *f) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        uint32_t *shared = &f->panel_component[slot / SSKIN_LANES];
        f->component[slot] = find_root(f->parent, slot);
        if (slot % SSKIN_LANES == 0)
            *shared = f->component[slot];
        else if (*shared != f->component[slot])
            *shared = MIXED;
    }
}

static void plant_forest(forest *f) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        double *least = &f->panel_core[slot / SSKIN_LANES];
        if (slot % SSKIN_LANES == 0 || f->core[slot] < *least)
            *least = f->core[slot];
        f->parent[slot] = slot;
        f->own[slot] = (edge){f->core[slot], slot, slot};
    }
}

/* Joins chains of points end to end along the edges, lightest first, so that each component at any
 * level is a run of the final chain. A chain goes by its first point, its root in the forest. */
static void chain_points(forest *f, size_t *order, double *weights) {
    const uint32_t count = f->count;
    uint32_t *last = f->component;
    edge *next = f->own;
    for (uint32_t slot = 0; slot < count; slot++)
        f->parent[slot] = last[slot] = slot;

    for (size_t i = 0; i < f->edge_count; i++) {
        const uint32_t front = find_root(f->parent, f->edges[i].to);
        const uint32_t back = find_root(f->parent, f->edges[i].from);
        next[last[front]] = (edge){f->edges[i].weight, last[front], back};
        last[front] = last[back];
        f->parent[back] = front;
    }

    uint32_t slot = find_root(f->parent, 0);
    for (size_t i = 0; i + 1 < count; i++, slot = next[slot].to) {
        order[i] = slot;
        weights[i] = next[slot].weight;
    }
    order[count - 1] = slot;
}

static sskin_status span(forest *f, size_t *order, double *weights) {
    plant_forest(f);
    while (f->edge_count + 1 < f->count) {
        label_panels(f);
        SSKIN_TRY(find_lightest_edges(f));
        join_components(f);
    }

    SSKIN_TRY(sskin_sort(f->edges, f->edge_count, sizeof *f->edges, sskin_double_before, NULL));
    chain_points(f, order, weights);
    return SSKIN_OK;
}

sskin_status sskin_spanning_tree(const sskin_balls *balls, const double *core, size_t *order,
                                 double *weights) {
    const size_t count = balls->points.count, panels = balls->centres.count;
    forest f = {.search = {balls, .may_matter = may_matter, .meet = meet},
                .count = (uint32_t)count,
                .core = core,
                .parent = calloc(2 * count + panels, sizeof *f.parent),
                .own = calloc(3 * count, sizeof *f.own),
                .panel_core = calloc(panels, sizeof *f.panel_core)};

    sskin_status status;
    if (f.parent != NULL && f.own != NULL && f.panel_core != NULL) {
        f.component = f.parent + count;
        f.panel_component = f.component + count;
        f.lightest = f.own + count;
        f.edges = f.lightest + count;
        status = span(&f, order, weights);
    } else {
        status = SSKIN_OUT_OF_MEMORY();
    }

    free(f.parent);
    free(f.own);
    free(f.panel_core);
    return status;
}
