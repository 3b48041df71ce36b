/* Fig. 8A to C: the behaviours of a collective, with and without the inactivity signal. */
#include "common/table.h"
#include "common/take_input.h"
#include "segment/study.h"

#include <sskin/segment.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The real trial's setting, 400 of 14,400 windows, as a share. */
enum { WINDOWS_PER_SMALLEST_CLUSTER = 36, SMALLEST_CLUSTER = 5 };

static const char *take_path, *ring_name, *graph_path, *model_path;

static const char *read_operand(const char *text) {
    const bool first = take_path == NULL;
    take_path = text;
    return first ? NULL : "only one FILE is allowed";
}

static const cli_program program = {
    .name = "sskin-segment",
    .operands = "[FILE]",
    .summary = "Find the behaviours of a collective, and the graph of their transitions.",
    .description =
        "Segments the paper's observables of the robots in FILE, or of a simulated toy,\n"
        "with and without the inactivity signal. For each frame it writes the inactive\n"
        "robots, the number of that pattern, and the two behaviours; -1 is none. The plot\n"
        "colours each frame by its pattern.\n\n"
        "The defaults here are not the library's, which are listed below: window is 2,\n"
        "stride is 1, and min_cluster_size is 1/36 of the windows.\n\n" TAKE_INPUT_HELP,
    .options =
        (const cli_option[]){
            {"graph", "FILE", "write the graphs of patterns and behaviours as Graphviz DOT",
             .text = &graph_path},
            {"save", "FILE", "save the model; with the inactivity signal, if there is one",
             .text = &model_path},
            {"ring", "BODY", "the body that is not a robot; by default 'ring', if there is one",
             .text = &ring_name},
            TAKE_INPUT_OPTIONS,
            {0}},
    .operand = read_operand,
    .tables = {sskin_segmenter_parameter, TAKE_INPUT_TABLE},
};

static size_t setting(const sskin_segmenter *segmenter, const char *name) {
    double value;
    cli_check(sskin_segmenter_get(segmenter, name, &value));
    return (size_t)value;
}

static void set_default(sskin_segmenter *segmenter, const cli_request *request, const char *name,
                        size_t value) {
    if (!cli_is_set(request, name))
        cli_check(sskin_segmenter_set(segmenter, name, (double)value));
}

static sskin_segmenter *make_segmenter(const cli_request *request, size_t frames) {
    sskin_segmenter *segmenter;
    cli_check(sskin_segmenter_new(&segmenter));
    CLI_APPLY(request, sskin_segmenter_parameter, sskin_segmenter_set, segmenter);
    set_default(segmenter, request, "window", 2);
    set_default(segmenter, request, "stride", 1);
    const size_t windows =
        sskin_window_count(frames, setting(segmenter, "window"), setting(segmenter, "stride"));
    const size_t size = windows / WINDOWS_PER_SMALLEST_CLUSTER;
    set_default(segmenter, request, "min_cluster_size",
                size > SMALLEST_CLUSTER ? size : SMALLEST_CLUSTER);
    const bool own_density = setting(segmenter, "min_samples") > 0;
    cli_note("window %zu, stride %zu, min_cluster_size %zu, min_samples %zu",
             setting(segmenter, "window"), setting(segmenter, "stride"),
             setting(segmenter, "min_cluster_size"),
             setting(segmenter, own_density ? "min_samples" : "min_cluster_size"));
    return segmenter;
}

/* Each frame's row in the series. Where frames are missing, a lost row is left between. */
static size_t *place_frames(const robot_tracks *robots) {
    uint64_t *frame = cli_allocate(robots->frames, sizeof *frame);
    size_t *row = cli_allocate(robots->frames, sizeof *row), count;
    cli_check(sskin_kept_rows(robots->time, robots->frames, 1, NULL, frame, &count));
    for (size_t k = 1; k < count; k++)
        row[k] = row[k - 1] + 1 + (frame[k] - frame[k - 1] > 1);
    free(frame);
    return row;
}

static double *observe(const robot_tracks *robots, const double *inactive, const size_t *row,
                       size_t width) {
    const size_t n = robots->count, rows = row[robots->frames - 1] + 1;
    double *psi = cli_allocate(rows, width * sizeof *psi);
    for (size_t r = 0; r < rows; r++)
        psi[r * width] = NAN;
    for (size_t k = 0; k < robots->frames; k++)
        cli_check(sskin_observe_paper(robots->xy + 2 * n * k, robots->heading + n * k,
                                      inactive ? inactive + n * k : NULL, 1, n,
                                      psi + row[k] * width));
    return psi;
}

/* Returns the model, or NULL if the windows form no clusters. */
static sskin_dynamics *segment(const sskin_segmenter *segmenter, const robot_tracks *robots,
                               const double *inactive, const size_t *row, labelling *result) {
    size_t width;
    cli_check(sskin_observe_paper_width(robots->count, inactive != NULL, &width));
    const size_t rows = row[robots->frames - 1] + 1;
    double *psi = observe(robots, inactive, row, width);
    int *labels = cli_allocate(rows, sizeof *labels);
    sskin_dynamics *dynamics = NULL;
    const sskin_status status =
        sskin_segmenter_run(segmenter, psi, rows, width, labels, NULL, NULL, &dynamics);
    if (status == SSKIN_NO_SOLUTION)
        cli_note("%s: %s", result->title, sskin_last_error());
    else
        cli_check(status);
    result->count = sskin_dynamics_behaviour_count(dynamics);
    for (size_t k = 0; dynamics != NULL && k < robots->frames; k++)
        result->labels[k] = labels[row[k]];
    free(psi);
    free(labels);
    return dynamics;
}

/* Over the frames that have both labels. */
static double agreement(const int *first, const int *second, size_t frames) {
    int *kept = cli_allocate(2 * frames, sizeof *kept);
    size_t count = 0;
    for (size_t k = 0; k < frames; k++)
        if (first[k] >= 0 && second[k] >= 0) {
            kept[count] = first[k];
            kept[frames + count++] = second[k];
        }
    double index = NAN;
    if (count >= 2)
        cli_check(sskin_adjusted_rand_index(kept, kept + frames, count, &index));
    free(kept);
    return index;
}

static void report(const labelling *all, const double *time, size_t frames) {
    const labelling *patterns = &all[PATTERNS];
    for (int i = 0; i < LABELLINGS; i++)
        if (all[i].count > 0 && i != PATTERNS && patterns->count > 0)
            cli_note("%s: %zu; adjusted Rand index against the patterns: %.3f", all[i].title,
                     all[i].count, agreement(all[i].labels, patterns->labels, frames));
        else if (all[i].count > 0)
            cli_note("%s: %zu", all[i].title, all[i].count);
    FILE *out = cli_output();
    fputs("time,inactive,pattern,with_signal,without_signal\n", out);
    for (size_t k = 0; k < frames; k++) {
        const int pattern = patterns->labels[k];
        table_number(out, time[k], ',');
        table_text(out, patterns->count > 0 && pattern >= 0 ? patterns->names[pattern] : "", ',');
        TABLE_ROW(out, pattern, all[WITH_SIGNAL].labels[k], all[WITHOUT_SIGNAL].labels[k]);
    }
}

/* Fills `all`, and returns the model to save. */
static sskin_dynamics *study(const cli_request *request, const robot_tracks *robots,
                             labelling *all) {
    size_t *row = place_frames(robots);
    sskin_segmenter *segmenter = make_segmenter(request, robots->frames);
    for (int i = 0; i < LABELLINGS; i++) {
        all[i].labels = cli_allocate(robots->frames, sizeof(int));
        memset(all[i].labels, -1, robots->frames * sizeof(int));
    }
    sskin_dynamics *model = segment(segmenter, robots, NULL, row, &all[WITHOUT_SIGNAL]);
    if (robots->inactive != NULL) {
        label_patterns(robots, &all[PATTERNS]);
        sskin_dynamics_free(model);
        model = segment(segmenter, robots, robots->inactive, row, &all[WITH_SIGNAL]);
    }
    if (model == NULL && (model_path != NULL || all[WITHOUT_SIGNAL].count == 0))
        cli_fail("found no behaviours%s", model_path != NULL ? " for the model to be saved" : "");
    sskin_segmenter_free(segmenter);
    free(row);
    return model;
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    if (take_path == NULL)
        take_input_refuse_unused(request);
    sskin_take *take = take_path ? take_input_read(request, take_path) : simulate_take();
    FILE *graph = graph_path ? cli_create(graph_path) : NULL;
    FILE *model_file = model_path ? cli_create(model_path) : NULL;
    const char *name = take_path ? take_path : "the simulated take";
    size_t ring;
    if (ring_name != NULL)
        ring = take_input_body(take, name, ring_name);
    else if (sskin_take_find(take, "ring", &ring) != SSKIN_OK)
        ring = SIZE_MAX;
    robot_tracks robots = gather_robots(take, name, ring);

    labelling all[LABELLINGS] = {{"pattern", "Patterns of inactive robots"},
                                 {"with_signal", "Behaviours with the inactivity signal"},
                                 {"without_signal", "Behaviours without the inactivity signal"}};
    sskin_dynamics *model = study(request, &robots, all);
    if (graph != NULL)
        write_graphs(graph, all, robots.frames);
    if (model_file != NULL)
        cli_check(sskin_dynamics_save_stream(model, model_file));
    if (request->plot != NULL)
        plot_labels(request->plot, all, robots.time, robots.frames);
    report(all, robots.time, robots.frames);

    for (size_t p = 0; p < all[PATTERNS].count; p++)
        free(all[PATTERNS].names[p]);
    free(all[PATTERNS].names);
    for (int i = 0; i < LABELLINGS; i++)
        free(all[i].labels);
    sskin_dynamics_free(model);
    free_robots(&robots);
    sskin_take_free(take);
    return cli_finish();
}
