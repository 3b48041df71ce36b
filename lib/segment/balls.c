/* Sorting the points into balls, and searching through them. */
#include "segment/hdbscan.h"

enum { LANES = SSKIN_LANES, CACHE_LINE = 64 };

/* So many points show well enough in which direction a part is longest. */
enum { PROBES = 32 };

/* Far more than the rounding of a distance, so that no point is ruled out by rounding. */
static const double SAFETY = 1 + 1e-6;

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

typedef struct {
    const sskin_points *given;
    uint32_t *row;
    double *axis;
    double *key, *spare; /* by slot: how far along the axis the point lies */
} sorter;

static const double *point_at(const sorter *s, size_t slot) {
    return s->given->values + s->row[slot] * s->given->dimensions;
}

/* Of some probes among the slots, the one that is furthest from a point. */
static const double *furthest(const sorter *s, size_t first, size_t end, const double *from) {
    const double *found = from;
    double most = 0;

    for (size_t slot = first; slot < end; slot += (end - first) / PROBES) {
        const double *probe = point_at(s, slot);
        double squares = 0;
        for (size_t d = 0; d < s->given->dimensions; d++)
            squares += (probe[d] - from[d]) * (probe[d] - from[d]);

        if (squares > most) {
            most = squares;
            found = probe;
        }
    }
    return found;
}

/* Moves the points whose key is below `bound` to the front, and returns where they end. */
static size_t partition(const sorter *s, size_t first, size_t end, double bound) {
    size_t below = first;
    for (size_t i = first; i < end; i++) {
        const uint32_t row = s->row[i];
        const double key = s->key[i];
        s->row[i] = s->row[below];
        s->key[i] = s->key[below];
        s->row[below] = row;
        s->key[below] = key;
        below += key < bound;
    }
    return below;
}

/* Cuts the slots in two at `middle`, across the line between two far points (Moore, 2000). */
static void split(const sorter *s, size_t first, size_t middle, size_t end) {
    const size_t dimensions = s->given->dimensions;
    const double *one = furthest(s, first, end, point_at(s, first));
    const double *other = furthest(s, first, end, one);
    for (size_t d = 0; d < dimensions; d++)
        s->axis[d] = other[d] - one[d];

    for (size_t i = first; i < end; i++)
        s->key[i] = s->spare[i] = sskin_quick_dot(point_at(s, i), s->axis, dimensions);
    const double pivot = sskin_select(s->spare + first, end - first, middle - first);

    const size_t below = partition(s, first, end, pivot);
    if (below < middle) /* ties straddle the middle */
        partition(s, below, end, nextafter(pivot, INFINITY));
}

static size_t power_of_two_from(size_t least) {
    size_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* Halves the slots again and again, so that panels whose numbers start alike are near. */
static sskin_status sort_points(const sorter *s) {
    const size_t count = s->given->count;
    for (size_t slot = 0; slot < count; slot++)
        s->row[slot] = (uint32_t)slot;

    for (size_t half = power_of_two_from(count) / 2; half >= LANES; half /= 2)
        for (size_t first = 0; first + half < count; first += 2 * half) {
            SSKIN_TRY(sskin_progress(0));
            split(s, first, first + half, first + 2 * half < count ? first + 2 * half : count);
        }
    return SSKIN_OK;
}

/* The centre is the point from which the furthest of the others is nearest. */
static void enclose(sskin_balls *b, size_t panel) {
    const size_t size = sskin_panel_size(&b->points, panel), first = panel * LANES;
    double distance[LANES], reach[LANES] = {0};

    for (size_t i = 0; i < size; i++) {
        sskin_measure_panel(&b->points, panel, &b->points, first + i, 0, NULL, distance);
        for (size_t lane = 0; lane < LANES; lane++)
            reach[lane] = sskin_larger(reach[lane], distance[lane]);
    }

    size_t centre = 0;
    for (size_t lane = 1; lane < size; lane++)
        if (reach[lane] < reach[centre])
            centre = lane;

    b->radius[panel] = SAFETY * sqrt(reach[centre]);
    for (size_t d = 0; d < b->points.dimensions; d++)
        *sskin_coordinate(&b->centres, panel, d) = *sskin_coordinate(&b->points, first + centre, d);
}

/* The values are NULL if there is no memory. */
static sskin_panels empty_panels(const sskin_points *given, size_t count) {
    const size_t size = given->dimensions * LANES, all = sskin_panel_count(count) * size;
    double *values = aligned_alloc(CACHE_LINE, all * sizeof *values);

    for (size_t i = all - size; values != NULL && i < all; i++)
        values[i] = INFINITY;
    return (sskin_panels){count, given->dimensions, given->rank_one, values};
}

sskin_status sskin_balls_build(const sskin_points *given, sskin_balls *balls) {
    const size_t count = given->count, panels = sskin_panel_count(count);
    *balls = (sskin_balls){.points = empty_panels(given, count),
                           .exponent = headroom(given),
                           .row = calloc(count, sizeof *balls->row),
                           .centres = empty_panels(given, panels),
                           .radius = calloc(panels + LANES, sizeof *balls->radius)};
    if (!balls->points.values || !balls->row || !balls->centres.values || !balls->radius)
        return SSKIN_OUT_OF_MEMORY();

    SSKIN_TEMPORARY(double, room, 2 * count + given->dimensions);
    const sorter s = {given, balls->row, room + 2 * count, room, room + count};
    SSKIN_TRY(sort_points(&s));

    for (size_t slot = 0; slot < count; slot++) {
        SSKIN_TRY(sskin_row_progress(slot, count, given->dimensions));
        for (size_t d = 0; d < given->dimensions; d++)
            *sskin_coordinate(&balls->points, slot, d) =
                ldexp(point_at(&s, slot)[d], balls->exponent);

        if (slot % LANES == LANES - 1 || slot + 1 == count)
            enclose(balls, slot / LANES);
    }
    return SSKIN_OK;
}

void sskin_balls_release(sskin_balls *balls) {
    free(balls->points.values);
    free(balls->row);
    free(balls->centres.values);
    free(balls->radius);
}

/* Gives each lane's limit as a distance, and returns the largest. */
static double find_ranges(const sskin_search *search, double range[LANES]) {
    double longest = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        range[lane] = SAFETY * sqrt(search->limit[lane]);
    for (size_t lane = 0; lane < LANES; lane++)
        longest = sskin_larger(longest, range[lane]);
    return longest;
}

/* The centres lie in panels too, and are tried a group at a time. Counting through the exclusive or
 * with the search's own number goes from the nearest parts of the sorting to the furthest. */
sskin_status sskin_search_run(sskin_search *search, double done) {
    const sskin_balls *b = search->balls;
    const size_t own = search->panel, groups = sskin_panel_count(b->centres.count);
    const size_t turns = power_of_two_from(groups);
    double range[LANES], distance[LANES], longest = find_ranges(search, range);
    SSKIN_TRY(sskin_progress(done));

    for (size_t turn = 0; turn < turns && longest > 0; turn++) {
        const size_t group = own / LANES ^ turn;
        if (group >= groups)
            continue;
        const uint32_t near =
            sskin_measure_panel(&b->centres, group, &b->centres, own, b->radius[own] + longest,
                                b->radius + group * LANES, distance);

        for (size_t i = 0; near != 0 && i < LANES; i++) {
            const size_t lane = own % LANES ^ i, other = group * LANES + lane;
            if (!(near >> lane & 1) || (search->may_matter && !search->may_matter(search, other)))
                continue;

            const uint32_t lanes = sskin_measure_panel(&b->points, own, &b->centres, other,
                                                       b->radius[other], range, distance);
            if (lanes == 0)
                continue;

            SSKIN_TRY(sskin_progress(done));
            search->meet(search, lanes, other);
            longest = find_ranges(search, range);
        }
    }
    return SSKIN_OK;
}
