/* The cluster tree is built from its leaves, by joining runs of the spanning tree's chain along
 * edges of rising weight. Density is 1 / weight. Edges of equal weight join at once, so that the
 * result does not depend on the order of the points. */
#include "segment/hdbscan.h"

#include <sskin/segment.h>

#include "core/error.h"
#include "core/number.h"
#include "core/sort.h"
#include "segment/series.h"
#include "segment/spanning_tree.h"

#include <stdlib.h>

enum { NONE = -1 };

typedef struct {
    double weight;
    size_t place; /* it joins places `place` and `place + 1` of the chain */
} edge;

/* A place in the chain. */
typedef struct {
    size_t other_end; /* at either end of a run */
    int run_cluster;  /* at the start of a run: its cluster, or NONE while it is too small */
    int cluster;      /* the cluster that the point falls out of, */
    double density;   /* and at which density */
} place;

typedef struct {
    int parent;
    double peak;     /* the density at which it ends */
    double mass;     /* the sum over its points of the density at which they leave it */
    double children; /* the greatest stability that its descendants can have together */
    int chosen;      /* the selected cluster that holds it, or NONE */
    int label;
} cluster;

typedef struct {
    size_t count, min_cluster_size;
    double unit; /* of distance, so that densities do not overflow */
    edge *edges;
    place *places;
    cluster *clusters;
    int cluster_count;
} hierarchy;

/* A cluster as stable as the best of its descendants is selected, unless an ancestor is. */
static void close_cluster(hierarchy *h, int index, size_t size, int parent, double density) {
    cluster *child = &h->clusters[index];
    const double stability = child->mass - (double)size * density;

    child->parent = parent;
    child->chosen = stability >= child->children || child->children == 0 ? index : NONE;
    h->clusters[parent].children += fmax(stability, child->children);
}

/* The cluster of the runs from `first` to `last` together: that of the only large run among them,
 * or else a new one. */
static int joint_cluster(hierarchy *h, size_t first, size_t last, double density) {
    int large = 0, found = NONE;
    for (size_t run = first; run <= last; run = h->places[run].other_end + 1)
        if (h->places[run].run_cluster != NONE) {
            found = h->places[run].run_cluster;
            large++;
        }
    if (large == 1)
        return found;

    h->clusters[h->cluster_count] =
        (cluster){.parent = NONE, .peak = density, .chosen = NONE, .label = NONE};
    return h->cluster_count++;
}

/* A large run's cluster ends in the joint one. A small run's points fall out of it here. */
static void absorb_run(hierarchy *h, size_t run, int joint, double density) {
    const size_t size = h->places[run].other_end - run + 1;
    const int own = h->places[run].run_cluster;
    if (own == joint)
        return;

    h->clusters[joint].mass += (double)size * density;
    if (own != NONE) {
        close_cluster(h, own, size, joint, density);
        return;
    }

    for (size_t i = run; i < run + size; i++) {
        h->places[i].cluster = joint;
        h->places[i].density = density;
    }
}

static void join_runs(hierarchy *h, size_t first, size_t last, double density) {
    if (last - first + 1 >= h->min_cluster_size) {
        const int joint = joint_cluster(h, first, last, density);
        for (size_t run = first; run <= last; run = h->places[run].other_end + 1)
            absorb_run(h, run, joint, density);
        h->places[first].run_cluster = joint;
    }

    h->places[first].other_end = last;
    h->places[last].other_end = first;
}

static sskin_status build(hierarchy *h, const double *weights) {
    const size_t edges = h->count - 1;
    for (size_t i = 0; i < h->count; i++)
        h->places[i] = (place){.other_end = i, .run_cluster = NONE, .cluster = NONE};
    for (size_t i = 0; i < edges; i++)
        h->edges[i] = (edge){weights[i], i};

    /* The sort is stable, so edges of one weight stay in the order of the chain. */
    SSKIN_TRY(sskin_sort(h->edges, edges, sizeof *h->edges, sskin_double_before, NULL));
    h->unit = h->edges[edges - 1].weight;

    for (size_t i = 0; i < edges;) {
        const double weight = h->edges[i].weight;
        const size_t first = h->places[h->edges[i].place].other_end;
        size_t last = h->edges[i].place;
        for (; i < edges && h->edges[i].weight == weight && h->edges[i].place == last; i++)
            last = h->places[last + 1].other_end;
        join_runs(h, first, last, weight > 0 ? h->unit / weight : INFINITY);
    }

    /* A selected cluster holds all its descendants. The last is the root, never selected. */
    for (int c = h->cluster_count - 2; c >= 0; c--) {
        const int above = h->clusters[h->clusters[c].parent].chosen;
        if (above != NONE)
            h->clusters[c].chosen = above;
    }
    return SSKIN_OK;
}

static void label_points(hierarchy *h, const size_t *place_of, int *labels, double *probabilities) {
    int next_label = 0;

    for (size_t i = 0; i < h->count; i++) {
        const place *point = &h->places[place_of[i]];
        int label = NONE;
        double probability = 0;

        if (point->cluster != NONE && h->clusters[point->cluster].chosen != NONE) {
            cluster *home = &h->clusters[h->clusters[point->cluster].chosen];
            if (home->label == NONE)
                home->label = next_label++;
            label = home->label;
            probability = point->density >= home->peak ? 1 : point->density / home->peak;
        }

        if (labels != NULL)
            labels[i] = label;
        if (probabilities != NULL)
            probabilities[i] = probability;
    }
}

/* The chain of the spanning tree, in the caller's rows and units. `core_distances` may be NULL, and
 * `core` is room for as many. */
static sskin_status span(const sskin_points *points, sskin_balls *balls, size_t min_samples,
                         double *core, double *core_distances, size_t *order, double *weights) {
    SSKIN_TRY(sskin_balls_build(points, balls));
    SSKIN_TRY(sskin_find_cores(balls, min_samples, core));

    const double resolution = ldexp(points->resolution, balls->exponent);
    for (size_t slot = 0; slot < points->count; slot++)
        core[slot] = sskin_larger(core[slot], resolution * resolution);
    SSKIN_TRY(sskin_spanning_tree(balls, core, order, weights));

    for (size_t i = 0; i < points->count; i++) {
        order[i] = balls->row[order[i]];
        weights[i] = ldexp(sqrt(weights[i]), -balls->exponent);
        if (core_distances != NULL)
            core_distances[balls->row[i]] = ldexp(sqrt(core[i]), -balls->exponent);
    }
    return SSKIN_OK;
}

sskin_status sskin_hdbscan_points(const sskin_points *points, size_t min_cluster_size,
                                  size_t min_samples, int *labels, double *probabilities,
                                  double *core_distances, double *tree_weights) {
    const size_t count = points->count;
    hierarchy h = {.count = count,
                   .min_cluster_size = min_cluster_size,
                   .edges = calloc(count, sizeof *h.edges),
                   .places = calloc(count, sizeof *h.places),
                   .clusters = calloc(count, sizeof *h.clusters)};
    double *core = calloc(2 * count, sizeof *core);   /* and then the chain's weights */
    size_t *order = calloc(2 * count, sizeof *order); /* and then its inverse */
    sskin_balls balls = {0};

    sskin_status status = SSKIN_OK;
    if (!h.edges || !h.places || !h.clusters || !core || !order)
        status = SSKIN_OUT_OF_MEMORY();
    if (status == SSKIN_OK)
        status = span(points, &balls, min_samples, core, core_distances, order, core + count);
    if (status == SSKIN_OK)
        status = build(&h, core + count);

    if (status == SSKIN_OK) {
        size_t *place_of = order + count;
        for (size_t i = 0; i < count; i++)
            place_of[order[i]] = i;
        label_points(&h, place_of, labels, probabilities);

        for (size_t i = 0; tree_weights != NULL && i + 1 < count; i++)
            tree_weights[i] = h.edges[i].weight;
    }

    sskin_balls_release(&balls);
    free(h.edges);
    free(h.places);
    free(h.clusters);
    free(core);
    free(order);
    return status;
}

sskin_status sskin_hdbscan(const double *points, size_t count, size_t dimensions,
                           size_t min_cluster_size, size_t min_samples, int *labels,
                           double *probabilities, double *core_distances, double *tree_weights) {
    SSKIN_REQUIRE(points);
    if (dimensions == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the points have 0 dimensions; they need at least 1");
    if (count > SSKIN_MAX_POINTS)
        return SSKIN_FAIL(SSKIN_LIMIT, "there are %zu points; the limit is %d", count,
                          SSKIN_MAX_POINTS);
    SSKIN_TRY(sskin_check_array("points", count, dimensions));
    if (min_cluster_size < 2)
        return SSKIN_FAIL(SSKIN_INVALID, "min_cluster_size is %zu; it must be at least 2",
                          min_cluster_size);
    if (min_samples == 0 || min_samples >= count)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "min_samples is %zu; it must be at least 1 and less than the %zu points",
                          min_samples, count);

    for (size_t i = 0; i < count * dimensions; i++)
        if (!(fabs(points[i]) <= SSKIN_MAX_VALUE))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "points is %s in row %zu, column %zu; allowed: -1e100 to 1e100",
                              sskin_number(points[i]).text, i / dimensions, i % dimensions);

    const sskin_points checked = {points, count, dimensions};
    return sskin_hdbscan_points(&checked, min_cluster_size, min_samples, labels, probabilities,
                                core_distances, tree_weights);
}
