/* A merge sort for long arrays. Unlike qsort it is stable, can be interrupted, and is quick on
 * runs that are in order. It is inline, so that each use compiles its comparison in. */
#ifndef SSKIN_CORE_SORT_H
#define SSKIN_CORE_SORT_H

#include "core/cpu.h"
#include "core/memory.h"
#include "core/work.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* True if `left` must come before `right`. */
typedef bool (*sskin_before_fn)(const void *left, const void *right, const void *context);

/* For doubles that are not NaN, and structs that start with one. */
static inline bool sskin_double_before(const void *left, const void *right, const void *unused) {
    (void)unused;
    return *(const double *)left < *(const double *)right;
}

/* After a failure the items are in no useful state. */
SSKIN_INLINE sskin_status sskin_sort(void *items, size_t count, size_t size, sskin_before_fn before,
                                     const void *context) {
    enum { MOVES_PER_REPORT = 1 << 16 };

    SSKIN_TEMPORARY(char, spare, count * size);
    for (size_t run = 1, moves = 0; run < count; run *= 2) {
        const double done = log2((double)run) / log2((double)count);

        for (size_t start = 0; start + run < count; start += 2 * run) {
            const size_t both = count - start < 2 * run ? count - start : 2 * run;
            char *out = (char *)items + start * size;
            const char *right = out + run * size, *right_end = out + both * size;
            if (!before(right, right - size, context))
                continue;

            /* The left run steps aside. Once it is used up, the rest of the right is in place. */
            memcpy(spare, out, run * size);
            const char *left = spare, *left_end = spare + run * size;
            for (; left < left_end; out += size) {
                const bool from_right = right < right_end && before(right, left, context);
                memcpy(out, from_right ? right : left, size);
                right += size * from_right;
                left += size * !from_right;

                if (++moves % MOVES_PER_REPORT == 0)
                    SSKIN_TRY(sskin_progress(done));
            }
        }
    }
    return SSKIN_OK;
}

#endif
