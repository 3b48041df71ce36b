/* The plot of a design. */
#ifndef DESIGN_FIGURE_H
#define DESIGN_FIGURE_H

#include <sskin/design.h>

void figure_draw(const char *path, const sskin_design *design);

#endif
