/* The data of the plots, trial by trial. */
#include "analyze/analyze.h"

/* Past these, only every so many points of a path, or trials, are drawn. */
enum { MOST_POINTS = 8000, MOST_TRIALS = 200, MOST_NAMED = 8 };

/* The panels of some tables. Every other table has a panel of its own name. */
static const char *const panels_of[][2] = {{"trials", "paths velocity drift msd"},
                                           {"msd ensemble", "msd slope"},
                                           {"timeline flagged", "inactive"},
                                           {"lost gaps jumps", "faults"},
                                           {"patterns switches", "patterns"}};

static const char *msd_mark;
static bool has_ring;
static double first_lag = NAN, last_lag = NAN;

void figure_begin(const char *table, const sskin_analyzer *analyzer, bool ring) {
    const char *panels = table;
    for (size_t i = 0; i < sizeof panels_of / sizeof *panels_of; i++)
        if (strstr(panels_of[i][0], table) != NULL)
            panels = panels_of[i][1];

    const bool about_mean = setting(analyzer, "about_mean") != 0;
    msd_mark = about_mean ? "about_mean" : "msd";
    has_ring = ring;
    plot_panels(panels);
    plot_text("name", about_mean ? "MSD about the mean" : "MSD");
    plot_text("title", ring ? "The ring, from its start" : "The robots");
    plot_text("rule", "%s rule, stride %g", setting(analyzer, "rule") != 0 ? "start" : "midpoint",
              setting(analyzer, "stride"));
}

/* The ring's path from its first place, or those of all the robots in one frame. */
static void add_paths(const sskin_take *take) {
    const size_t bodies = sskin_take_body_count(take), frames = sskin_take_frame_count(take);
    for (size_t body = has_ring ? bodies - 1 : 0; body < bodies; body++) {
        const double *xy = sskin_take_xy(take, body), *start = xy;
        if (!has_ring)
            plot_series("%s", sskin_take_body_name(take, body));
        for (size_t i = 0; i < 2 * frames; i += 2 * (frames / MOST_POINTS + 1)) {
            start = isnan(*start) ? &xy[i] : start;
            PLOT_ROW("path", xy[i] - (has_ring ? start[0] : 0),
                     xy[i + 1] - (has_ring ? start[1] : 0));
        }
        PLOT_ROW("path", NAN);
    }
}

/* Without the folder, if all the files are in one. */
static const char *short_name(const char *path) {
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; slash != NULL && i < source_count; i++)
        if (strncmp(sources[i].name, path, (size_t)(slash + 1 - path)) != 0)
            return path;
    return slash != NULL ? slash + 1 : path;
}

/* A few trials have a colour each, and are named with their measure. More go by their ring. */
static void name_trial(const char *file, const sskin_columns *row) {
    const double mass = *NUMBERS(row, "ring_mass");
    if (plot_wants("gaps") || plot_wants("timeline") || plot_wants("patterns"))
        plot_series("%s", source_count > 1 ? file : "");
    else if (source_count > MOST_NAMED)
        plot_series(mass > 0 ? "Ring of %.4g g" : "All trials", 1e3 * mass);
    else if (plot_wants("msd") && !isnan(*NUMBERS(row, "exponent")))
        plot_series("%s, γ = %.2f", file, *NUMBERS(row, "exponent"));
    else if (plot_wants("lorenz"))
        plot_series("%s, G = %.3f", file, *NUMBERS(row, "gini"));
    else
        plot_series("%s", file);
}

/* `trial` is NULL if it is only a part of an ensemble. */
void figure_add(size_t index, const sskin_trial *trial, const sskin_columns *row) {
    first_lag = fmin(first_lag, *NUMBERS(row, "first_lag"));
    last_lag = fmax(last_lag, *NUMBERS(row, "last_lag"));
    name_trial(short_name(sources[index].name), row);
    plot_table("row", row);
    if (trial == NULL || index % ((source_count - 1) / MOST_TRIALS + 1) != 0)
        return;

    const sskin_take *take = sskin_trial_take(trial);
    const double *time = sskin_take_time(take), end = time[sskin_take_frame_count(take) - 1];
    for (size_t i = 0; plot_wants("seen") && i < sskin_take_body_count(take); i++)
        PLOT_ROW("seen", time[0], plot_name(sskin_take_body_name(take, i)), end);
    PLOT_ROW("lorenz", 0, 0);

    const char *name = NULL;
    for (size_t i = 0; (name = sskin_trial_table_name(i)) != NULL; i++) {
        sskin_columns *table = NULL;
        if (plot_wants(name) && sskin_trial_table(trial, name, &table) == SSKIN_OK)
            plot_table(strcmp(name, "msd") == 0 ? msd_mark : name, table);
        sskin_columns_free(table);
    }
    add_paths(take);
}

void figure_end(const char *path, const sskin_columns *whole) {
    /* The lags of each ensemble start again. */
    const double *lag = NUMBERS(whole, "lag");
    for (size_t first = 0, end = 1; lag != NULL && end <= sskin_columns_rows(whole); end++) {
        if (end < sskin_columns_rows(whole) && lag[end] > lag[end - 1])
            continue;
        const double mass = NUMBERS(whole, "ring_mass")[first];
        plot_series(mass > 0 ? "γ = %.2f, ring of %.4g g" : "γ = %.2f",
                    NUMBERS(whole, "exponent")[first], 1e3 * mass);
        plot_rows(msd_mark, whole, first, end);
        first = end;
    }

    if (source_count > MOST_TRIALS && whole == NULL)
        cli_note("the plot has the curves of one trial in %zu",
                 (source_count - 1) / MOST_TRIALS + 1);
    plot_table("summary", whole);
    PLOT_ROW("fitted", first_lag, last_lag);
    plot_text("lags", "%.3g to %.3g", first_lag, last_lag);
    plot_save(path);
}
