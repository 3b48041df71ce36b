#include "calibrate/figure.h"

#include "common/plot.h"
#include "common/table.h"

#include <math.h>

void figure_draw(const char *path, const sskin_columns *statistics) {
    const double *lag = sskin_columns_numbers(statistics, "lag");
    const double *mass = sskin_columns_numbers(statistics, "ring_mass");
    const size_t rows = sskin_columns_rows(statistics);

    bool takes = false;
    double lightest = INFINITY, heaviest = 0;
    for (size_t row = 0; row < rows; row++) {
        takes = takes || !isnan(lag[row]);
        lightest = fmin(lightest, 1e3 * mass[row]);
        heaviest = fmax(heaviest, 1e3 * mass[row]);
    }
    const bool rings = heaviest > 0;

    FILE *script = plot_begin(path, takes && rings ? 10 : 6.4, 4.4);
    fputs("$statistics << END\n", script);
    for (size_t row = 0; row < rows; row++) {
        table_text(script, sskin_columns_texts(statistics, "statistic")[row], ',');
        TABLE_ROW(script, isnan(lag[row]) ? mass[row] : lag[row],
                  sskin_columns_numbers(statistics, "measured")[row],
                  sskin_columns_numbers(statistics, "error")[row],
                  sskin_columns_numbers(statistics, "simulated")[row]);
    }
    fputs("END\n", script);

    plot_number(script, "takes", takes);
    plot_number(script, "rings", rings);
    plot_number(script, "lightest", lightest);
    plot_number(script, "heaviest", heaviest);
    plot_include(script, "calibrate/figure.gp");
    plot_end(script, path);
}
