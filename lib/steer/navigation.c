/* Progress along the route. */
#include "steer/controller.h"

/* The first robot to find the centroid at a waypoint tells the others. */
static bool has_arrived(const sskin_consensus *consensus, size_t robots, const double waypoint[2],
                        double radius) {
    for (size_t i = 0; i < robots; i++)
        if (sskin_squared_distance(consensus->centroid[i], waypoint) <= radius * radius)
            return true;
    return false;
}

const double *sskin_controller_navigate(const sskin_controller *controller,
                                        const sskin_scene *scene, sskin_journey *journey,
                                        sskin_consensus *consensus) {
    const double *value = controller->value;
    const size_t count = controller->waypoint_count;
    sskin_consensus_reach(scene->xy, scene->robots, value[CONTROLLER_RADIO_RANGE],
                          (size_t)value[CONTROLLER_CONSENSUS_ROUNDS], consensus);

    while (journey->reached < count &&
           has_arrived(consensus, scene->robots, controller->waypoints + 2 * journey->reached,
                       value[CONTROLLER_ARRIVAL_RADIUS]))
        journey->reached++;

    const size_t next = journey->reached < count ? journey->reached : count - 1;
    return controller->waypoints + 2 * next;
}
