#include "text/csv_text.h"

#include <stdbool.h>
#include <string.h>

/* Apostrophes are skipped so that guarding can be undone for every text. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' ");
    return *text != '\0' && strchr("=+-@\t\r", *text) != NULL;
}

void sskin_csv_write_text(FILE *file, const char *text) {
    const size_t length = strlen(text);
    const bool padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    const bool quoted = padded || strpbrk(text, "\",;\t\r\n") != NULL;
    if (quoted)
        fputc('"', file);
    if (needs_guard(text))
        fputc('\'', file);
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    if (quoted)
        fputc('"', file);
}

const char *sskin_csv_unguard(const char *cell) {
    return cell[0] == '\'' && needs_guard(cell) ? cell + 1 : cell;
}
