/* The error of predictions on data that the model has not seen, beside that of "nothing moves". */
#include "segment/dynamics.h"

/* Every horizon is judged from the same starting samples: those with `steps` whole ones after. */
typedef struct {
    size_t columns, steps;
    bool increments;
    double *error, *still; /* for each horizon, the root of the sum of squares */
    size_t starts;
    double done; /* the progress to report */
} score;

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

/* Adds the predictions from `rows` consecutive starting samples. */
static sskin_status score_block(score *s, const sskin_dynamics *dynamics, const double *origins,
                                size_t rows) {
    const size_t width = dynamics->width, judged = rows * s->columns;
    SSKIN_TEMPORARY(double, room, 2 * rows * width); /* each step goes from one half to the other */
    SSKIN_TEMPORARY(double, missed, judged);         /* prediction less truth */
    SSKIN_TEMPORARY(double, moved, judged);          /* truth less start */

    const double *states = origins;
    for (size_t step = 0; step < s->steps; step++) {
        SSKIN_TRY(sskin_progress(s->done));
        double *predicted = room + step % 2 * rows * width;
        SSKIN_TRY(sskin_dynamics_advance(dynamics, states, width, rows, predicted, width));
        states = predicted;

        /* The errors of increments are running sums. */
        const double *truth = origins + (step + 1) * width;
        for (size_t row = 0, k = 0; row < rows; row++)
            for (size_t i = row * width; i < row * width + s->columns; i++, k++) {
                missed[k] = predicted[i] - truth[i] + (s->increments ? missed[k] : 0);
                moved[k] = truth[i] + (s->increments ? moved[k] : -origins[i]);
            }

        s->error[step] = hypot(s->error[step], sskin_norm(missed, judged));
        s->still[step] = hypot(s->still[step], sskin_norm(moved, judged));
    }

    s->starts += rows;
    return SSKIN_OK;
}

/* A run of samples that are not lost at a time, and each in blocks. */
static sskin_status score_series(score *s, const sskin_dynamics *dynamics,
                                 const sskin_series *series) {
    const size_t most = sskin_dynamics_block(dynamics);

    for (size_t first = 0, end = 0; end < series->samples; first = ++end) {
        while (end < series->samples && sskin_series_whole(series, end, 1))
            end++;

        for (; first + s->steps < end; first += most) {
            s->done = (double)first / (double)series->samples;
            SSKIN_TRY(score_block(s, dynamics, sskin_series_row(series, first),
                                  sskin_fewer(most, end - s->steps - first)));
        }
    }
    return SSKIN_OK;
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
                               const sskin_series *series, size_t first, size_t end, size_t gap) {
    const size_t samples = series->samples, width = series->width;
    const size_t from = first > gap ? first - gap : 0;
    const size_t to = samples - end > gap ? end + gap : samples;
    SSKIN_TEMPORARY(double, copy, samples * width);
    memcpy(copy, series->psi, samples * width * sizeof *copy);
    sskin_mark_lost(copy + from * width, (to - from) * width);

    SSKIN_OWNED(sskin_dynamics) dynamics = NULL;
    sskin_status status;
    if (segmenter != NULL)
        status = sskin_segmenter_run(segmenter, copy, samples, width, NULL, NULL, NULL, &dynamics);
    else
        status = sskin_dynamics_fit(copy, samples, width, &dynamics);
    if (status != SSKIN_OK)
        return SSKIN_FAIL(status, "with samples %zu to %zu held out: %s", from, to - 1,
                          sskin_last_error());

    const sskin_series held = {sskin_series_row(series, first), end - first, width};
    return score_series(s, dynamics, &held);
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

    for (size_t fold = 0; fold < folds; fold++)
        SSKIN_TRY(score_fold(&s, segmenter, &series, fold * samples / folds,
                             (fold + 1) * samples / folds, gap));
    return finish_score(&s);
}
