/* The gait's layout. */
#ifndef SSKIN_GAIT_HANDLE_H
#define SSKIN_GAIT_HANDLE_H

#include "gait/gait.h"

struct sskin_gait {
    uint16_t count;
    sskin_step steps[SSKIN_GAIT_MAX_STEPS];
};

/* True if the file is C, and so meant as a firmware header. */
bool sskin_gait_is_header(const char *path);

/* Appends the steps of a firmware header. */
sskin_status sskin_gait_read_header(const char *path, sskin_gait *gait);

#endif
