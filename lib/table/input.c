#include "table/input.h"

#include "core/work.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#if HAVE_LIBCSV
#include <zlib.h>
#endif

#define GZIP_MARK "\x1F\x8B"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Recordings shrink 3 to 10 times, but a file can be made to unpack 1,000 times. */
enum { BLOCK = 1 << 16, FREE_MIB = 16, MOST_RATIO = 100 };

/* Adds to the `*got` bytes until there are `size`, or the file ends. */
static sskin_status take(sskin_input *input, char *bytes, size_t size, size_t *got) {
    for (ssize_t count = 1; *got < size && count != 0;) {
        SSKIN_TRY(sskin_progress(input->size > 0 ? input->taken / input->size : 0));
        count = read(input->descriptor, bytes + *got, sskin_fewer(size - *got, BLOCK));
        if (count < 0 && errno != EINTR)
            return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", input->name, strerror(errno));
        if (count > 0) {
            *got += (size_t)count;
            input->taken += (double)count;
        }
    }
    return SSKIN_OK;
}

#if HAVE_LIBCSV
/* A file is any number of members. zlib's gzread would ignore what else follows them. */
static sskin_status unpack(sskin_input *input, char *bytes, size_t size, size_t *got) {
    if (input->zip == NULL) {
        input->zip = calloc(1, sizeof *input->zip + BLOCK);
        if (inflateInit2(input->zip, MAX_WBITS + 16) != Z_OK) /* 16 asks for gzip */
            return SSKIN_OUT_OF_MEMORY();
        input->zip->next_in = (Bytef *)GZIP_MARK;
        input->zip->avail_in = strlen(GZIP_MARK);
    }

    z_stream *zip = input->zip;
    zip->next_out = (Bytef *)bytes;
    for (zip->avail_out = (uInt)size; zip->avail_out > 0;) {
        size_t packed = zip->avail_in;
        if (packed == 0) {
            zip->next_in = (Bytef *)(zip + 1);
            SSKIN_TRY(take(input, (char *)zip->next_in, BLOCK, &packed));
        }
        if (packed == 0 && zip->total_in == 0)
            break;

        zip->avail_in = (uInt)packed;
        const int outcome = inflate(zip, Z_NO_FLUSH);
        if (outcome == Z_STREAM_END)
            inflateReset(zip);
        else if (outcome != Z_OK)
            return SSKIN_FAIL(SSKIN_FORMAT,
                              "%s: the gzip data are damaged, cut off, or followed by other data",
                              input->name);
    }

    *got = size - zip->avail_out;
    input->unpacked += (double)*got;
    if (input->unpacked > (FREE_MIB << 20) + MOST_RATIO * input->taken)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "%s unpacks past the limit for gzip, which is %d MiB and %d times its "
                          "size; if that is meant, unpack it first",
                          input->name, FREE_MIB, MOST_RATIO);
    return SSKIN_OK;
}
#else
#define unpack(input, bytes, size, got) sskin_part_missing(SSKIN_PART_FILES)
#define inflateEnd(zip)
#endif

sskin_status sskin_input_read(sskin_input *input, size_t size) {
    const size_t kept = input->end - input->begin;
    if (kept > 0)
        memmove(input->buffer, input->buffer + input->begin, kept);
    char *buffer = realloc(input->buffer, kept + size + 1);
    if (buffer == NULL)
        return SSKIN_OUT_OF_MEMORY();
    input->buffer = buffer;

    size_t got = 0;
    SSKIN_TRY(input->is_gzip ? unpack(input, buffer + kept, size, &got)
                             : take(input, buffer + kept, size, &got));
    input->begin = 0;
    input->end = kept + got;
    input->is_drained = got < size;
    buffer[input->end] = '\0';
    return SSKIN_OK;
}

sskin_status sskin_input_open(const char *path, sskin_input *input) {
    const bool is_standard = strcmp(path, "-") == 0;
    *input = (sskin_input){is_standard ? "standard input" : path};
    input->descriptor =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (input->descriptor < 0 || fstat(input->descriptor, &facts) != 0)
        return SSKIN_FAIL(SSKIN_IO, "cannot open %s: %s", input->name, strerror(errno));
    input->size = (double)facts.st_size;

    SSKIN_TRY(sskin_input_read(input, strlen(GZIP_MARK)));
    input->is_gzip = strcmp(input->buffer, GZIP_MARK) == 0;
    if (input->is_gzip)
        input->begin = input->end;
    return SSKIN_OK;
}

void sskin_input_close(sskin_input *input) {
    inflateEnd(input->zip);
    free(input->zip);
    free(input->buffer);
    if (input->descriptor >= 0)
        close(input->descriptor);
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not see the cleanup
sskin_status sskin_read_small_file(const char *path, size_t limit, char **text) {
    SSKIN_RELEASED_BY(sskin_input_close) sskin_input input;
    SSKIN_TRY(sskin_input_open(path, &input));

    do {
        SSKIN_TRY(sskin_input_read(&input, sskin_fewer(input.end, limit - input.end) + BLOCK));
        if (strlen(input.buffer) < input.end)
            return SSKIN_FAIL(SSKIN_FORMAT, "%s is not plain text; save it as UTF-8", input.name);
        if (input.end > limit)
            return SSKIN_FAIL(SSKIN_LIMIT, "%s has over %zu bytes, which is the limit", input.name,
                              limit);
    } while (!input.is_drained);

    if (strncmp(input.buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        memset(input.buffer, ' ', strlen(BYTE_ORDER_MARK));
    return SSKIN_GIVE(input.buffer, text);
}
// NOLINTEND(clang-analyzer-unix.Malloc)
