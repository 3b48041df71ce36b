/* The lists of rows that an arena holds beside its parameters. */
#include "arena/handle.h"

#include "core/error.h"
#include "core/number.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *meaning, *unit;
    double min, max;
    bool whole;
} column;

static const column coordinate = {"a coordinate", " m", -ARENA_EXTENT, ARENA_EXTENT};
static const column heading = {"a heading", " rad", -1e6, 1e6};
/* An arm that is pushed goes past the servo's pi/2, but not round through its own body. */
static const column joint = {"an angle", " rad", -M_PI, M_PI};
static const column share = {"a share", " of the period", 0, 1};
static const column moment = {"a time", " s", 0, ARENA_MAX_SECONDS};
static const column robot = {"a robot", "", 0, ARENA_MAX_ROBOTS - 1, true};
static const column flag = {"a flag", "", 0, 1, true};

static const struct {
    const char *name;
    size_t most_rows, width;
    const column *columns[4];
} kinds[ARENA_LIST_COUNT] = {
    [ARENA_WALLS] = {"walls", 10000, 4, {&coordinate, &coordinate, &coordinate, &coordinate}},
    [ARENA_ROUTE] = {"route", 10000, 2, {&coordinate, &coordinate}},
    [ARENA_RING_POSE] = {"ring_pose", 1, 3, {&coordinate, &coordinate, &heading}},
    [ARENA_POSES] = {"poses", ARENA_MAX_ROBOTS, 3, {&coordinate, &coordinate, &heading}},
    [ARENA_JOINTS] = {"joints", ARENA_MAX_ROBOTS, 2, {&joint, &joint}},
    [ARENA_PHASES] = {"phases", ARENA_MAX_ROBOTS, 1, {&share}},
    [ARENA_HOLDS] = {"holds", ARENA_MAX_HOLDS, HOLD_WIDTH, {&moment, &robot, &flag}},
};

static sskin_status check_number(const char *list, const column *rule, double value) {
    if (value >= rule->min && value <= rule->max && (!rule->whole || value == floor(value)))
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "%s of the %s is %s; allowed: %s[%s, %s]%s", rule->meaning,
                      list, sskin_number(value).text, rule->whole ? "whole numbers in " : "",
                      sskin_number(rule->min).text, sskin_number(rule->max).text, rule->unit);
}

sskin_status sskin_arena_check_coordinates(const char *what, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(check_number(what, &coordinate, values[i]));
    return SSKIN_OK;
}

static sskin_status check_order_of_holds(const double *rows, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (rows[i * HOLD_WIDTH + HOLD_TIME] < rows[(i - 1) * HOLD_WIDTH + HOLD_TIME])
            return SSKIN_FAIL(SSKIN_INVALID,
                              "row %zu (from 0) of the holds is earlier than the one before; they "
                              "must be in order of time",
                              i);
    return SSKIN_OK;
}

static sskin_status check_rows(size_t list, const double *rows, size_t count) {
    if (count > kinds[list].most_rows)
        return SSKIN_FAIL(SSKIN_LIMIT, "%zu rows of the %s are past the limit of %zu", count,
                          kinds[list].name, kinds[list].most_rows);
    if (count > 0)
        SSKIN_REQUIRE(rows);

    const size_t width = kinds[list].width;
    for (size_t i = 0; i < count * width; i++)
        SSKIN_TRY(check_number(kinds[list].name, kinds[list].columns[i % width], rows[i]));

    if (list == ARENA_HOLDS)
        return check_order_of_holds(rows, count);
    return SSKIN_OK;
}

static sskin_status find_list(const char *name, size_t *list) {
    SSKIN_REQUIRE(name);
    for (*list = 0; *list < ARENA_LIST_COUNT; ++*list)
        if (strcmp(kinds[*list].name, name) == 0)
            return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_UNKNOWN_NAME,
                      "an arena has no list \"%s\"; the lists are walls, route, ring_pose, poses, "
                      "joints, phases and holds",
                      name);
}

const char *sskin_arena_list_name(size_t index) {
    return index < ARENA_LIST_COUNT ? kinds[index].name : NULL;
}

sskin_status sskin_arena_set_list(sskin_arena *arena, const char *name, const double *rows,
                                  size_t count) {
    SSKIN_REQUIRE(arena);
    size_t list = 0;
    SSKIN_TRY(find_list(name, &list));
    SSKIN_TRY(check_rows(list, rows, count));

    double *copy = NULL;
    if (count > 0) {
        const size_t size = count * kinds[list].width * sizeof *copy;
        copy = malloc(size);
        if (copy == NULL)
            return SSKIN_OUT_OF_MEMORY();
        memcpy(copy, rows, size);
    }

    free(arena->lists[list].rows);
    arena->lists[list] = (sskin_list){copy, count};
    return SSKIN_OK;
}

sskin_status sskin_arena_get_list(const sskin_arena *arena, const char *name, const double **rows,
                                  size_t *count, size_t *width) {
    SSKIN_REQUIRE(arena);
    size_t list = 0;
    SSKIN_TRY(find_list(name, &list));

    if (rows != NULL)
        *rows = arena->lists[list].rows;
    if (count != NULL)
        *count = arena->lists[list].count;
    if (width != NULL)
        *width = kinds[list].width;
    return SSKIN_OK;
}

sskin_status sskin_arena_set_walls(sskin_arena *arena, const double *walls, size_t count) {
    return sskin_arena_set_list(arena, "walls", walls, count);
}

sskin_status sskin_arena_set_route(sskin_arena *arena, const double *xy, size_t count) {
    return sskin_arena_set_list(arena, "route", xy, count);
}
