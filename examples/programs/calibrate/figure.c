#include "calibrate/figure.h"

#include "common/plot.h"

#include <math.h>
#include <stdbool.h>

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
    plot_columns(script, "statistics", statistics);
    plot_number(script, "takes", takes);
    plot_number(script, "rings", rings);
    plot_number(script, "lightest", lightest);
    plot_number(script, "heaviest", heaviest);
    plot_include(script, "calibrate/figure.gp");
    plot_end(script, path);
}
