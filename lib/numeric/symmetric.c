#include "numeric/symmetric.h"

#include "core/memory.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

/* Jacobi's method calls no BLAS. GSL's faster one wakes OpenBLAS's threads even for a 2 by 2, which
 * on a busy machine takes a thousand times as long. It converges quadratically, in under ten. */
enum { MOST_SWEEPS = 16 };

sskin_status sskin_symmetric_power(double *matrix, size_t n, double power, double least) {
    for (size_t i = 0; i < n * n; i++)
        if (!(fabs(matrix[i]) < 1e100))
            return SSKIN_FAIL(SSKIN_NUMERIC, "the data are too far from any simulation to be "
                                             "fitted; check their units (kg, m, s)");
    if (n == 0)
        return SSKIN_OK;

    SSKIN_TEMPORARY(double, vectors, (n + 1) * n);
    double *values = vectors + n * n;

    gsl_matrix_view given = gsl_matrix_view_array(matrix, n, n);
    gsl_matrix_view columns = gsl_matrix_view_array(vectors, n, n);
    gsl_vector_view spectrum = gsl_vector_view_array(values, n);
    unsigned sweeps = 0;
    gsl_eigen_jacobi(&given.matrix, &spectrum.vector, &columns.matrix, MOST_SWEEPS, &sweeps);

    for (size_t k = 0; k < n; k++)
        values[k] = pow(fmax(values[k], least), power);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += vectors[i * n + k] * values[k] * vectors[j * n + k];
            matrix[i * n + j] = sum;
        }

    return SSKIN_OK;
}
