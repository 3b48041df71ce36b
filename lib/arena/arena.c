/* The arena's handle, and its gaits. */
#include "arena/handle.h"

#include <string.h>

sskin_status sskin_arena_add_gait(sskin_arena *arena, const char *name) {
    SSKIN_TRY(sskin_grow(&arena->gaits, arena->gait_count, sizeof(sskin_gait *)));
    sskin_gait **gait = &arena->gaits[arena->gait_count];
    SSKIN_TRY(name ? sskin_gait_new_named(name, gait) : sskin_gait_from_steps(NULL, 0, gait));
    arena->gait_count++;
    return SSKIN_OK;
}

sskin_status sskin_arena_new(sskin_arena **arena) {
    SSKIN_REQUIRE(arena);
    SSKIN_NEW(sskin_arena, made);
    sskin_arena_reset(made);
    SSKIN_TRY(sskin_arena_add_gait(made, "square"));
    return SSKIN_GIVE(made, arena);
}

sskin_status sskin_arena_copy(const sskin_arena *arena, sskin_arena **copy) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(copy);
    SSKIN_NEW(sskin_arena, made);
    memcpy(made->value, arena->value, sizeof made->value);
    memcpy(made->leading_friction, arena->leading_friction, sizeof made->leading_friction);
    SSKIN_TRY(sskin_arena_attach(made, arena->uncertainty));
    SSKIN_TRY(
        sskin_arena_set_gaits(made, (const sskin_gait *const *)arena->gaits, arena->gait_count));

    for (size_t i = 0; i < ARENA_LIST_COUNT; i++) {
        const sskin_list *list = &arena->lists[i];
        SSKIN_TRY(sskin_arena_set_list(made, sskin_arena_list_name(i), list->rows, list->count));
    }
    return SSKIN_GIVE(made, copy);
}

static void free_gaits(sskin_gait **gaits, size_t count) {
    for (size_t i = 0; i < count; i++)
        sskin_gait_free(gaits[i]);
    free((void *)gaits);
}

void sskin_arena_free(sskin_arena *arena) {
    if (arena == NULL)
        return;

    for (size_t i = 0; i < ARENA_LIST_COUNT; i++)
        free(arena->lists[i].rows);
    free_gaits(arena->gaits, arena->gait_count);
    free(arena->uncertainty);
    free(arena);
}

const double *sskin_arena_values(const sskin_arena *arena) {
    return arena->value;
}

sskin_status sskin_arena_set_gaits(sskin_arena *arena, const sskin_gait *const *gaits,
                                   size_t count) {
    SSKIN_REQUIRE(arena);
    if (count < 1 || count > ARENA_MAX_ROBOTS)
        return SSKIN_FAIL(SSKIN_INVALID, "there are %zu gaits; give one, or one for each robot",
                          count);
    SSKIN_REQUIRE(gaits);
    for (size_t i = 0; i < count; i++)
        SSKIN_REQUIRE(gaits[i]);

    sskin_gait **copies = calloc(count, sizeof(sskin_gait *));
    if (copies == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        if (sskin_gait_clone(gaits[i], &copies[i]) != SSKIN_OK) {
            free_gaits(copies, i);
            return SSKIN_NO_MEMORY;
        }

    free_gaits(arena->gaits, arena->gait_count);
    arena->gaits = copies;
    arena->gait_count = count;
    return SSKIN_OK;
}

sskin_status sskin_arena_set_gait(sskin_arena *arena, const sskin_gait *gait) {
    SSKIN_REQUIRE(gait);
    return sskin_arena_set_gaits(arena, &gait, 1);
}

const sskin_gait *sskin_arena_gait(const sskin_arena *arena, size_t index) {
    if (arena == NULL || index >= arena->gait_count)
        return NULL;
    return arena->gaits[index];
}

sskin_status sskin_arena_attach(sskin_arena *arena, const sskin_uncertainty *uncertainty) {
    sskin_uncertainty *copy = NULL;
    if (uncertainty != NULL) {
        SSKIN_ALLOCATE(copy, 1);
        *copy = *uncertainty;
    }

    free(arena->uncertainty);
    arena->uncertainty = copy;
    return SSKIN_OK;
}
