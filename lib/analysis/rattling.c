/* Rattling (Chvykov et al., Science 371, 2021): R = 1/2 ln det cov(v), over the samples k of a
 * window, with v_k = (q_k - q_0) / sqrt(t_k - t_0 + step). Each window has its own q_0 and weights,
 * so no sum carries over to the next. */
#include "analysis/input.h"
#include "core/cpu.h"

#include <stdlib.h>

/* A sum runs in this many independent lanes, which vectors fill. */
enum { LANES = 16 };

/* A coordinate that the others explain to this share of its variance is a rounding error away from
 * a singular covariance. */
static const double LEAST_PIVOT = 1e-13;

/* The rows in which nothing is lost, and room for the work on one window. */
typedef struct {
    size_t count, coordinates;
    size_t length;    /* of each array below, with zeros to fill the last lanes */
    double *time, *q; /* q has one coordinate after another */
    double *weight, *v, *factor;
} series;

SSKIN_INLINE double dot(const double *a, const double *b, size_t count) {
    double lane[LANES] = {0};
    for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 16
        for (size_t k = 0; k < LANES; k++)
            lane[k] += a[i + k] * b[i + k];

    for (size_t k = 0; k < LANES / 4; k++)
        lane[k] = (lane[k] + lane[k + 4]) + (lane[k + 8] + lane[k + 12]);
    return (lane[0] + lane[1]) + (lane[2] + lane[3]);
}

/* Cholesky's factor L of the covariance is built row by row; R = sum of ln L_ii. */
SSKIN_INLINE double rattle(const series *rows, size_t first, size_t count, double step) {
    const size_t size = rows->coordinates, padded = (count + LANES - 1) / LANES * LANES;
    double *restrict weight = rows->weight, sum = 0;
    for (size_t k = 0; k < count; k++)
        weight[k] = 1 / sqrt(rows->time[first + k] - rows->time[first] + step);
    for (size_t k = count; k < padded; k++)
        weight[k] = 0;

    for (size_t i = 0; i < size; i++) {
        const double *q = rows->q + i * rows->length + first;
        double *restrict v = rows->v + i * padded, *row = rows->factor + i * size;
        for (size_t k = 0; k < padded; k++)
            v[k] = q[k] - q[0];
        const double mean = dot(v, weight, padded) / (double)count;
        for (size_t k = 0; k < padded; k++)
            v[k] = k < count ? v[k] * weight[k] - mean : 0;

        /* The diagonal holds 1 / L_ii. */
        for (size_t j = 0; j <= i; j++) {
            const double *other = rows->factor + j * size;
            const double product = dot(v, rows->v + j * padded, padded);
            double rest = product;
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * other[k];

            if (j == i && !(rest > LEAST_PIVOT * product))
                return NAN;
            row[j] = j < i ? rest * other[j] : 1 / sqrt(rest);
        }
        sum -= log(row[i]);
    }
    return sum - (double)size * log((double)count - 1) / 2;
}

static double rattle_plain(const series *rows, size_t first, size_t count, double step) {
    return rattle(rows, first, count, step);
}

SSKIN_TARGET_AVX2 static double rattle_avx2(const series *rows, size_t first, size_t count,
                                            double step) {
    return rattle(rows, first, count, step);
}

static double time_of(const double *time, size_t row, double step) {
    return time != NULL ? time[row] : (double)row * step;
}

static void gather(series *rows, const double *q, const double *time, size_t frames, double step) {
    for (size_t row = 0; row < frames; row++) {
        double sum = 0;
        for (size_t i = 0; i < rows->coordinates; i++)
            sum += rows->q[i * rows->length + rows->count] = q[row * rows->coordinates + i];

        rows->time[rows->count] = time_of(time, row, step);
        rows->count += !isnan(sum);
    }

    for (size_t i = 0; i < rows->coordinates; i++)
        rows->q[i * rows->length + rows->count] = 0;
}

static sskin_status slide(const series *rows, const double *time, size_t frames, double step,
                          size_t samples, size_t stride, double *rattling) {
    const double span = ((double)samples - 0.5) * step;

    for (size_t row = 0, first = 0, end = 0; row + samples <= frames; row += stride) {
        const double start = time_of(time, row, step);
        while (first < rows->count && rows->time[first] < start)
            first++;
        while (end < rows->count && end < first + samples && rows->time[end] - start < span)
            end++;

        const size_t count = end - first;
        if (2 * count < samples || count <= rows->coordinates || rows->time[first] != start)
            *rattling++ = NAN;
        else if (sskin_cpu_path() >= SSKIN_AVX2)
            *rattling++ = rattle_avx2(rows, first, count, step);
        else
            *rattling++ = rattle_plain(rows, first, count, step);
        SSKIN_TRY(sskin_row_progress(row / stride, frames / stride, samples * rows->coordinates));
    }
    return SSKIN_OK;
}

sskin_status sskin_rattling(const double *q, const double *time, size_t frames, size_t coordinates,
                            double step, size_t samples, size_t stride, double *rattling) {
    SSKIN_REQUIRE(q);
    SSKIN_REQUIRE(rattling);
    SSKIN_TRY(
        sskin_check_between("coordinates", (double)coordinates, 1, SSKIN_RATTLING_COORDINATES));
    SSKIN_TRY(sskin_check_between("step", step, 1e-30, 1e30));
    SSKIN_TRY(sskin_check_stride(stride));
    if (samples <= coordinates || samples > frames)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "samples is %zu; it must be above the %zu coordinates, for a covariance "
                          "with a determinant, and at most the %zu frames",
                          samples, coordinates, frames);

    sskin_clock clock;
    SSKIN_TRY(sskin_check_clock(time, frames, coordinates, &clock));
    sskin_clock_release(&clock);
    SSKIN_TRY(sskin_check_samples("q", q, frames, coordinates));

    const size_t length = frames + LANES, room = samples + LANES;
    double *memory = calloc((coordinates + 1) * (length + room + coordinates), sizeof *memory);
    if (memory == NULL)
        return SSKIN_OUT_OF_MEMORY();

    series rows = {0, coordinates, length, .time = memory, .q = memory + length};
    rows.weight = rows.q + coordinates * length;
    rows.v = rows.weight + room;
    rows.factor = rows.v + coordinates * room;
    gather(&rows, q, time, frames, step);

    const sskin_status status =
        slide(&rows, time, frames, step, samples, sskin_fewer(stride, frames), rattling);
    free(memory);
    return status;
}
