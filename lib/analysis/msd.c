/* The MSD of tracks as they are given: their order, their grid, and the quickest way to sum each.
 */
#include "analysis/msd.h"

#include "core/sort.h"

/* 12 hours at 360 Hz. Nor is a track that spans more ticks ever transformed. */
static const double MAX_LAGS = 1 << 24;

/* What a correlation costs, as measured. */
enum {
    SETUP_TICKS = 100,          /* it is as if the track spanned so many more ticks */
    WHOLE_PAIRS_PER_TICK = 200, /* and each tick is worth so many pairs of a whole track, */
    EVEN_PAIRS_PER_TICK = 96,   /* so many if some are lost or tracks share the correlation, */
    PAIRS_PER_TICK = 32,        /* or so many that are visited one by one */
    FEWEST_GROUPS = 12,         /* with uneven times, fewer would not pay for the sorting */
    MOST_GROUPS = 1000
};

/* So few that, should an outlier spoil their transform, direct sums take only milliseconds. */
enum { MOST_SHARED_ROWS = 1 << 15 };

struct sskin_msd {
    sskin_grid grid;
    size_t lags;
    sskin_displacements sums[];
};

SSKIN_OWNABLE(sskin_msd)

/* Tracks end to end. */
typedef struct {
    const double *xy;
    const double *ticks; /* NULL if each track's are 0, 1, 2, ... */
    const size_t *lengths;
    size_t tracks, rows;
} ensemble;

/* The pairs of so many consecutive samples, for each tick that a correlation would cost. */
static double pairs_per_tick(double count, double span, size_t lags) {
    const double reach = fmin(count, (double)lags);
    return reach * (count - reach / 2) / (span + SETUP_TICKS);
}

static sskin_status add_even(sskin_track track, sskin_msd *msd) {
    const double pairs = pairs_per_tick((double)track.count, (double)track.count - 1, msd->lags);
    const bool direct = pairs < EVEN_PAIRS_PER_TICK, whole = !direct && sskin_track_is_whole(track);
    if (direct || (whole && track.copies == 1 && pairs < WHOLE_PAIRS_PER_TICK))
        return sskin_msd_add_even(track, 1, msd->lags, msd->sums);

    sskin_track part = {NULL, track.xy, track.count, whole ? track.copies : 1};
    for (size_t copy = 0; copy < track.copies; copy += part.copies, part.xy += 2 * track.count)
        SSKIN_TRY(sskin_msd_add_correlated(part, 1, 1, msd->lags, msd->sums));
    return SSKIN_OK;
}

/* Gives each hole in the grid a lost sample. */
static sskin_status add_with_holes(sskin_track track, sskin_msd *msd) {
    const size_t count = (size_t)track.ticks[track.count - 1] + 1;
    SSKIN_TEMPORARY(double, xy, 2 * count);

    for (size_t i = 0; i < 2 * count; i++)
        xy[i] = NAN;
    for (size_t i = 0; i < track.count; i++)
        memcpy(xy + 2 * (size_t)track.ticks[i], track.xy + 2 * i, 2 * sizeof *xy);
    return add_even((sskin_track){NULL, xy, count, 1}, msd);
}

static sskin_status add_track(sskin_track track, sskin_msd *msd) {
    if (track.count < 2 || msd->lags == 0)
        return SSKIN_OK;
    if (track.ticks == NULL)
        return add_even(track, msd);

    /* The correlations that would cost as much as visiting all pairs. If half the ticks of a grid
     * have a sample, a quarter of the vector code's pairs exist, and that pays too. */
    const double count = (double)track.count, span = track.ticks[track.count - 1];
    const double worth =
        span <= MAX_LAGS ? pairs_per_tick(count, span, msd->lags) / PAIRS_PER_TICK : 0;
    if (msd->grid.on_grid && (worth > 1 || span < fmin(2 * count, MAX_LAGS)))
        return add_with_holes(track, msd);

    /* Uneven times need a correlation for each group, and leave pairs / groups to be visited. */
    const double groups = fmin(2 * sqrt(worth), MOST_GROUPS);
    if (groups >= FEWEST_GROUPS)
        return sskin_msd_add_correlated(track, (size_t)groups, 1, msd->lags, msd->sums);
    return sskin_msd_add_pairs(track, track, 1, msd->lags, msd->sums);
}

static sskin_status add_tracks(ensemble given, sskin_msd *msd) {
    for (size_t index = 0, start = 0; index < given.tracks;) {
        SSKIN_TRY(sskin_progress((double)start / (double)given.rows));

        sskin_track track = {given.ticks != NULL ? given.ticks + start : NULL, given.xy + 2 * start,
                             given.lengths[index++], 1};
        for (; given.ticks == NULL && index < given.tracks && given.lengths[index] == track.count &&
               (track.copies + 1) * track.count <= MOST_SHARED_ROWS;
             index++)
            track.copies++;

        SSKIN_TRY(add_track(track, msd));
        start += track.copies * track.count;
    }
    return SSKIN_OK;
}

static sskin_status measure(ensemble given, sskin_grid grid, double max_lag, sskin_msd **msd) {
    double lags = 0;
    for (size_t track = 0, end = 0; track < given.tracks; track++) {
        const size_t length = given.lengths[track];
        end += length;
        if (length > 0)
            lags = fmax(lags, given.ticks != NULL ? floor(given.ticks[end - 1] + SSKIN_HALF_BIN)
                                                  : (double)length - 1);
    }

    if (max_lag > 0)
        lags = fmin(lags, floor(max_lag / grid.step * (1 + SSKIN_SAME_TIME)));
    if (lags > MAX_LAGS)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "there would be %s lags of %s; the limit is 2^24, so give a max_lag or a "
                          "longer step",
                          sskin_number(lags).text, sskin_number(grid.step).text);

    SSKIN_OWNED(sskin_msd)
    made = sskin_allocate(1, sizeof *made + (size_t)lags * sizeof *made->sums);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *made = (sskin_msd){grid, (size_t)lags};
    SSKIN_TRY(add_tracks(given, made));
    return SSKIN_GIVE(made, msd);
}

typedef struct {
    double time;
    size_t row;
} dated_row;

/* Copies the rows of one track in the order of time. */
static sskin_status sort_track(const double *xy, const double *time, size_t length,
                               double *sorted_xy, double *sorted_time) {
    SSKIN_TEMPORARY(dated_row, order, length);
    for (size_t i = 0; i < length; i++)
        order[i] = (dated_row){time[i], i};
    SSKIN_TRY(sskin_sort(order, length, sizeof *order, sskin_double_before, NULL));

    for (size_t i = 0; i < length; i++) {
        SSKIN_TRY(sskin_row_progress(i, length, 1));
        if (i > 0 && order[i].time == order[i - 1].time)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "the time %s comes twice, in row %zu and row %zu (from 0)",
                              sskin_number(order[i].time).text, order[i - 1].row, order[i].row);

        sorted_time[i] = order[i].time;
        memcpy(sorted_xy + 2 * i, xy + 2 * order[i].row, 2 * sizeof *xy);
    }
    return SSKIN_OK;
}

static bool all_rise(ensemble given, const double *time) {
    for (size_t track = 0; track < given.tracks; time += given.lengths[track++])
        for (size_t i = 1; i < given.lengths[track]; i++)
            if (time[i] <= time[i - 1])
                return false;
    return true;
}

/* True if the lags that were asked for are those of the grid. */
static bool takes_step(sskin_grid grid, double step) {
    return step == 0 || fabs(grid.step / step - 1) <= SSKIN_SAME_TIME;
}

/* Finds the grid of the lags, and the ticks on it. */
static sskin_status measure_timed(ensemble given, const double *time, double step, double max_lag,
                                  sskin_msd **msd) {
    SSKIN_TRY(sskin_check_times(time, given.rows));
    const bool in_order = all_rise(given, time);
    SSKIN_TEMPORARY(double, ticks, given.rows);
    SSKIN_TEMPORARY(double, xy, in_order ? 0 : 2 * given.rows);
    memcpy(ticks, time, given.rows * sizeof *time);

    for (size_t track = 0, start = 0; !in_order && track < given.tracks;
         start += given.lengths[track++]) {
        const sskin_status status = sort_track(given.xy + 2 * start, time + start,
                                               given.lengths[track], xy + 2 * start, ticks + start);
        if (status != SSKIN_OK && given.tracks > 1)
            return SSKIN_FAIL(status, "track %zu: %s", track, sskin_last_error());
        SSKIN_TRY(status);
    }
    if (!in_order)
        given.xy = xy;

    sskin_grid grid;
    SSKIN_TRY(sskin_grid_find(ticks, given.lengths, given.tracks, &grid));
    if (grid.filled && takes_step(grid, step))
        return measure(given, grid, max_lag, msd);

    for (size_t track = 0, start = 0; track < given.tracks; start += given.lengths[track++])
        if (given.lengths[track] > 0)
            sskin_grid_ticks(grid, ticks + start, given.lengths[track], ticks + start);
    given.ticks = ticks;
    if (takes_step(grid, step))
        return measure(given, grid, max_lag, msd);

    /* Bins of another width count the pairs of a grid at their exact lags. */
    for (size_t row = 0; row < given.rows; row++)
        ticks[row] *= grid.step / step;
    return measure(given, (sskin_grid){step, .on_grid = false}, max_lag, msd);
}

sskin_status sskin_msd_new(const double *xy, const double *time, const size_t *lengths,
                           size_t tracks, double step, double max_lag, sskin_msd **msd) {
    SSKIN_REQUIRE(lengths);
    SSKIN_REQUIRE(msd);
    ensemble given = {xy, NULL, lengths, tracks};
    for (size_t track = 0; track < tracks; track++)
        given.rows += sskin_fewer(lengths[track], SIZE_MAX - given.rows);

    SSKIN_TRY(sskin_check_shape(given.rows, 1));
    SSKIN_TRY(sskin_check_samples("xy", xy, given.rows, 2));
    if (step != 0)
        SSKIN_TRY(sskin_check_between("step", step, SSKIN_SHORTEST_STEP, SSKIN_LARGEST));
    SSKIN_TRY(sskin_check_between("max_lag", max_lag, 0, INFINITY));

    sskin_grid grid = {step > 0 ? step : 1, .on_grid = true, .filled = true};
    if (time == NULL ||
        (tracks == 1 && sskin_grid_is_filled(time, given.rows, &grid) && takes_step(grid, step)))
        return measure(given, grid, max_lag, msd);
    return measure_timed(given, time, step, max_lag, msd);
}

void sskin_msd_free(sskin_msd *msd) {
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
