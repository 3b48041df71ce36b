#include "arena/summary.h"

#include "common/cli.h"
#include "common/table.h"

#include <sskin/analysis.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *unit;
    double scale; /* from SI to that unit */
} columns[COLUMNS] = {
    {"ring_mass", " g", 1e3},
    {"duration", " s", 1},
    {"v_x", " mm/s", 1e3},
    {"v_y", " mm/s", 1e3},
    {"v_par_start", " mm/s", 1e3},
    {"v_perp_start", " mm/s", 1e3},
    {"v_par", " mm/s", 1e3},
    {"v_perp", " mm/s", 1e3},
    {"contact_fraction", "", 1},
    {"half_angle", " rad", 1},
    {"nudge_rate", " /s", 1},
    {"nudge_size", " mm", 1e3},
    {"area_fraction", "", 1},
    {"temperature", " mm^2/s^2", 1e6},
    {"arrived", "", 1},
};

/* One field of all the robots, frame by frame, as the analysis takes it. They are the take's last
 * bodies. */
static double *gather(const sskin_take *take, size_t robots, size_t width,
                      const double *(*field)(const sskin_take *, size_t)) {
    const size_t frames = sskin_take_frame_count(take);
    double *values = cli_allocate(frames * robots * width, sizeof *values);
    for (size_t robot = 0; robot < robots; robot++) {
        const double *own = field(take, sskin_take_body_count(take) - robots + robot);
        for (size_t i = 0; i < frames; i++)
            memcpy(&values[(i * robots + robot) * width], &own[i * width], width * sizeof *own);
    }
    return values;
}

static void measure_ring(summary *trial, const sskin_arena *arena, const sskin_take *take,
                         const double *xy, size_t robots) {
    double *row = trial->row, *inactive = gather(take, robots, 1, sskin_take_inactive);
    row[RING_MASS] = setting(arena, "ring_mass");
    const size_t stride = (size_t)setting(arena, "frame_rate") / DRIFT_RATE;
    for (int start = 0; start < 2; start++) {
        double velocity[2];
        const sskin_status status = sskin_drift(
            trial->centre, xy, inactive, trial->time, trial->frames, robots,
            start ? SSKIN_RULE_START : SSKIN_RULE_MIDPOINT, stride, NULL, velocity, NULL);
        if (status == SSKIN_NO_SOLUTION) /* no robot was ever inactive */
            continue;
        cli_check(status);
        memcpy(&row[start ? V_PAR_START : V_PAR_MIDPOINT], velocity, sizeof velocity);
    }
    free(inactive);
    cli_check(sskin_arena_measure(arena, take, &row[CONTACT_FRACTION], &row[HALF_ANGLE],
                                  &row[NUDGE_RATE], &row[NUDGE_SIZE]));
}

static void measure_cloud(summary *trial, const sskin_arena *arena, const sskin_take *take,
                          const double *xy, size_t robots) {
    const double body_area = setting(arena, "body_length") * setting(arena, "body_width");
    cli_check(sskin_area_fraction(xy, trial->frames, robots, body_area, trial->area_fraction));
    trial->row[AREA_FRACTION] = trial->area_fraction[trial->frames - 1];
    double *heading = gather(take, robots, 1, sskin_take_heading);
    cli_check(sskin_temperature(xy, heading, trial->time, trial->frames, robots, 1,
                                SSKIN_TURN_LENGTH, INFINITY, INFINITY, trial->temperature));
    free(heading);
    average temperature = {0};
    for (size_t i = 0; i + 1 < trial->frames; i++)
        average_add(&temperature, trial->temperature[i]);
    trial->row[TEMPERATURE] = temperature.mean;
}

summary summary_make(const scene *chosen, const sskin_arena *arena, const sskin_take *take) {
    const size_t frames = sskin_take_frame_count(take), robots = (size_t)setting(arena, "robots");
    summary trial = {frames, sskin_take_time(take), cli_allocate(2 * frames, sizeof(double)),
                     cli_allocate(frames, sizeof(double)), cli_allocate(frames, sizeof(double))};
    for (size_t i = 0; i < COLUMNS; i++)
        trial.row[i] = NAN;
    double *xy = gather(take, robots, 2, sskin_take_xy);
    if (setting(arena, "ring") != 0) {
        memcpy(trial.centre, sskin_take_xy(take, 0), 2 * frames * sizeof(double));
        measure_ring(&trial, arena, take, xy, robots);
    } else
        for (size_t i = 0; i < 2 * frames * robots; i++)
            trial.centre[i / (2 * robots) * 2 + i % 2] += xy[i] / (double)robots;
    if (frames > 1)
        measure_cloud(&trial, arena, take, xy, robots);
    free(xy);
    const double *end = &trial.centre[2 * (frames - 1)], *goal = maze_route[MAZE_POINTS - 1];
    trial.row[DURATION] = trial.time[frames - 1];
    trial.row[V_X] = (end[0] - trial.centre[0]) / trial.row[DURATION];
    trial.row[V_Y] = (end[1] - trial.centre[1]) / trial.row[DURATION];
    if (chosen->maze)
        trial.row[ARRIVED] =
            hypot(end[0] - goal[0], end[1] - goal[1]) <= setting(arena, "arrival_radius");
    return trial;
}

void summary_release(summary *trial) {
    free(trial->centre);
    free(trial->area_fraction);
    free(trial->temperature);
}

static void write_header(FILE *file) {
    fputs("trial", file);
    for (size_t i = 0; i < COLUMNS; i++)
        fprintf(file, ",%s", columns[i].name);
    fputc('\n', file);
}

void summary_write(FILE *file, uint64_t number, const summary *trial, bool with_header) {
    if (with_header)
        write_header(file);
    fprintf(file, "%" PRIu64 ",", number);
    table_row(file, trial->row, COLUMNS);
}

/* Welford's recurrence. */
void average_add(average *values, double value) {
    if (isnan(value))
        return;
    const double offset = value - values->mean;
    values->mean += offset / ++values->count;
    values->squares += offset * (value - values->mean);
}

double average_error(const average *values) {
    return sqrt(values->squares / (values->count * (values->count - 1)));
}

void summary_report(const average means[COLUMNS]) {
    cli_note("means of %.0f trial%s, with standard errors:", means[DURATION].count,
             means[DURATION].count == 1 ? "" : "s");
    for (size_t i = 0; i < COLUMNS; i++) {
        char error[32] = "";
        if (means[i].squares > 0)
            snprintf(error, sizeof error, " +- %.2g", columns[i].scale * average_error(&means[i]));
        if (means[i].count > 0)
            cli_note("  %-16s %.4g%s%s", columns[i].name, columns[i].scale * means[i].mean, error,
                     columns[i].unit);
    }
}
