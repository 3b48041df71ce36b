#include "steer/controller.h"

#include "core/number.h"
#include "core/parameters.h"

enum { MAX_WAYPOINTS = 1000000 };

static const sskin_parameter rows[CONTROLLER_PARAMETER_COUNT] = {
    [CONTROLLER_MAX_INACTIVE] = {"max_inactive", "", "most robots that a pattern may stop", 1, 1, 4,
                                 SSKIN_INTEGER},
    [CONTROLLER_ARRIVAL_RADIUS] = {"arrival_radius", "m",
                                   "how near the centroid must come to a waypoint", 0.05, 0,
                                   STEER_MAX_COORDINATE, SSKIN_OPEN_MIN},
    [CONTROLLER_RADIO_RANGE] = {"radio_range", "m", "distance within which robots hear each other",
                                STEER_MAX_COORDINATE, 0, STEER_MAX_COORDINATE, SSKIN_OPEN_MIN},
    [CONTROLLER_CONSENSUS_ROUNDS] = {"consensus_rounds", "", "most rounds of averaging in a period",
                                     100, 1, 10000, SSKIN_INTEGER},
};

static const sskin_parameter_table table = {"controller", rows, CONTROLLER_PARAMETER_COUNT};

SSKIN_OWNABLE(sskin_controller)

sskin_status sskin_controller_new(sskin_controller **controller) {
    SSKIN_REQUIRE(controller);
    SSKIN_NEW(sskin_controller, made);
    sskin_parameters_reset(&table, made->value);
    return SSKIN_GIVE(made, controller);
}

void sskin_controller_free(sskin_controller *controller) {
    if (controller != NULL)
        free(controller->waypoints);
    free(controller);
}

const sskin_parameter *sskin_controller_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

sskin_status sskin_controller_set(sskin_controller *controller, const char *name, double value) {
    SSKIN_REQUIRE(controller);
    return sskin_parameters_set(&table, controller->value, name, value);
}

sskin_status sskin_controller_get(const sskin_controller *controller, const char *name,
                                  double *value) {
    SSKIN_REQUIRE(controller);
    return sskin_parameters_get(&table, controller->value, name, value);
}

sskin_status sskin_controller_set_route(sskin_controller *controller, const double *waypoints,
                                        size_t count) {
    SSKIN_REQUIRE(controller);
    if (count < 1 || count > MAX_WAYPOINTS)
        return SSKIN_FAIL(count < 1 ? SSKIN_INVALID : SSKIN_LIMIT,
                          "there are %zu waypoints; a route has 1 to %d", count, MAX_WAYPOINTS);

    SSKIN_REQUIRE(waypoints);
    for (size_t i = 0; i < 2 * count; i++)
        if (!(fabs(waypoints[i]) <= STEER_MAX_COORDINATE))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "point %zu of the route holds %s; allowed: [-1e9, 1e9] m, not NaN",
                              i / 2, sskin_number(waypoints[i]).text);

    double *copy;
    SSKIN_ALLOCATE(copy, 2 * count);
    memcpy(copy, waypoints, 2 * count * sizeof *copy);

    free(controller->waypoints);
    controller->waypoints = copy;
    controller->waypoint_count = count;
    controller->journey = (sskin_journey){0};
    return SSKIN_OK;
}

size_t sskin_controller_reached(const sskin_controller *controller) {
    return controller != NULL ? controller->journey.reached : 0;
}

sskin_status sskin_controller_check_route(const sskin_controller *controller) {
    if (controller->waypoint_count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the controller has no route; give it at least a goal");
    return SSKIN_OK;
}

sskin_status sskin_controller_check_model(const sskin_dynamics *dynamics, size_t robots) {
    size_t flagged = 0;
    SSKIN_TRY(sskin_observe_control_width(robots, true, &flagged));
    if (dynamics == NULL)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "dynamics is missing; the controller needs a learned model");

    const size_t width = sskin_dynamics_width(dynamics);
    if (width != STEER_BASE_WIDTH && width != flagged)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the model has %zu observables; to steer %zu robots it must be learned "
                          "from the %d control observables, or from the %zu with flags",
                          width, robots, STEER_BASE_WIDTH, flagged);
    return SSKIN_OK;
}

sskin_status sskin_controller_step(sskin_controller *controller, const sskin_dynamics *dynamics,
                                   const double *ring_xy, const double *xy, size_t robots,
                                   double *inactive) {
    SSKIN_REQUIRE(controller);
    SSKIN_REQUIRE(inactive);
    SSKIN_TRY(sskin_controller_check_route(controller));
    SSKIN_TRY(sskin_controller_check_model(dynamics, robots));

    const double untracked[2] = {NAN, NAN};
    const sskin_positions scene = {ring_xy != NULL ? ring_xy : untracked, xy, robots};
    SSKIN_TRY(sskin_check_values("ring_xy", scene.ring, 1, 2, STEER_MAX_COORDINATE));
    SSKIN_TRY(sskin_check_values("xy", xy, robots, 2, STEER_MAX_COORDINATE));

    /* On a copy, so that a failure leaves the controller as it was. */
    sskin_journey journey = controller->journey;
    SSKIN_TRY(sskin_policy_learned(controller, dynamics, &scene, &journey, inactive));
    controller->journey = journey;
    return SSKIN_OK;
}
