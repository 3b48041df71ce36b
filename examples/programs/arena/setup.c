#include "arena/program.h"
#include "common/take_input.h"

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

static void set_robots(const cli_request *request, sskin_arena *arena) {
    if (setup.start_from == NULL ? setup.frame > 0 : setup.poses != NULL)
        cli_fail_usage("--frame needs --start-from, and --poses excludes it");

    if (setup.start_from != NULL) {
        sskin_take *take = take_input_read(request, setup.start_from);
        cli_check(sskin_arena_start_from(arena, take, setup.frame));
        sskin_take_free(take);
    }
    if (setup.replay != NULL) {
        sskin_take *take = take_input_read(request, setup.replay);
        cli_check(sskin_arena_replay(arena, take));
        sskin_take_free(take);
    }

    if (setup.phases != NULL)
        set_list(arena, "phases", setup.phases, 1);
    if (setup.poses != NULL)
        set_list(arena, "poses", setup.poses, 3);
    if (setup.gaits.count > 0)
        set_gaits(arena, setup.gaits);
}

/* --set comes first, since the maze depends on wall_thickness, and last, so that it wins. */
sskin_arena *setup_arena(const cli_request *request, const char *scene) {
    sskin_arena *arena = arena_input_read(request, setup.arena);
    cli_check(sskin_arena_set_scene(arena, scene));
    set_robots(request, arena);
    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);

    arena_input_check(request, arena);
    const bool ringed = arena_value(arena, "ring") != 0;
    if (!ringed && strcmp(scene, "drift") == 0)
        cli_fail_usage("ring=0 needs a scene other than drift");
    if (ringed && fmod(arena_value(arena, "frame_rate"), 10) != 0)
        cli_fail_usage("frame_rate must be a multiple of 10, the rate at which drift is taken");
    return arena;
}
