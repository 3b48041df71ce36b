/* The built-in gaits. They join two sketches of Savoie et al.: the square gait is that of their
 * phototaxis sketch, and the 199 ms jitter that of their cloud sketch. Freestanding. Each is a list
 * of initializers, so a robot carries only the one that it walks:
 *
 *     static const sskin_step steps[] SSKIN_IN_FLASH = {SSKIN_GAIT_SQUARE};
 *
 * 90 degrees is a straight arm. The servos face opposite ways: (0, 180) is a U, (180, 180) a Z. */
#ifndef SSKIN_GAIT_TABLE_H
#define SSKIN_GAIT_TABLE_H

#include "gait/step.h"

/* clang-format off */
#define SSKIN_STEP(degrees1, degrees2, duration_ms, jitter_ms) \
    {{SSKIN_PULSE_US(degrees1), SSKIN_PULSE_US(degrees2)}, duration_ms, jitter_ms}

/* The paper's gait. */
#define SSKIN_GAIT_SQUARE \
    SSKIN_STEP(180, 0, 400, 0), \
    SSKIN_STEP(0, 0, 400, 0), \
    SSKIN_STEP(0, 180, 400, 0), \
    SSKIN_STEP(180, 180, 300, 99)

#define SSKIN_GAIT_SQUARE_REVERSE \
    SSKIN_STEP(180, 0, 400, 0), \
    SSKIN_STEP(180, 180, 400, 0), \
    SSKIN_STEP(0, 180, 400, 0), \
    SSKIN_STEP(0, 0, 300, 99)

#define SSKIN_GAIT_DIAMOND \
    SSKIN_STEP(180, 90, 400, 0), \
    SSKIN_STEP(90, 180, 400, 0), \
    SSKIN_STEP(0, 90, 400, 0), \
    SSKIN_STEP(90, 0, 300, 199)

#define SSKIN_GAIT_DIAMOND_REVERSE \
    SSKIN_STEP(180, 90, 400, 0), \
    SSKIN_STEP(90, 0, 400, 0), \
    SSKIN_STEP(0, 90, 400, 0), \
    SSKIN_STEP(90, 180, 300, 199)

#define SSKIN_GAIT_QUADRANT_POSITIVE \
    SSKIN_STEP(90, 90, 400, 0), \
    SSKIN_STEP(0, 90, 400, 0), \
    SSKIN_STEP(0, 180, 400, 0), \
    SSKIN_STEP(90, 180, 300, 199)

#define SSKIN_GAIT_QUADRANT_NEGATIVE \
    SSKIN_STEP(180, 90, 400, 0), \
    SSKIN_STEP(180, 0, 400, 0), \
    SSKIN_STEP(90, 0, 400, 0), \
    SSKIN_STEP(90, 90, 300, 199)

#define SSKIN_GAIT_Z SSKIN_STEP(180, 180, 500, 0), SSKIN_STEP(0, 0, 500, 0)

/* (90 + 90 cos a, 90 + 90 sin a) degrees for a = 2 pi k / 20, to the nearest microsecond. */
#define SSKIN_GAIT_CIRCLE \
    {{2400, 1500}, 60, 0}, {{2356, 1778}, 60, 0}, {{2228, 2029}, 60, 0}, {{2029, 2228}, 60, 0}, \
    {{1778, 2356}, 60, 0}, {{1500, 2400}, 60, 0}, {{1222, 2356}, 60, 0}, {{ 971, 2228}, 60, 0}, \
    {{ 772, 2029}, 60, 0}, {{ 644, 1778}, 60, 0}, {{ 600, 1500}, 60, 0}, {{ 644, 1222}, 60, 0}, \
    {{ 772,  971}, 60, 0}, {{ 971,  772}, 60, 0}, {{1222,  644}, 60, 0}, {{1500,  600}, 60, 0}, \
    {{1778,  644}, 60, 0}, {{2029,  772}, 60, 0}, {{2228,  971}, 60, 0}, {{2356, 1222}, 60, 0}

/* Also what every robot holds while it is inactive. */
#define SSKIN_GAIT_STRAIGHT SSKIN_STEP(90, 90, 400, 0)

#define SSKIN_GAIT_U SSKIN_STEP(0, 180, 400, 0)
#define SSKIN_GAIT_N SSKIN_STEP(180, 0, 400, 0)
/* clang-format on */

#endif
