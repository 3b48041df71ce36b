#include "segment/regression.h"

#include "core/error.h"
#include "core/work.h"

#include <stdlib.h>

/* Enough for BLAS to run at full speed. It is no power of two, so columns share no cache sets. */
enum { BLOCK_ROWS = 264 };

sskin_status sskin_regression_start(sskin_regression *r, size_t width) {
    /* A problem with fewer pairs than observables must fit in one block. */
    const size_t stride = width > BLOCK_ROWS ? width : BLOCK_ROWS;
    const size_t block = stride * width, square = width * width;
    const size_t work = (width + 1) * 4 * SSKIN_QR_PANEL;

    double *room = malloc((2 * block + 3 * square + work) * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *r = (sskin_regression){.width = (int)width, .stride = (int)stride, .done = NAN};
    r->x = room;
    r->y = room + block;
    for (size_t i = 0; i < 3; i++)
        r->square[i] = room + 2 * block + i * square;
    r->work = r->square[2] + square;
    return SSKIN_OK;
}

void sskin_regression_end(sskin_regression *r) {
    free(r->x);
}

void sskin_regression_pose(sskin_regression *r, const double *psi, size_t samples,
                           const double *weight) {
    r->psi = psi;
    r->weight = weight;
    r->samples = samples;
    r->loaded = false;

    r->pairs = 0;
    for (size_t k = 0; k + 1 < samples; k++)
        r->pairs += weight == NULL || weight[k] > 0;
}

sskin_status sskin_regression_load(sskin_regression *r, size_t first) {
    if (r->loaded)
        return SSKIN_OK;

    const size_t width = (size_t)r->width, stride = (size_t)r->stride;
    size_t rows = 0, k = first;

    for (; k + 1 < r->samples && rows < stride; k++) {
        const double root = r->weight != NULL ? sqrt(r->weight[k]) : 1;
        if (root == 0)
            continue;

        const double *pair = r->psi + k * width;
        for (size_t j = 0; j < width; j++) {
            r->x[j * stride + rows] = root * pair[j];
            r->y[j * stride + rows] = root * pair[width + j];
        }
        rows++;
    }

    r->rows = (int)rows;
    r->next = k;
    r->loaded = rows == r->pairs;
    return sskin_progress(isnan(r->done) ? (double)first / (double)r->samples : r->done);
}
