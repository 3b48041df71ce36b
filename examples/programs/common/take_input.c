#include "common/take_input.h"

#include <math.h>

const char *take_input_columns;

sskin_take *take_input_read(const cli_request *request, const char *path) {
    sskin_reader *reader = NULL;
    cli_check(sskin_reader_new(&reader));
    CLI_APPLY(request, sskin_reader_parameter, sskin_reader_set, reader);
    cli_check_usage(sskin_reader_set_columns(reader, take_input_columns));

    sskin_take *take = NULL;
    cli_protect(path);
    cli_check(sskin_reader_read(reader, path, &take));
    sskin_reader_free(reader);

    for (size_t i = 0; sskin_take_warning(take, i) != NULL; i++)
        cli_note("%s: %s", path, sskin_take_warning(take, i));
    return take;
}

void take_input_refuse_unused(const cli_request *request) {
    if (take_input_columns != NULL)
        cli_fail_usage("--columns needs a FILE");
    const char *unused = cli_first_set(request, sskin_reader_parameter);
    if (unused != NULL)
        cli_fail_usage("%s needs a FILE", unused);
}

size_t take_input_body(const sskin_take *take, const char *path, const char *name) {
    size_t body;
    if (sskin_take_find(take, name, &body) != SSKIN_OK)
        cli_fail("%s: %s", path, sskin_last_error());
    return body;
}

void take_input_check_flags(const sskin_take *take, const char *path, const size_t *robots,
                            size_t count) {
    const size_t frames = sskin_take_frame_count(take);
    const char *without = NULL;
    size_t flagged = 0, zeros = 0, blanks = 0;
    for (size_t robot = 0; robot < count; robot++) {
        const double *flag = sskin_take_inactive(take, robots[robot]);
        const double *xy = sskin_take_xy(take, robots[robot]);
        flagged += flag != NULL;
        if (flag == NULL && without == NULL)
            without = sskin_take_body_name(take, robots[robot]);
        for (size_t i = 0; flag != NULL && i < frames; i++) {
            zeros += flag[i] == 0;
            blanks += isnan(flag[i]) && !isnan(xy[2 * i]);
        }
    }
    if (without != NULL && 2 * flagged > count)
        cli_fail("%s: %zu of %zu robots have inactive flags, but there is no column '%s_inactive'; "
                 "mend its name, or add it with 0 throughout",
                 path, flagged, count, without);
    if (blanks > 0 && zeros == 0)
        cli_fail("%s: the inactive flags are 1 or blank, and never 0; a blank means unknown, so "
                 "write 0 where a robot is active and 1 where it is not",
                 path);
    if (without != NULL && flagged > 0)
        cli_note("%s: %zu of %zu robots, such as '%s', have no inactive flag and count as active",
                 path, count - flagged, count, without);
}
