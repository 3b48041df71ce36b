#include "arena/program.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/design.h>

#include <string.h>

enum { MAX_PATHS = 20, PATH_POINTS = 600, POINTS = 120 };

/* A curve of rattling needs a few of its windows of 8 s. */
enum { LEAST_RATTLING_SECONDS = 20 };

static enum { NONE, PATHS, MSD, CLOUD, DRIFT, RATTLING } kind;
static const char *const kind_names[] = {"", "paths", "msd", "cloud", "drift", "rattling"};

static FILE *script; /* its data block $data is open until the end */
static double trials, abscissa[POINTS], sums[2][POINTS];

void figure_begin(const char *path, const sskin_arena *arena, double duration, bool prefer_drift) {
    const bool driven = arena_value(arena, "pattern") != 0 || arena_rows(arena, "drive", NULL) > 0;
    const bool free_ring = arena_value(arena, "ring") != 0 && arena_value(arena, "ring_fixed") == 0;
    if (free_ring && prefer_drift && arena_value(arena, "inactive") > 0)
        kind = DRIFT;
    else if (free_ring && arena_value(arena, "light") == 0 && arena_rows(arena, "route", NULL) == 0)
        kind = MSD;
    else if (!free_ring && driven && duration >= LEAST_RATTLING_SECONDS)
        kind = RATTLING;
    else if (!free_ring && arena_value(arena, "robots") > 2)
        kind = CLOUD;
    else
        kind = PATHS;

    script = kind == MSD || kind == CLOUD ? plot_begin(path, 8.6, 4) : plot_begin(path, 6.4, 4.6);
    fputs("$data << END\n", script);
}

bool figure_needs_takes(void) {
    return kind != NONE && kind != DRIFT;
}

/* Against time, each point is a mean over its share of the rows. Lags are even on a log axis. */
static void add_curve(const sskin_trial *trial, const char *name, const char *column, double *sum) {
    sskin_columns *table = NULL;
    if (sskin_trial_table(trial, name, &table) != SSKIN_OK) {
        cli_note("warning: the plot has no %s: %s", name, sskin_last_error());
        for (size_t k = 0; k < POINTS; k++)
            sum[k] = NAN;
        return;
    }

    const double *x = sskin_columns_numbers(table, kind == MSD ? "lag" : "time");
    const double *y = sskin_columns_numbers(table, column);
    const size_t rows = sskin_columns_rows(table);

    for (size_t k = 0; k < POINTS; k++) {
        size_t first = k * rows / POINTS, count = rows < POINTS ? 1 : rows / POINTS;
        if (kind == MSD) {
            first = (size_t)pow(fmax((double)rows / 2, 1), (double)k / (POINTS - 1)) - 1;
            count = 1;
        }

        abscissa[k] = x[first + count / 2];
        for (size_t i = first; i < first + count; i++)
            sum[k] += y[i] / (double)count;
    }
    sskin_columns_free(table);
}

void figure_add_take(const sskin_arena *arena, const sskin_take *take) {
    if (!figure_needs_takes())
        return;

    /* A row is a point of the first body's path, the path's number, and 1 at its end. */
    const size_t last = sskin_take_frame_count(take) - 1;
    for (size_t k = 0; k <= PATH_POINTS && trials < MAX_PATHS; k++) {
        const double *xy = &sskin_take_xy(take, 0)[2 * (k * last / PATH_POINTS)];
        TABLE_ROW(script, xy[0], xy[1], trials + 1, k == PATH_POINTS);
    }
    if (trials++ < MAX_PATHS)
        fputc('\n', script);

    sskin_analyzer *analyzer = NULL;
    sskin_trial *trial = NULL;
    cli_check(sskin_arena_analyzer(arena, &analyzer));
    cli_check(sskin_trial_new(analyzer, take, &trial));
    if (kind == MSD)
        add_curve(trial, "msd", "msd", sums[0]);
    if (kind == RATTLING)
        add_curve(trial, "rattling", "rattling", sums[0]);
    if (kind == CLOUD) {
        add_curve(trial, "area-fraction", "area_fraction", sums[0]);
        add_curve(trial, "temperature", "temperature", sums[1]);
    }
    sskin_trial_free(trial);
    sskin_analyzer_free(analyzer);
}

/* A row is a ring's mass, then its drift by the start rule and the midpoint rule, with errors. */
void figure_add_mean(const char *column, sskin_mean values) {
    const bool last = strcmp(column, "v_par") == 0;
    const bool drawn =
        last || strcmp(column, "ring_mass") == 0 || strcmp(column, "v_par_start") == 0;
    if (kind != DRIFT || !drawn)
        return;

    table_number(script, values.mean, ',');
    table_number(script, values.count > 1 ? values.error : 0, last ? '\n' : ',');
}

static void write_comparisons(const sskin_arena *arena, const sskin_drift_table *paper) {
    const double *mass = sskin_drift_table_column(paper, "ring_mass");
    const double *count = sskin_drift_table_column(paper, "trials");
    fputs("$measured << END\n", script);
    for (size_t i = 0; sskin_arena_is_papers(arena) && i < sskin_drift_table_row_count(paper); i++)
        TABLE_ROW(script, mass[i], sskin_drift_table_column(paper, "mean_par")[i],
                  sskin_drift_table_column(paper, "sd_par")[i] / sqrt(count[i]));

    /* The curve spans the paper's rings and the user's. */
    const double own = arena_value(arena, "ring_mass"), low = fmin(0.008, own / 1.2);
    sskin_model *model = NULL;
    if (sskin_arena_model(arena, &model) != SSKIN_OK)
        cli_note("warning: the plot has no kinetic model: %s", sskin_last_error());
    fputs("END\n$model << END\n", script);
    for (int k = 0; model != NULL && k <= POINTS; k++) {
        const double ring = low * pow(fmax(0.256, 1.2 * own) / low, (double)k / POINTS);
        double ratio = arena_value(arena, "robot_mass") / ring, mean = 0;
        if (sskin_model_predict(model, &ratio, 1, NULL, NULL, &mean, NULL, NULL) == SSKIN_OK)
            TABLE_ROW(script, ring, mean);
    }
    fputs("END\n", script);
    sskin_model_free(model);
}

void figure_end(const char *path, const sskin_arena *arena, const sskin_drift_table *paper) {
    fputs("END\n$curves << END\n", script);
    for (size_t k = 0; k < POINTS; k++)
        TABLE_ROW(script, abscissa[k], sums[0][k] / trials, sums[1][k] / trials);

    const double *rows = NULL;
    fputs("END\n$walls << END\n", script);
    for (size_t i = 0; i < arena_rows(arena, "walls", &rows); i++)
        table_row(script, &rows[4 * i], 4);
    fputs("END\n$route << END\n", script);
    for (size_t i = 0; i < arena_rows(arena, "route", &rows); i++)
        table_row(script, &rows[2 * i], 2);
    fputs("END\n", script);
    if (kind == DRIFT)
        write_comparisons(arena, paper);

    static const char *const shown[] = {"ring", "light", "light_x", "light_y", NULL};
    for (const char *const *name = shown; *name != NULL; name++)
        plot_number(script, *name, arena_value(arena, *name));
    plot_variable(script, "kind", "%s", kind_names[kind]);
    plot_number(script, "trials", trials);
    plot_include(script, "arena/figure.gp");
    plot_end(script, path);
}
