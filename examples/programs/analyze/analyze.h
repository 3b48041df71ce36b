#ifndef ANALYZE_ANALYZE_H
#define ANALYZE_ANALYZE_H

#include "common/plot.h"
#include "common/sources.h"
#include "common/table.h"
#include "common/take_input.h"

#include <math.h>
#include <sskin/sskin.h>
#include <stdlib.h>
#include <string.h>

#define NUMBERS sskin_columns_numbers

static inline double setting(const sskin_analyzer *analyzer, const char *name) {
    double value = 0;
    cli_check(sskin_analyzer_get(analyzer, name, &value));
    return value;
}

/* figure.c. `table` names the plot; `whole` is the summary or the ensemble, if that is it. */
void figure_begin(const char *table, const sskin_analyzer *analyzer, bool ring);
void figure_add(size_t index, const sskin_trial *trial, const sskin_columns *row);
void figure_end(const char *path, const sskin_columns *whole);

#endif
