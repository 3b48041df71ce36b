/* The gait's layout. */
#ifndef SSKIN_GAIT_HANDLE_H
#define SSKIN_GAIT_HANDLE_H

#include "gait/gait.h"

struct sskin_gait {
    uint16_t count;
    sskin_step steps[SSKIN_GAIT_MAX_STEPS];
};

#endif
