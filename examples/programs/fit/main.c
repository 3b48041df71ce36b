/* Fits the kinetic model to measured drift, and plans an experiment with the result. */
#include "common/cli.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/fit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *path, *free_list = "contact_fraction,half_angle";
static bool spreads, published, fastest;
static double *drifts, *ring_masses, confidence = 0.95;
static size_t drift_count, mass_count;

static const char *add_drift(const char *text) {
    static const sskin_parameter drift = {"drift", "m/s", .default_value = -1e-4, .min = -1e6,
                                          .max = 1e6};

    const sskin_status status = sskin_parameter_parse(&drift, text, &drifts[drift_count++]);
    return status == SSKIN_OK ? NULL : sskin_last_error();
}

static const char *add_mass(const char *text) {
    return cli_read_mass(text, &ring_masses[mass_count++]);
}

static const cli_program program = {
    .name = "sskin-fit",
    .operands = "[FILE]",
    .summary = "Fit the kinetic model to measured drift, and plan an experiment with it.",
    .description =
        "FILE is a CSV table in kg, s and m/s, with a row for each ring (ring_mass or\n"
        "mass_ratio, trials, mean_par, sd_par) or for each trial (ring_mass, v_par), as\n"
        "sskin-analyze, -arena and -design write. It may come on standard input. --set\n"
        "gives the fixed parameters and the first guess. With no data, the measurements\n"
        "of Savoie et al. are fitted with their robots, whatever --set says of yours.\n"
        "\n"
        "Writes name,value,error,unit: the fitted parameters with standard errors, the\n"
        "critical mass ratio, chi2, correlations, other solutions and residuals. For each\n"
        "planned ring it adds the mass's interval, the drift, the trials that show it in\n"
        "a t test, the fewer that only get its sign right, and its derivative by each\n"
        "parameter. A fit that the data reject plans nothing, and none plans far\n"
        "outside the measured masses.",
    .options =
        (const cli_option[]){
            {"free", "NAMES", "parameters to fit, between commas, or none", .text = &free_list},
            {"spreads", NULL, "fit the standard deviations as well as the means", .flag = &spreads},
            {"published", NULL, "follow the convention of the printed figure", .flag = &published},
            {"drift", "M/S",
             "plan the rings with this drift toward the inactive robot; may be repeated",
             .each = add_drift},
            {"fastest-backward", NULL, "plan the ring that drifts away fastest", .flag = &fastest},
            {"ring-mass", "KG", "plan a ring of this mass: 0.068, or 68g; may be repeated",
             .each = add_mass},
            {"confidence", "P", "level and power of the test that the trials are planned for",
             .number = &confidence, .min = 0.51, .max = 0.999999999},
            {0}},
    .only_operand = &path,
    .second_operand = "only one FILE can be fitted; join the rows into one table",
    .tables = {sskin_model_parameter}};

/* How many `names` there are. A bad one is bad usage, and not bad data. */
static size_t count_free(const sskin_model *model, char **names) {
    if (strcmp(free_list, "none") == 0)
        return 0;

    size_t count = 0;
    for (; names[count] != NULL; count++) {
        cli_check_usage(sskin_model_get(model, names[count], &(double){0}));
        if (strcmp(names[count], "solver") == 0)
            cli_fail_usage("solver is a choice; only a number can be fitted");
        for (size_t i = 0; i < count; i++)
            if (strcmp(names[i], names[count]) == 0)
                cli_fail_usage("--free names %s twice", names[i]);
    }
    return count;
}

static sskin_drift_table *read_table(void) {
    sskin_drift_table *table = NULL;
    if (path == NULL) {
        cli_note("no FILE: fitting the measurements of Savoie et al. (2019), with their robots");
        cli_check(sskin_drift_table_new_paper(&table));
    } else {
        cli_protect(path);
        cli_check(sskin_drift_table_read(path, &table));
    }

    if (sskin_drift_table_left_out(table) > 0)
        cli_note("trials left out for having no drift: %zu", sskin_drift_table_left_out(table));

    const char *rule = sskin_drift_table_rule(table);
    if (rule == NULL)
        cli_note("the table does not state its rule; add a column rule, with start or midpoint");
    else
        cli_note("the drift was measured by the %s rule%s", rule,
                 strcmp(rule, "start") == 0 ? ", which can bias it upward" : "");
    return table;
}

/* An error that does not exist leaves its cell empty. */
static void write_row(FILE *out, const char *name, double value, double error, const char *unit) {
    fprintf(out, "%s,", name);
    table_number(out, value, ',');
    if (isnan(error))
        fputc(',', out);
    else
        table_number(out, error, ',');
    table_text(out, unit, '\n');
}

static void write_summary(FILE *out, const sskin_fit *fit) {
    sskin_columns *summary = NULL;
    cli_check(sskin_fit_summary(fit, &summary));

    table_header(out, summary);
    for (size_t row = 0; row < sskin_columns_rows(summary); row++)
        write_row(out, sskin_columns_texts(summary, "name")[row],
                  sskin_columns_numbers(summary, "value")[row],
                  sskin_columns_numbers(summary, "error")[row],
                  sskin_columns_texts(summary, "unit")[row]);
    sskin_columns_free(summary);
}

/* Each column of a plan becomes a row, which takes the column NAME_error as its error. */
static void write_ring(FILE *out, const char *label, const sskin_columns *rings, size_t ring) {
    const char *column = NULL;
    for (size_t i = 0; (column = sskin_columns_name(rings, i)) != NULL; i++) {
        const double value = sskin_columns_numbers(rings, column)[ring];
        if (isnan(value) || strstr(column, "_error") != NULL)
            continue;

        char name[128];
        snprintf(name, sizeof name, "%s_error", column);
        const double *error = sskin_columns_numbers(rings, name);

        snprintf(name, sizeof name, "%s:%s", label, column);
        write_row(out, name, value, error ? error[ring] : NAN, sskin_columns_unit(rings, column));
    }
}

/* Plans for each value, from `model` or, if that is NULL, from the fit. */
static void write_plans(FILE *out, const sskin_fit *fit, const sskin_model *model, const char *goal,
                        const char *label, bool numbered, const double *values, size_t count) {
    for (size_t i = 0, number = 0; i < count; i++) {
        sskin_columns *rings = NULL;
        cli_check(model != NULL ? sskin_model_plan(model, goal, values[i], confidence, &rings)
                                : sskin_fit_plan(fit, goal, values[i], confidence, &rings));
        cli_warnings(rings);

        for (size_t ring = 0; ring < sskin_columns_rows(rings); ring++) {
            char name[48];
            snprintf(name, sizeof name, "%s%zu", label, ++number);
            write_ring(out, numbered ? name : label, rings, ring);
        }
        sskin_columns_free(rings);
    }
}

static void draw(const char *picture, const sskin_fit *fit, bool fitted, double reversal,
                 double error) {
    sskin_columns *points = NULL, *curve = NULL;
    cli_check(sskin_fit_figure(fit, &points, &curve));

    plot_panels("fit");
    plot_table("points", points);
    plot_table("curve", curve);
    PLOT_ROW("zero", reversal);
    plot_text("reversal", fitted ? "%.3g ± %.2g" : "%.3g", reversal, error);
    plot_text("rule", "%s", sskin_fit_rule(fit) ? sskin_fit_rule(fit) : "not stated");
    plot_text("chi2", "%.3g", sskin_fit_chi2(fit, 0));
    plot_text("freedom", "%zu", sskin_fit_degrees_of_freedom(fit));
    plot_save(picture);

    sskin_columns_free(points);
    sskin_columns_free(curve);
}

int main(int argc, char **argv) {
    drifts = cli_allocate((size_t)argc, sizeof *drifts);
    ring_masses = cli_allocate((size_t)argc, sizeof *ring_masses);
    const cli_request *request = cli_start(&program, argc, argv);

    sskin_model *own = NULL;
    cli_check(published ? sskin_model_new_published(&own) : sskin_model_new(&own));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, own);
    cli_check_usage(sskin_model_check(own));
    char **names = cli_split(free_list);
    const size_t name_count = count_free(own, names);

    if (path == NULL)
        path = cli_piped_input("example from the paper");
    sskin_drift_table *table = read_table();

    sskin_fit *fit = NULL;
    cli_check(sskin_fit_new(own, table, (const char *const *)names, name_count, spreads, &fit));
    for (size_t i = 0; sskin_fit_warning_text(fit, i) != NULL; i++)
        cli_note("warning: %s", sskin_fit_warning_text(fit, i));

    double reversal = NAN, error = NAN;
    if (sskin_fit_critical_mass_ratio(fit, &reversal, &error) != SSKIN_OK)
        cli_note("%s", sskin_last_error());

    /* The rows wait in memory, so that a failure leaves no half table. */
    char *rows = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&rows, &size);
    if (out == NULL)
        cli_fail("out of memory");
    write_summary(out, fit);

    /* With no data and nothing to fit, the user's model plans by itself. */
    const sskin_model *alone = path == NULL && name_count == 0 ? own : NULL;
    write_plans(out, fit, alone, "drift", "drift", true, drifts, drift_count);
    write_plans(out, fit, alone, "fastest_backward", "fastest_backward", false, &(double){0},
                fastest);
    write_plans(out, fit, alone, "ring_mass", "ring", mass_count > 1, ring_masses, mass_count);
    if (fclose(out) != 0)
        cli_fail("out of memory");

    if (request->plot != NULL)
        draw(request->plot, fit, name_count > 0, reversal, error);
    fputs(rows, cli_output());

    free(rows);
    free((void *)names);
    sskin_fit_free(fit);
    sskin_drift_table_free(table);
    sskin_model_free(own);
    return cli_finish();
}
