#include "arena/program.h"

#include <stdlib.h>
#include <string.h>

struct setup setup;

/* A list with a row for each robot also sets their number. */
static void set_list(sskin_arena *arena, const char *name, const char *text, size_t width) {
    char **items = cli_split(text);
    double numbers[3 * MAX_ROBOTS];
    size_t count = 0;
    for (; items[count] != NULL && count < width * MAX_ROBOTS; count++) {
        char *end = NULL;
        numbers[count] = strtod(items[count], &end);
        if (end == items[count] || *end != '\0')
            break;
    }
    if (items[count] != NULL || count % width != 0)
        cli_fail_usage("--%s needs numbers between commas, %zu for each robot", name, width);
    free((void *)items);

    const size_t robots = count / width;
    cli_check_usage(sskin_arena_set_list(arena, name, numbers, robots));
    cli_check(sskin_arena_set(arena, "robots", (double)robots));
}

/* So do several gaits. */
static void set_gaits(sskin_arena *arena, cli_list names) {
    if (names.count > 1)
        cli_check_usage(sskin_arena_set(arena, "robots", (double)names.count));

    sskin_gait **gaits = cli_allocate(names.count, sizeof(sskin_gait *));
    for (size_t i = 0; i < names.count; i++)
        gaits[i] = arena_input_gait(names.items[i]);
    cli_check(sskin_arena_set_gaits(arena, (const sskin_gait *const *)gaits, names.count));

    for (size_t i = 0; i < names.count; i++)
        sskin_gait_free(gaits[i]);
    free((void *)gaits);
}

/* Makes that time of the drive its time 0. */
static void advance_drive(sskin_arena *arena, double time) {
    const double *rows = NULL;
    size_t count = 0, width = 0;
    cli_check(sskin_arena_get_list(arena, "drive", &rows, &count, &width));

    double *shifted = cli_allocate(count, width * sizeof *shifted);
    for (size_t i = 0; i < count * width; i++)
        shifted[i] = rows[i] - (i % width == 0 ? time : 0);
    cli_check(sskin_arena_set_list(arena, "drive", shifted, count));
    free(shifted);
}

/* A drive that is given with a take is on that take's clock. */
static void start_from(const cli_request *request, sskin_arena *arena) {
    sskin_take *take = take_input_read(request, setup.start_from);
    const bool replayed = setup.drive != NULL && setup.replay == NULL;
    if (replayed && setup.frame < sskin_take_frame_count(take)) {
        setup.recording = take;
        setup.recording_start = sskin_take_time(take)[setup.frame];
        advance_drive(arena, setup.recording_start);
    }

    sskin_columns *changes = NULL;
    cli_check(sskin_arena_start_at(arena, take, setup.frame, &changes));
    cli_warnings(changes);
    sskin_columns_free(changes);
    if (!replayed)
        sskin_take_free(take);
}

static void set_robots(const cli_request *request, sskin_arena *arena) {
    if (setup.start_from == NULL ? setup.frame > 0 : setup.poses != NULL)
        cli_fail_usage("--frame needs --start-from, and --poses excludes it");

    if (setup.drive != NULL) {
        cli_protect(setup.drive);
        cli_check(sskin_arena_read_drive(arena, setup.drive));
    }
    if (setup.replay != NULL) {
        setup.recording = take_input_read(request, setup.replay);
        setup.recording_start = sskin_take_time(setup.recording)[0];
        cli_check(sskin_arena_replay(arena, setup.recording));
        if (setup.frame > 0)
            cli_note("--replay begins at its take's first frame, whatever --frame is; without it, "
                     "a --drive begins at --frame");
    }
    if (setup.start_from != NULL)
        start_from(request, arena);

    if (setup.phases != NULL)
        set_list(arena, "phases", setup.phases, 1);
    if (setup.poses != NULL)
        set_list(arena, "poses", setup.poses, 3);
    if (setup.gaits.count > 0)
        set_gaits(arena, setup.gaits);
}

/* --set comes after the scene, but for wall_thickness, on which the maze depends. It comes again
 * after the robots' options, so that it wins, and so that a start is fitted to its sizes. */
sskin_arena *setup_arena(const cli_request *request, const char *scene) {
    sskin_arena *arena = arena_input_read(&(cli_request){0}, setup.arena);
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].name, "wall_thickness") == 0)
            cli_check_usage(sskin_arena_set(arena, "wall_thickness", request->settings[i].value));

    if (scene != NULL)
        cli_check(sskin_arena_set_scene(arena, scene));
    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);
    set_robots(request, arena);
    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);

    arena_input_check(request, arena);
    const bool ringed = arena_value(arena, "ring") != 0;
    if (!ringed && scene != NULL && strcmp(scene, "drift") == 0)
        cli_fail_usage("ring=0 needs a scene other than drift");
    if (ringed && setup.forecast == NULL && fmod(arena_value(arena, "frame_rate"), 10) != 0)
        cli_fail_usage("frame_rate must be a multiple of 10, the rate at which drift is taken");
    return arena;
}
