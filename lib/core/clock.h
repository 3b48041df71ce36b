/* Rising times, free of their rounding, and the frame of each row. */
#ifndef SSKIN_CORE_CLOCK_H
#define SSKIN_CORE_CLOCK_H

#include "core/time_grid.h"

typedef struct {
    size_t rows;
    sskin_grid grid;
    double usual; /* the ticks from one frame to the next */

    /* Read these through the functions below. On a filled grid both are NULL, for 0, 1, 2, ... */
    double *ticks;   /* the time since the first row, in steps of the grid */
    uint64_t *frame; /* rises by more than 1 where frames are skipped */
} sskin_clock;

/* Checks one or more times; NULL means 0, 1, 2, ... Release it even after a failure. */
sskin_status sskin_clock_read(const double *time, size_t rows, sskin_clock *clock);

void sskin_clock_release(sskin_clock *clock);

static inline double sskin_clock_tick(const sskin_clock *clock, size_t row) {
    return clock->ticks != NULL ? clock->ticks[row] : (double)(int64_t)row;
}

static inline uint64_t sskin_clock_frame(const sskin_clock *clock, size_t row) {
    return clock->frame != NULL ? clock->frame[row] : row;
}

/* The frames from one row to a later one. */
static inline uint64_t sskin_clock_frames(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_frame(clock, to) - sskin_clock_frame(clock, from);
}

static inline double sskin_clock_ticks(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_tick(clock, to) - sskin_clock_tick(clock, from);
}

static inline double sskin_clock_seconds(const sskin_clock *clock, size_t from, size_t to) {
    return sskin_clock_ticks(clock, from, to) * clock->grid.step;
}

/* A stride keeps frames 0, stride, 2 stride, ... This is the next row that it keeps after one
 * that it keeps, or `rows` if there is none. */
static inline size_t sskin_clock_next_kept(const sskin_clock *clock, size_t row, size_t stride) {
    if (clock->frame == NULL || stride == 1)
        return stride < clock->rows - row ? row + stride : clock->rows;

    if (stride < clock->rows - row && sskin_clock_frames(clock, row, row + stride) == stride)
        return row + stride;
    do
        row++;
    while (row < clock->rows && clock->frame[row] % stride != 0);
    return row;
}

#endif
