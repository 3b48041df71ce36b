/* Writing the wide form. */
#include "core/error.h"
#include "core/memory.h"
#include "core/work.h"
#include "io/forms/names.h"
#include "table/outputs.h"
#include "take/take.h"

#include <sskin/io.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* NULL if the body does not have the field. */
static const double *sample_of(const sskin_body *body, int field, size_t frame) {
    switch (field) {
    case FIELD_X: return &body->xy[2 * frame];
    case FIELD_Y: return &body->xy[2 * frame + 1];
    case FIELD_HEADING: return &body->heading[frame];
    case FIELD_INACTIVE: return body->inactive ? &body->inactive[frame] : NULL;
    default: return body->joints ? &body->joints[2 * frame + (field == FIELD_JOINT2)] : NULL;
    }
}

static sskin_status write_header(const sskin_take *take, FILE *stream) {
    fputs("time", stream);
    const sskin_body *bodies = sskin_take_bodies(take);
    for (const sskin_body *body = bodies; body < bodies + sskin_take_body_count(take); body++)
        for (int field = 0; field < TAKE_FIELDS; field++) {
            const sskin_span name = sskin_field_name((sskin_field)field);
            char *label;
            if (sample_of(body, field, 0) == NULL)
                continue;
            if (asprintf(&label, "%s_%.*s", body->name, (int)name.length, name.text) < 0)
                return SSKIN_OUT_OF_MEMORY();

            fputc(',', stream);
            sskin_csv_write_text(stream, label);
            free(label);
        }
    fputc('\n', stream);
    return SSKIN_OK;
}

/* Returns the end of the text. */
static char *format_frame(const sskin_take *take, size_t frame, char *text) {
    const sskin_body *bodies = sskin_take_bodies(take);
    text += sskin_number_format(sskin_take_time(take)[frame], text);
    for (size_t i = 0, count = sskin_take_body_count(take); i < count; i++)
        for (int field = 0; field < TAKE_FIELDS; field++) {
            const double *value = sample_of(&bodies[i], field, frame);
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

        if (fwrite(block, (size_t)(end - block), 1, stream) != 1 || fflush(stream) != 0)
            return SSKIN_FAIL(SSKIN_IO, "cannot write the take: %s", strerror(errno));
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
