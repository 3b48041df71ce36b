/* Values are dealt into buckets by the highest bits in which they differ, and each full bucket is
 * dealt again. Then every value is near its place, and one pass of insertion finishes. */
#include "analysis/bucket_sort.h"

#include "core/bits.h"
#include "core/error.h"
#include "core/work.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_BUCKETS = 4096, /* their counts, and the places being written, fit the cache */
    FEW = 24,           /* so few in a bucket are left to insertion */
    PER_REPORT = 1 << 16
};

static int64_t key_of(double value) {
    return sskin_bits(value) & INT64_MAX; /* -0 is 0 */
}

/* Writes `values` to `dealt` with each at most FEW places from its own. `values` may be `spare`. */
// NOLINTNEXTLINE(misc-no-recursion): each level uses up five or more of the 63 bits
static sskin_status deal(const double *values, size_t count, double *dealt, double *spare,
                         double done) {
    int64_t lowest = INT64_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t key = key_of(values[i]);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }

    /* About one value to a bucket, as far as the buckets go. */
    const int64_t most = 2 * count < MAX_BUCKETS ? 2 * (int64_t)count : MAX_BUCKETS;
    int shift = 0;
    if (highest - lowest >= most)
        shift = 64 - __builtin_clzll((uint64_t)((highest - lowest) / most));
    const size_t buckets = (size_t)((highest - lowest) >> shift) + 1;

    uint32_t next[MAX_BUCKETS];
    memset(next, 0, buckets * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[(key_of(values[i]) - lowest) >> shift]++;

    uint32_t fullest = 0;
    for (uint32_t bucket = 0, place = 0; bucket < buckets; bucket++) {
        const uint32_t held = next[bucket];
        fullest = held > fullest ? held : fullest;
        next[bucket] = place;
        place += held;
    }

    for (size_t i = 0; i < count; i++) {
        dealt[next[(key_of(values[i]) - lowest) >> shift]++] = values[i];
        if (i % PER_REPORT == 0)
            SSKIN_TRY(sskin_progress(done));
    }

    /* With no shift, the values in a bucket are equal. */
    if (shift == 0 || fullest <= FEW)
        return SSKIN_OK;

    for (size_t bucket = 0, start = 0; bucket < buckets; start = next[bucket++]) {
        const size_t held = next[bucket] - start;
        if (held <= FEW)
            continue;
        if (values != spare)
            done = (double)start / (double)count;
        memcpy(spare, dealt + start, held * sizeof *spare);
        SSKIN_TRY(deal(spare, held, dealt + start, spare, done));
    }
    return SSKIN_OK;
}

/* Most values move by one place or none, which takes no branch. */
static void insert_each(double *values, size_t count) {
    double largest = values[0];

    for (size_t i = 1; i < count; i++) {
        const double next = values[i], smaller = next < largest ? next : largest;
        largest = next > largest ? next : largest;

        size_t place = i - 1;
        for (; place > 0 && values[place - 1] > smaller; place--)
            values[place] = values[place - 1];
        values[place] = smaller;
    }
    values[count - 1] = largest;
}

sskin_status sskin_bucket_sort(const double *values, size_t count, double *sorted) {
    double *spare = malloc(count * sizeof *spare);
    if (spare == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_status status = deal(values, count, sorted, spare, 0);
    free(spare);
    SSKIN_TRY(status);

    insert_each(sorted, count);
    return SSKIN_OK;
}
