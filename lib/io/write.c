/* Writing the wide form. */
#include "core/error.h"
#include "core/number.h"
#include "core/work.h"
#include "io/reading.h"
#include "text/csv_text.h"
#include "text/outputs.h"

#include <sskin/io.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NULL if the body does not have the field. */
static const double *sample_of(const sskin_body *body, int field, size_t frame) {
    switch (field) {
    case SSKIN_X:
    case SSKIN_Y: return &body->xy[2 * frame + (field == SSKIN_Y)];
    case SSKIN_HEADING: return &body->heading[frame];
    case SSKIN_INACTIVE: return body->inactive ? &body->inactive[frame] : NULL;
    default: return body->joints ? &body->joints[2 * frame + (field == SSKIN_JOINT2)] : NULL;
    }
}

static sskin_status write_header(const sskin_take *take, FILE *stream) {
    fputs("time", stream);
    for (size_t i = 0; i < take->body_count; i++)
        for (int field = 0; field < SSKIN_FIELDS; field++) {
            char *label;
            if (!sample_of(&take->bodies[i], field, 0))
                continue;
            if (asprintf(&label, "%s_%s", take->bodies[i].name, sskin_field_names[field]) < 0)
                return SSKIN_OUT_OF_MEMORY();
            fputc(',', stream);
            sskin_csv_write_text(stream, label);
            free(label);
        }
    fputc('\n', stream);
    return SSKIN_OK;
}

static void write_frame(const sskin_take *take, size_t frame, FILE *stream) {
    fputs(sskin_number(take->time[frame]).text, stream);
    for (size_t i = 0; i < take->body_count; i++)
        for (int field = 0; field < SSKIN_FIELDS; field++) {
            const double *value = sample_of(&take->bodies[i], field, frame);
            if (value)
                fputc(',', stream);
            if (value && !isnan(*value))
                fputs(sskin_number(*value).text, stream);
        }
    fputc('\n', stream);
}

static sskin_status cannot_write(const char *what, int error) {
    return SSKIN_FAIL(SSKIN_IO, "cannot write %s: %s", what, strerror(error));
}

static sskin_status write_take(const sskin_take *take, FILE *stream, const char *what) {
    SSKIN_TRY(write_header(take, stream));
    for (size_t frame = 0; frame < take->frames; frame++) {
        SSKIN_TRY(sskin_progress((double)frame / (double)take->frames));
        write_frame(take, frame, stream);
        if (ferror(stream))
            return cannot_write(what, errno);
    }
    return fflush(stream) == 0 ? SSKIN_OK : cannot_write(what, errno);
}

sskin_status sskin_take_write_stream(const sskin_take *take, FILE *stream) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(stream);
    return write_take(take, stream, "the take");
}

static sskin_status write_content(const void *take, FILE *stream) {
    return write_take(take, stream, "the take");
}

sskin_status sskin_take_write(const sskin_take *take, const char *path) {
    SSKIN_REQUIRE(take);
    return sskin_write_file(path, write_content, take);
}
