/* The policies that the learned one is measured against. */
#include "steer/controller.h"

void sskin_policy_oracle(const sskin_controller *controller, const sskin_scene *scene,
                         sskin_journey *journey, double *inactive) {
    sskin_consensus consensus;
    const double *goal = sskin_controller_navigate(controller, scene, journey, &consensus);

    size_t nearest = 0;
    for (size_t i = 1; i < scene->robots; i++)
        if (sskin_squared_distance(scene->xy + 2 * i, goal) <
            sskin_squared_distance(scene->xy + 2 * nearest, goal))
            nearest = i;

    for (size_t i = 0; i < scene->robots; i++)
        inactive[i] = i == nearest;
}

/* The size of a uniformly drawn pattern: k has the weight C(robots, k). */
static size_t draw_size(size_t robots, size_t most, sskin_random *random) {
    size_t size = 0;
    double patterns = 1, total = 1;
    for (size_t k = 1; k <= most && k <= robots; k++) {
        patterns *= (double)(robots - k + 1) / (double)k;
        total += patterns;
        if (sskin_random_uniform(random) * total < patterns)
            size = k;
    }
    return size;
}

void sskin_policy_random(const sskin_controller *controller, size_t robots, sskin_random *random,
                         double *inactive) {
    size_t wanted = draw_size(robots, (size_t)controller->value[CONTROLLER_MAX_INACTIVE], random);

    /* Each robot is picked with the chance wanted / left (Knuth's selection sampling). */
    for (size_t i = 0; i < robots; i++) {
        const bool picked = sskin_random_uniform(random) * (double)(robots - i) < (double)wanted;
        inactive[i] = picked;
        wanted -= picked;
    }
}
