/* The drifts of many trials, summed up for each ring mass. */
#include "measure/list.h"

#include <sskin/fit.h>

enum { MASS, DURATION, V_PAR, V_PERP, STRIDE, RECORDED, FRAMES, FINGERPRINT, WIDTH };

static const char *const names[WIDTH] = {"ring_mass", "duration", "v_par",  "v_perp",
                                         "stride",    "recorded", "frames", "fingerprint"};

/* Joins the rows of the trials that have a ring mass and a drift. */
static sskin_status join_trials(const sskin_columns *const *rows, size_t count,
                                sskin_columns *all) {
    for (size_t i = 0; i < count; i++) {
        bool is_whole = sskin_columns_rows(rows[i]) == 1 && sskin_columns_texts(rows[i], "rule");
        for (size_t k = 0; k < WIDTH; k++)
            is_whole = is_whole && sskin_columns_numbers(rows[i], names[k]) != NULL;
        if (!is_whole)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "a summary is made of the tables \"trials\" of trials");

        if (isnan(*sskin_columns_numbers(rows[i], "ring_mass") +
                  *sskin_columns_numbers(rows[i], "v_par")))
            continue;
        sskin_columns_put_row(all, rows[i], 0);
        sskin_columns_end_row(all);
    }

    SSKIN_TRY(sskin_columns_status(all));
    if (sskin_columns_rows(all) == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no trial has both a ring mass and a drift");
    return SSKIN_OK;
}

static sskin_status summarize(const sskin_columns *all, sskin_columns *table) {
    static const sskin_column_head heads[] = {
        {"ring_mass", "kg"}, {"trials", ""},       {"duration", "s"},  {"mean_par", "m/s"},
        {"sd_par", "m/s"},   {"mean_perp", "m/s"}, {"sd_perp", "m/s"}, {"toward_fraction", ""}};
    const char *const *rules = sskin_columns_texts(all, "rule");
    const double *column[WIDTH];
    for (size_t k = 0; k < WIDTH; k++)
        column[k] = sskin_columns_numbers(all, names[k]);

    double stride = column[STRIDE][0]; /* that all the trials share, or NaN */
    for (size_t i = 0; i < sskin_columns_rows(all); i++) {
        SSKIN_TRY(sskin_check_copy(column[FINGERPRINT], NULL, i));
        stride = column[STRIDE][i] == stride ? stride : (double)NAN;
    }

    sskin_drift_table *grouped = NULL;
    SSKIN_TRY(sskin_drift_table_new_named(names, column, FINGERPRINT, rules,
                                          sskin_columns_rows(all), &grouped));
    const double *trials = sskin_drift_table_column(grouped, "trials");
    const double *spread = sskin_drift_table_column(grouped, "sd_par");

    for (size_t row = 0; row < sskin_drift_table_row_count(grouped); row++) {
        for (size_t i = 0; i < sizeof heads / sizeof *heads; i++)
            sskin_columns_put(table, heads[i].name, heads[i].unit,
                              sskin_drift_table_column(grouped, heads[i].name)[row]);
        sskin_columns_put_text(table, "rule", rules[0]);
        sskin_columns_put(table, "stride", "", stride);
        sskin_columns_put(table, "mean_par_error", "m/s", spread[row] / sqrt(trials[row]));
        sskin_columns_end_row(table);
    }
    sskin_drift_table_free(grouped);
    return SSKIN_OK;
}

sskin_status sskin_trials_summary(const sskin_columns *const *rows, size_t count,
                                  sskin_columns **table) {
    SSKIN_REQUIRE(rows);
    SSKIN_REQUIRE(table);

    SSKIN_OWNED(sskin_columns) all = sskin_columns_start(NULL);
    SSKIN_TRY(join_trials(rows, count, all));

    sskin_columns *made = sskin_columns_start(NULL);
    if (sskin_columns_rows(all) < count)
        sskin_columns_warn(
            made, "the summary leaves out %zu of %zu trials, which have no drift or no mass",
            count - sskin_columns_rows(all), count);
    return sskin_columns_finish(made, summarize(all, made), table);
}
