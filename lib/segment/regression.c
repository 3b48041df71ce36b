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

    double *room = malloc((4 * block + 3 * square + work) * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *r = (sskin_regression){.width = (int)width, .stride = (int)stride, .done = NAN};
    r->x = room;
    r->y = room + block;
    r->weighted = room + 2 * block;
    for (size_t i = 0; i < 3; i++)
        r->square[i] = room + 4 * block + i * square;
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

    r->pairs = samples > 0 ? samples - 1 : 0;
    for (size_t k = 0; weight != NULL && k + 1 < samples; k++)
        r->pairs -= weight[k] == 0;
}

static void weigh_block(sskin_regression *r, size_t first) {
    const size_t width = (size_t)r->width;
    double *from = r->weighted, *to = from + (size_t)r->stride * width;
    r->from = from;
    r->to = to;
    r->rows = 0;

    for (r->next = first; r->next + 1 < r->samples && r->rows < r->stride; r->next++) {
        const double root = sqrt(r->weight[r->next]), *pair = r->psi + r->next * width;
        if (root == 0)
            continue;

        for (size_t j = 0; j < width; j++) {
            *from++ = root * pair[j];
            *to++ = root * pair[width + j];
        }
        r->rows++;
    }
}

sskin_status sskin_regression_load(sskin_regression *r, size_t first) {
    if (r->weight != NULL) {
        weigh_block(r, first);
    } else {
        r->from = r->psi + first * (size_t)r->width;
        r->to = r->from + r->width;
        r->rows = r->pairs - first < (size_t)r->stride ? (int)(r->pairs - first) : r->stride;
        r->next = first + (size_t)r->rows;
    }
    return sskin_progress(isnan(r->done) ? (double)first / (double)r->samples : r->done);
}
