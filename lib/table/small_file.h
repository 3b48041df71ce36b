/* Text files that are small enough to hold whole, such as settings. */
#ifndef SSKIN_TABLE_SMALL_FILE_H
#define SSKIN_TABLE_SMALL_FILE_H

#include <sskin/core.h>

/* Reads a file of at most `limit` bytes into a string, which the caller frees. A byte-order mark
 * becomes spaces, and "-" is standard input. */
sskin_status sskin_read_small_file(const char *path, size_t limit, char **text);

#endif
