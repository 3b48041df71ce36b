/* Fig. 6C of the paper: the predicted drift against mass ratio, with the measurements. */
#include "common/plot.h"
#include "common/table.h"

#include <sskin/fit.h>

#include <math.h>
#include <stdlib.h>

static double from = 0.1, to = 4;
static uint64_t points = 200;
static int solver = SSKIN_SOLVER_ODE;
static bool published, perpendicular;

static const cli_program program = {
    .name = "sskin-fig6c",
    .summary = "Predict the drift of a ring of smarticles against its mass ratio (Fig. 6C).",
    .description =
        "Writes mass_ratio,r_a,r_b,mean_par,sd_par,sd_perp: robot mass / ring mass, on a\n"
        "log axis; the ring's steps in m; and its velocity's mean and spreads in m/s,\n"
        "along and across the inactive robot's direction. The plot adds the paper's data.",
    .options =
        (const cli_option[]){
            {"from", "RATIO", "lowest mass ratio", .number = &from, .min = 1e-12, .max = 1e12},
            {"to", "RATIO", "highest mass ratio", .number = &to, .min = 1e-12, .max = 1e12},
            {"points", "N", "number of ratios", .integer = &points, .min = 1, .max = 1e6},
            {"solver", "NAME", "how to find the steps; the paper integrates, unlike the library",
             .choice = &solver, .choices = (const char *const[]){"closed", "ode", NULL}},
            {"published", NULL, "follow the convention of the printed figure", .flag = &published},
            {"perpendicular", NULL, "plot the velocity across (Fig. S3)", .flag = &perpendicular},
            {0}},
    .tables = {sskin_model_parameter}};

/* The paper draws its model at each measured ring, for the length of that ring's trials. */
static void plot_paper(void) {
    sskin_model *printed = NULL;
    sskin_drift_table *paper = NULL;
    cli_check(sskin_model_new_published(&printed));
    cli_check(sskin_drift_table_new_paper(&paper));

    for (size_t i = 0; i < sskin_drift_table_row_count(paper); i++) {
#define CELL(name) sskin_drift_table_column(paper, name)[i]
        if (CELL("mass_ratio") < from || CELL("mass_ratio") > to)
            continue;

        const sskin_model_input at[] = {{"mass_ratio", CELL("mass_ratio")},
                                        {"duration", CELL("duration")}};
        double p[5];
        cli_check(sskin_model_batch(printed, at, 2, 1, SSKIN_MODEL_PREDICTION, p));
        PLOT_ROW("printed", at[0].value, perpendicular ? 0 : p[2], sqrt(p[3 + perpendicular]));
        PLOT_ROW("measured", at[0].value, CELL(perpendicular ? "mean_perp" : "mean_par"),
                 CELL(perpendicular ? "sd_perp" : "sd_par"));
    }
    sskin_drift_table_free(paper);
    sskin_model_free(printed);
}

static void draw(const char *path, const sskin_model *model, const double *curve, double reversal) {
    double duration = 0;
    cli_check(sskin_model_get(model, "duration", &duration));

    plot_panels("model");
    plot_text("direction", perpendicular ? "across the direction of" : "toward");
    plot_text("model", published ? "Published mean" : "Model, mean");
    plot_text("duration", "%g", duration);
    plot_text("reversal", "%.3g", reversal);
    PLOT_ROW("zero", perpendicular ? NAN : reversal);
    for (const double *at = curve; at < curve + points; at += points / 1000 + 1)
        PLOT_ROW("curve", *at, perpendicular ? 0 : at[3 * points],
                 sqrt(at[(4 + perpendicular) * points]));
    plot_paper();
    plot_save(path);
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    if (points == 1 ? from != to : from >= to)
        cli_fail_usage("--from must be below --to, or equal to it with --points 1");

    sskin_model *model = NULL;
    cli_check(published ? sskin_model_new_published(&model) : sskin_model_new(&model));
    cli_check(sskin_model_set(model, "solver", solver));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
    cli_check_usage(sskin_model_check(model));

    /* A row of the ratios, and then the five of their prediction. */
    double *curve = cli_allocate(6 * points, sizeof *curve);
    for (size_t i = 0; i < points; i++)
        curve[i] = i + 1 < points ? from * pow(to / from, (double)i / (double)(points - 1)) : to;
    const sskin_model_input ratios = {"mass_ratio", .values = curve, .count = points};
    cli_check(sskin_model_batch(model, &ratios, 1, points, SSKIN_MODEL_PREDICTION, curve + points));

    double reversal = NAN;
    if (sskin_model_critical_mass_ratio(model, &reversal) == SSKIN_OK)
        cli_note("the drift reverses at mass ratio %.10g", reversal);
    else
        cli_note("%s", sskin_last_error());

    if (request->plot != NULL)
        draw(request->plot, model, curve, reversal);

    fputs("mass_ratio,r_a,r_b,mean_par,sd_par,sd_perp\n", cli_output());
    for (const double *at = curve; at < curve + points; at++)
        TABLE_ROW(cli_output(), at[0], at[points], at[2 * points], at[3 * points],
                  sqrt(at[4 * points]), sqrt(at[5 * points]));
    free(curve);
    sskin_model_free(model);
    return cli_finish();
}
