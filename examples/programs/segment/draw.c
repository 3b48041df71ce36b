/* The graphs as DOT, and the plot of labels over time. */
#include "segment/study.h"

#include "common/cli.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/segment.h>

#include <stdlib.h>
#include <string.h>

enum { COLOURS = 8, MOST_NAMED = 32 };

/* Inside quotes, Graphviz still acts on backslashes and HTML entities. */
static void write_dot_text(FILE *file, const char *text) {
    for (; *text != '\0'; text++)
        if (*text == '&')
            fputs("&amp;", file);
        else if (*text == '"' || *text == '\\')
            fprintf(file, "\\%c", *text);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
}

static void write_graph(FILE *file, const labelling *by, size_t frames) {
    size_t *seen = cli_allocate(by->count, sizeof *seen);
    size_t *switches = cli_allocate(by->count * by->count, sizeof *switches);
    cli_check(sskin_count_transitions(by->labels, frames, by->count, switches));
    for (size_t k = 0; k < frames; k++)
        if (by->labels[k] >= 0)
            seen[by->labels[k]]++;
    fprintf(file, "  subgraph cluster_%s {\n    label=\"%s\";\n", by->column, by->title);
    for (size_t i = 0; i < by->count; i++) {
        fprintf(file, "    %s%zu [label=\"", by->column, i);
        if (by->names != NULL)
            write_dot_text(file, by->names[i]);
        else
            fprintf(file, "%zu", i);
        fprintf(file, "\\n%.1f%%\"];\n", 100 * (double)seen[i] / (double)frames);
    }
    for (size_t i = 0; i < by->count; i++)
        for (size_t j = 0; j < by->count; j++)
            if (switches[i * by->count + j] > 0)
                fprintf(file, "    %s%zu -> %s%zu [label=\" %zu\"];\n", by->column, i, by->column,
                        j, switches[i * by->count + j]);
    fputs("  }\n", file);
    free(seen);
    free(switches);
}

void write_graphs(FILE *file, const labelling *all, size_t frames) {
    fputs(
        "digraph behaviours {\n"
        "  graph [fontname=Helvetica, color=gray];\n"
        "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=\"#E3F0F8\"];\n"
        "  edge [fontname=Helvetica, fontsize=11, color=\"#555555\"];\n",
        file);
    for (int i = 0; i < LABELLINGS; i++)
        if (all[i].count > 0)
            write_graph(file, &all[i], frames);
    fputs("}\n", file);
}

/* A bar for each run of frames with one label and one pattern, in that pattern's colour. */
static void write_bars(FILE *script, const labelling *by, const int *patterns, const double *time,
                       size_t frames) {
    fputs("$bars << END\n", script);
    for (size_t start = 0, k = 1; k <= frames; k++) {
        if (k < frames && by->labels[k] == by->labels[start] && patterns[k] == patterns[start])
            continue;
        const int colour = patterns[start] < 0 ? 0 : patterns[start];
        if (by->labels[start] >= 0)
            TABLE_ROW(script, time[start], time[k < frames ? k : k - 1], by->labels[start],
                      1 + (colour < COLOURS ? colour : COLOURS));
        start = k;
    }
    fputs("END\n", script);
}

static void write_label_axis(FILE *script, const labelling *by) {
    fprintf(script, "set yrange [%zu - 0.4:-0.6]\n", by->count);
    fprintf(script, "set ytics 0, %zu noenhanced\n", 1 + (by->count - 1) / MOST_NAMED);
    fprintf(script, "set ylabel '%s'\n", by->names != NULL ? "" : "Behaviour");
    for (size_t i = 0; by->names != NULL && by->count <= MOST_NAMED && i < by->count; i++) {
        fputs("set label ", script);
        plot_text(script, by->names[i]);
        fprintf(script, " at graph 0, first %zu right offset -1.5, 0\nset ytics add ('' %zu)\n", i,
                i);
    }
}

/* In inches, with the title and the time axis. */
static double panel_height(const labelling *by) {
    const size_t rows = by->count < 4 ? 4 : by->count < MOST_NAMED ? by->count : MOST_NAMED;
    return by->count == 0 ? 0 : 0.75 + 0.18 * (double)rows;
}

/* In inches. */
static double left_margin(const labelling *patterns) {
    size_t longest = 6;
    for (size_t i = 0; patterns->count <= MOST_NAMED && i < patterns->count; i++)
        if (strlen(patterns->names[i]) > longest)
            longest = strlen(patterns->names[i]);
    return 0.3 + 0.08 * (double)(longest < 80 ? longest : 80);
}

void plot_labels(const char *path, const labelling *all, const double *time, size_t frames) {
    const double margin = left_margin(&all[PATTERNS]), width = margin + 6;
    double height = 0.25;
    for (int i = 0; i < LABELLINGS; i++)
        height += panel_height(&all[i]);
    FILE *script = plot_begin(path, width, height);
    fprintf(script,
            "set linetype %d lc rgb '#BBBBBB'\nset multiplot\nunset key\n"
            "set lmargin at screen %g\nset rmargin at screen 0.97\nset xrange [%.17g:%.17g]\n"
            "set grid ytics lt 1 lw 0.5 lc rgb '#DDDDDD'\nset style fill solid noborder\n",
            COLOURS + 1, margin / width, time[0], time[frames - 1]);
    double top = height;
    for (int i = 0, drawn = 0; i < LABELLINGS; i++) {
        if (all[i].count == 0)
            continue;
        fprintf(script, "unset label\nset tmargin at screen %g\n", (top - 0.4) / height);
        top -= panel_height(&all[i]);
        fprintf(script, "set bmargin at screen %g\n", (top + 0.35) / height);
        fprintf(script, "set label '{/:Bold %c}  %s%s' at graph 0, 1 offset 0, 0.9\n",
                'A' + drawn++, all[i].title,
                i != PATTERNS && all[PATTERNS].count > 0 ? ", coloured as in A" : "");
        if (top < 0.5)
            fputs("set xlabel 'Time (s)'\n", script);
        write_label_axis(script, &all[i]);
        write_bars(script, &all[i], all[PATTERNS].labels, time, frames);
        fputs("plot $bars using 1:3:1:2:($3 - 0.35):($3 + 0.35):4 with boxxyerror lc variable\n",
              script);
    }
    plot_end(script, path);
}
