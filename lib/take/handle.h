/* The take's layout. */
#ifndef SSKIN_TAKE_HANDLE_H
#define SSKIN_TAKE_HANDLE_H

#include "take/take.h"

struct sskin_take {
    size_t frames;
    double *time;
    size_t body_count;
    size_t body_capacity;
    sskin_body *bodies;
    uint32_t *slots;      /* a hash table of 2 * body_capacity entries: a body's index + 1, or 0 */
    sskin_columns *notes; /* a result with only warnings, or NULL */
};

#endif
