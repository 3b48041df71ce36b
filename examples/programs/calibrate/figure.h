/* The plot of a calibration. */
#ifndef CALIBRATE_FIGURE_H
#define CALIBRATE_FIGURE_H

#include <sskin/calibrate.h>

void figure_draw(const char *path, const sskin_columns *statistics);

#endif
