/* Any bytes as a drive. An arena that takes it must save to a file that loads again. */
#include "fuzz/input_file.h"

#include <sskin/scenes.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sskin_arena *arena = NULL, *again = NULL;
    if (sskin_arena_new(&arena) != SSKIN_OK)
        abort();

    if (sskin_arena_read_drive(arena, input_file(data, size)) == SSKIN_OK) {
        sskin_arena_check(arena);
        char *text = NULL;
        FILE *stream = open_memstream(&text, &size);
        if (sskin_arena_save_stream(arena, stream) != SSKIN_OK || fclose(stream) != 0 ||
            sskin_arena_load(input_file(text, size), &again) != SSKIN_OK)
            abort();
        free(text);
    }

    sskin_arena_free(arena);
    sskin_arena_free(again);
    return 0;
}
