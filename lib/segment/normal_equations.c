/* If X has full rank, X^+ is (X'X)^-1 X', or X' (X X')^-1 when it has fewer rows than columns.
 * Forming such a Gram matrix squares the condition number, so the solution is corrected from
 * its residual, which wins the lost digits back (Bjorck, 1987). */
#include "numeric/lapack.h"
#include "segment/regression.h"

#include <cblas.h>
#include <float.h>

/* The inflation of a Gram matrix G of order n is the largest G_ii (G^-1)_ii, which has no units.
 * Solving with G errs by a share of about n epsilon inflation, and so does each correction. Beyond
 * this share it would take more corrections than an orthogonal decomposition costs. */
static const double CORRECTABLE_ERROR = 1e-3;

/* Corrections end within this factor of that decomposition's error, n epsilon sqrt(inflation). */
static const double HARMLESS_FACTOR = 3;

/* With fewer observables dgemm is quicker than dsyrk, though it does twice the work. */
enum { NARROWEST_FOR_SYRK = 32 };

static bool is_wide(const sskin_regression *r) {
    return r->pairs < (size_t)r->width;
}

/* The upper triangle of the smaller Gram matrix, of order n. */
static sskin_status form_gram(sskin_regression *r, int n, double *gram) {
    for (size_t first = 0, seen = 0; seen < r->pairs; first = r->next, seen += (size_t)r->rows) {
        SSKIN_TRY(sskin_regression_load(r, first));
        if (is_wide(r))
            cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, n, r->width, 1, r->from, r->width, 0,
                        gram, n);
        else if (n >= NARROWEST_FOR_SYRK)
            cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, n, r->rows, 1, r->from, n,
                        seen > 0, gram, n);
        else
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, r->rows, 1, r->from, n,
                        r->from, n, seen > 0, gram, n);
    }
    return SSKIN_OK;
}

/* Replaces G by the upper triangle U with G^-1 = U U', and returns the inflation. */
static double invert_gram(double *gram, int n) {
    double diagonal[SSKIN_MAX_WIDTH];
    for (int i = 0; i < n; i++) {
        diagonal[i] = gram[i * n + i];
        if (diagonal[i] < SSKIN_SMALLEST_SQUARES)
            return INFINITY;
    }

    int failed = 0;
    dpotrf_("U", &n, gram, &n, &failed, 1);
    if (failed)
        return INFINITY;
    dtrtri_("U", "N", &n, gram, &n, &failed, 1, 1);

    double inflation = 0;
    for (int i = 0; i < n; i++) {
        const double *row = gram + (ptrdiff_t)i * (n + 1);
        const double own = diagonal[i] * cblas_ddot(n - i, row, n, row, n);
        if (isnan(own))
            return INFINITY;
        inflation = fmax(inflation, own);
    }
    return inflation;
}

/* B = G^-1 B, for a B of n rows and `width` columns. Read by rows, the numbers of U are U'. */
static void divide_by_gram(enum CBLAS_ORDER order, const double *u, int n, double *b, int width) {
    const bool by_rows = order == CblasRowMajor;
    const enum CBLAS_UPLO half = by_rows ? CblasLower : CblasUpper;

    cblas_dtrmm(order, CblasLeft, half, by_rows ? CblasNoTrans : CblasTrans, CblasNonUnit, n, width,
                1, u, n, b, width);
    cblas_dtrmm(order, CblasLeft, half, by_rows ? CblasTrans : CblasNoTrans, CblasNonUnit, n, width,
                1, u, n, b, width);
}

/* result = X^+ (Y - X Z), or X^+ Y if Z is NULL. */
static sskin_status apply_inverse(sskin_regression *r, const double *u, const double *z,
                                  double *result) {
    const int width = r->width;

    for (size_t first = 0, seen = 0; seen < r->pairs; first = r->next, seen += (size_t)r->rows) {
        SSKIN_TRY(sskin_regression_load(r, first));

        const double *residual = r->to; /* transposed */
        if (z != NULL || is_wide(r))
            residual = memcpy(r->y, r->to, (size_t)r->rows * (size_t)width * sizeof *r->y);
        if (z != NULL)
            cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, r->rows, width, -1, z,
                        width, r->from, width, 1, r->y, width);
        if (is_wide(r))
            divide_by_gram(CblasRowMajor, u, r->rows, r->y, width);

        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, width, width, r->rows, 1, r->from,
                    width, residual, width, seen > 0, result, width);
    }

    if (!is_wide(r))
        divide_by_gram(CblasColMajor, u, width, result, width);
    return SSKIN_OK;
}

sskin_status sskin_solve_normal(sskin_regression *r, double *z, bool *solved) {
    const int n = is_wide(r) ? (int)r->pairs : r->width;
    double *gram = r->square[0], *correction = r->square[1];

    SSKIN_TRY(form_gram(r, n, gram));
    const double inflation = invert_gram(gram, n);
    const double share = n * DBL_EPSILON * inflation;
    *solved = share <= CORRECTABLE_ERROR;
    if (!*solved)
        return SSKIN_OK;

    SSKIN_TRY(apply_inverse(r, gram, NULL, z));

    const double harmless = HARMLESS_FACTOR * n * DBL_EPSILON * sqrt(inflation);
    for (int solves = 1; pow(share, solves) > harmless; solves++) {
        SSKIN_TRY(apply_inverse(r, gram, z, correction));
        cblas_daxpy(r->width * r->width, 1, correction, 1, z, 1);
    }
    return SSKIN_OK;
}
