/* Where a path leads. */
#ifndef SSKIN_TABLE_PATHS_H
#define SSKIN_TABLE_PATHS_H

#include <limits.h>

/* Follows the links of `path`, to a file that need not exist, and gives its one absolute name. If
 * it leads to a descriptor of this process, as /dev/stdout does, `*descriptor` is that one and
 * the name is empty; otherwise it is -1. "-" is the descriptor `standard`. Returns 0 or an errno
 * value. */
int sskin_path_resolve(const char *path, int standard, char target[PATH_MAX], int *descriptor);

#endif
