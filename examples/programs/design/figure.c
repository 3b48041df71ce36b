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
