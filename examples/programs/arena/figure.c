#include "arena/figure.h"

#include "common/cli.h"
#include "common/measured.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/analysis.h>
#include <sskin/model.h>

#include <math.h>
#include <stdlib.h>

enum { MAX_PATHS = 20, PATH_POINTS = 600, CURVE_POINTS = 120 };

struct figure {
    const char *path;
    const scene *chosen;
    const sskin_arena *arena;
    FILE *script; /* its data block $paths is open until the end */
    size_t trials;
    /* Over trials: against time, the area fraction and the temperature; or against lag, the MSD. */
    double abscissa[CURVE_POINTS];
    average curves[2][CURVE_POINTS];
    double drifts[MEASURED_RINGS][5]; /* g; then mean and error by each rule, mm/s */
    size_t masses;
};

figure *figure_begin(const char *path, const scene *chosen, const sskin_arena *arena) {
    const bool two_panels = chosen->figure == FIGURE_CLOUD || chosen->figure == FIGURE_MSD;
    figure *drawing = cli_allocate(1, sizeof *drawing);
    *drawing = (figure){path, chosen, arena,
                        plot_begin(path, two_panels ? 8.6 : 6.4, two_panels ? 4 : 4.6)};
    fputs("$paths << END\n", drawing->script);
    return drawing;
}

/* A row is x and y in mm from the start, the path's number, and 1 at its end. */
static void add_path(figure *drawing, const summary *trial) {
    const size_t last = trial->frames - 1;
    for (size_t k = 0; k <= PATH_POINTS; k++) {
        const double *centre = &trial->centre[2 * (k * last / PATH_POINTS)];
        TABLE_ROW(drawing->script, 1e3 * (centre[0] - trial->centre[0]),
                  1e3 * (centre[1] - trial->centre[1]), (double)drawing->trials + 1,
                  k == PATH_POINTS);
    }
    fputc('\n', drawing->script);
}

/* Each point is the mean over its share of the time. */
static void add_cloud(figure *drawing, const summary *trial) {
    const size_t steps = trial->frames - 1;
    for (size_t i = 0; i < steps; i++) {
        const size_t k = i * CURVE_POINTS / steps;
        drawing->abscissa[k] = trial->time[steps] * ((double)k + 0.5) / CURVE_POINTS;
        average_add(&drawing->curves[0][k], trial->area_fraction[i]);
        average_add(&drawing->curves[1][k], 1e6 * trial->temperature[i]);
    }
}

/* Lags are evenly spaced on a log axis, up to half of the trial. */
static void add_msd(figure *drawing, const summary *trial) {
    sskin_msd *msd = NULL;
    cli_check(sskin_msd_new(trial->centre, trial->time, &trial->frames, 1, 0, 0, &msd));
    const size_t lags = sskin_msd_lag_count(msd);
    double *lag = cli_allocate(2 * lags, sizeof *lag), *value = lag + lags;
    cli_check(sskin_msd_values(msd, lag, value, NULL, NULL));
    for (size_t k = 0; k < CURVE_POINTS; k++) {
        const size_t i = (size_t)pow(fmax((double)lags / 2, 1), (double)k / (CURVE_POINTS - 1)) - 1;
        drawing->abscissa[k] = lag[i];
        average_add(&drawing->curves[0][k], 1e6 * value[i]);
    }
    free(lag);
    sskin_msd_free(msd);
}

void figure_add_trial(figure *drawing, const summary *trial) {
    if (drawing->trials < MAX_PATHS)
        add_path(drawing, trial);
    if (drawing->chosen->figure == FIGURE_CLOUD)
        add_cloud(drawing, trial);
    if (drawing->chosen->figure == FIGURE_MSD)
        add_msd(drawing, trial);
    drawing->trials++;
}

void figure_add_means(figure *drawing, const average means[COLUMNS]) {
    double *row = drawing->drifts[drawing->masses++];
    row[0] = 1e3 * means[RING_MASS].mean;
    for (int rule = 0; rule < 2; rule++) {
        const average *drift = &means[rule == 0 ? V_PAR_START : V_PAR_MIDPOINT];
        row[1 + 2 * rule] = drift->count > 0 ? 1e3 * drift->mean : NAN;
        row[2 + 2 * rule] = drift->count > 1 ? 1e3 * average_error(drift) : 0;
    }
}

void figure_write_walls(FILE *script, const sskin_arena *arena) {
    double walls[MAZE_WALLS][4];
    maze_walls(arena, walls);
    fputs("$walls << END\n", script);
    for (size_t i = 0; i <= MAZE_WALLS; i++)
        table_row(script, walls[i % MAZE_WALLS], 2);
    fputs("END\n", script);
}

static void draw_paths(const figure *drawing) {
    FILE *script = drawing->script;
    const sskin_arena *arena = drawing->arena;
    fputs("stats $paths using (abs($1) > abs($2) ? abs($1) : abs($2)) nooutput\n"
          "reach = 1.1 * STATS_max + 0.1\nset size ratio -1\n"
          "set xlabel 'x (mm)'\nset ylabel 'y (mm)'\nset key above\n",
          script);
    const double *goal = maze_route[MAZE_POINTS - 1];
    fprintf(script, "$goal << END\n%g,%g\nEND\n", 1e3 * goal[0], 1e3 * goal[1]);
    if (drawing->chosen->maze)
        figure_write_walls(script, arena);
    else if (setting(arena, "light") != 0)
        fprintf(script, "set title 'Light at (%g, %g) mm'\n", 1e3 * setting(arena, "light_x"),
                1e3 * setting(arena, "light_y"));
    fprintf(script,
            "plot %s $paths using 1:2:3 with lines lw 0.7 lc variable title 'Centre of the %s', "
            "$paths using 1:($4 > 0 ? $2 : NaN) with points pt 7 ps 0.5 lc 'black' title 'End of a "
            "run'\n",
            drawing->chosen->maze
                ? "[-180:780] [-180:480] $walls using (1e3*$1):(1e3*$2) with "
                  "lines lt 7 lw 4 title 'Walls', $goal with points lt 2 pt 6 ps 2 title 'Goal',"
                : "[-reach:reach] [-reach:reach]",
            setting(arena, "ring") != 0 ? "ring" : "robots");
}

static void draw_cloud(const figure *drawing) {
    fprintf(drawing->script, "set multiplot layout 1,2 title 'Mean of %zu trial%s'\n",
            drawing->trials, drawing->trials == 1 ? "" : "s");
    fputs("set xlabel 'Time (s)'\nset yrange [0:*]\nset offsets 0,0,1e-3,0\n"
          "set ylabel 'Area fraction φ'\n"
          "plot $curves using 1:2 with lines lt 1 notitle\n"
          "set ylabel 'Granular temperature (mm²/s²)'\nset yrange [0:*]\n"
          "plot $curves using 1:3 with lines lt 2 notitle\n",
          drawing->script);
}

static void draw_msd(const figure *drawing) {
    fputs("set multiplot layout 1,2\n", drawing->script);
    draw_paths(drawing);
    fprintf(drawing->script,
            "unset title\nset size noratio\nset logscale xy\nset format y '10^{%%T}'\n"
            "set xlabel 'Lag (s)'\nset ylabel 'Mean squared displacement (mm²)'\n"
            "set key inside top left vertical\n"
            "plot $curves using 1:2 with lines lt 1 title 'Mean of %zu trial%s', "
            "x with lines lt 7 dt 2 lw 1 title 'Slope 1, as in diffusion'\n",
            drawing->trials, drawing->trials == 1 ? "" : "s");
}

static void write_model(FILE *script) {
    sskin_model *model = NULL;
    cli_check(sskin_model_new(&model));
    double robot_mass = 0;
    cli_check(sskin_model_get(model, "robot_mass", &robot_mass));
    fputs("$model << END\n", script);
    for (int k = 0; k <= CURVE_POINTS; k++) {
        const double mass = 0.008 * pow(32, (double)k / CURVE_POINTS), ratio = robot_mass / mass;
        double mean = 0;
        cli_check(sskin_model_predict(model, &ratio, 1, NULL, NULL, &mean, NULL, NULL));
        TABLE_ROW(script, 1e3 * mass, 1e3 * mean);
    }
    fputs("END\n", script);
    sskin_model_free(model);
}

static void draw_drift(const figure *drawing) {
    FILE *script = drawing->script;
    write_model(script);
    fputs("$measured << END\n", script);
    for (const measured_ring *ring = measured_rings; ring < measured_rings + MEASURED_RINGS; ring++)
        TABLE_ROW(script, 1e3 * ring->ring_mass, 1e3 * ring->mean_par,
                  1e3 * ring->sd_par / sqrt(ring->trials));
    fputs("END\n$drifts << END\n", script);
    for (size_t i = 0; i < drawing->masses; i++)
        table_row(script, drawing->drifts[i], 5);
    fputs("END\nset logscale x\nset autoscale xfix\nset xtics (1, 2, 5, 10, 20, 50, 100, 200, 500, "
          "1000)\n"
          "set xlabel 'Ring mass (g)'\n"
          "set ylabel 'Velocity toward the inactive robot (mm/s), ±1 s.e.'\n"
          "set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5\n"
          "plot $model with lines lt 7 title 'Kinetic model, at its defaults', "
          "$measured with yerrorbars lt 2 ps 0.7 title 'Measured by Savoie et al., start rule', "
          "$drifts using ($1*1.03):2:3 with yerrorbars lt 1 ps 0.7 title 'Arena, start rule "
          "(shifted right)', "
          "$drifts using ($1/1.03):4:5 with yerrorbars lt 3 ps 0.7 title 'Arena, midpoint rule "
          "(shifted left)'\n",
          script);
}

void figure_end(figure *drawing) {
    fputs("END\n$curves << END\n", drawing->script);
    for (size_t k = 0; k < CURVE_POINTS; k++) {
        const average *first = &drawing->curves[0][k], *second = &drawing->curves[1][k];
        if (first->count + second->count > 0)
            TABLE_ROW(drawing->script, drawing->abscissa[k], first->mean, second->mean);
    }
    fputs("END\n", drawing->script);
    static void (*const draw[])(const figure *) = {[FIGURE_PATHS] = draw_paths,
                                                   [FIGURE_CLOUD] = draw_cloud,
                                                   [FIGURE_MSD] = draw_msd,
                                                   [FIGURE_DRIFT] = draw_drift};
    draw[drawing->chosen->figure](drawing);
    plot_end(drawing->script, drawing->path);
    free(drawing);
}
