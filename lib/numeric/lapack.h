/* The LAPACK routines in use. OpenBLAS has their Fortran symbols, but no header for them. Matrices
 * are stored by columns, and the length of each text argument follows the other arguments. */
#ifndef SSKIN_NUMERIC_LAPACK_H
#define SSKIN_NUMERIC_LAPACK_H

#include <stddef.h>

/* The Cholesky factor of a positive definite matrix. */
void dpotrf_(const char *triangle, const int *n, double *a, const int *lda, int *info, size_t);

/* The solution of a positive definite system, by that factor. */
void dposv_(const char *triangle, const int *n, const int *columns, double *a, const int *lda,
            double *b, const int *ldb, int *info, size_t);

/* The inverse of a triangular matrix. */
void dtrtri_(const char *triangle, const char *diagonal, const int *n, double *a, const int *lda,
             int *info, size_t, size_t);

/* QR of a triangle with a block of rows below it, and the product of its Q with two such blocks. */
void dtpqrt_(const int *m, const int *n, const int *l, const int *nb, double *a, const int *lda,
             double *b, const int *ldb, double *t, const int *ldt, double *work, int *info);
void dtpmqrt_(const char *side, const char *transpose, const int *m, const int *n, const int *k,
              const int *l, const int *nb, const double *v, const int *ldv, const double *t,
              const int *ldt, double *a, const int *lda, double *b, const int *ldb, double *work,
              int *info, size_t, size_t);

/* QR with pivoted columns, which `pivots` numbers from 1, and the first n columns of its Q. */
void dgeqp3_(const int *m, const int *n, double *a, const int *lda, int *pivots, double *tau,
             double *work, const int *lwork, int *info);
void dorgqr_(const int *m, const int *n, const int *k, double *a, const int *lda, const double *tau,
             double *work, const int *lwork, int *info);

#endif
