/* The gait handle: between SI units and the whole numbers that a robot stores. */
#include "gait/handle.h"

#include "core/number.h"

/* A servo gets one command in a frame, so it could miss a shorter step altogether. */
enum { MIN_STEP_MS = SSKIN_FRAME_US / 1000, MAX_STEP_MS = 60000, MAX_ROBOTS = 1000000 };

/* Lets through a limit that was computed with rounding, even in single precision. */
static const double ANGLE_SLACK = 1e-6, MS_SLACK = 1e-4;

static sskin_status to_pulse(size_t step, int servo, double angle, uint16_t *pulse_us) {
    const double degrees = angle / M_PI * 180;
    if (!(angle >= -ANGLE_SLACK && angle <= M_PI + ANGLE_SLACK))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "step %zu: the angle of servo %d is %.8g degrees (%.8g rad); "
                          "allowed: 0 to 180 degrees (0 to pi rad)",
                          step + 1, servo + 1, degrees, angle);

    *pulse_us = (uint16_t)lround(SSKIN_PULSE_US(degrees));
    return SSKIN_OK;
}

static sskin_status to_ms(size_t step, const char *name, double seconds, int least_ms,
                          uint16_t *stored_ms) {
    const double ms = seconds * 1000;
    if (!(ms >= least_ms - MS_SLACK && ms <= MAX_STEP_MS))
        return SSKIN_FAIL(SSKIN_INVALID, "step %zu: the %s is %s s; allowed: %d ms to %d s",
                          step + 1, name, sskin_number(seconds).text, least_ms, MAX_STEP_MS / 1000);

    *stored_ms = (uint16_t)lround(ms);
    return SSKIN_OK;
}

static sskin_status add_step(sskin_gait *gait, const double angles[2], double duration,
                             double jitter) {
    const size_t index = gait->count;
    sskin_step *step = &gait->steps[index];

    for (int servo = 0; servo < 2; servo++)
        SSKIN_TRY(to_pulse(index, servo, angles[servo], &step->pulse_us[servo]));
    SSKIN_TRY(to_ms(index, "duration", duration, MIN_STEP_MS, &step->duration_ms));
    SSKIN_TRY(to_ms(index, "jitter", jitter, 0, &step->jitter_ms));

    gait->count++;
    return SSKIN_OK;
}

sskin_status sskin_gait_append(sskin_gait *gait, const double numbers[4]) {
    if (gait->count == SSKIN_GAIT_MAX_STEPS)
        return SSKIN_FAIL(SSKIN_LIMIT, "a gait has at most %d steps", SSKIN_GAIT_MAX_STEPS);

    double angles[2];
    for (int servo = 0; servo < 2; servo++) {
        const double pulse = numbers[servo];
        if (!(pulse >= SSKIN_PULSE_US(0) && pulse <= SSKIN_PULSE_US(180)))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "step %d: the pulse of servo %d is %s us; allowed: %d to %d us, "
                              "which are 0 to 180 degrees",
                              gait->count + 1, servo + 1, sskin_number(pulse).text,
                              SSKIN_PULSE_US(0), SSKIN_PULSE_US(180));
        angles[servo] = sskin_servo_angle((uint16_t)lround(pulse));
    }

    /* A jitter in seconds would otherwise be rounded to none. */
    if (fabs(numbers[3] - round(numbers[3])) > MS_SLACK)
        return SSKIN_FAIL(SSKIN_INVALID, "step %d: the jitter is %s ms; it must be in whole ms",
                          gait->count + 1, sskin_number(numbers[3]).text);

    return add_step(gait, angles, numbers[2] / 1e3, numbers[3] / 1e3);
}

sskin_status sskin_gait_new(const double *angles, const double *duration, const double *jitter,
                            size_t count, sskin_gait **gait) {
    if (count == 0 || count > SSKIN_GAIT_MAX_STEPS)
        return SSKIN_FAIL(count == 0 ? SSKIN_INVALID : SSKIN_LIMIT,
                          "the gait has %zu steps; allowed: 1 to %d", count, SSKIN_GAIT_MAX_STEPS);
    SSKIN_REQUIRE(angles);
    SSKIN_REQUIRE(duration);
    SSKIN_REQUIRE(gait);

    sskin_gait made = {0};
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(add_step(&made, &angles[2 * i], duration[i], jitter ? jitter[i] : 0));
    return sskin_gait_clone(&made, gait);
}

sskin_status sskin_gait_from_steps(const sskin_step *steps, size_t count, sskin_gait **gait) {
    SSKIN_NEW(sskin_gait, made);
    for (; made->count < count; made->count++)
        made->steps[made->count] = steps[made->count];
    return SSKIN_GIVE(made, gait);
}

sskin_status sskin_gait_clone(const sskin_gait *gait, sskin_gait **copy) {
    return sskin_gait_from_steps(gait->steps, gait->count, copy);
}

const sskin_step *sskin_gait_step_list(const sskin_gait *gait) {
    return gait->steps;
}

void sskin_gait_free(sskin_gait *gait) {
    free(gait);
}

size_t sskin_gait_step_count(const sskin_gait *gait) {
    return gait ? gait->count : 0;
}

sskin_status sskin_gait_steps(const sskin_gait *gait, double *angles, double *duration,
                              double *jitter, double *pulse_widths) {
    SSKIN_REQUIRE(gait);

    for (size_t i = 0; i < gait->count; i++) {
        const sskin_step *step = &gait->steps[i];
        for (size_t servo = 0; servo < 2; servo++) {
            if (angles)
                angles[2 * i + servo] = sskin_servo_angle(step->pulse_us[servo]);
            if (pulse_widths)
                pulse_widths[2 * i + servo] = step->pulse_us[servo] / 1e6;
        }
        if (duration)
            duration[i] = step->duration_ms / 1e3;
        if (jitter)
            jitter[i] = step->jitter_ms / 1e3;
    }
    return SSKIN_OK;
}

double sskin_gait_period(const sskin_gait *gait) {
    if (gait == NULL)
        return NAN;

    double ms = 0;
    for (size_t i = 0; i < gait->count; i++)
        ms += gait->steps[i].duration_ms + gait->steps[i].jitter_ms / 2.0;
    return ms / 1e3;
}

static bool moves(const sskin_gait *gait) {
    for (size_t i = 1; i < gait->count; i++)
        for (size_t servo = 0; servo < 2; servo++)
            if (gait->steps[i].pulse_us[servo] != gait->steps[0].pulse_us[servo])
                return true;
    return false;
}

sskin_status sskin_gait_nudge_rate(const sskin_gait *gait, size_t active_robots, double *rate) {
    SSKIN_REQUIRE(gait);
    SSKIN_REQUIRE(rate);
    if (active_robots > MAX_ROBOTS)
        return SSKIN_FAIL(SSKIN_LIMIT, "active_robots is %zu; allowed: 0 to %d", active_robots,
                          MAX_ROBOTS);

    *rate = moves(gait) ? (double)active_robots * gait->count / sskin_gait_period(gait) : 0;
    return SSKIN_OK;
}
