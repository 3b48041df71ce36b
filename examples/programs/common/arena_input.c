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
