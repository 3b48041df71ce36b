#include "table/small_file.h"

#include "core/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Stops at the end of the file, or once it has passed the limit. Leaves room for a final zero. */
static sskin_status read_bytes(FILE *file, size_t limit, char **bytes, size_t *size) {
    for (size_t room = BUFSIZ; *size <= limit; room *= 2) {
        char *grown = realloc(*bytes, room + 1);
        if (grown == NULL)
            return SSKIN_OUT_OF_MEMORY();
        *bytes = grown;

        *size += fread(grown + *size, 1, room - *size, file);
        if (*size < room)
            break;
    }
    return SSKIN_OK;
}

static sskin_status read_text(FILE *file, const char *path, size_t limit, char **text) {
    size_t size = 0;
    SSKIN_TRY(read_bytes(file, limit, text, &size));

    if (ferror(file))
        return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", path, strerror(errno));
    if (memchr(*text, '\0', size) != NULL)
        return SSKIN_FAIL(SSKIN_FORMAT, "%s is not plain text; save it as UTF-8", path);
    if (size > limit)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s has over %zu bytes, which is the limit", path, limit);

    (*text)[size] = '\0';
    if (strncmp(*text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        memset(*text, ' ', strlen(BYTE_ORDER_MARK));
    return SSKIN_OK;
}

sskin_status sskin_read_small_file(const char *path, size_t limit, char **text) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (file == NULL)
        return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", path, strerror(errno));

    char *made = NULL;
    const sskin_status status = read_text(file, path, limit, &made);
    if (file != stdin)
        fclose(file);

    if (status == SSKIN_OK)
        *text = made;
    else
        free(made);
    return status;
}
