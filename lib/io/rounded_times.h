/* Restoring times that were rounded when they were written. */
#ifndef SSKIN_IO_ROUNDED_TIMES_H
#define SSKIN_IO_ROUNDED_TIMES_H

#include "io/table/decimal.h"

#include <sskin/core.h>

/* How a column was rounded: to a decimal place, or to a count of significant digits. */
typedef struct {
    double unit;     /* of the column, in seconds */
    int last_place;  /* the lowest power of ten with a digit that is not 0, and at most 0 */
    uint64_t digits; /* the longest run of significant digits */
} sskin_rounding;

void sskin_rounding_note(sskin_rounding *rounding, const sskin_decimal *number);

/* If the rising times lie on a grid, perhaps with holes, up to their rounding, moves them onto it.
 * `rates` are two frame rates (Hz) to try first; 0 is none. */
sskin_status sskin_snap_to_grid(double *time, size_t count, const sskin_rounding *rounding,
                                const double rates[2]);

#endif
