/* Contacts, in closed form. Every part is a rectangular core with a radius around it. Cores never
 * meet, so two parts are nearest at a corner of one, and each contact is a corner against a core.
 * The ring is a true circle, which a link can touch from inside only at a corner.
 *
 * A list of neighbours, made now and then, leaves out what is far apart. A rough test of a robot's
 * eight corners at once then picks those that are worth an exact one. Neither alters the result. */
#include "arena/world.h"

#include "core/error.h"

/* Four of the body, and then the tip and the pivot of each arm. */
enum { CORNERS = 8 };
static const uint8_t link_of[CORNERS] = {0, 0, 0, 0, 1, 1, 2, 2};
static const uint8_t corner_of[CORNERS] = {0, 1, 2, 3, 0, 2, 0, 2};
static const uint32_t bit_of[CORNERS] = {1, 2, 4, 8, 16, 32, 64, 128};

/* Neighbours are listed this many spans beyond their reach. More makes the list longer, and less
 * makes it go stale sooner. */
#define SKIN 0.25

/* The rough test looks this many spans further than it needs to, which is far over its rounding. */
#define ROUGHNESS 1e-5

/* A robot in single precision, from its own centre. */
struct sskin_outline {
    float x[CORNERS], y[CORNERS];
    struct {
        float x, y, axis_x, axis_y, half_length, half_width;
    } links[LINK_COUNT];
};

/* A robot or the ring, and a later robot or a wall. Walls are numbered on from the robots. */
typedef struct {
    uint32_t first, second;
} neighbours;

sskin_status sskin_collider_init(sskin_world *world) {
    world->outlines = calloc(world->robot_count, sizeof *world->outlines);
    world->anchors = calloc(world_body_count(world), sizeof *world->anchors);
    if (world->outlines == NULL || world->anchors == NULL)
        return SSKIN_OUT_OF_MEMORY();

    world->anchors[0].x = INFINITY; /* so the first step makes the list */
    return SSKIN_OK;
}

static void add_if_near(sskin_world *world, size_t first, size_t second, vec2 apart, double reach) {
    sskin_pile *list = &world->neighbours;
    const double listed = reach + world->margin + SKIN * world->span;
    if (vec_dot(apart, apart) < listed * listed &&
        world_reserve(world, list, list->count + 1, sizeof(neighbours)))
        ((neighbours *)list->items)[list->count++] =
            (neighbours){(uint32_t)first, (uint32_t)second};
}

static void list_neighbours(sskin_world *world) {
    const size_t robots = world->robot_count;
    for (size_t i = 0; i < world_body_count(world); i++)
        world->anchors[i] = world_centre(world, i);

    world->neighbours.count = 0;
    for (size_t i = 0; i < world_body_count(world); i++) {
        const vec2 centre = world->anchors[i];
        for (size_t j = i + 1; j < robots; j++)
            add_if_near(world, i, j, vec_sub(world->anchors[j], centre), 2 * world->span);

        const double span = i < robots ? world->span : arena_outer_radius(world->value);
        for (size_t j = 0; j < world->wall_count; j++) {
            const sskin_box *wall = &world->walls[j];
            add_if_near(world, i, robots + j, box_beyond(wall, centre), span + wall->radius);
        }
    }
}

/* Two that were not listed cannot touch until one has crossed half of the skin. */
SSKIN_INLINE bool list_is_stale(const sskin_world *world) {
    const double allowed = SKIN * world->span / 2;
    bool stale = false;
    for (size_t i = 0; i < world_body_count(world); i++) {
        const vec2 moved = vec_sub(world_centre(world, i), world->anchors[i]);
        stale |= vec_dot(moved, moved) > allowed * allowed;
    }
    return stale;
}

/* The search of one step. */
typedef struct {
    sskin_world *world;
    const sskin_contact *old, *old_end; /* those of the last step that are not yet passed */
} search;

/* The pair that is being looked at is the high part of a contact's key. */
SSKIN_INLINE uint64_t pair_key(size_t first, size_t second) {
    return (uint64_t)first << 32 | (uint64_t)second << 8;
}

SSKIN_INLINE void add_contact(search *s, sskin_contact contact) {
    sskin_world *world = s->world;
    if (!world_reserve(world, &world->contacts, world->contacts.count + 1, sizeof contact))
        return;

    while (s->old < s->old_end && s->old->key < contact.key)
        s->old++;
    if (s->old < s->old_end && s->old->key == contact.key) {
        contact.impulse[0] = s->old->impulse[0];
        contact.impulse[1] = s->old->impulse[1];
    }

    world->overlap = larger(world->overlap, -contact.gap);
    ((sskin_contact *)world->contacts.items)[world->contacts.count++] = contact;
}

/* One side of a contact. */
typedef struct {
    sskin_part_of part;
    const sskin_box *box;
} side;

SSKIN_INLINE side link_side(const sskin_world *world, size_t mover, size_t link) {
    return (side){{(uint32_t)mover, (uint32_t)link}, &world->shapes[mover].links[link]};
}

/* The exact test of a corner of `sharp` against the core of `flat`. Where two corners meet, each
 * would find the other, so only the test that is `first` does. */
SSKIN_INLINE void touch(search *s, uint64_t key, side flat, side sharp, int corner, bool first) {
    const vec2 place = box_corner(sharp.box, corner);
    const vec2 beyond = box_beyond(flat.box, place);
    const double radii = flat.box->radius + sharp.box->radius, reach = radii + s->world->margin;
    const double square = vec_dot(beyond, beyond);
    if (square >= reach * reach || (!first && beyond.x != 0 && beyond.y != 0))
        return;

    /* A corner inside a core has no normal; the step fails for its depth. */
    const double distance = sqrt(square), gap = distance - radii;
    const vec2 normal = vec_scale(vec_turn(beyond, flat.box->axis), 1 / larger(distance, 1e-300));
    const vec2 point = vec_sub(place, vec_scale(normal, sharp.box->radius + gap / 2));
    add_contact(s, (sskin_contact){key, {flat.part, sharp.part}, point, normal, gap});
}

SSKIN_INLINE void trace_outline(const sskin_robot *robot, sskin_outline *outline) {
#pragma GCC unroll 3
    for (int i = 0; i < LINK_COUNT; i++) {
        const sskin_box *link = &robot->links[i];
        const vec2 centre = vec_sub(link->centre, robot_centre(robot));
        outline->links[i].x = (float)centre.x;
        outline->links[i].y = (float)centre.y;
        outline->links[i].axis_x = (float)link->axis.x;
        outline->links[i].axis_y = (float)link->axis.y;
        outline->links[i].half_length = (float)link->half_length;
        outline->links[i].half_width = (float)link->half_width;
    }

    /* Each corner is so many half-lengths along each link, and half-widths across the body. */
    static const float along[LINK_COUNT][CORNERS] = {
        {1, 1, -1, -1}, {[4] = 1, [5] = -1}, {[6] = 1, [7] = -1}};
    static const float across[CORNERS] = {1, -1, 1, -1};
    const sskin_outline own = *outline;
    for (int k = 0; k < CORNERS; k++) {
        float x = -across[k] * own.links[0].half_width * own.links[0].axis_y;
        float y = across[k] * own.links[0].half_width * own.links[0].axis_x;
#pragma GCC unroll 3
        for (int i = 0; i < LINK_COUNT; i++) {
            const float length = along[i][k] * own.links[i].half_length;
            x += fabsf(along[i][k]) * own.links[i].x + length * own.links[i].axis_x;
            y += fabsf(along[i][k]) * own.links[i].y + length * own.links[i].axis_y;
        }
        outline->x[k] = x;
        outline->y[k] = y;
    }
}

SSKIN_INLINE float excess(float coordinate, float half) {
    const float over = fabsf(coordinate) - half;
    return over > 0 ? over : 0;
}

/* Bit CORNERS * i + k is set if corner k of `sharp` is within `reach` of link i of `flat`. */
SSKIN_INLINE uint32_t corners_near(const sskin_outline *flat, const sskin_outline *sharp,
                                   vec2 apart, float reach) {
    const float apart_x = (float)apart.x, apart_y = (float)apart.y;
    uint32_t bits = 0;

    for (int k = 0; k < CORNERS; k++) {
        const float corner_x = sharp->x[k] + apart_x, corner_y = sharp->y[k] + apart_y;
        uint32_t own = 0;
#pragma GCC unroll 3
        for (int i = 0; i < LINK_COUNT; i++) {
            const float x = corner_x - flat->links[i].x, y = corner_y - flat->links[i].y;
            const float c = flat->links[i].axis_x, s = flat->links[i].axis_y;
            const float along = excess(c * x + s * y, flat->links[i].half_length);
            float across = c * y - s * x;
            if (i == LINK_BODY)
                across = excess(across, flat->links[i].half_width);
            own |= -(uint32_t)(along * along + across * across < reach * reach) &
                   (bit_of[k] << CORNERS * i);
        }
        bits |= own;
    }
    return bits;
}

SSKIN_INLINE void collide_robots(search *s, size_t a, size_t b) {
    const sskin_world *world = s->world;
    const vec2 apart = vec_sub(world_centre(world, b), world_centre(world, a));
    const float reach =
        (float)(world->value[ARENA_ARM_THICKNESS] + world->margin + ROUGHNESS * world->span);

    /* The low word is for the corners of b, and the high word for those of a. */
    const sskin_outline *outlines = world->outlines;
    const uint64_t of_b = corners_near(&outlines[a], &outlines[b], apart, reach);
    const uint64_t of_a = corners_near(&outlines[b], &outlines[a], vec_scale(apart, -1), reach);

    for (uint64_t bits = of_b | of_a << 32; bits != 0; bits &= bits - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(bits), k = bit % CORNERS;
        const bool first = bit < 32;
        touch(s, pair_key(a, b) + bit, link_side(world, first ? a : b, bit % 32 / CORNERS),
              link_side(world, first ? b : a, link_of[k]), corner_of[k], first);
    }
}

static void collide_with_wall(search *s, size_t mover, size_t number) {
    const sskin_world *world = s->world;
    const side wall = {{(uint32_t)world_ground(world), LINK_BODY},
                       &world->walls[number - world->robot_count]};
    uint64_t key = pair_key(mover, number);
    if (mover == world_ring(world)) {
        touch(s, key, wall, link_side(world, mover, LINK_BODY), 0, true);
        return;
    }

    for (int k = 0; k < CORNERS; k++)
        touch(s, key++, wall, link_side(world, mover, link_of[k]), corner_of[k], true);
    for (size_t link = 0; link < LINK_COUNT; link++) {
        touch(s, key++, link_side(world, mover, link), wall, 0, false);
        touch(s, key++, link_side(world, mover, link), wall, 2, false);
    }
}

/* Bit k is set if corner k is beyond `radius` from a point that is `apart` behind the centre. */
SSKIN_INLINE uint32_t corners_beyond(const sskin_outline *outline, vec2 apart, float radius) {
    uint32_t bits = 0;
    for (int k = 0; k < CORNERS; k++) {
        const float x = outline->x[k] + (float)apart.x, y = outline->y[k] + (float)apart.y;
        bits |= -(uint32_t)(x * x + y * y > radius * radius) & bit_of[k];
    }
    return bits;
}

SSKIN_INLINE void collide_with_ring(search *s, size_t robot) {
    const sskin_world *world = s->world;
    const side ring = link_side(world, world_ring(world), LINK_BODY);
    const double radius = world->value[ARENA_ARM_THICKNESS] / 2;
    const double room = arena_room(world->value) - radius, near = larger(room - world->margin, 0);

    const vec2 apart = vec_sub(world_centre(world, robot), ring.box->centre);
    uint32_t bits = corners_beyond(&world->outlines[robot], apart, (float)(near * (1 - ROUGHNESS)));
    for (; bits != 0; bits &= bits - 1) {
        const unsigned k = (unsigned)__builtin_ctz(bits);
        const side sharp = link_side(world, robot, link_of[k]);
        const vec2 place = box_corner(sharp.box, corner_of[k]);
        const vec2 outward = vec_sub(place, ring.box->centre);
        const double distance = vec_length(outward);
        if (distance <= near)
            continue;

        const uint64_t key = pair_key(world_ground(world), robot) + k; /* after all the others */
        const vec2 normal = vec_scale(outward, 1 / distance);
        const vec2 point = vec_add(place, vec_scale(normal, radius));
        add_contact(s,
                    (sskin_contact){key, {sharp.part, ring.part}, point, normal, room - distance});
    }
}

SSKIN_INLINE void collide(sskin_world *world) {
    const sskin_pile retired = world->contacts;
    world->contacts = world->previous;
    world->contacts.count = 0;
    world->previous = retired;
    search s = {world, retired.items, retired.items};
    if (retired.count > 0)
        s.old_end += retired.count;

    if (list_is_stale(world))
        list_neighbours(world);
    for (size_t i = 0; i < world->robot_count; i++)
        trace_outline(&world->shapes[i], &world->outlines[i]);

    const neighbours *pairs = world->neighbours.items;
    for (size_t i = 0; i < world->neighbours.count; i++) {
        if (pairs[i].second < world->robot_count)
            collide_robots(&s, pairs[i].first, pairs[i].second);
        else
            collide_with_wall(&s, pairs[i].first, pairs[i].second);
    }

    for (size_t i = 0; world->has_ring && i < world->robot_count; i++)
        collide_with_ring(&s, i);
}

WORLD_STAGE(sskin_world_collide, collide)
