/* The data with the fit and its confidence band, above the residuals. Speeds are in mm/s. */
#include "common/plot.h"

#include "common/cli.h"
#include "common/table.h"
#include "fit/report.h"

#include <math.h>

enum { CURVE_POINTS = 240 };

/* Standard errors on each side of a 95% interval. */
static const double WIDTH_95 = 1.959964;

typedef struct {
    double low, high;
} span;

/* Returns the span of mass ratios to draw. */
static span write_data(FILE *script, const fit_result *result) {
    const sskin_drift_table *table = result->table;
    const double *ring_mass = sskin_drift_table_column(table, "ring_mass");
    const double *mass_ratio = sskin_drift_table_column(table, "mass_ratio");
    const double *trials = sskin_drift_table_column(table, "trials");
    const double *mean = sskin_drift_table_column(table, "mean_par");
    const double *sd = sskin_drift_table_column(table, "sd_par");
    const double robot_mass = parameter_of(sskin_fit_model(result->fit, 0), "robot_mass");
    span ratios = {INFINITY, 0};
    fputs("$data << END\n", script);
    for (size_t row = 0; row < sskin_drift_table_row_count(table); row++) {
        const double ratio = isnan(ring_mass[row]) ? mass_ratio[row] : robot_mass / ring_mass[row];
        const double *residual = sskin_fit_residuals(result->fit) + 3 * row;
        TABLE_ROW(script, ratio, 1e3 * mean[row], 1e3 * sd[row] / sqrt(trials[row]), residual[0],
                  residual[1], residual[2]);
        ratios = (span){fmin(ratios.low, ratio), fmax(ratios.high, ratio)};
    }
    fputs("END\n", script);
    const double margin = fmax(1.3, sqrt(10 * ratios.low / ratios.high));
    return (span){fmax(ratios.low / margin, 1e-12), fmin(ratios.high * margin, 1e12)};
}

static void write_curve(FILE *script, const sskin_fit *fit, span ratios) {
    double ratio[CURVE_POINTS], mean[CURVE_POINTS], error[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++)
        ratio[i] =
            fmin(ratios.low * pow(ratios.high / ratios.low, i / (CURVE_POINTS - 1.0)), ratios.high);
    cli_check(sskin_fit_band(fit, ratio, CURVE_POINTS, mean, error));
    fputs("$curve << END\n", script);
    for (int i = 0; i < CURVE_POINTS; i++)
        TABLE_ROW(script, ratio[i], 1e3 * mean[i], 1e3 * WIDTH_95 * error[i]);
    fputs("END\n", script);
}

static void draw_drift(FILE *script, const fit_result *result, span ratios) {
    double reversal = 0, error = 0;
    const bool reverses =
        sskin_fit_critical_mass_ratio(result->fit, &reversal, &error) == SSKIN_OK &&
        reversal > ratios.low && reversal < ratios.high;
    const char *rule = sskin_drift_table_rule(result->table);
    fprintf(script,
            "$reversal << END\n%.17g,0\nEND\n"
            "set tmargin at screen 0.88\nset bmargin at screen 0.38\n"
            "set key at screen 0.52, 0.985 top center vertical maxrows 2 width -3\n"
            "set ylabel 'Drift toward the inactive robot (mm/s)'\nset format x ''\n"
            "plot $curve using 1:($2-$3):($2+$3) with filledcurves lt 1 fs transparent solid 0.2 "
            "noborder title '%s', "
            "$curve using 1:2 with lines lt 1 lw 2 title '%s, χ² = %.3g for %zu d.o.f.', "
            "$data using 1:2:3 with yerrorbars lt 2 pt 7 ps 0.7 title 'Data ± 1 s.e.%s%s%s'",
            reversal, result->count ? "95% confidence band" : "", result->count ? "Fit" : "Model",
            sskin_fit_chi2(result->fit, 0), sskin_fit_degrees_of_freedom(result->fit),
            rule ? " (" : "", rule ? rule : "", rule ? " rule)" : "");
    if (reverses)
        fprintf(script,
                ", $reversal with points pt 13 ps 1.1 lc 'black' title 'Reversal at %.3g ± %.2g'",
                reversal, error);
    fputc('\n', script);
}

static void draw_residuals(FILE *script, const fit_result *result) {
    const double *residuals = sskin_fit_residuals(result->fit);
    double largest = 2;
    bool perpendicular = false;
    for (size_t i = 0; i < 3 * sskin_drift_table_row_count(result->table); i++) {
        largest = fmax(largest, fabs(residuals[i]));
        perpendicular |= i % 3 == 2 && !isnan(residuals[i]);
    }
    const double tic = ceil(0.8 * largest);
    fprintf(script,
            "set tmargin at screen 0.32\nset bmargin at screen 0.12\nset format x '%%h'\n"
            "set xlabel 'Mass ratio, robot / ring'\nset ylabel 'Model − data (s.e.)'\n"
            "set yrange [%g:%g]\nset ytics %g\n"
            "set key at graph 1, 1.02 bottom right horizontal samplen 1\n"
            "plot $data using 1:4 with points lt 2 pt 7 ps 0.7 title '%s'",
            -1.4 * tic, 1.4 * tic, tic, result->spreads ? "mean" : "");
    if (result->spreads)
        fputs(", $data using 1:5 with points lt 3 ps 0.8 title 's.d. along'", script);
    if (perpendicular)
        fputs(", $data using 1:6 with points lt 4 ps 0.8 title 's.d. across'", script);
}

void plot_fit(const char *path, const fit_result *result) {
    FILE *script = plot_begin(path, 6.4, 5.8);
    const span ratios = write_data(script, result);
    write_curve(script, result->fit, ratios);
    fprintf(script,
            "set logscale x\nset xrange [%.17g:%.17g]\nset xzeroaxis lc rgb 'gray50' lt 1 lw 0.5\n"
            "set lmargin at screen 0.135\nset rmargin at screen 0.97\nset multiplot\n",
            ratios.low, ratios.high);
    if (ratios.low >= 0.01 && ratios.high <= 100)
        fputs("set xtics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)\n", script);
    draw_drift(script, result, ratios);
    draw_residuals(script, result);
    plot_end(script, path);
}
