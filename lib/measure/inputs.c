#include "measure/inputs.h"

#include "measure/list.h"

enum { FRAMES_PER_REPORT = 65536 };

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

static sskin_status sum_contacts(const sskin_arena *arena, const sskin_take *take,
                                 const sskin_body *ring, contact_sums *sums) {
    for (size_t b = 0; b < sskin_take_body_count(take); b++) {
        const sskin_body *body = &sskin_take_bodies(take)[b];
        for (size_t i = 0;
             body != ring && body->inactive != NULL && i < sskin_take_frame_count(take); i++) {
            if (i % FRAMES_PER_REPORT == 0)
                SSKIN_TRY(sskin_progress((double)b / (double)sskin_take_body_count(take)));
            if (body->inactive[i] == 1)
                add_contact(sskin_arena_values(arena), sskin_span_in_ring(arena, body, ring, i),
                            sums);
        }
    }

    /* A few may be outside, since a robot that has just stopped is not yet straight. */
    if (sums->outside > 0.1 * sums->samples)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "inactive robots reach well beyond the ring in %.0f%% of their samples; "
                          "ring_radius, the robots' sizes and their markers must be the take's",
                          100 * sums->outside / sums->samples);
    return SSKIN_OK;
}

typedef struct {
    double time, count, sizes;
} nudge_sums;

/* A faster camera sees more and smaller nudges, so they are always counted in steps of 1/120 s, or
 * the shortest above that. A step that is twice as long, or has a lost end, counts neither as time
 * nor as motion. */
static nudge_sums sum_nudges(const sskin_take *take, const sskin_body *ring, double least_speed) {
    const double shortest = 0.99 / 120; /* with room for a clock's jitter */
    nudge_sums sums = {0};
    double slide[2] = {0, 0}; /* of the nudge in progress */

    for (size_t i = 1, from = 0; i < sskin_take_frame_count(take); i++) {
        const double interval = sskin_take_time(take)[i] - sskin_take_time(take)[from];
        if (interval < shortest)
            continue;

        const double *xy = ring->xy;
        const double step[2] = {xy[2 * i] - xy[2 * from], xy[2 * i + 1] - xy[2 * from + 1]};
        const bool seen = interval < 2 * shortest && !isnan(step[0]);
        const bool sliding = seen && hypot(step[0], step[1]) > least_speed * interval;
        from = i;
        if (seen)
            sums.time += interval;

        /* A nudge ends when the ring slows or turns back. */
        if (!sliding || step[0] * slide[0] + step[1] * slide[1] <= 0) {
            sums.sizes += hypot(slide[0], slide[1]);
            sums.count += sliding;
            slide[0] = slide[1] = 0;
        }
        for (int k = 0; sliding && k < 2; k++)
            slide[k] += step[k];
    }

    sums.sizes += hypot(slide[0], slide[1]);
    return sums;
}

static double mean(double sum, double count) {
    return count > 0 ? sum / count : NAN;
}

sskin_status sskin_find_inputs(const sskin_arena *arena, const sskin_take *take,
                               const sskin_body *ring, double inputs[INPUT_COUNT]) {
    contact_sums contacts = {0};
    SSKIN_TRY(sum_contacts(arena, take, ring, &contacts));
    inputs[INPUT_CONTACT_FRACTION] = mean(contacts.touching, contacts.samples);
    inputs[INPUT_HALF_ANGLE] = mean(contacts.half_angles, contacts.samples);

    const nudge_sums nudges = sum_nudges(take, ring, sskin_arena_values(arena)[ARENA_NUDGE_SPEED]);
    inputs[INPUT_NUDGE_RATE] = mean(nudges.count, nudges.time);
    inputs[INPUT_NUDGE_SIZE] = mean(nudges.sizes, nudges.count);
    return SSKIN_OK;
}

sskin_status sskin_measure_contacts(const sskin_subject *of, sskin_columns *found) {
    contact_sums sums = {0};
    if (of->trial->ring != NULL)
        SSKIN_TRY(sum_contacts(of->arena, of->trial->take, of->trial->ring, &sums));

    sskin_record(found, "contact_fraction", mean(sums.touching, sums.samples));
    sskin_record(found, "half_angle", mean(sums.half_angles, sums.samples));
    return SSKIN_OK;
}

sskin_status sskin_measure_nudges(const sskin_subject *of, sskin_columns *found) {
    if (of->trial->ring == NULL)
        return SSKIN_OK;

    const nudge_sums sums = sum_nudges(of->trial->take, of->trial->ring,
                                       sskin_arena_values(of->arena)[ARENA_NUDGE_SPEED]);
    sskin_record(found, "nudge_rate", mean(sums.count, sums.time));
    sskin_record(found, "nudge_size", mean(sums.sizes, sums.count));
    return SSKIN_OK;
}
