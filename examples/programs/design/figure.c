#include "design/figure.h"

#include "common/plot.h"
#include "common/table.h"

#include <string.h>

/* A data block of each row's series, counted from 1, and some columns in g and mm/s. */
static void write_block(FILE *script, const sskin_design *design, const char *name,
                        const char *const *columns) {
    const sskin_columns *table = sskin_design_table(design, name);
    const char *const *series = sskin_columns_texts(table, "series");
    double number = 0;

    fprintf(script, "$%s << END\n", name);
    for (size_t row = 0; row < sskin_columns_rows(table); row++) {
        number += row == 0 || strcmp(series[row], series[row - 1]) != 0;
        for (const char *const *column = columns; *column != NULL; column++)
            table_number(script, 1e3 * sskin_columns_numbers(table, *column)[row], ',');
        TABLE_ROW(script, number);
    }
    fputs("END\n", script);
}

static void write_intervals(FILE *script, const sskin_columns *rings) {
    const char *const *series = sskin_columns_texts(rings, "series");
    size_t number = 0;

    for (size_t row = 0; row < sskin_columns_rows(rings); row++) {
        number += row == 0 || strcmp(series[row], series[row - 1]) != 0;
        if (strcmp(sskin_columns_texts(rings, "verdict")[row], "found") == 0)
            fprintf(script,
                    "set object rectangle from %g, graph 0 to %g, graph 1 fc lt %zu "
                    "fs transparent solid 0.15 noborder\n",
                    1e3 * sskin_columns_numbers(rings, "low")[row],
                    1e3 * sskin_columns_numbers(rings, "high")[row], number);
    }
}

static void write_labels(FILE *script, const sskin_columns *agreement, bool by_mass) {
    for (size_t i = 1; i <= sskin_columns_rows(agreement); i++) {
        fputs("set label ", script);
        plot_text(script, sskin_columns_texts(agreement, "series")[i - 1]);
        if (by_mass)
            fprintf(script, " at graph 0.98, graph 0.8 offset 0, 1 - %zu right tc lt %zu front\n",
                    i, i);
        else
            fprintf(script, " at first %zu, graph -0.03 right rotate by 25\n", i);
    }
}

static void write_title(FILE *script, const sskin_columns *agreement) {
    const size_t series = sskin_columns_rows(agreement);
    size_t differing = 0;
    for (size_t i = 0; i < series; i++)
        differing += sskin_columns_numbers(agreement, "agrees")[i] == 0;

    if (series == 1)
        plot_variable(script, "heading", "T%s", sskin_columns_texts(agreement, "text")[0] + 1);
    else
        plot_variable(script, "heading", "The kinetic model disagrees with the arena in %zu of %zu",
                      differing, series);
    if (series == 1 || differing > 0)
        fputs("set title heading noenhanced\n", script);
}

void figure_draw(const char *path, const sskin_design *design) {
    const sskin_columns *agreement = sskin_design_table(design, "agreement");
    const size_t series = sskin_columns_rows(agreement);
    const bool by_mass = sskin_columns_rows(sskin_design_table(design, "points")) > series;
    FILE *script = plot_begin(path, 6.4, 4.4);

    write_block(script, design, "points",
                (const char *const[]){"ring_mass", "mean_par", "mean_par_error", "mean_par_start",
                                      "mean_par_model", NULL});
    write_block(script, design, "model", (const char *const[]){"ring_mass", "mean_par", NULL});

    write_intervals(script, sskin_design_table(design, "rings"));
    write_labels(script, agreement, by_mass);
    write_title(script, agreement);
    plot_number(script, "series", (double)series);
    plot_include(script, by_mass ? "design/masses.gp" : "design/series.gp");
    plot_end(script, path);
}

/* The first step comes again at the end, to close the last. */
static void write_gait(FILE *script, const sskin_design *design, const char *name) {
    const sskin_gait *gait = sskin_arena_gait(sskin_design_arena(design, name), 0);
    sskin_columns *steps = NULL;
    cli_check(sskin_gait_timing(gait, SSKIN_SERVO_SPEED, &steps));
    const double *first = sskin_columns_numbers(steps, "servo1");
    const double *second = sskin_columns_numbers(steps, "servo2");

    fprintf(script, "$%s << END\n", name);
    for (size_t i = 0; i < sskin_columns_rows(steps); i++)
        TABLE_ROW(script, sskin_columns_numbers(steps, "start")[i], first[i], second[i]);
    TABLE_ROW(script, sskin_gait_period(gait), first[0], second[0]);
    fputs("END\n", script);
    sskin_columns_free(steps);
}

static void write_pairs(FILE *script, const sskin_design *design, const char *name,
                        const char *const columns[2], const double scales[2]) {
    const sskin_columns *table = sskin_design_table(design, name);

    fprintf(script, "$%s << END\n", name);
    for (size_t i = 0; i < sskin_columns_rows(table); i++)
        TABLE_ROW(script, scales[0] * sskin_columns_numbers(table, columns[0])[i],
                  scales[1] * sskin_columns_numbers(table, columns[1])[i]);
    fputs("END\n", script);
}

void figure_draw_optimum(const char *path, const sskin_design *design) {
    const sskin_columns *result = sskin_design_table(design, "result");
    const char *unit = sskin_columns_unit(result, "mean");
    const double scale = strcmp(unit, "m/s") == 0 ? 1e3 : 1;
    FILE *script = plot_begin(path, 10, 3.6);

    write_pairs(script, design, "progress", (const char *[]){"spent", "mean"},
                (double[]){1, scale});
    write_pairs(script, design, "check", (const char *[]){"mean", "mean_error"},
                (double[]){scale, scale});
    write_gait(script, design, "start");
    write_gait(script, design, "winner");

    plot_variable(script, "goal", "%s%s%s%s", *sskin_columns_texts(result, "measure"),
                  unit[0] ? " (" : "", scale > 1 ? "mm/s" : unit, unit[0] ? ")" : "");
    plot_include(script, "design/optimum.gp");
    plot_end(script, path);
}
