/* The paper's experiments, on simulated robots. */
#include "arena/figure.h"
#include "common/cli.h"
#include "common/measured.h"

#include <sskin/io.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const scene *chosen;
static const char *gait_name = "square", *takes_prefix, *gif;
static double duration = NAN, gif_step = NAN;
static bool has_header;
static uint64_t seed, first_trial, trials, threads;

static const char *choose_scene(const char *name) {
    if (chosen != NULL)
        return "give one scene only";
    chosen = scene_find(name);
    return chosen ? NULL : "the scenes are lone, cloud, apart, ring, drift, phototaxis and maze";
}

static const cli_program program = {
    .name = "sskin-arena",
    .operands = "[SCENE]",
    .summary = "Run the paper's experiments on simulated smarticles.",
    .description = "Writes a row of measures for each trial, in SI units, and tells their means.\n"
                   "A row depends on the seed and its trial number alone. The scenes, with the\n"
                   "number and length of their trials:\n"
                   "\n"
                   "  lone        one robot; 1 of 120 s\n"
                   "  cloud       seven packed robots and no ring (Fig. 3); 10 of 180 s\n"
                   "  apart       seven too far apart to touch, the cloud's baseline; 1 of 180 s\n"
                   "  ring        five active robots in a ring (Fig. 4), the default; 4 of 120 s\n"
                   "  drift       one of them inactive (Figs. 5, 6C); 20 of 120 s for each of the\n"
                   "              seven measured rings, or for the ring_mass that is set\n"
                   "  phototaxis  the lightest ring, lit from 1 m away (Fig. 7); 10 of 120 s\n"
                   "  maze        that ring led by a moving light (Fig. 8E); 2 of up to 3600 s",
    .options =
        (const cli_option[]){
            {"duration", "SECONDS", "length of a trial", .number = &duration, .min = 0.2,
             .max = 1e6},
            {"trials", "N", "number of trials", .integer = &trials, .min = 1, .max = 1e9},
            {"seed", "N", "seed of the random numbers", .integer = &seed},
            {"first-trial", "N", "number of the first trial, to split a run",
             .integer = &first_trial},
            {"threads", "N", "threads to use; 0 for every processor", .integer = &threads,
             .max = 1024},
            {"gait", "NAME", "a gait of sskin-gait", .text = &gait_name},
            {"takes", "PREFIX",
             "write each take to PREFIX-TRIAL.csv, or in a sweep of masses to "
             "PREFIX-GRAMSg-TRIAL.csv",
             .text = &takes_prefix},
            {"gif", "FILE", "animate the first trial; in a sweep, that of the lightest ring",
             .text = &gif},
            {"gif-step", "SECONDS",
             "simulated time between its frames; 0.08 is real time, and without this there are at "
             "most about 300",
             .number = &gif_step, .min = 0.001, .max = 1e6},
            {0}},
    .operand = choose_scene,
    .tables = {sskin_arena_parameter}};

/* What a scene lacks for a parameter to have any effect, or NULL. */
static const char *lacked_by_scene(const sskin_arena *arena, const char *name) {
    const bool lit = setting(arena, "light") != 0 && !chosen->maze;
    const bool ringed = setting(arena, "ring") != 0;
    const struct {
        const char *name, *needs;
        bool met;
    } rules[] = {
        {"light", "a scene other than the maze", !chosen->maze},
        {"light_x", "a fixed light: light=1", lit},
        {"light_y", "a fixed light: light=1", lit},
        {"sensor_half_angle", "a light", lit || chosen->maze},
        {"light_lead", "the maze", chosen->maze},
        {"arrival_radius", "the maze", chosen->maze},
        {"wall_thickness", "the maze", chosen->maze},
        {"grid_gap", "start=grid", setting(arena, "start") == SSKIN_START_GRID},
        {"ring", "a scene other than drift", ringed || chosen->figure != FIGURE_DRIFT},
        {"ring_mass", "ring=1", ringed},
        {"ring_thickness", "ring=1", ringed},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (!rules[i].met && strcmp(rules[i].name, name) == 0)
            return rules[i].needs;
    return NULL;
}

static sskin_arena *make_arena(const cli_request *request) {
    sskin_arena *arena = NULL;
    cli_check(sskin_arena_new(&arena));
    for (size_t i = 0; chosen->settings[i].name != NULL; i++)
        cli_check(sskin_arena_set(arena, chosen->settings[i].name, chosen->settings[i].value));
    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *name = request->settings[i].name, *lack = lacked_by_scene(arena, name);
        if (lack != NULL)
            cli_fail_usage("setting %s needs %s", name, lack);
    }
    sskin_gait *gait = NULL;
    cli_check_usage(sskin_gait_new_named(gait_name, &gait));
    cli_check(sskin_arena_set_gait(arena, gait));
    sskin_gait_free(gait);
    if (chosen->maze) {
        double walls[MAZE_WALLS][4];
        maze_walls(arena, walls);
        cli_check(sskin_arena_set_walls(arena, *walls, MAZE_WALLS));
        cli_check(sskin_arena_set_route(arena, *maze_route, MAZE_POINTS));
    }
    cli_check_usage(sskin_arena_check(arena));
    if (fmod(setting(arena, "frame_rate"), DRIFT_RATE) != 0)
        cli_fail_usage("frame_rate must be a multiple of %d, the rate at which drift is taken",
                       DRIFT_RATE);
    return arena;
}

static void write_take(const sskin_take *take, const char *label, uint64_t number) {
    char *path = NULL;
    if (asprintf(&path, "%s%s-%" PRIu64 ".csv", takes_prefix, label, number) < 0)
        cli_fail("out of memory");
    FILE *file = cli_create(path);
    cli_check(sskin_take_write_stream(take, file));
    cli_close(file);
    free(path);
}

/* Trials run in batches, to bound the memory: up to 16 for each thread, and fewer if they are long.
 */
static size_t batch_size(const sskin_arena *arena) {
    const double samples = duration * setting(arena, "frame_rate") * (setting(arena, "robots") + 1);
    const double workers = threads > 0 ? (double)threads : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(fmin(workers * fmin(ceil(1e6 / samples), 16), 5e7 / samples), 1);
}

static void run_trials(const sskin_arena *arena, const char *label, figure *drawing) {
    const size_t batch = batch_size(arena);
    sskin_take **takes = (sskin_take **)cli_allocate(batch, sizeof(sskin_take *));
    average means[COLUMNS] = {0};
    for (uint64_t done = 0; done < trials; done++) {
        if (done % batch == 0)
            cli_check(sskin_arena_run(arena, duration, seed, first_trial + done,
                                      trials - done < batch ? trials - done : batch,
                                      (unsigned)threads, takes));
        sskin_take *take = takes[done % batch];
        summary trial = summary_make(chosen, arena, take);
        summary_write(cli_output(), first_trial + done, &trial, !has_header);
        has_header = true;
        for (size_t i = 0; i < COLUMNS; i++)
            average_add(&means[i], trial.row[i]);
        if (takes_prefix != NULL)
            write_take(take, label, first_trial + done);
        if (drawing != NULL)
            figure_add_trial(drawing, &trial);
        if (gif != NULL)
            animate(gif, chosen, arena, seed, first_trial, take, isnan(gif_step) ? 0 : gif_step);
        gif = NULL;
        summary_release(&trial);
        sskin_take_free(take);
    }
    free((void *)takes);
    summary_report(means);
    if (drawing != NULL)
        figure_add_means(drawing, means);
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    chosen = chosen ? chosen : scene_find("ring");
    duration = isnan(duration) ? chosen->duration : duration;
    trials = trials > 0 ? trials : chosen->trials;
    if (trials - 1 > UINT64_MAX - first_trial)
        cli_fail_usage("--first-trial and --trials reach past trial 2^64 - 1");
    if (gif == NULL && !isnan(gif_step))
        cli_fail_usage("--gif-step needs --gif");
    sskin_arena *arena = make_arena(request);
    figure *drawing = request->plot ? figure_begin(request->plot, chosen, arena) : NULL;

    const bool sweep = chosen->figure == FIGURE_DRIFT && !cli_is_set(request, "ring_mass");
    for (size_t i = sweep ? MEASURED_RINGS : 1; i-- > 0;) {
        char label[32] = "";
        if (sweep) {
            cli_check(sskin_arena_set(arena, "ring_mass", measured_rings[i].ring_mass));
            snprintf(label, sizeof label, "-%gg", 1e3 * measured_rings[i].ring_mass);
        }
        run_trials(arena, label, drawing);
    }
    if (drawing != NULL)
        figure_end(drawing);
    sskin_arena_free(arena);
    return cli_finish();
}
