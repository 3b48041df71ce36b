/* The MSD of a trial or of an ensemble, and its exponent. It is the ring's, or with no ring that of
 * all the robots. A track that is split counts as several. */
#include "measure/list.h"

/* For the exponent's error, a block must be this many times the last lag, and there must be this
 * many blocks. */
static const double BLOCK_LAGS = 1.3;
enum { FEWEST_BLOCKS = 3 };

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

/* The sums up to `max_lag`, of the trials that have the ring of the first. */
static sskin_status pool(const sskin_trial *const *trials, size_t count, double max_lag,
                         sskin_msd **sums) {
    size_t rows = 1, most_tracks = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t bodies = trials[i]->body_count - sskin_trial_first_tracked(trials[i]);
        rows += same_ring(trials[i], trials[0]) ? bodies * trials[i]->kept : 0;
        most_tracks += bodies + trials[i]->jump_count;
    }

    SSKIN_TEMPORARY(double, xy, 3 * rows);
    SSKIN_TEMPORARY(size_t, lengths, most_tracks);
    track_set tracks = {xy, xy + 2 * rows, lengths};
    for (size_t i = 0; i < count; i++)
        if (same_ring(trials[i], trials[0]))
            SSKIN_TRY(add_tracks(&tracks, trials[i]));
    return sskin_msd_new(xy, tracks.time, lengths, tracks.count, trials[0]->value[TRIAL_LAG_STEP],
                         max_lag, sums);
}

SSKIN_OWNABLE(sskin_msd)

/* Fills `curve` with a row for each lag up to `max_lag`. */
static sskin_status fill_curve(const sskin_trial *const *trials, size_t count, double max_lag,
                               sskin_columns *curve) {
    SSKIN_OWNED(sskin_msd) sums = NULL;
    SSKIN_TRY(pool(trials, count, max_lag, &sums));

    const size_t lags = sskin_msd_lag_count(sums);
    double *lag = sskin_columns_fill(curve, "lag", "s", lags);
    double *value = sskin_columns_fill(curve, "msd", "m^2", lags);
    double *about_mean = sskin_columns_fill(curve, "msd_about_mean", "m^2", lags);
    double *pairs = sskin_columns_fill(curve, "pairs", "", lags);
    SSKIN_TRY(sskin_columns_status(curve));

    SSKIN_TEMPORARY(uint64_t, counts, lags);
    SSKIN_TRY(sskin_msd_values(sums, lag, value, about_mean, counts));
    for (size_t i = 0; i < lags; i++)
        pairs[i] = (double)counts[i];
    if (lags > 0 && sskin_msd_is_binned(sums))
        sskin_columns_warn(curve,
                           "the times are not on the grid of the lags, so the MSD has bins of %g s",
                           lag[0]);
    return SSKIN_OK;
}

static const double *fitted(const sskin_trial *trial, const sskin_columns *curve) {
    return sskin_columns_numbers(curve,
                                 trial->value[TRIAL_ABOUT_MEAN] != 0 ? "msd_about_mean" : "msd");
}

/* The curve at all lags, with its local slope. */
static sskin_status fill_whole_curve(const sskin_trial *const *trials, size_t count,
                                     sskin_columns *curve) {
    double reach = trials[0]->value[TRIAL_MAX_LAG];
    for (size_t i = 0; i < count; i++)
        if (same_ring(trials[i], trials[0]))
            reach = fmax(reach, LISTED_SPANS * (double)trials[i]->rows * trials[i]->step);
    SSKIN_TRY(fill_curve(trials, count, reach, curve));

    double *slope = sskin_columns_fill(curve, "local_slope", "", 0);
    SSKIN_TRY(sskin_columns_status(curve));
    return sskin_msd_local_slope(sskin_columns_numbers(curve, "lag"), fitted(trials[0], curve),
                                 sskin_columns_rows(curve), SLOPE_FACTOR, slope);
}

sskin_status sskin_table_msd(const sskin_trial *trial, sskin_columns *table) {
    return fill_whole_curve(&trial, 1, table);
}

/* `fit` gets the exponent and the first and last lag used, or NaN. Warnings go to the curve. */
static sskin_status fit_exponent(const sskin_trial *trial, sskin_columns *curve, double fit[3]) {
    const double *value = trial->value;
    const sskin_status status = sskin_msd_exponent(
        sskin_columns_numbers(curve, "lag"), fitted(trial, curve), sskin_columns_rows(curve),
        value[TRIAL_MIN_LAG], value[TRIAL_MAX_LAG], &fit[0], &fit[1]);
    if (status == SSKIN_NO_SOLUTION) {
        fit[0] = fit[1] = fit[2] = NAN;
        return sskin_columns_warn(curve, "the exponent is undefined: %s", sskin_last_error());
    }

    /* The exponent depends strongly on its range. */
    if (status == SSKIN_OK && fit[2] < 0.9 * value[TRIAL_MAX_LAG])
        sskin_columns_warn(curve, "the exponent has only the lags from %.4g to %.4g s", fit[1],
                           fit[2]);
    return status;
}

/* The same from a trial's own curve. `notes` gets the warnings, unless it is NULL. */
static sskin_status find_exponent(const sskin_trial *trial, double fit[3], sskin_columns *notes) {
    SSKIN_OWNED(sskin_columns) curve = sskin_columns_start(NULL);
    SSKIN_TRY(fill_curve(&trial, 1, trial->value[TRIAL_MAX_LAG], curve));
    SSKIN_TRY(fit_exponent(trial, curve, fit));
    if (notes != NULL)
        sskin_columns_copy_warnings(notes, curve);
    return SSKIN_OK;
}

sskin_status sskin_measure_exponent(const sskin_subject *of, sskin_columns *found) {
    double fit[3] = {0};
    SSKIN_TRY(find_exponent(of->trial, fit, found));
    sskin_record(found, "exponent", fit[0]);
    sskin_record(found, "first_lag", fit[1]);
    sskin_record(found, "last_lag", fit[2]);
    return SSKIN_OK;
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

        double fit[3] = {0};
        SSKIN_TRY(find_exponent(&block, fit, NULL));
        if (!isnan(fit[0]))
            sskin_moments_add(&exponents, fit[0]);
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

static bool starts_ensemble(const sskin_trial *const *trials, size_t index) {
    for (size_t i = index; i-- > 0;)
        if (same_ring(trials[i], trials[index]))
            return false;
    return true;
}

/* Adds the rows of the trials that have the ring of the first. */
static sskin_status add_ensemble(const sskin_trial *const *trials, size_t count,
                                 sskin_columns *table) {
    SSKIN_OWNED(sskin_columns) curve = sskin_columns_start(NULL);
    double fit[3] = {0};
    SSKIN_TRY(fill_whole_curve(trials, count, curve));
    SSKIN_TRY(fit_exponent(trials[0], curve, fit));

    for (size_t i = 0; i < sskin_columns_rows(curve); i++) {
        sskin_columns_put_row(table, curve, i);
        sskin_columns_put(table, "exponent", "", fit[0]);
        sskin_columns_put(table, "first_lag", "s", fit[1]);
        sskin_columns_put(table, "last_lag", "s", fit[2]);
        SSKIN_ADD_ROW(table, sskin_trial_mass(trials[0]));
    }
    sskin_columns_copy_warnings(table, curve);
    return SSKIN_OK;
}

sskin_status sskin_trials_ensemble(const sskin_trial *const *trials, size_t count,
                                   sskin_columns **table) {
    static const sskin_column_head heads[] = {{"ring_mass", "kg"}, {"lag", "s"},
                                              {"msd", "m^2"},      {"msd_about_mean", "m^2"},
                                              {"pairs", ""},       {"local_slope", ""},
                                              {"exponent", ""},    {"first_lag", "s"},
                                              {"last_lag", "s"},   {0}};
    SSKIN_REQUIRE(trials);
    SSKIN_REQUIRE(table);
    for (size_t i = 0; i < count; i++)
        SSKIN_REQUIRE(trials[i]);

    SSKIN_TEMPORARY(double, fingerprints, count);
    for (size_t i = 0; i < count; i++) {
        fingerprints[i] = sskin_trial_fingerprint(trials[i]);
        SSKIN_TRY(sskin_check_copy(fingerprints, NULL, i));
    }

    sskin_columns *made = sskin_columns_start(heads);
    sskin_status status = SSKIN_OK;
    for (size_t i = 0; i < count && status == SSKIN_OK; i++)
        if (starts_ensemble(trials, i))
            status = add_ensemble(trials + i, count - i, made);
    return sskin_columns_finish(made, status, table);
}
