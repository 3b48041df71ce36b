#include "common/cli.h"

#include "common/plot.h"

#include <sskin/io.h>

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *program_name = "sskin";
static sskin_outputs *outputs;
static int exit_status = EXIT_SUCCESS;

/* The outputs that cli_start has opened. The first is the main table. */
static struct {
    const char *path;
    FILE *file;
} opened[CLI_MAX_OPTIONS];
static size_t opened_count;

/* A table of example data waits in memory for its last column. */
static FILE *example_table;
static char *example_text;
static const char *example_source;

static bool progress_shown;

static void clear_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void cli_progress(double done) {
    if (done <= 0 || !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%s: %3.0f%%\r", program_name, 100 * done);
    progress_shown = true;
}

static int report_progress(void *user, double done) {
    (void)user;
    cli_progress(done);
    return 0;
}

void cli_note(const char *format, ...) {
    clear_progress();
    fprintf(stderr, "%s: ", program_name);

    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void cli_warnings(const sskin_columns *columns) {
    for (size_t i = 0; sskin_columns_warning(columns, i) != NULL; i++)
        cli_note("warning: %s", sskin_columns_warning(columns, i));
}

/* _Exit, so that half a table in the buffer of standard output stays unwritten. */
void cli_exit(int status) {
    if (status == CLI_BAD_USAGE)
        fprintf(stderr, "Try '%s --help'.\n", program_name);
    sskin_outputs_abandon(outputs);
    _Exit(status);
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

/* A stream whose text can be read once it is closed. */
static FILE *in_memory(char **text) {
    static size_t size;
    FILE *stream = open_memstream(text, &size);
    if (stream == NULL)
        cli_fail("out of memory");
    return stream;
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
    example_table = example != NULL ? in_memory(&example_text) : NULL;
    return NULL;
}

static void mark_example(FILE *out) {
    fclose(example_table);
    const char *cell = "source";
    for (const char *letter = example_text; *letter != '\0'; putc(*letter++, out))
        if (*letter == '\n') {
            putc(',', out);
            sskin_csv_write_text(out, cell);
            cell = example_source;
        }
}

/* Every input and output passes here. Files that clash are bad usage. */
static void guard(sskin_status added) {
    if (added == SSKIN_INVALID)
        cli_check_usage(added);
    cli_check(added);

    if (!cli_asked.force && sskin_outputs_spare_recordings(outputs) != SSKIN_OK)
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

void cli_close(FILE *file) {
    cli_check(sskin_outputs_close(outputs, file));
}

void cli_drop(const char *path, int status) {
    cli_check(sskin_outputs_drop(outputs, path));
    exit_status = status != 0 ? status : exit_status;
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

    opened[opened_count].file = cli_create(path);
    opened[opened_count++].path = path;
}

const cli_request *cli_start(const cli_program *program, int argc, char **argv) {
    program_name = program->name;
    if (fcntl(STDIN_FILENO, F_GETFD) < 0) /* or the next file opened would take its place */
        open("/dev/null", O_RDONLY);
    cli_check(sskin_outputs_new(&outputs));

    /* Before the command line changes the defaults that the help shows. */
    char *help = NULL;
    FILE *help_file = in_memory(&help);
    cli_print_help(program, help_file);
    fclose(help_file);

    for (const cli_option *option = program->options; option->name != NULL; option++)
        if (option->list != NULL)
            option->list->items = cli_allocate((size_t)argc, sizeof *argv);
    const char *problem = cli_parse(program, argc, argv);
    if (problem != NULL)
        cli_fail_usage("%s", problem);
    if (cli_asked.help)
        fputs(help, cli_create("-"));
    else if (cli_asked.version)
        fprintf(cli_create("-"), "%s (libsskin) %s\n", program->name, sskin_version());
    free(help);
    if (cli_asked.help || cli_asked.version)
        exit(cli_finish());

    const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        if (signal(fatal_signals[i], stop_on_signal) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
    if (isatty(STDERR_FILENO))
        sskin_set_progress(report_progress, NULL);

    if (cli_asked.plot_size != NULL && cli_asked.plot == NULL)
        cli_fail_usage("--plot-size needs --plot");
    if (cli_asked.plot_size != NULL)
        plot_choose_size(cli_asked.plot_size);

    open_output(cli_asked.output ? cli_asked.output : "-", CLI_TEXT);
    open_output(cli_asked.plot, CLI_PLOTS);
    for (const cli_option *option = program->options; option->name != NULL; option++)
        if (option->writes != NULL)
            open_output(*option->text, option->writes);
    return &cli_asked;
}
