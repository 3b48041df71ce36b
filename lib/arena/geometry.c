/* Distances between rounded rectangles. */
#include "arena/geometry.h"

/* The gap between the cores along either axis of `a`, whichever is wider. */
static double gap_along_axes(const sskin_box *a, const sskin_box *b) {
    const vec2 apart = box_local(a, b->centre);
    const double c = fabs(vec_dot(a->axis, b->axis)), s = fabs(vec_cross(a->axis, b->axis));

    return larger(fabs(apart.x) - a->half_length - c * b->half_length - s * b->half_width,
                  fabs(apart.y) - a->half_width - s * b->half_length - c * b->half_width);
}

/* Cores overlap unless one of their axes parts them, and then by the least of those depths. Cores
 * that are apart are nearest at a corner of one. */
double sskin_box_gap(const sskin_box *a, const sskin_box *b) {
    const double radii = a->radius + b->radius;
    const double parted = larger(gap_along_axes(a, b), gap_along_axes(b, a));
    if (parted < 0)
        return parted - radii;

    double nearest = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const vec2 from_a = box_beyond(a, box_corner(b, corner));
        const vec2 from_b = box_beyond(b, box_corner(a, corner));
        nearest = smaller(nearest, smaller(vec_dot(from_a, from_a), vec_dot(from_b, from_b)));
    }
    return sqrt(nearest) - radii;
}

double sskin_box_furthest(const sskin_box *box, vec2 point) {
    const vec2 local = box_local(box, point);
    const vec2 to_corner = {fabs(local.x) + box->half_length, fabs(local.y) + box->half_width};
    return vec_length(to_corner) + box->radius;
}

sskin_box sskin_box_between(vec2 from, vec2 to, double radius) {
    const vec2 along = vec_sub(to, from);
    return (sskin_box){.centre = vec_add(from, vec_scale(along, 0.5)),
                       .axis = vec_from_angle(atan2(along.y, along.x)),
                       .half_length = vec_length(along) / 2,
                       .radius = radius};
}
