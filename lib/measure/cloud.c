/* The bodies over time: their paths, and the robots' area fraction and temperature. */
#include "measure/tables.h"

#include <string.h>

sskin_status sskin_table_paths(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"body"},   {"time", "s"},      {"x", "m"},
                                              {"y", "m"}, {"heading", "rad"}, {0}};

    double *heading = malloc(trial->rows * sizeof *heading);
    if (heading == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_sheet sheet = sskin_sheet_open(heads, trial->body_count * trial->kept);
    for (size_t k = 0; k < trial->body_count && sheet.status == SSKIN_OK; k++) {
        const sskin_body *body = &trial->bodies[k];
        sheet.status = sskin_unwrap(body->heading, trial->rows, heading);

        for (size_t i = 0; i < trial->kept && sheet.status == SSKIN_OK; i++) {
            const size_t row = trial->kept_row[i];
            sskin_sheet_text(&sheet, "body", body->name);
            SSKIN_SHEET_ROW(&sheet, trial->time[row], body->xy[2 * row], body->xy[2 * row + 1],
                            heading[row]);
        }
    }

    free(heading);
    return sskin_sheet_close(&sheet, table);
}

static void write_times(const sskin_trial *trial, size_t count, double *time) {
    for (size_t i = 0; i < count; i++)
        time[i] = trial->time[trial->kept_row[i]];
}

sskin_status sskin_trial_area_fractions(const sskin_trial *trial, double *hull, double *fraction) {
    if (trial->robots < 3)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "the area fraction needs at least 3 robots");

    double *xy = NULL;
    sskin_status status = sskin_trial_by_frame(trial, SSKIN_TAKE_XY, &xy);

    const size_t width = 2 * trial->robots;
    for (size_t i = 1; i < trial->kept && trial->stride > 1 && status == SSKIN_OK; i++)
        memmove(xy + i * width, xy + trial->kept_row[i] * width, width * sizeof *xy);

    if (status == SSKIN_OK)
        status = sskin_area_fraction(xy, trial->kept, trial->robots, trial->value[TRIAL_BODY_AREA],
                                     fraction);
    if (status == SSKIN_OK && hull != NULL)
        status = sskin_hull_area(xy, trial->kept, trial->robots, hull);
    free(xy);
    return status;
}

sskin_status sskin_table_area_fraction(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"time", "s"}, {"hull_area", "m^2"}, {"area_fraction", ""}, {0}};

    sskin_sheet sheet = sskin_sheet_open(heads, trial->kept);
    if (sheet.status == SSKIN_OK) {
        write_times(trial, trial->kept, sheet.numbers[0]);
        sheet.status = sskin_trial_area_fractions(trial, sheet.numbers[1], sheet.numbers[2]);
    }
    return sskin_sheet_close(&sheet, table);
}

bool sskin_trial_turns(const sskin_trial *trial) {
    for (size_t i = 0; i < trial->robots; i++)
        if (!sskin_trial_has_heading(trial, &trial->bodies[i]))
            return false;
    return true;
}

static void leave_out_jumps(const sskin_trial *trial, double *temperature) {
    for (size_t i = 0; i < trial->jump_count && trial->jumps[i].body < trial->robots; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        const size_t step = sskin_trial_step_of(trial, jump->from);
        if (step + 1 < trial->kept && (jump->moves || trial->value[TRIAL_TURN_LENGTH] > 0))
            temperature[step] = NAN;
    }
}

sskin_status sskin_trial_temperatures(const sskin_trial *trial, double *temperature) {
    if (trial->robots < 2 || trial->kept < 2)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "the temperature needs at least 2 robots and 2 frames");

    double *xy = NULL, *heading = NULL;
    sskin_status status = sskin_trial_by_frame(trial, SSKIN_TAKE_XY, &xy);
    if (status == SSKIN_OK && trial->value[TRIAL_TURN_LENGTH] > 0 && sskin_trial_turns(trial))
        status = sskin_trial_by_frame(trial, SSKIN_TAKE_HEADING, &heading);

    if (status == SSKIN_OK)
        status = sskin_clocked_temperature(xy, heading, trial->clock, trial->robots, trial->stride,
                                           trial->value[TRIAL_TURN_LENGTH], INFINITY, INFINITY,
                                           temperature);
    free(xy);
    free(heading);

    if (status == SSKIN_OK && trial->value[TRIAL_KEEP_JUMPS] == 0)
        leave_out_jumps(trial, temperature);
    return status;
}

static sskin_status fill_temperature(const sskin_trial *trial, double *time, double *temperature,
                                     double *mean) {
    const size_t steps = trial->kept - 1;
    write_times(trial, steps, time);
    SSKIN_TRY(sskin_trial_temperatures(trial, temperature));
    SSKIN_TRY(sskin_moving_mean(temperature, time, steps, trial->value[TRIAL_WINDOW], mean));

    /* Within a gap the mean would rest on a few steps. */
    for (size_t i = 0; i < steps; i++)
        if (isnan(temperature[i]))
            mean[i] = NAN;
    return SSKIN_OK;
}

sskin_status sskin_table_temperature(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"time", "s"}, {"temperature", "m^2/s^2"}, {"moving_mean", "m^2/s^2"}, {0}};

    sskin_sheet sheet = sskin_sheet_open(heads, trial->kept - 1);
    if (sheet.status == SSKIN_OK)
        sheet.status =
            fill_temperature(trial, sheet.numbers[0], sheet.numbers[1], sheet.numbers[2]);
    return sskin_sheet_close(&sheet, table);
}
