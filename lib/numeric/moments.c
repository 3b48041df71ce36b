/* A running mean with its standard error. */
#include <sskin/columns.h>

#include "core/error.h"

#include <math.h>

sskin_status sskin_mean_add(sskin_mean *sum, const double *values, size_t count) {
    SSKIN_REQUIRE(sum);
    if (count > 0)
        SSKIN_REQUIRE(values);

    /* Welford's recurrence, which keeps the spread of values that are far from 0. */
    double seen = sum->count, mean = seen > 0 ? sum->mean : 0, squares = sum->squares;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;

        const double offset = values[i] - mean;
        seen++;
        mean += offset / seen;
        squares += offset * (values[i] - mean);
    }

    *sum = (sskin_mean){.count = seen, .mean = NAN, .error = NAN, .squares = squares};
    if (seen > 0)
        sum->mean = mean;
    if (seen > 1)
        sum->error = sqrt(squares / (seen * (seen - 1)));
    return SSKIN_OK;
}
