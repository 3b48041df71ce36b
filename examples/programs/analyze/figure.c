/* Plots of curves. Trial i has a data block for each curve, such as $msd<i>. */
#include "analyze/figure.h"

#include "common/cli.h"
#include "common/plot.h"
#include "common/table.h"

#include <math.h>
#include <string.h>

enum { COLOURS = 8, MAX_POINTS = 4000 };

static const char *base_name(const char *path) {
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

const char *short_name(const figure *plot, size_t index) {
    const char *name = plot->trials[index].name;
    for (size_t i = 0; i < plot->count; i++)
        if (i != index && strcmp(base_name(plot->trials[i].name), base_name(name)) == 0)
            return name;
    return base_name(name);
}

figure figure_begin(const char *path, table_kind kind, const trial *trials, size_t count) {
    const bool graph = kind == TABLE_PATTERNS || kind == TABLE_SWITCHES;
    if (graph && count > 1)
        cli_fail_usage("the graph of patterns is drawn for one trial at a time, not %zu", count);
    const bool rows = kind == TABLE_TIMELINE || kind == TABLE_LOST || kind == TABLE_JUMPS;
    const double width = kind == TABLE_TRIALS ? 9.6 : graph ? 8.4 : 7.2;
    double height = kind == TABLE_TRIALS ? 7.6 : 4.8;
    if (graph || kind == TABLE_MSD || kind == TABLE_ENSEMBLE)
        height = 6;
    else if (rows)
        height = fmin(2 + 1.1 * (double)count, 20);
    FILE *script = plot_begin(path, width, height);
    return (figure){script, path, kind, trials, count, .lags = {NAN, NAN}};
}

/* A blank line breaks a curve where the file skips many frames between two kept rows. */
static void break_at_gap(FILE *script, const trial_series *series, size_t from, size_t to) {
    const uint64_t frames =
        series->frame[series->kept_row[to]] - series->frame[series->kept_row[from]];
    if (frames - (to - from) * settings.stride > SSKIN_HELD_FRAMES)
        fputs("\n", script);
}

/* Points of a path in mm from the first that is seen, with breaks where it is lost. */
static void write_path(FILE *script, const trial_series *series, const double *xy) {
    const double *origin = NULL;
    const size_t count = series->kept, skip = count / MAX_POINTS + 1;
    for (size_t i = 0; i < count; i += skip) {
        const double *point = xy + 2 * (i + skip < count ? i : count - 1);
        break_at_gap(script, series, i > 0 ? i - skip : 0, i);
        origin = origin == NULL && !isnan(point[0]) ? point : origin;
        if (origin != NULL)
            TABLE_ROW(script, 1e3 * (point[0] - origin[0]), 1e3 * (point[1] - origin[1]));
    }
    fputs("\n", script);
}

static void write_msd(figure *plot, size_t index, const msd_curve *curve) {
    FILE *script = plot->script;
    const double *value = settings.about_mean ? curve->about_mean : curve->value;
    fprintf(script, "$msd%zu << END\nnan,nan,nan\n", index);
    for (size_t i = 0; i < curve->count; i += i / 100 + 1)
        if (value[i] > 0) {
            TABLE_ROW(script, curve->lag[i], 1e6 * value[i], curve->slope[i]);
            plot->has_points = true;
        }
    fprintf(script, "END\nremark%zu = '", index);
    if (!isnan(curve->exponent))
        fprintf(script, ", γ = %.2f", curve->exponent);
    if (ends_early(curve->range))
        fprintf(script, " (to %.3g s)", curve->range[1]);
    plot->lags[0] = fmin(plot->lags[0], curve->range[0]);
    plot->lags[1] = fmax(plot->lags[1], curve->range[1]);
    fputs("'\n", script);
}

static void write_series(figure *plot, const trial_series *series, const double *values,
                         size_t count) {
    const size_t skip = count / (4 * MAX_POINTS) + 1;
    for (size_t i = 0; i < count; i += skip) {
        break_at_gap(plot->script, series, i > 0 ? i - skip : 0, i);
        TABLE_ROW(plot->script, series->time[series->kept_row[i]], values[i]);
        plot->has_points = plot->has_points || !isnan(values[i]);
    }
}

static void write_curve(figure *plot, size_t index, const trial_series *series) {
    FILE *script = plot->script;
    fprintf(script, "remark%zu = '", index);
    if (plot->kind == TABLE_LORENZ && !isnan(plot->trials[index].gini))
        fprintf(script, ", G = %.3f", plot->trials[index].gini);
    for (size_t i = 0; plot->kind == TABLE_AREA_FRACTION && i < series->kept; i++)
        plot->spiky = plot->spiky || series->fraction[i] > 5 * plot->trials[index].fraction;
    if (plot->kind == TABLE_AREA_FRACTION && !isnan(plot->trials[index].fraction))
        fprintf(script, ", median %.3g", plot->trials[index].fraction);
    fprintf(script, "'\n$curve%zu << END\n", index);
    if (plot->kind == TABLE_AREA_FRACTION)
        write_series(plot, series, series->fraction, series->kept);
    else if (plot->kind == TABLE_TEMPERATURE)
        write_series(plot, series, series->smooth_temperature, series->kept - 1);
    else
        for (size_t k = 0; k <= series->robots; k++)
            TABLE_ROW(script, (double)k / (double)series->robots, series->lorenz[k]);
    fputs("END\n", script);
}

static void write_motion(figure *plot, size_t index, const trial_series *series) {
    FILE *script = plot->script;
    const trial *result = &plot->trials[index];
    fprintf(script, "$lab%zu << END\n0,0\n\n", index);
    for (size_t track = 0; track < result->tracks.count; track++)
        write_path(script, series, result->tracks.xy + 2 * track * series->kept);
    fprintf(script, "END\n$drift%zu << END\n0,0\n", index);
    if (series->drift_path != NULL)
        write_path(script, series, series->drift_path);
    fprintf(script, "END\n$velocity%zu << END\n", index);
    TABLE_ROW(script, 1e3 * result->velocity[0], 1e3 * result->velocity[1],
              1e3 * result->ring_mass);
    fputs("END\n", script);
    write_msd(plot, index, &series->msd);
}

void figure_add_trial(figure *plot, size_t index, const trial_series *series) {
    switch (plot->kind) {
    case TABLE_ENSEMBLE: break;
    case TABLE_AREA_FRACTION:
    case TABLE_TEMPERATURE:
    case TABLE_LORENZ: write_curve(plot, index, series); break;
    case TABLE_TIMELINE:
    case TABLE_LOST:
    case TABLE_JUMPS: chart_add_rows(plot, index, series); break;
    case TABLE_PATTERNS:
    case TABLE_SWITCHES: chart_draw_graph(plot, series); break;
    default: write_motion(plot, index, series);
    }
}

void figure_add_ensemble(figure *plot, size_t index, const msd_curve *curve) {
    write_msd(plot, index, curve);
}

/* Few trials have a colour each. Many have the colour of their ring mass. */
static bool by_ring(const figure *plot) {
    return plot->count > COLOURS || plot->kind == TABLE_ENSEMBLE;
}

static size_t colour(const figure *plot, size_t index) {
    if (!by_ring(plot))
        return index + 1;
    size_t groups = 1;
    for (size_t i = 0; !same_ring(&plot->trials[i], &plot->trials[index]); i++)
        groups += starts_group(plot->trials, i);
    return groups;
}

typedef enum { NO_KEY, NAMES, REMARKS } key_style;

static void write_title(const figure *plot, size_t index, key_style key) {
    FILE *script = plot->script;
    if (key == NO_KEY || (by_ring(plot) && !starts_group(plot->trials, index))) {
        fputs("notitle", script);
        return;
    }
    char label[64] = "All trials";
    if (!isnan(plot->trials[index].ring_mass))
        snprintf(label, sizeof label, "Ring of %.4g g", 1e3 * plot->trials[index].ring_mass);
    const bool remarks = key == REMARKS && (!by_ring(plot) || plot->kind == TABLE_ENSEMBLE);
    char title[256];
    snprintf(title, sizeof title, "%s", by_ring(plot) ? label : short_name(plot, index));
    fputs("title ", script);
    if (remarks)
        fprintf(script, "remark%zu[3:*].(strlen(remark%zu) ? ':  ' : '').", index, index);
    plot_text(script, title);
}

/* The start of a plot command that draws one block of every trial. */
static void draw(const figure *plot, const char *block, const char *style, key_style key) {
    const char *lead = "plot ";
    /* Light rings roam furthest, so they go beneath the others. */
    const bool reversed =
        by_ring(plot) && plot->trials[0].ring_mass > plot->trials[plot->count - 1].ring_mass;
    for (size_t turn = 0; turn < plot->count; turn++) {
        const size_t i = reversed ? plot->count - 1 - turn : turn;
        if (plot->kind == TABLE_ENSEMBLE && !starts_group(plot->trials, i))
            continue;
        fprintf(plot->script, "%s$%s%zu using %s lt %zu lw %s ", lead, block, i, style,
                colour(plot, i), by_ring(plot) && plot->kind != TABLE_ENSEMBLE ? "0.5" : "1.2");
        write_title(plot, i, key);
        lead = ", ";
    }
}

/* A square plane around the origin that holds the blocks of all trials. */
static void draw_plane(const figure *plot, const char *block, const char *style, key_style key) {
    fputs("unset logscale\nset autoscale\nset format '%h'\nreach = 1e-3\n", plot->script);
    for (size_t i = 0; i < plot->count; i++)
        fprintf(plot->script,
                "STATS_max = 0\nif (|$%s%zu| > 0) { stats $%s%zu using "
                "(valid(1) && valid(2) ? abs($1) > abs($2) ? abs($1) : abs($2) : 0) nooutput }\n"
                "reach = 1.08 * STATS_max > reach ? 1.08 * STATS_max : reach\n",
                block, i, block, i);
    fputs("set xrange [-reach:reach]\nset yrange [-reach:reach]\nset size square\n"
          "tick = 10.0**floor(log10(reach))\n"
          "tick = tick * (reach < 1.6 * tick ? 0.5 : reach < 3.2 * tick ? 1 : reach < 6.4 * tick ? "
          "2 : 5)\n"
          "set xtics tick\nset ytics tick\nset zeroaxis lt 7 lw 0.4\n",
          plot->script);
    draw(plot, block, style, key);
    fputs("\nunset zeroaxis\nset autoscale\nset xtics autofreq\nset ytics autofreq\n",
          plot->script);
}

static void draw_lab(const figure *plot, key_style key) {
    fputs("set title 'Lab frame'\nset xlabel 'x − x_0 (mm)'\nset ylabel 'y − y_0 (mm)'\n",
          plot->script);
    draw_plane(plot, "lab", "1:2 with lines", key);
}

static void draw_drift(const figure *plot, key_style key) {
    fprintf(plot->script,
            "set title 'Frame of the inactive robot (%s rule, stride %zu)'\n"
            "set xlabel 'Toward the robot (mm)'\nset ylabel 'Across (mm)'\n",
            rule_names[settings.rule], (size_t)settings.stride);
    draw_plane(plot, "drift", "1:2 with lines", key);
}

/* Shades the lags of the exponent. */
static void draw_msd(const figure *plot, key_style key) {
    if (isnan(plot->lags[0]))
        fputs("set title 'Too few lags for the exponent γ'\n", plot->script);
    else
        fprintf(plot->script,
                "set title 'Shaded: lags of the exponent γ, %.3g to %.3g s'\n"
                "set object 1 rect from first %g, graph 0 to first %g, graph 1 behind "
                "fc rgb '#EEEEEE' fs solid noborder\n",
                plot->lags[0], plot->lags[1], plot->lags[0], plot->lags[1]);
    fprintf(plot->script,
            "set logscale xy\nset format y '10^{%%L}'\nset autoscale xfix\nset key top left\n"
            "set ylabel 'MSD%s (mm²)'\n",
            settings.about_mean ? " about the mean" : "");
    if (!plot->has_points)
        fputs("set xrange [0.01:100]\nset yrange [1:100]\n", plot->script);
    draw(plot, "msd", "1:2 with lines", key);
    fputs("\n", plot->script);
}

static void draw_msd_and_slope(const figure *plot) {
    fputs("set multiplot\nset lmargin at screen 0.12\nset rmargin at screen 0.96\n"
          "set tmargin at screen 0.92\nset bmargin at screen 0.38\nset format x ''\n",
          plot->script);
    draw_msd(plot, REMARKS);
    fputs("unset title\nunset logscale y\nset format '%h'\nset yrange [-0.2:2.2]\nset ytics 1\n"
          "set grid ytics\nset tmargin at screen 0.34\nset bmargin at screen 0.11\n"
          "set xlabel 'Lag (s)'\nset ylabel 'Local slope'\n",
          plot->script);
    draw(plot, "msd", "1:3 with lines", NO_KEY);
}

static void draw_overview(const figure *plot) {
    bool drifts = false;
    for (size_t i = 0; i < plot->count; i++)
        drifts = drifts || !isnan(plot->trials[i].time_used);
    fprintf(plot->script, "set multiplot layout %s spacing 0.11,0.14\n",
            drifts ? "2,2 margins 0.09,0.97,0.08,0.95" : "1,2 margins 0.09,0.97,0.27,0.755");
    draw_lab(plot, NO_KEY);
    if (drifts) {
        draw_drift(plot, NO_KEY);
        fputs("set title 'Mean velocity of each trial'\n"
              "set xlabel 'Toward the robot (mm/s)'\nset ylabel 'Across (mm/s)'\n",
              plot->script);
        draw_plane(plot, "velocity", "1:2 with points ps 0.6", NO_KEY);
    }
    fputs("set size nosquare\nset xlabel 'Lag (s)'\n", plot->script);
    draw_msd(plot, REMARKS);
}

static void draw_summary(const figure *plot, const sskin_drift_table *summary) {
    FILE *script = plot->script;
    const double *mass = sskin_drift_table_column(summary, "ring_mass");
    const size_t rows = sskin_drift_table_row_count(summary);
    double low = 0, high = 1e-3; /* mm/s */
    for (const trial *t = plot->trials; t < plot->trials + plot->count; t++)
        low = fmin(low, 1e3 * t->velocity[0]), high = fmax(high, 1e3 * t->velocity[0]);
    fprintf(script, "set yrange [%g:%g]\n$means << END\n", low - 0.05 * (high - low),
            high + 0.05 * (high - low));
    for (size_t row = 0; row < rows; row++) {
        const double trials = sskin_drift_table_column(summary, "trials")[row];
        const double spread = trials > 1 ? sskin_drift_table_column(summary, "sd_par")[row] : 0;
        TABLE_ROW(script, 1e3 * mass[row], 1e3 * sskin_drift_table_column(summary, "mean_par")[row],
                  1e3 * spread / sqrt(trials));
    }
    fprintf(script,
            "END\nset title '%s rule, stride %zu'\nset logscale x\nset xrange [%g:%g]\n"
            "set xtics add (2, 5, 20, 50, 200, 500)\n"
            "set xzeroaxis lt 7 lw 0.4\nset xlabel 'Ring mass (g)'\n"
            "set ylabel 'Velocity toward the inactive robot (mm/s)'\nplot ",
            settings.rule == SSKIN_RULE_START ? "Start" : "Midpoint", (size_t)settings.stride,
            1e3 * mass[rows - 1] / 1.5, 1e3 * mass[0] * 1.5);
    for (size_t i = 0; i < plot->count; i++)
        fprintf(script, "$velocity%zu using 3:1 with points lt 6 lw 0.7 ps 0.5 title '%s', ", i,
                i == 0 ? "Trials" : "");
    fputs("$means using 1:2:3 with yerrorbars lt 2 ps 0.6 title 'Mean ± standard error'", script);
}

void figure_end(figure *plot, const sskin_drift_table *summary) {
    FILE *script = plot->script;
    const char *beside = "set key outside right top\n";
    const char *over_time = "set key below height 1\nset xlabel 'Time (s)'\nset autoscale xfix\n"
                            "set yrange [0:*]\n";
    if (!plot->has_points && (plot->kind == TABLE_AREA_FRACTION || plot->kind == TABLE_TEMPERATURE))
        cli_fail("the %s is undefined throughout, so there is nothing to plot",
                 table_names[plot->kind]);
    switch (plot->kind) {
    case TABLE_TRIALS: draw_overview(plot); break;
    case TABLE_SUMMARY: draw_summary(plot, summary); break;
    case TABLE_PATHS:
        fputs(beside, script);
        draw_lab(plot, NAMES);
        break;
    case TABLE_DRIFT:
        fputs(beside, script);
        draw_drift(plot, NAMES);
        break;
    case TABLE_MSD:
    case TABLE_ENSEMBLE: draw_msd_and_slope(plot); break;
    case TABLE_AREA_FRACTION:
        fprintf(script, "%sset ylabel 'Area fraction φ'\n", over_time);
        if (plot->spiky)
            fputs("set yrange [*:*]\nset logscale y\n", script);
        draw(plot, "curve", "1:2 with lines", REMARKS);
        break;
    case TABLE_TEMPERATURE:
        fprintf(script,
                "%sset ylabel 'Granular temperature (m²/s²)'\n"
                "set title 'Moving mean over %g s, stride %zu, jumps %s'\n",
                over_time, settings.window, (size_t)settings.stride,
                settings.keep_jumps ? "kept" : "left out");
        draw(plot, "curve", "1:2 with lines", NAMES);
        break;
    case TABLE_LORENZ:
        fprintf(script,
                "%sset size square\nset xrange [0:1]\nset yrange [0:1]\n"
                "set xlabel 'Share of robots'\nset ylabel 'Share of inactive time'\n",
                beside);
        draw(plot, "curve", "1:2 with linespoints ps 0.6", REMARKS);
        fputs(", x lt 7 dt 2 lw 0.8 title 'Equal shares'", script);
        break;
    case TABLE_TIMELINE:
    case TABLE_LOST:
    case TABLE_JUMPS: chart_draw_rows(plot); break;
    default: break;
    }
    plot_end(script, plot->path);
}
