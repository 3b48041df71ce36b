#include "analyze/tables.h"

#include "common/cli.h"
#include "common/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const table_names[] = {"trials",   "summary",       "paths",       "drift",    "msd",
                                   "ensemble", "area-fraction", "temperature", "timeline", "lorenz",
                                   "patterns", "switches",      "lost",        "jumps",    NULL};

/* A row that starts with the file's name and, unless it is NULL, another text. */
#define NAMED_ROW(out, result, text, ...)                                                          \
    (start_row(out, result, text), TABLE_ROW(out, __VA_ARGS__))

static void start_row(FILE *out, const trial *result, const char *text) {
    table_text(out, result->name, ',');
    if (text != NULL)
        table_text(out, text, ',');
}

static void need(const void *measure, const trial *result, const char *what) {
    if (measure == NULL)
        cli_fail("%s: this table needs %s", result->name, what);
}

static void need_flags(const trial *result, const trial_series *series) {
    need(series->inactive, result, "inactive flags, or --inactive");
}

static void trial_row(FILE *out, const trial *t, const trial_series *series) {
    (void)series;
    start_row(out, t, NULL);
    const double first[] = {t->ring_mass, t->time_used, t->velocity[0], t->velocity[1]};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        table_number(out, first[i], ',');
    table_text(out, rule_names[settings.rule], ',');
    TABLE_ROW(out, (double)settings.stride, t->sums[0], t->sums[1], t->exponent, t->lag_range[0],
              t->lag_range[1], t->fraction, t->temperature, t->gini, t->recorded, (double)t->frames,
              (double)t->robots, (double)t->lost, (double)t->jumps, (double)t->fraction_left_out,
              (double)t->temperature_left_out, t->known_time);
}

static void path_rows(FILE *out, const trial *result, const trial_series *series) {
    double *heading = cli_allocate(series->rows, sizeof *heading);
    for (const body_track *body = series->body; body < series->body + series->bodies; body++) {
        cli_check(sskin_unwrap(body->heading, series->rows, heading));
        for (size_t i = 0; i < series->kept; i++) {
            const size_t row = series->kept_row[i];
            NAMED_ROW(out, result, body->name, series->time[row], body->xy[2 * row],
                      body->xy[2 * row + 1], heading[row]);
        }
    }
    free(heading);
}

static void drift_rows(FILE *out, const trial *result, const trial_series *series) {
    need(series->drift_path, result, "a ring and an inactive robot");
    for (size_t i = 0; i < series->kept; i++)
        NAMED_ROW(out, result, rule_names[settings.rule], series->time[series->kept_row[i]],
                  series->drift_path[2 * i], series->drift_path[2 * i + 1]);
}

static void lag_cells(FILE *out, const msd_curve *curve, size_t i) {
    TABLE_ROW(out, curve->lag[i], curve->value[i], curve->about_mean[i], (double)curve->pairs[i],
              curve->slope[i]);
}

static void msd_rows(FILE *out, const trial *result, const trial_series *series) {
    for (size_t i = 0; i < series->msd.count; i++) {
        start_row(out, result, NULL);
        lag_cells(out, &series->msd, i);
    }
}

void write_ensemble(FILE *out, double ring_mass, const msd_curve *curve) {
    for (size_t i = 0; i < curve->count; i++) {
        table_number(out, ring_mass, ',');
        lag_cells(out, curve, i);
    }
}

static void fraction_rows(FILE *out, const trial *result, const trial_series *series) {
    need(series->fraction, result, "at least 3 robots");
    for (size_t i = 0; i < series->kept; i++)
        NAMED_ROW(out, result, NULL, series->time[series->kept_row[i]], series->hull_area[i],
                  series->fraction[i]);
}

static void temperature_rows(FILE *out, const trial *result, const trial_series *series) {
    need(series->temperature, result, "at least 2 robots and 2 frames");
    for (size_t i = 0; i + 1 < series->kept; i++)
        NAMED_ROW(out, result, NULL, series->time[series->kept_row[i]], series->temperature[i],
                  series->smooth_temperature[i]);
}

bool next_run(const trial_series *series, size_t body, run_kind kind, size_t *row, double span[2]) {
    const double *value = kind == RUN_SEEN ? series->body[body].xy : series->inactive + body;
    const size_t width = kind == RUN_SEEN ? 2 : series->robots;
    const uint64_t reach = kind == RUN_SEEN ? 1 : SSKIN_HELD_FRAMES + 1;
    bool started = false;
    for (size_t last = 0; *row < series->rows; ++*row) {
        if (isnan(value[*row * width]))
            continue;
        if (started && series->frame[*row] - series->frame[last] > reach)
            break;
        if (kind != RUN_INACTIVE || value[*row * width] == 1) {
            span[0] = started ? span[0] : series->time[*row];
            span[1] = series->time[*row] + series->step;
            started = true, last = *row;
        } else if (started) {
            span[1] = series->time[*row];
            break;
        }
    }
    return started;
}

static void timeline_rows(FILE *out, const trial *result, const trial_series *series) {
    need_flags(result, series);
    double span[2] = {0, 0};
    bool known = false;
    for (size_t i = 0; i < series->rows * series->robots; i++)
        known = known || !isnan(series->inactive[i]);
    need(known ? series->inactive : NULL, result, "an inactive flag that is not blank");
    for (size_t robot = 0; robot < series->robots; robot++)
        for (size_t row = 0; next_run(series, robot, RUN_INACTIVE, &row, span);)
            NAMED_ROW(out, result, series->body[robot].name, span[0], span[1]);
}

/* Orders pointers into one array by their values, and equal values by their places. */
static int by_value(const void *left, const void *right) {
    const double *a = *(const double *const *)left, *b = *(const double *const *)right;
    return *a != *b ? (*a > *b) - (*a < *b) : (a > b) - (a < b);
}

static void lorenz_rows(FILE *out, const trial *result, const trial_series *series) {
    need_flags(result, series);
    need(series->lorenz, result, "a frame in which all flags are known");
    const double **order = cli_allocate(series->robots, sizeof *order);
    for (size_t robot = 0; robot < series->robots; robot++)
        order[robot] = &series->inactive_time[robot];
    qsort(order, series->robots, sizeof *order, by_value);
    for (size_t k = 0; k < series->robots; k++)
        NAMED_ROW(out, result, series->body[order[k] - series->inactive_time].name, *order[k],
                  (double)(k + 1) / (double)series->robots, series->lorenz[k + 1],
                  result->known_time);
    free(order);
}

char *pattern_name(const trial_series *series, size_t pattern) {
    const double *flags = sskin_patterns_inactive(series->patterns) + pattern * series->robots;
    size_t size = sizeof "none";
    for (size_t robot = 0; robot < series->robots; robot++)
        size += strlen(series->body[robot].name) + 1;
    char *name = cli_allocate(size, 1), *end = name;
    stpcpy(name, "none");
    for (size_t robot = 0; robot < series->robots; robot++)
        if (flags[robot] == 1)
            end = stpcpy(end > name ? stpcpy(end, "+") : end, series->body[robot].name);
    return name;
}

static void pattern_rows(FILE *out, const trial *result, const trial_series *series) {
    need_flags(result, series);
    for (size_t i = 0; i < sskin_patterns_count(series->patterns); i++) {
        char *name = pattern_name(series, i);
        NAMED_ROW(out, result, name, (double)sskin_patterns_frames(series->patterns)[i]);
        free(name);
    }
}

static void switch_rows(FILE *out, const trial *result, const trial_series *series) {
    need_flags(result, series);
    for (size_t i = 0; i < sskin_patterns_edge_count(series->patterns); i++) {
        const size_t *edge = sskin_patterns_edges(series->patterns) + 3 * i;
        char *from = pattern_name(series, edge[0]), *to = pattern_name(series, edge[1]);
        start_row(out, result, from);
        table_text(out, to, ',');
        TABLE_ROW(out, (double)edge[2]);
        free(from);
        free(to);
    }
}

static void lost_rows(FILE *out, const trial *result, const trial_series *series) {
    for (const body_track *body = series->body; body < series->body + series->bodies; body++)
        NAMED_ROW(out, result, body->name, (double)result->frames, (double)body->lost,
                  (double)body->gaps, (double)body->longest_gap, (double)body->jump_count);
}

static void jump_rows(FILE *out, const trial *result, const trial_series *series) {
    for (const body_track *body = series->body; body < series->body + series->bodies; body++)
        for (const double *jump = body->jumps; jump < body->jumps + 3 * body->jump_count; jump += 3)
            NAMED_ROW(out, result, body->name, (double)series->frame[(size_t)jump[0]],
                      series->time[(size_t)jump[0]], jump[1], jump[2]);
}

static const struct {
    const char *header; /* NULL for the summary, whose columns the library names */
    void (*rows)(FILE *out, const trial *result, const trial_series *series);
} tables[TABLE_COUNT] = {
    [TABLE_TRIALS] = {"file,ring_mass,duration,v_par,v_perp,rule,stride,s_par,s_perp,exponent,"
                      "first_lag,last_lag,area_fraction,temperature,gini,recorded,frames,robots,"
                      "lost_samples,jumps,area_fraction_left_out,temperature_left_out,known_time",
                      trial_row},
    [TABLE_PATHS] = {"file,body,time,x,y,heading", path_rows},
    [TABLE_DRIFT] = {"file,rule,time,s_par,s_perp", drift_rows},
    [TABLE_MSD] = {"file,lag,msd,msd_about_mean,pairs,local_slope", msd_rows},
    [TABLE_ENSEMBLE] = {"ring_mass,lag,msd,msd_about_mean,pairs,local_slope", NULL},
    [TABLE_AREA_FRACTION] = {"file,time,hull_area,area_fraction", fraction_rows},
    [TABLE_TEMPERATURE] = {"file,time,temperature,moving_mean", temperature_rows},
    [TABLE_TIMELINE] = {"file,body,start,end", timeline_rows},
    [TABLE_LORENZ] = {"file,body,inactive_time,robot_share,time_share,known_time", lorenz_rows},
    [TABLE_PATTERNS] = {"file,inactive,frames", pattern_rows},
    [TABLE_SWITCHES] = {"file,from,to,count", switch_rows},
    [TABLE_LOST] = {"file,body,frames,lost,gaps,longest_gap,jumps", lost_rows},
    [TABLE_JUMPS] = {"file,body,frame,time,distance,turn", jump_rows}};

void write_header(FILE *out, table_kind kind) {
    if (tables[kind].header != NULL)
        fprintf(out, "%s\n", tables[kind].header);
}

void write_rows(FILE *out, table_kind kind, const trial *result, const trial_series *series) {
    if (tables[kind].rows != NULL)
        tables[kind].rows(out, result, series);
}

static bool is_summed(const trial *t) {
    return !isnan(t->ring_mass) && !isnan(t->time_used);
}

/* The bias of the start rule depends on the step. */
static bool can_pool(const trial *trials, size_t count) {
    const trial *first = NULL;
    for (const trial *t = trials; t < trials + count && settings.rule == SSKIN_RULE_START; t++) {
        if (!is_summed(t))
            continue;
        first = first != NULL ? first : t;
        const double rate = (double)(t->frames - 1) / t->recorded;
        const double first_rate = (double)(first->frames - 1) / first->recorded;
        if (fabs(log(rate / first_rate)) > 0.1) {
            cli_note("there is no summary, as the start rule depends on the frame rate: %s has "
                     "%.3g Hz and %s %.3g Hz; analyze them apart with strides that give one step",
                     first->name, first_rate, t->name, rate);
            return false;
        }
    }
    return true;
}

sskin_drift_table *summarize(const trial *trials, size_t count) {
    if (!can_pool(trials, count))
        return NULL;
    double *mass = cli_allocate(4 * count, sizeof *mass);
    double *duration = mass + count, *v_par = duration + count, *v_perp = v_par + count;
    size_t used = 0;
    for (const trial *t = trials; t < trials + count; t++)
        if (is_summed(t)) {
            mass[used] = t->ring_mass, duration[used] = t->time_used;
            v_par[used] = t->velocity[0], v_perp[used++] = t->velocity[1];
        }
    sskin_drift_table *summary = NULL;
    if (used > 0)
        cli_check(
            sskin_drift_table_new_trials(mass, NULL, duration, v_par, v_perp, used, &summary));
    if (used > 0 && used < count)
        cli_note("the summary leaves out %zu of %zu trials, which have no drift", count - used,
                 count);
    free(mass);
    return summary;
}

void write_summary(FILE *out, const sskin_drift_table *summary) {
    static const char *const columns[] = {"ring_mass", "trials",    "duration", "mean_par",
                                          "sd_par",    "mean_perp", "sd_perp",  "toward_fraction"};
    const size_t width = sizeof columns / sizeof *columns;
    for (size_t i = 0; i < width; i++)
        table_text(out, columns[i], ',');
    fputs("rule,stride\n", out);
    for (size_t row = 0; row < sskin_drift_table_row_count(summary); row++) {
        for (size_t i = 0; i < width; i++)
            table_number(out, sskin_drift_table_column(summary, columns[i])[row], ',');
        table_text(out, rule_names[settings.rule], ',');
        TABLE_ROW(out, (double)settings.stride);
    }
}

void note_summary(const sskin_drift_table *summary) {
    for (size_t row = 0; row < sskin_drift_table_row_count(summary); row++) {
        const double grams = 1e3 * sskin_drift_table_column(summary, "ring_mass")[row];
        const double trials = sskin_drift_table_column(summary, "trials")[row];
        const double mean = 1e3 * sskin_drift_table_column(summary, "mean_par")[row];
        if (trials > 1)
            cli_note("ring of %g g, %g trials: v_par = %.3f +- %.3f mm/s (standard error), %.0f%% "
                     "toward the robot",
                     grams, trials, mean,
                     1e3 * sskin_drift_table_column(summary, "sd_par")[row] / sqrt(trials),
                     100 * sskin_drift_table_column(summary, "toward_fraction")[row]);
        else
            cli_note("ring of %g g, 1 trial: v_par = %.3f mm/s", grams, mean);
    }
}
