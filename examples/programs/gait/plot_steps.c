#include "common/plot.h"
#include "common/table.h"
#include "gait/steps.h"

/* More numbers than this would crowd the path, so only some steps get one. */
enum { MAX_LABELS = 20 };

static void write_moves(FILE *script, const step_row *steps, size_t count) {
    fputs("$moves << END\n", script);
    for (size_t i = 0; i < count; i++) {
        const double *from = steps[i].degrees, *to = steps[(i + 1) % count].degrees;
        TABLE_ROW(script, from[0], from[1], to[0] - from[0], to[1] - from[1], (double)i + 1);
    }
    fputs("END\n", script);
}

/* Each step takes its mean time. Returns the period in s. */
static double write_cycle(FILE *script, const step_row *steps, size_t count) {
    double time = 0;
    fputs("$cycle << END\n", script);
    for (size_t i = 0; i < count; i++) {
        TABLE_ROW(script, time, steps[i].degrees[0], steps[i].degrees[1]);
        time += (steps[i].duration_ms + steps[i].jitter_ms / 2) / 1e3;
        TABLE_ROW(script, time, steps[i].degrees[0], steps[i].degrees[1]);
    }
    fputs("END\n", script);
    return time;
}

void plot_steps(const char *path, const char *name, const step_row *steps, size_t count) {
    FILE *script = plot_begin(path, 8, 3.6);
    write_moves(script, steps, count);
    const double period = write_cycle(script, steps, count);
    fprintf(script, "period = %.4f; stride = %zu\n", period, (count + MAX_LABELS - 1) / MAX_LABELS);
    fprintf(script, "set multiplot title 'Gait: %s, mean period %.10g s'\n", name, period);
    fputs("set tmargin at screen 0.83; set bmargin at screen 0.18\n"
          "set lmargin at screen 0.095; set rmargin at screen 0.3965\n"
          "set xrange [-15:195]; set yrange [-15:195]; set xtics 0,45,180; set ytics 0,45,180\n"
          "set xlabel 'Servo 1 (degrees)'; set ylabel 'Servo 2 (degrees)'\n"
          "set key at graph 0.5,1 center bottom horizontal\n"
          "plot $moves using 1:2:3:4 with vectors nohead lt 7 notitle, \\\n"
          "  $moves using 1:2:(0.6*$3):($3**2 + $4**2 > 40**2 ? 0.6*$4 : NaN) "
          "with vectors head filled size screen 0.012,20 fixed lt 7 notitle, \\\n"
          "  $moves every stride using 1:2 with points pt 7 ps 2.8 lc rgb '#DDDDDD' "
          "title 'Step number', \\\n"
          "  $moves every stride using 1:2:(sprintf('%d', $5)) with labels notitle\n"
          "set lmargin at screen 0.52; set rmargin at screen 0.97\n"
          "set xrange [0:period]; set xtics autofreq\n"
          "set xlabel 'Time (s)'; set ylabel 'Commanded angle (degrees)'\n"
          "plot $cycle using 1:2 with lines lt 1 title 'Servo 1', \\\n"
          "  $cycle using 1:3 with lines lt 2 dt (5,3) title 'Servo 2'\n",
          script);
    plot_end(script, path);
}
