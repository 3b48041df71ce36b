/* What follows from labels alone: transitions, and the agreement of two labellings. */
#include <sskin/segment.h>

#include "numeric/tally.h"
#include "segment/series.h"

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

/* The pairs of items that are together in both labellings. */
static sskin_status pairs_together(const int *first, const int *second, size_t count,
                                   double *pairs) {
    SSKIN_TEMPORARY(sskin_tally_row, rows, count);
    sskin_tally groups = {rows};
    for (size_t i = 0; i < count; i++)
        sskin_tally_add(&groups, (size_t)first[i], (size_t)second[i], 1);
    SSKIN_TRY(sskin_tally_finish(&groups));

    for (size_t i = 0; i < groups.count; i++) {
        const double items = (double)groups.rows[i][TALLY_COUNT];
        *pairs += items * (items - 1) / 2;
    }
    return SSKIN_OK;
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
