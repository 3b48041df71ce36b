/* The firmware's sequencer, run against a recorded light signal. */
#include "core/error.h"
#include "core/number.h"
#include "core/random.h"
#include "core/work.h"
#include "gait/handle.h"
#include "gait/sequencer.h"

enum { MAX_SPAN_S = 10000000, SLICE = 1 << 16 };

static sskin_status check_time(const double *time, size_t i) {
    if (!isfinite(time[i]))
        return SSKIN_FAIL(SSKIN_INVALID, "time[%zu] is %s; it must be finite", i,
                          sskin_number(time[i]).text);
    if (i > 0 && time[i] < time[i - 1])
        return SSKIN_FAIL(SSKIN_INVALID, "time[%zu] is %s s, after %s s; times must not decrease",
                          i, sskin_number(time[i]).text, sskin_number(time[i - 1]).text);
    if (time[i] - time[0] > MAX_SPAN_S)
        return SSKIN_FAIL(SSKIN_LIMIT, "time[%zu] is %s s; allowed: up to %d s after the first", i,
                          sskin_number(time[i]).text, MAX_SPAN_S);
    return SSKIN_OK;
}

static sskin_status check_signal(const double *time, const double *light, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i % SLICE == SLICE - 1)
            SSKIN_TRY(sskin_progress(0));

        SSKIN_TRY(check_time(time, i));
        for (size_t k = 2 * i; light && k < 2 * i + 2; k++)
            if (!(light[k] >= 0 && light[k] <= SSKIN_LIGHT_FULL))
                return SSKIN_FAIL(SSKIN_INVALID, "light at time[%zu] is %s; allowed: 0 to %d", i,
                                  sskin_number(light[k]).text, SSKIN_LIGHT_FULL);
    }
    return SSKIN_OK;
}

/* The robot's own clock has 32 bits and wraps; this one does not. */
static uint64_t clock_ms(const double *time, size_t i) {
    return (uint64_t)((time[i] - time[0]) * 1e3 + 0.5);
}

/* Rounds up, so that whatever is above the threshold is lit. */
static uint16_t reading(const double *light, size_t row, size_t sensor) {
    return light ? (uint16_t)ceil(light[2 * row + sensor]) : 0;
}

sskin_status sskin_gait_play(const sskin_gait *gait, const double *time, const double *light,
                             size_t count, uint64_t seed, double *angles, double *inactive) {
    SSKIN_REQUIRE(gait);
    if (count == 0)
        return SSKIN_OK;
    SSKIN_REQUIRE(time);
    SSKIN_TRY(check_signal(time, light, count));

    sskin_random random = sskin_random_stream(seed, 0, SSKIN_STREAM_GAIT);
    sskin_sequencer robot;
    sskin_sequencer_start(&robot, gait->steps, gait->count, (uint32_t)sskin_random_bits(&random),
                          0);
    const double span_ms = (double)clock_ms(time, count - 1) + 1;
    uint64_t step_end = robot.length_ms;

    /* Each turn takes the earlier of two events: the end of a step, or sample i. */
    for (size_t i = 0, turn = 1; i < count; turn++) {
        const uint64_t now = clock_ms(time, i);
        if (turn % SLICE == 0)
            SSKIN_TRY(sskin_progress(fmin((double)step_end, (double)now) / span_ms));

        if (step_end <= now) {
            const size_t row = step_end == now ? i : i - 1;
            sskin_sequencer_advance(&robot, (uint32_t)step_end, reading(light, row, 0),
                                    reading(light, row, 1));
            step_end += robot.length_ms;
            continue;
        }

        for (size_t servo = 0; angles && servo < 2; servo++)
            angles[2 * i + servo] = sskin_servo_angle(robot.pulse_us[servo]);
        if (inactive)
            inactive[i] = !robot.light.active;
        i++;
    }
    return SSKIN_OK;
}
