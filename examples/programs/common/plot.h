/* Plots through gnuplot, in one style. A program writes a script between plot_begin and plot_end,
 * with its data inline as CSV:
 *
 *     fputs("$curve << END\n", script);  TABLE_ROW(script, x, y);  fputs("END\n", script);
 *
 * It sets variables with plot_number, and then includes a .gp file from its folder, which draws. */
#ifndef COMMON_PLOT_H
#define COMMON_PLOT_H

#include <sskin/text.h>

/* Checks --plot and takes note of --plot-size. Either may be NULL. */
void plot_prepare(const char *path, const char *size);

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

/* Runs gnuplot and closes the script. The picture goes to `path` by cli_create. */
void plot_end(FILE *script, const char *path);

/* Writes a user's text where a title or label goes, so that gnuplot neither runs nor typesets
 * it. Users' text enters a script only by this and plot_string. */
void plot_text(FILE *script, const char *text);

/* The same as a bare string, for a variable. The script must show it with `noenhanced`. */
void plot_string(FILE *script, const char *text);

#endif
