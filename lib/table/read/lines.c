#include "table/read/lines.h"

#include "core/error.h"
#include "core/work.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 18, MIB = 1 << 20 };

/* Recordings shrink 3 to 10 times, but a file can be made to unpack 1,000 times. zlib cannot tell
 * how much it has taken from a pipe. */
static sskin_status check_unpacked(const sskin_lines *lines) {
    const double packed = (double)gzoffset(lines->file);
    const double limit = packed < 0 ? 64.0 * MIB : 16.0 * MIB + 100 * packed;
    if (gzdirect(lines->file) || (double)gztell(lines->file) <= limit)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_LIMIT,
                      "%s unpacks past the limit for gzip, which is 16 MiB and 100 times its size, "
                      "or 64 MiB from a pipe; if that is meant, unpack it first",
                      lines->name);
}

static sskin_status refill(sskin_lines *lines) {
    const size_t kept = lines->end - lines->begin, wanted = kept + BLOCK;
    if (kept >= SSKIN_MAX_ROW)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s, line %zu: the row is longer than the limit of %d MiB",
                          lines->name, lines->number + 1, SSKIN_MAX_ROW / MIB);

    if (kept > 0)
        memmove(lines->buffer, lines->buffer + lines->begin, kept);
    char *buffer = realloc(lines->buffer, kept + wanted + 1);
    if (buffer == NULL)
        return SSKIN_OUT_OF_MEMORY();
    lines->buffer = buffer;

    int fault;
    const int got = gzread(lines->file, buffer + kept, (unsigned)wanted), cause = errno;
    gzerror(lines->file, &fault);
    SSKIN_TRY(sskin_progress(lines->size > 0 ? (double)gzoffset(lines->file) / lines->size : 0));
    if (fault == Z_ERRNO)
        return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", lines->name, strerror(cause));
    if (fault != Z_OK || got < 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s: the gzip data are damaged or cut off", lines->name);

    lines->begin = 0;
    lines->end = kept + (size_t)got;
    lines->is_drained = (size_t)got < wanted;
    buffer[lines->end] = '\0';
    return check_unpacked(lines);
}

sskin_status sskin_lines_open(sskin_lines *lines, const char *path, const char *name) {
    *lines = (sskin_lines){.name = name};
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SSKIN_FAIL(SSKIN_IO, "cannot open %s: %s", name, strerror(errno));

    struct stat facts;
    lines->size = fstat(descriptor, &facts) == 0 ? (double)facts.st_size : 0;
    if ((lines->file = gzdopen(descriptor, "rb")) != NULL)
        return refill(lines);
    close(descriptor);
    return SSKIN_OUT_OF_MEMORY();
}

sskin_status sskin_lines_next(sskin_lines *lines) {
    /* One byte past the line's end must be at hand, since CR may be followed by LF. */
    size_t length;
    while (length = strcspn(lines->buffer + lines->begin, "\r\n"),
           lines->begin + length + 1 >= lines->end && !lines->is_drained)
        SSKIN_TRY(refill(lines));

    const char *text = lines->buffer + lines->begin;
    lines->number++;
    lines->is_unended = lines->begin + length == lines->end;
    if (!lines->is_unended && text[length] == '\0')
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "%s, line %zu: there is a NUL byte, as in a workbook, UTF-16 text or a "
                          "damaged file; save it as CSV in UTF-8",
                          lines->name, lines->number);
    length += text[length] == '\r';
    length += text[length] == '\n';
    lines->begin += length;

    /* Files that were joined have a byte-order mark on later lines too. */
    const size_t mark = strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0;
    lines->text = text + mark;
    lines->length = length - mark;
    return SSKIN_OK;
}

void sskin_lines_close(sskin_lines *lines) {
    gzclose(lines->file);
    free(lines->buffer);
}
