/* Safe output files, for the library's own use. */
#ifndef SSKIN_TABLE_OUTPUTS_H
#define SSKIN_TABLE_OUTPUTS_H

#include "core/memory.h"

#include <sskin/text.h>

#include <sys/stat.h>

/* An input or an output of a job. */
typedef struct sskin_job_file {
    struct sskin_job_file *_Atomic next;
    char *path;               /* as the user gave it */
    char *target;             /* where that leads */
    char *_Atomic temporary;  /* what will replace the target; NULL for an input or a stream */
    FILE *stream;             /* NULL once it is closed */
    FILE *packed;             /* for a name in .gz: the file itself, while `stream` is scratch */
    int error;                /* the errno of a failed write, or 0 */
    bool is_input, is_stored; /* the second: it is a regular file already */
    bool has_passed;          /* sskin_outputs_spare_recordings */
    struct stat facts;
} sskin_job_file;

/* The list is atomic because a signal handler may walk it. */
struct sskin_outputs {
    sskin_job_file *_Atomic files;
};

typedef sskin_status (*sskin_write_fn)(const void *content, FILE *stream);

/* Writes one file by `write(content, stream)`. On failure `path` is left as it was. */
sskin_status sskin_write_file(const char *path, sskin_write_fn write, const void *content);

#endif
