/* The kinetic model's inputs, from a take whose poses are those of the bodies. */
#include "measure/list.h"
#include "measure/replay.h"

sskin_extent sskin_span_in_ring(const sskin_arena *arena, const sskin_body *robot,
                                const sskin_body *ring, size_t frame) {
    static const double straight[2] = {0, 0};
    const double *xy = &robot->xy[2 * frame], *centre = &ring->xy[2 * frame];
    const double pose[3] = {xy[0] - centre[0], xy[1] - centre[1], robot->heading[frame]};
    return sskin_arena_extent(arena, pose, robot->joints ? &robot->joints[2 * frame] : straight);
}

typedef struct {
    double samples, touching, half_angles, outside;
} contact_sums;

static void add_contact(const double *value, sskin_extent span, contact_sums *sums) {
    if (isnan(span.reach))
        return;

    sums->samples++;
    sums->touching += arena_room(value) - span.reach <= value[ARENA_TOUCH_GAP];
    sums->outside += span.reach > 1.1 * value[ARENA_RING_RADIUS];
    sums->half_angles += span.half_angle;
}

static sskin_status sum_contacts(const sskin_arena *arena, const sskin_trial *trial,
                                 contact_sums *sums) {
    for (const sskin_body *robot = trial->bodies; robot < trial->bodies + trial->robots; robot++)
        for (size_t row = 0; robot->inactive != NULL && row < trial->rows; row++) {
            SSKIN_TRY(sskin_row_progress(row, trial->rows, 1));
            if (robot->inactive[row] == 1)
                add_contact(sskin_arena_values(arena),
                            sskin_span_in_ring(arena, robot, trial->ring, row), sums);
        }

    /* A few may be outside, since a robot that has just stopped is not yet straight. */
    if (sums->outside > 0.1 * sums->samples)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "inactive robots reach well beyond the ring in %.0f%% of their samples; "
                          "ring_radius, the robots' sizes and their markers must be the take's",
                          100 * sums->outside / sums->samples);
    return SSKIN_OK;
}

sskin_status sskin_measure_contacts(const sskin_subject *of, sskin_columns *found) {
    contact_sums sums = {0};
    if (of->trial->ring != NULL)
        SSKIN_TRY(sum_contacts(of->arena, of->trial, &sums));
    if (sums.samples == 0)
        return SSKIN_OK;

    sskin_record(found, "contact_fraction", sums.touching / sums.samples);
    sskin_record(found, "half_angle", sums.half_angles / sums.samples);
    return SSKIN_OK;
}
