/* Reading an arena, and setting it up for a study. */
#include "study/runner.h"

#include <math.h>

sskin_status sskin_arena_find_parameter(const char *name, const sskin_parameter **row) {
    size_t index = 0;
    SSKIN_TRY(sskin_parameters_find(&sskin_arena_table, name, &index));
    *row = sskin_arena_parameter(index);
    return SSKIN_OK;
}

double sskin_arena_value(const sskin_arena *arena, const char *name) {
    double value = NAN;
    sskin_arena_get(arena, name, &value);
    return value;
}

size_t sskin_arena_list_length(const sskin_arena *arena, const char *name) {
    size_t count = 0;
    sskin_arena_get_list(arena, name, NULL, &count, NULL);
    return count;
}

sskin_status sskin_stop_a_robot(sskin_arena *arena) {
    const bool lit =
        sskin_arena_value(arena, "light") != 0 || sskin_arena_list_length(arena, "route") > 0;
    const bool held =
        sskin_arena_value(arena, "inactive") > 0 || sskin_arena_list_length(arena, "holds") > 0;
    if (lit || held)
        return SSKIN_OK;
    return sskin_arena_set(arena, "inactive", 1);
}

sskin_status sskin_prepare_for_drift(sskin_arena *arena) {
    if (sskin_arena_value(arena, "ring") == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "ring is 0; drift is the motion of a ring");
    if (sskin_arena_value(arena, "ring_fixed") != 0)
        return SSKIN_FAIL(SSKIN_INVALID, "ring_fixed is 1; drift needs a ring that can move");
    return sskin_stop_a_robot(arena);
}

double sskin_round_to_digits(double value, int digits) {
    /* Powers of ten are exact up to 1e22, so that the result prints with no more digits. */
    const double decimals = digits - 1 - floor(log10(fabs(value)));
    if (!(fabs(decimals) <= 22))
        return value;

    const double scale = pow(10, fabs(decimals));
    if (decimals < 0)
        return round(value / scale) * scale;
    return round(value * scale) / scale;
}
