/* The arena's handle, and its gaits. */
#include "arena/handle.h"

#include "core/error.h"

#include <stdlib.h>

sskin_status sskin_arena_new(sskin_arena **arena) {
    SSKIN_REQUIRE(arena);
    sskin_arena *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();
    sskin_arena_reset(made);

    sskin_gait *square = NULL;
    sskin_status status = sskin_gait_new_named("square", &square);
    if (status == SSKIN_OK)
        status = sskin_arena_set_gait(made, square);
    sskin_gait_free(square);

    if (status == SSKIN_OK)
        *arena = made;
    else
        sskin_arena_free(made);
    return status;
}

/* `copy` starts zeroed, and is freed by the caller even if this fails. */
static sskin_status copy_contents(const sskin_arena *arena, sskin_arena *copy) {
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++)
        copy->value[i] = arena->value[i];
    for (size_t i = 0; i < 2; i++)
        copy->leading_friction[i] = arena->leading_friction[i];
    SSKIN_TRY(sskin_arena_attach(copy, arena->uncertainty));

    const sskin_gait *const *gaits = (const sskin_gait *const *)arena->gaits;
    SSKIN_TRY(sskin_arena_set_gaits(copy, gaits, arena->gait_count));

    for (size_t i = 0; i < ARENA_LIST_COUNT; i++) {
        const sskin_list *list = &arena->lists[i];
        SSKIN_TRY(sskin_arena_set_list(copy, sskin_arena_list_name(i), list->rows, list->count));
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_copy(const sskin_arena *arena, sskin_arena **copy) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(copy);
    sskin_arena *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_status status = copy_contents(arena, made);
    if (status == SSKIN_OK)
        *copy = made;
    else
        sskin_arena_free(made);
    return status;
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

    sskin_gait **copies = (sskin_gait **)calloc(count, sizeof *copies);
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
        copy = malloc(sizeof *copy);
        if (copy == NULL)
            return SSKIN_OUT_OF_MEMORY();
        *copy = *uncertainty;
    }

    free(arena->uncertainty);
    arena->uncertainty = copy;
    return SSKIN_OK;
}
