/* Safe output files, for the library's own use. */
#ifndef SSKIN_TABLE_OUTPUTS_H
#define SSKIN_TABLE_OUTPUTS_H

#include <sskin/text.h>

#include <stdbool.h>
#include <sys/stat.h>

/* An input or an output of a job. */
typedef struct sskin_job_file {
    struct sskin_job_file *next;
    char *path;               /* as the user gave it */
    char *target;             /* where that leads */
    char *_Atomic temporary;  /* what will replace the target; NULL for an input or a stream */
    FILE *stream;             /* NULL once it is closed */
    int error;                /* the errno of a failed write, or 0 */
    bool is_input, is_stored; /* the second: it is a regular file already */
    struct stat facts;
} sskin_job_file;

/* The list is atomic because a signal handler may walk it. */
struct sskin_outputs {
    sskin_job_file *_Atomic files;
};

/* True if a closed output would replace a file that starts with the same line as an input does, by
 * one that does not. That file is of the inputs' kind, whatever their layout. Also true if text
 * would replace a binary file, which may be a recording that we cannot read. */
bool sskin_replaces_like_input(const sskin_outputs *outputs, const sskin_job_file *output);

typedef sskin_status (*sskin_write_fn)(const void *content, FILE *stream);

/* Writes one file by `write(content, stream)`. On failure `path` is left as it was. */
sskin_status sskin_write_file(const char *path, sskin_write_fn write, const void *content);

#endif
