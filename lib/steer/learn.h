/* Learning a controller's model from data that show the effect of the control. */
#ifndef SSKIN_STEER_LEARN_H
#define SSKIN_STEER_LEARN_H

#include "segment/segment.h"

#include <sskin/steer.h>

/* sskin_learn_control. Its advice is in seconds, or in periods if `period` (s) is 0. */
sskin_status sskin_learn_from(const sskin_series *series, double period,
                              const sskin_segmenter *segmenter, sskin_dynamics **dynamics);

#endif
