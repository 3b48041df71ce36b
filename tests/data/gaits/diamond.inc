/* A gait for the libsskin firmware, written by sskin-gait.
 * Each step is {{servo1_us, servo2_us}, duration_ms, jitter_ms}. */
#define SSKIN_GAIT_CUSTOM \
    {{2400, 1500}, 400, 0}, \
    {{1500, 2400}, 400, 0}, \
    {{600, 1500}, 400, 0}, \
    {{1500, 600}, 300, 199}
