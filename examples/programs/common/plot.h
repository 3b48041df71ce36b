/* Plots through gnuplot, in one style. A program writes a script between plot_begin and plot_end,
 * with its data inline as CSV:
 *
 *     fputs("$curve << END\n", script);  TABLE_ROW(script, x, y);  fputs("END\n", script);
 *
 * It sets variables with plot_number, and then includes a .gp file from its folder, which draws. */
#ifndef COMMON_PLOT_H
#define COMMON_PLOT_H

#include <sskin/text.h>

/* Takes note of --plot-size. */
void plot_choose_size(const char *size);

/* Starts a script for the kind of file that `path` names, by default of this size in inches. */
FILE *plot_begin(const char *path, double width, double height);

/* Starts a script for an animated GIF, in which each `plot` command is one frame. */
FILE *plot_begin_animation(int width_pixels, int height_pixels, double frame_seconds);

/* Appends one of the GNUPLOT_FILES of the build, named as "fig6c/figure.gp". */
void plot_include(FILE *script, const char *name);

/* The lines of those scripts; see scripts.awk. */
extern const char *const plot_script_lines[];

/* Sets a variable of the script. */
void plot_number(FILE *script, const char *name, double value);

/* Writes a result as a data block, under a row of its names, for `plot $name using "lag":"value"`.
 * Give `name` without the $. The result must hold no text of the user's. */
void plot_columns(FILE *script, const char *name, const sskin_columns *columns);

/* Runs gnuplot and closes the script. If that fails, the program goes on, by cli_drop. */
void plot_end(FILE *script, const char *path);

/* Writes a string that gnuplot will not run. All text enters a script through this, ours too. */
void plot_string(FILE *script, const char *text);

/* The same where a title or label goes, so that gnuplot does not typeset it either. */
void plot_text(FILE *script, const char *text);

/* Sets a variable to a formatted text. The script must show users' text with `noenhanced`. */
void plot_variable(FILE *script, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
