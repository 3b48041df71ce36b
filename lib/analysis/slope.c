/* Slopes of an MSD on logarithmic axes. */
#include "analysis/input.h"

/* A lag within this factor of the end of a range is that end. */
#define SAME_LAG (1 + SSKIN_SAME_TIME)

typedef struct {
    long double count, x, y, xx, xy;
} line_sums;

/* Adds a point (weight 1) or takes it out again (-1), if it has a logarithm. */
static void weigh(line_sums *sums, double lag, double value, int weight) {
    if (!(value > 0))
        return;

    const long double x = log(lag), y = log(value);
    sums->count += weight;
    sums->x += weight * x;
    sums->y += weight * y;
    sums->xx += weight * x * x;
    sums->xy += weight * x * y;
}

static double slope_of(const line_sums *sums) {
    const long double spread = sums->count * sums->xx - sums->x * sums->x;
    if (sums->count < 2 || spread <= 0)
        return NAN;
    return (double)((sums->count * sums->xy - sums->x * sums->y) / spread);
}

static sskin_status check_curve(const double *lag, const double *value, size_t count) {
    SSKIN_REQUIRE(lag);
    SSKIN_REQUIRE(value);

    for (size_t i = 0; i < count; i++) {
        const double previous = i > 0 ? lag[i - 1] : 0;
        if (!(lag[i] > previous) || isinf(lag[i]))
            return SSKIN_FAIL(SSKIN_INVALID, "lag is %s in row %zu; it must be positive and rise",
                              sskin_number(lag[i]).text, i);

        if (value[i] < 0 || isinf(value[i]))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "value is %s in row %zu; it must be finite and not negative, or NaN",
                              sskin_number(value[i]).text, i);
    }
    return SSKIN_OK;
}

sskin_status sskin_msd_exponent(const double *lag, const double *value, size_t count,
                                double min_lag, double max_lag, double *exponent, double range[2]) {
    SSKIN_REQUIRE(exponent);
    SSKIN_TRY(check_curve(lag, value, count));
    SSKIN_TRY(sskin_check_between("min_lag", min_lag, 0, SSKIN_LARGEST));
    SSKIN_TRY(sskin_check_between("max_lag", max_lag, min_lag, INFINITY));

    /* Lags are taken relative to the first, so that a narrow range keeps its digits. */
    line_sums sums = {0};
    double first = 0, last = 0;
    for (size_t i = 0; i < count && lag[i] * SAME_LAG < max_lag; i++)
        if (lag[i] > min_lag * SAME_LAG && value[i] > 0) {
            if (first == 0)
                first = lag[i];
            last = lag[i];
            weigh(&sums, lag[i] / first, value[i], 1);
        }

    const double slope = slope_of(&sums);
    if (!isfinite(slope))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "an exponent needs 2 lags with a positive MSD between %s and %s; there "
                          "are %zu",
                          sskin_number(min_lag).text, sskin_number(max_lag).text,
                          (size_t)sums.count);

    *exponent = slope;
    if (range != NULL) {
        range[0] = first;
        range[1] = last;
    }
    return SSKIN_OK;
}

sskin_status sskin_msd_local_slope(const double *lag, const double *value, size_t count,
                                   double factor, double *slope) {
    SSKIN_REQUIRE(slope);
    SSKIN_TRY(check_curve(lag, value, count));
    SSKIN_TRY(sskin_check_between("factor", factor, 1.1, 1000));

    line_sums sums = {0};
    for (size_t i = 0, start = 0, end = 0; i < count; i++) {
        SSKIN_TRY(sskin_row_progress(i, count, 1));

        for (; end < count && lag[end] <= lag[i] * factor * SAME_LAG; end++)
            weigh(&sums, lag[end], value[end], 1);
        for (; lag[start] * factor * SAME_LAG < lag[i]; start++)
            weigh(&sums, lag[start], value[start], -1);

        slope[i] = slope_of(&sums);
    }
    return SSKIN_OK;
}
