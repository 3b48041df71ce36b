/* The bytes of a file, which may be gzipped. */
#ifndef SSKIN_TABLE_INPUT_H
#define SSKIN_TABLE_INPUT_H

#include "core/memory.h"

typedef struct sskin_input sskin_input;

/* What messages call the file at `path`. */
const char *sskin_input_name(const char *path);

/* `path` must outlive the input, and "-" is standard input. */
sskin_status sskin_input_open(const char *path, sskin_input **input);

/* Gives fewer than `size` bytes only at the end of the file. */
sskin_status sskin_input_read(sskin_input *input, char *bytes, size_t size, size_t *got);

/* Closes it; NULL is allowed. */
void sskin_input_free(sskin_input *input);
SSKIN_OWNABLE(sskin_input)

/* Reads a text of at most `limit` bytes, such as settings, into a string, which the caller frees.
 * A byte-order mark becomes spaces. */
sskin_status sskin_read_small_file(const char *path, size_t limit, char **text);

#endif
