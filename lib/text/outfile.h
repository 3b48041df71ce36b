/* A file that replaces its target only once it is whole. The example programs compile this too,
 * so the functions return 0 or an errno value. */
#ifndef SSKIN_TEXT_OUTFILE_H
#define SSKIN_TEXT_OUTFILE_H

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *target;
    char *temporary; /* NULL for a device or a pipe, which is written directly */
} sskin_outfile;

int sskin_outfile_open(sskin_outfile *file, const char *path);

/* Closes the stream and reports any write that failed. The target is still as it was. */
int sskin_outfile_close(sskin_outfile *file);

/* Closes the stream if it is open and replaces the target. Releases `file` in any case. */
int sskin_outfile_commit(sskin_outfile *file);

/* Drops what was written and releases `file`. Harmless after a commit or a failed open. */
void sskin_outfile_discard(sskin_outfile *file);

#endif
