/* Tables and models for the suites of the fit. */
#ifndef FIT_FIXTURES_H
#define FIT_FIXTURES_H

#include "fit/drift_table.h"
#include "model/handle.h"
#include "support/suite.h"

#include <string.h>

enum { RINGS = 7 };

/* The columns of a table that a test may change. */
typedef struct {
    double of[TABLE_COLUMNS][RINGS];
    size_t rows;
} columns;

static inline columns paper_columns(void) {
    columns made;
    double *numbers = test_data_numbers("fig6c_measured.csv", TABLE_COLUMNS, &made.rows);
    ck_assert_uint_eq(made.rows, RINGS);
    for (size_t i = 0; i < RINGS * (size_t)TABLE_COLUMNS; i++)
        made.of[i % TABLE_COLUMNS][i / TABLE_COLUMNS] = numbers[i];
    free(numbers);
    return made;
}

static inline sskin_model default_model(void) {
    sskin_model model = {.settings.published = false};
    sskin_parameters_reset(&sskin_model_table, model.settings.value);
    return model;
}

/* The mean drift of a ring of this mass. */
static inline double drift_of(const sskin_model *model, double ring_mass) {
    const double ratio = model->settings.value[MODEL_ROBOT_MASS] / ring_mass;
    double drift = NAN;
    ASSERT_OK(sskin_model_predict(model, &ratio, 1, NULL, NULL, &drift, NULL, NULL));
    return drift;
}

#endif
