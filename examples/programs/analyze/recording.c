/* From a take to the arrays that the measures need. */
#include "analyze/trial.h"
#include "common/take_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROBOT_DISTANCE 0.07            /* m from the centre, in sampled trials */
#define GOLDEN_ANGLE 2.399963229728653 /* spreads their bearings evenly */

static void read_times(const sskin_take *take, const char *path, trial_series *series) {
    const size_t rows = series->rows = sskin_take_frame_count(take);
    const double *time = series->time = sskin_take_time(take);
    series->frame = cli_allocate(rows, sizeof *series->frame);
    series->kept_row = cli_allocate(rows, sizeof *series->kept_row);
    if (sskin_kept_rows(time, rows, 1, NULL, series->frame, &series->kept) != SSKIN_OK)
        cli_fail("%s: %s", path, sskin_last_error());
    cli_check(sskin_kept_rows(time, rows, settings.stride, series->kept_row, NULL, &series->kept));
    if (rows > 1)
        series->step = (time[rows - 1] - time[0]) / (double)series->frame[rows - 1];
}

/* Lists the bodies to use, the robots and then the ring, and counts them. */
static size_t *choose_bodies(const sskin_take *take, const char *path, trial_series *series) {
    const size_t count = sskin_take_body_count(take);
    size_t ring = count, *chosen = cli_allocate(count, sizeof *chosen);
    if (!settings.no_ring && sskin_take_find(take, settings.ring, &ring) != SSKIN_OK)
        cli_fail("%s: %s. Name the ring with --ring, or say --no-ring", path, sskin_last_error());
    bool *ignored = cli_allocate(count, sizeof *ignored);
    for (const char **name = settings.ignored; *name != NULL; name++)
        ignored[take_input_body(take, path, *name)] = true;
    for (size_t body = 0; body < count; body++)
        if (body != ring && !ignored[body])
            chosen[series->robots++] = body;
    free(ignored);
    series->bodies = series->robots;
    if (ring < count)
        chosen[series->bodies++] = ring;
    if (series->bodies == 0)
        cli_fail("%s: no body is left to analyze", path);
    return chosen;
}

static void interleave_robots(trial_series *series) {
    const size_t robots = series->robots;
    series->xy = cli_allocate(2 * series->rows * robots, sizeof *series->xy);
    series->heading = cli_allocate(series->rows * robots, sizeof *series->heading);
    size_t with_heading = 0;
    for (size_t robot = 0; robot < robots; robot++) {
        const body_track *body = &series->body[robot];
        bool turns = false;
        for (size_t frame = 0; frame < series->rows; frame++) {
            memcpy(series->xy + 2 * (frame * robots + robot), body->xy + 2 * frame,
                   2 * sizeof *body->xy);
            series->heading[frame * robots + robot] = body->heading[frame];
            turns = turns || !isnan(body->heading[frame]);
        }
        with_heading += turns;
    }
    if (with_heading < robots) {
        free(series->heading);
        series->heading = NULL;
    }
}

static bool is_named(const sskin_take *take, const trial *source, size_t body) {
    for (const char *const *name = source->inactive_names; *name != NULL; name++)
        if (take_input_body(take, source->name, *name) == body)
            return true;
    return false;
}

static void check_names(const sskin_take *take, const trial *source, const size_t *chosen,
                        size_t robots) {
    for (const char *const *name = source->inactive_names; *name != NULL; name++) {
        const size_t body = take_input_body(take, source->name, *name);
        size_t robot = 0;
        while (robot < robots && chosen[robot] != body)
            robot++;
        if (robot == robots)
            cli_fail_usage("--inactive names '%s', which is the ring or is ignored", *name);
    }
}

static bool is_blank(const trial_series *series, size_t row) {
    for (size_t i = 0; i < series->bodies; i++)
        if (!isnan(series->body[i].xy[2 * row]))
            return false;
    return true;
}

/* The robots that the user named are inactive whenever anything is seen. Otherwise the take's flags
 * tell, and a robot without one is active. */
static void gather_flags(const sskin_take *take, const trial *source, const size_t *chosen,
                         trial_series *series) {
    const size_t robots = series->robots;
    const bool named = source->inactive_names != NULL;
    if (named)
        check_names(take, source, chosen, robots);
    else
        take_input_check_flags(take, source->name, chosen, robots);
    for (size_t robot = 0; robot < robots; robot++) {
        const double *given = sskin_take_inactive(take, chosen[robot]);
        if (named ? !is_named(take, source, chosen[robot]) : given == NULL)
            continue;
        if (series->inactive == NULL)
            series->inactive = cli_allocate(series->rows * robots, sizeof *series->inactive);
        for (size_t i = 0; i < series->rows; i++)
            series->inactive[i * robots + robot] = !named                ? given[i]
                                                   : is_blank(series, i) ? (double)NAN
                                                                         : 1;
    }
}

trial_series series_from_take(const sskin_take *take, const trial *source) {
    trial_series series = {0};
    size_t *chosen = choose_bodies(take, source->name, &series);
    read_times(take, source->name, &series);
    series.body = cli_allocate(series.bodies, sizeof *series.body);
    for (size_t i = 0; i < series.bodies; i++)
        series.body[i] = (body_track){.name = sskin_take_body_name(take, chosen[i]),
                                      .xy = sskin_take_xy(take, chosen[i]),
                                      .heading = sskin_take_heading(take, chosen[i])};
    series.ring = series.bodies > series.robots ? &series.body[series.robots] : NULL;
    interleave_robots(&series);
    gather_flags(take, source, chosen, &series);
    free(chosen);
    return series;
}

void series_free(trial_series *series) {
    for (size_t i = 0; i < series->bodies; i++)
        free(series->body[i].jumps);
    void *arrays[] = {series->frame,
                      series->kept_row,
                      series->body,
                      series->xy,
                      series->heading,
                      series->inactive,
                      series->drift_path,
                      series->hull_area,
                      series->fraction,
                      series->temperature,
                      series->lorenz,
                      series->inactive_time,
                      series->smooth_temperature};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    sskin_patterns_free(series->patterns);
    msd_curve_free(&series->msd);
}

sskin_take *sample_take(const sskin_model *model, double ring_mass, uint64_t seed,
                        uint64_t number) {
    double robot_mass = 0, duration = 0;
    size_t nudges = 0;
    cli_check(sskin_model_get(model, "robot_mass", &robot_mass));
    cli_check(sskin_model_get(model, "duration", &duration));
    cli_check_usage(sskin_model_nudge_count(model, &nudges));
    if (nudges > 10000000)
        cli_fail_usage("a trial has %zu nudges; the limit for paths is 1e7", nudges);
    const size_t frames = nudges + 1;
    double *time = cli_allocate(6 * frames, sizeof *time);
    double *ring = time + frames, *robot = ring + 2 * frames, *inactive = robot + 2 * frames;
    cli_check_usage(
        sskin_model_sample_paths(model, robot_mass / ring_mass, seed, number, 1, 1, ring));
    const double ux = cos(GOLDEN_ANGLE * (double)number), uy = sin(GOLDEN_ANGLE * (double)number);
    for (size_t i = 0; i < frames; i++) {
        const double along = ring[2 * i], across = ring[2 * i + 1];
        time[i] = duration * (double)i / (double)nudges;
        ring[2 * i] = along * ux - across * uy;
        ring[2 * i + 1] = along * uy + across * ux;
        robot[2 * i] = ring[2 * i] + ROBOT_DISTANCE * ux;
        robot[2 * i + 1] = ring[2 * i + 1] + ROBOT_DISTANCE * uy;
        inactive[i] = 1;
    }
    sskin_take *take = NULL;
    cli_check(sskin_take_new(time, frames, &take));
    cli_check(sskin_take_add_body(take, "ring", ring, NULL, NULL, NULL));
    cli_check(sskin_take_add_body(take, "robot", robot, NULL, inactive, NULL));
    free(time);
    return take;
}
