/* The MSD of tracks as they are given: their order, their grid and their lags. */

#include "analysis/msd_track.h"
#include "core/memory.h"
#include "core/number.h"
#include "core/sort.h"

struct sskin_msd {
    sskin_grid grid;
    size_t lags;
    sskin_displacements *sums;
};

/* Tracks end to end. */
typedef struct {
    const double *xy;
    const size_t *lengths;
    size_t tracks, rows;

    /* Copies, where they are needed. */
    double *ticks;     /* at first the times; NULL if each track's are 0, 1, 2, ... */
    double *sorted_xy; /* NULL if the times were in order */
} ensemble;

typedef struct {
    double time;
    size_t row;
} dated_row;

/* Puts the `length` rows of the copies from `start` on in the order of time. */
static sskin_status sort_track(ensemble *given, size_t start, size_t length) {
    double *time = given->ticks + start, *sorted_xy = given->sorted_xy + 2 * start;
    const double *xy = given->xy + 2 * start;

    dated_row *order = calloc(length, sizeof *order);
    if (order == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < length; i++)
        order[i] = (dated_row){time[i], i};
    sskin_status status = sskin_sort(order, length, sizeof *order, sskin_double_before, NULL);

    for (size_t i = 0; i < length && status == SSKIN_OK; i++) {
        time[i] = order[i].time;
        memcpy(sorted_xy + 2 * i, xy + 2 * order[i].row, 2 * sizeof *xy);

        if (i > 0 && time[i] == time[i - 1])
            status = SSKIN_FAIL(SSKIN_INVALID,
                                "the time %s comes twice, in row %zu and row %zu (from 0)",
                                sskin_number(time[i]).text, order[i - 1].row, order[i].row);
        else
            status = sskin_row_progress(i, length, 1);
    }

    free(order);
    return status;
}

static bool all_rise(const ensemble *given, const double *time) {
    for (size_t track = 0; track < given->tracks; time += given->lengths[track++])
        for (size_t i = 1; i < given->lengths[track]; i++)
            if (time[i] <= time[i - 1])
                return false;
    return true;
}

static sskin_status sort_tracks(ensemble *given) {
    if (all_rise(given, given->ticks))
        return SSKIN_OK;

    given->sorted_xy = calloc(2 * given->rows, sizeof *given->sorted_xy);
    if (given->sorted_xy == NULL)
        return SSKIN_OUT_OF_MEMORY();

    for (size_t track = 0, start = 0; track < given->tracks; start += given->lengths[track++]) {
        const sskin_status status = sort_track(given, start, given->lengths[track]);
        if (status != SSKIN_OK && given->tracks > 1)
            return SSKIN_FAIL(status, "track %zu: %s", track, sskin_last_error());
        SSKIN_TRY(status);
    }

    given->xy = given->sorted_xy;
    return SSKIN_OK;
}

/* True if the lags that were asked for are those of the grid. */
static bool takes_step(sskin_grid grid, double step) {
    return step == 0 || fabs(grid.step / step - 1) <= SSKIN_SAME_TIME;
}

/* Finds the grid of the lags, and the ticks on it. */
static sskin_status read_times(ensemble *given, const double *time, double step, sskin_grid *grid) {
    *grid = (sskin_grid){step > 0 ? step : 1, .on_grid = true, .filled = true};
    if (time == NULL)
        return SSKIN_OK;
    if (given->tracks == 1 && sskin_grid_is_filled(time, given->rows, grid) &&
        takes_step(*grid, step))
        return SSKIN_OK;

    SSKIN_TRY(sskin_check_times(time, given->rows));
    given->ticks = calloc(given->rows, sizeof *given->ticks);
    if (given->ticks == NULL)
        return SSKIN_OUT_OF_MEMORY();
    memcpy(given->ticks, time, given->rows * sizeof *time);

    SSKIN_TRY(sort_tracks(given));
    SSKIN_TRY(sskin_grid_find(given->ticks, given->lengths, given->tracks, grid));
    if (grid->filled && takes_step(*grid, step)) {
        free(given->ticks);
        given->ticks = NULL;
        return SSKIN_OK;
    }

    double *ticks = given->ticks;
    for (size_t track = 0; track < given->tracks; ticks += given->lengths[track++])
        if (given->lengths[track] > 0)
            sskin_grid_ticks(*grid, ticks, given->lengths[track], ticks);

    /* Bins of another width count the pairs of a grid at their exact lags. */
    if (!takes_step(*grid, step)) {
        const double ratio = grid->step / step;
        for (size_t row = 0; row < given->rows; row++)
            given->ticks[row] *= ratio;
        *grid = (sskin_grid){step, .on_grid = false};
    }
    return SSKIN_OK;
}

static sskin_status count_lags(const ensemble *given, double step, double max_lag, size_t *lags) {
    double longest = 0;
    for (size_t track = 0, end = 0; track < given->tracks; track++) {
        const size_t length = given->lengths[track];
        end += length;

        double span = (double)length - 1;
        if (length > 0 && given->ticks != NULL)
            span = floor(given->ticks[end - 1] + SSKIN_HALF_BIN);
        longest = fmax(longest, span);
    }

    if (max_lag > 0)
        longest = fmin(longest, floor(max_lag / step * (1 + SSKIN_SAME_TIME)));
    if (longest > SSKIN_MAX_LAGS)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "there would be %s lags of %s; the limit is 2^24, so give a max_lag or a "
                          "longer step",
                          sskin_number(longest).text, sskin_number(step).text);

    *lags = (size_t)longest;
    return SSKIN_OK;
}

/* The track at `index`, with those after it that have the same ticks and can share its work. */
static sskin_track next_tracks(const ensemble *given, size_t index, size_t start) {
    /* So few that, should an outlier spoil their transform, direct sums take only milliseconds. */
    enum { MOST_SHARED_ROWS = 1 << 15 };

    const size_t count = given->lengths[index];
    if (given->ticks != NULL)
        return (sskin_track){given->ticks + start, given->xy + 2 * start, count, 1};

    size_t copies = 1;
    while (index + copies < given->tracks && given->lengths[index + copies] == count &&
           (copies + 1) * count <= MOST_SHARED_ROWS)
        copies++;
    return (sskin_track){NULL, given->xy + 2 * start, count, copies};
}

static sskin_status measure(sskin_msd *msd, ensemble *given, const double *time, double step,
                            double max_lag) {
    SSKIN_TRY(read_times(given, time, step, &msd->grid));
    SSKIN_TRY(count_lags(given, msd->grid.step, max_lag, &msd->lags));

    msd->sums = sskin_allocate(msd->lags, sizeof *msd->sums);
    if (msd->sums == NULL)
        return SSKIN_OUT_OF_MEMORY();

    for (size_t index = 0, start = 0; index < given->tracks;) {
        SSKIN_TRY(sskin_progress((double)start / (double)given->rows));

        const sskin_track track = next_tracks(given, index, start);
        SSKIN_TRY(sskin_msd_add_track(track, msd->grid.on_grid, msd->lags, msd->sums));
        index += track.copies;
        start += track.copies * track.count;
    }
    return SSKIN_OK;
}

/* SIZE_MAX if the sum overflows. */
static size_t total_length(const size_t *lengths, size_t tracks) {
    size_t rows = 0;
    for (size_t track = 0; track < tracks; track++)
        rows += sskin_fewer(lengths[track], SIZE_MAX - rows);
    return rows;
}

sskin_status sskin_msd_new(const double *xy, const double *time, const size_t *lengths,
                           size_t tracks, double step, double max_lag, sskin_msd **msd) {
    SSKIN_REQUIRE(lengths);
    SSKIN_REQUIRE(msd);
    ensemble given = {xy, lengths, tracks, total_length(lengths, tracks)};

    SSKIN_TRY(sskin_check_shape(given.rows, 1));
    SSKIN_TRY(sskin_check_samples("xy", xy, given.rows, 2));
    if (step != 0)
        SSKIN_TRY(sskin_check_between("step", step, SSKIN_SHORTEST_STEP, SSKIN_LARGEST));
    SSKIN_TRY(sskin_check_between("max_lag", max_lag, 0, INFINITY));

    sskin_msd *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_status status = measure(made, &given, time, step, max_lag);
    free(given.ticks);
    free(given.sorted_xy);

    if (status == SSKIN_OK)
        *msd = made;
    else
        sskin_msd_free(made);
    return status;
}

void sskin_msd_free(sskin_msd *msd) {
    if (msd != NULL)
        free(msd->sums);
    free(msd);
}

size_t sskin_msd_lag_count(const sskin_msd *msd) {
    return msd != NULL ? msd->lags : 0;
}

int sskin_msd_is_binned(const sskin_msd *msd) {
    return msd != NULL && !msd->grid.on_grid;
}

sskin_status sskin_msd_values(const sskin_msd *msd, double *lag, double *value, double *about_mean,
                              uint64_t *pairs) {
    SSKIN_REQUIRE(msd);

    for (size_t i = 0; i < msd->lags; i++) {
        const sskin_displacements sum = msd->sums[i];
        const double variance = sum.pairs > 0 ? sum.scatter / sum.pairs : (double)NAN;

        if (lag != NULL)
            lag[i] = (double)(i + 1) * msd->grid.step;
        if (value != NULL)
            value[i] = variance + (sum.x * sum.x + sum.y * sum.y);
        if (about_mean != NULL)
            about_mean[i] = variance;
        if (pairs != NULL)
            pairs[i] = (uint64_t)sum.pairs;
    }
    return SSKIN_OK;
}
