/* The MSD of a trial or of an ensemble, and its exponent. It is the ring's, or with no ring that of
 * all the robots. A track that is split counts as several. */
#include "measure/list.h"

/* For the exponent's error, a block must be this many times the last lag, and there must be this
 * many blocks. */
static const double BLOCK_LAGS = 1.3;
enum { FEWEST_BLOCKS = 3 };

typedef struct {
    double value;
    double range[2]; /* the first and last lag used (s) */
} fitted_exponent;

/* The local slope is fitted from half of each lag to twice it. */
static const double SLOPE_FACTOR = 2;

/* Lags are listed up to this many times the time that the rows cover, so that a stray time does
 * not make millions of empty ones. */
static const double LISTED_SPANS = 20;

/* Tracks end to end, as sskin_msd_new takes them. */
typedef struct {
    double *xy, *time;
    size_t *lengths;
    size_t count, rows;
} track_set;

typedef struct {
    size_t count;
    double *lag, *value, *about_mean, *slope;
    const double *fitted; /* one of the two kinds of value */
    uint64_t *pairs;
    bool binned;
} curve;

static sskin_status add_tracks(track_set *tracks, const sskin_trial *trial) {
    for (size_t index = sskin_trial_first_tracked(trial); index < trial->body_count; index++) {
        const double *xy = trial->bodies[index].xy;
        const sskin_jump *jump = sskin_trial_jumps_from(trial, index);
        const sskin_jump *end = sskin_trial_jumps_from(trial, index + 1);

        for (size_t i = 0; i < trial->kept; i++) {
            const size_t row = trial->kept_row[i];
            bool starts = i == 0;
            for (; jump < end && jump->to <= row; jump++)
                starts = starts || jump->splits;

            if (starts)
                tracks->lengths[tracks->count++] = 0;
            tracks->lengths[tracks->count - 1]++;
            tracks->time[tracks->rows] = trial->time[row];
            tracks->xy[2 * tracks->rows] = xy[2 * row];
            tracks->xy[2 * tracks->rows + 1] = xy[2 * row + 1];
            tracks->rows++;
        }
        SSKIN_TRY(sskin_progress((double)index / (double)trial->body_count));
    }
    return SSKIN_OK;
}

static bool same_ring(const sskin_trial *a, const sskin_trial *b) {
    return a->value[TRIAL_RING_MASS] == b->value[TRIAL_RING_MASS];
}

/* Pools the trials that have the ring of the first. Release the tracks even after a failure. */
static sskin_status pool_tracks(const sskin_trial *const *trials, size_t count, track_set *tracks) {
    size_t rows = 1, most_tracks = 1;
    for (size_t i = 0; i < count; i++) {
        if (!same_ring(trials[i], trials[0]))
            continue;
        const size_t bodies = trials[i]->body_count - sskin_trial_first_tracked(trials[i]);
        rows += bodies * trials[i]->kept;
        most_tracks += bodies + trials[i]->jump_count;
    }

    tracks->xy = malloc(3 * rows * sizeof *tracks->xy);
    tracks->lengths = malloc(most_tracks * sizeof *tracks->lengths);
    if (tracks->xy == NULL || tracks->lengths == NULL)
        return SSKIN_OUT_OF_MEMORY();
    tracks->time = tracks->xy + 2 * rows;

    for (size_t i = 0; i < count; i++)
        if (same_ring(trials[i], trials[0]))
            SSKIN_TRY(add_tracks(tracks, trials[i]));
    return SSKIN_OK;
}

static void release_tracks(track_set *tracks) {
    free(tracks->xy);
    free(tracks->lengths);
}

static void release_curve(curve *msd) {
    free(msd->lag);
    free(msd->pairs);
}

/* Release the curve even after a failure. */
static sskin_status measure_curve(const track_set *tracks, const double *value, double max_lag,
                                  curve *msd) {
    sskin_msd *sums = NULL;
    SSKIN_TRY(sskin_msd_new(tracks->xy, tracks->time, tracks->lengths, tracks->count,
                            value[TRIAL_LAG_STEP], max_lag, &sums));

    const size_t count = sskin_msd_lag_count(sums);
    double *room = malloc((4 * count + 1) * sizeof *room);
    *msd = (curve){.count = count,
                   .lag = room,
                   .pairs = malloc((count + 1) * sizeof *msd->pairs),
                   .binned = sskin_msd_is_binned(sums)};

    sskin_status status = SSKIN_OK;
    if (room != NULL && msd->pairs != NULL) {
        msd->value = room + count;
        msd->about_mean = room + 2 * count;
        msd->slope = room + 3 * count;
        msd->fitted = value[TRIAL_ABOUT_MEAN] != 0 ? msd->about_mean : msd->value;
        status = sskin_msd_values(sums, msd->lag, msd->value, msd->about_mean, msd->pairs);
    } else {
        status = SSKIN_OUT_OF_MEMORY();
    }

    sskin_msd_free(sums);
    return status;
}

/* The curve at all lags, with its local slope, of the trials that have the ring of the first. */
static sskin_status whole_curve(const sskin_trial *const *trials, size_t count, curve *msd) {
    double reach = trials[0]->value[TRIAL_MAX_LAG];
    for (size_t i = 0; i < count; i++)
        if (same_ring(trials[i], trials[0]))
            reach = fmax(reach, LISTED_SPANS * (double)trials[i]->rows * trials[i]->step);

    track_set tracks = {0};
    sskin_status status = pool_tracks(trials, count, &tracks);
    if (status == SSKIN_OK)
        status = measure_curve(&tracks, trials[0]->value, reach, msd);
    release_tracks(&tracks);

    SSKIN_TRY(status);
    return sskin_msd_local_slope(msd->lag, msd->fitted, msd->count, SLOPE_FACTOR, msd->slope);
}

static sskin_status note_bins(const curve *msd, sskin_columns *notes) {
    if (!msd->binned || msd->count == 0)
        return SSKIN_OK;
    return sskin_columns_warn(
        notes, "the times are not on the grid of the lags, so the MSD has bins of %g s",
        msd->lag[0]);
}

static sskin_status fit_exponent(const curve *msd, const double *value, sskin_columns *notes,
                                 fitted_exponent *exponent) {
    *exponent = (fitted_exponent){NAN, {NAN, NAN}};
    SSKIN_TRY(note_bins(msd, notes));

    const sskin_status status =
        sskin_msd_exponent(msd->lag, msd->fitted, msd->count, value[TRIAL_MIN_LAG],
                           value[TRIAL_MAX_LAG], &exponent->value, exponent->range);
    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(notes, "the exponent is undefined: %s", sskin_last_error());
    SSKIN_TRY(status);

    /* The exponent depends strongly on its range. */
    if (exponent->range[1] < 0.9 * value[TRIAL_MAX_LAG])
        return sskin_columns_warn(notes, "the exponent has only the lags from %.4g to %.4g s",
                                  exponent->range[0], exponent->range[1]);
    return SSKIN_OK;
}

/* The curve up to the last lag of the exponent. Release it even after a failure. */
static sskin_status short_curve(const sskin_trial *trial, curve *msd) {
    track_set tracks = {0};
    sskin_status status = pool_tracks(&trial, 1, &tracks);
    if (status == SSKIN_OK)
        status = measure_curve(&tracks, trial->value, trial->value[TRIAL_MAX_LAG], msd);
    release_tracks(&tracks);
    return status;
}

sskin_status sskin_measure_exponent(const sskin_subject *of, sskin_columns *found) {
    curve msd = {0};
    sskin_status status = short_curve(of->trial, &msd);
    fitted_exponent fit = {NAN, {NAN, NAN}};
    if (status == SSKIN_OK)
        status = fit_exponent(&msd, of->trial->value, found, &fit);
    release_curve(&msd);

    sskin_record(found, "exponent", fit.value);
    sskin_record(found, "first_lag", fit.range[0]);
    sskin_record(found, "last_lag", fit.range[1]);
    return status;
}

/* Adds the exponent of a trial, unless it has none. */
static sskin_status add_exponent(const sskin_trial *trial, sskin_moments *exponents) {
    curve msd = {0};
    double exponent = NAN;
    sskin_status status = short_curve(trial, &msd);
    if (status == SSKIN_OK)
        status = sskin_msd_exponent(msd.lag, msd.fitted, msd.count, trial->value[TRIAL_MIN_LAG],
                                    trial->value[TRIAL_MAX_LAG], &exponent, NULL);
    release_curve(&msd);

    if (status == SSKIN_OK)
        sskin_moments_add(exponents, exponent);
    return status == SSKIN_NO_SOLUTION ? SSKIN_OK : status;
}

sskin_status sskin_measure_exponent_error(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const double span = (double)trial->kept * (double)trial->stride * trial->step;
    const double shortest = BLOCK_LAGS * trial->value[TRIAL_MAX_LAG];
    const size_t count = (size_t)fmin(span / shortest, fmin(SSKIN_BLOCKS, (double)trial->kept));

    sskin_moments exponents = {0};
    for (size_t i = 0; i < count && count >= FEWEST_BLOCKS; i++) {
        sskin_trial block = *trial;
        block.kept_row += i * (trial->kept / count);
        block.kept = trial->kept / count;
        SSKIN_TRY(add_exponent(&block, &exponents));
    }
    if (exponents.count < FEWEST_BLOCKS)
        return SSKIN_FAIL(
            SSKIN_NO_SOLUTION,
            "the exponent has no error, which needs %.3g s of motion, or a smaller max_lag",
            FEWEST_BLOCKS * shortest);

    sskin_record(found, "exponent_error",
                 sskin_moments_sd(&exponents) * sskin_error_per_scatter(trial, exponents.count));
    return SSKIN_OK;
}

#define CURVE_HEADS                                                                                \
    {"lag", "s"}, {"msd", "m^2"}, {"msd_about_mean", "m^2"}, {"pairs", ""}, {                      \
        "local_slope", ""                                                                          \
    }

#define CURVE_CELLS(msd, i)                                                                        \
    (msd).lag[i], (msd).value[i], (msd).about_mean[i], (double)(msd).pairs[i], (msd).slope[i]

sskin_status sskin_table_msd(const sskin_trial *trial, sskin_columns **table) {
    curve msd = {0};
    const sskin_status status = whole_curve(&trial, 1, &msd);

    sskin_columns *made = sskin_columns_start((const sskin_column_head[]){CURVE_HEADS, {0}});
    for (size_t i = 0; i < msd.count && status == SSKIN_OK; i++)
        SSKIN_ADD_ROW(made, CURVE_CELLS(msd, i));

    release_curve(&msd);
    return sskin_columns_finish(made, status, table);
}

static bool starts_ensemble(const sskin_trial *const *trials, size_t index) {
    for (size_t i = index; i-- > 0;)
        if (same_ring(trials[i], trials[index]))
            return false;
    return true;
}

/* Adds the rows of the trials that have the ring of the first. */
static sskin_status add_ensemble(const sskin_trial *const *trials, size_t count,
                                 sskin_columns *table) {
    curve msd = {0};
    fitted_exponent fit = {0};
    sskin_status status = whole_curve(trials, count, &msd);
    if (status == SSKIN_OK && msd.count > 0)
        status = fit_exponent(&msd, trials[0]->value, table, &fit);

    for (size_t i = 0; i < msd.count && status == SSKIN_OK; i++)
        SSKIN_ADD_ROW(table, sskin_trial_mass(trials[0]), CURVE_CELLS(msd, i), fit.value,
                      fit.range[0], fit.range[1]);
    release_curve(&msd);
    return status;
}

sskin_status sskin_trials_ensemble(const sskin_trial *const *trials, size_t count,
                                   sskin_columns **table) {
    static const sskin_column_head heads[] = {{"ring_mass", "kg"}, CURVE_HEADS,
                                              {"exponent", ""},    {"first_lag", "s"},
                                              {"last_lag", "s"},   {0}};
    SSKIN_REQUIRE(trials);
    SSKIN_REQUIRE(table);
    for (size_t i = 0; i < count; i++)
        SSKIN_REQUIRE(trials[i]);

    double *fingerprints = malloc((count + 1) * sizeof *fingerprints);
    sskin_status status = fingerprints != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < count && status == SSKIN_OK; i++) {
        fingerprints[i] = sskin_trial_fingerprint(trials[i]);
        status = sskin_check_copy(fingerprints, NULL, i);
    }
    free(fingerprints);

    sskin_columns *made = sskin_columns_start(heads);
    for (size_t i = 0; i < count && status == SSKIN_OK; i++)
        if (starts_ensemble(trials, i))
            status = add_ensemble(trials + i, count - i, made);
    return sskin_columns_finish(made, status, table);
}
