#include "table/read/lines.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 18, MIB = 1 << 20 };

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

    size_t got = 0;
    SSKIN_TRY(sskin_input_read(lines->file, buffer + kept, wanted, &got));
    lines->begin = 0;
    lines->end = kept + got;
    lines->is_drained = got < wanted;
    buffer[lines->end] = '\0';
    return SSKIN_OK;
}

sskin_status sskin_lines_open(sskin_lines *lines, const char *path) {
    *lines = (sskin_lines){.name = sskin_input_name(path)};
    SSKIN_TRY(sskin_input_open(path, &lines->file));
    return refill(lines);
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
    sskin_input_close(lines->file);
    free(lines->buffer);
}
