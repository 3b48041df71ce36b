/* The mechanics, against closed forms, conservation laws and independent geometry. */
#include "arena/simulation.h"
#include "arena/support.h"

static const double step = 1.0 / 960, sliding = 0.37 * 9.81;

#define POSITION(mover, k) MOVER(&simulation->world, mover, position[k])
#define VELOCITY(mover, k) MOVER(&simulation->world, mover, velocity[k])

static void put(sskin_simulation *simulation, size_t robot, double x, double y, double heading) {
    POSITION(robot, DOF_X) = x;
    POSITION(robot, DOF_Y) = y;
    POSITION(robot, DOF_TURN) = heading;
    sskin_world_pose(&simulation->world);
}

static void launch(sskin_simulation *simulation, size_t mover, int coordinate, real speed) {
    VELOCITY(mover, coordinate) = speed;
    sskin_world_find_momentum(&simulation->world);
}

START_TEST(a_lone_robot_stays_where_it_is) {
    sskin_simulation *simulation = start_and_free(ARENA(LONE), 0);
    const vec2 start = world_centre(&simulation->world, 0);
    double lowest = 0, highest = 0;
    for (int slice = 0; slice < 1200; slice++) {
        ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
        ASSERT_NEAR(vec_length(vec_sub(world_centre(&simulation->world, 0), start)), 0, 0.005);
        lowest = fmin(lowest, POSITION(0, DOF_JOINT));
        highest = fmax(highest, POSITION(0, DOF_JOINT));
    }
    ASSERT_NEAR(lowest, -M_PI / 2, 0.03);
    ASSERT_NEAR(highest, M_PI / 2, 0.03);
    sskin_simulation_free(simulation);
}
END_TEST

/* Obliquely, since friction that is limited axis by axis would stop it sooner. Velocities are those
 * at the end of each step, which loses half a step's travel. */
START_TEST(a_slid_body_stops_after_v_squared_over_2_mu_g) {
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", 1}, {"inactive", 1}, {"ring_radius", 1}), 0);
    put(simulation, 0, 0, 0, 0.3);
    launch(simulation, (size_t)_i, DOF_X, 0.3F);
    launch(simulation, (size_t)_i, DOF_Y, -0.4F);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    const double distance = 0.5 * 0.5 / (2 * sliding) - 0.5 * step / 2;
    ASSERT_RELATIVE(POSITION(_i, DOF_X), 0.6 * distance, 1e-3);
    ASSERT_RELATIVE(POSITION(_i, DOF_Y), -0.8 * distance, 1e-3);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(a_spun_robot_stops_as_its_footprint_says) {
    const double length = 0.0532, width = 0.0212, arm = 0.00358, mass = 0.03478, reach = 0.0502;
    double mean_radius = 0;
    for (int i = 0; i < 200; i++)
        for (int j = 0; j < 200; j++)
            mean_radius += hypot(length * (i + 0.5) / 400, width * (j + 0.5) / 400) / (200 * 200);
    const double corners = _i / 2.0;
    mean_radius += corners * (hypot(length, width) / 2 - mean_radius);
    const double inertia = (mass - 2 * arm) * (length * length + width * width) / 12 +
                           2 * arm * (reach * reach / 12 + pow(0.0212 + reach / 2, 2));
    sskin_simulation *simulation =
        start_and_free(ARENA(LONE, {"inactive", 1}, {"corner_support", corners}), 0);
    put(simulation, 0, 0, 0, 0);
    launch(simulation, 0, DOF_TURN, 10);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    ASSERT_RELATIVE(POSITION(0, DOF_TURN),
                    100 * inertia / (2 * sliding * mass * mean_radius) - 10 * step / 2, 2e-3);
    sskin_simulation_free(simulation);
}
END_TEST

/* The centre of mass, and the angular momentum about the origin, link by link. */
static vec2 centre_of_mass(const sskin_world *world, double *momentum) {
    const double arm = 0.00358, body = 0.03478 - 2 * arm, reach = 0.0502;
    vec2 moment = {0, 0};
    *momentum = 0;
    for (size_t m = 0; m < world_body_count(world); m++) {
        const bool ring = m == world_ring(world);
        const double mass = ring ? 0.068 : body, turn = MOVER(world, m, velocity[DOF_TURN]);
        const vec2 centre = world_centre(world, m),
                   velocity = {MOVER(world, m, velocity[DOF_X]), MOVER(world, m, velocity[DOF_Y])};
        moment = vec_add(moment, vec_scale(centre, mass));
        *momentum += mass * (vec_cross(centre, velocity) +
                             turn * (ring ? 0.01 : (0.0532 * 0.0532 + 0.0212 * 0.0212) / 12));
        for (int i = 0; i < 2 && !ring; i++) {
            const double end = MOVER(world, m, position[DOF_TURN]) + i * M_PI,
                         swing = turn + MOVER(world, m, velocity[DOF_JOINT + i]);
            const vec2 pivot = vec_scale(vec_from_angle(end), 0.0212);
            const vec2 half = vec_scale(
                vec_from_angle(end + MOVER(world, m, position[DOF_JOINT + i])), reach / 2);
            const vec2 place = vec_add(centre, vec_add(pivot, half));
            const vec2 relative = vec_perp(vec_add(vec_scale(pivot, turn), vec_scale(half, swing)));
            moment = vec_add(moment, vec_scale(place, arm));
            *momentum +=
                arm * (vec_cross(place, vec_add(velocity, relative)) + swing * reach * reach / 12);
        }
    }
    return vec_scale(moment, 1 / (0.068 * world->has_ring + 0.03478 * (double)world->robot_count));
}

/* The error is of first order in the step, so a fine step shows any wrong term. One arm at full
 * speed has 2e-5 N m s about its pivot, and moves a lone robot's centre of mass by 5 mm. */
START_TEST(momentum_is_conserved_on_a_slippery_floor) {
    sskin_simulation *simulation = start_and_free(
        ARENA({"robots", _i ? 5 : 1}, {"ring", _i}, SLIPPERY, {"step_rate", 19200}), 0);
    double momentum = 0;
    const vec2 start = centre_of_mass(&simulation->world, &momentum);
    for (int slice = 0; slice < 10; slice++) {
        ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
        const vec2 now = centre_of_mass(&simulation->world, &momentum);
        ASSERT_NEAR(vec_length(vec_sub(now, start)), 0, 5e-5);
        ASSERT_NEAR(momentum, 0, 2e-7);
    }
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(a_lone_robot_gains_no_speed_from_nothing) {
    sskin_simulation *simulation = start_and_free(ARENA(LONE, SLIPPERY, {"step_rate", 480}), 0);
    double momentum = 0;
    const vec2 start = centre_of_mass(&simulation->world, &momentum);
    ASSERT_OK(sskin_simulation_advance(simulation, 120));
    const vec2 end = centre_of_mass(&simulation->world, &momentum);
    ASSERT_NEAR(vec_length(vec_sub(end, start)), 0, 1e-4);
    sskin_simulation_free(simulation);
}
END_TEST

/* A robot that slides freely hits a heavy ring, and the two stop within six steps. The blow comes
 * at ten places within a step. Friction that began a step early would cost a third of the travel.
 */
START_TEST(a_struck_ring_slides_as_far_as_it_should) {
    const double ring = 0.207, robot = 0.03478, speed = 0.25;
    double travel = 0;
    for (int k = 0; k < 10; k++) {
        sskin_simulation *simulation =
            start_and_free(ARENA({"robots", 1}, {"inactive", 1}, {"friction", 0},
                                 {"ring_mass", ring}, {"step_rate", 480}, {"tolerance", 1e-6}),
                           0);
        put(simulation, 0, 0.02 + (k + 0.5) / 10 * speed / 480, 0, 0);
        launch(simulation, 0, DOF_X, (real)speed);
        ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
        travel += POSITION(1, DOF_X) / 10;
        sskin_simulation_free(simulation);
    }

    const double energy = pow(robot * speed, 2) / (2 * (ring + robot));
    ASSERT_RELATIVE(travel, energy / (sliding * ring), 0.02);
}
END_TEST

START_TEST(collisions_are_inelastic) {
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", 1}, {"inactive", 1}, SLIPPERY, {"tolerance", 1e-8}), 0);
    put(simulation, 0, 0, 0, 0);
    launch(simulation, 0, DOF_X, 0.3F);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.2));
    const double together = 0.3 * 0.03478 / (0.03478 + 0.068);
    ASSERT_RELATIVE(VELOCITY(1, DOF_X), together, 1e-6);
    ASSERT_RELATIVE(VELOCITY(0, DOF_X), together, 1e-6);
    ASSERT_NEAR(POSITION(0, DOF_X) - POSITION(1, DOF_X), 0.096 - 0.0714, 1e-6);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(the_ring_slides_on_its_own_friction) {
    sskin_simulation *simulation = start_and_free(
        ARENA({"robots", 1}, {"inactive", 1}, {"ring_radius", 1}, {"ring_friction", 0.1}), 0);
    put(simulation, 0, 0, 0, 0);
    launch(simulation, 1, DOF_X, 0.5F);
    ASSERT_OK(sskin_simulation_advance(simulation, 1));
    ASSERT_RELATIVE(POSITION(1, DOF_X), 0.5 * 0.5 / (2 * 0.1 * 9.81) - 0.5 * step / 2, 1e-3);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(a_fixed_ring_stops_a_robot_at_its_clearance) {
    sskin_simulation *simulation = start_and_free(
        ARENA({"robots", 1}, {"inactive", 1}, SLIPPERY, {"ring_fixed", 1}, {"clearance", 0.005}),
        0);
    put(simulation, 0, 0, 0, 0);
    launch(simulation, 0, DOF_X, 0.3F);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.2));
    ASSERT_NEAR(POSITION(0, DOF_X), 0.096 - 0.005 - 0.0714, 1e-6);
    ck_assert(POSITION(1, DOF_X) == 0 && POSITION(1, DOF_TURN) == 0);
    sskin_simulation_free(simulation);
}
END_TEST

/* At 1.6 mm a step, which is more than the least margin, and from several distances. */
START_TEST(fast_robots_meet_without_overlap) {
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", 2}, {"inactive", 2}, {"ring_radius", 1}, SLIPPERY), 0);
    put(simulation, 0, 0, 0, 0);
    put(simulation, 1, 0, 0.05 + 0.0002 * _i, 0);
    launch(simulation, 0, DOF_Y, 1.5F);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
    ASSERT_NEAR(VELOCITY(1, DOF_Y), 0.75, 0.01);
    ck_assert_double_lt(sskin_simulation_overlap(simulation), 1e-5);
    sskin_simulation_free(simulation);
}
END_TEST

/* A straight robot meets a wall side on. Coulomb's law takes 0.4 of the speed that it loses toward
 * the wall from its speed along the wall. */
START_TEST(walls_stop_a_robot_with_friction) {
    sskin_arena *arena =
        ARENA(LONE, {"inactive", 1}, SLIPPERY, {"tolerance", 1e-8}, {"sweeps", 1000});
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){-1, 0.2, 1, 0.2}, 1));
    sskin_simulation *simulation = start_and_free(arena, 0);
    put(simulation, 0, 0, 0.15, 0);
    launch(simulation, 0, DOF_X, 0.3F);
    launch(simulation, 0, DOF_Y, 0.2F);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.5));
    ASSERT_NEAR(POSITION(0, DOF_Y), 0.2 - 0.005 - 0.0106, 1e-5);
    ASSERT_NEAR(VELOCITY(0, DOF_X), 0.3 - 0.4 * 0.2, 1e-5);
    sskin_simulation_free(simulation);
}
END_TEST

/* The second wall has no length: it is a post. */
START_TEST(walls_stop_the_ring) {
    sskin_arena *arena = ARENA({"robots", 1}, {"inactive", 1}, SLIPPERY, {"ring_mass", 10});
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){0.12, -_i, 0.12, _i}, 1));
    sskin_simulation *simulation = start_and_free(arena, 0);
    put(simulation, 0, 0, 0, M_PI / 2);
    launch(simulation, 1, DOF_X, 0.3F);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.2));
    ASSERT_NEAR(POSITION(1, DOF_X), 0.12 - 0.005 - 0.104, 1e-6);
    sskin_simulation_free(simulation);
}
END_TEST

/* With the body fixed and a weak servo, I w' = T (1 - w / top). */
START_TEST(servo_torque_falls_with_speed) {
    sskin_simulation *simulation =
        start_and_free(ARENA(LONE, {"inactive", 1}, {"friction", 10}, {"servo_torque", 0.01},
                             {"servo_ramp", 1e9}, {"step_rate", 19200}, {"tolerance", 1e-8}),
                       0);
    MOVER(&simulation->world, 0, target[0]) = M_PI / 2;
    const double time_constant = (0.00358 * 0.0502 * 0.0502 / 3 + 2e-4) * 6.9 / 0.01;
    ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
    ASSERT_RELATIVE(VELOCITY(0, DOF_JOINT), 6.9 * -expm1(-0.1 / time_constant), 1e-3);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(servo_speed_ramps_up_to_its_limit) {
    sskin_simulation *simulation =
        start_and_free(ARENA(LONE, {"inactive", 1}, {"servo_inertia", 0}), 0);
    MOVER(&simulation->world, 0, target[1]) = -M_PI / 2;
    ASSERT_OK(sskin_simulation_advance(simulation, 0.025));
    ASSERT_NEAR(VELOCITY(0, DOF_JOINT + 1), -200 * 0.025, 0.02);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.1));
    ASSERT_NEAR(VELOCITY(0, DOF_JOINT + 1), -6.9, 0.02);
    sskin_simulation_free(simulation);
}
END_TEST

/* An arm that is told to turn through a wall pushes on it with all its torque. */
START_TEST(a_blocked_servo_is_stalled) {
    sskin_arena *arena = ARENA(LONE, {"friction", 10}, {"servo_torque", 0.01});
    ASSERT_OK(sskin_arena_set_list(arena, "poses", (const double[]){0, 0, 0}, 1));
    ASSERT_OK(sskin_arena_set_list(arena, "joints", (const double[]){0, 0}, 1));
    ASSERT_OK(sskin_arena_set_walls(arena, (const double[]){0.04, 0.01, 0.2, 0.01}, 1));
    sskin_simulation *simulation = start_and_free(arena, 0);
    ASSERT_OK(sskin_simulation_set_joints(simulation, 0, (const double[]){_i ? 1 : -1, 0}));
    ASSERT_OK(sskin_simulation_advance(simulation, 10));
    ASSERT_NEAR(sskin_simulation_stalled(simulation), _i ? 0.5 : 0, 0.01);
    sskin_simulation_free(simulation);
}
END_TEST

/* How deep a point lies in a link; negative outside. */
static double depth_in(const sskin_box *link, vec2 point) {
    const vec2 offset = vec_sub(point, link->centre);
    const double along = fabs(vec_dot(offset, link->axis)) - link->half_length;
    const double across = fabs(vec_cross(offset, link->axis)) - link->half_width;
    return link->radius - hypot(fmax(along, 0), fmax(across, 0)) - fmin(fmax(along, across), 0);
}

/* By points 0.5 mm apart along an arm, or by a body's corners. Crossed arms give nearly 3 mm. */
static double sampled_overlap(const sskin_box *link, const sskin_box *other) {
    double deepest = -INFINITY;
    for (int k = 0; k < (link->half_width > 0 ? 4 : 101); k++) {
        const vec2 point =
            link->half_width > 0
                ? box_corner(link, k)
                : vec_add(link->centre, vec_scale(link->axis, link->half_length * (k - 50) / 50));
        deepest = fmax(deepest, depth_in(other, point) + link->radius);
    }
    return deepest;
}

static double deepest_overlap(const sskin_world *world) {
    double deepest = -INFINITY;
    for (size_t i = 0; i < LINK_COUNT * world->robot_count; i++) {
        const sskin_box *link = &world->shapes[i / LINK_COUNT].links[i % LINK_COUNT];
        for (int k = 0; k < 4; k++)
            deepest = fmax(deepest, vec_length(vec_sub(box_corner(link, k),
                                                       world_centre(world, world_ring(world)))) +
                                        link->radius - 0.096);
        for (size_t j = 0; j < LINK_COUNT * world->robot_count; j++)
            if (i / LINK_COUNT != j / LINK_COUNT)
                deepest = fmax(
                    deepest,
                    sampled_overlap(link, &world->shapes[j / LINK_COUNT].links[j % LINK_COUNT]));
    }
    return deepest;
}

START_TEST(nothing_passes_through_anything) {
    sskin_simulation *simulation =
        start_and_free(ARENA({"ring_mass", _i % 2 ? 0.207 : 0.00978}, {"inactive", _i < 2}), 0);
    double deepest = -INFINITY;
    for (int frame = 0; frame < 10 * 60; frame++) {
        ASSERT_OK(sskin_simulation_advance(simulation, 1.0 / 60));
        deepest = fmax(deepest, deepest_overlap(&simulation->world));
    }
    ASSERT_OK(sskin_simulation_advance(simulation, step));
    ck_assert_double_gt(deepest, 0);
    ck_assert_double_le(deepest, sskin_simulation_overlap(simulation) + 1e-9);
    ck_assert_double_lt(sskin_simulation_overlap(simulation), 0.0002);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(robots_start_clear_of_each_other) {
    const int inactive = _i % 3 == 2 ? 5 : _i % 3;
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", _i % 3 ? 5 : 8}, {"inactive", inactive}), (uint64_t)_i);
    ck_assert_double_le(deepest_overlap(&simulation->world), 0);
    if (inactive > 0) /* robot1's tips are on the ring */
        ASSERT_NEAR(vec_length(world_centre(&simulation->world, 0)),
                    sqrt(0.0945 * 0.0945 - 0.0699 * 0.0699), 1e-8);
    sskin_simulation_free(simulation);
}
END_TEST

START_TEST(a_runaway_is_an_error) {
    sskin_simulation *simulation = start_and_free(ARENA(LONE), 0);
    launch(simulation, 0, DOF_X, _i ? NAN : 100);
    ASSERT_FAILS(sskin_simulation_advance(simulation, 1), SSKIN_NUMERIC, "step_rate");
    ASSERT_FAILS(sskin_simulation_advance(simulation, 1), SSKIN_NUMERIC, "cannot go on");
    sskin_simulation_free(simulation);
}
END_TEST

/* robot1 lies along x at the origin, and the light is far up the y axis or nearly on the x axis. */
START_TEST(light_stops_a_robot_that_faces_it_and_is_not_in_shadow) {
    static const struct {
        double light[2], other_x;
        int stopped;
    } cases[] = {{{0, 9}, 0.5, 1}, {{0, -9}, 0, 1},     {{9, 0.5}, 0.5, 0},  {{9, 1.5}, -0.5, 1},
                 {{0, 9}, 0, 0},   {{0, 9}, 0.0712, 0}, {{0, 9}, 0.0716, 1}, {{0, 0.15}, 0, 1}};
    sskin_simulation *simulation =
        start_and_free(ARENA({"robots", 2}, {"ring_radius", 1}, {"friction", 10}), 0);
    put(simulation, 0, 0, 0, 0);
    put(simulation, 1, cases[_i].other_x, 0.2, 0);
    ASSERT_OK(sskin_simulation_set_inactive(simulation, (const double[]){0, 1}, 2));
    ASSERT_OK(sskin_simulation_advance(simulation, 0.5));
    ASSERT_OK(sskin_simulation_set_light(simulation, cases[_i].light));
    double inactive[2];
    ASSERT_OK(sskin_simulation_advance(simulation, 0.85)); /* two readings stop it */
    ASSERT_OK(sskin_simulation_state(simulation, NULL, NULL, NULL, inactive, NULL));
    ASSERT_NEAR(inactive[0], cases[_i].stopped, 0);
    ASSERT_OK(sskin_simulation_set_light(simulation, NULL));
    ASSERT_OK(sskin_simulation_advance(simulation, 1.55)); /* four do not restart it */
    ASSERT_OK(sskin_simulation_state(simulation, NULL, NULL, NULL, inactive, NULL));
    ASSERT_NEAR(inactive[0], cases[_i].stopped, 0);
    ASSERT_OK(sskin_simulation_advance(simulation, 0.5));
    ASSERT_OK(sskin_simulation_state(simulation, NULL, NULL, NULL, inactive, NULL));
    ASSERT_NEAR(inactive[0], 0, 0);
    sskin_simulation_free(simulation);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_lone_robot_stays_where_it_is);
    tcase_add_loop_test(tests, a_slid_body_stops_after_v_squared_over_2_mu_g, 0, 2);
    tcase_add_loop_test(tests, a_spun_robot_stops_as_its_footprint_says, 0, 3);
    tcase_add_loop_test(tests, momentum_is_conserved_on_a_slippery_floor, 0, 2);
    tcase_add_test(tests, a_lone_robot_gains_no_speed_from_nothing);
    tcase_add_test(tests, a_struck_ring_slides_as_far_as_it_should);
    tcase_add_test(tests, collisions_are_inelastic);
    tcase_add_test(tests, the_ring_slides_on_its_own_friction);
    tcase_add_test(tests, a_fixed_ring_stops_a_robot_at_its_clearance);
    tcase_add_loop_test(tests, fast_robots_meet_without_overlap, 0, 8);
    tcase_add_test(tests, walls_stop_a_robot_with_friction);
    tcase_add_loop_test(tests, walls_stop_the_ring, 0, 2);
    tcase_add_test(tests, servo_torque_falls_with_speed);
    tcase_add_test(tests, servo_speed_ramps_up_to_its_limit);
    tcase_add_loop_test(tests, a_blocked_servo_is_stalled, 0, 2);
    tcase_add_loop_test(tests, nothing_passes_through_anything, 0, 4);
    tcase_add_loop_test(tests, robots_start_clear_of_each_other, 0, 12);
    tcase_add_loop_test(tests, a_runaway_is_an_error, 0, 2);
    tcase_add_loop_test(tests, light_stops_a_robot_that_faces_it_and_is_not_in_shadow, 0, 8);
}
