/* When each step comes, and whether the servos can keep up. */
#include "core/error.h"
#include "core/parameters.h"
#include "gait/handle.h"
#include "table/columns.h"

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

sskin_status sskin_gait_timing(const sskin_gait *gait, double servo_speed, sskin_columns **timing) {
    SSKIN_REQUIRE(gait);
    SSKIN_REQUIRE(timing);
    SSKIN_TRY(sskin_parameter_check(&speed_row, servo_speed));

    static const sskin_column_head heads[] = {{"start", "s"},    {"end", "s"},    {"servo1", "rad"},
                                              {"servo2", "rad"}, {"needed", "s"}, {0}};
    sskin_columns *made = sskin_columns_start(heads);
    size_t too_short = 0, first = 0;
    double ms = 0;
    for (size_t i = 0; i < gait->count; i++) {
        const sskin_step *step = &gait->steps[i];
        const double start = ms, needed = needed_time(gait, i, servo_speed);
        ms += step->duration_ms + step->jitter_ms / 2.0;
        SSKIN_ADD_ROW(made, start / 1e3, ms / 1e3, sskin_servo_angle(step->pulse_us[0]),
                      sskin_servo_angle(step->pulse_us[1]), needed);

        if (longest_ms(step) < 1e3 * needed) {
            if (too_short == 0)
                first = i;
            too_short++;
        }
    }

    if (too_short > 0)
        sskin_columns_warn(made,
                           "step %zu is too short for the servo to finish: it lasts at most %d "
                           "ms, and needs %.0f ms at %g rad/s (too short: %zu of %d steps)",
                           first + 1, longest_ms(&gait->steps[first]),
                           ceil(1e3 * needed_time(gait, first, servo_speed)), servo_speed,
                           too_short, gait->count);
    return sskin_columns_finish(made, SSKIN_OK, timing);
}
