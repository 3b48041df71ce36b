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

struct sskin_input {
    const char *name;
    int descriptor;
    double size, taken, unpacked; /* in bytes; a pipe has no size */
    bool is_gzip;
    char block[BLOCK], *next, *end; /* from `next` to `end` it is taken but not used */
#if HAVE_LIBCSV
    z_stream zip;
#endif
};

const char *sskin_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Adds to the `*got` bytes until there are `size`, or the file ends. */
static sskin_status take(sskin_input *input, char *bytes, size_t size, size_t *got) {
    for (ssize_t count = 1; *got < size && count != 0;) {
        SSKIN_TRY(sskin_progress(input->size > 0 ? input->taken / input->size : 0));
        count = read(input->descriptor, bytes + *got, size - *got);
        if (count < 0 && errno != EINTR)
            return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", input->name, strerror(errno));
        if (count > 0) {
            *got += (size_t)count;
            input->taken += (double)count;
        }
    }
    return SSKIN_OK;
}

static sskin_status take_block(sskin_input *input) {
    size_t got = 0;
    SSKIN_TRY(take(input, input->block, BLOCK, &got));
    input->next = input->block;
    input->end = input->block + got;
    return SSKIN_OK;
}

#if HAVE_LIBCSV
/* A file is any number of members. zlib's gzread would ignore what else follows them. */
static sskin_status unpack(sskin_input *input, char *bytes, size_t size, size_t *got) {
    z_stream *zip = &input->zip;
    if (zip->state == NULL && inflateInit2(zip, MAX_WBITS + 16) != Z_OK) /* 16 asks for gzip */
        return SSKIN_OUT_OF_MEMORY();

    zip->next_out = (Bytef *)bytes;
    for (zip->avail_out = (uInt)size; zip->avail_out > 0;) {
        if (input->next == input->end)
            SSKIN_TRY(take_block(input));
        if (input->next == input->end && zip->total_in == 0)
            break;

        zip->next_in = (Bytef *)input->next;
        zip->avail_in = (uInt)(input->end - input->next);
        const int outcome = inflate(zip, Z_NO_FLUSH);
        input->next = (char *)zip->next_in;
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

sskin_status sskin_input_read(sskin_input *input, char *bytes, size_t size, size_t *got) {
    if (input->taken == 0) {
        SSKIN_TRY(take_block(input));
        input->is_gzip = strncmp(input->block, GZIP_MARK, strlen(GZIP_MARK)) == 0;
    }
    if (input->is_gzip)
        return unpack(input, bytes, size, got);

    const size_t kept = (size_t)(input->end - input->next);
    *got = kept < size ? kept : size;
    memcpy(bytes, input->next, *got);
    input->next += *got;
    return take(input, bytes, size, got);
}

sskin_status sskin_input_open(const char *path, sskin_input **input) {
    SSKIN_NEW(sskin_input, made);
    made->name = sskin_input_name(path);
    made->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (made->descriptor < 0 || fstat(made->descriptor, &facts) != 0)
        return SSKIN_FAIL(SSKIN_IO, "cannot open %s: %s", made->name, strerror(errno));

    made->size = (double)facts.st_size;
    return SSKIN_GIVE(made, input);
}

void sskin_input_free(sskin_input *input) {
    if (input == NULL)
        return;

    inflateEnd(&input->zip);
    if (input->descriptor >= 0)
        close(input->descriptor);
    free(input);
}

sskin_status sskin_read_small_file(const char *path, size_t limit, char **text) {
    SSKIN_OWNED(sskin_input) input = NULL;
    SSKIN_TRY(sskin_input_open(path, &input));

    SSKIN_RELEASED_BY(sskin_free_at) char *made = NULL;
    size_t size = 0;
    for (size_t blocks = 0, got = BLOCK; got == BLOCK; size += got) {
        SSKIN_TRY(sskin_grow(&made, blocks++, BLOCK));
        SSKIN_TRY(sskin_input_read(input, made + size, BLOCK, &got));
        if (memchr(made + size, '\0', got) != NULL)
            return SSKIN_FAIL(SSKIN_FORMAT, "%s is not plain text; save it as UTF-8", input->name);
        if (size + got > limit)
            return SSKIN_FAIL(SSKIN_LIMIT, "%s has over %zu bytes, which is the limit", input->name,
                              limit);
    }

    made[size] = '\0';
    if (strncmp(made, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        memset(made, ' ', strlen(BYTE_ORDER_MARK));
    return SSKIN_GIVE(made, text);
}
