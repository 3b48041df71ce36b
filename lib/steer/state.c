/* The state that the controller's model predicts. */
#include "steer/controller.h"

sskin_status sskin_observe_control_width(size_t robots, int with_flags, size_t *psi_width) {
    SSKIN_REQUIRE(psi_width);
    if (robots < 1 || robots > STEER_MAX_ROBOTS)
        return SSKIN_FAIL(robots < 1 ? SSKIN_INVALID : SSKIN_LIMIT,
                          "there are %zu robots; steering takes 1 to %d", robots, STEER_MAX_ROBOTS);

    *psi_width = STEER_BASE_WIDTH + (with_flags ? robots + 1 : 0);
    return SSKIN_OK;
}

void sskin_control_state(const double step[2], const double centre[2], const double *xy,
                         const double *inactive, size_t robots, bool with_flags, double *state) {
    state[0] = step[0];
    state[1] = step[1];
    sskin_sum_directions(centre, xy, inactive, robots, state + 2);

    if (with_flags) {
        memcpy(state + STEER_BASE_WIDTH, inactive, robots * sizeof *state);
        state[STEER_BASE_WIDTH + robots] = 1;
    }
}

/* Lost if any robot is: the centroid of the others would seem to jump. */
static void find_centroid(const double *xy, size_t robots, double centroid[2]) {
    centroid[0] = centroid[1] = 0;
    for (size_t i = 0; i < 2 * robots; i++)
        centroid[i % 2] += xy[i] / (double)robots;
}

sskin_status sskin_observe_control(const double *ring_xy, const double *xy, const double *inactive,
                                   size_t samples, size_t robots, int with_flags, double *psi) {
    SSKIN_REQUIRE(inactive);
    SSKIN_REQUIRE(psi);

    size_t width = 0;
    SSKIN_TRY(sskin_observe_control_width(robots, with_flags, &width));
    SSKIN_TRY(sskin_check_array("inactive", samples, robots));
    SSKIN_TRY(sskin_check_values("xy", xy, samples, 2 * robots, STEER_MAX_COORDINATE));
    if (ring_xy != NULL)
        SSKIN_TRY(sskin_check_values("ring_xy", ring_xy, samples, 2, STEER_MAX_COORDINATE));
    SSKIN_TRY(sskin_check_flags(inactive, 0, samples, robots));

    double centre[2] = {NAN, NAN};
    for (size_t k = 0; k < samples; k++) {
        SSKIN_TRY(sskin_row_progress(k, samples, robots));

        const double before[2] = {centre[0], centre[1]};
        if (ring_xy != NULL)
            memcpy(centre, ring_xy + 2 * k, sizeof centre);
        else
            find_centroid(xy + 2 * k * robots, robots, centre);

        const double step[2] = {centre[0] - before[0], centre[1] - before[1]};
        sskin_control_state(step, centre, xy + 2 * k * robots, inactive + k * robots, robots,
                            with_flags, psi + k * width);
    }
    return SSKIN_OK;
}
