#include "measure/inputs.h"

#include "arena/geometry.h"
#include "core/error.h"
#include "core/work.h"

enum { FRAMES_PER_REPORT = 65536 };

static vec2 place(const sskin_body *body, size_t frame) {
    return (vec2){body->xy[2 * frame], body->xy[2 * frame + 1]};
}

sskin_robot_span sskin_span_in_ring(const sskin_arena *arena, const sskin_body *robot,
                                    const sskin_body *ring, size_t frame) {
    const vec2 centre = vec_sub(place(robot, frame), place(ring, frame));
    const double joint1 = robot->joints ? robot->joints[2 * frame] : 0;
    const double joint2 = robot->joints ? robot->joints[2 * frame + 1] : 0;

    /* In the robot's own frame, with x toward arm 1, the ring's centre is at `hub`. */
    const double *value = arena->value;
    const vec2 axis = vec_from_angle(robot->heading[frame]);
    const vec2 hub = {-vec_dot(axis, centre), -vec_cross(axis, centre)};
    const vec2 arms[2] = {vec_from_angle(joint1), vec_scale(vec_from_angle(joint2), -1)};
    if (isnan(hub.x + joint1 + joint2))
        return (sskin_robot_span){NAN, NAN};

    /* Corners and tips are rounded to half of an arm's thickness. */
    const double round = value[ARENA_ARM_THICKNESS] / 2;
    double reach = vec_length((vec2){fabs(hub.x) + value[ARENA_BODY_LENGTH] / 2 - round,
                                     fabs(hub.y) + value[ARENA_BODY_WIDTH] / 2 - round});
    vec2 tips[2];
    for (int i = 0; i < 2; i++) {
        const vec2 pivot = vec_sub((vec2){(1 - 2 * i) * value[ARENA_PIVOT_OFFSET], 0}, hub);
        tips[i] = vec_add(pivot, vec_scale(arms[i], value[ARENA_ARM_REACH]));
        reach = fmax(reach, vec_length(vec_sub(tips[i], vec_scale(arms[i], round))));
    }

    const double angle = atan2(fabs(vec_cross(tips[0], tips[1])), vec_dot(tips[0], tips[1]));
    return (sskin_robot_span){reach + round, angle / 2};
}

typedef struct {
    double samples, touching, half_angles, outside;
} contact_sums;

static void add_contact(const double *value, sskin_robot_span span, contact_sums *sums) {
    if (isnan(span.reach))
        return;

    sums->samples++;
    sums->touching += arena_room(value) - span.reach <= value[ARENA_TOUCH_GAP];
    sums->outside += span.reach > 1.1 * value[ARENA_RING_RADIUS];
    sums->half_angles += span.half_angle;
}

static sskin_status sum_contacts(const sskin_arena *arena, const sskin_take *take,
                                 const sskin_body *ring, contact_sums *sums) {
    for (size_t b = 0; b < take->body_count; b++) {
        const sskin_body *body = &take->bodies[b];
        for (size_t i = 0; body != ring && body->inactive != NULL && i < take->frames; i++) {
            if (i % FRAMES_PER_REPORT == 0)
                SSKIN_TRY(sskin_progress((double)b / (double)take->body_count));
            if (body->inactive[i] == 1)
                add_contact(arena->value, sskin_span_in_ring(arena, body, ring, i), sums);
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
    vec2 slide = {0, 0}; /* of the nudge in progress */

    for (size_t i = 1, from = 0; i < take->frames; i++) {
        const double interval = take->time[i] - take->time[from];
        if (interval < shortest)
            continue;

        const vec2 step = vec_sub(place(ring, i), place(ring, from));
        const bool seen = interval < 2 * shortest && !isnan(step.x);
        const bool sliding = seen && vec_length(step) > least_speed * interval;
        from = i;
        if (seen)
            sums.time += interval;

        /* A nudge ends when the ring slows or turns back. */
        if (!sliding || vec_dot(step, slide) <= 0) {
            sums.sizes += vec_length(slide);
            sums.count += sliding;
            slide = (vec2){0, 0};
        }
        if (sliding)
            slide = vec_add(slide, step);
    }

    sums.sizes += vec_length(slide);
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

    const nudge_sums nudges = sum_nudges(take, ring, arena->value[ARENA_NUDGE_SPEED]);
    inputs[INPUT_NUDGE_RATE] = mean(nudges.count, nudges.time);
    inputs[INPUT_NUDGE_SIZE] = mean(nudges.sizes, nudges.count);
    return SSKIN_OK;
}
