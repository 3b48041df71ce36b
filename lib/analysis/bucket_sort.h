/* A sort for amounts, by their bits. It is about ten times as fast as one that compares. */
#ifndef SSKIN_ANALYSIS_BUCKET_SORT_H
#define SSKIN_ANALYSIS_BUCKET_SORT_H

#include <sskin/core.h>

/* For 1 to 2^32 - 1 values that are neither negative nor NaN. The arrays must not overlap. */
sskin_status sskin_bucket_sort(const double *values, size_t count, double *sorted);

#endif
