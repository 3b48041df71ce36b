#include "table/outputs.h"

#include "core/work.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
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

static void sskin_job_file_free(sskin_job_file *file) {
    if (file == NULL)
        return;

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

SSKIN_OWNABLE(sskin_job_file)
SSKIN_OWNABLE(sskin_outputs)

static bool join(const char *folder, const char *name, char path[PATH_MAX]) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/* Follows the links of the path, to a file that need not exist, and gives that its one absolute
 * name. It may lead to a descriptor instead, as /dev/stdout does. Opening such a name would open
 * its file afresh: at the start, and not for appending. This and the next two set errno if they
 * fail. */
static bool resolve(sskin_job_file *file, int *descriptor) {
    enum { MAX_LINKS = 40 }; /* as in Linux */
    char next[PATH_MAX], folder[PATH_MAX] = ".", link[PATH_MAX], target[PATH_MAX];
    const char *rest = file->path;

    for (int links = 0; links < MAX_LINKS; links++, rest = link) {
        if (!join(*rest == '/' ? "/" : folder, rest, next))
            return false;
        char *name = strrchr(next, '/');
        *name++ = '\0';
        if (realpath(next, folder) == NULL || !join(folder, name, target))
            return false;

        const size_t digits = strspn(name, "0123456789");
        if (digits > 0 && digits < 10 && name[digits] == '\0' &&
            realpath("/dev/fd", link) != NULL && strcmp(folder, link) == 0) {
            *descriptor = (int)strtol(name, NULL, 10);
            return true;
        }

        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return (file->target = strdup(target)) != NULL;
        link[length] = '\0';
    }
    errno = ELOOP;
    return false;
}

/* Beside the target, since rename works only within a file system. */
static bool open_temporary(sskin_job_file *file) {
    static atomic_uint serial;
    if (file->is_stored && access(file->target, W_OK) != 0)
        return false;

    char name[PATH_MAX + 64];
    do {
        snprintf(name, sizeof name, "%.*s/.sskin-%ld-%u.tmp",
                 (int)(strrchr(file->target, '/') - file->target), file->target, (long)getpid(),
                 atomic_fetch_add(&serial, 1));
        file->stream = fopen(name, "wxe");
    } while (file->stream == NULL && errno == EEXIST);

    if (file->stream == NULL)
        return false;

    file->temporary = strdup(name);
    if (file->temporary == NULL)
        unlink(name);
    return file->temporary != NULL;
}

/* Finds which file the path names and, for an output, opens it. */
static bool prepare(sskin_job_file *file) {
    int descriptor = -1;
    if (strcmp(file->path, "-") == 0)
        descriptor = file->is_input ? STDIN_FILENO : STDOUT_FILENO;
    else if (!resolve(file, &descriptor))
        return false;

    const bool exists =
        (descriptor >= 0 ? fstat(descriptor, &file->facts) : stat(file->path, &file->facts)) == 0;
    file->is_stored = exists && S_ISREG(file->facts.st_mode);
    if (file->is_input)
        return true;
    if (descriptor < 0 && (file->is_stored || !exists))
        return open_temporary(file);

    /* A copy of a descriptor shares its place in the file, and appends if it does. */
    const int own = descriptor >= 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
                                    : open(file->path, O_WRONLY | O_CLOEXEC);
    if (own >= 0 && (file->stream = fdopen(own, "w")) == NULL)
        close(own);
    return file->stream != NULL;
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

/* Two inputs may be one file, and so may two streams, which only add to it. */
static bool clash(const sskin_job_file *a, const sskin_job_file *b) {
    const bool replaces = a->temporary != NULL || b->temporary != NULL;
    if (a->is_stored && b->is_stored && a->facts.st_dev == b->facts.st_dev &&
        a->facts.st_ino == b->facts.st_ino)
        return replaces || a->is_input != b->is_input;
    return replaces && a->target != NULL && b->target != NULL && strcmp(a->target, b->target) == 0;
}

static sskin_status admit(const sskin_outputs *outputs, sskin_job_file *file) {
    if (!prepare(file) &&
        !file->is_input) /* what is wrong with an input is for its reader to say */
        return cannot_write(file, errno);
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
    SSKIN_NEW(sskin_job_file, file);
    file->is_input = is_input;
    if ((file->path = strdup(path)) == NULL)
        return SSKIN_OUT_OF_MEMORY();

    SSKIN_TRY(admit(outputs, file));
    file->next = outputs->files;
    outputs->files = file;
    file = NULL;
    return SSKIN_OK;
}

sskin_status sskin_outputs_new(sskin_outputs **outputs) {
    SSKIN_REQUIRE(outputs);
    SSKIN_NEW(sskin_outputs, made);
    return SSKIN_GIVE(made, outputs);
}

void sskin_outputs_free(sskin_outputs *outputs) {
    while (outputs != NULL && outputs->files != NULL) {
        sskin_job_file *file = outputs->files;
        outputs->files = file->next;
        sskin_job_file_free(file);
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
            sskin_job_file_free(file);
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
    for (const sskin_job_file *file = outputs ? outputs->files : NULL; file != NULL;
         file = file->next)
        if (file->temporary != NULL)
            unlink(file->temporary);
}

sskin_status sskin_write_file(const char *path, sskin_write_fn write, const void *content) {
    SSKIN_NEW(sskin_outputs, outputs);
    SSKIN_TRY(add_file(outputs, path, false));
    SSKIN_TRY(write(content, outputs->files->stream));
    return sskin_outputs_commit(outputs);
}
