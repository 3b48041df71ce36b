/* Drift tables from a caller's arrays, and the paper's own. */
#include "core/memory.h"
#include "core/parameters.h"
#include "fit/drift_table.h"

#include <string.h>

sskin_status sskin_drift_table_new(const double *ring_mass, const double *mass_ratio,
                                   const double *trials, const double *duration,
                                   const double *mean_par, const double *sd_par,
                                   const double *mean_perp, const double *sd_perp,
                                   const double *toward_fraction, size_t rows,
                                   sskin_drift_table **table) {
    const drift_rows given = {rows,
                              {ring_mass, mass_ratio, trials, duration, mean_par, sd_par, mean_perp,
                               sd_perp, toward_fraction}};
    return sskin_drift_table_build(&given, table);
}

sskin_status sskin_drift_table_new_trials(const double *ring_mass, const double *mass_ratio,
                                          const double *duration, const double *v_par,
                                          const double *v_perp, size_t trials,
                                          sskin_drift_table **table) {
    const drift_rows given = {trials,
                              {[COLUMN_RING_MASS] = ring_mass,
                               [COLUMN_MASS_RATIO] = mass_ratio,
                               [COLUMN_DURATION] = duration,
                               [COLUMN_V_PAR] = v_par,
                               [COLUMN_V_PERP] = v_perp}};
    return sskin_drift_table_build(&given, table);
}

sskin_status sskin_drift_table_new_named(const char *const *names, const double *const *columns,
                                         size_t count, const char *const *rules, size_t rows,
                                         sskin_drift_table **table) {
    static const sskin_parameter_table known = {"drift table", sskin_drift_columns, DRIFT_COLUMNS};

    SSKIN_REQUIRE(names);
    SSKIN_REQUIRE(columns);

    drift_rows given = {rows};
    for (size_t i = 0, column = 0; i < count; i++) {
        SSKIN_REQUIRE(columns[i]);
        SSKIN_TRY(sskin_parameters_find(&known, names[i], &column));
        if (column == COLUMN_RULE)
            return SSKIN_FAIL(SSKIN_INVALID, "rule is text, so it goes in `rules`");
        if (given.column[column] != NULL)
            return SSKIN_FAIL(SSKIN_INVALID, "two columns stand for %s; remove one", names[i]);
        given.column[column] = columns[i];
    }
    if (rules == NULL || rows == 0 || rows > MAX_DRIFT_ROWS)
        return sskin_drift_table_build(&given, table);

    SSKIN_TEMPORARY(double, parsed, rows);
    for (size_t row = 0; row < rows; row++)
        if (sskin_drift_rule_parse(rules[row], &parsed[row]) != SSKIN_OK)
            return sskin_drift_blame(&given, row, COLUMN_RULE);

    given.column[COLUMN_RULE] = parsed;
    return sskin_drift_table_build(&given, table);
}

/* Measured by Savoie et al. for Fig. 6C: github.com/wsavoie/ArduinoSmarticle. */
static const drift_rows PAPER = {
    7,
    {[COLUMN_RING_MASS] = (const double[]){0.207, 0.12, 0.091, 0.068, 0.0295, 0.016, 0.00978},
     [COLUMN_MASS_RATIO] = (const double[]){0.168019324, 0.289833333, 0.382197802, 0.511470588,
                                            1.17898305, 2.17375, 3.55623722},
     [COLUMN_TRIALS] = (const double[]){40, 80, 100, 80, 60, 80, 40},
     [COLUMN_DURATION] = (const double[]){120, 150, 120, 120, 120, 120, 90},
     [COLUMN_MEAN_PAR] = (const double[]){-0.000136414, -0.000217871, -0.000145655, -0.00011935,
                                          0.000192712, 0.000696996, 0.000986678},
     [COLUMN_SD_PAR] = (const double[]){0.000119176, 0.000272568, 0.000422338, 0.000655704,
                                        0.00119943, 0.001004625, 0.001302862},
     [COLUMN_MEAN_PERP] = (const double[]){1.13e-06, 4.02e-05, -7.61e-06, 0.00010682, 0.00026479,
                                           0.0003198, 0.0006608},
     [COLUMN_SD_PERP] = (const double[]){9.9e-05, 0.00029356, 0.00048707, 0.00086951, 0.0013573,
                                         0.0013824, 0.0014959},
     [COLUMN_TOWARD_FRACTION] = (const double[]){0.025, 0.2, 0.33, 0.4125, 0.6, 0.7375, 0.75},
     [COLUMN_DRIFT_RATE] = (const double[]){10, 10, 10, 10, 10, 10, 10},
     [COLUMN_RULE] = (const double[7]){0 /* start */}}};

sskin_status sskin_drift_table_new_paper(sskin_drift_table **table) {
    return sskin_drift_table_build(&PAPER, table);
}

bool sskin_drift_table_is_paper(const sskin_drift_table *table) {
    bool same =
        table->rows == PAPER.count && table->rule != NULL && strcmp(table->rule, "start") == 0;
    for (size_t row = 0; same && row < table->rows; row++)
        for (drift_column column = COLUMN_MEAN_PAR; column <= COLUMN_SD_PAR; column++)
            same &= table->column[column][row] == PAPER.column[column][row];
    return same;
}
