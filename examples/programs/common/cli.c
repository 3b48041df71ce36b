#include "common/cli.h"

#include "common/plot.h"
#include "text/outfile.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_BAD_DATA = 1, EXIT_BAD_USAGE = 2 };

typedef struct named_file {
    struct named_file *next;
    sskin_outfile file; /* unused for an input */
    char path[];
} named_file;

static const char *program_name = "sskin";
static named_file *volatile outputs;
static named_file *inputs;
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

static void remove_temporaries(void) {
    for (const named_file *output = outputs; output != NULL; output = output->next)
        if (output->file.temporary != NULL)
            unlink(output->file.temporary);
}

/* _Exit, so that half a table in the buffer of standard output stays unwritten. */
void cli_fail(const char *format, ...) {
    PRINT_MESSAGE(format);
    remove_temporaries();
    _Exit(EXIT_BAD_DATA);
}

void cli_fail_usage(const char *format, ...) {
    PRINT_MESSAGE(format);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    remove_temporaries();
    _Exit(EXIT_BAD_USAGE);
}

static void stop_on_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

void *cli_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (memory == NULL)
        cli_fail("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

static named_file *name_file(const char *path, named_file *next) {
    const size_t size = strlen(path) + 1;
    named_file *named = cli_allocate(1, sizeof *named + size);
    named->next = next;
    memcpy(named->path, path, size);
    return named;
}

static void refuse_overlap(const char *path, const named_file *others, const char *clash) {
    struct stat own, other;
    const bool exists = stat(path, &own) == 0;
    if (exists && !S_ISREG(own.st_mode))
        return;
    for (; others != NULL; others = others->next)
        if (strcmp(path, others->path) == 0 ||
            (exists && stat(others->path, &other) == 0 && own.st_dev == other.st_dev &&
             own.st_ino == other.st_ino))
            cli_fail_usage("%s is %s", path, clash);
}

void cli_protect(const char *path) {
    refuse_overlap(path, outputs, "both an input and an output");
    inputs = name_file(path, inputs);
}

FILE *cli_create(const char *path) {
    refuse_overlap(path, inputs, "both an input and an output");
    refuse_overlap(path, outputs, "named for two outputs");
    named_file *output = name_file(path, outputs);
    outputs = output;
    const int error = sskin_outfile_open(&output->file, path);
    if (error != 0)
        cli_fail("cannot write %s: %s", path, strerror(error));
    return output->file.stream;
}

static void close_output(named_file *output) {
    const int error = sskin_outfile_close(&output->file);
    if (error != 0)
        cli_fail("cannot write %s: %s", output->path, strerror(error));
}

void cli_close(FILE *file) {
    named_file *output = outputs;
    while (output->file.stream != file)
        output = output->next;
    close_output(output);
}

FILE *cli_output(void) {
    clear_progress();
    return main_output;
}

int cli_finish(void) {
    clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_fail("cannot write to standard output: %s", strerror(errno));
    for (named_file *output = outputs; output != NULL; output = output->next)
        close_output(output);
    for (named_file *output = outputs; output != NULL; output = output->next) {
        const int error = sskin_outfile_commit(&output->file);
        if (error != 0)
            cli_fail("cannot write %s: %s", output->path, strerror(error));
    }
    return EXIT_SUCCESS;
}

const cli_request *cli_start(const cli_program *program, int argc, char **argv) {
    static cli_request request;
    program_name = program->name;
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
        fputs(help, stdout);
    else if (request.version)
        printf("%s (libsskin) %s\n", program->name, sskin_version());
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
    if (request.plot != NULL)
        plot_check_path(request.plot);
    main_output = request.output ? cli_create(request.output) : stdout;
    return &request;
}
