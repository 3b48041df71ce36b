#include "common/cli.h"

#include "common/plot.h"

#include <sskin/io.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_BAD_DATA = 1, EXIT_BAD_USAGE = 2 };

static const char *program_name = "sskin";
static cli_request request;
static sskin_outputs *outputs;
static int exit_status = EXIT_SUCCESS;

/* The outputs that cli_start has opened. The first is the main table. */
static struct {
    const char *path;
    FILE *file;
} opened[CLI_MAX_OPTIONS + 2];
static size_t opened_count;

/* A table of example data waits here for its last column. */
static FILE *example_table;
static const char *example_source;

static bool on_terminal, progress_shown;

static void clear_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void cli_progress(double done) {
    if (!on_terminal || done <= 0)
        return;
    fprintf(stderr, "\r%s: %3.0f%%\r", program_name, 100 * done);
    progress_shown = true;
}

static int report_progress(void *user, double done) {
    (void)user;
    cli_progress(done);
    return 0;
}

#define PRINT_MESSAGE(format)                                                                      \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        clear_progress();                                                                          \
        fprintf(stderr, "%s: ", program_name);                                                     \
        vfprintf(stderr, format, arguments);                                                       \
        fputc('\n', stderr);                                                                       \
        va_end(arguments);                                                                         \
    } while (0)

void cli_note(const char *format, ...) {
    PRINT_MESSAGE(format);
}

void cli_warnings(const sskin_columns *columns) {
    for (size_t i = 0; sskin_columns_warning(columns, i) != NULL; i++)
        cli_note("warning: %s", sskin_columns_warning(columns, i));
}

/* _Exit, so that half a table in the buffer of standard output stays unwritten. */
void cli_fail(const char *format, ...) {
    PRINT_MESSAGE(format);
    sskin_outputs_abandon(outputs);
    _Exit(EXIT_BAD_DATA);
}

void cli_fail_usage(const char *format, ...) {
    PRINT_MESSAGE(format);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    sskin_outputs_abandon(outputs);
    _Exit(EXIT_BAD_USAGE);
}

static void stop_on_signal(int number) {
    sskin_outputs_abandon(outputs); // NOLINT(bugprone-signal-handler): it only calls unlink
    signal(number, SIG_DFL);
    raise(number);
}

void *cli_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (memory == NULL)
        cli_fail("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

char **cli_split(const char *list) {
    /* Room for an item at every character, and then for the text. */
    const size_t length = strlen(list);
    char **items = (char **)cli_allocate(length + 2, sizeof *items + 1);
    char *rest = memcpy(&items[length + 2], list, length + 1);

    for (size_t count = 0; rest != NULL; count++) {
        items[count] = rest + strspn(rest, " ");
        char *end = items[count] + strcspn(items[count], ",");
        rest = *end == ',' ? end + 1 : NULL;

        while (end > items[count] && end[-1] == ' ')
            end--;
        *end = '\0';
    }
    return items;
}

/* A slow writer cannot be told from an inherited pipe that will never deliver. To give up would
 * answer with the wrong data, so this waits, and says why. */
const char *cli_piped_input(const char *example) {
    enum { PATIENCE_MS = 3000 };
    struct stat input, nothing;
    const bool is_null = fstat(STDIN_FILENO, &input) == 0 && stat("/dev/null", &nothing) == 0 &&
                         S_ISCHR(input.st_mode) && input.st_rdev == nothing.st_rdev;

    if (!is_null && !isatty(STDIN_FILENO)) {
        if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, PATIENCE_MS) == 0)
            cli_note("waiting for standard input; if none is meant, add </dev/null");
        return "-";
    }

    example_source = example;
    if (example != NULL && (example_table = tmpfile()) == NULL)
        cli_fail("cannot make a temporary file: %s", strerror(errno));
    return NULL;
}

static void mark_example(FILE *out) {
    if (fflush(example_table) != 0)
        cli_fail("cannot write a temporary file: %s", strerror(errno));
    rewind(example_table);

    const char *cell = "source";
    for (int letter; (letter = getc(example_table)) != EOF; putc(letter, out))
        if (letter == '\n') {
            putc(',', out);
            sskin_csv_write_text(out, cell);
            cell = example_source;
        }
    fclose(example_table);
}

/* Every input and output passes here. Files that clash are bad usage. */
static void guard(sskin_status added) {
    if (added == SSKIN_INVALID)
        cli_check_usage(added);
    cli_check(added);

    if (!request.force && sskin_outputs_spare_recordings(outputs) != SSKIN_OK)
        cli_fail_usage("%s; to replace it, add --force", sskin_last_error());
}

void cli_protect(const char *path) {
    guard(sskin_outputs_protect(outputs, path));
}

FILE *cli_create(const char *path) {
    for (size_t i = 0; i < opened_count; i++)
        if (opened[i].path == path)
            return opened[i].file;

    FILE *file = NULL;
    guard(sskin_outputs_open(outputs, path, &file));
    return file;
}

void cli_rehearse(const char *path) {
    cli_create(path);
    cli_check(sskin_outputs_drop(outputs, path));
}

void cli_close(FILE *file) {
    cli_check(sskin_outputs_close(outputs, file));
}

void cli_drop(const char *path) {
    cli_check(sskin_outputs_drop(outputs, path));
    exit_status = EXIT_BAD_DATA;
}

FILE *cli_output(void) {
    clear_progress();
    return example_table != NULL ? example_table : opened[0].file;
}

int cli_finish(void) {
    clear_progress();
    if (example_table != NULL)
        mark_example(opened[0].file);
    cli_check(sskin_outputs_commit(outputs));
    return exit_status;
}

bool cli_ends_in(const char *path, const char *endings) {
    const char *own = strrchr(path, '.');
    for (const char *at = endings; own != NULL && (at = strchr(at, '.')) != NULL; at++)
        if (strlen(own) == strcspn(at, ", ") && strncasecmp(own, at, strlen(own)) == 0)
            return true;
    return false;
}

/* A file must hold what its name says. */
static void open_output(const char *path, const char *endings) {
    if (path == NULL || strcmp(endings, CLI_PREFIX) == 0)
        return;
    if (*endings != '\0' && !cli_ends_in(path, endings))
        cli_fail_usage("cannot draw to '%s': the name must end in %s", path, endings);
    if (*endings == '\0' && cli_ends_in(path, CLI_PLOTS ", " CLI_FILMS))
        cli_fail_usage("'%s' names a picture, but would hold text; --plot draws", path);

    FILE *file = cli_create(path);
    opened[opened_count].path = path;
    opened[opened_count++].file = file;
}

const cli_request *cli_start(const cli_program *program, int argc, char **argv) {
    program_name = program->name;
    if (fcntl(STDIN_FILENO, F_GETFD) < 0) /* or the next file opened would take its place */
        open("/dev/null", O_RDONLY);
    cli_check(sskin_outputs_new(&outputs));

    /* Before the command line changes the defaults that the help shows. */
    char *help = NULL;
    size_t help_size = 0;
    FILE *help_file = open_memstream(&help, &help_size);
    if (help_file == NULL)
        cli_fail("out of memory");
    cli_print_help(program, help_file);
    fclose(help_file);

    if (!cli_parse(program, argc, argv, &request))
        cli_fail_usage("%s", request.problem);
    if (request.help)
        fputs(help, cli_create("-"));
    else if (request.version)
        fprintf(cli_create("-"), "%s (libsskin) %s\n", program->name, sskin_version());
    free(help);
    if (request.help || request.version)
        exit(cli_finish());

    const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        if (signal(fatal_signals[i], stop_on_signal) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
    on_terminal = isatty(STDERR_FILENO);
    if (on_terminal)
        sskin_set_progress(report_progress, NULL);

    if (request.plot_size != NULL && request.plot == NULL)
        cli_fail_usage("--plot-size needs --plot");
    if (request.plot_size != NULL)
        plot_choose_size(request.plot_size);

    open_output(request.output ? request.output : "-", CLI_TEXT);
    open_output(request.plot, CLI_PLOTS);
    for (const cli_option *option = program->options; option->name != NULL; option++)
        if (option->writes != NULL)
            open_output(*option->text, option->writes);
    return &request;
}
