/* The animation of a trial, which is also an example of running one in slices. */
#include "arena/figure.h"

#include "common/cli.h"
#include "common/plot.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_FRAMES = 300, MAX_FRAMES = 10000, PIXELS = 420, TRAIL_POINTS = 300 };
#define FRAME_SECONDS 0.08

typedef struct {
    FILE *script;
    const sskin_arena *arena;
    const sskin_take *take;
    bool maze;
    double low[2], high[2]; /* the corners of the view, m */
    size_t robots;
    double *poses, *joints;
    double *inactive;
} stage;

static void widen_view(stage *view, const double *xy, size_t count, double border) {
    for (size_t i = 0; i < 2 * count; i++) {
        view->low[i % 2] = fmin(view->low[i % 2], xy[i] - border);
        view->high[i % 2] = fmax(view->high[i % 2], xy[i] + border);
    }
}

/* The view is fixed, and holds all that happens. */
static void begin_script(stage *view) {
    const sskin_arena *arena = view->arena;
    const bool ring = setting(arena, "ring") != 0;
    const double radius = ring ? setting(arena, "ring_radius") + setting(arena, "ring_thickness")
                               : setting(arena, "body_length") / 2 + setting(arena, "arm_reach");
    for (size_t body = 0; body < (ring ? 1 : view->robots); body++)
        widen_view(view, sskin_take_xy(view->take, body), sskin_take_frame_count(view->take),
                   1.2 * radius);
    if (view->maze)
        widen_view(view, *maze_route, MAZE_POINTS, 0.18);
    if (view->maze)
        widen_view(view, (const double[]){0, 0}, 1, 0.18);
    const double width = view->high[0] - view->low[0], height = view->high[1] - view->low[1];
    const double scale = PIXELS * (view->maze ? 1.5 : 1) / fmax(width, height);
    view->script = plot_begin_animation((int)(scale * width), (int)(scale * height), FRAME_SECONDS);
    fprintf(view->script,
            "unset border\nunset tics\nunset key\nset margins 0,0,0,0\n"
            "set xrange [%g:%g]\nset yrange [%g:%g]\npixels = %g\n"
            "set style fill solid noborder\n",
            view->low[0], view->high[0], view->low[1], view->high[1], scale);
    if (view->maze)
        figure_write_walls(view->script, arena);
}

/* A rectangle from `from` to `to` along a direction from a point. */
static void write_bar(FILE *script, double x, double y, double angle, double from, double to,
                      double width) {
    const double c = cos(angle), s = sin(angle);
    for (int corner = 0; corner < 4; corner++) {
        const double along = corner < 2 ? from : to, side = corner % 3 ? width / 2 : -width / 2;
        fprintf(script, "%.5f,%.5f\n", x + c * along - s * side, y + s * along + c * side);
    }
    fputc('\n', script);
}

static void write_robots(const stage *view, int inactive) {
    const sskin_arena *arena = view->arena;
    const double half = setting(arena, "body_length") / 2, offset = setting(arena, "pivot_offset");
    fputs("1e6,1e6\n\n", view->script); /* out of sight: gnuplot warns of empty data */
    for (size_t i = 0; i < view->robots; i++) {
        if (view->inactive[i] != inactive)
            continue;
        const double *pose = &view->poses[3 * i];
        write_bar(view->script, pose[0], pose[1], pose[2], -half, half,
                  setting(arena, "body_width"));
        for (size_t arm = 0; arm < 2; arm++) {
            const double end = pose[2] + M_PI * (double)arm;
            write_bar(view->script, pose[0] + offset * cos(end), pose[1] + offset * sin(end),
                      end + view->joints[2 * i + arm], 0, setting(arena, "arm_reach"),
                      setting(arena, "arm_thickness"));
        }
    }
    fputs("e\n", view->script);
}

static void write_trail(const stage *view, double time) {
    const size_t now = (size_t)fmin(time * setting(view->arena, "frame_rate"),
                                    (double)sskin_take_frame_count(view->take) - 1);
    const size_t stride = sskin_take_frame_count(view->take) / TRAIL_POINTS + 1;
    const double *xy = sskin_take_xy(view->take, 0);
    for (size_t i = 0; i <= now; i += stride)
        fprintf(view->script, "%.5f,%.5f\n", xy[2 * i], xy[2 * i + 1]);
    fputs("e\n", view->script);
}

/* A light that is out of sight is drawn where its direction from `from` leaves the view. */
static void write_light(const stage *view, const double *from, const double *light) {
    double share = 1;
    for (int k = 0; k < 2; k++) {
        const double inset = 0.03 * (view->high[k] - view->low[k]);
        const double edge = light[k] > from[k] ? view->high[k] - inset : view->low[k] + inset;
        share = fmin(share, fabs((edge - from[k]) / (light[k] - from[k])));
    }
    fprintf(view->script, "%.5f,%.5f\ne\n", from[0] + share * (light[0] - from[0]),
            from[1] + share * (light[1] - from[1]));
}

static void draw_frame(const stage *view, const sskin_simulation *simulation) {
    FILE *script = view->script;
    double ring[3], light[2];
    cli_check(
        sskin_simulation_state(simulation, ring, view->poses, view->joints, view->inactive, light));
    const bool has_ring = !isnan(ring[0]), lit = !isnan(light[0]);
    const double time = sskin_simulation_time(simulation);
    fprintf(script, "set label 1 '%.1f s' at screen 0, 1 offset 1, -1 front\nplot ", time);
    if (view->maze)
        fprintf(script, "$walls with lines lt 7 lw %g * pixels, ",
                setting(view->arena, "wall_thickness"));
    if (has_ring)
        fputs("'-' with circles lc 'gray65', '-' with circles lc 'white', ", script);
    fputs("'-' with filledcurves closed lt 1, '-' with filledcurves closed lt 2", script);
    fputs(has_ring ? ", '-' with lines lc 'black' lw 1" : "", script);
    fputs(lit ? ", '-' with points lt 5 pt 7 ps 3\n" : "\n", script);
    if (has_ring) {
        const double inner = setting(view->arena, "ring_radius");
        fprintf(script, "%.5f,%.5f,%g\ne\n%.5f,%.5f,%g\ne\n", ring[0], ring[1],
                inner + setting(view->arena, "ring_thickness"), ring[0], ring[1], inner);
    }
    write_robots(view, 0);
    write_robots(view, 1);
    if (has_ring)
        write_trail(view, time);
    if (lit)
        write_light(view, has_ring ? ring : view->poses, light);
}

void animate(const char *path, const scene *chosen, const sskin_arena *arena, uint64_t seed,
             uint64_t trial, const sskin_take *take, double step) {
    const double duration = sskin_take_time(take)[sskin_take_frame_count(take) - 1];
    step = step > 0 ? step : fmax(FRAME_SECONDS, duration / USUAL_FRAMES);
    const size_t frames = (size_t)(duration / step + 1e-9) + 1;
    if (frames > MAX_FRAMES)
        cli_fail_usage("--gif-step %g asks for %zu frames; the limit is %d", step, frames,
                       MAX_FRAMES);
    const size_t robots = (size_t)setting(arena, "robots");
    stage view = {.arena = arena,
                  .take = take,
                  .maze = chosen->maze,
                  .low = {INFINITY, INFINITY},
                  .high = {-INFINITY, -INFINITY},
                  .robots = robots,
                  .poses = cli_allocate(3 * robots, sizeof(double)),
                  .joints = cli_allocate(2 * robots, sizeof(double)),
                  .inactive = cli_allocate(robots, sizeof(double))};
    begin_script(&view);
    sskin_simulation *simulation = NULL;
    cli_check(sskin_simulation_new(arena, seed, trial, &simulation));
    for (size_t frame = 0; frame < frames; frame++) {
        cli_check(sskin_simulation_advance(simulation, frame == 0 ? 0 : step));
        draw_frame(&view, simulation);
    }
    sskin_simulation_free(simulation);
    plot_end(view.script, path);
    free(view.poses);
    free(view.joints);
    free(view.inactive);
}
