#include "segment/draw.h"

#include "common/plot.h"
#include "common/table.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 32 }; /* more patterns than this go by their numbers */

typedef struct {
    const char *title;
    const double *labels;
    size_t frames, count;
    bool is_pattern;
} labelling;

static labelling labelling_at(const sskin_columns *frames, const sskin_columns *summary, size_t i) {
    const char *name = sskin_columns_texts(summary, "labelling")[i];
    return (labelling){sskin_columns_texts(summary, "title")[i],
                       sskin_columns_numbers(frames, name), sskin_columns_rows(frames),
                       (size_t)sskin_columns_numbers(summary, "count")[i],
                       !strcmp(name, "pattern")};
}

static const char *pattern_name(const sskin_columns *frames, size_t pattern) {
    const double *patterns = sskin_columns_numbers(frames, "pattern");
    size_t row = 0;
    while (patterns[row] != (double)pattern)
        row++;
    return sskin_columns_texts(frames, "inactive")[row];
}

/* A bar for each run of frames with one label and one pattern. */
static void write_bars(FILE *script, const sskin_columns *frames, labelling by) {
    const double *time = sskin_columns_numbers(frames, "time");
    const double *patterns = sskin_columns_numbers(frames, "pattern");

    fputs("$bars << END\n", script);
    for (size_t start = 0, k = 1; k <= by.frames; k++) {
        if (k < by.frames && by.labels[k] == by.labels[start] && patterns[k] == patterns[start])
            continue;
        if (by.labels[start] >= 0)
            TABLE_ROW(script, time[start], time[k - (k == by.frames)], by.labels[start],
                      patterns[start]);
        start = k;
    }
    fputs("END\n", script);
}

/* In inches, with the title and the time axis. */
static double panel_height(labelling by) {
    return 0.75 + 0.18 * fmin(fmax((double)by.count, 4), MOST_NAMED);
}

void plot_labels(const char *path, const sskin_columns *frames, const sskin_columns *summary) {
    const labelling first = labelling_at(frames, summary, 0);
    const size_t panels = sskin_columns_rows(summary);
    const size_t named = first.is_pattern && first.count <= MOST_NAMED ? first.count : 0;

    double margin = 0.8, height = 0.25; /* in inches, of which a letter takes 0.08 */
    for (size_t i = 0; i < named; i++)
        margin = fmax(margin, 0.3 + 0.08 * (double)strnlen(pattern_name(frames, i), 80));
    for (size_t i = 0; i < panels; i++)
        height += panel_height(labelling_at(frames, summary, i));

    const double *time = sskin_columns_numbers(frames, "time");
    FILE *script = plot_begin(path, margin + 6, height);
    fprintf(script, "set xrange [%.17g:%.17g]\nset lmargin at screen %g\nheight = %g\n", time[0],
            time[first.frames - 1], margin / (margin + 6), height);
    for (size_t i = 0; i < named; i++) {
        fputs("set label ", script);
        plot_text(script, pattern_name(frames, i));
        fprintf(script, " at graph 0, first %zu right offset -1.5, 0\n", i);
    }

    for (size_t i = 0; i < panels; i++) {
        const labelling by = labelling_at(frames, summary, i);
        fprintf(script, "panel = %zu; count = %zu; named = %d; size = %g\n", i, by.count,
                i == 0 && named > 0, panel_height(by));
        plot_variable(script, "heading", "%s%s", by.title,
                      i > 0 && first.is_pattern ? ", coloured as in A" : "");
        write_bars(script, frames, by);
        plot_include(script, "segment/panel.gp");
    }
    plot_end(script, path);
}
