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
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *name = request->settings[i].name, *needs = sskin_arena_needs(arena, name);
        if (needs != NULL)
            cli_fail_usage("setting %s needs %s", name, needs);
    }
    cli_check_usage(sskin_arena_check(arena));
}
