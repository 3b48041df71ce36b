/* The graphs of a trial's patterns and behaviours, as Graphviz DOT. */
#include <sskin/behaviours.h>

#include "core/error.h"
#include "core/number.h"
#include "table/result.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *title;
    const double *labels;     /* of each frame: from 0 to count - 1, or -1 for none */
    const char *const *texts; /* the name of each frame's label, or NULL */
    size_t frames, count;
} labelling;

typedef struct {
    int from, to;
} transition;

typedef struct {
    size_t frames;
    const char *text; /* or NULL, for its number */
} node;

static int compare_transitions(const void *first, const void *second) {
    const transition *a = first, *b = second;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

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

/* Each with its share of the frames. */
static void write_nodes(FILE *stream, const labelling *by, node *nodes) {
    for (size_t k = 0; k < by->frames; k++) {
        if (by->labels[k] < 0)
            continue;

        node *own = &nodes[(size_t)by->labels[k]];
        own->frames++;
        own->text = by->texts != NULL ? by->texts[k] : NULL;
    }

    for (size_t i = 0; i < by->count; i++) {
        fprintf(stream, "    %s%zu [label=\"", by->name, i);
        if (nodes[i].text != NULL)
            write_text(stream, nodes[i].text);
        else
            fprintf(stream, "%zu", i);
        fprintf(stream, "\\n%.1f%%\"];\n", 100 * (double)nodes[i].frames / (double)by->frames);
    }
}

/* Counted by sorting, since many robots have too many patterns for a square table. */
static void write_edges(FILE *stream, const labelling *by, transition *seen) {
    size_t count = 0;
    for (size_t k = 1; k < by->frames; k++) {
        const transition step = {(int)by->labels[k - 1], (int)by->labels[k]};
        if (step.from >= 0 && step.to >= 0 && step.from != step.to)
            seen[count++] = step;
    }
    qsort(seen, count, sizeof *seen, compare_transitions);

    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && compare_transitions(&seen[first], &seen[end]) == 0)
            continue;
        fprintf(stream, "    %s%d -> %s%d [label=\" %zu\"];\n", by->name, seen[first].from,
                by->name, seen[first].to, end - first);
        first = end;
    }
}

static sskin_status write_subgraph(FILE *stream, const labelling *by) {
    node *nodes = calloc(by->count + 1, sizeof *nodes);
    transition *seen = calloc(by->frames + 1, sizeof *seen);
    const bool has_room = nodes != NULL && seen != NULL;

    if (has_room) {
        fprintf(stream, "  subgraph cluster_%s {\n    label=\"%s\";\n", by->name, by->title);
        write_nodes(stream, by, nodes);
        write_edges(stream, by, seen);
        fputs("  }\n", stream);
    }

    free(nodes);
    free(seen);
    return has_room ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static sskin_status find_labelling(const sskin_columns *frames, const sskin_columns *summary,
                                   size_t row, labelling *by) {
    const char *const *names = sskin_columns_texts(summary, "labelling");
    const char *const *titles = sskin_columns_texts(summary, "title");
    const double *counts = sskin_columns_numbers(summary, "count");
    const double *labels = names != NULL ? sskin_columns_numbers(frames, names[row]) : NULL;
    if (labels == NULL || titles == NULL || counts == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "frames and summary must come from sskin_trial_segment");

    *by = (labelling){names[row], titles[row], labels, .frames = sskin_columns_rows(frames),
                      .count = (size_t)counts[row]};
    if (strcmp(by->name, "pattern") == 0)
        by->texts = sskin_columns_texts(frames, "inactive");

    for (size_t k = 0; k < by->frames; k++)
        if (labels[k] >= counts[row])
            return SSKIN_FAIL(SSKIN_INVALID, "frames and summary are of different segmentations");
    return SSKIN_OK;
}

static sskin_status write_graph(FILE *stream, const sskin_columns *frames,
                                const sskin_columns *summary) {
    fputs(
        "digraph behaviours {\n"
        "  graph [fontname=Helvetica, color=gray];\n"
        "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=\"#E3F0F8\"];\n"
        "  edge [fontname=Helvetica, fontsize=11, color=\"#555555\"];\n",
        stream);

    for (size_t row = 0; row < sskin_columns_rows(summary); row++) {
        labelling by = {0};
        SSKIN_TRY(find_labelling(frames, summary, row, &by));
        SSKIN_TRY(write_subgraph(stream, &by));
    }

    fputs("}\n", stream);
    return fflush(stream) == 0 && !ferror(stream) ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

sskin_status sskin_behaviours_graph(const sskin_columns *frames, const sskin_columns *summary,
                                    sskin_columns **graph) {
    SSKIN_REQUIRE(frames);
    SSKIN_REQUIRE(summary);
    SSKIN_REQUIRE(graph);

    char *dot = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&dot, &size);
    if (stream == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const locale_t host = sskin_locale_enter();
    sskin_status status = write_graph(stream, frames, summary);
    sskin_locale_leave(host);

    sskin_columns *made = NULL;
    if (status == SSKIN_OK)
        status = sskin_columns_new(1, &made);
    if (status == SSKIN_OK)
        status = sskin_columns_set_text(made, "dot", 0, dot);
    fclose(stream);
    free(dot);

    if (status == SSKIN_OK)
        *graph = made;
    else
        sskin_columns_free(made);
    return status;
}
