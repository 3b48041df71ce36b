/* A file, plain or gzipped, as a stream of lines. */
#ifndef SSKIN_TABLE_READ_LINES_H
#define SSKIN_TABLE_READ_LINES_H

#include "table/input.h"

#include <stdbool.h>

enum { SSKIN_MAX_ROW = 1 << 26 }; /* bytes */

typedef struct {
    const char *name;
    sskin_input *file;
    char *buffer; /* bytes `begin` to `end` are unread, and a NUL follows them */
    size_t begin, end;
    bool is_drained;

    const char *text; /* the current line, with its line end */
    size_t length;    /* 0 at the end of the file */
    size_t number;
    bool is_unended;
} sskin_lines;

/* Reads the first block of `path`, where "-" is standard input. Close it even after a failure. */
sskin_status sskin_lines_open(sskin_lines *lines, const char *path);
sskin_status sskin_lines_next(sskin_lines *lines);
void sskin_lines_close(sskin_lines *lines);

#endif
