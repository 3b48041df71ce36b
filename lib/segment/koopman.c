#include "segment/koopman.h"

#include <sskin/segment.h>

#include "core/error.h"
#include "core/work.h"
#include "segment/regression.h"

#include <stdlib.h>

static sskin_status solve(sskin_regression *regression, double *koopman) {
    if (regression->pairs == 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the %zu samples hold no two in a row that are not lost; an operator "
                          "needs at least one such pair",
                          regression->samples);

    bool solved = false;
    SSKIN_TRY(sskin_solve_normal(regression, koopman, &solved));
    if (!solved)
        SSKIN_TRY(sskin_solve_orthogonal(regression, koopman));

    const size_t width = (size_t)regression->width;
    if (!sskin_all_bounded(koopman, width * width))
        return SSKIN_FAIL(SSKIN_NUMERIC, "an operator has an entry beyond 1e100; bring the "
                                         "observables to like scales");
    return SSKIN_OK;
}

sskin_status sskin_koopman_weighted(const sskin_series *series, const double *weight,
                                    double *koopman) {
    sskin_regression regression;
    SSKIN_TRY(sskin_regression_start(&regression, series->width));

    sskin_regression_pose(&regression, series->psi, series->samples, weight);
    const sskin_status status = solve(&regression, koopman);

    sskin_regression_end(&regression);
    return status;
}

sskin_status sskin_koopman_whole(const sskin_series *series, double *koopman) {
    if (sskin_all_bounded(series->psi, series->samples * series->width))
        return sskin_koopman_weighted(series, NULL, koopman);
    SSKIN_TRY(sskin_check_series("psi", series->psi, series->samples, series->width));

    double *weight = calloc(series->samples, sizeof *weight);
    if (weight == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t k = 0; k + 1 < series->samples; k++)
        weight[k] = sskin_series_whole(series, k, 2);

    const sskin_status status = sskin_koopman_weighted(series, weight, koopman);
    free(weight);
    return status;
}

static sskin_status fit_window(sskin_regression *regression, const sskin_series *series,
                               size_t start, size_t window, double *koopman) {
    if (!sskin_series_whole(series, start, window)) {
        sskin_mark_lost(koopman, series->width * series->width);
        return sskin_progress(regression->done);
    }

    sskin_regression_pose(regression, sskin_series_row(series, start), window, NULL);
    return solve(regression, koopman);
}

/* Window i begins at starts[i], or at i * stride if `starts` is NULL. */
static sskin_status fit_windows(const sskin_series *series, size_t window, const size_t *starts,
                                size_t stride, size_t count, double *operators) {
    sskin_regression regression;
    SSKIN_TRY(sskin_regression_start(&regression, series->width));

    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < count && status == SSKIN_OK; i++) {
        const size_t start = starts != NULL ? starts[i] : i * stride;
        regression.done = (double)i / (double)count;
        status = fit_window(&regression, series, start, window, operators);
        operators += series->width * series->width;
    }

    sskin_regression_end(&regression);
    return status;
}

sskin_status sskin_koopman_at(const sskin_series *series, size_t window, const size_t *starts,
                              size_t count, double *operators) {
    return fit_windows(series, window, starts, 0, count, operators);
}

/* Returns the vector's length. The direction of zero is zero. */
static double find_direction(const double *vector, size_t width, double *unit) {
    const double norm = sskin_norm(vector, width);
    for (size_t i = 0; i < width; i++)
        unit[i] = norm > 0 ? vector[i] / norm : 0;
    return norm;
}

sskin_status sskin_koopman_factors_at(const sskin_series *series, const size_t *starts,
                                      size_t count, double *factors) {
    const size_t width = series->width;

    for (size_t i = 0; i < count; i++, factors += 1 + 2 * width) {
        SSKIN_TRY(sskin_row_progress(i, count, width));

        const double *pair = sskin_series_row(series, starts[i]);
        const double after = find_direction(pair + width, width, factors + 1);
        const double before = find_direction(pair, width, factors + 1 + width);

        factors[0] = before > 0 ? after / before : 0;
        if (factors[0] > SSKIN_MAX_VALUE)
            return SSKIN_FAIL(SSKIN_NUMERIC, "psi grows more than 1e100 times after row %zu",
                              starts[i]);
    }
    return SSKIN_OK;
}

size_t sskin_window_count(size_t samples, size_t window, size_t stride) {
    if (window == 0 || stride == 0 || samples < window)
        return 0;
    return (samples - window) / stride + 1;
}

sskin_status sskin_koopman_windows(const double *psi, size_t samples, size_t width, size_t window,
                                   size_t stride, double *operators) {
    SSKIN_REQUIRE(operators);
    SSKIN_TRY(sskin_check_series("psi", psi, samples, width));
    if (window < 2 || window > samples)
        return SSKIN_FAIL(SSKIN_INVALID, "window is %zu; allowed: from 2 to the %zu samples",
                          window, samples);
    if (stride == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "stride is 0; it must be at least 1");

    const size_t count = sskin_window_count(samples, window, stride);
    SSKIN_TRY(sskin_check_array("operators", count, width * width));

    const sskin_series series = {psi, samples, width};
    return fit_windows(&series, window, NULL, stride, count, operators);
}
