/* Fig. 8D of the paper: steering with a learned model, beside an oracle and chance. */
#include "common/arena_input.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/steer.h>

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 12, GOALS = 4, DRAWN_PATHS = 3 };

static uint64_t trials = 40, seed, threads;
static double training = 12000, duration;
static const char *arena_path; /* NULL for the nudge process, and "" for the default arena */
static bool segmented;

static const cli_program program = {
    .name = "sskin-steer",
    .summary = "Learn to steer a collective, and try it toward four goals (Fig. 8D).",
    .description = "Learns a model from random switching, then runs three policies for 'duration'\n"
                   "toward goals 2 m left, right, up and down: learned, oracle (stop the nearest\n"
                   "robot) and random. Progress is the mean displacement toward the goal, in m.\n\n"
                   "The plant is the nudge process; --set r_b=0.011 reverses its drift.\n"
                   "With --segmented, window is 2 and stride is 1 unless they are set.",
    .options =
        (const cli_option[]){
            {"trials", "N", "runs a policy and goal", .integer = &trials, .min = 1, .max = 1e6},
            {"seed", "N", "seed of the random numbers", .integer = &seed},
            {"training", "SECONDS", "length of the training", .number = &training, .max = 1e9},
            {"segmented", NULL, "learn an operator for each behaviour", .flag = &segmented},
            {"arena", "[FILE]", "steer this arena, or one with a 9.78 g ring", .text = &arena_path},
            {"threads", "N", "threads; 0 uses every processor", .integer = &threads, .max = 1024},
            {0}},
    .tables = {sskin_controller_parameter, sskin_plant_parameter, sskin_model_parameter,
               sskin_arena_parameter, sskin_segmenter_parameter}};

/* Why a setting would silently do nothing, or NULL. A name that tables share has one for each. */
static const char *why_idle(const cli_setting *setting, const sskin_plant *plant) {
    double value = 0;
    if (setting->table == sskin_segmenter_parameter && !segmented)
        return "needs --segmented";
    if (setting->table == sskin_arena_parameter && arena_path == NULL)
        return "needs --arena";
    if (setting->table == sskin_plant_parameter && sskin_plant_get(plant, setting->name, &value))
        return "belongs to the nudge process, not to --arena";
    if (setting->table == sskin_model_parameter && arena_path &&
        strcmp(setting->name, "duration") != 0)
        return "belongs to the nudge process, not to --arena";
    return NULL;
}

static sskin_plant *make_plant(const cli_request *request) {
    sskin_plant *plant = NULL;
    sskin_model *model = NULL;
    cli_check(sskin_plant_new(&plant));
    cli_check(sskin_model_new(&model));
    CLI_APPLY(request, sskin_model_parameter, sskin_model_set, model);
    cli_check(sskin_model_get(model, "duration", &duration));

    if (arena_path == NULL) {
        cli_check_usage(sskin_plant_use_model(plant, model));
    } else {
        const bool has_file = *arena_path != '\0';
        sskin_arena *arena = arena_input_read(request, has_file ? arena_path : NULL);
        if (!has_file && !cli_is_set(request, "ring_mass"))
            cli_check(sskin_arena_set(arena, "ring_mass", 0.00978));
        cli_check_usage(sskin_plant_use_arena(plant, arena));
        sskin_arena_free(arena);
    }
    sskin_model_free(model);

    /* A setting is refused if it does nothing in any of the tables that have its name. */
    const cli_setting *settings = request->settings, *end = settings + request->setting_count;
    for (const cli_setting *own = settings; own < end; own++) {
        bool used = false;
        for (const cli_setting *twin = settings; twin < end; twin++)
            used |= strcmp(twin->name, own->name) == 0 && why_idle(twin, plant) == NULL;
        if (!used)
            cli_fail_usage("%s %s", own->name, why_idle(own, plant));
        if (own->table == sskin_plant_parameter && why_idle(own, plant) == NULL)
            cli_check_usage(sskin_plant_set(plant, own->name, own->value));
    }
    return plant;
}

static sskin_dynamics *train(const cli_request *request, const sskin_plant *plant,
                             const sskin_controller *controller) {
    sskin_segmenter *segmenter = NULL;
    cli_check(sskin_segmenter_new(&segmenter));
    cli_check(sskin_segmenter_set(segmenter, "window", 2));
    cli_check(sskin_segmenter_set(segmenter, "stride", 1));
    CLI_APPLY(request, sskin_segmenter_parameter, sskin_segmenter_set, segmenter);

    sskin_dynamics *dynamics = NULL;
    cli_check(sskin_plant_train(plant, controller, segmented ? segmenter : NULL, training, seed,
                                (unsigned)threads, &dynamics));
    if (segmented)
        cli_note("%zu behaviours", sskin_dynamics_behaviour_count(dynamics));
    sskin_segmenter_free(segmenter);
    return dynamics;
}

/* The first few paths, and the mean of all. */
static void plot_paths(const sskin_columns *table, size_t index, const double *paths,
                       size_t samples) {
    const char *policy = sskin_columns_texts(table, "policy")[index];
    if (index % GOALS == 0)
        plot_panels("policy");
    plot_text("policy", "%c%s", toupper(*policy), policy + 1);
    plot_text("trials", "%" PRIu64, trials);
    plot_series("Goal %s", sskin_columns_texts(table, "goal")[index]);

    for (size_t row = 0; row < trials * samples && row < DRAWN_PATHS * samples; row++) {
        PLOT_ROW("run", paths[2 * row], paths[2 * row + 1]);
        if ((row + 1) % samples == 0) {
            PLOT_ROW("run_end", paths[2 * row], paths[2 * row + 1]);
            PLOT_ROW("run", NAN);
        }
    }

    for (size_t k = 0; k < samples; k++) {
        double mean[2] = {0, 0};
        for (size_t i = 0; i < 2 * trials; i++)
            mean[i % 2] += paths[2 * (i / 2 * samples + k) + i % 2] / (double)trials;
        PLOT_ROW("mean", mean[0], mean[1]);
        PLOT_ROW("mean_end", k + 1 == samples ? mean[0] : NAN, mean[1]);
    }
}

/* The FILE of --arena may be left out, which the options' table cannot say. */
static void mark_bare_arena(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const bool ends = i + 1 == argc || (argv[i + 1][0] == '-' && argv[i + 1][1] != '\0');
        if (strcmp(argv[i], "--arena") == 0 && ends)
            argv[i] = "--arena=";
    }
}

int main(int argc, char **argv) {
    mark_bare_arena(argc, argv);
    const cli_request *request = cli_start(&program, argc, argv);

    size_t samples = 0;
    sskin_plant *plant = make_plant(request);
    if (sskin_plant_sample_count(plant, training, &samples) != SSKIN_OK)
        cli_fail_usage("--training: %s", sskin_last_error());
    cli_check_usage(sskin_plant_sample_count(plant, duration, &samples));

    sskin_controller *controller = NULL;
    cli_check(sskin_controller_new(&controller));
    CLI_APPLY(request, sskin_controller_parameter, sskin_controller_set, controller);
    sskin_dynamics *dynamics = train(request, plant, controller);

    const size_t each = 2 * trials * samples;
    double *paths = request->plot != NULL ? cli_allocate(each, ROWS * sizeof *paths) : NULL;
    sskin_columns *table = NULL;
    cli_check(sskin_plant_compare(plant, controller, dynamics, duration, seed, trials,
                                  (unsigned)threads, paths, &table));

    for (size_t row = 0; paths != NULL && row < ROWS; row++)
        plot_paths(table, row, paths + row * each, samples);
    plot_save(request->plot);
    table_write(cli_output(), table);

    sskin_columns_free(table);
    free(paths);
    sskin_dynamics_free(dynamics);
    sskin_controller_free(controller);
    sskin_plant_free(plant);
    return cli_finish();
}
