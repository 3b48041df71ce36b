/* Plots with a row for each body, and the graph of patterns. */
#include "analyze/figure.h"
#include "common/cli.h"
#include "common/plot.h"
#include "common/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABELLED_TRIALS = 16, MAX_FILE_LABELS = 80, MAX_LABEL = 24, MAX_NODES = 20 };

static void label_row(figure *plot, const char *text, double row, bool heading) {
    fputs("set label ", plot->script);
    plot_text(plot->script, text);
    fprintf(plot->script, " at graph 0, first %g %s\n", row,
            heading ? "left offset 0.5,0" : "right offset -1,0");
    if (!heading && strlen(text) > plot->widest_label)
        plot->widest_label = strlen(text) < MAX_LABEL ? strlen(text) : MAX_LABEL;
}

/* With many trials there is room only for the names of files, and at last not for all of those. */
static void label_rows(figure *plot, size_t index, const trial_series *series, size_t count) {
    const double top = (double)plot->rows + 1;
    const bool roomy = plot->count <= MAX_LABELLED_TRIALS;
    if (index % ((plot->count - 1) / MAX_FILE_LABELS + 1) == 0)
        label_row(plot, short_name(plot, index), roomy ? top : top + (double)(count + 1) / 2,
                  roomy);
    for (size_t i = 0; roomy && i < count; i++)
        label_row(plot, series->body[i].name, top + (double)i + 1, false);
    plot->rows += count + 1;
}

/* Data rows are (row, from, to, what), where `what` is one of these. */
enum { WHOLE, SPELL, JUMP };

static void write_faults(FILE *script, double place, const trial_series *series, size_t index) {
    const body_track *body = &series->body[index];
    const double end = series->time[series->rows - 1] + series->step;
    double from = series->time[0], seen[2] = {0, 0};
    TABLE_ROW(script, place, from, end, WHOLE);
    for (size_t row = 0; next_run(series, index, RUN_SEEN, &row, seen); from = seen[1])
        if (seen[0] != from)
            TABLE_ROW(script, place, from, seen[0], SPELL);
    if (isnan(body->xy[2 * (series->rows - 1)]))
        TABLE_ROW(script, place, from, end, SPELL);
    for (size_t jump = 0; jump < body->jump_count; jump++)
        TABLE_ROW(script, place, series->time[(size_t)body->jumps[3 * jump]], 0, JUMP);
}

/* The bar is blank where the flag is unknown. */
static void write_spells(FILE *script, double place, const trial_series *series, size_t robot) {
    double span[2] = {0, 0};
    for (size_t row = 0; next_run(series, robot, RUN_FLAG_KNOWN, &row, span);)
        TABLE_ROW(script, place, span[0], span[1], WHOLE);
    for (size_t row = 0; next_run(series, robot, RUN_INACTIVE, &row, span);)
        TABLE_ROW(script, place, span[0], span[1], SPELL);
}

void chart_add_rows(figure *plot, size_t index, const trial_series *series) {
    const bool faults = plot->kind != TABLE_TIMELINE;
    const size_t count = faults ? series->bodies : series->robots;
    label_rows(plot, index, series, count);
    fprintf(plot->script, "$rows%zu << END\n", index);
    for (size_t i = 0; i < count; i++)
        (faults ? write_faults : write_spells)(plot->script, (double)(plot->rows - count + i + 1),
                                               series, i);
    fputs("END\n", plot->script);
}

void chart_draw_rows(const figure *plot) {
    FILE *script = plot->script;
    const bool faults = plot->kind != TABLE_TIMELINE;
    if (plot->count > MAX_LABELLED_TRIALS)
        fprintf(script,
                "set title 'A bar for each %s, in the order that --table lost lists them'\n",
                faults ? "body" : "robot");
    fprintf(script,
            "set lmargin %zu\nset border 1\nunset ytics\nset yrange [%zu.7:0.3]\n"
            "set autoscale xfix\nset xlabel 'Time (s)'\nset key above right\n"
            "set style fill solid\nplot ",
            plot->widest_label + 4, plot->rows);
    for (size_t i = 0; i < plot->count; i++)
        for (int what = WHOLE; what <= SPELL; what++)
            fprintf(script,
                    "$rows%zu using 2:($4 == %d ? $1 : NaN):2:3:($1 - 0.35):($1 + 0.35) "
                    "with boxxyerror lc rgb '%s' lw 0.4 notitle, ",
                    i, what, what == WHOLE ? "#E6E6E6" : "#0072B2");
    for (size_t i = 0; faults && i < plot->count; i++)
        fprintf(script, "$rows%zu using 2:($4 == %d ? $1 : NaN) lt 2 pt 2 ps 0.7 notitle, ", i,
                JUMP);
    fprintf(script, "keyentry with boxes lc rgb '#0072B2' title '%s'",
            faults ? "Lost" : "Inactive");
    if (faults)
        fputs(", keyentry with points lt 2 pt 2 ps 0.7 title 'Jump'", script);
    else
        fputs(", keyentry with boxes lc rgb '#E6E6E6' title 'Active'", script);
}

typedef struct {
    double x, y, radius;
} node;

/* Arrows keep to their own right, so that those of opposite switches lie side by side. */
static void draw_edge(FILE *script, node from, node to, double width) {
    const double length = hypot(to.x - from.x, to.y - from.y), aside = 0.018;
    const double ux = (to.x - from.x) / length, uy = (to.y - from.y) / length;
    fprintf(script,
            "set arrow from %g,%g to %g,%g head filled size first 0.055,18 fixed lt 7 lw %g\n",
            from.x + (from.radius + 0.01) * ux + aside * uy,
            from.y + (from.radius + 0.01) * uy - aside * ux,
            to.x - (to.radius + 0.02) * ux + aside * uy,
            to.y - (to.radius + 0.02) * uy - aside * ux, width);
}

void chart_draw_graph(const figure *plot, const trial_series *series) {
    FILE *script = plot->script;
    const size_t *frames = sskin_patterns_frames(series->patterns);
    size_t count = sskin_patterns_count(series->patterns);
    if (count == 0)
        cli_fail("%s: no frame has all its flags, so there is no pattern to draw",
                 plot->trials->name);
    if (count > MAX_NODES) {
        cli_note("the graph shows the commonest %d of %zu patterns", MAX_NODES, count);
        count = MAX_NODES;
    }
    node nodes[MAX_NODES];
    fputs("$nodes << END\n", script);
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * M_PI * ((double)i + 0.5) / (double)count;
        nodes[i] = (node){sin(angle), cos(angle),
                          fmax(0.13 * sqrt((double)frames[i] / (double)frames[0]), 0.012)};
        TABLE_ROW(script, nodes[i].x, nodes[i].y, nodes[i].radius);
    }
    fputs("END\n", script);
    for (size_t i = 0; i < count; i++) {
        char *name = pattern_name(series, i);
        const double out = 1.07 + nodes[i].radius;
        fputs("set label ", script);
        plot_text(script, name);
        fprintf(script, " at %g,%g %s\n", out * nodes[i].x, out * nodes[i].y,
                fabs(nodes[i].x) < 0.01 ? "center"
                : nodes[i].x > 0        ? "left"
                                        : "right");
        free(name);
    }
    const size_t *edges = sskin_patterns_edges(series->patterns);
    const size_t *end = edges + 3 * sskin_patterns_edge_count(series->patterns);
    size_t most = 1;
    for (const size_t *edge = edges; edge < end; edge += 3)
        most = edge[2] > most ? edge[2] : most;
    for (const size_t *edge = edges; edge < end; edge += 3)
        if (edge[0] < count && edge[1] < count)
            draw_edge(script, nodes[edge[0]], nodes[edge[1]],
                      fmax(2 * (double)edge[2] / (double)most, 0.3));
    fprintf(
        script,
        "unset border\nunset tics\nset size ratio -1\nset xrange [-2:2]\nset yrange [-1.3:1.3]\n"
        "set title 'Inactive robots. Area: time; width: switches, up to %zu'\n"
        "plot $nodes with circles lt 1 fs solid noborder notitle",
        most);
}
