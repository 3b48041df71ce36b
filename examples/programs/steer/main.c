/* Fig. 8D of the paper: steering with a learned model, beside an oracle and chance. */
#include "common/cli.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/steer.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POLICIES = 3, GOALS = 4, DRAWN_PATHS = 3 };

static const char *const policies[POLICIES] = {"learned", "oracle", "random"};
static const char *const goal_names[GOALS] = {"left", "right", "up", "down"};
static const double goals[GOALS][2] = {{-2, 0}, {2, 0}, {0, 2}, {0, -2}};

static uint64_t trials = 40, seed, threads;
static double training = 12000;
static bool in_arena, segmented;

static const cli_program program = {
    .name = "sskin-steer",
    .summary = "Learn to steer a collective, and try it toward four goals (Fig. 8D).",
    .description =
        "Learns a model from random switching, then runs three policies toward goals 2 m\n"
        "left, right, up and down: learned, oracle (stop the robot nearest the goal) and\n"
        "random. Writes policy,goal,progress,standard_error: the ring's mean displacement\n"
        "toward the goal, in m. Runs last for the parameter 'duration'.\n"
        "\n"
        "The plant is the nudge process; --set r_b=0.011 reverses its drift. With --arena\n"
        "the ring is still 9.78 g unless it is set, and the run takes minutes.\n"
        "With --segmented, window is 2 and stride is 1 unless they are set.",
    .options =
        (const cli_option[]){
            {"trials", "N", "runs for each policy and goal", .integer = &trials, .min = 1,
             .max = 1e6},
            {"seed", "N", "seed of the random numbers", .integer = &seed},
            {"training", "SECONDS", "length of the training", .number = &training, .max = 1e9},
            {"segmented", NULL, "learn an operator for each behaviour, not one in all",
             .flag = &segmented},
            {"arena", NULL, "steer the rigid-body arena", .flag = &in_arena},
            {"threads", "N", "threads; 0 uses every processor", .integer = &threads, .max = 1024},
            {0}},
    .tables = {sskin_controller_parameter, sskin_plant_parameter, sskin_model_parameter,
               sskin_arena_parameter, sskin_segmenter_parameter}};

static bool lists(cli_table table, const char *name) {
    for (size_t i = 0; table(i) != NULL; i++)
        if (strcmp(table(i)->name, name) == 0)
            return true;
    return false;
}

static bool is_timing(const char *name) {
    return strcmp(name, "period") == 0 || strcmp(name, "switch_chance") == 0;
}

/* A parameter of the plant or the learner that is not in use would silently do nothing. */
static void check_settings(const cli_request *request) {
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *name = request->settings[i].name;
        if (lists(sskin_controller_parameter, name))
            continue;
        if (lists(sskin_segmenter_parameter, name)) {
            if (!segmented)
                cli_fail_usage("%s needs --segmented", name);
        } else if (!in_arena) {
            if (!lists(sskin_plant_parameter, name) && !lists(sskin_model_parameter, name))
                cli_fail_usage("%s needs --arena", name);
        } else if (!lists(sskin_arena_parameter, name) && !is_timing(name) &&
                   strcmp(name, "duration") != 0) {
            cli_fail_usage("%s belongs to the nudge process, not to --arena", name);
        }
    }
}

static sskin_status set_timing(sskin_plant *plant, const char *name, double value) {
    return is_timing(name) ? sskin_plant_set(plant, name, value) : SSKIN_OK;
}

static sskin_plant *make_plant(const cli_request *request, double *duration) {
    sskin_plant *plant = NULL;
    sskin_model *model = NULL;
    cli_check(sskin_plant_new(&plant));
    cli_check(sskin_model_new(&model));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
    cli_check(sskin_model_get(model, "duration", duration));
    if (in_arena) {
        sskin_arena *arena = NULL;
        cli_check(sskin_arena_new(&arena));
        cli_check(sskin_arena_set(arena, "ring_mass", 0.00978));
        CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);
        CLI_APPLY(request, sskin_plant_parameter, set_timing, plant);
        cli_check_usage(sskin_plant_use_arena(plant, arena));
        sskin_arena_free(arena);
    } else {
        CLI_APPLY(request, sskin_plant_parameter, sskin_plant_set, plant);
        cli_check_usage(sskin_plant_use_model(plant, model));
    }
    sskin_model_free(model);
    return plant;
}

static sskin_dynamics *train(const cli_request *request, const sskin_plant *plant,
                             const sskin_controller *controller) {
    size_t samples = 0;
    if (sskin_plant_sample_count(plant, training, &samples) != SSKIN_OK)
        cli_fail_usage("--training: %s", sskin_last_error());
    sskin_segmenter *segmenter = NULL;
    if (segmented) {
        cli_check(sskin_segmenter_new(&segmenter));
        cli_check(sskin_segmenter_set(segmenter, "window", 2));
        cli_check(sskin_segmenter_set(segmenter, "stride", 1));
        CLI_APPLY(request, sskin_segmenter_parameter, sskin_segmenter_set, segmenter);
    }
    sskin_dynamics *dynamics = NULL;
    cli_check(sskin_plant_train(plant, controller, segmenter, training, seed, (unsigned)threads,
                                &dynamics));
    if (segmented)
        cli_note("%zu behaviours", sskin_dynamics_behaviour_count(dynamics));
    sskin_segmenter_free(segmenter);
    return dynamics;
}

typedef struct {
    double mean, standard_error;
} estimate;

static estimate estimate_mean(const double *values) {
    const double n = (double)trials;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < trials; i++)
        mean += values[i] / n;
    for (size_t i = 0; i < trials; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (estimate){mean, trials > 1 ? sqrt(squares / (n - 1) / n) : NAN};
}

/* The first few paths and the mean of all, in mm. A third column marks where each ends. */
static void write_paths(FILE *script, int policy, int goal, const double *paths, size_t samples) {
    const size_t drawn = trials < DRAWN_PATHS ? trials : DRAWN_PATHS;
    fprintf(script, "$path0%d%d << END\n", policy, goal);
    for (size_t row = 0; row < drawn * samples; row++) {
        const bool last = (row + 1) % samples == 0;
        TABLE_ROW(script, 1e3 * paths[2 * row], 1e3 * paths[2 * row + 1], last);
        fputs(last ? "\n" : "", script);
    }
    fprintf(script, "END\n$path1%d%d << END\n", policy, goal);
    for (size_t k = 0; k < samples; k++) {
        double mean[2] = {0, 0};
        for (size_t i = 0; i < 2 * trials; i++)
            mean[i % 2] += 1e3 * paths[2 * (i / 2 * samples + k) + i % 2] / (double)trials;
        TABLE_ROW(script, mean[0], mean[1], k + 1 == samples);
    }
    fputs("END\n", script);
}

/* A column for each policy: single runs above, and means below on a scale of their own. */
static void plot(FILE *script, const char *path) {
    fprintf(script, "array row[2] = ['single runs', 'mean of %zu']\n", (size_t)trials);
    fputs("array policy[3] = ['Learned', 'Oracle', 'Random']\n"
          "array goal[4] = ['left', 'right', 'up', 'down']\n"
          "path(r, p, g) = sprintf('$path%d%d%d', r, p, g)\n"
          "array reach[2] = [1e-6, 1e-6]\n"
          "do for [r=0:1] for [p=0:2] for [g=0:3] {\n"
          "stats path(r, p, g) using (abs($1) > abs($2) ? abs($1) : abs($2)) nooutput\n"
          "if (1.08 * STATS_max > reach[r+1]) { reach[r+1] = 1.08 * STATS_max }\n}\n"
          "set size ratio -1\nset zeroaxis lc rgb 'gray70' lt 1 lw 0.5\nset xlabel 'x (mm)'\n"
          "set key at screen 0.5, 0.01 center bottom vertical maxrows 1\n"
          "set multiplot layout 2,3 margins 0.085, 0.985, 0.135, 0.945 spacing 0.03, 0.145\n"
          "do for [r=0:1] for [p=0:2] {\n"
          "set title policy[p+1].', '.row[r+1] offset 0, -0.5\n"
          "set xrange [-reach[r+1]:reach[r+1]]\nset yrange [-reach[r+1]:reach[r+1]]\n"
          "set ylabel (p == 0 ? 'y (mm)' : '')\nset format y (p == 0 ? '%h' : '')\n"
          "plot for [g=0:3] path(r, p, g) using 1:2 with lines lt g+1 lw 0.6+r notitle, "
          "for [g=0:3] path(r, p, g) using 1:($3 > 0 ? $2 : NaN) with points lt g+1 ps 0.9 "
          "title 'Goal '.goal[g+1]\nunset key\n}\n",
          script);
    plot_end(script, path);
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    check_settings(request);
    double duration = 0;
    size_t samples = 0;
    sskin_plant *plant = make_plant(request, &duration);
    cli_check_usage(sskin_plant_sample_count(plant, duration, &samples));
    sskin_controller *controller = NULL;
    cli_check(sskin_controller_new(&controller));
    CLI_APPLY(request, sskin_controller_parameter, sskin_controller_set, controller);
    sskin_dynamics *dynamics = train(request, plant, controller);

    FILE *script = request->plot != NULL ? plot_begin(request->plot, 10, 7.6) : NULL;
    double *paths = script != NULL ? cli_allocate(trials * samples, 2 * sizeof *paths) : NULL;
    double *progress = cli_allocate(trials, sizeof *progress);
    estimate results[POLICIES][GOALS];
    for (int policy = 0; policy < POLICIES; policy++)
        for (int goal = 0; goal < GOALS; goal++) {
            /* Each goal has trials of its own, and the policies share them. */
            cli_check(sskin_controller_set_route(controller, goals[goal], 1));
            cli_check(sskin_plant_run(plant, controller, (sskin_policy)policy, dynamics, duration,
                                      seed, (uint64_t)goal << 32, trials, (unsigned)threads,
                                      progress, paths, NULL, NULL));
            results[policy][goal] = estimate_mean(progress);
            if (script != NULL)
                write_paths(script, policy, goal, paths, samples);
        }
    if (script != NULL)
        plot(script, request->plot);

    FILE *out = cli_output();
    fputs("policy,goal,progress,standard_error\n", out);
    for (int policy = 0; policy < POLICIES; policy++)
        for (int goal = 0; goal < GOALS; goal++) {
            fprintf(out, "%s,%s,", policies[policy], goal_names[goal]);
            TABLE_ROW(out, results[policy][goal].mean, results[policy][goal].standard_error);
        }
    free(progress);
    free(paths);
    sskin_dynamics_free(dynamics);
    sskin_controller_free(controller);
    sskin_plant_free(plant);
    return cli_finish();
}
