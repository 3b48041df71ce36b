/* Simulate five robots in a ring for a minute, one of them inactive, and write the take as CSV. */
#include <sskin/sskin.h>
#include <stdio.h>

int main(void) {
    const double duration = 60; /* s */
    const uint64_t seed = 1, first_trial = 0;
    const unsigned trials = 1, threads = 1;

    sskin_arena *arena = NULL;
    sskin_take *take = NULL;
    const int failed =
        sskin_arena_new(&arena) || sskin_arena_set(arena, "ring_mass", 0.068) ||
        sskin_arena_set(arena, "inactive", 1) ||
        sskin_arena_run(arena, duration, seed, first_trial, trials, threads, &take) ||
        sskin_take_write_stream(take, stdout);
    if (failed)
        fprintf(stderr, "%s\n", sskin_last_error());

    sskin_take_free(take);
    sskin_arena_free(arena);
    return failed;
}
