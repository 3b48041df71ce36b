/* The convex hull of the robots' centres, by Andrew's monotone chain (1979). */
#include "analysis/input.h"

#include <float.h>

typedef struct {
    double x, y;
} point;

static int compare_points(const void *left, const void *right) {
    const point *a = left, *b = right;
    if (a->x != b->x)
        return (a->x > b->x) - (a->x < b->x);
    return (a->y > b->y) - (a->y < b->y);
}

/* Twice the area of a triangle, positive if it runs anticlockwise. */
static double cross(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Drops the points inside the quadrilateral of the leftmost, lowest, rightmost and highest, which
 * are most of a crowd (Akl and Toussaint, 1978). Returns the number that are left. */
static size_t drop_inner(point *points, size_t count) {
    point left = points[0], low = points[0], right = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        if (points[i].x < left.x)
            left = points[i];
        if (points[i].y < low.y)
            low = points[i];
        if (points[i].x > right.x)
            right = points[i];
        if (points[i].y > high.y)
            high = points[i];
    }

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const point p = points[i];
        const bool inner = cross(left, low, p) > 0 && cross(low, right, p) > 0 &&
                           cross(right, high, p) > 0 && cross(high, left, p) > 0;
        if (!inner)
            points[kept++] = p;
    }
    return kept;
}

typedef enum { UPPER = -1, LOWER = 1 } chain_side;

/* The area between one chain of the hull and the line that joins its ends. */
static double chain_area(const point *sorted, size_t count, chain_side side, point *chain) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        while (length >= 2 && side * cross(chain[length - 2], chain[length - 1], sorted[i]) <= 0)
            length--;
        chain[length++] = sorted[i];
    }

    double twice = 0;
    for (size_t i = 2; i < length; i++)
        twice += cross(chain[0], chain[i - 1], chain[i]);
    return side * twice / 2;
}

/* `room` holds 2 * count points. */
static double frame_area(const double *xy, size_t count, point *room) {
    enum { CROWD = 16 }; /* fewer points are sorted sooner than sifted */

    double reach = 0, extent = 0;
    for (size_t i = 0; i < count; i++) {
        if (sskin_is_lost(xy + 2 * i))
            return NAN;

        room[i] = (point){xy[2 * i], xy[2 * i + 1]};
        const double from_origin = fabs(room[i].x) + fabs(room[i].y);
        const double from_first = fabs(room[i].x - xy[0]) + fabs(room[i].y - xy[1]);
        if (from_origin > reach)
            reach = from_origin;
        if (from_first > extent)
            extent = from_first;
    }

    if (count >= CROWD)
        count = drop_inner(room, count);
    qsort(room, count, sizeof *room, compare_points);
    const double area =
        chain_area(room, count, LOWER, room + count) + chain_area(room, count, UPPER, room + count);

    /* Points on a line enclose this much once their coordinates are rounded. */
    const double rounding = 4 * DBL_EPSILON * reach * extent;
    return area > rounding ? area : 0;
}

sskin_status sskin_hull_area(const double *xy, size_t frames, size_t robots, double *area) {
    SSKIN_REQUIRE(area);
    SSKIN_TRY(sskin_check_shape(frames, robots));
    SSKIN_TRY(sskin_check_samples("xy", xy, frames, 2 * robots));

    point *room = malloc(2 * robots * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_status status = SSKIN_OK;
    for (size_t frame = 0; frame < frames && status == SSKIN_OK; frame++) {
        area[frame] = frame_area(xy + 2 * frame * robots, robots, room);
        status = sskin_row_progress(frame, frames, robots);
    }

    free(room);
    return status;
}

sskin_status sskin_area_fraction(const double *xy, size_t frames, size_t robots, double body_area,
                                 double *fraction) {
    SSKIN_REQUIRE(fraction);
    SSKIN_TRY(sskin_check_between("body_area", body_area, 1 / SSKIN_LARGEST, SSKIN_LARGEST));
    SSKIN_TRY(sskin_hull_area(xy, frames, robots, fraction));

    for (size_t frame = 0; frame < frames; frame++) {
        fraction[frame] = (double)robots * body_area / fraction[frame];
        if (!isfinite(fraction[frame]))
            fraction[frame] = NAN;
    }
    return SSKIN_OK;
}
