/* Ready-made observables. A row that needs a lost value is lost as a whole. */
#include "segment/segment.h"

static sskin_status give_width(const char *what, double width, size_t *psi_width) {
    SSKIN_REQUIRE(psi_width);
    if (width > SSKIN_MAX_WIDTH)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s gives at least %.0f observables; the limit is %d", what,
                          width, SSKIN_MAX_WIDTH);
    *psi_width = (size_t)width;
    return SSKIN_OK;
}

sskin_status sskin_observe_polynomial_width(size_t width, size_t degree, size_t *psi_width) {
    if (width == 0 || degree == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "width is %zu and degree is %zu; each must be at least 1",
                          width, degree);

    double count = 1; /* the binomial coefficient (width + degree, degree) */
    for (size_t d = 1; d <= degree && count <= SSKIN_MAX_WIDTH; d++)
        count = count * ((double)width + (double)d) / (double)d;
    return give_width("that degree", count, psi_width);
}

/* A degree's monomials are, for each variable, that variable times the monomials of the degree
 * below that hold no earlier variable. Those run from start[variable] to that degree's end. */
static void monomials(const double *x, size_t width, size_t degree, double *psi) {
    size_t start[SSKIN_MAX_WIDTH], count = width;
    for (size_t v = 0; v < width; v++) {
        psi[v] = x[v];
        start[v] = v;
    }

    for (size_t d = 2; d <= degree; d++) {
        const size_t end = count;
        for (size_t v = 0; v < width; v++) {
            const size_t first = start[v];
            start[v] = count;
            for (size_t m = first; m < end; m++)
                psi[count++] = x[v] * psi[m];
        }
    }

    psi[count] = 1;
}

sskin_status sskin_observe_polynomial(const double *series, size_t samples, size_t width,
                                      size_t degree, double *psi) {
    SSKIN_REQUIRE(psi);
    SSKIN_TRY(sskin_check_series("series", series, samples, width));

    size_t psi_width = 0;
    SSKIN_TRY(sskin_observe_polynomial_width(width, degree, &psi_width));
    SSKIN_TRY(sskin_check_array("psi", samples, psi_width));

    for (size_t k = 0; k < samples; k++, series += width, psi += psi_width) {
        SSKIN_TRY(sskin_row_progress(k, samples, psi_width));
        if (sskin_any_lost(series, width)) {
            sskin_mark_lost(psi, psi_width);
            continue;
        }

        monomials(series, width, degree, psi);
        if (!sskin_all_bounded(psi, psi_width))
            return SSKIN_FAIL(SSKIN_NUMERIC,
                              "a monomial of degree %zu in row %zu is beyond 1e100; scale the "
                              "series down",
                              degree, k);
    }
    return SSKIN_OK;
}

sskin_status sskin_observe_delay(const double *series, size_t samples, size_t width, size_t depth,
                                 double *psi) {
    SSKIN_REQUIRE(psi);
    SSKIN_TRY(sskin_check_series("series", series, samples, width));
    if (depth == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "depth is 0; it must be at least 1");

    size_t psi_width = 0;
    SSKIN_TRY(give_width("that depth", (double)width * (double)depth, &psi_width));
    SSKIN_TRY(sskin_check_array("psi", samples, psi_width));

    for (size_t k = 0; k < samples; k++, psi += psi_width) {
        SSKIN_TRY(sskin_row_progress(k, samples, psi_width));
        if (k + 1 < depth || sskin_any_lost(series + (k + 1 - depth) * width, psi_width)) {
            sskin_mark_lost(psi, psi_width);
            continue;
        }

        for (size_t lag = 0; lag < depth; lag++)
            memcpy(psi + lag * width, series + (k - lag) * width, width * sizeof *psi);
    }
    return SSKIN_OK;
}

sskin_status sskin_observe_paper_width(size_t robots, int with_flags, size_t *psi_width) {
    if (robots == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "robots is 0; it must be at least 1");

    const double n = (double)robots, pairs = n * (n - 1) / 2, triples = pairs * (n - 2) / 3;
    const double from_flags = with_flags ? n + 1 + 2 * (pairs + triples) : 0;
    return give_width("that number of robots", 4 * n + from_flags + 1, psi_width);
}

/* Each of these two returns the end of what it wrote. */
static double *write_poses(const double *xy, const double *heading, size_t robots, double *psi) {
    for (size_t i = 0; i < robots; i++) {
        *psi++ = xy[2 * i];
        *psi++ = xy[2 * i + 1];
        *psi++ = cos(heading[i]);
        *psi++ = sin(heading[i]);
    }
    return psi;
}

static double *write_flags(const double *inactive, size_t robots, double *psi) {
    const double *active = psi;
    double sum = 0;
    for (size_t i = 0; i < robots; i++) {
        *psi++ = 1 - inactive[i];
        sum += active[i];
    }
    *psi++ = sum;

    /* AND and OR of each pair, and then of each triple. */
    for (size_t i = 0; i < robots; i++)
        for (size_t j = i + 1; j < robots; j++) {
            *psi++ = active[i] * active[j];
            *psi++ = 1 - inactive[i] * inactive[j];
        }

    for (size_t i = 0; i < robots; i++)
        for (size_t j = i + 1; j < robots; j++)
            for (size_t k = j + 1; k < robots; k++) {
                *psi++ = active[i] * active[j] * active[k];
                *psi++ = 1 - inactive[i] * inactive[j] * inactive[k];
            }
    return psi;
}

sskin_status sskin_observe_paper(const double *xy, const double *heading, const double *inactive,
                                 size_t samples, size_t robots, double *psi) {
    SSKIN_REQUIRE(psi);
    size_t width = 0;
    SSKIN_TRY(sskin_observe_paper_width(robots, inactive != NULL, &width));
    SSKIN_TRY(sskin_check_array("psi", samples, width));
    SSKIN_TRY(sskin_check_series("xy", xy, samples, 2 * robots));
    SSKIN_TRY(sskin_check_series("heading", heading, samples, robots));
    if (inactive != NULL)
        SSKIN_TRY(sskin_check_flags(inactive, 0, samples, robots));

    for (size_t k = 0; k < samples; k++, psi += width) {
        SSKIN_TRY(sskin_row_progress(k, samples, width));

        double *end = write_poses(xy + 2 * robots * k, heading + robots * k, robots, psi);
        if (inactive != NULL)
            end = write_flags(inactive + robots * k, robots, end);
        *end = 1;

        if (sskin_any_lost(psi, width))
            sskin_mark_lost(psi, width);
    }
    return SSKIN_OK;
}

/* An active robot does not enter, even if lost. One at the very centre has no direction. */
void sskin_sum_directions(const double *ring, const double *xy, const double *inactive,
                          size_t robots, double *s) {
    s[0] = s[1] = 0;
    for (size_t i = 0; i < robots; i++) {
        if (inactive[i] == 0)
            continue;

        const double dx = xy[2 * i] - ring[0], dy = xy[2 * i + 1] - ring[1];
        const double distance = hypot(dx, dy);
        if (isnan(inactive[i]) || distance != 0) {
            s[0] += inactive[i] * dx / distance;
            s[1] += inactive[i] * dy / distance;
        }
    }
}

sskin_status sskin_observe_steering(const double *ring_xy, const double *xy, const double *inactive,
                                    size_t samples, size_t robots, double *s) {
    SSKIN_REQUIRE(s);
    SSKIN_TRY(sskin_check_series("inactive", inactive, samples, robots));
    SSKIN_TRY(sskin_check_flags(inactive, 0, samples, robots));
    SSKIN_TRY(sskin_check_series("ring_xy", ring_xy, samples, 2));
    SSKIN_TRY(sskin_check_series("xy", xy, samples, 2 * robots));

    for (size_t k = 0; k < samples; k++) {
        SSKIN_TRY(sskin_row_progress(k, samples, robots));
        sskin_sum_directions(ring_xy + 2 * k, xy + 2 * robots * k, inactive + robots * k, robots,
                             s + 2 * k);
    }
    return SSKIN_OK;
}
