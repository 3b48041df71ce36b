/* The data of the plots. Trial i has variables such as v_par<i>, and blocks such as $msd<i>. */
#include "analyze/analyze.h"

#define CHARTS "timeline flagged lost gaps jumps "
#define GRAPHS "patterns switches "

enum { MAX_POINTS = 8000, MAX_NODES = 20 };

static FILE *script;
static const char *kind, *msd_name;
static bool has_ring;
static size_t bars; /* in a chart so far, with one for the name of each file */

/* The trial in hand: its number, and the gap in its times (s) that breaks a curve. */
static const sskin_trial *trial;
static size_t number;
static double long_gap;

/* True if the plot is one of these, each of which ends in a space. */
static bool is(const char *kinds) {
    const char *found = strstr(kinds, kind);
    return found != NULL && found[strlen(kind)] == ' ';
}

static void set_text(const char *variable, size_t index, const char *text) {
    fprintf(script, "%s%zu = ", variable, index);
    plot_string(script, text);
    fputc('\n', script);
}

static void set_numbers(const sskin_columns *table, size_t row) {
    const char *name = NULL;
    for (size_t i = 0; (name = sskin_columns_name(table, i)) != NULL; i++)
        if (NUMBERS(table, name) != NULL && !isnan(NUMBERS(table, name)[row]))
            fprintf(script, "%s%zu = %.9e\n", name, number, NUMBERS(table, name)[row]);
}

void figure_begin(const char *path, const char *table, const sskin_analyzer *analyzer, bool ring) {
    kind = table;
    has_ring = ring;
    if (is(GRAPHS) && source_count > 1)
        cli_fail_usage("the graph of patterns is drawn for one trial, not %zu", source_count);

    double height = is(GRAPHS "msd ensemble ") ? 6 : 4.8;
    if (is(CHARTS))
        height = fmin(2 + 1.1 * (double)source_count, 20);
    script = plot_begin(path, is("trials ") ? 9.6 : 7.6, is("trials ") && ring ? 7.6 : height);

    msd_name = setting(analyzer, "about_mean") != 0 ? "msd_about_mean" : "msd";
    plot_variable(script, "kind", "%s", kind);
    plot_variable(script, "msd_name", "%s", msd_name);
    plot_variable(script, "rule", "%s rule, stride %g",
                  setting(analyzer, "rule") != 0 ? "start" : "midpoint",
                  setting(analyzer, "stride"));
    fprintf(script, "has_ring = %d; window = %g\n", ring, setting(analyzer, "window"));
}

static sskin_columns *table_of(const char *name) {
    sskin_columns *table = NULL;
    if (sskin_trial_table(trial, name, &table) != SSKIN_NO_SOLUTION && table == NULL)
        cli_fail("%s", sskin_last_error());
    return table;
}

/* Thinned rows of (time, x, y) from every `width`th value, and perhaps from the first point seen.
 * Returns the largest coordinate. */
static double write_points(const double *time, const double *x, const double *y, size_t width,
                           size_t count, bool from_start) {
    double x0 = from_start ? (double)NAN : 0, y0 = x0, reach = 0;

    for (size_t i = 0; i < count; i++) {
        if (isnan(x0)) {
            x0 = x[i * width];
            y0 = y[i * width];
        }
        reach = fmax(reach, fmax(fabs(x[i * width] - x0), fabs(y[i * width] - y0)));

        if (i > 0 && time[i] - time[i - 1] > long_gap)
            fputc('\n', script);
        if (i % (count / MAX_POINTS + 1) == 0 || i + 1 == count)
            TABLE_ROW(script, time[i], x[i * width] - x0, y[i * width] - y0);
    }
    return reach;
}

static void write_curve(const char *name, const char *time, const char *x, const char *y) {
    sskin_columns *table = table_of(name);
    fprintf(script, "$curve%zu << END\nnan,0,0\n", number);
    const double reach = write_points(NUMBERS(table, time), NUMBERS(table, x), NUMBERS(table, y), 1,
                                      sskin_columns_rows(table), false);
    fprintf(script, "END\ncurve_reach%zu = %.9e\n", number, reach);
    sskin_columns_free(table);

    if (reach == 0 && is("area-fraction temperature ") && source_count == 1)
        cli_fail("the %s is undefined or 0 throughout, so there is nothing to plot", name);
}

/* The lags thin out as they grow, for a log axis. */
static void write_msd(const sskin_columns *table, size_t first, size_t end) {
    const double *lag = NUMBERS(table, "lag"), *msd = NUMBERS(table, msd_name);

    fprintf(script, "$msd%zu << END\nnan,nan,nan\n", number);
    for (size_t i = first; i < end; i += (i - first) / 100 + 1)
        if (msd[i] > 0)
            TABLE_ROW(script, lag[i], msd[i], NUMBERS(table, "local_slope")[i]);
    fprintf(script, "END\nmsd_points%zu = |$msd%zu| - 1\n", number, number);
}

/* The ring's path from its start, or those of all the robots in one frame. */
static void write_paths(const sskin_take *take) {
    const size_t bodies = sskin_take_body_count(take), first = has_ring ? bodies - 1 : 0;
    double reach = 0;
    for (size_t i = 0; number == 1 && i < bodies; i++)
        set_text("robot", i + 1, sskin_take_body_name(take, i));

    fprintf(script, "paths%zu = %zu\n$lab%zu << END\n", number, bodies - first, number);
    for (size_t i = first; i < bodies; i++) {
        const double *xy = sskin_take_xy(take, i);
        reach = write_points(sskin_take_time(take), xy, xy + 1, 2, sskin_take_frame_count(take),
                             has_ring);
        fputs(reach > 0 ? "\n\n" : "0,0,0\n\n\n", script);
    }
    fprintf(script, "END\nlab_reach%zu = %.9e\n", number, reach);
}

/* Rows of (bar, start, end) from a table that has a column of bodies. */
static void write_spells(const char *block, const char *name, const char *start, const char *end) {
    sskin_columns *table = table_of(name);
    const char *const *names = sskin_columns_texts(table, "body");

    fprintf(script, "$%s%zu << END\nnan,nan,nan\n", block, number);
    for (size_t row = 0, body = 0; row < sskin_columns_rows(table); row++) {
        cli_check(sskin_take_find(sskin_trial_take(trial), names[row], &body));
        TABLE_ROW(script, (double)(bars + body + 2), NUMBERS(table, start)[row],
                  NUMBERS(table, end)[row]);
    }
    fputs("END\n", script);
    sskin_columns_free(table);
}

static void write_bars(const sskin_take *take, bool faults) {
    const size_t bodies = sskin_take_body_count(take) - (has_ring && !faults);
    const double *time = sskin_take_time(take);

    fprintf(script, "top%zu = %zu\n$whole%zu << END\n", number, bars + 1, number);
    for (size_t i = 0; i < bodies; i++)
        TABLE_ROW(script, (double)(bars + i + 2), time[0], time[sskin_take_frame_count(take) - 1]);
    fputs("END\n", script);

    if (!faults)
        write_spells("whole", "flagged", "start", "end");
    write_spells("spells", faults ? "gaps" : "timeline", "start", "end");
    write_spells("jumps", "jumps", "time", "time");

    for (size_t i = 0; i < bodies; i++)
        set_text("body", bars + i + 2, sskin_take_body_name(take, i));
    bars += bodies + 1;
}

/* The place of a name, or `count`. */
static size_t find(const char *const *names, size_t count, const char *name) {
    size_t place = 0;
    while (place < count && strcmp(names[place], name) != 0)
        place++;
    return place;
}

static void write_graph(void) {
    sskin_columns *nodes = table_of("patterns"), *edges = table_of("switches");
    const char *const *name = sskin_columns_texts(nodes, "inactive");
    const size_t all = sskin_columns_rows(nodes), count = all < MAX_NODES ? all : MAX_NODES;
    if (count == 0)
        cli_fail("no frame has all its flags, so there is no pattern to draw");
    if (count < all)
        cli_note("the graph shows the commonest %zu of %zu patterns", count, all);

    fprintf(script, "m = %zu\n", count);
    for (size_t i = 0; i < count; i++) {
        set_text("node", i, name[i]);
        fprintf(script, "size%zu = %.1f\n", i, NUMBERS(nodes, "frames")[i]);
    }

    for (size_t row = 0; row < sskin_columns_rows(edges); row++) {
        const size_t from = find(name, count, sskin_columns_texts(edges, "from")[row]);
        const size_t to = find(name, count, sskin_columns_texts(edges, "to")[row]);
        if (from < count && to < count)
            fprintf(script, "switches%zu = %.1f\n", from * count + to,
                    NUMBERS(edges, "count")[row]);
    }
    sskin_columns_free(nodes);
    sskin_columns_free(edges);
}

/* Without the folder, if all the files are in one. */
static const char *short_name(const char *path) {
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; slash != NULL && i < source_count; i++)
        if (strncmp(sources[i].name, path, (size_t)(slash + 1 - path)) != 0)
            return path;
    return slash != NULL ? slash + 1 : path;
}

void figure_add(size_t index, const sskin_trial *added, const sskin_columns *row) {
    trial = added;
    number = index + 1;
    const double step = *NUMBERS(row, "recorded") / (*NUMBERS(row, "frames") - 1);
    long_gap = is("rattling strobe ") ? (double)INFINITY
                                      : (SSKIN_HELD_FRAMES + *NUMBERS(row, "stride")) * step;
    set_text("file", number, short_name(sources[index].name));
    set_numbers(row, 0);

    if (is("trials paths "))
        write_paths(sskin_trial_take(trial));
    if (is("trials drift "))
        write_curve("drift", "time", "s_par", "s_perp");
    if (is("trials msd ")) {
        sskin_columns *msd = table_of("msd");
        write_msd(msd, 0, sskin_columns_rows(msd));
        sskin_columns_free(msd);
    }
    if (is("area-fraction temperature ")) {
        const char *column = is("temperature ") ? "moving_mean" : "area_fraction";
        write_curve(kind, "time", column, column);
    }
    if (is("rattling order strobe ")) {
        const char *column = is("rattling ") ? kind : "alignment";
        write_curve(kind, "time", column, column);
    }
    if (is("lorenz "))
        write_curve(kind, "known_time", "robot_share", "time_share");
    if (is(CHARTS))
        write_bars(sskin_trial_take(trial), is("lost gaps jumps "));
    if (is(GRAPHS))
        write_graph();
}

void figure_end(const char *path, const sskin_columns *whole) {
    if (is("summary "))
        plot_columns(script, "means", whole);

    /* Each ensemble stands for a trial. Its lags start again. */
    const double *lag = is("ensemble ") ? NUMBERS(whole, "lag") : NULL;
    for (size_t first = 0, end = 1; lag != NULL && end <= sskin_columns_rows(whole); end++) {
        if (end < sskin_columns_rows(whole) && lag[end] > lag[end - 1])
            continue;
        number++;
        set_numbers(whole, first);
        write_msd(whole, first, end);
        first = end;
    }
    if (number == 0)
        cli_fail("the MSD has no lag, so there is nothing to plot");

    fprintf(script, "n = %zu; bars = %zu\n", number, bars);
    if (is(GRAPHS))
        plot_include(script, "analyze/graph.gp");
    else
        plot_include(script, is(CHARTS) ? "analyze/bars.gp" : "analyze/curves.gp");
    plot_end(script, path);
}
