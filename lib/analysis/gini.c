/* How unequally an amount is shared. */
#include "analysis/input.h"
#include "core/sort.h"

static sskin_status sort_amounts(const double *values, size_t count, double *sorted) {
    SSKIN_REQUIRE(values);

    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= SSKIN_LARGEST))
            return SSKIN_FAIL(SSKIN_INVALID, "values is %s in row %zu; allowed: 0 to 1e60",
                              sskin_number(values[i]).text, i);

    memmove(sorted, values, count * sizeof *sorted);
    return sskin_sort(sorted, count, sizeof *sorted, sskin_double_before, NULL);
}

sskin_status sskin_lorenz(const double *values, size_t count, double *share) {
    SSKIN_REQUIRE(share);
    SSKIN_TRY(sskin_check_shape(count, 1));
    SSKIN_TRY(sort_amounts(values, count, share + 1));

    double total = 0;
    share[0] = 0;
    for (size_t k = 1; k <= count; k++) {
        total += share[k];
        share[k] = total;
    }

    if (total == 0)
        total = NAN;
    for (size_t k = 0; k <= count; k++)
        share[k] /= total;
    return SSKIN_OK;
}

/* Twice the area between the curve and the diagonal is the sum of |a - b| over all pairs, over
 * count * total. The gap above the k smallest values lies within k (count - k) of the pairs. */
sskin_status sskin_gini(const double *values, size_t count, double *gini) {
    SSKIN_REQUIRE(gini);
    SSKIN_TRY(sskin_check_shape(count, 1));
    SSKIN_TEMPORARY(double, sorted, count);
    SSKIN_TRY(sort_amounts(values, count, sorted));

    double total = sorted[0], differences = 0;
    for (size_t k = 1; k < count; k++) {
        total += sorted[k];
        differences += (double)k * (double)(count - k) * (sorted[k] - sorted[k - 1]);
    }

    *gini = total > 0 ? differences / ((double)count * total) : (double)NAN;
    return SSKIN_OK;
}
