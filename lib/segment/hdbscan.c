/* The clusters of a spanning tree. Density is 1 / weight. As it rises, a group of points comes
 * apart into parts. If two or more are large, each begins a cluster; the points of small ones fall
 * out. */
#include "segment/hdbscan.h"

#include <sskin/segment.h>

#include "core/number.h"

enum { NONE = -1 };

/* The points come first, then a group for each edge, so that the last holds all. */
typedef struct {
    uint32_t parent, size;
    uint32_t large_parts;
    uint32_t cluster; /* the group that began the one that it is in, or fell out of */
    double weight;    /* of its edge; NaN for a point */
    double density;   /* at which it comes apart; for a small group, at which it fell out */

    /* Of a group that begins a cluster: */
    double peak;     /* the density at which that ends */
    double mass;     /* the sum over its points of the density at which they leave it */
    double children; /* the greatest stability that its descendants can have together */
    int chosen;      /* the selected cluster that holds it, or NONE */
    int label;
} group;

/* Joins the groups at the ends of each edge. Densities are in units of the least, so that they do
 * not overflow. */
static sskin_status join_groups(const sskin_edge *edges, uint32_t points, group *groups) {
    SSKIN_TEMPORARY(uint32_t, above, 2 * (size_t)points);
    for (uint32_t i = 0; i < 2 * points - 1; i++) {
        groups[i] =
            (group){i, i < points, .cluster = i, .weight = NAN, .chosen = NONE, .label = NONE};
        above[i] = i;
    }

    for (uint32_t joint = points; joint < 2 * points - 1; joint++) {
        const sskin_edge edge = edges[joint - points];
        const uint32_t a = sskin_find_root(above, edge.from), b = sskin_find_root(above, edge.to);
        groups[a].parent = groups[b].parent = above[a] = above[b] = joint;
        groups[joint].size = groups[a].size + groups[b].size;
        groups[joint].weight = edge.weight;
        groups[joint].density = edge.weight > 0 ? edges[points - 2].weight / edge.weight : INFINITY;
    }
    return SSKIN_OK;
}

static void condense(group *groups, uint32_t root, size_t min_cluster_size) {
    /* Edges of equal weight break at once, so that the order of the points does not matter. A group
     * that comes apart with its parent is emptied, and its parts go to that. */
    for (uint32_t i = root; i-- > 0;) {
        group *own = &groups[i];
        if (groups[own->parent].size == 0)
            own->parent = groups[own->parent].parent;
        if (own->weight == groups[own->parent].weight)
            own->size = 0;
        groups[own->parent].large_parts += own->size >= min_cluster_size;
    }

    for (uint32_t i = root; i-- > 0;) {
        group *own = &groups[i];
        const group *whole = &groups[own->parent];
        const bool large = own->size >= min_cluster_size,
                   goes_on = large && whole->large_parts == 1;
        if (!large || goes_on)
            own->cluster = whole->cluster;
        if (!large)
            own->density = whole->density;

        if (own->size > 0 && whole->size >= min_cluster_size && !goes_on) {
            group *left = &groups[whole->cluster];
            left->mass += own->size * whole->density;
            left->peak = sskin_larger(left->peak, whole->density);
        }
    }
}

/* A cluster as stable as the best of its descendants is selected, unless an ancestor is. That of
 * all the points never is. */
static void select_clusters(group *groups, uint32_t root) {
    for (uint32_t i = 0; i < root; i++) {
        group *own = &groups[i];
        if (own->cluster != i)
            continue;

        const double stability = own->mass - own->size * groups[own->parent].density;
        if (stability >= own->children || own->children == 0)
            own->chosen = (int)i;
        groups[groups[own->parent].cluster].children += fmax(stability, own->children);
    }

    for (uint32_t i = root; i-- > 0;)
        if (groups[groups[i].parent].chosen != NONE)
            groups[i].chosen = groups[groups[i].parent].chosen;
}

static void label_points(group *groups, size_t points, int *labels, double *probabilities) {
    int next_label = 0;

    for (size_t i = 0; i < points; i++) {
        int label = NONE;
        double probability = 0;

        if (groups[i].chosen != NONE) {
            group *home = &groups[groups[i].chosen];
            if (home->label == NONE)
                home->label = next_label++;
            label = home->label;
            probability = groups[i].density >= home->peak ? 1 : groups[i].density / home->peak;
        }

        if (labels != NULL)
            labels[i] = label;
        if (probabilities != NULL)
            probabilities[i] = probability;
    }
}

sskin_status sskin_hdbscan_points(const sskin_points *points, size_t min_cluster_size,
                                  size_t min_samples, int *labels, double *probabilities,
                                  double *core_distances, double *tree_weights) {
    const size_t count = points->count;
    SSKIN_RELEASED_BY(sskin_balls_release) sskin_balls balls = {0};
    SSKIN_TRY(sskin_balls_build(points, &balls));

    const double resolution = ldexp(points->resolution, balls.exponent);
    SSKIN_TEMPORARY(double, core, count);
    SSKIN_TEMPORARY(sskin_edge, edges, count - 1);
    SSKIN_TRY(sskin_spanning_tree(&balls, min_samples, resolution * resolution, core, edges));

    /* Back to the caller's rows and units. */
    for (size_t i = 0; core_distances != NULL && i < count; i++)
        core_distances[balls.row[i]] = ldexp(sqrt(core[i]), -balls.exponent);
    for (size_t i = 0; i + 1 < count; i++) {
        edges[i] = (sskin_edge){ldexp(sqrt(edges[i].weight), -balls.exponent),
                                balls.row[edges[i].from], balls.row[edges[i].to]};
        if (tree_weights != NULL)
            tree_weights[i] = edges[i].weight;
    }

    const uint32_t root = 2 * (uint32_t)count - 2;
    SSKIN_TEMPORARY(group, groups, root + 1);
    SSKIN_TRY(join_groups(edges, (uint32_t)count, groups));
    condense(groups, root, min_cluster_size);
    select_clusters(groups, root);
    label_points(groups, count, labels, probabilities);
    return SSKIN_OK;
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
