/* Sweeps of the arena, and the ring to order. */
#include "common/arena_input.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/design.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 10000, EXAMPLE_TRIALS = 8 };

/* A sweep's tables, and from FIRST_OF_SEARCH on those of --optimize. */
enum { FIRST_OF_SEARCH = 5 };
static const char *const table_names[] = {"points", "trials", "rings",    "model", "agreement",
                                          "result", "check",  "progress", NULL};
static const char *const directions[] = {"either", "toward", "away", "most", "least", NULL};

static sskin_designer *designer;
static const char *arena_path, *gait_list, *measure, *header_path, *save_path, *table_name;
static double drift = NAN;
static uint64_t seed, threads;
static int table = -1, direction = -1;
static bool fastest, optimize;
static volatile sig_atomic_t interrupted;

/* The names that --sweep and --ring-mass gave. */
static const char *swept[CLI_MAX_SETTINGS];
static size_t swept_count;

static const char *read_value(const sskin_parameter *row, const char *text, double *value) {
    if (strcmp(row->name, "ring_mass") == 0)
        return cli_read_mass(text, value);
    return sskin_parameter_parse(row, text, value) == SSKIN_OK ? NULL : sskin_last_error();
}

static const char *sweep(const char *name, const char *list) {
    const sskin_parameter *row = NULL;
    for (size_t i = 0; (row = sskin_arena_parameter(i)) != NULL; i++)
        if (strcmp(row->name, name) == 0)
            break;

    /* With no such row, the library's refusal lists the names. */
    static double values[MOST_VALUES];
    char **items = cli_split(list);
    const char *problem = NULL;
    size_t count = 0;
    for (; row != NULL && items[count] != NULL && problem == NULL; count++)
        problem = count < MOST_VALUES ? read_value(row, items[count], &values[count])
                                      : "that is too many values";
    free((void *)items);

    if (problem == NULL && sskin_designer_sweep(designer, name, values, count) != SSKIN_OK)
        problem = sskin_last_error();
    if (problem == NULL && row != NULL)
        swept[swept_count++] = row->name;
    return problem;
}

static const char *read_masses(const char *list) {
    return sweep("ring_mass", list);
}

static const char *read_gaits(const char *list) {
    if (gait_list != NULL)
        return "give all the gaits at once";
    gait_list = list;
    return NULL;
}

static const char *read_sweep(const char *text) {
    const char *equals = strchr(text, '=');
    if (equals == NULL)
        return "write NAME=VALUE,VALUE,...";

    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return strcmp(name, "gait") == 0 ? read_gaits(equals + 1) : sweep(name, equals + 1);
}

static const cli_program program = {
    .name = "sskin-design",
    .summary = "Sweep the arena's settings, and find a ring or a gait that drifts as wanted.",
    .description =
        "Simulates every combination of the swept values, and writes a row for each,\n"
        "which sskin-fit reads. Drift is the true one, by the midpoint rule, in m/s\n"
        "toward the inactive robot. --drift and --fastest search among the ring masses,\n"
        "and add trials where they matter. With nothing to sweep or find, and the\n"
        "default arena, it shows five rings with 8 trials each.\n"
        "\n"
        "--optimize searches for the gait that drifts fastest, and checks it against the\n"
        "arena's own. --ring-mass and --sweep then give ranges to search too, as\n"
        "LOW,HIGH. It takes minutes; Ctrl-C writes the best so far, unchecked.",
    .options =
        (const cli_option[]){
            {"arena", "FILE", "the arena, as sskin-calibrate saves it", .text = &arena_path},
            {"ring-mass", "LIST", "ring masses to sweep: 0.03,0.068 or 30g,68g",
             .each = read_masses},
            {"gait", "LIST", "gaits to sweep, by name or file", .each = read_gaits},
            {"sweep", "NAME=LIST", "values of any other parameter; may be repeated",
             .each = read_sweep},
            {"drift", "M/S", "find the rings with this drift", .number = &drift, .min = -1e3,
             .max = 1e3},
            {"fastest", NULL, "find the fastest ring", .flag = &fastest},
            {"direction", "NAME", "the same, in this direction from the inactive robot",
             .choice = &direction, .choices = directions},
            {"optimize", NULL, "search for a better gait", .flag = &optimize},
            {"measure", "NAME", "what to optimize in place of the drift, such as v_light",
             .text = &measure},
            {"header", "FILE", "save that gait as the firmware's header", .text = &header_path,
             .writes = CLI_TEXT},
            {"save", "FILE", "save the arena with that gait", .text = &save_path,
             .writes = CLI_TEXT},
            {"table", "NAME", "what to write; by default points, or result", .choice = &table,
             .choices = table_names},
            {"seed", "N", "seed of the random numbers", .integer = &seed},
            {"threads", "N", "threads to use; 0 for every processor", .integer = &threads,
             .max = 1024},
            {0}},
    .tables = {sskin_designer_parameter, sskin_arena_parameter},
    .as_options = sskin_designer_parameter};

static void sweep_gaits(void) {
    char **names = cli_split(gait_list);
    size_t count = 0;
    while (names[count] != NULL)
        count++;

    sskin_gait **gaits = (sskin_gait **)cli_allocate(count, sizeof(sskin_gait *));
    for (size_t i = 0; i < count; i++)
        gaits[i] = arena_input_gait(names[i]);
    cli_check_usage(sskin_designer_sweep_gaits(designer, (const sskin_gait *const *)gaits,
                                               (const char *const *)names, count));

    for (size_t i = 0; i < count; i++)
        sskin_gait_free(gaits[i]);
    free((void *)gaits);
    free((void *)names);
}

static sskin_goal chosen_goal(void) {
    static const sskin_goal by_direction[] = {SSKIN_GOAL_FASTEST, SSKIN_GOAL_FASTEST_TOWARD,
                                              SSKIN_GOAL_FASTEST_AWAY, SSKIN_GOAL_FASTEST_TOWARD,
                                              SSKIN_GOAL_FASTEST_AWAY};
    if (!isnan(drift) && (fastest || direction >= 0))
        cli_fail_usage("ask for a drift or for the fastest ring, not both");

    if (direction >= 0)
        return by_direction[direction];
    if (fastest)
        return SSKIN_GOAL_FASTEST;
    return isnan(drift) ? SSKIN_GOAL_NONE : SSKIN_GOAL_DRIFT;
}

static void configure(const cli_request *request) {
    for (size_t i = 0; i < swept_count; i++)
        if (cli_is_set(request, swept[i]))
            cli_fail_usage("%s is both set and swept", swept[i]);
    if (gait_list != NULL)
        sweep_gaits();

    if (table < 0)
        table = optimize ? FIRST_OF_SEARCH : 0;
    table_name = table_names[table];
    if (!optimize && (measure || header_path || save_path))
        cli_fail_usage("--measure, --header and --save need --optimize");
    if (optimize != (table >= FIRST_OF_SEARCH))
        cli_fail_usage("the table %s comes only %s --optimize", table_name,
                       optimize ? "without" : "with");

    const sskin_goal goal = chosen_goal();
    cli_check_usage(sskin_designer_seek(designer, goal, drift));
    if (!optimize && goal != SSKIN_GOAL_NONE && cli_is_set(request, "ring_mass"))
        cli_fail_usage("ring_mass is set, but a search varies it; give its range with --ring-mass");

    const bool own = optimize || swept_count > 0 || gait_list != NULL || arena_path != NULL ||
                     cli_first_set(request, sskin_arena_parameter) != NULL;
    if (!own && goal == SSKIN_GOAL_NONE) {
        read_masses("16g,30g,68g,120g,207g");
        cli_check(sskin_designer_set(designer, "trials", EXAMPLE_TRIALS));
    }
    CLI_APPLY(request, sskin_designer_parameter, sskin_designer_set, designer);
}

static void note_texts(const sskin_columns *findings) {
    const char *const *series = sskin_columns_texts(findings, "series");
    const char *const *text = sskin_columns_texts(findings, "text");

    for (size_t row = 0; row < sskin_columns_rows(findings); row++)
        if (text[row][0] != '\0')
            cli_note("%s%s%s", series[row], series[row][0] != '\0' ? ": " : "", text[row]);
}

static sskin_design *run_sweep(const sskin_arena *arena) {
    sskin_design *design = NULL;
    cli_check(sskin_design_new(designer, arena, seed, (unsigned)threads, &design));

    cli_warnings(sskin_design_table(design, "points"));
    note_texts(sskin_design_table(design, "points"));
    note_texts(sskin_design_table(design, "agreement"));
    note_texts(sskin_design_table(design, "rings"));
    return design;
}

static void note_interrupt(int number) {
    interrupted = number;
}

static int report_progress(void *user, double done) {
    (void)user;
    cli_progress(done);
    return interrupted;
}

static sskin_design *run_search(const sskin_arena *arena) {
    void (*usual)(int) = signal(SIGINT, note_interrupt);
    sskin_set_progress(report_progress, NULL);

    sskin_design *design = NULL;
    const sskin_status status = sskin_optimize(designer, arena, measure ? measure : "v_par", seed,
                                               (unsigned)threads, &design);
    sskin_set_progress(NULL, NULL);
    signal(SIGINT, usual);
    if (design == NULL)
        cli_check(status);

    const sskin_columns *result = sskin_design_table(design, "result");
    cli_warnings(result);
    cli_note("%s", *sskin_columns_texts(result, "text"));

    const sskin_arena *best = sskin_design_arena(design, "result");
    if (header_path != NULL)
        cli_check(sskin_gait_save_stream(sskin_arena_gait(best, 0), SSKIN_GAIT_HEADER,
                                         cli_create(header_path)));
    if (save_path != NULL)
        cli_check(sskin_arena_save_stream(best, cli_create(save_path)));
    return design;
}

static void plot_sweep(const sskin_design *design) {
    const sskin_columns *agreement = sskin_design_table(design, "agreement");
    const size_t series = sskin_columns_rows(agreement);
    const bool masses = sskin_columns_rows(sskin_design_table(design, "points")) > series;
    size_t differing = 0;
    for (size_t i = 0; i < series; i++)
        differing += sskin_columns_numbers(agreement, "agrees")[i] == 0;

    plot_panels(masses ? "masses" : "series");
    plot_table("points", sskin_design_table(design, "points"));
    plot_table("model", sskin_design_table(design, "model"));
    plot_table("rings", sskin_design_table(design, "rings"));
    if (series == 1)
        plot_text("verdict", "T%s", *sskin_columns_texts(agreement, "text") + 1);
    plot_text("verdict",
              differing > 0 ? "The kinetic model disagrees with the arena in %zu of %zu" : " ",
              differing, series);
}

static void plot_optimum(const sskin_design *design) {
    const sskin_columns *check = sskin_design_table(design, "check");
    const sskin_columns *result = sskin_design_table(design, "result");
    const sskin_columns *progress = sskin_design_table(design, "progress");
    const char *unit = sskin_columns_unit(result, "mean");

    plot_panels("progress");
    plot_text("goal", *unit != '\0' ? "%s (%s)" : "%s", *sskin_columns_texts(result, "measure"),
              strcmp(unit, "m/s") == 0 ? "mm/s" : unit);
    plot_table("progress", progress);
    const size_t rows = sskin_columns_rows(progress);
    for (size_t i = 0; i < sskin_columns_rows(check) && rows > 0; i++)
        PLOT_ROW(i == 0 ? "start" : "winner", sskin_columns_numbers(progress, "spent")[rows - 1],
                 sskin_columns_numbers(check, "mean")[i],
                 sskin_columns_numbers(check, "mean_error")[i]);

    for (size_t i = 0; i < 2; i++) {
        const sskin_arena *arena = sskin_design_arena(design, i == 0 ? "start" : "winner");
        sskin_columns *timing = NULL;
        cli_check(sskin_gait_timing(sskin_arena_gait(arena, 0), SSKIN_SERVO_SPEED, &timing));
        plot_panels("angles");
        plot_text("title", i == 0 ? "Start" : "Winner");
        plot_table("timing", timing);
        sskin_columns_free(timing);
    }
}

int main(int argc, char **argv) {
    cli_check(sskin_designer_new(&designer));
    const cli_request *request = cli_start(&program, argc, argv);
    configure(request);
    sskin_arena *arena = arena_input_read(request, arena_path);
    if (header_path != NULL && sskin_arena_gait(arena, 1) != NULL)
        cli_fail_usage("the robots have several gaits, and a header holds one; use --save");

    sskin_design *design = optimize ? run_search(arena) : run_sweep(arena);
    table_write(cli_output(), sskin_design_table(design, table_name));
    (optimize ? plot_optimum : plot_sweep)(design);
    plot_save(request->plot);

    sskin_design_free(design);
    sskin_arena_free(arena);
    sskin_designer_free(designer);
    const int status = cli_finish();
    return interrupted ? 128 + interrupted : status;
}
