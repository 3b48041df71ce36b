/* Quickselect. It is the inner loop of the search for neighbours, where a branch on each comparison
 * would be a toss, so unlike GSL's it partitions without one. */
#include "segment/hdbscan.h"

/* Moves the values below `pivot` to the front of the range, and returns where they end. */
static size_t partition(double *values, size_t low, size_t high, double pivot) {
    size_t below = low;
    for (size_t i = low; i < high; i++) {
        const double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < pivot;
    }
    return below;
}

double sskin_select(double *values, size_t count, size_t k) {
    size_t low = 0, high = count;

    /* The pivots are scattered by the golden ratio, so that ordered values are no slower. */
    for (uint32_t scatter = 1U << 31; high - low > 1; scatter += 0x9E3779B9U) {
        const double pivot = values[low + (size_t)((uint64_t)scatter * (high - low) >> 32)];
        size_t split = partition(values, low, high, pivot);

        if (split == low) { /* the pivot is the least, so set all its copies apart */
            split = partition(values, low, high, nextafter(pivot, INFINITY));
            if (k < split)
                return pivot;
        }

        if (k < split)
            high = split;
        else
            low = split;
    }
    return values[k];
}
