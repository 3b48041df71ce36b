/* A frame of a take as filled polygons, so that every plotting tool shows the same picture. */
#include "arena/robot.h"
#include "take/take.h"

enum {
    FLOOR_COLOUR = 0xFFFFFF,
    WALL_COLOUR = 0x555555,
    RING_COLOUR = 0xA6A6A6,
    ACTIVE_COLOUR = 0x0072B2,
    INACTIVE_COLOUR = 0xD55E00,
    TRAIL_COLOUR = 0x000000,
    LIGHT_COLOUR = 0xE69F00,
};

/* Enough for a picture some hundreds of pixels wide. */
enum { CIRCLE_SIDES = 60, TRAIL_PIECES = 150, VIEW_FRAMES = 500, ROUNDS_INWARD = 8 };

typedef struct {
    const sskin_arena *arena;
    const sskin_take *take;
    const sskin_body *ring; /* or NULL */
    size_t frame;
    double low[2], high[2]; /* the corners of the view, m */

    sskin_columns *picture;
    size_t shapes;
} canvas;

static void add_corner(canvas *sheet, double x, double y, int colour) {
    SSKIN_ADD_ROW(sheet->picture, (double)sheet->shapes, x, y, colour);
}

/* A ring that is fixed need not have been tracked. */
static bool has_ring(const canvas *sheet) {
    const double *value = sheet->arena->value;
    return sheet->ring != NULL || (value[ARENA_RING] != 0 && value[ARENA_RING_FIXED] != 0);
}

static const double *ring_centre(const canvas *sheet, size_t frame) {
    return sheet->ring ? &sheet->ring->xy[2 * frame] : sskin_arena_ring_centre(sheet->arena);
}

/* A rectangle about the line between two points. A lost point draws nothing. */
static void add_bar(canvas *sheet, const double *from, const double *to, double width, int colour) {
    const double length = hypot(to[0] - from[0], to[1] - from[1]);
    if (!(length > 0))
        return;

    const double side_x = (from[1] - to[1]) / length * width / 2;
    const double side_y = (to[0] - from[0]) / length * width / 2;
    add_corner(sheet, from[0] + side_x, from[1] + side_y, colour);
    add_corner(sheet, from[0] - side_x, from[1] - side_y, colour);
    add_corner(sheet, to[0] - side_x, to[1] - side_y, colour);
    add_corner(sheet, to[0] + side_x, to[1] + side_y, colour);
    sheet->shapes++;
}

static void add_disc(canvas *sheet, const double *centre, double radius, int colour) {
    if (isnan(centre[0]))
        return;

    for (int i = 0; i < CIRCLE_SIDES; i++) {
        const double angle = 2 * M_PI * i / CIRCLE_SIDES;
        add_corner(sheet, centre[0] + radius * cos(angle), centre[1] + radius * sin(angle), colour);
    }
    sheet->shapes++;
}

/* A link, with square corners. */
static void add_link(canvas *sheet, const sskin_box *link, int colour) {
    const vec2 half = vec_scale(link->axis, link->half_length + link->radius);
    const vec2 from = vec_sub(link->centre, half), to = vec_add(link->centre, half);
    add_bar(sheet, (double[]){from.x, from.y}, (double[]){to.x, to.y},
            2 * (link->half_width + link->radius), colour);
}

/* A tracker's errors can put a robot's first so many links a little way into the ring, and it is
 * then moved back inside. False, with nothing moved, if it is further out than they explain. */
static bool keep_inside(const canvas *sheet, sskin_robot *robot, int links) {
    const double *value = sheet->arena->value, *ring = ring_centre(sheet, sheet->frame);
    for (int round = 0; has_ring(sheet) && round < ROUNDS_INWARD; round++) {
        const vec2 centre = {ring[0], ring[1]}, out = vec_sub(robot_centre(robot), centre);
        double beyond = 0;
        for (int link = 0; link < links; link++)
            beyond = fmax(beyond, sskin_box_furthest(&robot->links[link], centre) -
                                      value[ARENA_RING_RADIUS]);
        if (beyond == 0 || beyond > value[ARENA_BODY_WIDTH] / (links > 1 ? 2 : 1))
            return beyond == 0;

        const vec2 back = vec_scale(out, -beyond / fmax(vec_length(out), beyond));
        for (int link = 0; link < LINK_COUNT; link++)
            robot->links[link].centre = vec_add(robot->links[link].centre, back);
    }
    return true;
}

/* Without joint angles, an active robot shows no arms, and an inactive one is straight once that
 * fits. Without a heading, a robot is a disc. */
static void add_robot(canvas *sheet, const sskin_body *body) {
    const size_t frame = sheet->frame;
    const bool inactive = body->inactive != NULL && body->inactive[frame] == 1;
    const int colour = inactive ? INACTIVE_COLOUR : ACTIVE_COLOUR;

    sskin_robot robot;
    sskin_robot_init(&robot, sheet->arena->value);
    robot.position[DOF_TURN] = remainder(body->heading[frame], 2 * M_PI);
    for (size_t k = 0; k < 2; k++) {
        robot.position[DOF_X + k] = body->xy[2 * frame + k];
        robot.position[DOF_JOINT + k] = body->joints ? body->joints[2 * frame + k] : 0;
    }
    sskin_robot_pose(&robot, sheet->arena->value);

    sskin_box *middle = &robot.links[LINK_BODY];
    if (isnan(body->heading[frame])) {
        *middle =
            (sskin_box){middle->centre, {1, 0}, .radius = middle->half_width + middle->radius};
        keep_inside(sheet, &robot, 1);
        add_disc(sheet, (double[]){middle->centre.x, middle->centre.y}, middle->radius, colour);
        return;
    }

    const bool fits = (body->joints != NULL || inactive) && keep_inside(sheet, &robot, LINK_COUNT);
    if (!fits)
        keep_inside(sheet, &robot, 1);
    for (int link = 0; link < (fits || body->joints != NULL ? LINK_COUNT : 1); link++)
        add_link(sheet, &robot.links[link], colour);
}

static double view_size(const canvas *sheet) {
    return fmax(sheet->high[0] - sheet->low[0], sheet->high[1] - sheet->low[1]);
}

static void add_trail(canvas *sheet) {
    const size_t stride = sskin_take_frame_count(sheet->take) / TRAIL_PIECES + 1;
    const double *xy = sheet->ring->xy;
    for (size_t i = stride; i <= sheet->frame; i += stride)
        add_bar(sheet, &xy[2 * (i - stride)], &xy[2 * i], view_size(sheet) / 400, TRAIL_COLOUR);
}

/* A light that is out of sight is drawn where its direction from the middle leaves the view. */
static void add_light(canvas *sheet) {
    const double *value = sheet->arena->value;
    const double radius = view_size(sheet) / 50;
    double light[2] = {value[ARENA_LIGHT_X], value[ARENA_LIGHT_Y]}, middle[2], share = 1;

    for (int k = 0; k < 2; k++) {
        middle[k] = (sheet->low[k] + sheet->high[k]) / 2;
        share = fmin(share, (sheet->high[k] - radius - middle[k]) / fabs(light[k] - middle[k]));
    }
    for (int k = 0; k < 2; k++)
        light[k] = middle[k] + share * (light[k] - middle[k]);
    add_disc(sheet, light, radius, LIGHT_COLOUR);
}

static void add_all(canvas *sheet) {
    const double *value = sheet->arena->value;
    const double middle = (sheet->low[1] + sheet->high[1]) / 2;
    add_bar(sheet, (double[]){sheet->low[0], middle}, (double[]){sheet->high[0], middle},
            sheet->high[1] - sheet->low[1], FLOOR_COLOUR);

    if (has_ring(sheet)) {
        const double *centre = ring_centre(sheet, sheet->frame);
        add_disc(sheet, centre, value[ARENA_RING_RADIUS] + value[ARENA_RING_THICKNESS],
                 RING_COLOUR);
        add_disc(sheet, centre, value[ARENA_RING_RADIUS], FLOOR_COLOUR);
    }

    const sskin_list *walls = &sheet->arena->lists[ARENA_WALLS];
    for (size_t i = 0; i < walls->count; i++)
        add_bar(sheet, &walls->rows[4 * i], &walls->rows[4 * i + 2], value[ARENA_WALL_THICKNESS],
                WALL_COLOUR);

    for (size_t i = 0; i < sskin_take_body_count(sheet->take); i++)
        if (&sskin_take_bodies(sheet->take)[i] != sheet->ring)
            add_robot(sheet, &sskin_take_bodies(sheet->take)[i]);
    if (sheet->ring != NULL)
        add_trail(sheet);

    /* On a route, the points that the light leads to stand for it. */
    const sskin_list *route = &sheet->arena->lists[ARENA_ROUTE];
    for (size_t i = 0; i < route->count; i++)
        add_disc(sheet, &route->rows[2 * i], view_size(sheet) / 100, LIGHT_COLOUR);
    if (route->count == 0 && value[ARENA_LIGHT] != 0)
        add_light(sheet);
}

static void widen_view(canvas *sheet, const double *point, double border) {
    for (int k = 0; k < 2; k++) {
        sheet->low[k] = fmin(sheet->low[k], point[k] - border);
        sheet->high[k] = fmax(sheet->high[k], point[k] + border);
    }
}

/* The margins also cover what happens between the frames that are looked at. */
static void find_view(canvas *sheet) {
    const double *value = sheet->arena->value;
    const double ring = 1.2 * (value[ARENA_RING_RADIUS] + value[ARENA_RING_THICKNESS]);
    const double robot = 1.2 * (value[ARENA_BODY_LENGTH] / 2 + value[ARENA_ARM_REACH]);
    const sskin_take *take = sheet->take;

    for (size_t i = 0; i < sskin_take_frame_count(take);
         i += sskin_take_frame_count(take) / VIEW_FRAMES + 1) {
        if (has_ring(sheet))
            widen_view(sheet, ring_centre(sheet, i), ring);
        for (size_t body = 0; !has_ring(sheet) && body < sskin_take_body_count(take); body++)
            widen_view(sheet, &sskin_take_xy(take, body)[2 * i], robot);
    }

    /* Half as much again takes in the walls of a corridor. */
    const sskin_list *route = &sheet->arena->lists[ARENA_ROUTE];
    for (size_t i = 0; i < route->count; i++)
        widen_view(sheet, &route->rows[2 * i], 1.5 * ring);
    if (route->count > 0 && sheet->ring != NULL)
        widen_view(sheet, sheet->ring->xy, 1.5 * ring);
}

static size_t nearest_frame(const sskin_take *take, double time) {
    const size_t before = sskin_take_frame_before(take, time);
    const double *at = &sskin_take_time(take)[before];
    return before + (sskin_take_frame_count(take) > 1 && time - at[0] > at[1] - time);
}

sskin_status sskin_arena_draw(const sskin_arena *arena, const sskin_take *take, double time,
                              sskin_columns **picture) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(picture);
    if (!isfinite(time))
        return SSKIN_FAIL(SSKIN_INVALID, "time is %g; it must be finite", time);

    canvas sheet = {arena,
                    take,
                    sskin_take_body(take, "ring"),
                    nearest_frame(take, time),
                    {INFINITY, INFINITY},
                    {-INFINITY, -INFINITY}};
    find_view(&sheet);
    if (!(view_size(&sheet) > 0 && view_size(&sheet) < 1e6 * ARENA_EXTENT))
        return SSKIN_FAIL(SSKIN_INVALID, "the take has no positions that can be drawn");

    static const sskin_column_head heads[] = {
        {"shape", ""}, {"x", "m"}, {"y", "m"}, {"colour", ""}, {0}};
    sheet.picture = sskin_columns_start(heads);
    add_all(&sheet);
    return sskin_columns_finish(sheet.picture, SSKIN_OK, picture);
}
