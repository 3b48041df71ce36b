#include "common/take_input.h"

#include <string.h>

const char *take_input_columns;

const sskin_parameter *take_input_checks(size_t index) {
    static const char *const names[] = {"max_speed", "max_turn_rate", "keep_jumps",
                                        "max_step",  "turn_length",   "checks"};
    for (size_t i = 0; index < sizeof names / sizeof *names && sskin_analyzer_parameter(i); i++)
        if (strcmp(sskin_analyzer_parameter(i)->name, names[index]) == 0)
            return sskin_analyzer_parameter(i);
    return NULL;
}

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
