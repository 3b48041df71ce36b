/* Fits the kinetic model to measured drift, and plans an experiment with the result. */
#include "common/cli.h"
#include "common/measured.h"
#include "fit/report.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMES = 64 }; /* more than the model has */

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

static const char *take_path(const char *text) {
    const bool first = path == NULL;
    path = text;
    return first ? NULL : "only one FILE can be fitted; join the rows into one table";
}

static const cli_program program = {
    .name = "sskin-fit",
    .operands = "[FILE]",
    .summary = "Fit the kinetic model to measured drift, and plan an experiment with it.",
    .description =
        "FILE is a CSV table in kg, s and m/s, with a row for each ring (ring_mass or\n"
        "mass_ratio, trials, mean_par, sd_par) or for each trial (ring_mass, v_par), as\n"
        "sskin-analyze writes. With no FILE the measurements of Savoie et al. are fitted.\n"
        "--set gives the fixed parameters and the first guess.\n"
        "\n"
        "Writes name,value,error,unit: the fitted parameters with standard errors, the\n"
        "critical mass ratio, chi2, correlations, other solutions and residuals. For each\n"
        "planned ring it adds the drift, the trials needed to tell its sign, and its\n"
        "derivative by each parameter.",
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
            {"confidence", "P", "chance that the planned trials give the right sign",
             .number = &confidence, .min = 0.51, .max = 0.999999999},
            {0}},
    .operand = take_path,
    .tables = {sskin_model_parameter}};

/* Cuts `list` into names, in place. */
static size_t split_names(const sskin_model *model, char *list, const char **names) {
    if (strcmp(list, "none") == 0)
        return 0;
    size_t count = 0;
    for (char *name = strtok(list, ", "); name != NULL; name = strtok(NULL, ", ")) {
        double value = 0;
        cli_check_usage(sskin_model_get(model, name, &value));
        for (size_t i = 0; i < count; i++)
            if (strcmp(names[i], name) == 0)
                cli_fail_usage("--free names %s twice", name);
        if (strcmp(name, "solver") == 0)
            cli_fail_usage("solver is a choice; only a number can be fitted");
        names[count++] = name;
    }
    if (count == 0)
        cli_fail_usage("--free is empty; give names, or none");
    return count;
}

static sskin_drift_table *paper_table(void) {
    double mass[MEASURED_RINGS], trials[MEASURED_RINGS], duration[MEASURED_RINGS];
    double mean[MEASURED_RINGS], sd_par[MEASURED_RINGS], sd_perp[MEASURED_RINGS];
    for (size_t i = 0; i < MEASURED_RINGS; i++) {
        mass[i] = measured_rings[i].ring_mass;
        trials[i] = measured_rings[i].trials;
        duration[i] = measured_rings[i].duration;
        mean[i] = measured_rings[i].mean_par;
        sd_par[i] = measured_rings[i].sd_par;
        sd_perp[i] = measured_rings[i].sd_perp;
    }
    sskin_drift_table *table = NULL;
    cli_check(sskin_drift_table_new(mass, NULL, trials, duration, mean, sd_par, NULL, sd_perp, NULL,
                                    MEASURED_RINGS, &table));
    cli_note("no FILE: fitting the measurements of Savoie et al. (2019), by the start rule");
    return table;
}

static sskin_drift_table *read_table(void) {
    sskin_drift_table *table = NULL;
    cli_protect(path);
    cli_check(sskin_drift_table_read(path, &table));
    if (sskin_drift_table_left_out(table) > 0)
        cli_note("trials left out for having no drift: %zu", sskin_drift_table_left_out(table));
    const char *rule = sskin_drift_table_rule(table);
    if (rule != NULL)
        cli_note("the drift was measured by the %s rule%s", rule,
                 strcmp(rule, "start") == 0 ? ", which can bias it upward" : "");
    return table;
}

/* The rings that were asked for. They are found first, so that a failure leaves no half table. */
typedef struct {
    char label[32];
    double mass;
} planned_ring;

static size_t plan_rings(const sskin_model *model, planned_ring *rings) {
    size_t count = 0;
    double masses[SSKIN_PLAN_MAX_RINGS];
    for (size_t i = 0, found = 0; i < drift_count; i++) {
        cli_check(sskin_plan_ring_masses(model, drifts[i], masses, &found));
        for (size_t k = 0; k < found; k++, count++) {
            snprintf(rings[count].label, sizeof rings[count].label, "drift%zu", count + 1);
            rings[count].mass = masses[k];
        }
    }
    if (fastest) {
        cli_check(sskin_plan_fastest_backward(model, masses, NULL));
        rings[count++] = (planned_ring){"fastest_backward", masses[0]};
    }
    for (size_t i = 0; i < mass_count; i++, count++) {
        rings[count] = (planned_ring){"ring", ring_masses[i]};
        if (mass_count > 1)
            snprintf(rings[count].label, sizeof rings[count].label, "ring%zu", i + 1);
    }
    return count;
}

int main(int argc, char **argv) {
    drifts = cli_allocate((size_t)argc, sizeof *drifts);
    ring_masses = cli_allocate((size_t)argc, sizeof *ring_masses);
    const cli_request *request = cli_start(&program, argc, argv);
    sskin_model *start = NULL;
    cli_check(published ? sskin_model_new_published(&start) : sskin_model_new(&start));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, start);
    cli_check_usage(sskin_model_check(start));
    const size_t list_size = strlen(free_list) + 1;
    char *list = memcpy(cli_allocate(list_size, 1), free_list, list_size);
    const char *names[MAX_NAMES];
    const size_t count = split_names(start, list, names);

    sskin_drift_table *table = path != NULL ? read_table() : paper_table();
    sskin_fit *fit = NULL;
    cli_check(sskin_fit_new(start, table, names, count, spreads, &fit));
    for (size_t i = 0; sskin_fit_warning_text(fit, i) != NULL; i++)
        cli_note("warning: %s", sskin_fit_warning_text(fit, i));
    planned_ring *rings =
        cli_allocate(SSKIN_PLAN_MAX_RINGS * drift_count + mass_count + 1, sizeof *rings);
    const size_t planned = plan_rings(sskin_fit_model(fit, 0), rings);

    const fit_result result = {fit, table, names, count, spreads};
    if (request->plot != NULL)
        plot_fit(request->plot, &result);
    report_fit(cli_output(), &result);
    for (size_t i = 0; i < planned; i++)
        report_ring(cli_output(), fit, rings[i].label, rings[i].mass, confidence);
    sskin_fit_free(fit);
    sskin_drift_table_free(table);
    sskin_model_free(start);
    free(rings);
    free(list);
    return cli_finish();
}
