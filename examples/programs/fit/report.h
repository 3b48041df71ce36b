/* What sskin-fit writes: its table and its plot. */
#ifndef FIT_REPORT_H
#define FIT_REPORT_H

#include <sskin/fit.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const sskin_fit *fit;
    const sskin_drift_table *table;
    const char *const *names; /* of the fitted parameters */
    size_t count;
    bool spreads;
} fit_result;

static inline double parameter_of(const sskin_model *model, const char *name) {
    double value = 0;
    sskin_model_get(model, name, &value);
    return value;
}

/* Starts the table: name,value,error,unit. */
void report_fit(FILE *out, const fit_result *result);

/* The rows of the plan for one ring, whose names start with `label`. */
void report_ring(FILE *out, const sskin_fit *fit, const char *label, double ring_mass,
                 double confidence);

void plot_fit(const char *path, const fit_result *result);

#endif
