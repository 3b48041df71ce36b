/* Where the ring goes in the lab's frame. */
#include "measure/list.h"

#include "arena/arena.h"

/* The first and last rows in which a body is seen; false unless they differ. */
static bool find_ends(const sskin_trial *trial, const sskin_body *body, size_t ends[2]) {
    ends[0] = 0;
    ends[1] = trial->rows - 1;
    while (ends[0] < ends[1] && !sskin_is_seen(body, ends[0]))
        ends[0]++;
    while (ends[0] < ends[1] && !sskin_is_seen(body, ends[1]))
        ends[1]--;
    return ends[0] < ends[1];
}

sskin_status sskin_measure_velocity(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const size_t first = sskin_trial_first_tracked(trial);
    double velocity[2] = {0, 0};

    for (size_t i = first; i < trial->body_count; i++) {
        const sskin_body *body = &trial->bodies[i];
        size_t ends[2];
        if (!find_ends(trial, body, ends) || sskin_trial_is_split(trial, i))
            return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                              "the velocity is undefined: '%.80s' has no unbroken track",
                              body->name);

        for (size_t k = 0; k < 2; k++)
            velocity[k] += (body->xy[2 * ends[1] + k] - body->xy[2 * ends[0] + k]) /
                           (trial->time[ends[1]] - trial->time[ends[0]]);
    }

    sskin_record(found, "v_x", velocity[0] / (double)(trial->body_count - first));
    sskin_record(found, "v_y", velocity[1] / (double)(trial->body_count - first));
    return SSKIN_OK;
}

/* The steps toward the light sum to the fall in its distance. */
sskin_status sskin_measure_phototaxis(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const double *value = sskin_arena_values(of->arena);
    size_t ends[2], points = 0;
    SSKIN_TRY(sskin_arena_get_list(of->arena, "route", NULL, &points, NULL));
    if (value[ARENA_LIGHT] == 0 || points > 0 || !trial->ring ||
        !find_ends(trial, trial->ring, ends))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "v_light needs a ring, light=1 and no route");

    double distance[2];
    for (size_t k = 0; k < 2; k++) {
        const double *xy = trial->ring->xy + 2 * ends[k];
        distance[k] = hypot(xy[0] - value[ARENA_LIGHT_X], xy[1] - value[ARENA_LIGHT_Y]);
    }
    sskin_record(found, "v_light",
                 (distance[0] - distance[1]) / (trial->time[ends[1]] - trial->time[ends[0]]));
    return SSKIN_OK;
}

/* The points count only in their order, so a route may end where it starts. */
sskin_status sskin_measure_arrival(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const double *route = NULL, radius = sskin_arena_values(of->arena)[ARENA_ARRIVAL_RADIUS];
    size_t count = 0, point = 0;
    SSKIN_TRY(sskin_arena_get_list(of->arena, "route", &route, &count, NULL));
    if (count == 0 || trial->ring == NULL)
        return SSKIN_OK;

    for (const double *xy = trial->ring->xy; xy < trial->ring->xy + 2 * trial->rows; xy += 2)
        while (point < count &&
               hypot(xy[0] - route[2 * point], xy[1] - route[2 * point + 1]) <= radius)
            point++;
    sskin_record(found, "arrived", point == count);
    return SSKIN_OK;
}
