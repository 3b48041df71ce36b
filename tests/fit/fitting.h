/* Running fits in the suites. */
#ifndef FIT_FITTING_H
#define FIT_FITTING_H

#include "fit/fixtures.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PAIR NAMES("contact_fraction", "half_angle")
#define TRIPLE NAMES("contact_fraction", "half_angle", "nudge_rate")

/* The latest fit, which the next one frees. */
static sskin_fit *fit;

static inline sskin_status run(const columns *data, sskin_model start, const char *const *names,
                               bool spreads) {
    sskin_drift_table *table = NULL;
    ASSERT_OK(sskin_drift_table_new(data->of[COLUMN_RING_MASS], data->of[COLUMN_MASS_RATIO],
                                    data->of[COLUMN_TRIALS], data->of[COLUMN_DURATION],
                                    data->of[COLUMN_MEAN_PAR], data->of[COLUMN_SD_PAR], NULL,
                                    data->of[COLUMN_SD_PERP], NULL, data->rows, &table));
    size_t count = 0;
    while (names != NULL && names[count] != NULL)
        count++;
    sskin_fit_free(fit);
    fit = NULL;
    const sskin_status status = sskin_fit_new(&start, table, names, count, spreads, &fit);
    sskin_drift_table_free(table);
    return status;
}

/* The paper's rings and trial counts, with exactly the model's means and spreads. */
static inline columns exact_columns(const sskin_model *truth) {
    columns data = paper_columns();
    for (size_t row = 0; row < RINGS; row++) {
        const double ratio =
            truth->settings.value[MODEL_ROBOT_MASS] / data.of[COLUMN_RING_MASS][row];
        double var_par = 0, var_perp = 0;
        ASSERT_OK(sskin_model_sweep(truth, ratio, "duration", &data.of[COLUMN_DURATION][row], 1,
                                    NULL, NULL, &data.of[COLUMN_MEAN_PAR][row], &var_par,
                                    &var_perp));
        data.of[COLUMN_MASS_RATIO][row] = NAN;
        data.of[COLUMN_SD_PAR][row] = sqrt(var_par);
        data.of[COLUMN_SD_PERP][row] = sqrt(var_perp);
    }
    return data;
}

#endif
