/* The parameters that have an effect only in some arenas. */
#include <sskin/scenes.h>

#include "arena/pattern.h"

#include <string.h>

const char *sskin_arena_needs(const sskin_arena *arena, const char *name) {
    if (arena == NULL || name == NULL)
        return NULL;

    const bool led = arena->lists[ARENA_ROUTE].count > 0;
    const bool lit = arena->value[ARENA_LIGHT] != 0 && !led;
    const bool ringed = arena->value[ARENA_RING] != 0;
    const bool patterned = arena_has_pattern(arena);
    const struct {
        sskin_arena_index parameter;
        bool met;
        const char *needs;
    } rules[] = {
        {ARENA_LIGHT, !led, "a scene other than the maze"},
        {ARENA_LIGHT_X, lit, "a fixed light: light=1"},
        {ARENA_LIGHT_Y, lit, "a fixed light: light=1"},
        {ARENA_SENSOR_HALF_ANGLE, lit || led, "a light"},
        {ARENA_LIGHT_LEAD, led, "a route, as in the maze"},
        {ARENA_ARRIVAL_RADIUS, led, "a route, as in the maze"},
        {ARENA_WALL_THICKNESS, arena->lists[ARENA_WALLS].count > 0, "walls, as in the maze"},
        {ARENA_GRID_GAP, arena->value[ARENA_START] == SSKIN_START_GRID, "start=grid"},
        {ARENA_RING_MASS, ringed, "ring=1"},
        {ARENA_RING_THICKNESS, ringed, "ring=1"},
        {ARENA_RING_FRICTION, ringed, "ring=1"},
        {ARENA_RING_FRICTION, arena->value[ARENA_RING_FIXED] == 0, "ring_fixed=0"},
        {ARENA_RING_FIXED, ringed, "ring=1"},
        {ARENA_JITTER_SCALE, !patterned, "gaits: pattern=none"},
        {ARENA_PATTERN, arena->lists[ARENA_DRIVE].count == 0, "an arena with no drive"},
        {ARENA_MOVE_TIME, patterned, "pattern=a or b"},
        {ARENA_RANDOM_MOVES, patterned, "pattern=a or b"},
        {ARENA_SWITCH_CHANCE, patterned, "pattern=a or b"},
        {ARENA_SHUFFLE_TIME, patterned, "pattern=a or b"},
    };

    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (!rules[i].met && strcmp(sskin_arena_parameter(rules[i].parameter)->name, name) == 0)
            return rules[i].needs;
    return NULL;
}
