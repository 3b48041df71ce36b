/* The light: where it is, and which sensors it reaches. */
#include "arena/simulation.h"

#include "core/error.h"

/* True if a robot other than `viewer` lies across the ray. */
static bool shadowed(const sskin_world *world, size_t viewer, const sskin_box *ray) {
    for (size_t i = 0; i < world->robot_count; i++) {
        const vec2 aside = box_beyond(ray, world_centre(world, i));
        if (i == viewer || vec_dot(aside, aside) > world->span * world->span)
            continue;

        for (int link = 0; link < LINK_COUNT; link++)
            if (sskin_box_gap(ray, &world->shapes[i].links[link]) < 0)
                return true;
    }
    return false;
}

/* A sensor sits in the middle of each long face, and is either fully lit or dark. */
uint16_t sskin_light_sense(const sskin_simulation *simulation, size_t robot, double side) {
    if (isnan(simulation->light.x))
        return 0;

    const double *value = simulation->arena->value;
    const sskin_box *body = &simulation->world.shapes[robot].links[LINK_BODY];
    const vec2 normal = vec_scale(vec_perp(body->axis), side);
    const vec2 sensor = vec_add(body->centre, vec_scale(normal, value[ARENA_BODY_WIDTH] / 2));
    const vec2 way = vec_sub(simulation->light, sensor);
    if (vec_dot(way, normal) <= cos(value[ARENA_SENSOR_HALF_ANGLE]) * vec_length(way))
        return 0;

    const sskin_box ray = sskin_box_between(sensor, simulation->light, 0);
    return shadowed(&simulation->world, robot, &ray) ? 0 : SSKIN_LIGHT_FULL;
}

void sskin_light_lead(sskin_simulation *simulation) {
    const double *value = simulation->arena->value;
    const sskin_list *route = &simulation->arena->lists[ARENA_ROUTE];
    const vec2 centre = world_home(&simulation->world);

    for (; simulation->reached < route->count; simulation->reached++) {
        const double *point = &route->rows[2 * simulation->reached];
        const vec2 way = vec_sub((vec2){point[0], point[1]}, centre);
        const double distance = vec_length(way);
        if (distance > value[ARENA_ARRIVAL_RADIUS]) {
            simulation->light = vec_add(centre, vec_scale(way, value[ARENA_LIGHT_LEAD] / distance));
            return;
        }
    }

    simulation->light = (vec2){NAN, NAN};
    simulation->led = false;
}

sskin_status sskin_simulation_set_light(sskin_simulation *simulation, const double *xy) {
    SSKIN_REQUIRE(simulation);
    SSKIN_TRY(sskin_arena_check_coordinates("light", xy, xy ? 2 : 0));

    simulation->light = xy ? (vec2){xy[0], xy[1]} : (vec2){NAN, NAN};
    simulation->led = false;
    return SSKIN_OK;
}
