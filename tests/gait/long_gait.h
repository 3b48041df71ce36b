/* 62 steps, more than 256 bytes of RAM could hold: the circle three times, one step of a single
 * frame, and one with a large jitter. */
#define SSKIN_GAIT_CUSTOM                                                                          \
    SSKIN_GAIT_CIRCLE, SSKIN_STEP(1, 179, 20, 0), SSKIN_GAIT_CIRCLE, SSKIN_STEP(45, 10, 33, 500),  \
        SSKIN_GAIT_CIRCLE
