/* Sweeps of the arena. */
#ifndef SSKIN_DESIGN_H
#define SSKIN_DESIGN_H

#include <sskin/core.h>

#endif
