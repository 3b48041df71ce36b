/* A fit's warnings. */
#ifndef SSKIN_FIT_WARNINGS_H
#define SSKIN_FIT_WARNINGS_H

#include "fit/handle.h"

void sskin_fit_add_warnings(sskin_fit *fit, const fit_problem *problem, const fit_point *best);

#endif
