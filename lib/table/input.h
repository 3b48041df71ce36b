/* The bytes of a file, which may be gzipped. */
#ifndef SSKIN_TABLE_INPUT_H
#define SSKIN_TABLE_INPUT_H

#include "core/memory.h"

typedef struct {
    const char *name; /* what messages call the file */
    char *buffer;     /* bytes `begin` to `end` are unused, and a NUL follows them */
    size_t begin, end;
    bool is_drained; /* the file has no more */

    int descriptor;
    double size, taken, unpacked; /* in bytes; a pipe has no size */
    bool is_gzip;
    struct z_stream_s *zip; /* and after it, room for a block of packed bytes; or NULL */
} sskin_input;

/* `path` must outlive the input, and "-" is standard input. Close it even after a failure. */
sskin_status sskin_input_open(const char *path, sskin_input *input);

/* Drops the bytes before `begin`, and adds `size` more: fewer only at the end of the file. */
sskin_status sskin_input_read(sskin_input *input, size_t size);

void sskin_input_close(sskin_input *input);

/* Reads a text of at most `limit` bytes, such as settings, into a string, which the caller frees.
 * A byte-order mark becomes spaces. */
sskin_status sskin_read_small_file(const char *path, size_t limit, char **text);

#endif
