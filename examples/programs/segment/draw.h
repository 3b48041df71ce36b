/* The plot of the tables of sskin_trial_segment. */
#ifndef SEGMENT_DRAW_H
#define SEGMENT_DRAW_H

#include <sskin/columns.h>

void plot_labels(const char *path, const sskin_columns *frames, const sskin_columns *summary);

#endif
