#include "text/outfile.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beside the target, since rename works only within a file system. */
static int open_temporary(sskin_outfile *file) {
    static atomic_uint serial;
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash - file->target) + 1 : 0;
    const size_t size = (size_t)folder_length + 64;
    char *name = malloc(size);
    if (name == NULL)
        return ENOMEM;
    do {
        snprintf(name, size, "%.*s.sskin-%ld-%u.tmp", folder_length, file->target, (long)getpid(),
                 atomic_fetch_add(&serial, 1));
        file->stream = fopen(name, "wxe");
    } while (file->stream == NULL && errno == EEXIST);
    if (file->stream == NULL) {
        const int error = errno;
        free(name);
        return error;
    }
    file->temporary = name;
    return 0;
}

int sskin_outfile_open(sskin_outfile *file, const char *path) {
    *file = (sskin_outfile){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = fopen(path, "we");
        return file->stream ? 0 : errno;
    }
    if (exists && access(path, W_OK) != 0)
        return errno;
    file->target = exists ? realpath(path, NULL) : strdup(path);
    if (file->target == NULL)
        return errno;
    int error = open_temporary(file);
    if (error == 0 && exists && fchmod(fileno(file->stream), old.st_mode & 0777) != 0)
        error = errno;
    if (error != 0)
        sskin_outfile_discard(file);
    return error;
}

int sskin_outfile_close(sskin_outfile *file) {
    if (file->stream == NULL)
        return 0;
    int error = 0;
    if (fflush(file->stream) != 0 || ferror(file->stream))
        error = errno ? errno : EIO;
    if (fclose(file->stream) != 0 && error == 0)
        error = errno;
    file->stream = NULL;
    return error;
}

int sskin_outfile_commit(sskin_outfile *file) {
    int error = sskin_outfile_close(file);
    if (error == 0 && file->temporary != NULL && rename(file->temporary, file->target) != 0)
        error = errno;
    sskin_outfile_discard(file);
    return error;
}

void sskin_outfile_discard(sskin_outfile *file) {
    sskin_outfile_close(file);
    const sskin_outfile released = *file;
    if (released.temporary != NULL)
        unlink(released.temporary);
    *file = (sskin_outfile){0};
    free(released.temporary);
    free(released.target);
}
