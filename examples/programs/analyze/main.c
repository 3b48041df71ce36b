/* From recordings to the measures of Figs. 3, 4, 5 and 7, and to the table that sskin-fit reads. */
#include "analyze/analyze.h"

enum { MOST_TABLES = 64 };

static const char *tables[MOST_TABLES + 1] = {"trials", "summary", "ensemble"};
static const char *ring = "ring";
static cli_list ignored, measures;
static bool no_ring;
static int chosen_table;
static uint64_t sampled_trials = 20, seed;

/* These live until the program ends. The model is NULL if there are files. */
static sskin_analyzer *analyzer;
static sskin_model *model;
static sskin_trial **trials;
static sskin_columns **rows, *summary, *ensemble;
static double *fingerprints;
static const char **files;

static const cli_program program = {
    .name = "sskin-analyze",
    .operands = "[[--ring-mass KG] [--inactive BODY] FILE...]...",
    .summary = "Measure drift, MSD, area fraction, temperature and inactivity in recordings.",
    .description =
        "Writes one row for each trial, which sskin-fit reads as it is, and sums up each\n"
        "ring mass on standard error. --table gives one measure in full, and --plot draws\n"
        "that table. With no FILE it reads a pipe, or else samples paths of the model.\n"
        "The analyzer's parameters are options too: --max-lag 10, --keep-jumps.\n"
        "To compare with Fig. 6C use --rule start at 10 Hz: --stride 12 at 120 Hz.\n"
        "\n" TAKE_INPUT_HELP,
    .options =
        (const cli_option[]){
            {"ring-mass", "KG", "for the files after it: 0.068, or 68g", .each = read_mass},
            {"inactive", "BODY", "for the files after it, in place of any flags; may be repeated",
             .each = read_inactive},
            {"table", "NAME", "what to write and plot", .choice = &chosen_table, .choices = tables},
            {"measure", "NAME",
             "write just this measure, such as v_x or 'ring_msd(0.4)'; may be repeated",
             .list = &measures},
            {"ring", "BODY", "the body that is the ring; all others are robots", .text = &ring},
            {"no-ring", NULL, "there is none; the MSD is that of all the robots", .flag = &no_ring},
            {"ignore", "BODY", "leave this body out; may be repeated", .list = &ignored},
            TAKE_INPUT_OPTIONS,
            {"trials", "N", "with no file: sampled trials for each ring mass",
             .integer = &sampled_trials, .min = 1, .max = 1e5},
            {"seed", "N", "with no file: seed of the random numbers", .integer = &seed},
            {0}},
    .operand = add_file,
    .tables = {sskin_analyzer_parameter, TAKE_INPUT_TABLE, sskin_model_parameter},
    .as_options = sskin_analyzer_parameter};

static void make_analyzer(const cli_request *request) {
    cli_check(sskin_analyzer_new(&analyzer));
    CLI_APPLY(request, sskin_analyzer_parameter, sskin_analyzer_set, analyzer);
    cli_check(sskin_analyzer_set_ring(analyzer, no_ring ? NULL : ring));
    cli_check(sskin_analyzer_set_ignored(analyzer, ignored.items, ignored.count));

    if (setting(analyzer, "min_lag") >= setting(analyzer, "max_lag"))
        cli_fail_usage("--min-lag must be below --max-lag, %g", setting(analyzer, "max_lag"));

    char mass[64];
    snprintf(mass, sizeof mass, "%.17g kg", setting(analyzer, "ring_mass"));
    if (cli_is_set(request, "ring_mass"))
        read_mass(mass);
}

static void choose_sources(const cli_request *request) {
    if (source_count == 0 && cli_piped_input("example sampled from the model") != NULL)
        add_file("-");
    if (source_count > 0) {
        const char *unused = cli_first_set(request, sskin_model_parameter);
        if (unused != NULL)
            cli_fail_usage("%s is a parameter of the model, which is not used with files", unused);
        settle_files(true);
        return;
    }

    take_input_refuse_unused(request);
    cli_check(sskin_model_new(&model));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
    cli_check(sskin_analyzer_set(analyzer, "checks", 0));
    cli_check(sskin_analyzer_set(analyzer, "keep_jumps", 1));
    plan_samples(sampled_trials);
}

static void check_for(const char *name, sskin_status status) {
    if (status != SSKIN_OK)
        cli_fail("%s: %s", name, sskin_last_error());
}

static sskin_columns *table_of(size_t index, const char *table) {
    sskin_columns *columns = NULL;
    check_for(sources[index].name, sskin_trial_table(trials[index], table, &columns));
    return columns;
}

static void note_warnings(size_t index, const sskin_columns *table) {
    for (size_t i = 0; sskin_columns_warning(table, i) != NULL; i++)
        cli_note("%s: %s", sources[index].name, sskin_columns_warning(table, i));
}

static void write_table(size_t index, const sskin_columns *table) {
    if (index == 0) {
        fputs("file,", cli_output());
        table_header(cli_output(), table);
    }
    const char *name = strcmp(sources[index].name, "-") == 0 ? "stdin" : sources[index].name;
    cli_check(sskin_csv_write_rows(cli_output(), name, table));
}

static void write_measures(size_t index) {
    const char **names = cli_allocate(measures.count + 1, sizeof *names);
    memcpy(names, measures.items, measures.count * sizeof *names);

    sskin_columns *row = NULL;
    cli_check_usage(sskin_trial_measure(trials[index], names, &row));
    note_warnings(index, row);
    write_table(index, row);
    sskin_columns_free(row);
    free(names);
}

static sskin_trial *make_trial(const cli_request *request, size_t index) {
    const source *own = &sources[index];
    cli_check(sskin_analyzer_set(analyzer, "ring_mass", own->ring_mass));
    cli_check(sskin_analyzer_set_inactive(analyzer, own->inactive, own->inactive_count));

    sskin_take *take = NULL;
    if (model != NULL)
        cli_check_usage(sskin_take_new_sampled(model, own->ring_mass, seed, index, &take));
    else
        take = take_input_read(request, own->name);

    sskin_trial *trial = NULL;
    check_for(own->name, sskin_trial_new(analyzer, take, &trial));
    sskin_take_free(take);
    return trial;
}

static void note_settings(void) {
    double first = NAN, last = NAN;
    for (size_t i = 0; i < source_count; i++) {
        first = fmin(first, *NUMBERS(rows[i], "first_lag"));
        last = fmax(last, *NUMBERS(rows[i], "last_lag"));
    }

    cli_note("rule %s, stride %g", *sskin_columns_texts(rows[0], "rule"),
             *NUMBERS(rows[0], "stride"));
    if (!isnan(first))
        cli_note("exponent of the MSD over lags of %.4g to %.4g s", first, last);
}

static void summarize(bool needed) {
    if (sskin_trials_summary((const void *)rows, source_count, &summary) != SSKIN_OK) {
        if (sources[0].ring_mass > 0)
            cli_note("there is no summary: %s", sskin_last_error());
        if (sources[0].ring_mass > 0 && needed)
            cli_exit(CLI_BAD_DATA);
        return;
    }

    for (size_t i = 0; i < sskin_columns_rows(summary); i++)
        cli_note(NUMBERS(summary, "trials")[i] > 1
                     ? "ring of %g g, %g trials: v_par = %.3f +- %.3f mm/s (standard error)"
                     : "ring of %g g, %g trial: v_par = %.3f mm/s",
                 1e3 * NUMBERS(summary, "ring_mass")[i], NUMBERS(summary, "trials")[i],
                 1e3 * NUMBERS(summary, "mean_par")[i],
                 1e3 * NUMBERS(summary, "mean_par_error")[i]);
    if (sskin_columns_warning(summary, 0) != NULL)
        cli_note("%s", sskin_columns_warning(summary, 0));
}

int main(int argc, char **argv) {
    for (size_t i = 1; sskin_trial_table_name(i) != NULL && i + 2 < MOST_TABLES; i++)
        tables[i + 2] = sskin_trial_table_name(i);

    reserve_sources((size_t)argc + 1);
    const cli_request *request = cli_start(&program, argc, argv);
    make_analyzer(request);
    choose_sources(request);

    const char *table = tables[chosen_table];
    const bool sums = strcmp(table, "summary") == 0, pools = strcmp(table, "ensemble") == 0;
    if (sums && sources[0].ring_mass == 0)
        cli_fail_usage("a summary needs --ring-mass before each group of files");
    if (measures.count > 0 && chosen_table != 0)
        cli_fail_usage("give --measure or --table, not both");
    if (request->plot != NULL)
        figure_begin(table, analyzer, !no_ring);

    /* Only an ensemble keeps more of a trial than its row. */
    rows = cli_allocate(source_count, sizeof(sskin_columns *));
    trials = cli_allocate(source_count, sizeof(sskin_trial *));
    fingerprints = cli_allocate(source_count, sizeof *fingerprints);
    files = cli_allocate(source_count, sizeof *files);
    for (size_t i = 0; i < source_count; i++) {
        cli_progress((double)i / (double)source_count);
        trials[i] = make_trial(request, i);
        rows[i] = table_of(i, "trials");
        fingerprints[i] = *NUMBERS(rows[i], "fingerprint");
        files[i] = sources[i].name;
        cli_check(sskin_check_copy(fingerprints, files, i));

        if (measures.count > 0)
            write_measures(i);
        else
            note_warnings(i, rows[i]);

        if (measures.count == 0 && strcmp(table, "trials") == 0) {
            write_table(i, rows[i]);
        } else if (chosen_table != 0 && !sums && !pools) {
            sskin_columns *full = table_of(i, table);
            note_warnings(i, full);
            write_table(i, full);
            sskin_columns_free(full);
        }

        if (request->plot != NULL)
            figure_add(i, pools ? NULL : trials[i], rows[i]);
        if (!pools)
            sskin_trial_free(trials[i]);
    }

    if (measures.count == 0)
        note_settings();
    summarize(sums);
    if (pools)
        cli_check(sskin_trials_ensemble((const void *)trials, source_count, &ensemble));

    const sskin_columns *whole = sums ? summary : ensemble;
    if (whole != NULL)
        table_write(cli_output(), whole);
    if (request->plot != NULL)
        figure_end(request->plot, whole);
    return cli_finish();
}
