#include "common/plot.h"

#include "common/table.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

static double chosen_width, chosen_height; /* in inches; 0 without --plot-size */

void plot_include(FILE *script, const char *name) {
    const char *const *line = plot_script_lines;
    while (*line != NULL && !(**line == '@' && strcmp(*line + 1, name) == 0))
        line++;
    if (*line == NULL)
        cli_fail("this program was built without the script %s", name);

    for (line++; *line != NULL && **line != '@'; line++)
        fprintf(script, "%s\n", *line);
}

void plot_number(FILE *script, const char *name, double value) {
    fprintf(script, "%s = ", name);
    if (isfinite(value))
        fprintf(script, "%.17e\n", value); /* with a point, or gnuplot would divide as integers */
    else
        fputs("NaN\n", script);
}

void plot_columns(FILE *script, const char *name, const sskin_columns *columns) {
    fprintf(script, "$%s << END\n", name);
    table_write(script, columns);
    fputs("END\n", script);
}

void plot_choose_size(const char *size) {
    char *rest = NULL;
    const double width = strtod(size, &rest);
    const double height = *rest == 'x' ? strtod(rest + 1, &rest) : 0;
    const double per_inch = strcmp(rest, "cm") == 0 ? 2.54 : 1;
    chosen_width = width / per_inch;
    chosen_height = height / per_inch;
    if (!(chosen_width >= 1 && chosen_width <= 40 && chosen_height >= 1 && chosen_height <= 40) ||
        (per_inch == 1 && *rest != '\0' && strcmp(rest, "in") != 0))
        cli_fail_usage("--plot-size is '%s'; give 1 to 40 inches, as 3.4x2.5in or 8.6x6cm", size);
}

static FILE *new_temporary(void) {
    FILE *file = tmpfile();
    if (file == NULL)
        cli_fail("cannot make a temporary file for the plot: %s", strerror(errno));
    return file;
}

static FILE *new_script(void) {
    FILE *script = new_temporary();
    plot_include(script, "common/style.gp");
    return script;
}

FILE *plot_begin(const char *path, double width, double height) {
    if (chosen_width > 0) {
        width = chosen_width;
        height = chosen_height;
    }

    FILE *script = new_script();
    if (cli_ends_in(path, ".png"))
        fprintf(script,
                "set terminal pngcairo size %.0f,%.0f font 'sans,10' fontscale 2 linewidth 2 "
                "pointscale 2\n",
                200 * width, 200 * height);
    else if (cli_ends_in(path, ".svg"))
        fprintf(script, "set terminal svg size %.0f,%.0f font 'sans-serif,12' background 'white'\n",
                100 * width, 100 * height);
    else
        fprintf(script, "set terminal pdfcairo size %g,%g font 'sans,14' fontscale 0.5\n", width,
                height);
    return script;
}

FILE *plot_begin_animation(int width_pixels, int height_pixels, double frame_seconds) {
    FILE *script = new_script();
    fprintf(script, "set terminal gif animate delay %.0f size %d,%d font 'sans,10'\n",
            100 * frame_seconds, width_pixels, height_pixels);
    return script;
}

/* Single quotes stop escapes, macros and backticks. An apostrophe goes in as its code, since even
 * between double quotes it would turn the macros (@name) back on. */
void plot_string(FILE *script, const char *text) {
    fputc('\'', script);
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            fputs("'.\"\\047\".'", script);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, script);
    }
    fputc('\'', script);
}

void plot_variable(FILE *script, const char *name, const char *format, ...) {
    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    fprintf(script, "%s = ", name);
    plot_string(script, text);
    fputc('\n', script);
}

void plot_text(FILE *script, const char *text) {
    plot_string(script, text);
    fputs(" noenhanced", script);
}

static void rewind_script(FILE *script) {
    if (fflush(script) != 0 || ferror(script))
        cli_fail("cannot write the plot's script: %s", strerror(errno));
    rewind(script);
}

/* gnuplot 6.0.5 breaks a command of over 2,047 bytes, unless it is continued by backslashes. The
 * lines of a data block may be of any length, and cannot be continued. */
static FILE *fold_commands(FILE *script) {
    enum { PIECE = 900 };
    FILE *folded = new_temporary();
    char *line = NULL;
    size_t capacity = 0;
    bool in_data = false;

    rewind_script(script);
    for (ssize_t length; (length = getline(&line, &capacity, script)) > 0;) {
        const char *rest = line;
        for (; !in_data && length > PIECE + 2; length -= PIECE, rest += PIECE)
            fprintf(folded, "%.*s\\\n", PIECE, rest);
        fputs(rest, folded);
        in_data = in_data ? strcmp(line, "END\n") != 0 : strstr(line, "<< END\n") != NULL;
    }

    free(line);
    fclose(script);
    rewind_script(folded);
    return folded;
}

/* Returns 0 or an errno value. */
static int start_gnuplot(FILE *script, const int pipe_ends[2], pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, pipe_ends[0]);

    /* Only in a file does an error end the script, and a bare root has no /dev/stdin. */
    char *arguments[] = {"gnuplot", "--default-settings", "< command -p cat", NULL};
    setenv("LC_ALL", "C.UTF-8", 1); /* the script's encoding, whatever the user's */
    const int error = posix_spawnp(child, "gnuplot", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* The picture comes back through a pipe, since gnuplot does not report a failed write. Returns
 * NULL, or what went wrong. */
static const char *draw(FILE *script, FILE *picture) {
    int ends[2], outcome = 0;
    pid_t child = 0;
    if (pipe(ends) != 0)
        return strerror(errno);
    const int error = start_gnuplot(script, ends, &child);
    close(ends[1]);

    char bytes[BUFSIZ];
    ssize_t count = 0;
    while ((count = read(ends[0], bytes, sizeof bytes)) > 0)
        fwrite(bytes, 1, (size_t)count, picture);
    close(ends[0]);

    if (error != 0)
        return "plots need gnuplot (Debian: gnuplot-nox)";
    if (waitpid(child, &outcome, 0) != child || outcome != 0 || count < 0)
        return "gnuplot failed";
    return fflush(picture) != 0 || ferror(picture) ? strerror(errno) : NULL;
}

void plot_end(FILE *script, const char *path) {
    fputs("\nunset multiplot\nunset output\n", script);
    script = fold_commands(script);

    const char *problem = draw(script, cli_create(path));
    if (problem != NULL) {
        cli_note("cannot draw %s: %s", path, problem);
        cli_drop(path);
    }
    fclose(script);
}
