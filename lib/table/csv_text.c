#include "table/csv_text.h"

#include "core/error.h"
#include "core/number.h"

#include <errno.h>
#include <stdlib.h>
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

static size_t count_columns(const sskin_columns *columns) {
    size_t count = 0;
    while (sskin_columns_name(columns, count) != NULL)
        count++;
    return count;
}

static sskin_status check_stream(FILE *stream) {
    if (ferror(stream))
        return SSKIN_FAIL(SSKIN_IO, "cannot write the table: %s", strerror(errno));
    return SSKIN_OK;
}

sskin_status sskin_csv_write_header(FILE *stream, const sskin_columns *columns) {
    SSKIN_REQUIRE(stream);
    SSKIN_REQUIRE(columns);

    const size_t count = count_columns(columns);
    for (size_t i = 0; i < count; i++) {
        sskin_csv_write_text(stream, sskin_columns_name(columns, i));
        fputc(i + 1 < count ? ',' : '\n', stream);
    }
    return check_stream(stream);
}

sskin_status sskin_csv_write_rows(FILE *stream, const char *label, const sskin_columns *columns) {
    SSKIN_REQUIRE(stream);
    SSKIN_REQUIRE(columns);

    const size_t count = count_columns(columns);
    struct {
        const double *numbers;
        const char *const *texts;
    } *cells = calloc(count + 1, sizeof *cells);
    if (cells == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) {
        cells[i].numbers = sskin_columns_numbers(columns, sskin_columns_name(columns, i));
        cells[i].texts = sskin_columns_texts(columns, sskin_columns_name(columns, i));
    }

    for (size_t row = 0; row < sskin_columns_rows(columns) && !ferror(stream); row++)
        for (size_t i = 0; i < count; i++) {
            if (i == 0 && label != NULL) {
                sskin_csv_write_text(stream, label);
                fputc(',', stream);
            }
            if (cells[i].numbers != NULL)
                fputs(sskin_number(cells[i].numbers[row]).text, stream);
            else
                sskin_csv_write_text(stream, cells[i].texts[row]);
            fputc(i + 1 < count ? ',' : '\n', stream);
        }

    free(cells);
    return check_stream(stream);
}
