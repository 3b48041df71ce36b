/* The drifts of many trials, summed up for each ring mass. */
#include "measure/list.h"

#include <sskin/fit.h>

enum { MASS, DURATION, V_PAR, V_PERP, STRIDE, RECORDED, FRAMES, WIDTH };

static const char *const names[WIDTH] = {"ring_mass", "duration", "v_par", "v_perp",
                                         "stride",    "recorded", "frames"};

/* The trials that have a ring mass and a drift, as columns. */
typedef struct {
    size_t count;
    double *column[WIDTH];
    const char **rules;
    double *fingerprints; /* of all the trials */
} drifts;

static sskin_status add_trial(drifts *all, const sskin_columns *row, size_t index) {
    const char *const *rule = sskin_columns_texts(row, "rule");
    const double *fingerprint = sskin_columns_numbers(row, "fingerprint");
    if (rule == NULL || fingerprint == NULL || sskin_columns_rows(row) != 1)
        return SSKIN_FAIL(SSKIN_INVALID, "a summary is made of the tables \"trials\" of trials");
    all->rules[all->count] = rule[0];
    all->fingerprints[index] = *fingerprint;
    SSKIN_TRY(sskin_check_copy(all->fingerprints, NULL, index));

    for (size_t i = 0; i < WIDTH; i++) {
        const double *number = sskin_columns_numbers(row, names[i]);
        if (number == NULL)
            return SSKIN_INVALID;
        all->column[i][all->count] = number[0];
    }

    if (!isnan(all->column[MASS][all->count]) && !isnan(all->column[V_PAR][all->count]))
        all->count++;
    return SSKIN_OK;
}

/* The stride that all the trials share, or NaN. */
static double shared_stride(const drifts *all) {
    for (size_t i = 0; i < all->count; i++)
        if (all->column[STRIDE][i] != all->column[STRIDE][0])
            return NAN;
    return all->column[STRIDE][0];
}

static sskin_columns *write_summary(const drifts *all, const sskin_drift_table *grouped) {
    static const sskin_column_head heads[] = {
        {"ring_mass", "kg"}, {"trials", ""},       {"duration", "s"},  {"mean_par", "m/s"},
        {"sd_par", "m/s"},   {"mean_perp", "m/s"}, {"sd_perp", "m/s"}, {"toward_fraction", ""}};
    const double *trials = sskin_drift_table_column(grouped, "trials");
    const double *spread = sskin_drift_table_column(grouped, "sd_par");

    sskin_columns *made = sskin_columns_start(NULL);
    for (size_t row = 0; row < sskin_drift_table_row_count(grouped); row++) {
        for (size_t i = 0; i < sizeof heads / sizeof *heads; i++)
            sskin_columns_put(made, heads[i].name, heads[i].unit,
                              sskin_drift_table_column(grouped, heads[i].name)[row]);
        sskin_columns_put_text(made, "rule", all->rules[0]);
        sskin_columns_put(made, "stride", "", shared_stride(all));
        sskin_columns_put(made, "mean_par_error", "m/s", spread[row] / sqrt(trials[row]));
        sskin_columns_end_row(made);
    }
    return made;
}

static sskin_status summarize(const sskin_columns *const *rows, size_t count, drifts *all,
                              sskin_columns **table) {
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(add_trial(all, rows[i], i));
    if (all->count == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no trial has both a ring mass and a drift");

    sskin_drift_table *grouped = NULL;
    SSKIN_TRY(sskin_drift_table_new_named(names, (const double *const *)all->column, WIDTH,
                                          all->rules, all->count, &grouped));
    sskin_columns *made = write_summary(all, grouped);
    sskin_drift_table_free(grouped);

    if (all->count < count)
        sskin_columns_warn(
            made, "the summary leaves out %zu of %zu trials, which have no drift or no mass",
            count - all->count, count);
    return sskin_columns_finish(made, SSKIN_OK, table);
}

sskin_status sskin_trials_summary(const sskin_columns *const *rows, size_t count,
                                  sskin_columns **table) {
    SSKIN_REQUIRE(rows);
    SSKIN_REQUIRE(table);

    double *room = calloc(count + 1, (WIDTH + 1) * sizeof *room);
    drifts all = {.rules = calloc(count + 1, sizeof *all.rules), .fingerprints = room};
    for (size_t i = 0; room != NULL && i < WIDTH; i++)
        all.column[i] = room + (i + 1) * count;

    const sskin_status status = room != NULL && all.rules != NULL
                                    ? summarize(rows, count, &all, table)
                                    : SSKIN_OUT_OF_MEMORY();
    free(room);
    free(all.rules);
    return status;
}
