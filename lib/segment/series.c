#include "segment/series.h"

#include "core/error.h"
#include "core/number.h"
#include "numeric/symmetric.h"

#include <cblas.h>

enum { SHORTEST_FOR_BLAS = 16 };  /* for fewer numbers, a plain loop is quicker than a call */
enum { LONGEST_FOR_BLAS = 8192 }; /* OpenBLAS may start threads for more than 10,000 */

/* The sum of |value|, which is NaN if any value is. One pass of it clears a whole array. */
static double total_size(const double *values, size_t count) {
    double sum = 0;
    if (count < SHORTEST_FOR_BLAS) {
        for (size_t i = 0; i < count; i++)
            sum += fabs(values[i]);
        return sum;
    }

    for (; count > LONGEST_FOR_BLAS; count -= LONGEST_FOR_BLAS, values += LONGEST_FOR_BLAS)
        sum += cblas_dasum(LONGEST_FOR_BLAS, values, 1);
    return sum + cblas_dasum((int)count, values, 1);
}

bool sskin_any_lost(const double *values, size_t count) {
    return isnan(total_size(values, count));
}

bool sskin_all_bounded(const double *values, size_t count) {
    if (total_size(values, count) <= SSKIN_MAX_VALUE)
        return true;

    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= SSKIN_MAX_VALUE))
            return false;
    return true;
}

double sskin_quick_dot(const double *a, const double *b, size_t count) {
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

sskin_status sskin_check_series_rows(const char *name, const double *values, size_t first,
                                     size_t end, size_t width) {
    if (sskin_all_bounded(values + first * width, (end - first) * width))
        return SSKIN_OK;

    for (size_t i = first * width; i < end * width; i++)
        if (fabs(values[i]) > SSKIN_MAX_VALUE)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "%s is %s in row %zu, column %zu; allowed: -1e100 to 1e100, or NaN "
                              "for a lost sample",
                              name, sskin_number(values[i]).text, i / width, i % width);
    return SSKIN_OK;
}

sskin_status sskin_check_series(const char *name, const double *values, size_t samples,
                                size_t width) {
    SSKIN_TRY(sskin_check_series_shape(name, values, samples, width));

    const size_t block = LONGEST_FOR_BLAS / width;
    for (size_t first = 0; first < samples; first += block) {
        const size_t end = samples - first > block ? first + block : samples;
        SSKIN_TRY(sskin_row_progress(first / block, samples / block + 1, block * width));
        SSKIN_TRY(sskin_check_series_rows(name, values, first, end, width));
    }
    return SSKIN_OK;
}
