#include "common/cli.h"

#include "common/plot.h"

#include <sskin/io.h>

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_BAD_DATA = 1, EXIT_BAD_USAGE = 2 };

static const char *program_name = "sskin";
static sskin_outputs *outputs;
static FILE *main_output;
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
const char *cli_piped_input(void) {
    enum { PATIENCE_MS = 3000 };
    struct stat facts;
    if (fstat(STDIN_FILENO, &facts) != 0 || S_ISCHR(facts.st_mode))
        return NULL;
    if (S_ISREG(facts.st_mode))
        return lseek(STDIN_FILENO, 0, SEEK_CUR) < facts.st_size ? "-" : NULL;

    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, PATIENCE_MS) == 0) {
        cli_note("waiting for standard input; if none is meant, add </dev/null");
        poll(&input, 1, -1);
    }
    int bytes = 0;
    return ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0 ? "-" : NULL;
}

/* Files that clash are bad usage. */
static void check_files(sskin_status status) {
    if (status == SSKIN_INVALID)
        cli_check_usage(status);
    cli_check(status);
}

void cli_protect(const char *path) {
    check_files(sskin_outputs_protect(outputs, path));
}

FILE *cli_create(const char *path) {
    FILE *file = NULL;
    check_files(sskin_outputs_open(outputs, path, &file));
    return file;
}

void cli_close(FILE *file) {
    cli_check(sskin_outputs_close(outputs, file));
}

FILE *cli_output(void) {
    clear_progress();
    return main_output;
}

int cli_finish(void) {
    clear_progress();
    check_files(sskin_outputs_spare_recordings(outputs));
    cli_check(sskin_outputs_commit(outputs));
    return EXIT_SUCCESS;
}

const cli_request *cli_start(const cli_program *program, int argc, char **argv) {
    static cli_request request;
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

    plot_prepare(request.plot, request.plot_size);
    main_output = cli_create(request.output ? request.output : "-");
    return &request;
}
