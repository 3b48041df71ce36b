/* Any bytes as an arena file. An arena that loads must save to a file that gives the same again. */
#include "fuzz/input_file.h"

#include <sskin/scenes.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The text of the arena in a file, or NULL if it is refused. */
static char *load_and_save(const void *bytes, size_t size) {
    sskin_arena *arena = NULL;
    if (sskin_arena_load(input_file(bytes, size), &arena) != SSKIN_OK)
        return NULL;
    sskin_arena_check(arena);

    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    if (sskin_arena_save_stream(arena, stream) != SSKIN_OK)
        abort();
    fclose(stream);
    sskin_arena_free(arena);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *first = load_and_save(data, size);
    if (first == NULL)
        return 0;

    char *second = load_and_save(first, strlen(first));
    if (second == NULL || strcmp(first, second) != 0)
        abort();
    free(first);
    free(second);
    return 0;
}
