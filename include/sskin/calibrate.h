/* Fitting the arena to a lab's data. */
#ifndef SSKIN_CALIBRATE_H
#define SSKIN_CALIBRATE_H

#include <sskin/core.h>

#endif
