/* The paper's experiments, and the user's own, on simulated robots. */
#include "arena/program.h"
#include "common/table.h"

#include <sskin/io.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 32, BATCH = 4096, MAX_FILM_FRAMES = 10000 };

static const sskin_scene *scene;
static const char *save, *takes_prefix, *gif;
static double duration = NAN, gif_step = NAN;
static uint64_t seed, first_trial, trials, threads;

static const char *choose_scene(const char *name) {
    if (scene != NULL)
        return "give one scene only";
    for (size_t i = 0; (scene = sskin_scene_at(i)) != NULL; i++)
        if (strcmp(scene->name, name) == 0)
            return NULL;
    return "the scenes are lone, cloud, apart, ring, drift, phototaxis, maze, rattling-a, "
           "rattling-mixed and rattling-random";
}

static const cli_option options[] = {
    {"duration", "SECONDS", "length of a trial", .number = &duration, .min = 0.2, .max = 1e6},
    {"trials", "N", "number of trials", .integer = &trials, .min = 1, .max = 1e9},
    {"seed", "N", "seed of the random numbers", .integer = &seed},
    {"first-trial", "N", "number of the first trial, to split a run", .integer = &first_trial},
    {"threads", "N", "threads to use; 0 for every processor", .integer = &threads, .max = 1024},
    {"arena", "FILE", "start from this arena file", .text = &setup.arena},
    {"save", "FILE", "also write the arena to a file", .text = &save, .writes = CLI_TEXT},
    {"gait", "NAME|FILE", "a gait: give it once, or once for each robot", .list = &setup.gaits},
    {"phases", "SHARE,...", "each robot's share of its period at time 0", .text = &setup.phases},
    {"poses", "X,Y,HEADING,...", "each robot's start, in m and rad", .text = &setup.poses},
    {"start-from", "TAKE", "start from a frame of a take", .text = &setup.start_from},
    {"frame", "N", "that frame, from 0", .integer = &setup.frame},
    {"replay", "TAKE", "replay a take's inactive flags, and its drive", .text = &setup.replay},
    {"drive", "FILE", "timed joint angles: time,robot1_joint1,robot1_joint2,...",
     .text = &setup.drive},
    {"forecast", "TAKE", "run no trials, but score forecasts of this take from its drive",
     .text = &setup.forecast},
    {"moves", "N", "moves of the drive in each forecast; otherwise 1", .integer = &setup.moves,
     .min = 1, .max = 1000},
    {"changes", "FILE", "also write each real and forecast change", .text = &setup.changes,
     .writes = CLI_TEXT},
    {"at", "SECONDS,ROBOT,GAIT", "then give robot 1, 2... a gait, or joint angles: RAD,RAD",
     .each = cue_add},
    {"takes", "PREFIX", "write PREFIX-TRIAL.csv, or in a sweep PREFIX-GRAMSg-TRIAL.csv",
     .text = &takes_prefix, .writes = CLI_PREFIX},
    {"gif", "FILE",
     "animate the first trial (in a sweep, of the lightest ring) as a .gif, beside "
     "any take that it replays",
     .text = &gif, .writes = CLI_FILMS},
    {"gif-step", "SECONDS",
     "time between its frames; 0.08 is real time, the default for short trials",
     .number = &gif_step, .min = 0.001, .max = 1e6},
    {0},
};

static const cli_program program = {
    .name = "sskin-arena",
    .operands = "[SCENE]",
    .summary = "Run the paper's experiments, or your own, on simulated smarticles.",
    .description =
        "Writes a row of measures for each trial, in SI units, and tells their means.\n"
        "A row depends on the seed and its trial number alone. The scenes, with the\n"
        "number and length of their trials:\n\n"
        "  lone        one robot; 1 of 120 s\n"
        "  cloud       seven packed robots and no ring (Fig. 3); 10 of 180 s\n"
        "  apart       seven too far apart to touch, the cloud's baseline; 1 of 180 s\n"
        "  ring        five active robots in a ring (Fig. 4), or --arena; 4 of 120 s\n"
        "  drift       one of them inactive (Figs. 5, 6C); 20 of 120 s for each of the\n"
        "              seven measured rings, or for the ring_mass that is set\n"
        "  phototaxis  the lightest ring, lit from 1 m away (Fig. 7); 10 of 120 s\n"
        "  maze        that ring led by a moving light (Fig. 8E); 2 of up to 3600 s\n\n"
        "Three robots in a fixed ring, driven in step (Chvykov et al., Science 2021):\n\n"
        "  rattling-a       by three moves, repeated; 10 of 300 s\n"
        "  rattling-mixed   by two such patterns in turn; 3 of 600 s\n"
        "  rattling-random  by random moves; 3 of 600 s\n\n"
        "With no scene it runs the default arena, or --arena, for as long as ring.\n"
        "A scene changes --arena, and the options change both.",
    .options = options,
    .operand = choose_scene,
    .tables = {sskin_arena_parameter},
};

/* The trials of one ring so far: their latest rows, and the mean of each column. */
typedef struct {
    sskin_columns *rows;
    sskin_mean means[MAX_COLUMNS];
} tally;

static void write_rows(tally *sums, sskin_columns *rows) {
    static bool has_header;
    if (!has_header)
        table_header(cli_output(), rows);
    has_header = true;
    table_rows(cli_output(), rows);

    for (size_t i = 0; i < MAX_COLUMNS && sskin_columns_name(rows, i) != NULL; i++) {
        const double *numbers = sskin_columns_numbers(rows, sskin_columns_name(rows, i));
        if (numbers != NULL)
            cli_check(sskin_mean_add(&sums->means[i], numbers, sskin_columns_rows(rows)));
    }
    sskin_columns_free(sums->rows);
    sums->rows = rows;
}

/* Column 0 is the trial's number. */
static void report(const tally *sums) {
    cli_note("means of %" PRIu64 " trial%s, with standard errors:", trials, trials > 1 ? "s" : "");
    for (size_t i = 1; i < MAX_COLUMNS; i++) {
        const sskin_mean values = sums->means[i];
        const char *name = sskin_columns_name(sums->rows, i);
        if (values.count == 0)
            continue;

        const char *unit = sskin_columns_unit(sums->rows, name);
        const bool in_mm = strcmp(unit, "m") == 0 || strcmp(unit, "m/s") == 0;
        const double scale = in_mm ? 1e3 : 1;
        char error[32] = "";
        if (values.error > 0)
            snprintf(error, sizeof error, " +- %.2g", scale * values.error);
        cli_note("  %-16s %.4g%s %s%s", name, scale * values.mean, error, in_mm ? "m" : "", unit);
        figure_add_mean(name, values);
    }
}

/* The caller frees it. */
static char *take_path(double ring_mass, uint64_t trial, bool sweep) {
    char label[32] = "", *path = cli_allocate(strlen(takes_prefix) + 64, 1);
    if (sweep)
        snprintf(label, sizeof label, "-%gg", 1e3 * ring_mass);
    snprintf(path, strlen(takes_prefix) + 64, "%s%s-%" PRIu64 ".csv", takes_prefix, label, trial);
    return path;
}

static void rehearse_takes(const double *ring_masses, size_t rings, bool sweep) {
    for (uint64_t i = 0; i < rings * trials; i++) {
        char *path = take_path(ring_masses[i % rings], first_trial + i / rings, sweep);
        cli_create(path);
        cli_drop(path, EXIT_SUCCESS);
        free(path);
    }
}

static void use_take(const sskin_arena *arena, const sskin_take *take, uint64_t trial, bool sweep) {
    figure_add_take(arena, take);
    if (gif != NULL)
        animate(gif, arena, take, gif_step);
    gif = NULL;
    if (takes_prefix == NULL)
        return;

    char *path = take_path(arena_value(arena, "ring_mass"), trial, sweep);
    FILE *file = cli_create(path);
    cli_check(sskin_take_write_stream(take, file));
    cli_close(file);
    free(path);
}

/* Runs some of the trials that are left, and counts them. */
static size_t run_with_takes(const sskin_arena *arena, uint64_t first, uint64_t left, bool sweep,
                             tally *sums) {
    const size_t most = cue_count > 0 ? 1 : sskin_arena_batch_size(arena, duration, threads);
    const size_t count = left < most ? left : most;

    sskin_take **takes = cli_allocate(count, sizeof(sskin_take *));
    if (cue_count > 0)
        takes[0] = cue_run(arena, duration, seed, first);
    else
        cli_check(sskin_arena_run(arena, duration, seed, first, count, (unsigned)threads, takes));

    for (size_t i = 0; i < count; i++) {
        sskin_columns *row = NULL;
        cli_check(sskin_arena_measure_run(arena, takes[i], first + i, &row));
        cli_check(sskin_columns_stamp(row, seed));
        write_rows(sums, row);
        use_take(arena, takes[i], first + i, sweep);
        sskin_take_free(takes[i]);
    }
    free((void *)takes);
    return count;
}

static void run_trials(const sskin_arena *arena, bool sweep) {
    tally sums = {0};
    for (uint64_t done = 0; done < trials;) {
        if (takes_prefix != NULL || gif != NULL || cue_count > 0 || figure_needs_takes()) {
            done += run_with_takes(arena, first_trial + done, trials - done, sweep, &sums);
            continue;
        }

        const size_t count = trials - done < BATCH ? trials - done : BATCH;
        sskin_columns *rows = NULL;
        cli_check(sskin_arena_measure_trials(arena, duration, seed, first_trial + done, count,
                                             (unsigned)threads, &rows));
        write_rows(&sums, rows);
        done += count;
    }

    report(&sums);
    sskin_columns_free(sums.rows);
}

static void run_rings(const cli_request *request, sskin_arena *arena, bool own) {
    const bool drift = strcmp(scene->name, "drift") == 0;
    if (request->plot != NULL)
        figure_begin(arena, duration, drift || own);

    sskin_drift_table *paper = NULL;
    cli_check(sskin_drift_table_new_paper(&paper));
    const bool sweep = drift && !cli_is_set(request, "ring_mass");
    const double *masses = sskin_drift_table_column(paper, "ring_mass");
    const size_t rings = sweep ? sskin_drift_table_row_count(paper) : 1;
    if (takes_prefix != NULL)
        rehearse_takes(masses, rings, sweep);

    for (size_t i = rings; i-- > 0;) {
        if (sweep)
            cli_check(sskin_arena_set(arena, "ring_mass", masses[i]));
        run_trials(arena, sweep);
    }

    if (request->plot != NULL)
        figure_end(request->plot, arena, paper);
    sskin_drift_table_free(paper);
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    const bool of_trials = !isnan(duration) || trials > 0 || cue_count > 0 || takes_prefix || gif ||
                           setup.start_from || setup.replay || setup.poses || setup.phases;
    if (setup.forecast != NULL ? of_trials : setup.moves > 0 || setup.changes != NULL)
        cli_fail_usage(
            "--moves and --changes need --forecast, and the options of trials exclude it");

    const bool own = scene == NULL;
    if (own)
        choose_scene("ring");
    duration = isnan(duration) ? scene->duration : duration;
    trials = trials > 0 ? trials : scene->trials;
    if (first_trial > UINT64_C(1) << 53 || trials - 1 > (UINT64_C(1) << 53) - first_trial)
        cli_fail_usage("--first-trial and --trials reach past trial 2^53; use another seed");
    if (gif == NULL && !isnan(gif_step))
        cli_fail_usage("--gif-step needs --gif");
    if (duration / gif_step + 1e-9 >= MAX_FILM_FRAMES)
        cli_fail_usage(
            "--gif-step %g asks for %.0f frames of a --duration of %g s; the limit is %d", gif_step,
            floor(duration / gif_step + 1e-9) + 1, duration, MAX_FILM_FRAMES);

    sskin_arena *arena = setup_arena(request, own ? NULL : scene->name);
    if (save != NULL)
        cli_check(sskin_arena_save_stream(arena, cli_create(save)));
    if (setup.forecast != NULL)
        forecast(request, arena, (unsigned)threads);
    else
        run_rings(request, arena, own);

    sskin_take_free(setup.recording);
    sskin_arena_free(arena);
    return cli_finish();
}
