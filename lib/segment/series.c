#include "segment/series.h"

#include "numeric/symmetric.h"

#include <cblas.h>

double sskin_quick_dot(const double *a, const double *b, size_t count) {
    enum { SHORTEST_FOR_BLAS = 16 }; /* for fewer numbers, a plain loop is quicker than a call */
    return count < SHORTEST_FOR_BLAS ? sskin_dot(a, b, count) : cblas_ddot((int)count, a, 1, b, 1);
}

double sskin_norm(const double *values, size_t count) {
    /* dnrm2 is several times slower, and needed only where squares underflow. */
    const double squares = cblas_ddot((int)count, values, 1, values, 1);
    return squares > SSKIN_SMALLEST_SQUARES ? sqrt(squares) : cblas_dnrm2((int)count, values, 1);
}

sskin_status sskin_check_array(const char *name, size_t rows, size_t columns) {
    if (columns > 0 && rows > SSKIN_MAX_NUMBERS / columns)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s has %zu rows of %zu numbers; the limit is %d numbers",
                          name, rows, columns, SSKIN_MAX_NUMBERS);
    return SSKIN_OK;
}

sskin_status sskin_check_series_shape(const char *name, const double *values, size_t samples,
                                      size_t width) {
    if (values == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is a null pointer", name);
    if (width == 0 || width > SSKIN_MAX_WIDTH)
        return SSKIN_FAIL(width == 0 ? SSKIN_INVALID : SSKIN_LIMIT,
                          "%s has %zu columns; allowed: 1 to %d", name, width, SSKIN_MAX_WIDTH);
    return sskin_check_array(name, samples, width);
}

sskin_status sskin_check_series(const char *name, const double *values, size_t samples,
                                size_t width) {
    SSKIN_TRY(sskin_check_series_shape(name, values, samples, width));
    return sskin_check_values(name, values, samples, width, SSKIN_MAX_VALUE);
}
