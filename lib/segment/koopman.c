/* Koopman operators of a series, and of its windows. */
#include "segment/dynamics.h"
#include "segment/regression.h"

/* Enough for BLAS to run at full speed. It is no power of two, so columns share no cache sets. */
enum { BLOCK_ROWS = 264 };

static void release(sskin_regression *r) {
    free(r->x);
}

static sskin_status make_room(sskin_regression *r, size_t width) {
    /* A problem with fewer pairs than observables must fit in one block. */
    const size_t stride = width > BLOCK_ROWS ? width : BLOCK_ROWS;
    const size_t block = stride * width, square = width * width;
    const size_t work = (width + 1) * 4 * SSKIN_QR_PANEL;

    *r = (sskin_regression){.width = (int)width, .stride = (int)stride, .done = NAN};
    SSKIN_ALLOCATE(r->x, 4 * block + 3 * square + work);
    r->y = r->x + block;
    r->weighted = r->x + 2 * block;
    for (size_t i = 0; i < 3; i++)
        r->square[i] = r->x + 4 * block + i * square;
    r->work = r->square[2] + square;
    return SSKIN_OK;
}

/* The operator of `samples` rows from `psi`. */
static sskin_status solve(sskin_regression *r, const double *psi, size_t samples,
                          const double *weight, double *koopman) {
    r->psi = psi;
    r->weight = weight;
    r->samples = samples;

    r->pairs = samples > 0 ? samples - 1 : 0;
    for (size_t k = 0; weight != NULL && k + 1 < samples; k++)
        r->pairs -= weight[k] == 0;
    if (r->pairs == 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the %zu samples hold no two in a row that are not lost; an operator "
                          "needs at least one such pair",
                          samples);

    bool solved = false;
    SSKIN_TRY(sskin_solve_normal(r, koopman, &solved));
    if (!solved)
        SSKIN_TRY(sskin_solve_orthogonal(r, koopman));

    if (!sskin_all_bounded(koopman, (size_t)r->width * (size_t)r->width))
        return SSKIN_FAIL(SSKIN_NUMERIC, "an operator has an entry beyond 1e100; bring the "
                                         "observables to like scales");
    return SSKIN_OK;
}

sskin_status sskin_koopman_weighted(const sskin_series *series, const double *weight,
                                    double *koopman) {
    SSKIN_RELEASED_BY(release) sskin_regression r = {0};
    SSKIN_TRY(make_room(&r, series->width));
    return solve(&r, series->psi, series->samples, weight, koopman);
}

sskin_status sskin_koopman_whole(const sskin_series *series, double *koopman) {
    if (sskin_all_bounded(series->psi, series->samples * series->width))
        return sskin_koopman_weighted(series, NULL, koopman);
    SSKIN_TRY(sskin_check_series("psi", series->psi, series->samples, series->width));

    SSKIN_TEMPORARY(double, weight, series->samples);
    for (size_t k = 0; k + 1 < series->samples; k++)
        weight[k] = sskin_series_whole(series, k, 2);
    return sskin_koopman_weighted(series, weight, koopman);
}

sskin_status sskin_koopman_at(const sskin_series *series, size_t window, const size_t *starts,
                              size_t count, double *operators) {
    const size_t size = series->width * series->width;
    SSKIN_RELEASED_BY(release) sskin_regression r = {0};
    SSKIN_TRY(make_room(&r, series->width));

    for (size_t i = 0; i < count; i++, operators += size) {
        r.done = (double)i / (double)count;
        SSKIN_TRY(sskin_row_progress(i, count, size));
        if (sskin_series_whole(series, starts[i], window))
            SSKIN_TRY(solve(&r, sskin_series_row(series, starts[i]), window, NULL, operators));
        else
            sskin_mark_lost(operators, size);
    }
    return SSKIN_OK;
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

    SSKIN_TEMPORARY(size_t, starts, count);
    for (size_t i = 0; i < count; i++)
        starts[i] = i * stride;
    return sskin_koopman_at(&(sskin_series){psi, samples, width}, window, starts, count, operators);
}
