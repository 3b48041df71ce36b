/* The data of the plots, trial by trial or ring by ring. */
#include "arena/program.h"
#include "common/plot.h"

#include <sskin/design.h>

#include <string.h>

enum { MAX_PATHS = 10, PATH_POINTS = 600, POINTS = 120 };
enum { LEAST_RATTLING_SECONDS = 20 };

/* The curves that are averaged over the trials: a panel, which is also a table, and its columns. */
static struct curve {
    const char *name, *x, *y;
    double at[POINTS], sum[POINTS];
} curves[] = {{"msd", "lag", "msd"},
              {"area-fraction", "time", "area_fraction"},
              {"temperature", "time", "temperature"},
              {"rattling", "time", "rattling"}};
static struct curve *const curves_end = curves + sizeof curves / sizeof *curves;

static double trials;

void figure_begin(const sskin_arena *arena, double duration, bool prefer_drift) {
    const bool free_ring = arena_value(arena, "ring") != 0 && arena_value(arena, "ring_fixed") == 0;
    const bool driven = arena_value(arena, "pattern") != 0 || arena_rows(arena, "drive", NULL) > 0;
    const bool led = arena_value(arena, "light") != 0 || arena_rows(arena, "route", NULL) > 0;

    const char *panels = free_ring && !led ? "paths msd" : "paths";
    if (free_ring && prefer_drift && arena_value(arena, "inactive") > 0)
        panels = "sweep";
    else if (!free_ring && driven && duration >= LEAST_RATTLING_SECONDS)
        panels = "rattling";
    else if (!free_ring && arena_value(arena, "robots") > 2)
        panels = "area-fraction temperature";

    plot_panels(panels);
    plot_text("name", "MSD");
    if (led && arena_rows(arena, "route", NULL) == 0)
        plot_text("title", "Light at (%g, %g) mm", 1e3 * arena_value(arena, "light_x"),
                  1e3 * arena_value(arena, "light_y"));
    plot_text("title", "Centre of %s; a dot ends each path",
              arena_value(arena, "ring") != 0 ? "the ring" : "robot1");
}

bool figure_needs_takes(void) {
    return plot_wants("path") || plot_wants("rattling") || plot_wants("temperature");
}

/* Against time, each point is a mean over its share of the rows. Lags are even on a log axis. */
static void add_curve(const sskin_trial *trial, struct curve *to) {
    sskin_columns *table = NULL;
    sskin_trial_table(trial, to->name, &table);
    const size_t rows = sskin_columns_rows(table);

    for (size_t k = 0; k < POINTS && rows > 0; k++) {
        size_t first = k * rows / POINTS, count = rows < POINTS ? 1 : rows / POINTS;
        if (to == curves) {
            first = (size_t)pow(fmax((double)rows / 2, 1), (double)k / (POINTS - 1)) - 1;
            count = 1;
        }

        to->at[k] = sskin_columns_numbers(table, to->x)[first + count / 2];
        for (size_t i = first; i < first + count; i++)
            to->sum[k] += sskin_columns_numbers(table, to->y)[i] / (double)count;
    }
    sskin_columns_free(table);
}

void figure_add_take(const sskin_arena *arena, const sskin_take *take) {
    if (!figure_needs_takes())
        return;

    const size_t last = sskin_take_frame_count(take) - 1;
    plot_series("Path %g", trials + 1);
    for (size_t k = 0; k <= PATH_POINTS && trials < MAX_PATHS; k++) {
        const double *xy = &sskin_take_xy(take, 0)[2 * (k * last / PATH_POINTS)];
        PLOT_ROW("path", xy[0], xy[1]);
        PLOT_ROW("ends", k == PATH_POINTS ? xy[0] : NAN, xy[1]);
    }
    PLOT_ROW("path", NAN);
    trials++;

    sskin_analyzer *analyzer = NULL;
    sskin_trial *trial = NULL;
    cli_check(sskin_arena_analyzer(arena, &analyzer));
    cli_check(sskin_trial_new(analyzer, take, &trial));
    for (struct curve *each = curves; each < curves_end; each++)
        if (plot_wants(each->name))
            add_curve(trial, each);
    sskin_trial_free(trial);
    sskin_analyzer_free(analyzer);
}

/* The ring's mass comes before its drifts, whose marks have the names of their columns. */
void figure_add_mean(const char *column, sskin_mean values) {
    static double ring_mass;
    if (strcmp(column, "ring_mass") == 0)
        ring_mass = values.mean;
    if (plot_wants("measured"))
        PLOT_ROW(column, ring_mass, values.mean, values.error);
}

static void add_comparisons(const sskin_arena *arena, const sskin_drift_table *paper) {
#define CELL(name) sskin_drift_table_column(paper, name)[i]
    for (size_t i = 0; sskin_arena_is_papers(arena) && i < sskin_drift_table_row_count(paper); i++)
        PLOT_ROW("measured", CELL("ring_mass"), CELL("mean_par"),
                 CELL("sd_par") / sqrt(CELL("trials")));

    /* The curve spans the paper's rings and the user's. */
    const double own = arena_value(arena, "ring_mass"), low = fmin(0.008, own / 2);
    sskin_model *model = NULL;
    if (sskin_arena_model(arena, &model) != SSKIN_OK)
        cli_note("warning: the plot has no kinetic model: %s", sskin_last_error());
    for (int k = 0; model != NULL && k <= POINTS; k++) {
        const double ring = low * pow(fmax(0.256, 2 * own) / low, (double)k / POINTS);
        double ratio = arena_value(arena, "robot_mass") / ring, mean = 0;
        if (sskin_model_predict(model, &ratio, 1, NULL, NULL, &mean, NULL, NULL) == SSKIN_OK)
            PLOT_ROW("model", ring, mean);
    }
    sskin_model_free(model);
}

void figure_end(const char *path, const sskin_arena *arena, const sskin_drift_table *paper) {
    if (plot_wants("measured"))
        add_comparisons(arena, paper);

    plot_series("Mean of %g trial%s", trials, trials > 1 ? "s" : "");
    for (const struct curve *each = curves; each < curves_end; each++)
        for (size_t k = 0; k < POINTS && each->at[POINTS - 1] > 0; k++)
            PLOT_ROW(each->name, each->at[k], each->sum[k] / trials);
    for (size_t k = 0; k < POINTS; k++)
        PLOT_ROW("diffusion", curves->at[k], 1e-6 * curves->at[k]);

    const double *rows = NULL;
    for (size_t i = 0; i < arena_rows(arena, "walls", &rows); i++)
        PLOT_ROW("walls", rows[4 * i], rows[4 * i + 1], rows[4 * i + 2], rows[4 * i + 3]);
    for (size_t i = 0; i < arena_rows(arena, "route", &rows); i++)
        PLOT_ROW("route", rows[2 * i], rows[2 * i + 1]);
    plot_save(path);
}
