/* Pictures of the tables of sskin_trial_segment. */
#ifndef SEGMENT_DRAW_H
#define SEGMENT_DRAW_H

#include <sskin/columns.h>

#include <stdio.h>

/* Of a labelling. */
const char *title_of(const char *name);

/* The graph of each labelling, as Graphviz DOT. */
void write_graphs(FILE *file, const sskin_columns *frames, const sskin_columns *summary);

void plot_labels(const char *path, const sskin_columns *frames, const sskin_columns *summary);

#endif
