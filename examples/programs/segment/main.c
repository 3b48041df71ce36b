/* Fig. 8A to C: the behaviours of a collective, with and without the inactivity signal. */
#include "common/arena_input.h"
#include "common/plot.h"
#include "common/table.h"
#include "common/take_input.h"

#include <sskin/behaviours.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *take_path, *arena_path, *ring, *graph_path, *model_path;
static cli_list ignored;

static const cli_program program = {
    .name = "sskin-segment",
    .operands = "[FILE]",
    .summary = "Find the behaviours of a collective, and the graph of their transitions.",
    .description =
        "Segments the paper's observables of the robots in FILE, a pipe or a simulated\n"
        "arena, with and without the inactivity signal. For each frame it writes the\n"
        "inactive robots, the number of that pattern, and the two behaviours; -1 is none.\n\n"
        "These defaults are not the library's, which are listed below: window is 2,\n"
        "stride is 1, min_cluster_size is 0, and max_windows is 15000.\n\n" TAKE_INPUT_HELP,
    .options =
        (const cli_option[]){
            {"graph", "FILE", "write the graphs of patterns and behaviours as Graphviz DOT",
             .text = &graph_path, .writes = CLI_TEXT},
            {"save", "FILE", "save the model; with the inactivity signal, if there is one",
             .text = &model_path, .writes = CLI_TEXT},
            {"ring", "BODY", "the body that is not a robot; by default 'ring', if there is one",
             .text = &ring},
            {"ignore", "BODY", "leave this body out; may be repeated", .list = &ignored},
            {"arena", "FILE", "with no recording: the arena to simulate", .text = &arena_path},
            TAKE_INPUT_OPTIONS,
            {0}},
    .only_operand = &take_path,
    .second_operand = "only one FILE is allowed",
    .tables = {sskin_segmenter_parameter, take_input_checks, TAKE_INPUT_TABLE},
};

/* A minute in spells of 4 s. Each spell has a bit for each robot that is held still. */
static sskin_take *simulate(const cli_request *request) {
    static const unsigned spells[] = {0, 1, 0, 4, 6, 4, 0, 1, 16, 0, 4, 6, 0, 16, 1};
    take_input_refuse_unused(request);
    sskin_arena *arena = arena_input_read(request, arena_path);
    sskin_simulation *simulation = NULL;
    const size_t robots = (size_t)arena_value(arena, "robots");
    cli_check(sskin_simulation_new(arena, 0, 0, &simulation));

    double *held = cli_allocate(robots, sizeof *held);
    for (size_t k = 0; k < sizeof spells / sizeof *spells; k++) {
        for (size_t i = 0; i < robots; i++)
            held[i] = spells[k] >> i % 5 & 1;
        cli_check(sskin_simulation_set_inactive(simulation, held, robots));
        cli_check(sskin_simulation_advance(simulation, 4));
    }

    sskin_take *take = NULL;
    cli_check(sskin_simulation_take(simulation, &take));
    free(held);
    sskin_simulation_free(simulation);
    sskin_arena_free(arena);
    return take;
}

static sskin_trial *read_trial(const cli_request *request) {
    if (take_path != NULL && arena_path != NULL)
        cli_fail_usage("give a FILE or --arena, not both");
    if (take_path == NULL && arena_path == NULL)
        take_path = cli_piped_input("simulated example");
    sskin_take *take = take_path ? take_input_read(request, take_path) : simulate(request);

    size_t body = 0;
    if (ring == NULL && sskin_take_find(take, "ring", &body) == SSKIN_OK)
        ring = "ring";

    sskin_analyzer *analyzer = NULL;
    cli_check(sskin_analyzer_new(&analyzer));
    cli_check(sskin_analyzer_set_ring(analyzer, ring));
    cli_check(sskin_analyzer_set_ignored(analyzer, ignored.items, ignored.count));
    cli_check(sskin_analyzer_set(analyzer, "checks", take_path != NULL));
    cli_check(sskin_analyzer_set(analyzer, "keep_jumps", take_path == NULL));
    CLI_APPLY(request, take_input_checks, sskin_analyzer_set, analyzer);

    sskin_trial *trial = NULL;
    if (sskin_trial_new(analyzer, take, &trial) != SSKIN_OK)
        cli_fail("%s: %s", take_path ? take_path : "the arena", sskin_last_error());
    sskin_analyzer_free(analyzer);
    sskin_take_free(take);
    return trial;
}

static void report(const sskin_columns *frames, const sskin_columns *summary) {
    for (size_t i = 0; sskin_columns_warning(frames, i) != NULL; i++)
        cli_note("%s", sskin_columns_warning(frames, i));

    const size_t rows = sskin_columns_rows(summary);
    cli_note("min_cluster_size %g", sskin_columns_numbers(summary, "min_cluster_size")[rows - 1]);
    for (size_t i = 0; i < rows; i++) {
        const char *title = sskin_columns_texts(summary, "title")[i];
        const double count = sskin_columns_numbers(summary, "count")[i];
        const double index = sskin_columns_numbers(summary, "rand_index")[i];
        if (i == 0 || isnan(index))
            cli_note("%s: %g", title, count);
        else
            cli_note("%s: %g; adjusted Rand index against the patterns: %.3f", title, count, index);
    }

    table_write(cli_output(), frames);
}

static void write_graph(FILE *file, const sskin_columns *frames, const sskin_columns *summary) {
    sskin_columns *graph = NULL;
    cli_check(sskin_behaviours_graph(frames, summary, &graph));
    fputs(*sskin_columns_texts(graph, "dot"), file);
    sskin_columns_free(graph);
}

/* A panel of one labelling, with a bar for each run of frames with one label and one pattern. */
static void plot_labels(const sskin_columns *frames, const sskin_columns *summary, size_t index) {
    const char *name = sskin_columns_texts(summary, "labelling")[index];
    const char *const *inactive = sskin_columns_texts(frames, "inactive");
    const double *labels = sskin_columns_numbers(frames, name);
    const double *time = sskin_columns_numbers(frames, "time");
    const size_t rows = sskin_columns_rows(frames);
    const bool flags = strcmp(*sskin_columns_texts(summary, "labelling"), "pattern") == 0;

    plot_panels("labels");
    plot_text("title", "%s%s", sskin_columns_texts(summary, "title")[index],
              flags && index > 0 ? ", by pattern" : "");
    for (int label = 0; label < sskin_columns_numbers(summary, "count")[index]; label++) {
        char number[16];
        snprintf(number, sizeof number, "%d", label);
        for (size_t start = 0, k = 1; k <= rows; k++) {
            if (k < rows && labels[k] == labels[start] && strcmp(inactive[k], inactive[start]) == 0)
                continue;
            if (labels[start] == label) {
                plot_series("%s", "");
                const double place = plot_name(flags && index == 0 ? inactive[start] : number);
                plot_series("%s", inactive[start]);
                PLOT_ROW("bars", time[start], place, time[k - (k == rows)]);
            }
            start = k;
        }
    }
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    sskin_segmenter *segmenter = NULL;
    cli_check(sskin_segmenter_new_paper(&segmenter));
    CLI_APPLY(request, sskin_segmenter_parameter, sskin_segmenter_set, segmenter);

    sskin_trial *trial = read_trial(request);
    FILE *graph = graph_path ? cli_create(graph_path) : NULL;
    FILE *model = model_path ? cli_create(model_path) : NULL;

    sskin_columns *frames = NULL, *summary = NULL;
    sskin_dynamics *dynamics = NULL;
    cli_check(sskin_trial_segment(trial, segmenter, &frames, &summary, &dynamics));
    if (model != NULL && dynamics == NULL)
        cli_fail("found no behaviours with the inactivity signal, so there is no model to save");

    if (model != NULL)
        cli_check(sskin_dynamics_save_stream(dynamics, model));
    if (graph != NULL)
        write_graph(graph, frames, summary);
    for (size_t i = 0; i < sskin_columns_rows(summary) && request->plot != NULL; i++)
        plot_labels(frames, summary, i);
    plot_save(request->plot);
    report(frames, summary);

    sskin_dynamics_free(dynamics);
    sskin_columns_free(summary);
    sskin_columns_free(frames);
    sskin_trial_free(trial);
    sskin_segmenter_free(segmenter);
    return cli_finish();
}
