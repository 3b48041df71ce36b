/* Counting how often each pair of labels occurs, by sorting, since a square table of many labels
 * would not fit. */
#ifndef SSKIN_NUMERIC_TALLY_H
#define SSKIN_NUMERIC_TALLY_H

#include "core/sort.h"

/* The columns of a row. */
enum { TALLY_FIRST, TALLY_SECOND, TALLY_COUNT, TALLY_WIDTH };
typedef size_t sskin_tally_row[TALLY_WIDTH];

typedef struct {
    sskin_tally_row *rows; /* the caller's room, for as many as are added */
    size_t count;
} sskin_tally;

static inline void sskin_tally_add(sskin_tally *tally, size_t first, size_t second, size_t times) {
    size_t *last = tally->count > 0 ? tally->rows[tally->count - 1] : NULL;
    if (last != NULL && last[TALLY_FIRST] == first && last[TALLY_SECOND] == second)
        last[TALLY_COUNT] += times;
    else
        memcpy(tally->rows[tally->count++], (size_t[]){first, second, times}, sizeof *tally->rows);
}

static inline bool sskin_tally_before(const void *left, const void *right, const void *unused) {
    (void)unused;
    const size_t *a = left, *b = right;
    if (a[TALLY_FIRST] != b[TALLY_FIRST])
        return a[TALLY_FIRST] < b[TALLY_FIRST];
    return a[TALLY_SECOND] < b[TALLY_SECOND];
}

/* Leaves one row for each pair, in rising order. */
static inline sskin_status sskin_tally_finish(sskin_tally *tally) {
    const sskin_tally all = *tally;
    SSKIN_TRY(sskin_sort(all.rows, all.count, sizeof *all.rows, sskin_tally_before, NULL));

    tally->count = 0;
    for (size_t i = 0; i < all.count; i++)
        sskin_tally_add(tally, all.rows[i][TALLY_FIRST], all.rows[i][TALLY_SECOND],
                        all.rows[i][TALLY_COUNT]);
    return SSKIN_OK;
}

#endif
