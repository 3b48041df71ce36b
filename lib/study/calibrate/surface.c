#include "study/calibrate/surface.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = MAX_TERMS + MAX_TAKES };

/* The fewest residuals from which a variance is estimated. */
enum { LEAST_FREEDOM = 4 };

/* One trial's drift is mostly noise, so a ring's slopes need the runs of the wider boxes too. */
static const double RING_REACH = 3;

/* X'X has entries of about the number of runs. A direction below this is one that no run tried. */
static const double LEAST_EIGENVALUE = 1e-6;

size_t sskin_quadratic_terms(size_t axes) {
    return (axes + 1) * (axes + 2) / 2;
}

void sskin_box_terms(const sskin_box *box, const double *u, sskin_terms *terms) {
    const size_t axes = box->axes;
    double x[MAX_AXES];
    sskin_box_locate(box, u, x);

    terms->value[0] = 1;
    memcpy(&terms->value[1], x, axes * sizeof *x);
    for (size_t a = 0; a < axes; a++) {
        terms->slope[a][0] = 0;
        memcpy(&terms->slope[a][1], &box->inverse[a * axes], axes * sizeof *x);
    }

    size_t term = 1 + axes;
    for (size_t gap = 0; gap < axes; gap++)
        for (size_t i = 0, j = gap; j < axes; i++, j++, term++) {
            terms->value[term] = x[i] * x[j];
            for (size_t a = 0; a < axes; a++)
                terms->slope[a][term] =
                    terms->slope[a][1 + i] * x[j] + x[i] * terms->slope[a][1 + j];
        }
}

static void fill_rows(sskin_surface *surface, const sskin_box *box, size_t first) {
    const size_t width = surface->width, offsets = width - surface->terms;

    for (size_t r = 0; r < surface->count; r++) {
        double *row = &surface->rows[r * width];
        sskin_terms terms;
        sskin_box_terms(box, surface->runs[r]->u, &terms);
        memcpy(row, terms.value, surface->terms * sizeof *row);

        /* The offsets sum to zero: the last source's is minus all the others. */
        const size_t source = surface->runs[r]->source - first;
        for (size_t k = 0; k < offsets; k++)
            row[surface->terms + k] = (source == k) - (source == offsets);

        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j < width; j++)
                surface->inverse[i * width + j] += row[i] * row[j];
    }
}

sskin_status sskin_surface_open(sskin_surface *surface, const sskin_problem *problem,
                                const sskin_box *box, size_t first, size_t end, size_t terms) {
    surface->runs = (const sskin_run **)calloc(problem->run_count, sizeof(sskin_run *));
    surface->count = 0;
    if (surface->runs == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const double reach = first < problem->takes ? BOX_REACH : RING_REACH;
    for (size_t i = 0; i < problem->run_count; i++) {
        const sskin_run *run = &problem->runs[i];
        double x[MAX_AXES];
        if (run->source >= first && run->source < end && !run->failed &&
            sskin_box_locate(box, run->u, x) <= reach)
            surface->runs[surface->count++] = run;
    }

    surface->terms = terms;
    surface->width = surface->terms + end - first - 1;
    if (surface->count == 0 || surface->count < surface->width + LEAST_FREEDOM)
        return SSKIN_FAIL(SSKIN_NUMERIC,
                          "too many simulated trials broke down or had no room for the robots; "
                          "narrow the ranges of the free parameters, or raise runs");

    surface->rows = calloc(surface->count * surface->width, sizeof *surface->rows);
    surface->inverse = calloc(surface->width * surface->width, sizeof *surface->inverse);
    if (surface->rows == NULL || surface->inverse == NULL)
        return SSKIN_OUT_OF_MEMORY();

    fill_rows(surface, box, first);
    return sskin_symmetric_power(surface->inverse, surface->width, -1, LEAST_EIGENVALUE);
}

void sskin_surface_release(sskin_surface *surface) {
    free((void *)surface->runs);
    free(surface->rows);
    free(surface->inverse);
}

void sskin_surface_fit(const sskin_surface *surface, double *values,
                       double coefficients[MAX_TERMS]) {
    const size_t width = surface->width;

    double moments[MAX_WIDTH] = {0}, solution[MAX_WIDTH] = {0};
    for (size_t r = 0; r < surface->count; r++)
        for (size_t i = 0; i < width; i++)
            moments[i] += surface->rows[r * width + i] * values[r];
    for (size_t i = 0; i < width; i++)
        solution[i] = sskin_dot(&surface->inverse[i * width], moments, width);

    for (size_t r = 0; r < surface->count; r++)
        values[r] -= sskin_dot(&surface->rows[r * width], solution, width);
    memcpy(coefficients, solution, surface->terms * sizeof *solution);
}

double sskin_surface_covariance(const sskin_surface *surface, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < surface->terms; i++)
        sum += a[i] * sskin_dot(&surface->inverse[i * surface->width], b, surface->terms);
    return sum;
}
