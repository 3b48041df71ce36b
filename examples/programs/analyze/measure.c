/* The measures of a trial. */
#include "analyze/trial.h"
#include "common/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double *numbers(size_t count) {
    return cli_allocate(count, sizeof(double));
}

static void check(const char *name, sskin_status status) {
    if (status != SSKIN_OK)
        cli_fail("%s: %s", name, sskin_last_error());
}

/* False, with a note, if the data leave a measure undefined. */
static bool defined(const char *name, const char *measure, sskin_status status) {
    if (status == SSKIN_NO_SOLUTION)
        cli_note("%s: the %s is undefined: %s", name, measure, sskin_last_error());
    else
        check(name, status);
    return status == SSKIN_OK;
}

/* Copies the values that are not NaN to `copy`, and counts them. */
static size_t copy_defined(const double *values, size_t count, double *copy) {
    size_t copied = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            copy[copied++] = values[i];
    return copied;
}

static int by_size(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Jumps are rare faults. Where they are common, the lengths are in some other unit. */
static void check_metres(const trial *result, const trial_series *series) {
    const double limit = fmax(settings.max_speed, SSKIN_JUMP_SPEED);
    size_t fast = 0, seen = 0, count = 0;
    for (const body_track *body = series->body; body < series->body + series->bodies; body++) {
        check(result->name,
              sskin_find_jumps(body->xy, NULL, series->time, series->rows, limit, 0, NULL, &count));
        fast += count;
        seen += (size_t)(result->frames - body->lost);
    }
    if (fast > 2 + seen / 10)
        cli_fail(
            "%s: %.0f%% of the steps are faster than %g m/s, so the unit of length seems not "
            "to be the metre; give it with --set scale=METRES (0.001 for mm), or raise --max-speed",
            result->name, 100 * (double)fast / (double)seen, limit);
}

/* Area fraction and temperature need every robot. */
static void note_absent(const trial *result, const trial_series *series) {
    bool unseen = false, together = false;
    for (const body_track *body = series->body; body < series->body + series->bodies; body++)
        if (body->lost == result->frames) {
            cli_note("%s: '%s' is never seen; --ignore leaves a robot out", result->name,
                     body->name);
            unseen = true;
        }
    for (size_t row = 0; row < series->rows && !together; row++) {
        together = true;
        for (size_t robot = 0; robot < series->robots; robot++)
            together = together && !isnan(series->body[robot].xy[2 * row]);
    }
    if (!together && !unseen)
        cli_note(
            "%s: the %zu robots are never all seen at once; if the tracks are fragmented, link "
            "them again so that each robot keeps its name",
            result->name, series->robots);
}

static void measure_faults(trial *result, trial_series *series) {
    double *jumps = numbers(3 * series->rows);
    for (body_track *body = series->body; body < series->body + series->bodies; body++) {
        check(result->name, sskin_count_lost(body->xy, series->time, series->rows, &body->lost,
                                             &body->gaps, &body->longest_gap));
        check(result->name, sskin_find_jumps(body->xy, body->heading, series->time, series->rows,
                                             settings.max_speed, settings.max_turn_rate, jumps,
                                             &body->jump_count));
        body->jumps = numbers(3 * body->jump_count);
        memcpy(body->jumps, jumps, 3 * body->jump_count * sizeof *jumps);
        result->lost += body->lost;
        result->jumps += body->jump_count;
    }
    free(jumps);
    if (result->jumps > 0)
        check_metres(result, series);
    note_absent(result, series);
}

static void measure_drift(trial *result, trial_series *series) {
    if (series->inactive == NULL) {
        cli_note(
            "%s: the drift is undefined: no robot has an inactive flag; name one with --inactive",
            result->name);
        return;
    }
    double *path = numbers(2 * series->kept);
    if (defined(result->name, "drift",
                sskin_drift(series->ring->xy, series->xy, series->inactive, series->time,
                            series->rows, series->robots, (sskin_drift_rule)settings.rule,
                            settings.stride, path, result->velocity, &result->time_used))) {
        memcpy(result->sums, path + 2 * (series->kept - 1), sizeof result->sums);
        series->drift_path = path;
    } else {
        free(path);
    }
}

static void measure_fraction(trial *result, trial_series *series) {
    series->hull_area = numbers(series->kept);
    series->fraction = numbers(series->kept);
    for (size_t i = 0; i < series->kept; i++) {
        const double *xy = series->xy + 2 * series->robots * series->kept_row[i];
        check(result->name, sskin_hull_area(xy, 1, series->robots, &series->hull_area[i]));
        check(result->name,
              sskin_area_fraction(xy, 1, series->robots, settings.body_area, &series->fraction[i]));
    }
    /* The median, since the fraction has no bound as the robots come into line. */
    double *sorted = numbers(series->kept);
    const size_t count = copy_defined(series->fraction, series->kept, sorted);
    qsort(sorted, count, sizeof *sorted, by_size);
    if (count > 0)
        result->fraction = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    result->fraction_left_out = result->kept_frames - count;
    free(sorted);
}

static void measure_temperature(trial *result, trial_series *series) {
    const size_t steps = series->kept - 1;
    if (series->heading == NULL && settings.turn_length > 0)
        cli_note("%s: a robot has no heading, so the temperature leaves out turns", result->name);
    series->temperature = numbers(steps);
    series->smooth_temperature = numbers(steps);
    check(result->name, sskin_temperature(series->xy, series->heading, series->time, series->rows,
                                          series->robots, settings.stride, settings.turn_length,
                                          settings.keep_jumps ? HUGE_VAL : settings.max_speed,
                                          settings.keep_jumps ? HUGE_VAL : settings.max_turn_rate,
                                          series->temperature));
    check(result->name, sskin_moving_mean(series->temperature, result->tracks.time, steps,
                                          settings.window, series->smooth_temperature));
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < steps; i++)
        if (isnan(series->temperature[i]))
            series->smooth_temperature[i] = NAN; /* within a gap it would rest on a few steps */
        else
            sum += series->temperature[i], count++;
    if (count > 0)
        result->temperature = sum / (double)count;
    result->temperature_left_out = result->kept_frames - 1 - count;
}

/* The time in which all flags are known is that of a robot that is inactive just then. */
static double known_time(const trial_series *series) {
    double *known = numbers(series->rows), seconds = 0;
    for (size_t row = 0; row < series->rows; row++)
        known[row] = sskin_patterns_labels(series->patterns)[row] >= 0 ? 1 : (double)NAN;
    cli_check(sskin_inactive_time(known, series->time, series->rows, 1, &seconds));
    free(known);
    return seconds;
}

static void measure_inactivity(trial *result, trial_series *series) {
    const size_t robots = series->robots;
    check(result->name, sskin_patterns_new(series->inactive, series->time, series->rows, robots,
                                           &series->patterns));
    series->inactive_time = numbers(robots);
    if (!defined(result->name, "inactive time",
                 sskin_inactive_time(series->inactive, series->time, series->rows, robots,
                                     series->inactive_time)))
        return;
    result->known_time = known_time(series);
    series->lorenz = numbers(robots + 1);
    check(result->name, sskin_lorenz(series->inactive_time, robots, series->lorenz));
    if (robots > 1)
        check(result->name, sskin_gini(series->inactive_time, robots, &result->gini));
}

static track_set track_set_new(size_t count, size_t rows) {
    return (track_set){numbers(2 * rows), numbers(rows), cli_allocate(count, sizeof(size_t)), 0, 0};
}

/* Adds the listed rows, or the first `length` if `rows` is NULL. */
static void add_track(track_set *tracks, const double *xy, const double *time, const size_t *rows,
                      size_t length) {
    tracks->lengths[tracks->count++] = length;
    for (size_t i = 0; i < length; i++, tracks->rows++) {
        const size_t row = rows != NULL ? rows[i] : i;
        tracks->time[tracks->rows] = time[row];
        memcpy(tracks->xy + 2 * tracks->rows, xy + 2 * row, 2 * sizeof *xy);
    }
}

void track_set_free(track_set *tracks) {
    free(tracks->xy);
    free(tracks->time);
    free(tracks->lengths);
    *tracks = (track_set){0};
}

static msd_curve measure_msd(const char *name, const track_set *tracks, bool all_lags) {
    sskin_msd *msd = NULL;
    check(name, sskin_msd_new(tracks->xy, tracks->time, tracks->lengths, tracks->count,
                              isnan(settings.lag_step) ? 0 : settings.lag_step,
                              fmax(all_lags ? tracks->reach : 0, settings.max_lag), &msd));
    const size_t count = sskin_msd_lag_count(msd);
    msd_curve curve = {count,
                       numbers(count),
                       numbers(count),
                       numbers(count),
                       numbers(count),
                       cli_allocate(count, sizeof(uint64_t)),
                       sskin_msd_is_binned(msd),
                       NAN,
                       {NAN, NAN}};
    check(name, sskin_msd_values(msd, curve.lag, curve.value, curve.about_mean, curve.pairs));
    sskin_msd_free(msd);
    if (curve.binned && count > 0)
        cli_note("%s: the times are not on the grid of the lags, so the MSD has bins of %g s", name,
                 curve.lag[0]);
    const double *fitted = settings.about_mean ? curve.about_mean : curve.value;
    check(name, sskin_msd_local_slope(curve.lag, fitted, count, 2, curve.slope));
    defined(name, "exponent",
            sskin_msd_exponent(curve.lag, fitted, count, settings.min_lag, settings.max_lag,
                               &curve.exponent, curve.range));
    if (ends_early(curve.range))
        cli_note("%s: the exponent has only the lags from %.4g to %.4g s", name, curve.range[0],
                 curve.range[1]);
    return curve;
}

bool ends_early(const double range[2]) {
    return range[1] < 0.9 * settings.max_lag;
}

void msd_curve_free(msd_curve *curve) {
    free(curve->lag);
    free(curve->value);
    free(curve->about_mean);
    free(curve->slope);
    free(curve->pairs);
}

bool same_ring(const trial *a, const trial *b) {
    return a->ring_mass == b->ring_mass || (isnan(a->ring_mass) && isnan(b->ring_mass));
}

bool starts_group(const trial *trials, size_t index) {
    for (size_t i = index; i-- > 0;)
        if (same_ring(&trials[i], &trials[index]))
            return false;
    return true;
}

msd_curve pooled_msd(const trial *trials, size_t count) {
    size_t tracks = 0, rows = 0;
    for (size_t i = 0; i < count; i++)
        if (same_ring(&trials[i], trials))
            tracks += trials[i].tracks.count, rows += trials[i].tracks.rows;
    track_set pool = track_set_new(tracks, rows);
    for (size_t i = 0; i < count; i++) {
        const track_set *own = &trials[i].tracks;
        for (size_t row = 0, k = 0; k < own->count && same_ring(&trials[i], trials);
             row += own->lengths[k++])
            add_track(&pool, own->xy + 2 * row, own->time + row, NULL, own->lengths[k]);
        pool.reach = fmax(pool.reach, own->reach);
    }
    const msd_curve curve = measure_msd("the ensemble", &pool, true);
    track_set_free(&pool);
    return curve;
}

static void note_left_out(const trial *result, const trial_series *series) {
    const double unused = result->recorded - result->time_used;
    if (result->lost + result->jumps > 0)
        cli_note("%s: %" PRIu64 " of %" PRIu64 " samples are lost, and there are %zu jumps",
                 result->name, result->lost, result->frames * series->bodies, result->jumps);
    if (unused > 1e-6 * result->recorded)
        cli_note("%s: the drift leaves out %.6g of %.6g s", result->name, unused, result->recorded);
    if (result->fraction_left_out > 0)
        cli_note("%s: the area fraction leaves out %" PRIu64 " of %" PRIu64 " frames", result->name,
                 result->fraction_left_out, result->kept_frames);
    if (result->temperature_left_out > 0)
        cli_note("%s: the temperature leaves out %" PRIu64 " of %" PRIu64 " steps", result->name,
                 result->temperature_left_out, result->kept_frames - 1);
    uint64_t unknown = result->frames;
    for (size_t i = 0; i < sskin_patterns_count(series->patterns); i++)
        unknown -= sskin_patterns_frames(series->patterns)[i];
    if (unknown > 0 && !isnan(result->known_time))
        cli_note("%s: a flag is unknown in %" PRIu64 " of %" PRIu64
                 " frames; the inactive times cover %.6g of %.6g s",
                 result->name, unknown, result->frames, result->known_time,
                 result->recorded + series->step);
}

void measure_trial(trial *result, trial_series *series, bool all_lags) {
    result->frames = series->frame[series->rows - 1] + 1;
    result->kept_frames = (result->frames - 1) / settings.stride + 1;
    result->robots = series->robots;
    result->recorded = series->time[series->rows - 1] - series->time[0];
    result->known_time = result->time_used = result->velocity[0] = result->velocity[1] = NAN;
    result->sums[0] = result->sums[1] = result->fraction = result->temperature = result->gini = NAN;
    measure_faults(result, series);

    const size_t first = series->ring != NULL ? series->robots : 0, count = series->bodies - first;
    result->tracks = track_set_new(count, count * series->kept);
    for (size_t i = first; i < series->bodies; i++)
        add_track(&result->tracks, series->body[i].xy, series->time, series->kept_row,
                  series->kept);
    /* A stray time must not make millions of empty lags. */
    result->tracks.reach = 20 * (double)series->rows * series->step;
    series->msd = measure_msd(result->name, &result->tracks, all_lags);
    result->exponent = series->msd.exponent;
    memcpy(result->lag_range, series->msd.range, sizeof result->lag_range);

    if (series->ring != NULL)
        measure_drift(result, series);
    if (series->robots >= 3)
        measure_fraction(result, series);
    if (series->robots >= 2 && series->kept >= 2)
        measure_temperature(result, series);
    if (series->inactive != NULL)
        measure_inactivity(result, series);
    note_left_out(result, series);
}
