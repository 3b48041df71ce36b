/* The table "trials": one row with all the measures, and warnings that say what they leave out. */
#include "measure/tables.h"

#include <gsl/gsl_statistics_double.h>

/* A measure that sums up a series, and the number of its values that are undefined or skipped. */
typedef struct {
    double value, left_out;
} digest;

typedef struct {
    double recorded, lost;
    sskin_drift_measure drift;
    sskin_exponent_measure exponent;
    digest fraction, temperature;
    double gini, known_time;
} measures;

static double kept_frames(const sskin_trial *trial) {
    const uint64_t frames = (sskin_trial_frames(trial) - 1) / trial->stride + 1;
    return (double)frames;
}

/* Closes up the values that are not NaN, and counts them. */
static size_t keep_defined(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    return kept;
}

/* Area fraction and temperature need every robot. */
static sskin_status note_fragments(const sskin_trial *trial, sskin_columns *notes) {
    for (size_t row = 0; row < trial->rows; row++) {
        size_t seen = 0;
        while (seen < trial->robots && sskin_is_seen(&trial->bodies[seen], row))
            seen++;
        if (seen == trial->robots)
            return SSKIN_OK;
    }

    return sskin_columns_warn(notes,
                              "the %zu robots are never all seen at once; if the tracks are "
                              "fragmented, link them again so that each robot keeps its name",
                              trial->robots);
}

static sskin_status count_lost(const sskin_trial *trial, sskin_columns *notes, double *lost) {
    bool all_appear = true;

    for (size_t i = 0; i < trial->body_count; i++) {
        const sskin_body *body = &trial->bodies[i];
        const size_t seen = sskin_trial_seen_count(trial, body);
        *lost += (double)(sskin_trial_frames(trial) - seen);

        if (seen == 0) {
            all_appear = false;
            SSKIN_TRY(sskin_columns_warn(notes, "'%.80s' is never seen; ignore leaves a robot out",
                                         body->name));
        }
    }
    return all_appear ? note_fragments(trial, notes) : SSKIN_OK;
}

static sskin_status note_faults(const sskin_trial *trial, sskin_columns *notes, double lost) {
    const double samples = (double)sskin_trial_frames(trial) * (double)trial->body_count;
    size_t splits = 0;
    for (size_t i = 0; i < trial->jump_count; i++)
        splits += trial->jumps[i].splits;

    if (trial->glitch_samples > 0)
        SSKIN_TRY(sskin_columns_warn(
            notes,
            "%.0f of %.0f samples are lost, %zu of them as glitches, and there are %zu jumps", lost,
            samples, trial->glitch_samples, trial->jump_count));
    else if (lost > 0 || trial->jump_count > 0)
        SSKIN_TRY(sskin_columns_warn(notes,
                                     "%.0f of %.0f samples are lost, and there are %zu jumps", lost,
                                     samples, trial->jump_count));

    if (splits == 0)
        return SSKIN_OK;
    return sskin_columns_warn(notes,
                              "after %zu of the jumps a body never comes back, so its track is "
                              "split there; the table of jumps says where",
                              splits);
}

static sskin_status measure_drift(const sskin_trial *trial, sskin_columns *notes, measures *found) {
    found->drift = (sskin_drift_measure){NAN, {NAN, NAN}, {NAN, NAN}, {NAN, NAN}};
    if (trial->ring == NULL)
        return SSKIN_OK;

    const sskin_status status = sskin_trial_measure_drift(trial, &found->drift);
    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(notes, "the drift is undefined: %s", sskin_last_error());
    SSKIN_TRY(status);

    /* Less than this is the rounding of the times. */
    const double unused = found->recorded - found->drift.duration;
    if (unused <= 1e-6 * found->recorded)
        return SSKIN_OK;
    return sskin_columns_warn(notes, "the drift leaves out %.6g of %.6g s", unused,
                              found->recorded);
}

/* The median, since the fraction has no bound as the robots come into line. */
static sskin_status measure_fraction(const sskin_trial *trial, sskin_columns *notes, double *room,
                                     digest *fraction) {
    *fraction = (digest){NAN, 0};
    if (trial->robots < 3)
        return SSKIN_OK;

    SSKIN_TRY(sskin_trial_area_fractions(trial, NULL, room));
    const size_t count = keep_defined(room, trial->kept);
    if (count > 0)
        fraction->value = gsl_stats_median(room, 1, count);

    fraction->left_out = kept_frames(trial) - (double)count;
    if (fraction->left_out == 0)
        return SSKIN_OK;
    return sskin_columns_warn(notes, "the area fraction leaves out %.0f of %.0f frames",
                              fraction->left_out, kept_frames(trial));
}

static sskin_status measure_temperature(const sskin_trial *trial, sskin_columns *notes,
                                        double *room, digest *temperature) {
    *temperature = (digest){NAN, 0};
    if (trial->robots < 2 || trial->kept < 2)
        return SSKIN_OK;

    if (trial->value[TRIAL_TURN_LENGTH] > 0 && !sskin_trial_turns(trial))
        SSKIN_TRY(sskin_columns_warn(
            notes, "a robot has no heading, so the temperature leaves out turns"));

    SSKIN_TRY(sskin_trial_temperatures(trial, room));
    const size_t count = keep_defined(room, trial->kept - 1);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += room[i];
    if (count > 0)
        temperature->value = sum / (double)count;

    temperature->left_out = kept_frames(trial) - 1 - (double)count;
    if (temperature->left_out == 0)
        return SSKIN_OK;
    return sskin_columns_warn(notes, "the temperature leaves out %.0f of %.0f steps",
                              temperature->left_out, kept_frames(trial) - 1);
}

static sskin_status measure_inactivity(const sskin_trial *trial, sskin_columns *notes,
                                       measures *found) {
    found->gini = found->known_time = NAN;
    if (sskin_trial_need_flags(trial) != SSKIN_OK)
        return SSKIN_OK;

    sskin_columns *lorenz = NULL;
    sskin_status status = sskin_table_lorenz(trial, &lorenz);
    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(notes, "the inactive time is undefined: %s", sskin_last_error());
    SSKIN_TRY(status);

    found->known_time = sskin_columns_numbers(lorenz, "known_time")[0];
    if (trial->robots > 1)
        status =
            sskin_gini(sskin_columns_numbers(lorenz, "inactive_time"), trial->robots, &found->gini);
    sskin_columns_free(lorenz);

    const double unknown = (double)sskin_trial_unknown_frames(trial);
    if (status != SSKIN_OK || unknown == 0)
        return status;
    return sskin_columns_warn(
        notes, "a flag is unknown in %.0f of %.0f frames; the inactive times cover %.6g of %.6g s",
        unknown, (double)sskin_trial_frames(trial), found->known_time,
        found->recorded + trial->step);
}

/* `room` has a place for each kept row. */
static sskin_status measure_all(const sskin_trial *trial, sskin_columns *notes, double *room,
                                measures *found) {
    for (size_t i = 0; sskin_columns_warning(trial->notes, i) != NULL; i++)
        SSKIN_TRY(sskin_columns_warn(notes, "%s", sskin_columns_warning(trial->notes, i)));

    found->recorded = trial->time[trial->rows - 1] - trial->time[0];
    SSKIN_TRY(count_lost(trial, notes, &found->lost));
    SSKIN_TRY(note_faults(trial, notes, found->lost));

    SSKIN_TRY(measure_drift(trial, notes, found));
    SSKIN_TRY(sskin_trial_measure_exponent(trial, notes, &found->exponent));
    SSKIN_TRY(measure_fraction(trial, notes, room, &found->fraction));
    SSKIN_TRY(measure_temperature(trial, notes, room, &found->temperature));
    return measure_inactivity(trial, notes, found);
}

/* A column of the row: a number, or else a text. */
typedef struct {
    const char *name, *unit;
    double number;
    const char *text;
} cell;

static sskin_status add_cell(sskin_columns *table, cell added) {
    if (added.text != NULL)
        return sskin_columns_set_text(table, added.name, 0, added.text);

    double *number = NULL;
    SSKIN_TRY(sskin_columns_add(table, added.name, added.unit, &number));
    *number = added.number;
    return SSKIN_OK;
}

sskin_status sskin_table_trials(const sskin_trial *trial, sskin_columns **table) {
    double *room = malloc(trial->kept * sizeof *room);
    if (room == NULL)
        return SSKIN_OUT_OF_MEMORY();

    measures m = {0};
    sskin_sheet sheet = sskin_sheet_open((const sskin_column_head[]){{0}}, 1);
    if (sheet.status == SSKIN_OK)
        sheet.status = measure_all(trial, sheet.table, room, &m);
    free(room);

    /* New columns go at the end, for those who read the program's table by position. */
    const cell cells[] = {
        {"ring_mass", "kg", sskin_trial_mass(trial)},
        {"duration", "s", m.drift.duration},
        {"v_par", "m/s", m.drift.velocity[0]},
        {"v_perp", "m/s", m.drift.velocity[1]},
        {"rule", .text = sskin_trial_rule(trial)},
        {"stride", "", (double)trial->stride},
        {"s_par", "m", m.drift.sums[0]},
        {"s_perp", "m", m.drift.sums[1]},
        {"exponent", "", m.exponent.value},
        {"first_lag", "s", m.exponent.range[0]},
        {"last_lag", "s", m.exponent.range[1]},
        {"area_fraction", "", m.fraction.value},
        {"temperature", "m^2/s^2", m.temperature.value},
        {"gini", "", m.gini},
        {"recorded", "s", m.recorded},
        {"frames", "", (double)sskin_trial_frames(trial)},
        {"robots", "", (double)trial->robots},
        {"lost_samples", "", m.lost},
        {"jumps", "", (double)trial->jump_count},
        {"area_fraction_left_out", "", m.fraction.left_out},
        {"temperature_left_out", "", m.temperature.left_out},
        {"known_time", "s", m.known_time},
        {"glitch_samples", "", (double)trial->glitch_samples},
        {"v_par_error", "m/s", m.drift.error[0]},
        {"v_perp_error", "m/s", m.drift.error[1]},
        {"exponent_error", "", m.exponent.error},
    };

    for (size_t i = 0; i < sizeof cells / sizeof *cells && sheet.status == SSKIN_OK; i++)
        sheet.status = add_cell(sheet.table, cells[i]);
    return sskin_sheet_close(&sheet, table);
}
