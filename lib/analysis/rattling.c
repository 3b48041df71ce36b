/* Rattling (Chvykov et al., Science 371, 2021): R = 1/2 ln det cov(v), over the samples k of a
 * window, with v_k = (q_k - q_0) / sqrt(t_k - t_0 + step). Each window has its own q_0 and weights,
 * so no sum carries over to the next. */
#include "analysis/input.h"
#include "core/cpu.h"

/* A sum runs in this many independent lanes, which vectors fill. */
enum { LANES = 16 };

/* The most values in a window, whose work cannot be interrupted. */
enum { MOST_VALUES = 4000000 };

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

static inline size_t whole_lanes(size_t count) {
    return (count + LANES - 1) / LANES * LANES;
}

SSKIN_INLINE double dot(const double *a, const double *b, size_t count) {
    double lane[LANES] = {0};
    for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 16
        for (size_t k = 0; k < LANES; k++)
            lane[k] += a[i + k] * b[i + k];

    for (size_t k = 0; k < 8; k++)
        lane[k] += lane[k + 8];
    for (size_t k = 0; k < 4; k++)
        lane[k] += lane[k + 4];
    return (lane[0] + lane[2]) + (lane[1] + lane[3]);
}

/* R of one window, whose weights are set. */
SSKIN_INLINE double rattle(const series *rows, size_t first, size_t count) {
    const size_t size = rows->coordinates, padded = whole_lanes(count);
    const double *weight = rows->weight;
    double determinant = 1;
    int twos = 0; /* the product's exponent, kept apart so that it cannot overflow */

    for (size_t i = 0; i < size; i++) {
        const double *q = rows->q + i * rows->length + first, start = q[0];
        double *restrict v = rows->v + i * padded;
        for (size_t k = 0; k < padded; k++)
            v[k] = q[k] - start;

        const double mean = dot(v, weight, padded) / (double)count;
        for (size_t k = 0; k < padded; k++)
            v[k] = v[k] * weight[k] - mean;
        for (size_t k = count; k < padded; k++)
            v[k] = 0;

        for (size_t j = 0; j <= i; j++)
            rows->factor[i * size + j] = dot(v, rows->v + j * padded, padded);
    }

    /* Gauss's elimination, with no need to pivot. The diagonal becomes its reciprocal. */
    for (size_t i = 0; i < size; i++) {
        double *row = rows->factor + i * size;
        const double variance = row[i];
        for (size_t j = 0; j < i; j++) {
            const double share = row[j] * rows->factor[j * size + j];
            for (size_t k = j + 1; k <= i; k++)
                row[k] -= share * rows->factor[k * size + j];
        }
        if (!(row[i] > LEAST_PIVOT * variance))
            return NAN;

        int exponent = 0;
        determinant *= frexp(row[i], &exponent);
        twos += exponent;
        row[i] = 1 / row[i];
    }
    return (log(determinant) + twos * M_LN2 - (double)size * log((double)count - 1)) / 2;
}

SSKIN_ON_EACH_PATH(double, rattle, (const series *rows, size_t first, size_t count),
                   return rattle(rows, first, count));

static void weigh(const series *rows, size_t first, size_t count, double step) {
    for (size_t k = 0; k < count; k++)
        rows->weight[k] = 1 / sqrt(rows->time[first + k] - rows->time[first] + step);
    for (size_t k = count; k < whole_lanes(count); k++)
        rows->weight[k] = 0;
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
    bool are_usual = false; /* the weights are those of a whole window of even rows */

    for (size_t row = 0, first = 0, end = 0; row + samples <= frames; row += stride) {
        const double start = time_of(time, row, step);
        while (first < rows->count && rows->time[first] < start)
            first++;
        while (end < rows->count && end < first + samples && rows->time[end] - start < span)
            end++;

        const size_t count = end - first;
        const bool is_usual = time == NULL && count == samples;
        if (!is_usual || !are_usual)
            weigh(rows, first, count, step);
        are_usual = is_usual;

        const bool enough = 2 * count >= samples && count > rows->coordinates;
        *rattling++ = enough && rows->time[first] == start
                          ? rattle_on[sskin_cpu_path()](rows, first, count)
                          : (double)NAN;
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the stride and the frames are above 0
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
    if (samples > MOST_VALUES / coordinates)
        return SSKIN_FAIL(SSKIN_LIMIT, "samples times coordinates must be at most %d", MOST_VALUES);

    SSKIN_READ_CLOCK(time, frames, coordinates);
    SSKIN_TRY(sskin_check_samples("q", q, frames, coordinates));

    const size_t length = whole_lanes(frames) + LANES, room = whole_lanes(samples);
    const size_t size = (coordinates + 1) * (length + room + whole_lanes(coordinates));
    SSKIN_RELEASED_BY(sskin_free_at)
    double *memory = aligned_alloc(LANES * sizeof *memory, size * sizeof *memory);
    if (memory == NULL)
        return SSKIN_OUT_OF_MEMORY();
    memset(memory, 0, size * sizeof *memory);

    series rows = {0, coordinates, length, .time = memory, .q = memory + length};
    rows.weight = rows.q + coordinates * length;
    rows.v = rows.weight + room;
    rows.factor = rows.v + coordinates * room;
    gather(&rows, q, time, frames, step);
    return slide(&rows, time, frames, step, samples, sskin_fewer(stride, frames), rattling);
}
