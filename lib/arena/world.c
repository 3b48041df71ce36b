/* The bodies of a trial, and one step of time. */
#include "arena/world.h"

#include "core/error.h"

/* The mean distance from the centre over a rectangle of half-sides a and b. */
static double mean_radius(double a, double b) {
    return (2 * hypot(a, b) + a * a / b * asinh(b / a) + b * b / a * asinh(a / b)) / 6;
}

/* The mean radius at which the floor resists a robot's turning. */
static double footprint_radius(const double *value) {
    const double a = value[ARENA_BODY_LENGTH] / 2, b = value[ARENA_BODY_WIDTH] / 2;
    const double corners = value[ARENA_CORNER_SUPPORT];
    return corners * hypot(a, b) + (1 - corners) * mean_radius(a, b);
}

static void init_robot(sskin_world *world, size_t robot) {
    const double *value = world->value;
    const double mass = value[ARENA_ROBOT_MASS], body_mass = mass - 2 * value[ARENA_ARM_MASS];
    const double length = value[ARENA_BODY_LENGTH], width = value[ARENA_BODY_WIDTH];

    MOVER(world, robot, mobile) = 1;
    MOVER(world, robot, mass) = (real)mass;
    MOVER(world, robot, arm_mass) = (real)value[ARENA_ARM_MASS];
    MOVER(world, robot, body_inertia) = (real)(body_mass * (length * length + width * width) / 12);
    MOVER(world, robot, stall) = (real)(value[ARENA_SERVO_TORQUE] * world->step);
    MOVER(world, robot, floor_arm) = (real)footprint_radius(value);
    MOVER(world, robot, floor_limit) =
        (real)(value[ARENA_FRICTION] * mass * value[ARENA_GRAVITY] * world->step);

    sskin_robot_init(&world->shapes[robot], value);
}

static void init_free_ring(sskin_world *world) {
    const double *value = world->value;
    const double mass = value[ARENA_RING_MASS];
    const double radius = value[ARENA_RING_RADIUS] + value[ARENA_RING_THICKNESS] / 2;
    const size_t ring = world_ring(world);

    MOVER(world, ring, mobile) = 1;
    MOVER(world, ring, mass) = (real)mass;
    MOVER(world, ring, body_inertia) = (real)(mass * radius * radius);
    MOVER(world, ring, floor_arm) = (real)radius;
    MOVER(world, ring, floor_limit) =
        (real)(value[ARENA_RING_FRICTION] * mass * value[ARENA_GRAVITY] * world->step);
}

static void init_movers(sskin_world *world) {
    /* What is fixed, and each spare lane, has any mass that is safe to divide by. */
    memset(world->groups, 0, world->group_count * sizeof *world->groups);
    for (size_t i = 0; i < world->group_count * LANES; i++)
        MOVER(world, i, mass) = MOVER(world, i, body_inertia) = 1;

    for (size_t i = 0; i < world->robot_count; i++)
        init_robot(world, i);

    /* From outside, the ring is a disc. */
    world->shapes[world_ring(world)].links[LINK_BODY].radius = arena_outer_radius(world->value);
    if (world->has_ring && world->value[ARENA_RING_FIXED] == 0)
        init_free_ring(world);
}

sskin_status sskin_world_init(sskin_world *world, const sskin_arena *arena, size_t robots) {
    const double *value = world->value = arena->value;
    const double reach = value[ARENA_ARM_REACH];
    world->step = 1 / value[ARENA_STEP_RATE];
    /* Two tips can start toward each other within a step. */
    world->margin = 2 * value[ARENA_SERVO_SPEED] * reach * world->step;
    world->span = fmax(value[ARENA_PIVOT_OFFSET] + reach,
                       hypot(value[ARENA_BODY_LENGTH], value[ARENA_BODY_WIDTH]) / 2);
    world->swing_inertia = value[ARENA_ARM_MASS] * reach * reach / 3 + value[ARENA_SERVO_INERTIA];
    world->path = sskin_cpu_path();

    const sskin_list *walls = &arena->lists[ARENA_WALLS];
    world->robot_count = robots;
    world->has_ring = value[ARENA_RING] != 0;
    world->room = world->has_ring ? arena_room(value) : INFINITY;
    world->group_count = world_ground(world) / LANES + 1;
    world->wall_count = walls->count;

    world->groups = aligned_alloc(_Alignof(sskin_group), world->group_count * sizeof(sskin_group));
    world->shapes = calloc(world_ground(world) + 1, sizeof *world->shapes);
    world->walls = calloc(walls->count + 1, sizeof *world->walls);
    if (world->groups == NULL || world->shapes == NULL || world->walls == NULL)
        return SSKIN_OUT_OF_MEMORY();

    init_movers(world);
    for (size_t i = 0; i < walls->count; i++) {
        const double *ends = &walls->rows[4 * i];
        world->walls[i] = sskin_box_between((vec2){ends[0], ends[1]}, (vec2){ends[2], ends[3]},
                                            value[ARENA_WALL_THICKNESS] / 2);
    }
    return sskin_candidates_init(world);
}

void sskin_world_release(sskin_world *world) {
    free(world->groups);
    free(world->shapes);
    free(world->walls);
    free(world->outlines);
    free(world->anchors);
    free(world->pairs.items);
    free(world->candidates.items);
    free(world->contacts.items);
    free(world->previous.items);
    free(world->batches.items);
}

/* At the sum of their radii, the cores of two parts would be through each other. */
static bool overlap_is_safe(const sskin_world *world) {
    double radii = world->value[ARENA_ARM_THICKNESS];
    if (world->wall_count > 0)
        radii = smaller(radii, (radii + world->value[ARENA_WALL_THICKNESS]) / 2);
    return world->overlap <= radii * (2.0 / 3);
}

/* False if something would move so far in one step that it could pass through an arm. */
static bool speeds_are_safe(const sskin_world *world) {
    const real limit =
        (real)(2 * world->value[ARENA_ARM_THICKNESS] * world->value[ARENA_STEP_RATE]);
    int unsafe = 0;

    for (const sskin_group *g = world->groups; g < world->groups + world->group_count; g++)
        for (int lane = 0; lane < LANES; lane++) {
            const real turn = fabs(g->state[DOF_TURN][lane]) * g->floor_arm[lane];
            unsafe |= !(fabs(g->state[DOF_X][lane]) + fabs(g->state[DOF_Y][lane]) + turn < limit);
        }
    return !unsafe;
}

sskin_status sskin_world_step(sskin_world *world) {
    sskin_world_prepare(world);
    sskin_world_list_candidates(world);
    sskin_world_collide(world);
    sskin_world_solve(world);

    if (world->out_of_memory)
        return SSKIN_OUT_OF_MEMORY();
    if (!overlap_is_safe(world) || !speeds_are_safe(world))
        return SSKIN_FAIL(SSKIN_NUMERIC,
                          "bodies are about to pass through each other: a step_rate of %.0f is too "
                          "low to be stable with these masses and servos; raise it, or sweeps",
                          world->value[ARENA_STEP_RATE]);

    sskin_world_move(world);
    return SSKIN_OK;
}
