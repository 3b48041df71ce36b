/* From a lab's recordings and drifts to an arena that behaves like its robots. */
#include "common/arena_input.h"
#include "common/plot.h"
#include "common/sources.h"
#include "common/table.h"
#include "common/take_input.h"

#include <sskin/calibrate.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With no data, the program recovers these from two short takes of its own. */
static const double HIDDEN_MASS = 0.04, HIDDEN_SPEED = 8, HIDDEN_SECONDS = 10;

static const char *const table_names[] = {"parameters", "statistics", "fit", NULL};

static sskin_calibrator *calibrator;
static const char *arena_path, *drift_path, *save_path, *ring = "ring";
static uint64_t seed, threads;
static int table;
static bool no_ring, anything_free;
static cli_list ignored;

/* The arena's table without frame_rate, which here is that of the files. */
static const sskin_parameter *arena_parameter(size_t index) {
    for (size_t i = 0; i <= index && sskin_arena_parameter(i) != NULL; i++)
        if (strcmp(sskin_arena_parameter(i)->name, "frame_rate") == 0)
            return sskin_arena_parameter(index + 1);
    return sskin_arena_parameter(index);
}

static const char *read_one_free(char *item) {
    char *low = strchr(item, '='), *high = NULL, *end = NULL;
    double range[2] = {NAN, NAN};

    if (low != NULL) {
        *low++ = '\0';
        range[0] = strtod(low, &high);
        if (high > low && *high == ':')
            range[1] = strtod(high + 1, &end);
        if (end == NULL || end == high + 1 || *end != '\0')
            return "write a range as NAME=LOW:HIGH, in SI units";
    }

    anything_free = true;
    if (sskin_calibrator_vary(calibrator, item, low != NULL ? range : NULL) != SSKIN_OK)
        return sskin_last_error();
    return NULL;
}

static const char *read_free(const char *list) {
    char **items = cli_split(list);
    const char *problem = NULL;
    for (size_t i = 0; items[i] != NULL && problem == NULL; i++)
        problem = read_one_free(items[i]);

    free((void *)items);
    return problem;
}

static const cli_program program = {
    .name = "sskin-calibrate",
    .operands = "[FILE]...",
    .summary = "Fit the arena's parameters to recordings, to a table of drifts, or to both.",
    .description = "Writes each free parameter with its standard error and correlations. --arena\n"
                   "and --set give the first guess and all that is not free. Without --free it\n"
                   "fits all that a lab cannot weigh or measure. With no data it recovers the\n"
                   "ring mass and servo speed of a simulated arena.\n\n" TAKE_INPUT_HELP,
    .options =
        (const cli_option[]){
            {"free", "LIST",
             "parameters to fit, between commas: NAME, NAME=LOW:HIGH, or unmeasured",
             .each = read_free},
            {"drift", "FILE", "a table of drifts, as sskin-fit reads; or paper, for the paper's",
             .text = &drift_path},
            {"arena", "FILE", "the arena to start from", .text = &arena_path},
            {"save", "FILE", "where to save the calibrated arena", .text = &save_path,
             .writes = CLI_TEXT},
            {"table", "NAME", "what to write", .choice = &table, .choices = table_names},
            {"ring-mass", "KG", "the weighed ring of the files after it, if rings differ: 68g",
             .each = read_mass},
            {"inactive", "BODY",
             "an inactive robot in the files after it, in place of any flags; may be repeated",
             .each = read_inactive},
            {"drive", "FILE", "the commands that the robots followed in the next file",
             .each = read_drive},
            {"ring", "BODY", "the body that is the ring; all others are robots", .text = &ring},
            {"no-ring", NULL, "the files have no ring", .flag = &no_ring},
            {"ignore", "BODY", "leave this body out; may be repeated", .list = &ignored},
            TAKE_INPUT_OPTIONS,
            {"seed", "N", "seed of the random numbers", .integer = &seed},
            {"threads", "N", "threads to use; 0 for every processor", .integer = &threads,
             .max = 1024},
            {0}},
    .operand = add_file,
    .tables = {sskin_calibrator_parameter, arena_parameter, TAKE_INPUT_TABLE, take_input_checks},
    .as_options = sskin_calibrator_parameter};

static sskin_trial *read_trial(const cli_request *request, const sskin_arena *start, size_t index) {
    const source *file = &sources[index];
    cli_check(sskin_calibrator_name_data(calibrator, file->name));
    if (file->drive != NULL) {
        sskin_arena *driven = NULL;
        cli_protect(file->drive);
        cli_check(sskin_arena_new(&driven));
        cli_check(sskin_arena_read_drive(driven, file->drive));
        cli_check(sskin_calibrator_set_drive(calibrator, index, driven));
        sskin_arena_free(driven);
    }

    sskin_take *take = take_input_read(request, file->name);
    sskin_analyzer *analyzer = NULL;
    cli_check(sskin_analyzer_new(&analyzer));
    CLI_APPLY(request, take_input_checks, sskin_analyzer_set, analyzer);
    cli_check(sskin_analyzer_set(analyzer, "ring_mass", file->ring_mass));
    cli_check(sskin_analyzer_set_ring(analyzer, no_ring ? NULL : ring));
    cli_check(sskin_analyzer_set_inactive(analyzer, file->inactive, file->inactive_count));
    cli_check(sskin_analyzer_set_ignored(analyzer, ignored.items, ignored.count));

    sskin_trial *trial = NULL;
    if (sskin_arena_trial(start, analyzer, take, &trial) != SSKIN_OK)
        cli_fail("%s: %s", file->name, sskin_last_error());

    sskin_take_free(take);
    sskin_analyzer_free(analyzer);
    return trial;
}

static void simulate_trials(const sskin_arena *start, sskin_trial *trials[2]) {
    cli_note("no data: fitting two simulated takes with ring_mass %g and servo_speed %g",
             HIDDEN_MASS, HIDDEN_SPEED);
    cli_check(sskin_calibrator_name_data(calibrator, "simulated example"));
    if (!anything_free)
        read_free("ring_mass,servo_speed");

    sskin_arena *hidden = NULL;
    cli_check(sskin_arena_copy(start, &hidden));
    cli_check(sskin_arena_set(hidden, "ring_mass", HIDDEN_MASS));
    cli_check(sskin_arena_set(hidden, "servo_speed", HIDDEN_SPEED));

    sskin_take *takes[2];
    cli_check(sskin_arena_run(hidden, HIDDEN_SECONDS, seed, 0, 2, (unsigned)threads, takes));
    for (size_t i = 0; i < 2; i++) {
        cli_check(sskin_trial_new(NULL, takes[i], &trials[i]));
        sskin_take_free(takes[i]);
    }
    sskin_arena_free(hidden);
}

static sskin_drift_table *read_drift(void) {
    sskin_drift_table *drift = NULL;
    if (drift_path != NULL && strcmp(drift_path, "paper") == 0) {
        cli_check(sskin_drift_table_new_paper(&drift));
    } else if (drift_path != NULL) {
        cli_protect(drift_path);
        cli_check(sskin_drift_table_read(drift_path, &drift));
    }

    if (drift != NULL)
        cli_check(sskin_calibrator_name_data(calibrator, drift_path));
    return drift;
}

static void configure(const cli_request *request) {
    if (source_count == 0 && drift_path == NULL && cli_piped_input("simulated example") != NULL)
        add_file("-");
    settle_files(false);
    if (source_count == 0)
        take_input_refuse_unused(request);

    CLI_APPLY(request, sskin_calibrator_parameter, sskin_calibrator_set, calibrator);
}

static void report(FILE *out, const sskin_calibration *calibration) {
    const sskin_columns *fit = sskin_calibration_table(calibration, "fit");
    cli_note("chi2 = %.4g for %.0f degrees of freedom, p = %.2g, from %.0f runs; the worst "
             "statistic is off by a factor of %.3g",
             *sskin_columns_numbers(fit, "chi2"), *sskin_columns_numbers(fit, "degrees_of_freedom"),
             *sskin_columns_numbers(fit, "p_value"), *sskin_columns_numbers(fit, "runs"),
             *sskin_columns_numbers(fit, "worst_ratio"));
    cli_warnings(sskin_calibration_table(calibration, "parameters"));
    table_write(out, sskin_calibration_table(calibration, table_names[table]));
}

int main(int argc, char **argv) {
    cli_check(sskin_calibrator_new(&calibrator));
    reserve_sources((size_t)argc + 1);
    const cli_request *request = cli_start(&program, argc, argv);
    configure(request);

    sskin_arena *start = arena_input_read(request, arena_path);
    CLI_APPLY(request, arena_parameter, sskin_arena_set, start);
    cli_check_usage(sskin_arena_check(start));

    sskin_drift_table *drift = read_drift();
    const size_t count = source_count == 0 && drift == NULL ? 2 : source_count;
    sskin_trial **trials = (sskin_trial **)cli_allocate(count, sizeof(sskin_trial *));
    for (size_t i = 0; i < source_count; i++)
        trials[i] = read_trial(request, start, i);
    if (count > source_count)
        simulate_trials(start, trials);

    FILE *out = cli_output();
    FILE *saved = save_path != NULL ? cli_create(save_path) : NULL;
    sskin_calibration *calibration = NULL;
    cli_check(sskin_calibration_new(calibrator, start, (const sskin_trial *const *)trials, count,
                                    drift, seed, (unsigned)threads, &calibration));

    report(out, calibration);
    if (saved != NULL)
        cli_check(sskin_arena_save_stream(sskin_calibration_arena(calibration), saved));
    plot_panels("calibration");
    plot_table("statistics", sskin_calibration_table(calibration, "statistics"));
    plot_save(request->plot);

    sskin_calibration_free(calibration);
    for (size_t i = 0; i < count; i++)
        sskin_trial_free(trials[i]);
    free((void *)trials);
    sskin_drift_table_free(drift);
    sskin_arena_free(start);
    sskin_calibrator_free(calibrator);
    return cli_finish();
}
