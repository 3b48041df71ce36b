#include "common/arena_input.h"

sskin_gait *arena_input_gait(const char *name) {
    sskin_gait *gait = NULL;
    if (sskin_gait_new_named(name, &gait) == SSKIN_OK)
        return gait;

    cli_protect(name);
    const sskin_status status = sskin_gait_open(name, &gait);
    if (status == SSKIN_UNKNOWN_NAME)
        cli_check_usage(status);
    cli_check(status);
    return gait;
}

sskin_arena *arena_input_read(const cli_request *request, const char *path) {
    sskin_arena *arena = NULL;
    if (path == NULL) {
        cli_check(sskin_arena_new(&arena));
    } else {
        cli_protect(path);
        cli_check(sskin_arena_load(path, &arena));
    }

    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);
    return arena;
}

double arena_value(const sskin_arena *arena, const char *name) {
    double value = 0;
    cli_check(sskin_arena_get(arena, name, &value));
    return value;
}

size_t arena_rows(const sskin_arena *arena, const char *list, const double **rows) {
    size_t count = 0;
    cli_check(sskin_arena_get_list(arena, list, rows, &count, NULL));
    return count;
}

void arena_input_check(const cli_request *request, const sskin_arena *arena) {
    const bool led = arena_rows(arena, "route", NULL) > 0, ringed = arena_value(arena, "ring") != 0;
    const bool lit = arena_value(arena, "light") != 0 && !led;
    const struct {
        const char *name, *needs;
        bool met;
    } rules[] = {
        {"light", "a scene other than the maze", !led},
        {"light_x", "a fixed light: light=1", lit},
        {"light_y", "a fixed light: light=1", lit},
        {"sensor_half_angle", "a light", lit || led},
        {"light_lead", "a route, as in the maze", led},
        {"arrival_radius", "a route, as in the maze", led},
        {"wall_thickness", "walls, as in the maze", arena_rows(arena, "walls", NULL) > 0},
        {"grid_gap", "start=grid", arena_value(arena, "start") == SSKIN_START_GRID},
        {"ring_mass", "ring=1", ringed},
        {"ring_thickness", "ring=1", ringed},
        {"ring_friction", "ring=1", ringed},
        {"ring_fixed", "ring=1", ringed},
    };

    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (!rules[i].met && cli_is_set(request, rules[i].name))
            cli_fail_usage("setting %s needs %s", rules[i].name, rules[i].needs);
    cli_check_usage(sskin_arena_check(arena));
}
