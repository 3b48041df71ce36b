/* The experiments of both papers, as arenas. */
#include "arena/handle.h"
#include "core/error.h"

#include <sskin/scenes.h>

#include <string.h>

#define LIGHTEST_RING 0.00978 /* kg */

/* The robots of the first paper's ring experiments kept their phases longer than their firmware's
 * jitter implies. The factor is fitted, and its cause is not known. */
#define PAPER_JITTER_SCALE 0.152

/* The robots and ring of Chvykov et al. The bodies' size is read from their recordings. */
#define RATTLING_APPARATUS                                                                         \
    {"robots", 3}, {"ring_fixed", 1}, {"clearance", 0}, {"body_length", 0.054},                    \
        {"body_width", 0.026}, {                                                                   \
        "pattern", SSKIN_PATTERN_A                                                                 \
    }

enum { MAX_SETTINGS = 8 };

typedef struct {
    sskin_scene about;
    struct {
        const char *name;
        double value;
    } settings[MAX_SETTINGS];
    bool maze, keeps_phases;
} recipe;

static const recipe recipes[] = {
    {{"lone", 120, 1}, {{"robots", 1}, {"ring", 0}, {"start", SSKIN_START_GRID}}},
    {{"cloud", 180, 10}, {{"robots", 7}, {"ring", 0}, {"start", SSKIN_START_GRID}}},
    {{"apart", 180, 1},
     {{"robots", 7}, {"ring", 0}, {"start", SSKIN_START_GRID}, {"grid_gap", 0.15}}},
    {{"ring", 120, 4}, .keeps_phases = true},
    {{"drift", 120, 20}, {{"inactive", 1}}, .keeps_phases = true},
    {{"phototaxis", 120, 10}, {{"ring_mass", LIGHTEST_RING}, {"light", 1}}},
    {{"maze", 3600, 2}, {{"ring_mass", LIGHTEST_RING}, {"frame_rate", 10}}, .maze = true},
    {{"rattling-a", 300, 10}, {RATTLING_APPARATUS}},
    {{"rattling-mixed", 600, 3},
     {RATTLING_APPARATUS, {"switch_chance", 0.1}, {"shuffle_time", 60}}},
    {{"rattling-random", 600, 3},
     {RATTLING_APPARATUS, {"random_moves", 1}, {"move_time", ARENA_RANDOM_MOVE_TIME}}},
};

enum { SCENE_COUNT = sizeof recipes / sizeof *recipes };

const sskin_scene *sskin_scene_at(size_t index) {
    return index < SCENE_COUNT ? &recipes[index].about : NULL;
}

/* A corridor 0.28 m wide runs east, north and east from the origin, 0.3 m each way. */
static sskin_status add_maze(sskin_arena *arena) {
    enum { WALLS = 8, POINTS = 3 };
    const double leg = 0.3, half = (0.28 + arena->value[ARENA_WALL_THICKNESS]) / 2;
    const double route[POINTS][2] = {{leg, 0}, {leg, leg}, {2 * leg, leg}};
    const double corners[WALLS][2] = {{-half, -half},
                                      {leg + half, -half},
                                      {leg + half, leg - half},
                                      {2 * leg + half, leg - half},
                                      {2 * leg + half, leg + half},
                                      {leg - half, leg + half},
                                      {leg - half, half},
                                      {-half, half}};

    double walls[WALLS][4];
    for (size_t i = 0; i < WALLS; i++) {
        memcpy(&walls[i][0], corners[i], sizeof *corners);
        memcpy(&walls[i][2], corners[(i + 1) % WALLS], sizeof *corners);
    }

    SSKIN_TRY(sskin_arena_set_walls(arena, *walls, WALLS));
    return sskin_arena_set_route(arena, *route, POINTS);
}

/* The paper varied the ring's mass, and the others only say how to simulate and measure. */
static const bool may_differ[ARENA_PARAMETER_COUNT] = {
    [ARENA_RING_MASS] = true, [ARENA_INACTIVE] = true,   [ARENA_FRAME_RATE] = true,
    [ARENA_STEP_RATE] = true, [ARENA_SWEEPS] = true,     [ARENA_TOLERANCE] = true,
    [ARENA_TOUCH_GAP] = true, [ARENA_NUDGE_SPEED] = true};

/* True if the robots, ring and floor are the default ones, with this jitter_scale. */
static bool has_default_apparatus(const sskin_arena *arena, double jitter_scale) {
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++) {
        const double usual =
            i == ARENA_JITTER_SCALE ? jitter_scale : sskin_arena_parameter(i)->default_value;
        if (!may_differ[i] && arena->value[i] != usual)
            return false;
    }
    return true;
}

static sskin_status follow_recipe(const recipe *scene, sskin_arena *arena) {
    /* That jitter was fitted to the paper's robots, so a lab's own keep theirs. */
    if (scene->keeps_phases && has_default_apparatus(arena, 1))
        SSKIN_TRY(sskin_arena_set(arena, "jitter_scale", PAPER_JITTER_SCALE));

    if (scene->maze)
        SSKIN_TRY(add_maze(arena));

    for (size_t i = 0; i < MAX_SETTINGS && scene->settings[i].name != NULL; i++)
        SSKIN_TRY(sskin_arena_set(arena, scene->settings[i].name, scene->settings[i].value));
    return SSKIN_OK;
}

static const char *scene_name(size_t index) {
    return index < SCENE_COUNT ? recipes[index].about.name : NULL;
}

sskin_status sskin_arena_set_scene(sskin_arena *arena, const char *name) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(name);

    size_t index = 0;
    SSKIN_TRY(sskin_find_name("scene", scene_name, name, strlen(name), &index));
    return follow_recipe(&recipes[index], arena);
}

int sskin_arena_is_papers(const sskin_arena *arena) {
    if (arena == NULL || arena->value[ARENA_INACTIVE] != 1 ||
        !has_default_apparatus(arena, PAPER_JITTER_SCALE))
        return 0;

    for (size_t i = 0; i < arena->gait_count; i++) {
        const char *name = sskin_gait_known_name(arena->gaits[i]);
        if (name == NULL || strcmp(name, "square") != 0)
            return 0;
    }

    for (size_t i = 0; i < ARENA_LIST_COUNT; i++)
        if (arena->lists[i].count > 0)
            return 0;
    return 1;
}
