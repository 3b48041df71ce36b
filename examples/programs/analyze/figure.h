/* The plot that goes with each table. It grows trial by trial. */
#ifndef ANALYZE_FIGURE_H
#define ANALYZE_FIGURE_H

#include "analyze/tables.h"

typedef struct {
    FILE *script;
    const char *path;
    table_kind kind;
    const trial *trials;
    size_t count;
    size_t rows, widest_label; /* of a chart with a row for each body */
    bool has_points;           /* on the curves whose axes follow the data */
    bool spiky;                /* some area fraction is far above its median */
    double lags[2];            /* the least and the most that an exponent used, or NaN */
} figure;

figure figure_begin(const char *path, table_kind kind, const trial *trials, size_t count);

void figure_add_trial(figure *plot, size_t index, const trial_series *series);

/* The ensemble of the trials that have the ring mass of trial `index`. */
void figure_add_ensemble(figure *plot, size_t index, const msd_curve *curve);

void figure_end(figure *plot, const sskin_drift_table *summary);

/* charts.c: the plots that are not curves. */

/* A row for each body, with its spells of inactivity or with its gaps and jumps. */
void chart_add_rows(figure *plot, size_t index, const trial_series *series);

void chart_draw_rows(const figure *plot);

/* The graph of patterns and switches. */
void chart_draw_graph(const figure *plot, const trial_series *series);

/* A trial's name in a plot: its file's name, without the folders if that stays unique. */
const char *short_name(const figure *plot, size_t index);

#endif
