/* How programs read gaits and arenas. No output of the run may be a file that was read. */
#ifndef COMMON_ARENA_INPUT_H
#define COMMON_ARENA_INPUT_H

#include "common/cli.h"

#include <sskin/gait.h>

/* The built-in gait of this name or the gait file at this path, or exits with a message. */
sskin_gait *arena_input_gait(const char *name);

#endif
