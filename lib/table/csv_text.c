#include "table/csv_text.h"

#include "core/error.h"

#include <errno.h>
#include <string.h>

/* Apostrophes are skipped so that guarding can be undone for every text. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' ");
    return *text != '\0' && strchr("=+-@\t\r", *text) != NULL;
}

void sskin_csv_write_text(FILE *stream, const char *text) {
    const size_t length = strlen(text);
    const bool padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    const bool quoted = padded || strpbrk(text, "\",;\t\r\n") != NULL;

    if (quoted)
        fputc('"', stream);
    if (needs_guard(text))
        fputc('\'', stream);
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
}

const char *sskin_csv_unguard(const char *cell) {
    return cell[0] == '\'' && needs_guard(cell) ? cell + 1 : cell;
}

bool sskin_is_utf8(const char *text) {
    int owed = 0; /* continuation bytes */
    for (const unsigned char *byte = (const unsigned char *)text; *byte != 0; byte++) {
        const bool continues = (*byte & 0xC0) == 0x80;
        if (continues != (owed > 0) || *byte > 0xF4)
            return false;
        owed = continues ? owed - 1 : (*byte >= 0xC0) + (*byte >= 0xE0) + (*byte >= 0xF0);
    }
    return owed == 0;
}

sskin_status sskin_check_written(FILE *stream, const char *what) {
    if (fflush(stream) != 0 || ferror(stream))
        return SSKIN_FAIL(SSKIN_IO, "cannot write %s: %s", what, strerror(errno));
    return SSKIN_OK;
}
