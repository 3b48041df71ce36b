/* The bodies over time: their paths, and the robots' area fraction and temperature. */
#include "measure/list.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

sskin_status sskin_table_paths(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {{"body"},   {"time", "s"},      {"x", "m"},
                                              {"y", "m"}, {"heading", "rad"}, {0}};

    sskin_columns_declare(table, heads);
    SSKIN_TEMPORARY(double, heading, trial->rows);
    for (const sskin_body *body = trial->bodies; body < trial->bodies + trial->body_count; body++) {
        SSKIN_TRY(sskin_unwrap(body->heading, trial->rows, heading));

        for (size_t i = 0; i < trial->kept; i++) {
            const size_t row = trial->kept_row[i];
            sskin_columns_put_text(table, "body", body->name);
            SSKIN_ADD_ROW(table, trial->time[row], body->xy[2 * row], body->xy[2 * row + 1],
                          heading[row]);
        }
    }
    return SSKIN_OK;
}

/* The times of the first `count` kept rows. */
static void fill_times(const sskin_trial *trial, size_t count, sskin_columns *table) {
    double *time = sskin_columns_fill(table, "time", "s", count);
    for (size_t i = 0; time != NULL && i < count; i++)
        time[i] = trial->time[trial->kept_row[i]];
}

/* Warns unless a measure has a value in all frames, with those that the times skip; or in all
 * steps between them. */
static void note_left_out(const sskin_trial *trial, const char *what, const char *column,
                          bool of_steps, size_t count, sskin_columns *found) {
    const uint64_t all = (sskin_trial_frames(trial) - 1) / trial->stride + !of_steps;
    sskin_record(found, column, (double)(all - count));
    if (count < all)
        sskin_columns_warn(found, "the %s leaves out %.0f of %.0f %s", what, (double)(all - count),
                           (double)all, of_steps ? "steps" : "frames");
}

/* A value for each kept row. `hull` may be NULL. */
static sskin_status find_fractions(const sskin_trial *trial, double *hull, double *fraction) {
    if (trial->robots < 3)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "the area fraction needs at least 3 robots");

    const size_t width = 2 * trial->robots;
    SSKIN_TEMPORARY(double, xy, width * trial->rows);
    SSKIN_TRY(sskin_take_by_frame(trial->take, SSKIN_TAKE_XY, NULL, trial->robots, xy));
    for (size_t i = 1; i < trial->kept && trial->stride > 1; i++)
        memmove(xy + i * width, xy + trial->kept_row[i] * width, width * sizeof *xy);

    if (hull != NULL)
        SSKIN_TRY(sskin_hull_area(xy, trial->kept, trial->robots, hull));
    return sskin_area_fraction(xy, trial->kept, trial->robots, trial->value[TRIAL_BODY_AREA],
                               fraction);
}

sskin_status sskin_table_area_fraction(const sskin_trial *trial, sskin_columns *table) {
    fill_times(trial, trial->kept, table);
    double *hull = sskin_columns_fill(table, "hull_area", "m^2", 0);
    double *fraction = sskin_columns_fill(table, "area_fraction", "", 0);
    SSKIN_TRY(sskin_columns_status(table));
    return find_fractions(trial, hull, fraction);
}

/* The median, since the fraction has no bound as the robots come into line. */
sskin_status sskin_measure_area_fraction(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    sskin_record(found, "area_fraction_left_out", 0);
    if (trial->robots < 3)
        return SSKIN_OK;

    SSKIN_TEMPORARY(double, values, trial->kept);
    SSKIN_TRY(find_fractions(trial, NULL, values));
    const size_t count = sskin_keep_defined(values, trial->kept);
    if (count > 0)
        sskin_record(found, "area_fraction", gsl_stats_median(values, 1, count));

    note_left_out(trial, "area fraction", "area_fraction_left_out", false, count, found);
    return SSKIN_OK;
}

static void leave_out_jumps(const sskin_trial *trial, double *temperature) {
    for (size_t i = 0; i < trial->jump_count && trial->jumps[i].body < trial->robots; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        const size_t step = sskin_trial_step_of(trial, jump->from);
        if (step + 1 < trial->kept && (jump->moves || trial->value[TRIAL_TURN_LENGTH] > 0))
            temperature[step] = NAN;
    }
}

/* A value for each step between two kept rows. */
static sskin_status find_temperatures(const sskin_trial *trial, double *temperature) {
    if (trial->robots < 2 || trial->kept < 2)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "the temperature needs at least 2 robots and 2 frames");

    SSKIN_TEMPORARY(double, xy, 3 * trial->robots * trial->rows);
    SSKIN_TRY(sskin_take_by_frame(trial->take, SSKIN_TAKE_XY, NULL, trial->robots, xy));
    double *heading = NULL;
    if (trial->value[TRIAL_TURN_LENGTH] > 0 && sskin_trial_all_turn(trial)) {
        heading = xy + 2 * trial->robots * trial->rows;
        SSKIN_TRY(
            sskin_take_by_frame(trial->take, SSKIN_TAKE_HEADING, NULL, trial->robots, heading));
    }

    SSKIN_TRY(sskin_temperature(xy, heading, trial->time, trial->rows, trial->robots, trial->stride,
                                trial->value[TRIAL_TURN_LENGTH], INFINITY, INFINITY, temperature));
    if (trial->value[TRIAL_KEEP_JUMPS] == 0)
        leave_out_jumps(trial, temperature);
    return SSKIN_OK;
}

sskin_status sskin_table_temperature(const sskin_trial *trial, sskin_columns *table) {
    const size_t steps = trial->kept - 1;
    fill_times(trial, steps, table);
    double *temperature = sskin_columns_fill(table, "temperature", "m^2/s^2", steps);
    double *mean = sskin_columns_fill(table, "moving_mean", "m^2/s^2", steps);
    SSKIN_TRY(sskin_columns_status(table));

    SSKIN_TRY(find_temperatures(trial, temperature));
    SSKIN_TRY(sskin_moving_mean(temperature, sskin_columns_numbers(table, "time"), steps,
                                trial->value[TRIAL_WINDOW], mean));

    /* Within a gap the mean would rest on a few steps. */
    for (size_t i = 0; i < steps; i++)
        if (isnan(temperature[i]))
            mean[i] = NAN;
    return SSKIN_OK;
}

sskin_status sskin_measure_temperature(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    sskin_record(found, "temperature_left_out", 0);
    if (trial->robots < 2 || trial->kept < 2)
        return SSKIN_OK;
    if (trial->value[TRIAL_TURN_LENGTH] > 0 && !sskin_trial_all_turn(trial))
        sskin_columns_warn(found, "a robot has no heading, so the temperature leaves out turns");

    SSKIN_TEMPORARY(double, values, trial->kept);
    SSKIN_TRY(find_temperatures(trial, values));
    const size_t count = sskin_keep_defined(values, trial->kept - 1);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    if (count > 0)
        sskin_record(found, "temperature", sum / (double)count);

    note_left_out(trial, "temperature", "temperature_left_out", true, count, found);
    return SSKIN_OK;
}
