/* The error of predictions on data that the model has not seen, beside that of "nothing moves". */
#include "segment/dynamics.h"

#include "core/error.h"
#include "core/work.h"
#include "segment/series.h"

#include <stdlib.h>
#include <string.h>

/* Every horizon is judged from the same starting samples: those with `steps` whole ones after. */
typedef struct {
    size_t columns, steps;
    bool increments;
    double *error, *still; /* for each horizon, the root of the sum of squares */
    size_t starts;
} score;

/* Predictions from consecutive starting samples, a row for each. */
typedef struct {
    size_t first, rows;
    double *states[2];      /* each step goes from one of these to the other */
    double *missed, *moved; /* prediction less truth, and truth less start, in the judged columns */
} block;

static sskin_status start_score(score *s, const sskin_series *series) {
    if (s->error == NULL || s->still == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "error or still is a null pointer");
    SSKIN_TRY(sskin_check_series("psi", series->psi, series->samples, series->width));
    if (s->columns == 0 || s->columns > series->width)
        return SSKIN_FAIL(SSKIN_INVALID, "columns is %zu; allowed: 1 to the %zu observables",
                          s->columns, series->width);
    if (s->steps == 0 || s->steps >= series->samples)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "steps is %zu; it must be at least 1 and less than the %zu samples",
                          s->steps, series->samples);

    for (size_t step = 0; step < s->steps; step++)
        s->error[step] = s->still[step] = 0;
    return SSKIN_OK;
}

/* Brings `missed` and `moved` to this step. Those of increments are running sums. */
static void compare(const score *s, const sskin_series *series, const block *b, size_t step) {
    for (size_t row = 0; row < b->rows; row++) {
        const double *origin = sskin_series_row(series, b->first + row);
        const double *truth = sskin_series_row(series, b->first + row + step + 1);
        const double *predicted = b->states[step % 2] + row * series->width;
        double *restrict missed = b->missed + row * s->columns;
        double *restrict moved = b->moved + row * s->columns;

        if (s->increments) {
            for (size_t c = 0; c < s->columns; c++) {
                missed[c] += predicted[c] - truth[c];
                moved[c] += truth[c];
            }
        } else {
            for (size_t c = 0; c < s->columns; c++) {
                missed[c] = predicted[c] - truth[c];
                moved[c] = truth[c] - origin[c];
            }
        }
    }
}

static sskin_status score_block(score *s, const sskin_dynamics *dynamics,
                                const sskin_series *series, const block *b) {
    const size_t width = series->width, judged = b->rows * s->columns;
    if (s->increments) {
        memset(b->missed, 0, judged * sizeof *b->missed);
        memset(b->moved, 0, judged * sizeof *b->moved);
    }

    const double *states = sskin_series_row(series, b->first);
    for (size_t step = 0; step < s->steps; step++) {
        SSKIN_TRY(sskin_progress((double)b->first / (double)series->samples));
        SSKIN_TRY(
            sskin_dynamics_advance(dynamics, states, width, b->rows, b->states[step % 2], width));
        states = b->states[step % 2];

        compare(s, series, b, step);
        s->error[step] = hypot(s->error[step], sskin_norm(b->missed, judged));
        s->still[step] = hypot(s->still[step], sskin_norm(b->moved, judged));
    }

    s->starts += b->rows;
    return SSKIN_OK;
}

/* A block ends when it has `most` rows, at a lost sample, or with the series. */
static sskin_status score_blocks(score *s, const sskin_dynamics *dynamics,
                                 const sskin_series *series, block *b, size_t most) {
    size_t run = 0; /* samples since the last lost one */

    for (size_t k = 0; k < series->samples; k++) {
        run = sskin_series_whole(series, k, 1) ? run + 1 : 0;
        if (run > s->steps) {
            b->first = k - s->steps - b->rows;
            b->rows++;
        }

        if (b->rows > 0 && (b->rows == most || run == 0 || k + 1 == series->samples)) {
            SSKIN_TRY(score_block(s, dynamics, series, b));
            b->rows = 0;
        }
    }
    return SSKIN_OK;
}

static sskin_status score_series(score *s, const sskin_dynamics *dynamics,
                                 const sskin_series *series) {
    const size_t most = sskin_dynamics_block(dynamics), size = most * series->width;
    double *room = malloc(4 * size * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    block b = {.states = {room, room + size}, .missed = room + 2 * size, .moved = room + 3 * size};
    const sskin_status status = score_blocks(s, dynamics, series, &b, most);
    free(room);
    return status;
}

static sskin_status finish_score(score *s) {
    if (s->starts == 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "steps is %zu, but the held-out data have no %zu samples in a row that "
                          "are not lost",
                          s->steps, s->steps + 1);

    for (size_t step = 0; step < s->steps; step++) {
        s->error[step] /= sqrt((double)s->starts);
        s->still[step] /= sqrt((double)s->starts);
    }
    return SSKIN_OK;
}

sskin_status sskin_dynamics_error(const sskin_dynamics *dynamics, const double *psi, size_t samples,
                                  size_t columns, int increments, size_t steps, double *error,
                                  double *still) {
    SSKIN_REQUIRE(dynamics);
    const sskin_series series = {psi, samples, dynamics->width};
    score s = {columns, steps, increments != 0, error, still};

    SSKIN_TRY(start_score(&s, &series));
    SSKIN_TRY(score_series(&s, dynamics, &series));
    return finish_score(&s);
}

/* Holds out samples `first` to `end - 1`, by marking them lost in a copy of the series. */
static sskin_status score_fold(score *s, const sskin_segmenter *segmenter,
                               const sskin_series *series, size_t first, size_t end, size_t gap,
                               double *copy) {
    const size_t samples = series->samples, width = series->width;
    const size_t from = first > gap ? first - gap : 0;
    const size_t to = samples - end > gap ? end + gap : samples;
    memcpy(copy, series->psi, samples * width * sizeof *copy);
    sskin_mark_lost(copy + from * width, (to - from) * width);

    sskin_dynamics *dynamics = NULL;
    sskin_status status;
    if (segmenter != NULL)
        status = sskin_segmenter_run(segmenter, copy, samples, width, NULL, NULL, NULL, &dynamics);
    else
        status = sskin_dynamics_fit(copy, samples, width, &dynamics);
    if (status != SSKIN_OK)
        return SSKIN_FAIL(status, "with samples %zu to %zu held out: %s", from, to - 1,
                          sskin_last_error());

    const sskin_series held = {sskin_series_row(series, first), end - first, width};
    status = score_series(s, dynamics, &held);
    sskin_dynamics_free(dynamics);
    return status;
}

sskin_status sskin_cross_validate(const sskin_segmenter *segmenter, const double *psi,
                                  size_t samples, size_t width, size_t folds, size_t gap,
                                  size_t columns, int increments, size_t steps, double *error,
                                  double *still) {
    const sskin_series series = {psi, samples, width};
    score s = {columns, steps, increments != 0, error, still};
    SSKIN_TRY(start_score(&s, &series));
    if (folds < 2 || folds > samples / (steps + 1))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "folds is %zu; there must be at least 2, and each needs %zu of the %zu "
                          "samples",
                          folds, steps + 1, samples);

    double *copy = malloc(samples * width * sizeof *copy);
    if (copy == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_status status = SSKIN_OK;
    for (size_t fold = 0; fold < folds && status == SSKIN_OK; fold++)
        status = score_fold(&s, segmenter, &series, fold * samples / folds,
                            (fold + 1) * samples / folds, gap, copy);
    free(copy);

    SSKIN_TRY(status);
    return finish_score(&s);
}
