/* The lists of rows that an arena holds beside its parameters. */
#include "arena/handle.h"

#include "core/number.h"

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
/* A drive may be on the clock of a recording, and pi/2 may have been rounded up. */
static const column clock_time = {"a time", " s", -1e10, 1e10};
static const column command = {"an angle", " rad", -1.571, 1.571};
static const column certainty = {"a certainty", "", 0, 1};
static const column flag = {"a flag", "", 0, 1, true};

static const struct {
    const char *name;
    size_t most_rows, width;
    const column *columns[DRIVE_WIDTH];
} kinds[ARENA_LIST_COUNT] = {
    [ARENA_WALLS] = {"walls", 10000, 4, {&coordinate, &coordinate, &coordinate, &coordinate}},
    [ARENA_ROUTE] = {"route", 10000, 2, {&coordinate, &coordinate}},
    [ARENA_RING_POSE] = {"ring_pose", 1, 3, {&coordinate, &coordinate, &heading}},
    [ARENA_POSES] = {"poses", ARENA_MAX_ROBOTS, 3, {&coordinate, &coordinate, &heading}},
    [ARENA_JOINTS] = {"joints", ARENA_MAX_ROBOTS, 2, {&joint, &joint}},
    [ARENA_PHASES] = {"phases", ARENA_MAX_ROBOTS, 1, {&share}},
    [ARENA_HOLDS] = {"holds", ARENA_MAX_HOLDS, HOLD_WIDTH, {&moment, &robot, &flag}},
    [ARENA_DRIVE] = {"drive",
                     ARENA_MAX_COMMANDS,
                     DRIVE_WIDTH,
                     {&clock_time, &robot, &command, &command, &certainty}},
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

static sskin_status check_count(sskin_arena_list kind, size_t count) {
    if (count > kinds[kind].most_rows)
        return SSKIN_FAIL(SSKIN_LIMIT, "%zu rows of the %s are past the limit of %zu", count,
                          kinds[kind].name, kinds[kind].most_rows);
    return SSKIN_OK;
}

sskin_status sskin_list_append(sskin_list *list, sskin_arena_list kind, const double *row) {
    const size_t width = kinds[kind].width;
    SSKIN_TRY(check_count(kind, list->count + 1));
    for (size_t i = 0; i < width; i++)
        SSKIN_TRY(check_number(kinds[kind].name, kinds[kind].columns[i], row[i]));

    const bool timed = kind == ARENA_HOLDS || kind == ARENA_DRIVE;
    if (timed && list->count > 0 && row[CUE_TIME] < list->rows[(list->count - 1) * width])
        return SSKIN_FAIL(SSKIN_INVALID,
                          "this row of the %s is earlier than the one before; they must be in "
                          "order of time",
                          kinds[kind].name);

    SSKIN_TRY(sskin_grow(&list->rows, list->count, width * sizeof *row));
    memcpy(&list->rows[list->count++ * width], row, width * sizeof *row);
    list->width = width;
    return SSKIN_OK;
}

sskin_status sskin_list_give(sskin_list *list, sskin_status status, sskin_list *old) {
    free(status == SSKIN_OK ? old->rows : list->rows);
    if (status == SSKIN_OK)
        *old = *list;
    return status;
}

static sskin_status find_list(const char *name, size_t *list) {
    SSKIN_REQUIRE(name);
    return sskin_find_name("list", sskin_arena_list_name, name, strlen(name), list);
}

const char *sskin_arena_list_name(size_t index) {
    return index < ARENA_LIST_COUNT ? kinds[index].name : NULL;
}

sskin_status sskin_arena_set_list(sskin_arena *arena, const char *name, const double *rows,
                                  size_t count) {
    SSKIN_REQUIRE(arena);
    size_t list = 0;
    SSKIN_TRY(find_list(name, &list));
    SSKIN_TRY(check_count(list, count));
    if (count > 0)
        SSKIN_REQUIRE(rows);

    sskin_list made = {0};
    sskin_status status = SSKIN_OK;
    while (status == SSKIN_OK && made.count < count)
        status = sskin_list_append(&made, list, &rows[made.count * kinds[list].width]);

    if (status != SSKIN_OK)
        sskin_set_error("row %zu (from 0): %s", made.count, sskin_last_error());
    return sskin_list_give(&made, status, &arena->lists[list]);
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

const double *sskin_arena_ring_centre(const sskin_arena *arena) {
    static const double origin[2] = {0, 0};
    const sskin_list *pose = &arena->lists[ARENA_RING_POSE];
    return pose->count > 0 ? pose->rows : origin;
}

void sskin_arena_advance_drive(sskin_arena *arena, double time) {
    const sskin_list *drive = &arena->lists[ARENA_DRIVE];
    for (size_t i = 0; i < drive->count; i++) {
        double *when = &drive->rows[i * DRIVE_WIDTH + CUE_TIME];
        *when = fmin(fmax(*when - time, clock_time.min), clock_time.max);
    }
}

sskin_status sskin_arena_set_walls(sskin_arena *arena, const double *walls, size_t count) {
    return sskin_arena_set_list(arena, "walls", walls, count);
}

sskin_status sskin_arena_set_route(sskin_arena *arena, const double *xy, size_t count) {
    return sskin_arena_set_list(arena, "route", xy, count);
}
