/* The paper's scenes. */
#ifndef SSKIN_SCENES_H
#define SSKIN_SCENES_H

#include <sskin/core.h>

#endif
