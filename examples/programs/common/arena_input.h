/* How programs read gaits and arenas. No output of the run may be a file that was read. */
#ifndef COMMON_ARENA_INPUT_H
#define COMMON_ARENA_INPUT_H

#include "common/cli.h"

#include <sskin/scenes.h>

/* The built-in gait of this name or the gait file at this path, or exits with a message. */
sskin_gait *arena_input_gait(const char *name);

/* The arena file at `path`, or the default arena for NULL, with the --set of the command line.
 * Put sskin_arena_parameter among the program's tables. */
sskin_arena *arena_input_read(const cli_request *request, const char *path);

/* Exits if the finished arena breaks a rule, or if a --set can have no effect in it. */
void arena_input_check(const cli_request *request, const sskin_arena *arena);

/* The value of a parameter; and the length of a list, with its rows unless `rows` is NULL. */
double arena_value(const sskin_arena *arena, const char *name);
size_t arena_rows(const sskin_arena *arena, const char *list, const double **rows);

#endif
