/* The paper's experiments, as arenas. */
#ifndef ARENA_SCENES_H
#define ARENA_SCENES_H

#include <sskin/arena.h>

#include <stdbool.h>

typedef enum { FIGURE_PATHS, FIGURE_CLOUD, FIGURE_MSD, FIGURE_DRIFT } figure_kind;

typedef struct {
    const char *name;
    double duration; /* s */
    uint64_t trials;
    figure_kind figure; /* FIGURE_DRIFT also sweeps the ring's mass */
    struct {
        const char *name;
        double value;
    } settings[5]; /* ended by an empty row */
    bool maze;
} scene;

enum { MAZE_POINTS = 3, MAZE_WALLS = 8 };

extern const double maze_route[MAZE_POINTS][2];

/* NULL if there is none of that name. */
const scene *scene_find(const char *name);

/* The maze's walls, as rows of (x1, y1, x2, y2), for this arena's wall_thickness. */
void maze_walls(const sskin_arena *arena, double walls[MAZE_WALLS][4]);

/* The value of a parameter. */
double setting(const sskin_arena *arena, const char *name);

#endif
