/* A gait for the libsskin firmware, written by sskin-gait.
 * Each step is {{servo1_us, servo2_us}, duration_ms, jitter_ms}. */
#define SSKIN_GAIT_CUSTOM \
    {{886, 1746}, 300, 0}, \
    {{2032, 1173}, 500, 50}
