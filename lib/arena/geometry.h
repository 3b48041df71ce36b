/* Plane vectors, and the rounded rectangles that links and walls are made of. */
#ifndef SSKIN_ARENA_GEOMETRY_H
#define SSKIN_ARENA_GEOMETRY_H

#include "core/cpu.h"

#include <tgmath.h>

typedef struct {
    double x, y;
} vec2;

static inline vec2 vec_add(vec2 a, vec2 b) {
    return (vec2){a.x + b.x, a.y + b.y};
}

static inline vec2 vec_sub(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline vec2 vec_scale(vec2 a, double factor) {
    return (vec2){a.x * factor, a.y * factor};
}

/* Turned by 90 degrees, anticlockwise. */
static inline vec2 vec_perp(vec2 a) {
    return (vec2){-a.y, a.x};
}

static inline double vec_dot(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec_cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vec_length(vec2 a) {
    return sqrt(vec_dot(a, a));
}

/* (cos, sin) to about 1e-15, with no branch or call, so that a loop over it becomes vector code. */
SSKIN_INLINE vec2 vec_from_angle(double angle) {
    /* Adding 1.5 * 2^52 leaves no bits for a fraction, and so rounds to whole turns. */
    const double turns = (angle * (0.5 / M_PI) + 0x1.8p52) - 0x1.8p52;
    const double x = (angle - turns * (2 * M_PI)) / 4;

    /* Taylor's series, for a quarter of the angle. Terms go in pairs to shorten the chain. */
    const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    const double c = (1 - x2 * (1.0 / 2)) + x4 * (1.0 / 24 - x2 * (1.0 / 720)) +
                     x8 * ((1.0 / 40320 - x2 * (1.0 / 3628800)) +
                           x4 * (1.0 / 479001600 - x2 * (1.0 / 87178291200)));
    const double s = x * ((1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040)) +
                          x8 * ((1.0 / 362880 - x2 * (1.0 / 39916800)) +
                                x4 * (1.0 / 6227020800 - x2 * (1.0 / 1307674368000))));

    const vec2 half = {1 - 2 * s * s, 2 * s * c};
    return (vec2){1 - 2 * half.y * half.y, 2 * half.x * half.y};
}

/* `a` turned by the angle of the unit vector `turn`. */
static inline vec2 vec_turn(vec2 a, vec2 turn) {
    return vec_add(vec_scale(a, turn.x), vec_scale(vec_perp(a), turn.y));
}

/* Unlike fmax and fmin, these compile to one instruction. A NaN in `b` comes through. */
static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return smaller(high, larger(low, value));
}

/* The points within `radius` of a rectangle, its core. An arm's or a wall's core has no width. */
typedef struct {
    vec2 centre;
    vec2 axis; /* unit, along the length */
    double half_length, half_width, radius;
} sskin_box;

/* Corner 0 to 3 of the core, in the box's own frame: along its axis, and to the left of it. Corners
 * 0 and 1 are at the end that the axis points to. */
static inline vec2 box_corner_offset(const sskin_box *box, int corner) {
    static const vec2 signs[4] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    return (vec2){signs[corner].x * box->half_length, signs[corner].y * box->half_width};
}

static inline vec2 box_corner(const sskin_box *box, int corner) {
    return vec_add(box->centre, vec_turn(box_corner_offset(box, corner), box->axis));
}

/* A point in the box's own frame. */
static inline vec2 box_local(const sskin_box *box, vec2 point) {
    const vec2 offset = vec_sub(point, box->centre);
    return (vec2){vec_dot(box->axis, offset), vec_cross(box->axis, offset)};
}

/* From the nearest point of the core to `point`, in the box's own frame. */
static inline vec2 box_beyond(const sskin_box *box, vec2 point) {
    const vec2 local = box_local(box, point);
    return (vec2){local.x - clamp(local.x, -box->half_length, box->half_length),
                  local.y - clamp(local.y, -box->half_width, box->half_width)};
}

/* The distance between two boxes, or minus the depth of their overlap. */
double sskin_box_gap(const sskin_box *a, const sskin_box *b);

/* The distance from `point` to the box's furthest point. */
double sskin_box_furthest(const sskin_box *box, vec2 point);

/* The box of that radius around the line between two points. */
sskin_box sskin_box_between(vec2 from, vec2 to, double radius);

#endif
