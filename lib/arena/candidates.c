/* Which corners are worth testing against which parts. Two lists are made now and then, and each
 * looks a skin further than it must, so that it lasts until something has crossed half of that.
 * The first pairs whole robots. The second comes from a rough test of a robot's eight corners at
 * once. Neither alters the contacts that are found, nor their order. */
#include "arena/world.h"

#include "core/error.h"

/* Four of the body, and then the tip and the pivot of each arm. */
enum { CORNERS = 8 };
static const uint8_t link_of[CORNERS] = {0, 0, 0, 0, 1, 1, 2, 2};
static const uint8_t corner_of[CORNERS] = {0, 1, 2, 3, 0, 2, 0, 2};
static const uint32_t bit_of[CORNERS] = {1, 2, 4, 8, 16, 32, 64, 128};

/* The skins, in spans and in margins. A thicker one makes a longer list, which lasts longer. */
#define PAIR_SKIN 0.25
#define CORNER_SKIN 6.0

/* The rough test allows for this relative error, which is far over its rounding. */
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
} pair;

sskin_status sskin_candidates_init(sskin_world *world) {
    SSKIN_ALLOCATE(world->outlines, world->robot_count);
    SSKIN_ALLOCATE(world->anchors, world_body_count(world));
    world->anchors[0].x = INFINITY; /* so that the first step lists the pairs */
    return SSKIN_OK;
}

/* The gap within which a corner is listed, m. */
static double listed_gap(const sskin_world *world) {
    return (1 + CORNER_SKIN) * world->margin + ROUGHNESS * world->span;
}

static void pair_if_near(sskin_world *world, size_t first, size_t second, vec2 apart,
                         double reach) {
    sskin_pile *pairs = &world->pairs;
    const double listed = reach + listed_gap(world) + PAIR_SKIN * world->span;
    if (vec_dot(apart, apart) < listed * listed &&
        world_reserve(world, pairs, pairs->count + 1, sizeof(pair)))
        ((pair *)pairs->items)[pairs->count++] = (pair){(uint32_t)first, (uint32_t)second};
}

static void list_pairs(sskin_world *world) {
    const size_t robots = world->robot_count;
    for (size_t i = 0; i < world_body_count(world); i++)
        world->anchors[i] = world_centre(world, i);

    world->pairs.count = 0;
    for (size_t i = 0; i < world_body_count(world); i++) {
        const vec2 centre = world->anchors[i];
        for (size_t j = i + 1; j < robots; j++)
            pair_if_near(world, i, j, vec_sub(world->anchors[j], centre), 2 * world->span);

        const double span = i < robots ? world->span : arena_outer_radius(world->value);
        for (size_t j = 0; j < world->wall_count; j++) {
            const sskin_box *wall = &world->walls[j];
            pair_if_near(world, i, robots + j, box_beyond(wall, centre), span + wall->radius);
        }
    }
}

static bool pairs_are_stale(const sskin_world *world) {
    const double allowed = PAIR_SKIN * world->span / 2;
    for (size_t i = 0; i < world_body_count(world); i++) {
        const vec2 moved = vec_sub(world_centre(world, i), world->anchors[i]);
        if (vec_dot(moved, moved) > allowed * allowed)
            return true;
    }
    return false;
}

/* The pair is the high part of a key. The low byte tells its contacts apart. */
SSKIN_INLINE uint64_t pair_key(size_t first, size_t second) {
    return (uint64_t)first << 32 | (uint64_t)second << 8;
}

SSKIN_INLINE sskin_piece link_piece(const sskin_world *world, size_t mover, size_t link) {
    return (sskin_piece){&world->shapes[mover].links[link], (uint32_t)mover, (uint32_t)link};
}

SSKIN_INLINE void add_candidate(sskin_world *world, uint64_t key, sskin_test test, sskin_piece flat,
                                sskin_piece sharp, int corner) {
    sskin_pile *list = &world->candidates;
    if (world_reserve(world, list, list->count + 1, sizeof(sskin_candidate)))
        ((sskin_candidate *)list->items)[list->count++] =
            (sskin_candidate){key, flat, sharp, box_corner_offset(sharp.box, corner), test};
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

SSKIN_INLINE void list_for_robots(sskin_world *world, size_t a, size_t b) {
    const vec2 apart = vec_sub(world_centre(world, b), world_centre(world, a));
    const float reach = (float)(world->value[ARENA_ARM_THICKNESS] + listed_gap(world));

    /* The low word is for the corners of b, and the high word for those of a. */
    const sskin_outline *outlines = world->outlines;
    const uint64_t of_b = corners_near(&outlines[a], &outlines[b], apart, reach);
    const uint64_t of_a = corners_near(&outlines[b], &outlines[a], vec_scale(apart, -1), reach);

    for (uint64_t bits = of_b | of_a << 32; bits != 0; bits &= bits - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(bits), k = bit % CORNERS;
        const size_t flat = bit < 32 ? a : b, sharp = a + b - flat;
        add_candidate(world, pair_key(a, b) + bit, flat == a ? TEST_CORE : TEST_SIDES,
                      link_piece(world, flat, bit % 32 / CORNERS),
                      link_piece(world, sharp, link_of[k]), corner_of[k]);
    }
}

static void add_if_near(sskin_world *world, uint64_t key, sskin_test test, sskin_piece flat,
                        sskin_piece sharp, int corner) {
    const vec2 beyond = box_beyond(flat.box, box_corner(sharp.box, corner));
    const double reach = flat.box->radius + sharp.box->radius + listed_gap(world);
    if (vec_dot(beyond, beyond) < reach * reach)
        add_candidate(world, key, test, flat, sharp, corner);
}

/* A wall may be too long for single precision, so it gets no rough test. */
static void list_for_wall(sskin_world *world, size_t mover, size_t number) {
    const sskin_piece wall = {&world->walls[number - world->robot_count],
                              (uint32_t)world_ground(world), LINK_BODY};
    uint64_t key = pair_key(mover, number);
    if (mover == world_ring(world)) {
        if (MOVER(world, mover, mobile) != 0)
            add_if_near(world, key, TEST_CORE, wall, link_piece(world, mover, LINK_BODY), 0);
        return;
    }

    for (int k = 0; k < CORNERS; k++)
        add_if_near(world, key++, TEST_CORE, wall, link_piece(world, mover, link_of[k]),
                    corner_of[k]);
    for (size_t link = 0; link < LINK_COUNT; link++) {
        add_if_near(world, key++, TEST_SIDES, link_piece(world, mover, link), wall, 0);
        add_if_near(world, key++, TEST_SIDES, link_piece(world, mover, link), wall, 2);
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

SSKIN_INLINE void list_for_ring(sskin_world *world, size_t robot) {
    const sskin_piece ring = link_piece(world, world_ring(world), LINK_BODY);
    const vec2 apart = vec_sub(world_centre(world, robot), ring.box->centre);
    const double room = world->room - world->value[ARENA_ARM_THICKNESS] / 2;
    const double safe = larger(room * (1 - ROUGHNESS) - listed_gap(world), 0);

    uint32_t bits = corners_beyond(&world->outlines[robot], apart, (float)safe);
    for (; bits != 0; bits &= bits - 1) {
        const unsigned k = (unsigned)__builtin_ctz(bits);
        const uint64_t key = pair_key(world_ground(world), robot) + k; /* after all the others */
        add_candidate(world, key, TEST_HOLLOW, ring, link_piece(world, robot, link_of[k]),
                      corner_of[k]);
    }
}

SSKIN_INLINE void list_candidates(sskin_world *world) {
    const double needed = world_margin_for(world, 2 * world->longest_stride) + 2 * world->travel;
    if (needed <= (1 + CORNER_SKIN) * world->margin)
        return;

    world->travel = 0;
    world->candidates.count = 0;

    if (pairs_are_stale(world))
        list_pairs(world);
    for (size_t i = 0; i < world->robot_count; i++)
        trace_outline(&world->shapes[i], &world->outlines[i]);

    const pair *pairs = world->pairs.items;
    for (size_t i = 0; i < world->pairs.count; i++) {
        if (pairs[i].second < world->robot_count)
            list_for_robots(world, pairs[i].first, pairs[i].second);
        else
            list_for_wall(world, pairs[i].first, pairs[i].second);
    }

    for (size_t i = 0; world->has_ring && i < world->robot_count; i++)
        list_for_ring(world, i);
}

WORLD_STAGE(sskin_world_list_candidates, list_candidates)
