#include "table/outputs.h"

#include "core/error.h"
#include "core/work.h"
#include "table/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if HAVE_LIBCSV
#include <zlib.h>
#endif

static const char *name_of(const sskin_job_file *file) {
    if (strcmp(file->path, "-") != 0)
        return file->path;
    return file->is_input ? "standard input" : "standard output";
}

static sskin_status cannot_write(const sskin_job_file *file, int error) {
    return SSKIN_FAIL(error == ECANCELED ? SSKIN_INTERRUPTED : SSKIN_IO, "cannot write %s: %s",
                      name_of(file), strerror(error));
}

static void free_file(sskin_job_file *file) {
    if (file->stream != NULL)
        fclose(file->stream);
    if (file->packed != NULL)
        fclose(file->packed);
    if (file->temporary != NULL)
        unlink(file->temporary);

    free(file->temporary);
    free(file->target);
    free(file->path);
    free(file);
}

/* Beside the target, since rename works only within a file system. Returns 0 or an errno value. */
static int open_temporary(sskin_job_file *file) {
    static atomic_uint serial;
    if (file->is_stored && access(file->target, W_OK) != 0)
        return errno;

    const int folder_length = (int)(strrchr(file->target, '/') - file->target);
    const size_t size = (size_t)folder_length + 64;
    char *name = malloc(size);
    if (name == NULL)
        return ENOMEM;
    do {
        snprintf(name, size, "%.*s/.sskin-%ld-%u.tmp", folder_length, file->target, (long)getpid(),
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

/* Otherwise one account could lock another out of its own file. */
static bool keep_owner(const sskin_job_file *file) {
    const int descriptor = fileno(file->stream);
    const struct stat *old = &file->facts;
    struct stat own;
    const bool is_same = fstat(descriptor, &own) == 0 && own.st_uid == old->st_uid &&
                         own.st_gid == old->st_gid; /* some file systems refuse every fchown */
    return (is_same || fchown(descriptor, old->st_uid, old->st_gid) == 0) &&
           fchmod(descriptor, old->st_mode & 0777) == 0;
}

/* A copy of the descriptor shares its place in the file, and appends if it does. */
static int open_descriptor(sskin_job_file *file, int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return errno;

    file->stream = fdopen(copy, "w");
    if (file->stream != NULL)
        return 0;
    const int error = errno;
    close(copy);
    return error;
}

/* Finds which file the path names and, for an output, opens it. Returns 0 or an errno value. */
static int prepare(sskin_job_file *file) {
    char target[PATH_MAX];
    int descriptor;
    const int standard = file->is_input ? STDIN_FILENO : STDOUT_FILENO;
    const int error = sskin_path_resolve(file->path, standard, target, &descriptor);
    if (error != 0)
        return error;
    if ((file->target = strdup(target)) == NULL)
        return ENOMEM;

    const bool exists =
        (descriptor >= 0 ? fstat(descriptor, &file->facts) : stat(file->path, &file->facts)) == 0;
    file->is_stored = exists && S_ISREG(file->facts.st_mode);

    if (file->is_input)
        return 0;
    if (descriptor >= 0)
        return open_descriptor(file, descriptor);
    if (file->is_stored || !exists)
        return open_temporary(file);
    file->stream = fopen(file->path, "we");
    return file->stream != NULL ? 0 : errno;
}

/* Two inputs may be one file, and so may two streams, which only add to it. */
static bool clash(const sskin_job_file *a, const sskin_job_file *b) {
    const bool replaces = a->temporary != NULL || b->temporary != NULL;
    if (a->is_stored && b->is_stored && a->facts.st_dev == b->facts.st_dev &&
        a->facts.st_ino == b->facts.st_ino)
        return replaces || a->is_input != b->is_input;
    return replaces && a->target != NULL && b->target != NULL && strcmp(a->target, b->target) == 0;
}

static sskin_status admit(const sskin_outputs *outputs, sskin_job_file *file) {
    const int error = prepare(file);
    if (error != 0 && !file->is_input) /* what is wrong with an input is for its reader to say */
        return cannot_write(file, error);
    if (file->is_stored && file->temporary != NULL && !keep_owner(file))
        return SSKIN_FAIL(SSKIN_IO,
                          "cannot replace %s and keep its owner and group (%s); write to another "
                          "name, or remove it first",
                          file->path, strerror(errno));

    for (const sskin_job_file *other = outputs->files; other != NULL; other = other->next) {
        if (!clash(file, other))
            continue;
        if (file->is_input || other->is_input)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is both an input and an output", name_of(file));
        return SSKIN_FAIL(SSKIN_INVALID, "%s is named for two outputs; the other is %s",
                          name_of(file), name_of(other));
    }

    const char *ending = strrchr(file->path, '.');
    if (file->is_input || ending == NULL || strcasecmp(ending, ".gz") != 0)
        return SSKIN_OK;
    if (!HAVE_LIBCSV)
        return sskin_part_missing(SSKIN_PART_FILES);

    /* Standard C has no stream that packs what it is given, so that waits until it is closed. */
    file->packed = file->stream;
    file->stream = tmpfile();
    return file->stream != NULL ? SSKIN_OK : cannot_write(file, errno);
}

static sskin_status add_file(sskin_outputs *outputs, const char *path, bool is_input) {
    SSKIN_REQUIRE(outputs);
    SSKIN_REQUIRE(path);
    sskin_job_file *file = calloc(1, sizeof *file);
    if (file == NULL)
        return SSKIN_OUT_OF_MEMORY();

    file->is_input = is_input;
    file->path = strdup(path);
    const sskin_status status = file->path != NULL ? admit(outputs, file) : SSKIN_OUT_OF_MEMORY();
    if (status != SSKIN_OK) {
        free_file(file);
        return status;
    }

    file->next = outputs->files;
    outputs->files = file;
    return SSKIN_OK;
}

sskin_status sskin_outputs_new(sskin_outputs **outputs) {
    SSKIN_REQUIRE(outputs);
    sskin_outputs *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *outputs = made;
    return SSKIN_OK;
}

void sskin_outputs_free(sskin_outputs *outputs) {
    while (outputs != NULL && outputs->files != NULL) {
        sskin_job_file *file = outputs->files;
        outputs->files = file->next;
        free_file(file);
    }
    free(outputs);
}

sskin_status sskin_outputs_protect(sskin_outputs *outputs, const char *path) {
    return add_file(outputs, path, true);
}

sskin_status sskin_outputs_open(sskin_outputs *outputs, const char *path, FILE **stream) {
    SSKIN_REQUIRE(stream);
    SSKIN_TRY(add_file(outputs, path, false));
    *stream = outputs->files->stream;
    return SSKIN_OK;
}

#if HAVE_LIBCSV
static bool pack(FILE *text, FILE *packed) {
    gzFile zip = gzdopen(dup(fileno(packed)), "wb1"); /* the fastest level */
    const double total = (double)ftello(text);
    char bytes[BUFSIZ];
    bool goes_on = true;

    rewind(text);
    for (size_t size; goes_on && (size = fread(bytes, 1, sizeof bytes, text)) > 0;) {
        gzwrite(zip, bytes, (unsigned)size);
        goes_on = sskin_progress((double)gztell(zip) / total) == SSKIN_OK;
    }

    const bool whole = gzclose(zip) == Z_OK && !ferror(text);
    errno = goes_on ? errno : ECANCELED;
    return whole && goes_on;
}
#else
#define pack(text, packed) false
#endif

/* Unsynced, a crash just after the rename could leave neither the old file nor the new. */
static void close_stream(sskin_job_file *file) {
    bool whole = fflush(file->stream) == 0 && !ferror(file->stream);
    if (file->packed != NULL) {
        whole = whole && pack(file->stream, file->packed);
        fclose(file->stream);
        file->stream = file->packed;
    }

    if (!whole || (file->temporary != NULL && fsync(fileno(file->stream)) != 0))
        file->error = errno != 0 ? errno : EIO;
    if (fclose(file->stream) != 0 && file->error == 0)
        file->error = errno;
    file->stream = file->packed = NULL;
}

sskin_status sskin_outputs_close(sskin_outputs *outputs, FILE *stream) {
    SSKIN_REQUIRE(outputs);
    for (sskin_job_file *file = outputs->files; file != NULL; file = file->next) {
        if (file->stream != NULL && (stream == NULL || stream == file->stream))
            close_stream(file);
        if (file->error != 0)
            return cannot_write(file, file->error);
    }
    return SSKIN_OK;
}

sskin_status sskin_outputs_drop(sskin_outputs *outputs, const char *path) {
    SSKIN_REQUIRE(outputs);
    SSKIN_REQUIRE(path);
    for (sskin_job_file *_Atomic *link = &outputs->files; *link != NULL; link = &(*link)->next) {
        sskin_job_file *file = *link;
        if (!file->is_input && strcmp(file->path, path) == 0) {
            *link = file->next;
            free_file(file);
            return SSKIN_OK;
        }
    }
    return SSKIN_FAIL(SSKIN_INVALID, "%s is not one of the outputs", path);
}

sskin_status sskin_outputs_commit(sskin_outputs *outputs) {
    SSKIN_TRY(sskin_outputs_close(outputs, NULL));
    for (sskin_job_file *file = outputs->files; file != NULL; file = file->next) {
        if (file->temporary != NULL && rename(file->temporary, file->target) != 0)
            return cannot_write(file, errno);
        free(atomic_exchange(&file->temporary, NULL));
    }
    return SSKIN_OK;
}

void sskin_outputs_abandon(const sskin_outputs *outputs) {
    if (outputs == NULL)
        return;

    for (const sskin_job_file *file = outputs->files; file != NULL; file = file->next)
        if (file->temporary != NULL)
            unlink(file->temporary);
}

sskin_status sskin_write_file(const char *path, sskin_write_fn write, const void *content) {
    sskin_outputs *outputs;
    SSKIN_TRY(sskin_outputs_new(&outputs));

    FILE *stream;
    sskin_status status = sskin_outputs_open(outputs, path, &stream);
    if (status == SSKIN_OK)
        status = write(content, stream);
    if (status == SSKIN_OK)
        status = sskin_outputs_commit(outputs);

    sskin_outputs_free(outputs);
    return status;
}
