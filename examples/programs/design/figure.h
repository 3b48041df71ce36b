/* The plots of a sweep, and of a search for a gait. */
#ifndef DESIGN_FIGURE_H
#define DESIGN_FIGURE_H

#include <sskin/design.h>

void figure_draw(const char *path, const sskin_design *design);
void figure_draw_optimum(const char *path, const sskin_design *design);

#endif
