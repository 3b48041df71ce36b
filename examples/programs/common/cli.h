/* The life of a program: its command line, messages, progress, output files and exit status. */
#ifndef COMMON_CLI_H
#define COMMON_CLI_H

#include "common/options.h"

#include <sskin/columns.h>

/* Reads the command line; exits on --help, --version or bad usage. */
const cli_request *cli_start(const cli_program *program, int argc, char **argv);

/* Passes each --set for a table to its handle:
 * CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model). */
#define CLI_APPLY(request, parameters, set, handle)                                                \
    for (size_t applied = 0; applied < (request)->setting_count; applied++)                        \
        if ((request)->settings[applied].table == (parameters))                                    \
    cli_check_usage(                                                                               \
        set(handle, (request)->settings[applied].name, (request)->settings[applied].value))

/* For a run with no FILE: "-", which every reader takes, even if it is empty. Only a terminal or
 * /dev/null is no input. That gives NULL, and the main table then ends in a column `source` with
 * the text `example`, unless that is NULL. */
const char *cli_piped_input(const char *example);

/* Where the main table goes: standard output, or the file of --output. */
FILE *cli_output(void);

/* The stream of an output, which has passed the guard: it is no input or other output, and without
 * --force it replaces no recording. It takes the place of `path` in cli_finish, and only then. */
FILE *cli_create(const char *path);

/* Closes a file of cli_create early, for programs that write very many. */
void cli_close(FILE *file);

/* Gives up one output, and sets the exit status unless that is 0. The others are still put in
 * place. To guard the files of a CLI_PREFIX before the work, create each and drop it. */
void cli_drop(const char *path, int status);

/* Refuses to go on if an output of this run is the input file `path`. */
void cli_protect(const char *path);

/* Puts all output in place, and returns main's exit status. */
int cli_finish(void);

/* True if the name ends in one of a list such as CLI_PLOTS, in any letter case. */
bool cli_ends_in(const char *path, const char *endings);

/* A line on standard error. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The warnings of a result, as notes. */
void cli_warnings(const sskin_columns *columns);

/* Shows progress on a terminal, for the program's own loops. The library's calls do it alone. */
void cli_progress(double done);

/* Exit with a message: status 1 for bad data, 2 for bad usage. */
enum { CLI_BAD_DATA = 1, CLI_BAD_USAGE = 2 };
_Noreturn void cli_exit(int status);
#define cli_fail(...) (cli_note(__VA_ARGS__), cli_exit(CLI_BAD_DATA))
#define cli_fail_usage(...) (cli_note(__VA_ARGS__), cli_exit(CLI_BAD_USAGE))

/* The same, with the library's message, if a call failed. */
static inline void cli_check(sskin_status status) {
    if (status != SSKIN_OK)
        cli_fail("%s", sskin_last_error());
}

static inline void cli_check_usage(sskin_status status) {
    if (status != SSKIN_OK)
        cli_fail_usage("%s", sskin_last_error());
}

/* Zeroed memory, or exit. */
void *cli_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* The items of a list between commas, without the spaces around them, and then NULL. One `free`
 * releases them all. */
char **cli_split(const char *list);

#endif
