/* Any bytes as a take. What is read must be a valid take, and survive writing and reading again.
 * Seed it with tests/data/takes, forms and slips. */
#include "fuzz/input_file.h"

#include <sskin/io.h>

#include <math.h>
#include <string.h>

static void require(int holds) {
    if (!holds) {
        fprintf(stderr, "last error: %s\n", sskin_last_error());
        abort();
    }
}

static void require_equal(const double *first, const double *second, size_t count) {
    require(!first == !second);
    for (size_t i = 0; first && i < count; i++)
        require(first[i] == second[i] || (isnan(first[i]) && isnan(second[i])));
}

static void check_valid(const sskin_take *take) {
    sskin_take *copy;
    require(sskin_take_new(sskin_take_time(take), sskin_take_frame_count(take), &copy) == SSKIN_OK);
    for (size_t i = 0; i < sskin_take_body_count(take); i++)
        require(sskin_take_add_body(copy, sskin_take_body_name(take, i), sskin_take_xy(take, i),
                                    sskin_take_heading(take, i), sskin_take_inactive(take, i),
                                    sskin_take_joints(take, i)) == SSKIN_OK);
    sskin_take_free(copy);
}

static void check_round_trip(const sskin_take *take) {
    const size_t frames = sskin_take_frame_count(take);
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    require(sskin_take_write_stream(take, stream) == SSKIN_OK);
    fclose(stream);
    sskin_reader *reader;
    sskin_take *again;
    require(sskin_reader_new(&reader) == SSKIN_OK);
    require(sskin_reader_read(reader, input_file(text, length), &again) == SSKIN_OK);
    require(sskin_take_frame_count(again) == frames);
    require(sskin_take_body_count(again) == sskin_take_body_count(take));
    for (size_t i = 0; i < sskin_take_body_count(take); i++) {
        require(strcmp(sskin_take_body_name(take, i), sskin_take_body_name(again, i)) == 0);
        require_equal(sskin_take_xy(take, i), sskin_take_xy(again, i), 2 * frames);
        require_equal(sskin_take_heading(take, i), sskin_take_heading(again, i), frames);
        require_equal(sskin_take_inactive(take, i), sskin_take_inactive(again, i), frames);
        require_equal(sskin_take_joints(take, i), sskin_take_joints(again, i), 2 * frames);
    }
    sskin_take_free(again);
    sskin_reader_free(reader);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const columns[] = {
        NULL,
        "clock,time,a_x,a_y,a_heading,b_x,b_y,b_heading",
        "a_x,a_y,a_heading,b_x,b_y,b_heading",
        "particle,frame,s,x,y,s2",
        "frame,time (ns),a_qx,a_qy,a_qz,a_qw,a_x,a_y,a_z",
        "time (ns)=#timestamp,a_x=p_RS_R_x [m],a_y=p_RS_R_y [m]",
        "time=time,particle=individuals,x=x,y=y",
    };
    const char *path = input_file(data, size);

    /* Each input is read with the defaults, and then with settings that its size picks. */
    for (size_t i = 0; i < 2; i++) {
        sskin_reader *reader;
        sskin_take *take;
        require(sskin_reader_new(&reader) == SSKIN_OK);
        sskin_reader_set(reader, "frame_rate", i > 0 && size % 2 ? 120 : 0);
        sskin_reader_set(reader, "up", (double)(size % 3));
        sskin_reader_set(reader, "scale", i > 0 ? 1e-3 : 0);
        require(sskin_reader_set_columns(reader, columns[i * (size % 7)]) == SSKIN_OK);

        if (sskin_reader_read(reader, path, &take) == SSKIN_OK) {
            check_valid(take);
            check_round_trip(take);
            sskin_take_free(take);
            path = input_file(data, size);
        }
        sskin_reader_free(reader);
    }

    /* And as a user's `columns`. */
    sskin_reader *reader;
    char *text = strndup((const char *)data, size);
    require(sskin_reader_new(&reader) == SSKIN_OK);
    sskin_reader_set_columns(reader, text);
    sskin_reader_free(reader);
    free(text);
    return 0;
}
