/* Any bytes as a gait file. A gait that opens must come back the same from its own header. */
#include "fuzz/input_file.h"

#include "gait/handle.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sskin_gait *gait = NULL, *again = NULL;
    if (sskin_gait_open(input_file(data, size), &gait) != SSKIN_OK)
        return 0;

    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    if (sskin_gait_save_stream(gait, SSKIN_GAIT_HEADER, stream) != SSKIN_OK ||
        sskin_gait_open(input_file(text, size), &again) != SSKIN_OK ||
        memcmp(gait, again, sizeof *gait) != 0 || !(sskin_gait_period(gait) > 0))
        abort();

    fclose(stream);
    free(text);
    sskin_gait_free(gait);
    sskin_gait_free(again);
    return 0;
}
