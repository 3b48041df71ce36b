/* The MSD of a trial or of an ensemble, and its exponent. It is the ring's, or with no ring that of
 * all the robots. A track that is split counts as several. */
#include "measure/list.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* With fewer, the error of the exponent is left undefined. */
enum { FEWEST_BLOCKS = 4, SSKIN_BLOCKS = 16 };

typedef struct {
    double value, error;
    double range[2]; /* the first and last lag used (s) */
} sskin_exponent_measure;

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
                                 sskin_exponent_measure *exponent) {
    *exponent = (sskin_exponent_measure){NAN, NAN, {NAN, NAN}};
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

/* The exponent alone, or NaN. */
static sskin_status bare_exponent(const sskin_trial *trial, double *exponent) {
    curve msd = {0};
    sskin_status status = short_curve(trial, &msd);
    if (status == SSKIN_OK)
        status = sskin_msd_exponent(msd.lag, msd.fitted, msd.count, trial->value[TRIAL_MIN_LAG],
                                    trial->value[TRIAL_MAX_LAG], exponent, NULL);
    release_curve(&msd);

    if (status != SSKIN_NO_SOLUTION)
        return status;
    *exponent = NAN;
    return SSKIN_OK;
}

/* Lists the rows of every `stride`th frame in which a tracked body is seen, and counts them. */
static size_t thin_rows(const sskin_trial *trial, uint64_t stride, size_t *rows) {
    size_t count = 0;
    uint64_t next = 0;

    for (size_t i = 0; i < trial->kept; i++) {
        const size_t row = trial->kept_row[i];
        if (sskin_trial_frame(trial, row) < next || sskin_trial_frame(trial, row) % stride != 0)
            continue;
        next = sskin_trial_frame(trial, row) + stride;

        size_t body = sskin_trial_first_tracked(trial);
        while (body < trial->body_count && !sskin_is_seen(&trial->bodies[body], row))
            body++;
        if (body < trial->body_count)
            rows[count++] = row;
    }
    return count;
}

/* The jackknife: with each of B blocks left out in turn, var = (B - 1) / B sum (g_b - mean g)^2.
 * `rows` has two places for each kept row. */
static sskin_status jackknife(const sskin_trial *trial, size_t *rows,
                              sskin_exponent_measure *exponent) {
    /* Frames much closer than the lags add nothing but work. */
    const double kept_step = trial->step * (double)trial->stride;
    const double wanted =
        fmin(exponent->range[0] / 4, (exponent->range[1] - exponent->range[0]) / 32);
    const double thinning = fmax(floor(wanted / kept_step), 1);
    const size_t count = thin_rows(trial, (uint64_t)thinning * trial->stride, rows);

    /* Blocks of much less than half the last lag would give too small an error. */
    const double span = (double)count * thinning * kept_step;
    const size_t blocks = (size_t)fmin(round(2 * span / exponent->range[1]), SSKIN_BLOCKS);
    if (blocks < FEWEST_BLOCKS || count < 2 * blocks)
        return SSKIN_OK;

    sskin_trial rest = *trial;
    rest.kept_row = rows + count;
    if (thinning > 1 && rest.value[TRIAL_LAG_STEP] < thinning * kept_step)
        rest.value[TRIAL_LAG_STEP] = 0;

    double found[SSKIN_BLOCKS];
    for (size_t block = 0; block < blocks; block++) {
        const size_t start = block * count / blocks, end = (block + 1) * count / blocks;
        memcpy(rest.kept_row, rows, start * sizeof *rows);
        memcpy(rest.kept_row + start, rows + end, (count - end) * sizeof *rows);
        rest.kept = count - (end - start);
        SSKIN_TRY(bare_exponent(&rest, &found[block]));
    }

    exponent->error = sqrt(gsl_stats_tss(found, 1, blocks) * (double)(blocks - 1) / (double)blocks);
    return SSKIN_OK;
}

sskin_status sskin_measure_exponent(const sskin_subject *of, sskin_columns *found) {
    curve msd = {0};
    sskin_status status = short_curve(of->trial, &msd);
    sskin_exponent_measure fit = {NAN, NAN, {NAN, NAN}};
    if (status == SSKIN_OK)
        status = fit_exponent(&msd, of->trial->value, found, &fit);
    release_curve(&msd);

    sskin_record(found, "exponent", fit.value);
    sskin_record(found, "first_lag", fit.range[0]);
    sskin_record(found, "last_lag", fit.range[1]);
    return status;
}

sskin_status sskin_measure_exponent_error(const sskin_subject *of, sskin_columns *found) {
    if (sskin_columns_unit(found, "exponent") == NULL)
        SSKIN_TRY(sskin_measure_exponent(of, found));
    SSKIN_TRY(sskin_columns_status(found));

    sskin_exponent_measure fit = {.error = NAN,
                                  .range = {*sskin_columns_numbers(found, "first_lag"),
                                            *sskin_columns_numbers(found, "last_lag")}};
    if (isnan(fit.range[0]))
        return SSKIN_OK;

    size_t *rows = malloc(2 * of->trial->kept * sizeof *rows);
    const sskin_status status = rows ? jackknife(of->trial, rows, &fit) : SSKIN_OUT_OF_MEMORY();
    free(rows);
    sskin_record(found, "exponent_error", fit.error);
    return status;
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
    sskin_exponent_measure fit = {0};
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
