/* X^+ Y by a complete orthogonal decomposition. LAPACK's dgelsy does this in one call, but judges
 * the rank in the units of the observables, so that a small one counts as none. Here the rank is
 * found with columns of unit length, and the least norm is then taken in the true units. */
#include "numeric/lapack.h"
#include "segment/regression.h"

#include <cblas.h>
#include <gsl/gsl_sort_double.h>

/* An observable is dependent if the others give it to within this share of its own size. */
static const double RANK_TOLERANCE = 1e-10;

typedef struct {
    int rank;
    double scale[SSKIN_MAX_WIDTH]; /* the norm of each column of X, after pivoting */
    int order[SSKIN_MAX_WIDTH];    /* the observable in each such column */
    double *shares;                /* [I T]: each column in terms of the first `rank` */
    double *solution;              /* each column of Y in the same terms */
} basis;

static double *column(double *matrix, int stride, int index) {
    return matrix + (ptrdiff_t)index * stride;
}

static void copy(int rows, int columns, const double *from, int from_stride, double *to,
                 int to_stride) {
    cblas_domatcopy(CblasColMajor, CblasNoTrans, rows, columns, 1, from, from_stride, to,
                    to_stride);
}

/* Loads a block into `x` and `y`. */
static sskin_status load_columns(sskin_regression *r, size_t first) {
    SSKIN_TRY(sskin_regression_load(r, first));
    cblas_domatcopy(CblasColMajor, CblasTrans, r->width, r->rows, 1, r->from, r->width, r->x,
                    r->stride);
    cblas_domatcopy(CblasColMajor, CblasTrans, r->width, r->rows, 1, r->to, r->width, r->y,
                    r->stride);
    return SSKIN_OK;
}

/* Loads a problem with the same solution that fits in one block: if need be R and Q'Y, where
 * X = Q R. */
static sskin_status load_reduced(sskin_regression *r) {
    const int width = r->width, zero = 0;
    if (r->pairs <= (size_t)r->stride)
        return load_columns(r, 0);

    double *triangle = r->square[0], *turned = r->square[1];
    memset(triangle, 0, (size_t)width * (size_t)width * sizeof *triangle);
    memset(turned, 0, (size_t)width * (size_t)width * sizeof *turned);

    const int panel = width < SSKIN_QR_PANEL ? width : SSKIN_QR_PANEL;
    double *reflectors = r->work, *work = column(r->work, panel, width);
    int unused = 0;
    for (size_t first = 0, seen = 0; seen < r->pairs; first = r->next, seen += (size_t)r->rows) {
        SSKIN_TRY(load_columns(r, first));
        dtpqrt_(&r->rows, &width, &zero, &panel, triangle, &width, r->x, &r->stride, reflectors,
                &panel, work, &unused);
        dtpmqrt_("L", "T", &r->rows, &width, &width, &zero, &panel, r->x, &r->stride, reflectors,
                 &panel, turned, &width, r->y, &r->stride, work, &unused, 1, 1);
    }

    r->rows = width;
    copy(width, width, triangle, width, r->x, r->stride);
    copy(width, width, turned, width, r->y, r->stride);
    return SSKIN_OK;
}

/* A P = Q R, for as many columns as R has a diagonal entry above `tolerance`, which are counted in
 * the result. Q replaces A, R goes to `upper` with a stride of the width, and P to `order`. */
static int pivoted_qr(const sskin_regression *r, double *a, int rows, int columns, int stride,
                      double tolerance, int *order, double *upper) {
    const int room = 4 * SSKIN_QR_PANEL * (r->width + 1);
    double tau[SSKIN_MAX_WIDTH];
    int unused = 0;

    memset(order, 0, (size_t)columns * sizeof *order);
    dgeqp3_(&rows, &columns, a, &stride, order, tau, r->work, &room, &unused);
    for (int j = 0; j < columns; j++)
        order[j]--;

    int rank = 0;
    while (rank < rows && rank < columns && fabs(column(a, stride, rank)[rank]) > tolerance)
        rank++;

    if (rank > 0) {
        copy(rank, columns, a, stride, upper, r->width);
        dorgqr_(&rows, &rank, &rank, a, &stride, tau, r->work, &room, &unused);
    }
    return rank;
}

/* Picks independent columns of X, and expresses in them both the other columns and Y. */
static void find_basis(sskin_regression *r, basis *b) {
    const int width = r->width;
    double norm[SSKIN_MAX_WIDTH];
    for (int j = 0; j < width; j++) {
        double *x = column(r->x, r->stride, j);
        norm[j] = sskin_norm(x, (size_t)r->rows);
        for (int i = 0; norm[j] > 0 && i < r->rows; i++)
            x[i] /= norm[j];
    }

    b->shares = r->square[0];
    b->solution = r->square[1];
    b->rank = pivoted_qr(r, r->x, r->rows, width, r->stride, RANK_TOLERANCE, b->order, b->shares);
    for (int j = 0; j < width; j++)
        b->scale[j] = norm[b->order[j]];

    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, b->rank, width, r->rows, 1, r->x,
                r->stride, r->y, r->stride, 0, b->solution, width);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, b->rank, width, 1,
                b->shares, width, b->solution, width);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, b->rank,
                width - b->rank, 1, b->shares, width, column(b->shares, width, b->rank), width);
}

/* M', where M Z = solution is all that the data ask of Z. Row k is for column sorted[k]. */
static void write_constraints(const basis *b, int width, const size_t *sorted, double *transposed) {
    for (int k = 0; k < width; k++) {
        const int j = (int)sorted[k];
        for (int i = 0; i < b->rank; i++) {
            const double share = j < b->rank ? i == j : column(b->shares, width, j)[i];
            column(transposed, width, i)[k] =
                fabs(share) > RANK_TOLERANCE ? share * b->scale[j] : 0;
        }
    }
}

/* The shortest Z with M Z = C is Q R'^-1 C, where M' = Q R. Sorted rows and pivoted columns keep
 * this accurate however the scales differ (Cox and Higham, 1998). */
sskin_status sskin_solve_orthogonal(sskin_regression *r, double *z) {
    const int width = r->width;
    basis b;
    SSKIN_TRY(load_reduced(r));
    find_basis(r, &b);
    SSKIN_TRY(sskin_progress(isnan(r->done) ? 1 : r->done));

    if (b.rank == width || b.rank == 0) { /* Z is the only solution, or 0 */
        for (int k = 0; k < width; k++)
            for (int j = 0; j < width; j++)
                column(z, width, k)[b.order[j]] =
                    b.rank > 0 ? column(b.solution, width, k)[j] / b.scale[j] : 0;
        return SSKIN_OK;
    }

    double *q = r->x, *upper = r->square[2];
    size_t sorted[SSKIN_MAX_WIDTH];
    int order[SSKIN_MAX_WIDTH];
    gsl_sort_largest_index(sorted, (size_t)width, b.scale, 1, (size_t)width);
    write_constraints(&b, width, sorted, q);
    const int rank = pivoted_qr(r, q, width, b.rank, width, 0, order, upper);

    /* Undo the sorting in the rows of Q, and follow the pivoting in the rows of C. */
    double *unsorted = r->y, *c = r->square[0];
    for (int i = 0; i < rank; i++)
        for (int j = 0; j < width; j++) {
            column(unsorted, width, i)[b.order[sorted[j]]] = column(q, width, i)[j];
            column(c, width, j)[i] = column(b.solution, width, j)[order[i]];
        }

    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, rank, width, 1,
                upper, width, c, width);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, width, width, rank, 1, unsorted, width,
                c, width, 0, z, width);
    return SSKIN_OK;
}
