/* What follows from labels alone: transitions, and the agreement of two labellings. */
#include <sskin/segment.h>

#include "core/error.h"
#include "segment/series.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ITEMS = 10000000 };

sskin_status sskin_count_transitions(const int *labels, size_t samples, size_t behaviours,
                                     size_t *counts) {
    SSKIN_REQUIRE(labels);
    SSKIN_REQUIRE(counts);
    SSKIN_TRY(sskin_check_array("counts", behaviours, behaviours));
    for (size_t k = 0; k < samples; k++)
        if (labels[k] < -1 || labels[k] >= (int)behaviours)
            return SSKIN_FAIL(SSKIN_INVALID, "label %zu is %d; allowed: -1 to %d", k, labels[k],
                              (int)behaviours - 1);

    memset(counts, 0, behaviours * behaviours * sizeof *counts);
    for (size_t k = 1; k < samples; k++)
        if (labels[k - 1] >= 0 && labels[k] >= 0 && labels[k - 1] != labels[k])
            counts[(size_t)labels[k - 1] * behaviours + (size_t)labels[k]]++;
    return SSKIN_OK;
}

/* The items that have one label in the first labelling and one in the second. */
typedef struct {
    int first, second;
    size_t items;
} group;

/* A group's place in a hash table: Fibonacci hashing, then the next place that is free or its own.
 */
static group *find_group(group *groups, size_t size, int first, int second) {
    const uint64_t key = (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
    const uint64_t hash = key * 0x9E3779B97F4A7C15U >> 32;

    size_t slot = (size_t)(hash * size >> 32);
    while (groups[slot].items > 0 && (groups[slot].first != first || groups[slot].second != second))
        slot = (slot + 1) % size;
    return groups + slot;
}

/* The pairs of items that are together in both labellings. */
static sskin_status pairs_together(const int *first, const int *second, size_t count,
                                   double *pairs) {
    const size_t size = 2 * count; /* so the table is at most half full */
    group *groups = calloc(size, sizeof *groups);
    if (groups == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < count && status == SSKIN_OK; i++) {
        group *own = find_group(groups, size, first[i], second[i]);
        *pairs += (double)own->items;
        *own = (group){first[i], second[i], own->items + 1};
        status = sskin_row_progress(i, count, 1);
    }

    free(groups);
    return status;
}

/* Hubert and Arabie (1985): the pairs that are together in both, on a scale from their number by
 * chance to the most that there could be. */
sskin_status sskin_adjusted_rand_index(const int *first, const int *second, size_t count,
                                       double *index) {
    SSKIN_REQUIRE(first);
    SSKIN_REQUIRE(second);
    SSKIN_REQUIRE(index);
    if (count < 2 || count > MAX_ITEMS)
        return SSKIN_FAIL(count < 2 ? SSKIN_INVALID : SSKIN_LIMIT,
                          "there are %zu labels; allowed: 2 to %d", count, MAX_ITEMS);

    double both = 0, in_first = 0, in_second = 0;
    SSKIN_TRY(pairs_together(first, second, count, &both));
    SSKIN_TRY(pairs_together(first, first, count, &in_first));
    SSKIN_TRY(pairs_together(second, second, count, &in_second));

    const double chance = in_first * in_second / (0.5 * (double)count * (double)(count - 1));
    const double most = 0.5 * (in_first + in_second);
    *index = both == most ? 1 : (both - chance) / (most - chance);
    return SSKIN_OK;
}
