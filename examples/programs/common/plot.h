/* Plots. A program names panels that a panels.txt describes, and gives them data in SI units:
 *
 *     plot_panels("fit");  plot_text("rule", "start");  plot_table("curve", curve);
 * plot_save(path);
 *
 * Data that no mark wants are ignored, and a panel that gets none is left out. */
#ifndef COMMON_PLOT_H
#define COMMON_PLOT_H

#include <sskin/text.h>

#include <stdbool.h>

#define PLOT_FORMAT(place) __attribute__((format(printf, place, (place) + 1)))
enum { PLOT_VALUES = 5 };

/* Adds the panels of these names, between spaces. Until the next call, all data go to them. */
void plot_panels(const char *names);

/* Fills in {name} in titles and labels. A label gives its axis a unit, so it comes before the data.
 */
void plot_text(const char *name, const char *format, ...) PLOT_FORMAT(2);

/* Names the series of the data that follow. */
void plot_series(const char *format, ...) PLOT_FORMAT(1);

/* Gives data to the marks that want this name: some rows of a table, which may be NULL; or one
 * row, in the order of the marks' columns. NaN breaks a line. */
bool plot_wants(const char *name);
void plot_rows(const char *name, const sskin_columns *table, size_t first, size_t end);
void plot_row(const char *name, const double values[PLOT_VALUES]);
#define plot_table(name, table) plot_rows(name, table, 0, sskin_columns_rows(table))
#define PLOT_ROW(name, ...) plot_row(name, (const double[PLOT_VALUES]){__VA_ARGS__})

/* The place on an axis of names of this one, which follows that of the series. */
double plot_name(const char *name);

/* Takes note of --plot-size. */
void plot_choose_size(const char *size);

/* Draws the panels, if there is a path. If that fails, the program goes on, by cli_drop. */
void plot_save(const char *path);

/* The same for a gnuplot script of an animated GIF, in which each `plot` command is one frame. */
FILE *plot_begin_animation(int width_pixels, int height_pixels, double frame_seconds);
void plot_end(FILE *script, const char *path);

#endif
