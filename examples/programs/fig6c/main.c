/* Fig. 6C of the paper: the predicted drift against mass ratio, with the measurements. */
#include "common/cli.h"
#include "common/measured.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/model.h>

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
        "Writes mass_ratio,r_a,r_b,mean_par,sd_par,sd_perp: robot mass / ring mass, the\n"
        "ring's steps in m, and the mean and spreads of its velocity in m/s, along and\n"
        "across the direction of the inactive robot. The ratios are evenly spaced on a\n"
        "log axis. The plot adds the measurements of Savoie et al. (2019).",
    .options =
        (const cli_option[]){
            {"from", "RATIO", "lowest mass ratio", .number = &from, .min = 1e-12, .max = 1e12},
            {"to", "RATIO", "highest mass ratio", .number = &to, .min = 1e-12, .max = 1e12},
            {"points", "N", "number of ratios", .integer = &points, .min = 1, .max = 1e6},
            {"solver", "NAME",
             "how to find the steps; unlike the library, this program integrates by default, as "
             "the paper does",
             .choice = &solver, .choices = (const char *const[]){"closed", "ode", NULL}},
            {"published", NULL, "follow the convention of the printed figure", .flag = &published},
            {"perpendicular", NULL, "plot the velocity across the robot's direction (Fig. S3)",
             .flag = &perpendicular},
            {0}},
    .tables = {sskin_model_parameter}};

typedef struct {
    double *ratio, *r_a, *r_b, *mean, *var_par, *var_perp;
} curve;

/* One point of the plot, in mm/s. */
static void plot_point(FILE *script, double ratio, double mean, double variance) {
    TABLE_ROW(script, ratio, 1e3 * mean, 1e3 * sqrt(variance));
}

static void plot_prediction(FILE *script, double ratio, double mean, double par, double perp) {
    plot_point(script, ratio, perpendicular ? 0 : mean, perpendicular ? perp : par);
}

/* The paper draws its model at each measured ring, for the length of that ring's trials. */
static void write_paper(FILE *script) {
    sskin_model *printed = NULL;
    cli_check(sskin_model_new_published(&printed));
    fputs("$printed << END\n", script);
    for (const measured_ring *ring = measured_rings; ring < measured_rings + MEASURED_RINGS;
         ring++) {
        double mean = 0, par = 0, perp = 0;
        cli_check(sskin_model_sweep(printed, ring->mass_ratio, "duration", &ring->duration, 1, NULL,
                                    NULL, &mean, &par, &perp));
        plot_prediction(script, ring->mass_ratio, mean, par, perp);
    }
    sskin_model_free(printed);
    fputs("END\n$measured << END\n", script);
    for (const measured_ring *ring = measured_rings; ring < measured_rings + MEASURED_RINGS; ring++)
        plot_point(script, ring->mass_ratio, perpendicular ? ring->mean_perp : ring->mean_par,
                   pow(perpendicular ? ring->sd_perp : ring->sd_par, 2));
    fputs("END\n", script);
}

static void plot(const char *path, const sskin_model *model, curve c, double reversal) {
    FILE *script = plot_begin(path, 6.4, 4.4);
    fputs("$curve << END\n", script);
    for (size_t i = 0; i < points; i++)
        plot_prediction(script, c.ratio[i], c.mean[i], c.var_par[i], c.var_perp[i]);
    fputs("END\n", script);
    write_paper(script);
    double duration = 0;
    cli_check(sskin_model_get(model, "duration", &duration));
    fprintf(script, "set logscale x\nset xrange [%.17g:%.17g]\n", from / 1.001, to * 1.001);
    if (from >= 0.01 && to <= 100 && to >= 5 * from)
        fputs("set xtics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 4, 10, 20, 50, 100)\n", script);
    else if (to < 5 * from)
        fputs("unset logscale x\n", script);
    fprintf(script,
            "set xlabel 'Mass ratio, robot / ring'\n"
            "set ylabel 'Velocity %s the inactive robot (mm/s)'\n"
            "set key top left\nset xzeroaxis lc rgb 'gray50' lt 1 lw 0.5\n",
            perpendicular ? "across the direction of" : "toward");
    const bool reverses = !perpendicular && reversal >= from && reversal <= to;
    if (reverses)
        fprintf(script, "$reversal << END\n%.17g,0\nEND\n", reversal);
    fprintf(script,
            "plot $curve using 1:($2-$3):($2+$3) with filledcurves lt 1 fs transparent solid 0.16 "
            "noborder "
            "title 'Model, ±1 s.d. of %g s trials', "
            "$curve using 1:2 with lines lt 1 lw 2 title 'Model, mean%s', "
            "$printed using ($1*1.025):2:3 with yerrorbars lt 7 lw 1 ps 0.6 "
            "title 'Model as published, ±1 s.d. (shifted right)', "
            "$measured using 1:2:3 with yerrorbars lt 2 pt 7 ps 0.7 "
            "title 'Measured by Savoie et al., ±1 s.d.'",
            duration, published ? " (published convention)" : "");
    if (reverses)
        fprintf(script, ", $reversal with points pt 13 ps 1.1 lc 'black' title 'Reversal at %.3g'",
                reversal);
    plot_end(script, path);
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

    double *columns = cli_allocate(6 * points, sizeof *columns);
    const curve c = {columns,
                     columns + points,
                     columns + 2 * points,
                     columns + 3 * points,
                     columns + 4 * points,
                     columns + 5 * points};
    for (size_t i = 0; i < points; i++)
        c.ratio[i] = i + 1 < points ? from * pow(to / from, (double)i / (double)(points - 1)) : to;
    cli_check(
        sskin_model_predict(model, c.ratio, points, c.r_a, c.r_b, c.mean, c.var_par, c.var_perp));

    double reversal = NAN;
    if (sskin_model_critical_mass_ratio(model, &reversal) == SSKIN_OK)
        cli_note("the drift reverses at mass ratio %.10g", reversal);
    else
        cli_note("%s", sskin_last_error());
    if (request->plot != NULL)
        plot(request->plot, model, c, reversal);

    FILE *out = cli_output();
    fputs("mass_ratio,r_a,r_b,mean_par,sd_par,sd_perp\n", out);
    for (size_t i = 0; i < points; i++)
        TABLE_ROW(out, c.ratio[i], c.r_a[i], c.r_b[i], c.mean[i], sqrt(c.var_par[i]),
                  sqrt(c.var_perp[i]));
    free(columns);
    sskin_model_free(model);
    return cli_finish();
}
