#include "io/rounded_times.h"

#include "core/time_grid.h"

#include <math.h>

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
    const double largest = fmax(fabs(time[0]), fabs(time[count - 1]));
    if (rounding->digits == 0 || rounding->last_place < -30 || largest > 1e30)
        return SSKIN_OK;

    const sskin_time_format format = {
        .last_place = rounding->unit * pow(10, rounding->last_place),
        .span = pow(10, floor(log10((double)rounding->digits)) + 1),
    };
    return sskin_grid_restore(time, count, format, rates);
}
