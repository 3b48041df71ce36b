/* The named measures of a take. */
#ifndef SSKIN_TRIAL_H
#define SSKIN_TRIAL_H

#include <sskin/core.h>

#endif
