/* HDBSCAN (Campello, Moulavi and Sander, 2013), and its parts.
 *
 * The points are sorted into panels of near neighbours, each inside a ball. A search skips the
 * balls that the triangle inequality rules out. That depends on how many dimensions the points
 * fill, not on how many they have; where it rules out nothing, all pairs are compared in vector
 * code. Every distance is computed from differences, so that an offset costs no accuracy, and stays
 * squared. */
#ifndef SSKIN_SEGMENT_HDBSCAN_H
#define SSKIN_SEGMENT_HDBSCAN_H

#include "segment/series.h"

enum { SSKIN_MAX_POINTS = 500000 };

typedef struct {
    const double *values; /* rows, within SSKIN_MAX_VALUE */
    size_t count, dimensions;
    bool rank_one;     /* a row is (s, u, v) and stands for the matrix s u v' */
    double resolution; /* no core distance is taken as less than this */
} sskin_points;

/* As sskin_hdbscan, for arguments that have been checked. */
sskin_status sskin_hdbscan_points(const sskin_points *points, size_t min_cluster_size,
                                  size_t min_samples, int *labels, double *probabilities,
                                  double *core_distances, double *tree_weights);

/* Rearranges finite values so that values[k] is in its sorted place, with none larger
 * before it. Returns that value. */
double sskin_select(double *values, size_t count, size_t k);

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

/* fmax without its care for NaN, which keeps it from being vectorised. */
static inline double sskin_larger(double a, double b) {
    return a > b ? a : b;
}

/* Gives the squared distance to each point of a panel from a query, which is a slot of `from`.
 * Returns a bit for each that is below `limit`, or with `radii` below (limit + its radius)^2. */
uint32_t sskin_measure_panel(const sskin_panels *points, size_t panel, const sskin_panels *from,
                             size_t query, double limit, const double *radii,
                             double distance[SSKIN_LANES]);

typedef struct {
    sskin_panels points; /* those given, times 2^exponent */
    int exponent;
    uint32_t *row; /* by slot: the caller's number for the point */

    sskin_panels centres; /* slot i has the most central point of panel i */
    double *radius;       /* by panel */
} sskin_balls;

/* Release the balls even after a failure. */
sskin_status sskin_balls_build(const sskin_points *given, sskin_balls *balls);
void sskin_balls_release(sskin_balls *balls);

/* A search from all the points of one panel at once, so that each other is fetched once for all. */
typedef struct sskin_search sskin_search;
struct sskin_search {
    const sskin_balls *balls;
    size_t panel;

    /* By lane: points matter only at a squared distance below this. It may fall as they are met. */
    double limit[SSKIN_LANES];

    /* False if no point of another panel can matter. May be NULL. */
    bool (*may_matter)(const sskin_search *search, size_t other);

    /* Meets the points of another panel, or of the same, for each lane that has a bit. */
    void (*meet)(sskin_search *search, uint32_t lanes, size_t other);
};

sskin_status sskin_search_run(sskin_search *search, double done);

/* An edge between two slots, and its squared mutual reachability. */
typedef struct {
    double weight;
    uint32_t from, to;
} sskin_edge;

/* The minimum spanning tree, lightest edge first, and by slot the squared core distance, which is
 * at least `least`. Needs 1 <= min_samples < count, and memory in proportion to the points. */
sskin_status sskin_spanning_tree(const sskin_balls *balls, size_t min_samples, double least,
                                 double *core, sskin_edge *edges);

/* The root of an item in a disjoint-set forest. */
static inline uint32_t sskin_find_root(uint32_t *parent, uint32_t item) {
    while (parent[item] != item) {
        parent[item] = parent[parent[item]];
        item = parent[item];
    }
    return item;
}

#endif
