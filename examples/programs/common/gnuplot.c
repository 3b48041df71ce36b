/* Writing and running gnuplot's scripts. */
#include "common/figure.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

/* `s` is the size of the mark, `most` its largest weight, and `low` and `high` the range of y. */
const mark_kind mark_kinds[] = {
    {"line", "xy", "1:2", "lines lw 1.2*s"},
    {"dashes", "xy", "1:2", "lines dt (6,5) lw s"},
    {"steps", "xy", "1:2", "steps lw 1.2*s"},
    {"segments", "xyxy", "1:2:($3-$1):($4-$2)", "vectors nohead lw 1.2*s"},
    {"arrows", "xyxy-", "1:2:($3-$1):($4-$2):(ceil(8*$5/most))", "vectors arrowstyle variable"},
    {"dots", "xy", "1:2", "points pt 7 ps s*dot"},
    {"rings", "xy", "1:2", "points pt 6 ps 1.3*s*dot"},
    {"crosses", "xy", "1:2", "points pt 2 ps 1.2*s*dot"},
    {"diamonds", "xy", "1:2", "points pt 13 ps 1.4*s*dot"},
    {"numbers", "xy-", "1:2:(sprintf('%d',$3))", "labels"},
    {"errors", "xyYY", "1:2:3:4", "yerrorbars pt 7 ps s*dot"},
    {"sideways", "xyXX", "1:2:3:4", "xerrorbars pt 7 ps s*dot"},
    {"band", "xyy", "1:2:3", "filledcurves fs transparent solid 0.2 noborder"},
    {"spread", "xyYY", "1:3:4", "filledcurves fs transparent solid 0.2 noborder"},
    {"span", "xx", "1:(low):1:2:(low):(high)", "boxxyerror fs transparent solid 0.2 noborder"},
    {"bars", "xyx", "1:2:1:3:($2-0.35):($2+0.35)", "boxxyerror fs solid border lw 0.4"},
    {"columns", "xy", "1:2", "boxes fs transparent solid 0.45 noborder"},
};

void gnuplot_style(FILE *script, const mark *drawn, size_t series) {
    const char *const *line = panel_lines;
    while (strncmp(*line, "colours: ", 9) != 0)
        line++;
    const size_t colour = (size_t)option_or(&drawn->entry, "colour", (double)series + 1) - 1;

    fprintf(script, " with %s", drawn->kind->style);
    if (strchr(drawn->kind->roles, '-') == NULL)
        fprintf(script, " lc '#%.6s'", *line + 9 + 7 * colour);
}

static FILE *new_script(void) {
    FILE *script = tmpfile();
    if (script == NULL)
        cli_fail("cannot make a temporary file for the plot: %s", strerror(errno));
    fputs("set encoding utf8; set datafile separator ','\n", script);
    return script;
}

/* The terminals differ in their units. These factors make a point 1/72 inch in each. */
FILE *gnuplot_begin(const char *path, double width, double height, double em) {
    FILE *script = new_script();
    if (cli_ends_in(path, ".png"))
        fprintf(script, "dot = 0.16; set terminal pngcairo size %.0f,%.0f fontscale 2.08 lw 2.5",
                width * 200 / 72, height * 200 / 72);
    else if (cli_ends_in(path, ".svg"))
        fprintf(script, "dot = 0.1; set terminal svg size %.0f,%.0f fontscale 1.333 lw 1.2",
                width * 96 / 72, height * 96 / 72);
    else
        fprintf(script, "dot = 0.058; set terminal pdfcairo size %g,%g fontscale 0.75 lw 1.8",
                width / 72, height / 72);
    fprintf(script, " font 'sans-serif,%g' background 'white'\ndot = dot * %g\n", em, em);

    fputs("unset tics; unset border; set errorbars 0; set pointintervalbox 0.01; set "
          "boxwidth 1 relative\n"
          "set key Left reverse samplen 1.2 noenhanced; set clip two; set multiplot\n"
          "do for [i = 1:8] { set style arrow i head filled size char 1,18 fixed lw 0.2*i lc "
          "'#555555' }\n",
          script);
    return script;
}

FILE *plot_begin_animation(int width_pixels, int height_pixels, double frame_seconds) {
    FILE *script = new_script();
    fprintf(script, "set terminal gif animate delay %.0f size %d,%d font 'sans,10'\n",
            100 * frame_seconds, width_pixels, height_pixels);
    return script;
}

/* Single quotes stop escapes, macros and backticks. An apostrophe goes in as its code, since even
 * between double quotes it would turn the macros (@name) back on. That also continues the line, as
 * gnuplot 6.0.5 breaks one of over 2,047 bytes. */
void gnuplot_string(FILE *script, const char *text) {
    fputc('\'', script);
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            fputs("'.\"\\047\".\\\n'", script);
        else if (*text == BREAK)
            fputs("'.\"\\n\".'", script);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, script);
    }
    fputc('\'', script);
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
    const bool written = fseek(script, 0, SEEK_SET) == 0 && !ferror(script);

    const char *problem = written ? draw(script, cli_create(path)) : "cannot write its script";
    if (problem != NULL) {
        cli_note("cannot draw %s: %s", path, problem);
        cli_drop(path, CLI_BAD_DATA);
    }
    fclose(script);
}
