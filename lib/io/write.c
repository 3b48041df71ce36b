/* Writing the wide form. */
#include "core/work.h"
#include "io/forms/layout.h"
#include "table/csv_text.h"
#include "table/outputs.h"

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

sskin_status sskin_take_write_stream(const sskin_take *take, FILE *stream) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(stream);
    const size_t frames = sskin_take_frame_count(take), count = sskin_take_body_count(take);
    const sskin_body *bodies = sskin_take_bodies(take);
    SSKIN_TRY(write_header(take, stream));

    SSKIN_TEMPORARY(char, row, (TAKE_FIELDS * count + 2) * SSKIN_NUMBER_SIZE);
    for (size_t frame = 0; frame < frames && !ferror(stream); frame++) {
        SSKIN_TRY(sskin_row_progress(frame, frames, TAKE_FIELDS * count + 1));
        char *end = row + sskin_number_format(sskin_take_time(take)[frame], row);
        for (size_t i = 0; i < count; i++)
            for (size_t field = 0; field < TAKE_FIELDS; field++) {
                const double *value = sskin_sample_of(&bodies[i], field, frame);
                if (value != NULL)
                    *end++ = ',';
                if (value != NULL && !isnan(*value))
                    end += sskin_number_format(*value, end);
            }
        *end++ = '\n';
        fwrite(row, (size_t)(end - row), 1, stream);
    }
    return sskin_check_written(stream, "the take");
}

static sskin_status write_take(const void *take, FILE *stream) {
    return sskin_take_write_stream(take, stream);
}

sskin_status sskin_take_write(const sskin_take *take, const char *path) {
    SSKIN_REQUIRE(take);
    return sskin_write_file(path, write_take, take);
}
