/* When each step comes, and whether the servos can keep up. */
#include "core/error.h"
#include "core/parameters.h"
#include "gait/handle.h"
#include "table/result.h"

static const sskin_parameter speed_row = {"servo_speed", "rad/s", "", SSKIN_SERVO_SPEED, 0.01, 100};

/* A lower bound: the longer of the two turns, at full speed throughout. */
static double needed_time(const sskin_gait *gait, size_t index, double servo_speed) {
    const sskin_step *to = &gait->steps[index];
    const sskin_step *from = &gait->steps[(index + gait->count - 1) % gait->count];

    double turn = 0;
    for (int servo = 0; servo < 2; servo++)
        turn = fmax(turn, fabs(sskin_servo_angle(to->pulse_us[servo]) -
                               sskin_servo_angle(from->pulse_us[servo])));
    return turn / servo_speed;
}

static int longest_ms(const sskin_step *step) {
    return step->duration_ms + step->jitter_ms;
}

static sskin_status warn_of_short_steps(const sskin_gait *gait, const double *needed,
                                        double servo_speed, sskin_columns *timing) {
    size_t count = 0, first = 0;
    for (size_t i = gait->count; i-- > 0;)
        if (longest_ms(&gait->steps[i]) < 1e3 * needed[i]) {
            count++;
            first = i;
        }
    if (count == 0)
        return SSKIN_OK;

    return sskin_columns_warn(timing,
                              "step %zu is too short for the servo to finish: it lasts at most %d "
                              "ms, and needs %.0f ms at %g rad/s (too short: %zu of %d steps)",
                              first + 1, longest_ms(&gait->steps[first]), ceil(1e3 * needed[first]),
                              servo_speed, count, gait->count);
}

static sskin_status fill_timing(const sskin_gait *gait, double servo_speed, sskin_columns *timing) {
    double *start, *end, *servo1, *servo2, *needed;
    SSKIN_TRY(sskin_columns_add(timing, "start", "s", &start));
    SSKIN_TRY(sskin_columns_add(timing, "end", "s", &end));
    SSKIN_TRY(sskin_columns_add(timing, "servo1", "rad", &servo1));
    SSKIN_TRY(sskin_columns_add(timing, "servo2", "rad", &servo2));
    SSKIN_TRY(sskin_columns_add(timing, "needed", "s", &needed));

    double ms = 0;
    for (size_t i = 0; i < gait->count; i++) {
        const sskin_step *step = &gait->steps[i];
        start[i] = ms / 1e3;
        ms += step->duration_ms + step->jitter_ms / 2.0;
        end[i] = ms / 1e3;

        servo1[i] = sskin_servo_angle(step->pulse_us[0]);
        servo2[i] = sskin_servo_angle(step->pulse_us[1]);
        needed[i] = needed_time(gait, i, servo_speed);
    }

    return warn_of_short_steps(gait, needed, servo_speed, timing);
}

sskin_status sskin_gait_timing(const sskin_gait *gait, double servo_speed, sskin_columns **timing) {
    SSKIN_REQUIRE(gait);
    SSKIN_REQUIRE(timing);
    SSKIN_TRY(sskin_parameter_check(&speed_row, servo_speed));

    sskin_columns *made = NULL;
    SSKIN_TRY(sskin_columns_new(gait->count, &made));
    const sskin_status status = fill_timing(gait, servo_speed, made);
    if (status == SSKIN_OK)
        *timing = made;
    else
        sskin_columns_free(made);
    return status;
}
