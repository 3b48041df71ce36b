/* From recordings to the measures of Figs. 3, 4, 5 and 7, and to the table that sskin-fit reads. */
#include "analyze/figure.h"
#include "common/take_input.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { NAME_SIZE = 32 };

const char *const rule_names[] = {"midpoint", "start", NULL};

analysis_settings settings = {.ring = "ring",
                              .rule = SSKIN_RULE_MIDPOINT,
                              .stride = 1,
                              .min_lag = SSKIN_EXPONENT_MIN_LAG,
                              .max_lag = SSKIN_EXPONENT_MAX_LAG,
                              .lag_step = NAN,
                              .body_area = SSKIN_BODY_AREA,
                              .turn_length = SSKIN_TURN_LENGTH,
                              .max_speed = SSKIN_JUMP_SPEED,
                              .max_turn_rate = SSKIN_JUMP_TURN_RATE,
                              .window = 1.6};

/* The uses of an option that holds for the files after it. */
typedef struct {
    const char *option;
    size_t uses, files_before, files_at_latest;
} group_option;

static group_option mass_option = {.option = "--ring-mass"}, name_option = {.option = "--inactive"};
static int table = TABLE_TRIALS;
static uint64_t sampled_trials = 20, seed;
static trial *trials;
static double *masses;
static const char **inactive_names; /* each group of them ends with NULL */
static size_t trial_count, ignored_count, name_count, latest_names;
static bool masses_in_a_row;

static void use(group_option *group) {
    group->files_before = group->uses++ == 0 ? trial_count : group->files_before;
    group->files_at_latest = trial_count;
}

/* True if no file has come since the option's latest use. */
static bool is_waiting(const group_option *group) {
    return group->uses > 0 && group->files_at_latest == trial_count;
}

static const char *read_mass(const char *text) {
    masses_in_a_row = masses_in_a_row || is_waiting(&mass_option);
    use(&mass_option);
    return cli_read_mass(text, &masses[mass_option.uses - 1]);
}

/* Names in a row form one group. */
static const char *read_inactive(const char *text) {
    if (!is_waiting(&name_option)) {
        latest_names = ++name_count;
        use(&name_option);
    }
    inactive_names[name_count++] = text;
    return NULL;
}

static const char *const *latest_group(void) {
    return name_option.uses > 0 ? inactive_names + latest_names : NULL;
}

static const char *read_ignored(const char *text) {
    settings.ignored[ignored_count++] = text;
    return NULL;
}

static const char *add_file(const char *path) {
    trials[trial_count++] =
        (trial){.name = path,
                .inactive_names = latest_group(),
                .ring_mass = mass_option.uses > 0 ? masses[mass_option.uses - 1] : (double)NAN};
    return NULL;
}

static const cli_program program = {
    .name = "sskin-analyze",
    .operands = "[[--ring-mass KG] [--inactive BODY] FILE...]...",
    .summary = "Measure drift, MSD, area fraction, temperature and inactivity in recordings.",
    .description =
        "Writes one row for each trial, which sskin-fit reads as it is, and sums up each\n"
        "ring mass on standard error. --table gives one measure in full, and --plot draws\n"
        "that table. Units are SI. With no file it analyzes sampled paths of the model.\n"
        "To compare with Fig. 6C use --rule start at 10 Hz: --stride 12 at 120 "
        "Hz.\n\n" TAKE_INPUT_HELP,
    .options =
        (const cli_option[]){
            {"ring-mass", "KG", "ring mass for the files after it: 0.068, or 68g",
             .each = read_mass},
            {"inactive", "BODY",
             "an inactive robot in the files after it, in place of any flags; may be repeated",
             .each = read_inactive},
            {"table", "NAME", "what to write and plot", .choice = &table, .choices = table_names},
            {"ring", "BODY", "the body that is the ring; all others are robots",
             .text = &settings.ring},
            {"no-ring", NULL, "there is no ring; the MSD is that of all the robots",
             .flag = &settings.no_ring},
            {"ignore", "BODY", "leave this body out; may be repeated", .each = read_ignored},
            TAKE_INPUT_OPTIONS,
            {"rule", "NAME", "where in a step the direction of the inactive robot is taken",
             .choice = &settings.rule, .choices = rule_names},
            {"stride", "N", "use every Nth frame for drift, MSD, area fraction and temperature",
             .integer = &settings.stride, .min = 1, .max = 1e9},
            {"min-lag", "S", "the exponent is fitted to lags above this",
             .number = &settings.min_lag, .max = 1e9},
            {"max-lag", "S", "and below this", .number = &settings.max_lag, .min = 1e-9,
             .max = 1e9},
            {"lag-step", "S", "width of the MSD's bins (default: the grid's or the median step)",
             .number = &settings.lag_step, .min = 1e-9, .max = 1e9},
            {"about-mean", NULL, "fit and plot the MSD less the squared mean displacement",
             .flag = &settings.about_mean},
            {"body-area", "M2", "area of one robot", .number = &settings.body_area, .min = 1e-18,
             .max = 1e9},
            {"turn-length", "M", "weight of turning in the temperature; 0 leaves it out",
             .number = &settings.turn_length, .max = 1e9},
            {"window", "S", "span of the temperature's moving mean", .number = &settings.window,
             .max = 1e9},
            {"max-speed", "M/S", "a faster step is a jump", .number = &settings.max_speed,
             .max = 1e9},
            {"max-turn-rate", "RAD/S", "and so is a faster turn", .number = &settings.max_turn_rate,
             .max = 1e9},
            {"keep-jumps", NULL, "keep jumps in the temperature", .flag = &settings.keep_jumps},
            {"trials", "N", "with no file: sampled trials for each ring mass",
             .integer = &sampled_trials, .min = 1, .max = 1e5},
            {"seed", "N", "with no file: seed of the random numbers", .integer = &seed},
            {0}},
    .operand = add_file,
    .tables = {TAKE_INPUT_TABLE, sskin_model_parameter}};

/* True if the option was given once, after all the files: it then holds for them all. */
static bool holds_for_all(const group_option *group, bool every_file_needs_one) {
    if (group->uses == 1 && group->files_before == trial_count)
        return true;
    if (group->uses > 0 && (group->files_at_latest == trial_count ||
                            (every_file_needs_one && group->files_before > 0)))
        cli_fail_usage("put each %s before the files that it is for", group->option);
    return false;
}

/* As with patterns of file names that overlap. */
static void refuse_repeats(void) {
    struct stat *file = cli_allocate(trial_count, sizeof *file);
    for (size_t i = 0; i < trial_count; i++) {
        const bool exists = stat(trials[i].name, &file[i]) == 0;
        for (size_t k = 0; exists && k < i; k++)
            if (file[k].st_dev == file[i].st_dev && file[k].st_ino == file[i].st_ino)
                cli_fail_usage("%s is given twice, first as %s; it would count as two trials",
                               trials[i].name, trials[k].name);
    }
    free(file);
}

static void settle_files(const cli_request *request) {
    if (masses_in_a_row)
        cli_fail_usage("put each --ring-mass before the files that it is for; one has none");
    refuse_repeats();
    const bool one_mass = holds_for_all(&mass_option, true);
    const bool one_name = holds_for_all(&name_option, false);
    for (size_t i = 0; i < trial_count; i++) {
        trials[i].ring_mass = one_mass ? masses[0] : trials[i].ring_mass;
        trials[i].inactive_names = one_name ? latest_group() : trials[i].inactive_names;
    }
    if (table == TABLE_SUMMARY && mass_option.uses == 0)
        cli_fail_usage("a summary needs --ring-mass before each group of files");
    const char *unused = cli_first_set(request, sskin_model_parameter);
    if (unused != NULL)
        cli_fail_usage("%s is a parameter of the model, which is not used with files", unused);
}

/* Lists the trials to sample, and returns the room that holds their names. */
static char *plan_samples(void) {
    static const double three_rings[] = {0.12, 0.0295, 0.00978};
    const double *mass = mass_option.uses > 0 ? masses : three_rings;
    trial_count = (mass_option.uses > 0 ? mass_option.uses : 3) * sampled_trials;
    free(trials);
    trials = cli_allocate(trial_count, sizeof *trials);
    char *names = cli_allocate(trial_count, NAME_SIZE);
    for (size_t i = 0; i < trial_count; i++) {
        snprintf(names + i * NAME_SIZE, NAME_SIZE, "sample%zu", i);
        trials[i] = (trial){.name = names + i * NAME_SIZE, .ring_mass = mass[i / sampled_trials]};
    }
    cli_note("no file was given, so these are %zu sampled trials of the model", trial_count);
    return names;
}

/* Reads or samples each trial in turn, and keeps little of it. */
static void analyze_trials(const cli_request *request, const sskin_model *model, figure *plot) {
    const bool all_lags = table == TABLE_MSD || (table == TABLE_TRIALS && plot != NULL);
    write_header(cli_output(), (table_kind)table);
    for (size_t i = 0; i < trial_count; i++) {
        cli_progress((double)i / (double)trial_count);
        sskin_take *take = model != NULL ? sample_take(model, trials[i].ring_mass, seed, i)
                                         : take_input_read(request, trials[i].name);
        trial_series series = series_from_take(take, &trials[i]);
        measure_trial(&trials[i], &series, all_lags);
        write_rows(cli_output(), (table_kind)table, &trials[i], &series);
        if (plot != NULL)
            figure_add_trial(plot, i, &series);
        if (table != TABLE_ENSEMBLE)
            track_set_free(&trials[i].tracks);
        series_free(&series);
        sskin_take_free(take);
    }
}

static void analyze_ensembles(figure *plot) {
    for (size_t i = 0; i < trial_count; i++) {
        if (starts_group(trials, i)) {
            msd_curve curve = pooled_msd(trials + i, trial_count - i);
            if (!isnan(curve.exponent))
                cli_note("ensemble that starts with %s: exponent %.4f over lags of %g to %g s",
                         trials[i].name, curve.exponent, curve.range[0], curve.range[1]);
            write_ensemble(cli_output(), trials[i].ring_mass, &curve);
            if (plot != NULL)
                figure_add_ensemble(plot, i, &curve);
            msd_curve_free(&curve);
        }
        track_set_free(&trials[i].tracks);
    }
}

static void note_lags(void) {
    double first = NAN, last = NAN;
    for (const trial *t = trials; t < trials + trial_count; t++)
        first = fmin(first, t->lag_range[0]), last = fmax(last, t->lag_range[1]);
    if (!isnan(first))
        cli_note("exponent of the MSD%s over lags of %.4g to %.4g s",
                 settings.about_mean ? " about the mean" : "", first, last);
}

int main(int argc, char **argv) {
    trials = cli_allocate((size_t)argc, sizeof *trials);
    masses = cli_allocate((size_t)argc, sizeof *masses);
    inactive_names = cli_allocate(2 * (size_t)argc, sizeof *inactive_names);
    settings.ignored = cli_allocate((size_t)argc, sizeof *settings.ignored);
    const cli_request *request = cli_start(&program, argc, argv);
    if (settings.min_lag >= settings.max_lag)
        cli_fail_usage("--min-lag is %g; it must be below --max-lag, %g", settings.min_lag,
                       settings.max_lag);
    sskin_model *model = NULL;
    char *names = NULL;
    if (trial_count > 0) {
        settle_files(request);
    } else {
        take_input_refuse_unused(request);
        cli_check(sskin_model_new(&model));
        CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
        names = plan_samples();
    }
    cli_note("rule %s, stride %zu; jumps are %s the temperature", rule_names[settings.rule],
             (size_t)settings.stride, settings.keep_jumps ? "kept in" : "left out of");

    figure drawn = {0}, *plot = request->plot != NULL ? &drawn : NULL;
    if (plot != NULL)
        drawn = figure_begin(request->plot, (table_kind)table, trials, trial_count);
    analyze_trials(request, model, plot);
    if (table == TABLE_ENSEMBLE)
        analyze_ensembles(plot);
    else
        note_lags();
    sskin_drift_table *summary = summarize(trials, trial_count);
    if (table == TABLE_SUMMARY && summary == NULL)
        cli_fail("there are no drifts that can be summed up");
    if (table == TABLE_SUMMARY)
        write_summary(cli_output(), summary);
    note_summary(summary);
    if (plot != NULL)
        figure_end(plot, summary);
    sskin_drift_table_free(summary);
    sskin_model_free(model);
    free(names);
    return cli_finish();
}
