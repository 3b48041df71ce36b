#include "study/calibrate/box.h"

#include "core/error.h"
#include "numeric/symmetric.h"

#include <math.h>
#include <string.h>

/* The next box reaches this many standard errors from the estimate, but shrinks by no more than
 * this factor, since a polynomial over a wide box can be off by more than its errors. */
static const double BOX_ERRORS = 2.5, MOST_SHRINKAGE = 2.5;

/* An estimate that has moved far may move on, so the box stays this share of that move long. */
static const double MOVE_SHARE = 0.7;

sskin_box sskin_box_whole(size_t axes) {
    sskin_box box = {axes};
    for (size_t a = 0; a < axes; a++)
        box.shape[a * axes + a] = box.inverse[a * axes + a] = 1;
    return box;
}

double sskin_box_locate(const sskin_box *box, const double *u, double *x) {
    double offset[MAX_AXES], largest = 0;
    for (size_t a = 0; a < box->axes; a++)
        offset[a] = u[a] - box->centre[a];

    for (size_t a = 0; a < box->axes; a++) {
        x[a] = sskin_dot(&box->inverse[a * box->axes], offset, box->axes);
        largest = fmax(largest, fabs(x[a]));
    }
    return largest;
}

bool sskin_box_place(const sskin_box *box, const double *x, double *u) {
    bool allowed = true;
    for (size_t a = 0; a < box->axes; a++) {
        u[a] = box->centre[a] + sskin_dot(&box->shape[a * box->axes], x, box->axes);
        allowed = allowed && fabs(u[a]) <= 1;
    }
    return allowed;
}

/* outer inner outer, of symmetric matrices. */
static void sandwich(const double *outer, const double *inner, size_t n, double *result) {
    double half[MAX_AXES * MAX_AXES];
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            half[i * n + j] = sskin_dot(&outer[i * n], &inner[j * n], n);

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            result[i * n + j] = sskin_dot(&half[i * n], &outer[j * n], n);
}

sskin_status sskin_box_follow(sskin_box *box, const double *u, const double *covariance) {
    const size_t n = box->axes;
    double x[MAX_AXES], wanted[MAX_AXES * MAX_AXES];
    sskin_box_locate(box, u, x);

    /* The square of the wanted shape, in the present x. */
    sandwich(box->inverse, covariance, n, wanted);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            wanted[i * n + j] =
                BOX_ERRORS * BOX_ERRORS * wanted[i * n + j] + MOVE_SHARE * MOVE_SHARE * x[i] * x[j];

    /* Two inversions bound its eigenvalues from below and then from above. */
    SSKIN_TRY(sskin_symmetric_power(wanted, n, -1, 1 / (MOST_SHRINKAGE * MOST_SHRINKAGE)));
    SSKIN_TRY(sskin_symmetric_power(wanted, n, -1, 1));

    sandwich(box->shape, wanted, n, box->inverse);
    memcpy(box->shape, box->inverse, sizeof box->shape);
    memcpy(box->centre, u, n * sizeof *u);
    SSKIN_TRY(sskin_symmetric_power(box->shape, n, 0.5, 0));
    return sskin_symmetric_power(box->inverse, n, -0.5, 0);
}
