/* The figure that figure.c gathers, layout.c arranges and gnuplot.c draws. */
#ifndef COMMON_FIGURE_H
#define COMMON_FIGURE_H

#include "common/plot.h"
#include "common/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The last series stands for all further ones. */
enum { MOST_PANELS = 8, MOST_MARKS = 32, MOST_WORDS = 16, SERIES = 13, TEXT_SIZE = 512 };

enum { BREAK = '\v' }; /* starts a new line of a label; a name's own newline is a space */

/* A line of panels.txt: the words before its colon, and the text after it. */
typedef struct {
    const char *words[MOST_WORDS];
    char text[TEXT_SIZE];
} entry;

typedef struct {
    entry entry;
    double low, high;  /* its range, in the unit of its label */
    double start, end; /* its place on the page, in points */
    bool log;
} axis;

/* A role says which axis a value is on, if any. Capitals are the two ends of an error bar. */
typedef struct {
    const char *name, *roles, *columns, *style;
} mark_kind;

typedef struct {
    entry entry;
    axis *axes;
    const mark_kind *kind;
    FILE *streams[SERIES], *open; /* of gnuplot's rows, for each series that has any; the latest */
    char *rows[SERIES];
    size_t sizes[SERIES], series_count;
    double most; /* of the values that are on no axis */
} mark;

typedef struct {
    entry entry;
    const char *const *source; /* its first line */
    axis axes[2];
    mark *marks, *marks_end;
} panel;

extern struct figure {
    panel panels[MOST_PANELS];
    mark marks[MOST_MARKS];
    char series[SERIES][TEXT_SIZE], (*names)[TEXT_SIZE];
    size_t panel_count, series_count, name_count;
} figure;

extern const mark_kind mark_kinds[];
extern const char *const panel_lines[]; /* of both panels.txt; see scripts.awk */

static inline void widen(axis *range, double low, double high) {
    range->low = fmin(range->low, low);
    range->high = fmax(range->high, high);
}

/* The value of a word NAME=VALUE, or "" for a bare NAME, or else NULL; and that as a number. */
const char *option(const entry *line, const char *name);
double option_or(const entry *line, const char *name, double otherwise);

/* Starts a script for a page of this size, with a font of size `em`, all in points. */
FILE *gnuplot_begin(const char *path, double width, double height, double em);

/* Writes a string that gnuplot will not run. All text enters a script through this, ours too. */
void gnuplot_string(FILE *script, const char *text);

/* Writes the style of a mark, in its own colour or else in that of the series. */
void gnuplot_style(FILE *script, const mark *drawn, size_t series);

#endif
