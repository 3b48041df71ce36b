/* Writing the wide form. */
#include "core/work.h"
#include "io/forms/layout.h"
#include "table/csv_text.h"
#include "table/outputs.h"

#include <math.h>

static sskin_status write_header(const sskin_take *take, FILE *stream) {
    fputs("time", stream);
    const sskin_body *bodies = sskin_take_bodies(take);
    for (const sskin_body *body = bodies; body < bodies + sskin_take_body_count(take); body++)
        for (size_t field = 0; field < TAKE_FIELDS; field++) {
            const sskin_span name = sskin_field_name((sskin_field)field);
            if (sskin_sample_of(body, field, 0) == NULL)
                continue;

            SSKIN_TEMPORARY(char, label, strlen(body->name) + name.length + sizeof "_");
            sprintf(label, "%s_%.*s", body->name, (int)name.length, name.text);
            fputc(',', stream);
            sskin_csv_write_text(stream, label);
        }
    fputc('\n', stream);
    return SSKIN_OK;
}

/* Returns the end of the text. */
static char *format_frame(const sskin_take *take, size_t frame, char *text) {
    const sskin_body *bodies = sskin_take_bodies(take);
    text += sskin_number_format(sskin_take_time(take)[frame], text);
    for (size_t i = 0, count = sskin_take_body_count(take); i < count; i++)
        for (size_t field = 0; field < TAKE_FIELDS; field++) {
            const double *value = sskin_sample_of(&bodies[i], field, frame);
            if (value != NULL)
                *text++ = ',';
            if (value != NULL && !isnan(*value))
                text += sskin_number_format(*value, text);
        }
    *text++ = '\n';
    return text;
}

static sskin_status write_take(const void *content, FILE *stream) {
    enum { BLOCK = 1 << 16 };
    const sskin_take *take = content;
    const size_t frames = sskin_take_frame_count(take), bodies = sskin_take_body_count(take);
    SSKIN_TRY(write_header(take, stream));
    SSKIN_TEMPORARY(char, block, BLOCK + (TAKE_FIELDS * bodies + 2) * SSKIN_NUMBER_SIZE);

    for (size_t frame = 0; frame < frames;) {
        char *end = block;
        while (frame < frames && end < block + BLOCK)
            end = format_frame(take, frame++, end);

        fwrite(block, (size_t)(end - block), 1, stream);
        SSKIN_TRY(sskin_check_written(stream, "the take"));
        SSKIN_TRY(sskin_progress((double)frame / (double)frames));
    }
    return SSKIN_OK;
}

sskin_status sskin_take_write_stream(const sskin_take *take, FILE *stream) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(stream);
    return write_take(take, stream);
}

sskin_status sskin_take_write(const sskin_take *take, const char *path) {
    SSKIN_REQUIRE(take);
    return sskin_write_file(path, write_take, take);
}
