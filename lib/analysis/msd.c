/* The MSD of tracks as they are given: sorting, the grid, and the choice of method. */
#include "analysis/msd.h"

#include "core/number.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_LAGS 16777216.0

struct sskin_msd {
    sskin_grid grid;
    size_t lags;
    sskin_moments *sums;
};

/* A copy of the tracks, each in the order of time. Times become ticks once the grid is known. */
typedef struct {
    double *time, *xy;
    const size_t *lengths;
    size_t tracks;
} ensemble;

typedef struct {
    double time;
    size_t row;
} dated_row;

void *sskin_calloc_large(size_t count, size_t size) {
    char *memory = calloc(count > 0 ? count : 1, size);
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)1 << 21, skip = -(uintptr_t)memory % page;
    if (memory != NULL && count * size >= skip + page)
        madvise(memory + skip, (count * size - skip) / page * page, MADV_HUGEPAGE);
#endif
    return memory;
}

/* Rewrites rows `start` to start + length - 1 of the copy in the order of time. */
static sskin_status sort_track(ensemble *copy, const double *xy, size_t start, size_t length) {
    dated_row *order = malloc(length * sizeof *order);
    if (order == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < length; i++)
        order[i] = (dated_row){copy->time[start + i], start + i};
    sskin_status status = sskin_sort(order, length, sizeof *order, sskin_double_before, NULL);
    for (size_t i = 0; i < length && status == SSKIN_OK; i++) {
        copy->time[start + i] = order[i].time;
        memcpy(copy->xy + 2 * (start + i), xy + 2 * order[i].row, 2 * sizeof *xy);
        status = sskin_row_progress(i, length, 1);
        if (i > 0 && order[i].time == order[i - 1].time)
            status = SSKIN_FAIL(
                SSKIN_INVALID, "the time %s comes twice, in row %zu and row %zu (from 0)",
                sskin_number(order[i].time).text, order[i - 1].row - start, order[i].row - start);
    }
    free(order);
    return status;
}

static sskin_status sort_tracks(ensemble *copy, const double *xy) {
    for (size_t track = 0, start = 0; track < copy->tracks; start += copy->lengths[track++]) {
        const size_t length = copy->lengths[track];
        size_t rising = 1;
        while (rising < length && copy->time[start + rising] > copy->time[start + rising - 1])
            rising++;
        const sskin_status status =
            rising < length ? sort_track(copy, xy, start, length) : SSKIN_OK;
        if (status != SSKIN_OK && copy->tracks > 1)
            return SSKIN_FAIL(status, "track %zu: %s", track, sskin_last_error());
        SSKIN_TRY(status);
    }
    return SSKIN_OK;
}

/* Fills in the copy's ticks. */
static sskin_status read_times(ensemble *copy, const double *xy, const double *time, size_t rows,
                               double step, sskin_grid *grid) {
    *grid = (sskin_grid){step > 0 ? step : 1, true};
    if (time != NULL) {
        memcpy(copy->time, time, rows * sizeof *time);
        SSKIN_TRY(sort_tracks(copy, xy));
        SSKIN_TRY(sskin_grid_find(copy->time, copy->lengths, copy->tracks, grid));
    }
    /* Bins of another width count the pairs of a grid at their exact lags. */
    const double ratio = step > 0 && fabs(grid->step / step - 1) > 1e-9 ? grid->step / step : 1;
    double *ticks = copy->time;
    for (size_t track = 0; track < copy->tracks; ticks += copy->lengths[track++]) {
        if (time != NULL && copy->lengths[track] > 0)
            sskin_grid_ticks(*grid, ticks, copy->lengths[track], ticks);
        for (size_t i = 0; i < copy->lengths[track]; i++)
            ticks[i] = time != NULL ? ticks[i] * ratio : (double)i;
    }
    if (ratio != 1)
        *grid = (sskin_grid){step, false};
    return SSKIN_OK;
}

static sskin_status count_lags(const ensemble *copy, double step, double max_lag, size_t *lags) {
    double longest = 0;
    for (size_t track = 0, end = 0; track < copy->tracks; track++) {
        end += copy->lengths[track];
        if (copy->lengths[track] > 0)
            longest = fmax(longest, floor(copy->time[end - 1] + SSKIN_HALF_BIN));
    }
    if (max_lag > 0)
        longest = fmin(longest, floor(max_lag / step * (1 + 1e-9)));
    if (longest > MAX_LAGS)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "there would be %s lags of %s; the limit is 2^24, so give a max_lag or a "
                          "longer step",
                          sskin_number(longest).text, sskin_number(step).text);
    *lags = (size_t)longest;
    return SSKIN_OK;
}

/* Closes up the lost samples of a track, in place. */
static sskin_track without_lost(double *ticks, double *xy, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (!sskin_is_lost(xy + 2 * i)) {
            ticks[kept] = ticks[i];
            xy[2 * kept] = xy[2 * i];
            xy[2 * kept++ + 1] = xy[2 * i + 1];
        }
    return (sskin_track){ticks, xy, kept};
}

static sskin_status add_track(sskin_msd *msd, sskin_track track) {
    if (track.count < 2 || msd->lags == 0)
        return SSKIN_OK;
    const double span = track.ticks[track.count - 1] - track.ticks[0];
    const double count = (double)track.count;
    const double pairs = count * fmin(count / 2, (double)msd->lags);
    /* A correlation costs about as much as 32 pairs for each step that the track spans. Uneven
     * times need one for each group, and leave pairs / groups to be visited. */
    const double worth = span <= MAX_LAGS ? pairs / (32 * (span + 100)) : 0;
    if (msd->grid.on_grid && worth > 1)
        return sskin_msd_add_grid(track, msd->lags, msd->sums);
    if (worth > 32)
        return sskin_msd_add_uneven(track, msd->lags, (size_t)fmin(2 * sqrt(worth), 1000),
                                    msd->sums);
    return sskin_msd_add_pairs(track, msd->lags, msd->sums);
}

static sskin_status measure(sskin_msd *msd, ensemble *copy, const double *xy, const double *time,
                            size_t rows, double step, double max_lag) {
    memcpy(copy->xy, xy, 2 * rows * sizeof *xy);
    SSKIN_TRY(read_times(copy, xy, time, rows, step, &msd->grid));
    SSKIN_TRY(count_lags(copy, msd->grid.step, max_lag, &msd->lags));
    msd->sums = sskin_calloc_large(msd->lags, sizeof *msd->sums);
    if (msd->sums == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t track = 0, start = 0; track < copy->tracks; start += copy->lengths[track++]) {
        SSKIN_TRY(sskin_progress((double)start / (double)rows));
        SSKIN_TRY(add_track(
            msd, without_lost(copy->time + start, copy->xy + 2 * start, copy->lengths[track])));
    }
    return SSKIN_OK;
}

sskin_status sskin_msd_new(const double *xy, const double *time, const size_t *lengths,
                           size_t tracks, double step, double max_lag, sskin_msd **msd) {
    SSKIN_REQUIRE(lengths);
    SSKIN_REQUIRE(msd);
    size_t rows = 0;
    for (size_t track = 0; track < tracks; track++)
        rows = lengths[track] > SIZE_MAX - rows ? SIZE_MAX : rows + lengths[track];
    SSKIN_TRY(sskin_check_shape(rows, 1));
    SSKIN_TRY(sskin_check_samples("xy", xy, rows, 2));
    if (time != NULL)
        SSKIN_TRY(sskin_check_times(time, rows));
    if (step != 0)
        SSKIN_TRY(sskin_check_between("step", step, SSKIN_SHORTEST_STEP, SSKIN_LARGEST));
    SSKIN_TRY(sskin_check_between("max_lag", max_lag, 0, INFINITY));

    sskin_msd *made = calloc(1, sizeof *made);
    double *room = sskin_calloc_large(3 * rows, sizeof *room);
    sskin_status status = made == NULL || room == NULL ? SSKIN_OUT_OF_MEMORY() : SSKIN_OK;
    if (status == SSKIN_OK) {
        ensemble copy = {room, room + rows, lengths, tracks};
        status = measure(made, &copy, xy, time, rows, step, max_lag);
    }
    free(room);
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
        const sskin_moments sum = msd->sums[i];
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
