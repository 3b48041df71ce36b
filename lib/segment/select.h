/* Order statistics. */
#ifndef SSKIN_SEGMENT_SELECT_H
#define SSKIN_SEGMENT_SELECT_H

#include <stddef.h>

/* Rearranges finite values so that values[k] is in its sorted place, with none larger
 * before it. Returns that value. */
double sskin_select(double *values, size_t count, size_t k);

#endif
