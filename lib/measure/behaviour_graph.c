/* Graphs of the transitions between labels, as Graphviz DOT. */
#include <sskin/behaviours.h>

#include "core/number.h"
#include "numeric/tally.h"
#include "table/columns.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const char *title;        /* of its subgraph; without one, nodes do not show their shares */
    const double *labels;     /* of each frame: from 0 to count - 1, or -1 for none */
    const char *const *texts; /* the name of each frame's label, or NULL */
    const char *const *names; /* the name of each label, or NULL */
    size_t frames, count;
} labelling;

typedef struct {
    size_t frames;
    const char *text; /* or NULL, for its number */
} node;

/* Inside quotes, Graphviz still acts on backslashes and HTML entities. */
static void write_text(FILE *stream, const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '&')
            fputs("&amp;", stream);
        else if (*text == '"' || *text == '\\')
            fprintf(stream, "\\%c", *text);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

static void write_node(FILE *stream, const labelling *by, size_t label, node own) {
    const char *text = by->names != NULL ? by->names[label] : own.text;

    fprintf(stream, "    %s%zu [label=\"", by->name, label);
    if (text != NULL)
        write_text(stream, text);
    else
        fprintf(stream, "%zu", label);
    if (by->title != NULL)
        fprintf(stream, "\\n%.1f%%", 100 * (double)own.frames / (double)by->frames);
    fputs("\"];\n", stream);
}

static sskin_status write_labelling(FILE *stream, const labelling *by) {
    SSKIN_TEMPORARY(node, nodes, by->count);
    SSKIN_TEMPORARY(sskin_tally_row, rows, by->frames);
    sskin_tally edges = {rows};

    for (size_t k = 0; k < by->frames; k++) {
        const double label = by->labels[k], before = k > 0 ? by->labels[k - 1] : -1;
        if (label == -1)
            continue;
        if (!(label >= 0 && label < (double)by->count && label == floor(label)))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "label %zu is %s; allowed: -1, or a whole number below %zu", k,
                              sskin_number(label).text, by->count);

        nodes[(size_t)label].frames++;
        nodes[(size_t)label].text = by->texts != NULL ? by->texts[k] : NULL;
        if (before >= 0 && before != label)
            sskin_tally_add(&edges, (size_t)before, (size_t)label, 1);
    }
    SSKIN_TRY(sskin_tally_finish(&edges));

    if (by->title != NULL)
        fprintf(stream, "  subgraph cluster_%s {\n    label=\"%s\";\n", by->name, by->title);
    for (size_t i = 0; i < by->count; i++)
        write_node(stream, by, i, nodes[i]);
    for (size_t i = 0; i < edges.count; i++)
        fprintf(stream, "    %s%zu -> %s%zu [label=\" %zu\"];\n", by->name,
                edges.rows[i][TALLY_FIRST], by->name, edges.rows[i][TALLY_SECOND],
                edges.rows[i][TALLY_COUNT]);
    fputs(by->title != NULL ? "  }\n" : "", stream);
    return SSKIN_OK;
}

static sskin_status write_graph(FILE *stream, const labelling *all, size_t count) {
    fputs(
        "digraph behaviours {\n"
        "  graph [fontname=Helvetica, color=gray];\n"
        "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=\"#E3F0F8\"];\n"
        "  edge [fontname=Helvetica, fontsize=11, color=\"#555555\"];\n",
        stream);

    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(write_labelling(stream, &all[i]));
    fputs("}\n", stream);
    return fflush(stream) == 0 && !ferror(stream) ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static sskin_status draw(const labelling *all, size_t count, sskin_columns **graph) {
    SSKIN_REQUIRE(graph);
    char *dot = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&dot, &size);
    if (stream == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const locale_t host = sskin_locale_enter();
    const sskin_status status = write_graph(stream, all, count);
    sskin_locale_leave(host);

    sskin_columns *table = sskin_columns_start(NULL);
    sskin_columns_put_text(table, "dot", status == SSKIN_OK ? dot : "");
    sskin_columns_end_row(table);
    fclose(stream);
    free(dot);
    return sskin_columns_finish(table, status, graph);
}

sskin_status sskin_labels_graph(const double *labels, size_t samples, const char *const *names,
                                size_t behaviours, sskin_columns **graph) {
    enum { MOST_LABELS = 1 << 20, MOST_SAMPLES = 1 << 30 };

    SSKIN_REQUIRE(labels);
    if (behaviours > MOST_LABELS || samples > MOST_SAMPLES)
        return SSKIN_FAIL(SSKIN_LIMIT,
                          "there are %zu behaviours and %zu samples; the limits are %d and %d",
                          behaviours, samples, MOST_LABELS, MOST_SAMPLES);
    return draw(&(labelling){"", NULL, labels, NULL, names, samples, behaviours}, 1, graph);
}

sskin_status sskin_behaviours_graph(const sskin_columns *frames, const sskin_columns *summary,
                                    sskin_columns **graph) {
    enum { MOST_LABELLINGS = 3 };

    SSKIN_REQUIRE(frames);
    SSKIN_REQUIRE(summary);
    const char *const *names = sskin_columns_texts(summary, "labelling");
    const char *const *titles = sskin_columns_texts(summary, "title");
    const double *counts = sskin_columns_numbers(summary, "count");

    const size_t rows = sskin_columns_rows(summary);
    labelling all[MOST_LABELLINGS];
    for (size_t row = 0; row < rows; row++) {
        const double *labels = names != NULL ? sskin_columns_numbers(frames, names[row]) : NULL;
        if (labels == NULL || titles == NULL || counts == NULL || row == MOST_LABELLINGS)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "frames and summary must come from sskin_trial_segment");

        all[row] = (labelling){names[row], titles[row], labels,
                               .frames = sskin_columns_rows(frames), .count = (size_t)counts[row]};
        if (strcmp(names[row], "pattern") == 0)
            all[row].texts = sskin_columns_texts(frames, "inactive");
    }
    return draw(all, rows, graph);
}
