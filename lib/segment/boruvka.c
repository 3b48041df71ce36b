/* In each round of Boruvka's algorithm every component takes its lightest edge to another, which at
 * least halves their number. The k-d tree finds those edges (March, Ram and Gray, 2010). */
#include "segment/boruvka.h"

#include "core/sort.h"

#include <stdlib.h>

static const uint32_t MIXED = UINT32_MAX;

/* An edge between two slots, and its squared mutual reachability. */
typedef struct {
    double weight;
    uint32_t from, to;
} edge;

typedef struct {
    const sskin_panels *points;
    const sskin_kd_tree *tree;
    const sskin_panel_kernels *kernels;

    /* By slot. A component goes by one of its slots. */
    uint32_t *parent;    /* toward that slot, in a disjoint-set forest */
    uint32_t *component; /* at the start of the round */
    edge *own;           /* no edge from the point to another component is lighter than this one */
    edge *lightest;      /* of the component that goes by this slot */

    /* By node. */
    uint32_t *node_component; /* that of all its points, or MIXED */
    double *node_core;        /* the least of their core distances */

    edge *edges; /* of the spanning tree */
    size_t edge_count;
} forest;

/* The search for one point's lightest edge to another component. */
typedef struct {
    double at[SSKIN_KD_MAX_DIMENSIONS];
    uint32_t component;
    double floor; /* no edge is lighter than this, so finding one so light ends the search */
    edge best;
} probe;

static uint32_t find_root(uint32_t *parent, uint32_t slot) {
    while (parent[slot] != slot) {
        parent[slot] = parent[parent[slot]];
        slot = parent[slot];
    }
    return slot;
}

static void search_leaf(const forest *f, probe *p, size_t panel) {
    double reach[SSKIN_LANES];
    uint32_t lighter = f->kernels->reach_others(f->points, panel, p->at, p->best.weight,
                                                f->component, p->component, reach);

    for (; lighter != 0; lighter &= lighter - 1) {
        const size_t lane = (size_t)__builtin_ctz(lighter);
        if (reach[lane] < p->best.weight) {
            p->best.weight = reach[lane];
            p->best.to = (uint32_t)(panel * SSKIN_LANES + lane);
        }
    }
}

/* The least reach that a node's points in other components can have. */
static double least_reach(const forest *f, const probe *p, size_t node) {
    if (f->node_component[node] == p->component)
        return INFINITY;
    return sskin_larger(sskin_box_distance(f->tree, node, p->at), f->node_core[node]);
}

static bool may_improve(const probe *p, double reach) {
    return sskin_larger(reach, p->floor) < p->best.weight;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
static void descend(const forest *f, probe *p, size_t node) {
    if (node >= f->tree->leaves) {
        search_leaf(f, p, node - f->tree->leaves);
        return;
    }

    const double reach[2] = {least_reach(f, p, 2 * node), least_reach(f, p, 2 * node + 1)};
    const size_t nearer = reach[1] < reach[0], further = 1 - nearer;
    if (may_improve(p, reach[nearer]))
        descend(f, p, 2 * node + nearer);
    if (may_improve(p, reach[further]))
        descend(f, p, 2 * node + further);
}

/* The point's lightest edge to another component. If none is lighter than `bound`, the result has
 * that weight and leads back to the point. */
static edge search_point(const forest *f, uint32_t slot, double bound) {
    probe p;
    p.component = f->component[slot];
    p.floor = f->own[slot].weight;
    p.best = (edge){bound, slot, slot};
    sskin_copy_point(f->points, slot, p.at);

    size_t node = f->tree->leaves + slot / SSKIN_LANES;
    if (f->node_component[node] != p.component)
        descend(f, &p, node);
    for (; node > 1 && p.floor < p.best.weight; node /= 2)
        if (may_improve(&p, least_reach(f, &p, node ^ 1)))
            descend(f, &p, node ^ 1);

    p.best.weight = sskin_larger(p.best.weight, p.floor);
    return p.best;
}

/* Components only grow, so a point's edge from an earlier round is still its lightest if it still
 * leads out, and otherwise is a lower bound. */
static sskin_status find_lightest_edges(forest *f) {
    const uint32_t count = (uint32_t)f->points->count;
    for (uint32_t slot = 0; slot < count; slot++)
        f->lightest[slot].weight = INFINITY;

    for (uint32_t slot = 0; slot < count; slot++) {
        edge *lightest = &f->lightest[f->component[slot]];
        const edge *own = &f->own[slot];
        if (f->component[own->to] != f->component[slot] && own->weight < lightest->weight)
            *lightest = *own;
    }

    for (uint32_t slot = 0; slot < count; slot++) {
        if (slot % 64 == 0)
            SSKIN_TRY(sskin_progress(0.5 + 0.5 * (double)f->edge_count / count));

        edge *lightest = &f->lightest[f->component[slot]];
        if (f->own[slot].weight >= lightest->weight)
            continue;

        f->own[slot] = search_point(f, slot, lightest->weight);
        if (f->own[slot].to != slot)
            *lightest = f->own[slot];
    }
    return SSKIN_OK;
}

/* Edges that would close a cycle all have one weight, so any of them may be left out. */
static void join_components(forest *f) {
    for (uint32_t slot = 0; slot < f->points->count; slot++) {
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

static void label_nodes(forest *f) {
    const size_t leaves = f->tree->leaves;
    for (size_t node = leaves; node < 2 * leaves; node++)
        f->node_component[node] = MIXED;

    for (uint32_t slot = 0; slot < f->points->count; slot++) {
        uint32_t *leaf = &f->node_component[leaves + slot / SSKIN_LANES];
        f->component[slot] = find_root(f->parent, slot);
        if (slot % SSKIN_LANES == 0)
            *leaf = f->component[slot];
        else if (*leaf != f->component[slot])
            *leaf = MIXED;
    }

    for (size_t node = leaves - 1; node > 0; node--) {
        const uint32_t *children = f->node_component + 2 * node;
        f->node_component[node] = children[0] == children[1] ? children[0] : MIXED;
    }
}

static void plant_forest(forest *f) {
    const size_t leaves = f->tree->leaves;
    for (size_t node = leaves; node < 2 * leaves; node++)
        f->node_core[node] = INFINITY;

    for (uint32_t slot = 0; slot < f->points->count; slot++) {
        double *least = &f->node_core[leaves + slot / SSKIN_LANES];
        *least = sskin_smaller(*least, f->points->core[slot]);
        f->parent[slot] = slot;
        f->own[slot] = (edge){f->points->core[slot], slot, slot};
    }

    for (size_t node = leaves - 1; node > 0; node--)
        f->node_core[node] = sskin_smaller(f->node_core[2 * node], f->node_core[2 * node + 1]);
}

/* Joins chains of points end to end along the edges, lightest first, so that each component at any
 * level is a run of the final chain. A chain goes by its first point, its root in the forest. */
static void chain_points(forest *f, size_t *order, double *weights) {
    const uint32_t count = (uint32_t)f->points->count;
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
        order[i] = f->points->row[slot];
        weights[i] = next[slot].weight;
    }
    order[count - 1] = f->points->row[slot];
}

static sskin_status span(forest *f, size_t *order, double *weights) {
    plant_forest(f);
    while (f->edge_count + 1 < f->points->count) {
        label_nodes(f);
        SSKIN_TRY(find_lightest_edges(f));
        join_components(f);
    }

    SSKIN_TRY(sskin_sort(f->edges, f->edge_count, sizeof *f->edges, sskin_double_before, NULL));
    chain_points(f, order, weights);
    return SSKIN_OK;
}

sskin_status sskin_boruvka(const sskin_panels *points, const sskin_kd_tree *tree, size_t *order,
                           double *weights) {
    const size_t slots = sskin_panel_count(points->count) * SSKIN_LANES, nodes = 2 * tree->leaves;
    forest f = {.points = points,
                .tree = tree,
                .kernels = sskin_pick_panel_kernels(),
                .parent = calloc(2 * slots + nodes, sizeof *f.parent),
                .own = calloc(3 * slots, sizeof *f.own),
                .node_core = calloc(nodes, sizeof *f.node_core)};

    sskin_status status;
    if (f.parent != NULL && f.own != NULL && f.node_core != NULL) {
        f.component = f.parent + slots;
        f.node_component = f.component + slots;
        f.lightest = f.own + slots;
        f.edges = f.lightest + slots;
        status = span(&f, order, weights);
    } else {
        status = SSKIN_OUT_OF_MEMORY();
    }

    free(f.parent);
    free(f.own);
    free(f.node_core);
    return status;
}
