#include "common/plot.h"

#include "common/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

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

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

void plot_check_path(const char *path) {
    if (!ends_in(path, ".png") && !ends_in(path, ".svg") && !ends_in(path, ".pdf"))
        cli_fail_usage("cannot plot to '%s': the name must end in .png, .svg or .pdf", path);
}

static FILE *new_script(void) {
    FILE *script = tmpfile();
    if (script == NULL)
        cli_fail("cannot make a temporary file for the plot: %s", strerror(errno));
    plot_include(script, "common/style.gp");
    return script;
}

FILE *plot_begin(const char *path, double width, double height) {
    plot_check_path(path);
    FILE *script = new_script();
    if (ends_in(path, ".png"))
        fprintf(script,
                "set terminal pngcairo size %.0f,%.0f font 'sans,10' fontscale 2 linewidth 2 "
                "pointscale 2\n",
                200 * width, 200 * height);
    else if (ends_in(path, ".svg"))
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

/* Single quotes stop escapes, macros and backticks; `noenhanced` stops markup. */
void plot_text(FILE *script, const char *text) {
    fputc('\'', script);
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            fputs("'.\"'\".'", script);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, script);
    }
    fputs("' noenhanced", script);
}

/* The picture comes back through a pipe, since gnuplot does not report a failed write. */
static pid_t start_gnuplot(FILE *script, int *picture) {
    int ends[2];
    if (fflush(script) != 0 || ferror(script) || pipe2(ends, O_CLOEXEC) != 0)
        cli_fail("cannot write the plot's script: %s", strerror(errno));
    rewind(script);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char *arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    setenv("LC_ALL", "C.UTF-8", 1); /* the script's encoding, whatever the user's */
    pid_t child = 0;
    const int error = posix_spawnp(&child, "gnuplot", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        cli_fail("plots need gnuplot (Debian: gnuplot-nox): %s", strerror(error));
    close(ends[1]);
    *picture = ends[0];
    return child;
}

void plot_end(FILE *script, const char *path) {
    FILE *file = cli_create(path);
    fputs("\nunset multiplot\nunset output\n", script);
    int picture = -1, outcome = 0;
    const pid_t child = start_gnuplot(script, &picture);
    char bytes[BUFSIZ];
    ssize_t count = 0;
    while ((count = read(picture, bytes, sizeof bytes)) > 0)
        fwrite(bytes, 1, (size_t)count, file);
    close(picture);
    fclose(script);
    if (waitpid(child, &outcome, 0) != child || outcome != 0 || count < 0)
        cli_fail("gnuplot could not draw %s", path);
    cli_close(file);
}
