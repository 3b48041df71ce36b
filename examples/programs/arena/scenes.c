#include "arena/scenes.h"

#include "common/cli.h"

#include <string.h>

#define LIGHTEST_RING 0.00978

static const scene scenes[] = {
    {"lone", 120, 1, FIGURE_PATHS, {{"robots", 1}, {"ring", 0}, {"start", SSKIN_START_GRID}}},
    {"cloud", 180, 10, FIGURE_CLOUD, {{"robots", 7}, {"ring", 0}, {"start", SSKIN_START_GRID}}},
    {"apart",
     180,
     1,
     FIGURE_CLOUD,
     {{"robots", 7}, {"ring", 0}, {"start", SSKIN_START_GRID}, {"grid_gap", 0.15}}},
    {"ring", 120, 4, FIGURE_MSD},
    {"drift", 120, 20, FIGURE_DRIFT, {{"inactive", 1}}},
    {"phototaxis", 120, 10, FIGURE_PATHS, {{"ring_mass", LIGHTEST_RING}, {"light", 1}}},
    {"maze", 3600, 2, FIGURE_PATHS, {{"ring_mass", LIGHTEST_RING}, {"frame_rate", 10}}, true},
};

const scene *scene_find(const char *name) {
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(scenes[i].name, name) == 0)
            return &scenes[i];
    return NULL;
}

/* A corridor 0.28 m wide runs east, north and east from the origin, 0.3 m each way. */
const double maze_route[MAZE_POINTS][2] = {{0.3, 0}, {0.3, 0.3}, {0.6, 0.3}};

void maze_walls(const sskin_arena *arena, double walls[MAZE_WALLS][4]) {
    const double leg = 0.3, half = (0.28 + setting(arena, "wall_thickness")) / 2;
    const double corners[MAZE_WALLS][2] = {{-half, -half},
                                           {leg + half, -half},
                                           {leg + half, leg - half},
                                           {2 * leg + half, leg - half},
                                           {2 * leg + half, leg + half},
                                           {leg - half, leg + half},
                                           {leg - half, half},
                                           {-half, half}};
    for (size_t i = 0; i < MAZE_WALLS; i++) {
        memcpy(&walls[i][0], corners[i], sizeof *corners);
        memcpy(&walls[i][2], corners[(i + 1) % MAZE_WALLS], sizeof *corners);
    }
}

double setting(const sskin_arena *arena, const char *name) {
    double value = 0;
    cli_check(sskin_arena_get(arena, name, &value));
    return value;
}
