#include "io/rounded_times.h"

#include "core/time_grid.h"

void sskin_rounding_note(sskin_rounding *rounding, const sskin_decimal *number) {
    uint64_t digits = number->digits;
    int place = number->exponent;
    if (digits == 0)
        return;
    for (; digits % 10 == 0; digits /= 10)
        place++;
    if (place < rounding->last_place)
        rounding->last_place = place;
    if (digits > rounding->digits)
        rounding->digits = digits;
}

sskin_status sskin_snap_to_grid(double *time, size_t count, const sskin_rounding *rounding,
                                const double rates[2]) {
    return sskin_grid_restore(time, count, rounding->unit, rates);
}
