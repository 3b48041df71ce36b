/* Contacts and shadows against brute force, and the shortcuts against doing without them. */
#include "arena/simulation.h"
#include "arena/support.h"

enum { ROBOTS = 4, WALLS = 2, SAMPLES = 400, LINKS = LINK_COUNT * ROBOTS };

/* A core as its four corners in order, and its radius. It shares no code with the library. */
typedef struct {
    double x[4], y[4], radius;
} polygon;

static polygon rectangle(double x, double y, double angle, double back, double front, double side,
                         double radius) {
    const double along[4] = {back, front, front, back}, across[4] = {-side, -side, side, side};
    polygon made = {.radius = radius};
    for (int k = 0; k < 4; k++) {
        made.x[k] = x + along[k] * cos(angle) - across[k] * sin(angle);
        made.y[k] = y + along[k] * sin(angle) + across[k] * cos(angle);
    }
    return made;
}

static polygon link_polygon(const sskin_world *world, size_t robot, size_t link) {
    const double *value = world->value, radius = value[ARENA_ARM_THICKNESS] / 2;
    const double x = MOVER(world, robot, position[DOF_X]), y = MOVER(world, robot, position[DOF_Y]);
    const double heading = MOVER(world, robot, position[DOF_TURN]);
    const double half = value[ARENA_BODY_LENGTH] / 2 - radius, pivot = value[ARENA_PIVOT_OFFSET];
    if (link == LINK_BODY)
        return rectangle(x, y, heading, -half, half, value[ARENA_BODY_WIDTH] / 2 - radius, radius);

    const double end = heading + M_PI * (double)(link - LINK_ARM);
    return rectangle(x + pivot * cos(end), y + pivot * sin(end),
                     end + MOVER(world, robot, position[DOF_JOINT + link - LINK_ARM]), 0,
                     value[ARENA_ARM_REACH] - radius, 0, radius);
}

static polygon segment(const double *ends, double radius) {
    return (polygon){
        {ends[0], ends[2], ends[2], ends[0]}, {ends[1], ends[3], ends[3], ends[1]}, radius};
}

/* From a point to the core; 0 inside it. */
static double distance_to(const polygon *p, double x, double y) {
    double least = INFINITY;
    int on_the_left = 0;
    for (int k = 0; k < 4; k++) {
        const double ex = p->x[(k + 1) % 4] - p->x[k], ey = p->y[(k + 1) % 4] - p->y[k];
        const double dx = x - p->x[k], dy = y - p->y[k];
        const double t = clamp((dx * ex + dy * ey) / (ex * ex + ey * ey + 1e-300), 0, 1);
        least = smaller(least, (dx - t * ex) * (dx - t * ex) + (dy - t * ey) * (dy - t * ey));
        on_the_left += ex * dy - ey * dx > 1e-12;
    }
    return on_the_left == 4 ? 0 : sqrt(least);
}

/* The least distance to the core of `b` of many points along the edges of `a`. */
static double sampled_distance(const polygon *a, const polygon *b, int samples) {
    double least = INFINITY;
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < samples; i++) {
            const double t = (double)i / samples;
            least = smaller(least, distance_to(b, a->x[k] + t * (a->x[(k + 1) % 4] - a->x[k]),
                                               a->y[k] + t * (a->y[(k + 1) % 4] - a->y[k])));
        }
    return least;
}

static double between(sskin_random *random, double low, double high) {
    return low + (high - low) * sskin_random_uniform(random);
}

/* Robots of random sizes, thrown down near `origin` with no regard for each other. */
static sskin_simulation *scatter(sskin_random *random, double origin, double walls[WALLS][4]) {
    const double length = between(random, 0.03, 0.08);
    sskin_arena *arena = ARENA(
        {"robots", ROBOTS}, {"body_length", length}, {"step_rate", 1440}, {"servo_speed", 6},
        {"pivot_offset", between(random, 0.3, 0.5) * length}, {"clearance", 0.004},
        {"body_width", between(random, 0.012, 0.03)}, {"arm_reach", between(random, 0.03, 0.07)},
        {"arm_thickness", between(random, 0.002, 0.006)});
    for (int k = 0; k < 4 * WALLS; k++)
        walls[k / 4][k % 4] = origin + between(random, -0.1, 0.1);
    ASSERT_OK(sskin_arena_set_walls(arena, *walls, WALLS));

    sskin_simulation *simulation = NULL;
    ASSERT_OK(sskin_simulation_new_blank(arena, &simulation));
    sskin_arena_free(arena);

    sskin_world *world = &simulation->world;
    for (size_t i = 0; i <= ROBOTS; i++)
        for (int k = 0; k < DOF_COUNT; k++)
            MOVER(world, i, position[k]) =
                k < DOF_TURN ? origin + between(random, -0.05, 0.05) : between(random, -4, 4);
    sskin_world_pose(world);
    return simulation;
}

/* The least gap among the contacts of two pieces. Each must be midway between their surfaces. */
static double found_gap(const sskin_world *world, const sskin_box *const boxes[2],
                        const polygon *const shapes[2]) {
    double least = INFINITY;
    const sskin_contact *contacts = world->contacts.items;
    for (size_t i = 0; i < 2 * world->contacts.count; i++) {
        const sskin_contact *c = &contacts[i / 2];
        const size_t first = i % 2;
        if (c->pieces[0].box != boxes[first] || c->pieces[1].box != boxes[1 - first])
            continue;

        least = fmin(least, c->gap);
        ASSERT_NEAR(vec_length(c->normal), 1, 1e-9);
        for (size_t side = 0; side < 2; side++) {
            const polygon *shape = shapes[side == 0 ? first : 1 - first];
            const double depth = (shape->radius + c->gap / 2) * (side == 0 ? -1 : 1);
            const vec2 on_core = vec_add(c->point, vec_scale(c->normal, depth));
            ASSERT_NEAR(distance_to(shape, on_core.x, on_core.y), 0, 1e-9);
        }
    }
    return least;
}

/* Returns 1 if the pair touches. Cores that cross are past what a run allows. */
static int check_pair(const sskin_world *world, const sskin_box *a, const polygon *shape_a,
                      const sskin_box *b, const polygon *shape_b) {
    const double radii = shape_a->radius + shape_b->radius;
    const double rough =
        fmin(sampled_distance(shape_a, shape_b, 8), sampled_distance(shape_b, shape_a, 8));
    const int samples = rough < 0.02 ? SAMPLES : 8;
    const double distance = fmin(sampled_distance(shape_a, shape_b, samples),
                                 sampled_distance(shape_b, shape_a, samples));
    if (distance < 4e-4) { /* the samples are up to 0.7 mm apart */
        ck_assert_double_le(sskin_box_gap(a, b), distance - radii + 1e-9);
        return 0;
    }

    const double gap =
        found_gap(world, (const sskin_box *[]){a, b}, (const polygon *[]){shape_a, shape_b});
    ASSERT_NEAR(sskin_box_gap(a, b), distance - radii, 1e-9);
    if (distance - radii >= world->margin) {
        ck_assert(isinf(gap));
        return 0;
    }
    ASSERT_NEAR(gap, distance - radii, 1e-9);
    return 1;
}

/* Returns the number of corners that touch the ring. */
static int check_ring(const sskin_world *world, const polygon *links) {
    const double x = MOVER(world, ROBOTS, position[DOF_X]),
                 y = MOVER(world, ROBOTS, position[DOF_Y]);
    double expected = 0, found = 0;
    int count = 0;
    for (int i = 0; i < LINKS; i++)
        for (int k = 0; k < (i % LINK_COUNT == LINK_BODY ? 4 : 2); k++) {
            const double gap =
                0.092 - links[i].radius - hypot(links[i].x[k] - x, links[i].y[k] - y);
            count += gap < world->margin;
            expected += gap < world->margin ? gap : 0;
        }

    const sskin_contact *contacts = world->contacts.items;
    for (size_t i = 0; i < world->contacts.count; i++)
        found += contacts[i].pieces[0].mover == ROBOTS ? contacts[i].gap : 0;
    ASSERT_NEAR(found, expected, 1e-9);
    return count;
}

/* Near the origin, and at the far corner of the arena. */
START_TEST(contacts_are_those_of_brute_force) {
    sskin_random random = sskin_random_stream(1, (uint64_t)_i, SSKIN_STREAM_TESTS);
    int with_robots = 0, with_walls = 0, with_ring = 0;

    for (int scene = 0; scene < 150; scene++) {
        double walls[WALLS][4];
        sskin_simulation *simulation = scatter(&random, _i * 999.0, walls);
        sskin_world *world = &simulation->world;
        sskin_world_list_candidates(world);
        sskin_world_collide(world);

        polygon links[LINKS];
        for (size_t i = 0; i < LINKS; i++) {
            links[i] = link_polygon(world, i / LINK_COUNT, i % LINK_COUNT);
            const sskin_box *box = &world->shapes[i / LINK_COUNT].links[i % LINK_COUNT];
            for (size_t j = 0; j < i / LINK_COUNT * LINK_COUNT; j++)
                with_robots +=
                    check_pair(world, box, &links[i],
                               &world->shapes[j / LINK_COUNT].links[j % LINK_COUNT], &links[j]);
            for (size_t j = 0; j < WALLS; j++) {
                const polygon wall = segment(walls[j], world->value[ARENA_WALL_THICKNESS] / 2);
                with_walls += check_pair(world, box, &links[i], &world->walls[j], &wall);
            }
        }
        with_ring += check_ring(world, links);
        sskin_simulation_free(simulation);
    }
    ck_assert(with_robots > 100 && with_walls > 100 && with_ring > 100);
}
END_TEST

START_TEST(shadows_are_those_of_brute_force) {
    sskin_random random = sskin_random_stream(2, 0, SSKIN_STREAM_TESTS);
    int seen[2] = {0, 0};

    for (int scene = 0; scene < 400; scene++) {
        double walls[WALLS][4];
        sskin_simulation *simulation = scatter(&random, 0, walls);
        const sskin_world *world = &simulation->world;
        const double heading = MOVER(world, 0, position[DOF_TURN]), side = scene % 2 ? 1 : -1;
        const double face = heading + side * M_PI / 2, half = world->value[ARENA_BODY_WIDTH] / 2;
        const double way = face + between(&random, -1.4, 1.4), far = between(&random, 0.01, 0.2);

        double ends[4] = {MOVER(world, 0, position[DOF_X]) + half * cos(face),
                          MOVER(world, 0, position[DOF_Y]) + half * sin(face)};
        ends[2] = ends[0] + far * cos(way);
        ends[3] = ends[1] + far * sin(way);
        ASSERT_OK(sskin_simulation_set_light(simulation, &ends[2]));

        const polygon ray = segment(ends, 0);
        double gap = INFINITY;
        for (size_t i = LINK_COUNT; i < LINKS; i++) {
            const polygon link = link_polygon(world, i / LINK_COUNT, i % LINK_COUNT);
            gap = fmin(gap, sampled_distance(&ray, &link, SAMPLES) - link.radius);
        }
        if (gap < 0 || gap > 1e-4) { /* between, the samples cannot tell */
            ck_assert_int_eq(sskin_light_sense(simulation, 0, side) > 0, gap > 0);
            seen[gap > 0]++;
        }
        sskin_simulation_free(simulation);
    }
    ck_assert(seen[0] > 50 && seen[1] > 50);
}
END_TEST

START_TEST(the_sine_is_that_of_libm) {
    for (int i = -20000; i <= 20000; i++) {
        const double angle = i * 1e-3;
        ASSERT_NEAR(vec_from_angle(angle).x, cos(angle), 1e-14);
        ASSERT_NEAR(vec_from_angle(angle).y, sin(angle), 1e-14);
    }
}
END_TEST

/* A light ring between walls, or a crowd that spreads against them. */
static sskin_simulation *busy_simulation(int crowd) {
    sskin_arena *arena = crowd ? ARENA({"robots", 19}, {"ring", 0}, {"start", SSKIN_START_GRID})
                               : ARENA({"ring_mass", 0.01}, {"light", 1});
    const double x = crowd ? 0.15 : 0.11;
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){x, -1, x, 1, -x, -1, -x, 0}, 2));
    return start_and_free(arena, 0);
}

static void assert_same_and_free(sskin_simulation *a, sskin_simulation *b) {
    for (size_t i = 0; i < a->world.group_count; i++)
        ck_assert_mem_eq(a->world.groups[i].position, b->world.groups[i].position,
                         sizeof a->world.groups->position);
    sskin_simulation_free(a);
    sskin_simulation_free(b);
}

START_TEST(lists_made_in_every_step_change_nothing) {
    sskin_simulation *usual = busy_simulation(_i), *fresh = busy_simulation(_i);
    ASSERT_OK(sskin_simulation_advance(usual, 10));
    for (int step = 0; step < 9600; step++) {
        fresh->world.travel = fresh->world.anchors[0].x = INFINITY;
        if (sskin_simulation_advance(fresh, 1.0 / 960) != SSKIN_OK)
            ck_abort();
    }
    assert_same_and_free(usual, fresh);
}
END_TEST

START_TEST(every_vector_path_gives_the_same_bits) {
    sskin_cpu_limit(SSKIN_PORTABLE);
    sskin_simulation *portable = busy_simulation(_i);
    sskin_cpu_limit(SSKIN_AVX512);
    sskin_simulation *wide = busy_simulation(_i);

    ASSERT_OK(sskin_simulation_advance(portable, 5));
    ASSERT_OK(sskin_simulation_advance(wide, 5));
    assert_same_and_free(portable, wide);
}
END_TEST

/* Subnormal numbers are very slow on some processors. */
START_TEST(robots_at_rest_do_not_underflow) {
    sskin_simulation *simulation = start_and_free(ARENA({"robots", 3}), (uint64_t)_i);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    ASSERT_OK(sskin_simulation_set_inactive(simulation, (const double[]){1, 1, 1}, 3));
    ASSERT_OK(sskin_simulation_advance(simulation, 60));

    const sskin_group *g = simulation->world.groups;
    for (int lane = 0; lane < LANES; lane++) {
        for (int k = 0; k < STATE_SIZE; k++)
            ck_assert(fpclassify(g->state[k][lane]) != FP_SUBNORMAL);
        for (int joint = 0; joint < 2; joint++)
            ck_assert(g->aim[joint][lane] == 0 &&
                      fpclassify(g->command[joint][lane]) != FP_SUBNORMAL);
    }
    sskin_simulation_free(simulation);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, contacts_are_those_of_brute_force, 0, 2);
    tcase_add_test(tests, shadows_are_those_of_brute_force);
    tcase_add_test(tests, the_sine_is_that_of_libm);
    tcase_add_loop_test(tests, lists_made_in_every_step_change_nothing, 0, 2);
    tcase_add_loop_test(tests, every_vector_path_gives_the_same_bits, 0, 2);
    tcase_add_loop_test(tests, robots_at_rest_do_not_underflow, 0, 3);
}
