/* The convex hull of the robots' centres, by quickhull (Eddy, 1977; Bykat, 1978). */
#include "analysis/input.h"

#include <float.h>

typedef struct {
    double x, y;
} point;

/* Twice the area of a triangle, positive if it runs anticlockwise. */
static double cross(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Twice the area of the hull to the left of the line from a to b, which are on it. The furthest
 * point there is on it too, and the rest lies beyond that triangle. It reorders the points. */
// NOLINTNEXTLINE(misc-no-recursion): the area that is left falls geometrically
static inline double area_beyond(point a, point b, point *points, size_t count) {
    point furthest = a;
    double triangle = 0;
    size_t beyond = 0;

    for (size_t i = 0; i < count; i++) {
        const point p = points[i];
        const double height = cross(a, b, p);
        if (height <= 0)
            continue;

        points[i] = points[beyond];
        points[beyond++] = p;
        if (height > triangle) {
            triangle = height;
            furthest = p;
        }
    }

    if (beyond <= 1)
        return triangle;
    return triangle + area_beyond(a, furthest, points, beyond) +
           area_beyond(furthest, b, points, beyond);
}

static double frame_area(const double *xy, size_t count, point *room) {
    const point first = {xy[0], xy[1]};
    point left = first, right = first;
    double extent = 0;

    for (size_t i = 0; i < count; i++) {
        if (sskin_is_lost(xy + 2 * i))
            return NAN;

        const point p = room[i] = (point){xy[2 * i], xy[2 * i + 1]};
        if (p.x < left.x)
            left = p;
        if (p.x > right.x)
            right = p;

        const double from_first = fabs(p.x - first.x) + fabs(p.y - first.y);
        extent = from_first > extent ? from_first : extent;
    }

    const double area =
        (area_beyond(left, right, room, count) + area_beyond(right, left, room, count)) / 2;

    /* Points on a line enclose this much once their coordinates are rounded. */
    const double rounding = 4 * DBL_EPSILON * (fabs(first.x) + fabs(first.y) + extent) * extent;
    return area > rounding ? area : 0;
}

sskin_status sskin_hull_area(const double *xy, size_t frames, size_t robots, double *area) {
    SSKIN_REQUIRE(area);
    SSKIN_TRY(sskin_check_shape(frames, robots));
    SSKIN_TRY(sskin_check_samples("xy", xy, frames, 2 * robots));

    SSKIN_TEMPORARY(point, room, robots);
    for (size_t frame = 0; frame < frames; frame++) {
        SSKIN_TRY(sskin_row_progress(frame, frames, robots));
        area[frame] = frame_area(xy + 2 * frame * robots, robots, room);
    }
    return SSKIN_OK;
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
