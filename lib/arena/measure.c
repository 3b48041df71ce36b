/* The kinetic model's inputs, measured from a take. */
#include "arena/robot.h"

#include "core/error.h"
#include "core/work.h"
#include "take/handle.h"

enum { FRAMES_PER_REPORT = 65536 };

static vec2 place(const sskin_body *body, size_t frame) {
    return (vec2){body->xy[2 * frame], body->xy[2 * frame + 1]};
}

typedef struct {
    double samples, touching, half_angles, outside;
} contact_sums;

/* Without joint angles an inactive robot is taken to be straight. */
static void add_sample(const sskin_body *body, size_t frame, vec2 ring, const double *value,
                       sskin_robot *robot, contact_sums *sums) {
    const vec2 centre = vec_sub(place(body, frame), ring);
    robot->position[DOF_X] = centre.x;
    robot->position[DOF_Y] = centre.y;
    robot->position[DOF_TURN] = body->heading[frame];
    for (size_t joint = 0; joint < 2; joint++)
        robot->position[DOF_JOINT + joint] = body->joints ? body->joints[2 * frame + joint] : 0;
    sskin_robot_pose(robot, value);
    vec2 tips[2];
    for (int i = 0; i < 2; i++)
        tips[i] = vec_add(robot->pivots[i],
                          vec_scale(robot->links[LINK_ARM + i].axis, value[ARENA_ARM_REACH]));
    const double angle = atan2(fabs(vec_cross(tips[0], tips[1])), vec_dot(tips[0], tips[1]));
    if (isnan(angle))
        return;
    const double gap = arena_room(value) - sskin_robot_furthest(robot, (vec2){0, 0});
    sums->samples++;
    sums->touching += gap <= value[ARENA_TOUCH_GAP];
    sums->outside += gap < -0.1 * value[ARENA_RING_RADIUS];
    sums->half_angles += angle / 2;
}

static sskin_status sum_contacts(const sskin_take *take, const sskin_body *ring,
                                 const double *value, contact_sums *sums) {
    sskin_robot robot;
    sskin_robot_init(&robot, value);
    for (size_t b = 0; b < take->body_count; b++) {
        const sskin_body *body = &take->bodies[b];
        for (size_t i = 0; body != ring && body->inactive != NULL && i < take->frames; i++) {
            if (i % FRAMES_PER_REPORT == 0)
                SSKIN_TRY(sskin_progress((double)b / (double)take->body_count));
            if (body->inactive[i] == 1)
                add_sample(body, i, place(ring, i), value, &robot, sums);
        }
    }
    if (sums->outside > 0.1 * sums->samples)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "inactive robots reach well beyond the ring in %.0f%% of their samples; "
                          "ring_radius and the robots' sizes must be the take's, and a heading "
                          "must lie along the body",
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
    nudge_sums sums = {0};
    vec2 slide = {0, 0};                /* of the nudge in progress */
    const double shortest = 0.99 / 120; /* with room for a clock's jitter */
    for (size_t i = 1, from = 0; i < take->frames; i++) {
        const double interval = take->time[i] - take->time[from];
        if (interval < shortest)
            continue;
        const vec2 step =
            interval < 2 * shortest ? vec_sub(place(ring, i), place(ring, from)) : (vec2){NAN, NAN};
        from = i;
        const bool sliding = vec_length(step) > least_speed * interval;
        sums.time += isnan(step.x) ? 0 : interval;
        if (sliding && vec_dot(step, slide) > 0) {
            slide = vec_add(slide, step);
            continue;
        }
        sums.sizes += vec_length(slide);
        sums.count += sliding;
        slide = sliding ? step : (vec2){0, 0};
    }
    sums.sizes += vec_length(slide);
    return sums;
}

static void write_mean(double *output, double sum, double count) {
    if (output != NULL)
        *output = count > 0 ? sum / count : NAN;
}

sskin_status sskin_arena_measure(const sskin_arena *arena, const sskin_take *take,
                                 double *contact_fraction, double *half_angle, double *nudge_rate,
                                 double *nudge_size) {
    SSKIN_TRY(sskin_arena_check(arena));
    size_t ring = 0;
    SSKIN_TRY(sskin_take_find(take, "ring", &ring));
    contact_sums contacts = {0};
    SSKIN_TRY(sum_contacts(take, &take->bodies[ring], arena->value, &contacts));
    const nudge_sums nudges =
        sum_nudges(take, &take->bodies[ring], arena->value[ARENA_NUDGE_SPEED]);
    write_mean(contact_fraction, contacts.touching, contacts.samples);
    write_mean(half_angle, contacts.half_angles, contacts.samples);
    write_mean(nudge_rate, nudges.count, nudges.time);
    write_mean(nudge_size, nudges.sizes, nudges.count);
    return SSKIN_OK;
}
