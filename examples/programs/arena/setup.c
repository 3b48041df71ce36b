#include "arena/arena.h"
#include "common/take_input.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 1000 }; /* robots, or cues */

struct setup setup;
static const char *gait_names[MOST];
static size_t gait_count;

typedef struct {
    double time, robot, joints[2];
    const char *gait_name; /* NULL if it commands the joints */
    sskin_gait *gait;
} cue;
static cue cues[MOST];
size_t cue_count;

const char *setup_add_gait(const char *name) {
    if (gait_count == MOST)
        return "there are at most 1000 robots";
    gait_names[gait_count++] = name;
    return NULL;
}

const char *cue_add(const char *text) {
    cue added = {0};
    int rest = 0, end = 0;
    sscanf(text, "%lf ,%lf ,%n", &added.time, &added.robot, &rest);
    if (rest == 0 || !(added.robot >= 1 && added.robot <= MOST) || fmod(added.robot, 1) != 0)
        return "expected a time, a robot from 1, and a gait or two angles, such as 30,2,diamond";
    if (cue_count == MOST || !(added.time >= (cue_count > 0 ? cues[cue_count - 1].time : 0)))
        return "give up to 1000 changes, in order of time from 0";

    sscanf(text + rest, "%lf ,%lf %n", &added.joints[0], &added.joints[1], &end);
    if (end == 0 || text[rest + end] != '\0')
        added.gait_name = text + rest;
    cues[cue_count++] = added;
    return NULL;
}

sskin_take *cue_run(const sskin_arena *arena, double duration, uint64_t seed, uint64_t trial) {
    if (cues[cue_count - 1].time > duration)
        cli_fail_usage("--at %g is after the end of a trial", cues[cue_count - 1].time);

    sskin_simulation *run = NULL;
    cli_check(sskin_simulation_new(arena, seed, trial, &run));
    double now = 0;
    for (cue *next = cues; next < cues + cue_count; now = next++->time) {
        const size_t robot = (size_t)next->robot - 1;
        if (next->robot > arena_value(arena, "robots"))
            cli_fail_usage("--at names robot %g, of %g", next->robot, arena_value(arena, "robots"));
        if (next->gait_name != NULL && next->gait == NULL)
            next->gait = arena_input_gait(next->gait_name);

        cli_check(sskin_simulation_advance(run, next->time - now));
        cli_check_usage(next->gait ? sskin_simulation_set_gait(run, robot, next->gait)
                                   : sskin_simulation_set_joints(run, robot, next->joints));
    }

    sskin_take *take = NULL;
    cli_check(sskin_simulation_advance(run, duration - now));
    cli_check(sskin_simulation_take(run, &take));
    sskin_simulation_free(run);
    return take;
}

/* A list with a row for each robot also sets their number. */
static void set_list(sskin_arena *arena, const char *name, const char *text, size_t width) {
    double numbers[3 * MOST];
    size_t count = 0;
    for (char *end = NULL; end == NULL || *end != '\0'; text = end + 1) {
        numbers[count++] = strtod(text, &end);
        if (end == text ||
            (*end == '\0' ? count % width != 0 : *end != ',' || count == width * MOST))
            cli_fail_usage("--%s needs numbers between commas, %zu for each robot", name, width);
    }

    count /= width;
    cli_check_usage(sskin_arena_set_list(arena, name, numbers, count));
    cli_check(sskin_arena_set(arena, "robots", (double)count));
}

static void set_robots(const cli_request *request, sskin_arena *arena) {
    if (setup.start_from == NULL ? setup.frame > 0 : setup.poses != NULL)
        cli_fail_usage("--frame needs --start-from, and --poses excludes it");

    sskin_take *start = setup.start_from ? take_input_read(request, setup.start_from) : NULL;
    sskin_take *replay = setup.replay ? take_input_read(request, setup.replay) : NULL;
    cli_check(start ? sskin_arena_start_from(arena, start, setup.frame) : SSKIN_OK);
    cli_check(replay ? sskin_arena_replay(arena, replay) : SSKIN_OK);
    sskin_take_free(start);
    sskin_take_free(replay);

    if (setup.phases != NULL)
        set_list(arena, "phases", setup.phases, 1);
    if (setup.poses != NULL)
        set_list(arena, "poses", setup.poses, 3);
    if (gait_count > 1)
        cli_check(sskin_arena_set(arena, "robots", (double)gait_count));

    sskin_gait *gaits[MOST];
    for (size_t i = 0; i < gait_count; i++)
        gaits[i] = arena_input_gait(gait_names[i]);
    if (gait_count > 0)
        cli_check(sskin_arena_set_gaits(arena, (const sskin_gait *const *)gaits, gait_count));
    for (size_t i = 0; i < gait_count; i++)
        sskin_gait_free(gaits[i]);
}

/* --set comes first, since the maze depends on wall_thickness, and last, so that it wins. */
sskin_arena *setup_arena(const cli_request *request, const char *scene) {
    sskin_arena *arena = arena_input_read(request, setup.arena);
    cli_check(sskin_arena_set_scene(arena, scene));
    set_robots(request, arena);
    CLI_APPLY(request, sskin_arena_parameter, sskin_arena_set, arena);

    arena_input_check(request, arena);
    const bool ringed = arena_value(arena, "ring") != 0;
    if (!ringed && strcmp(scene, "drift") == 0)
        cli_fail_usage("ring=0 needs a scene other than drift");
    if (ringed && fmod(arena_value(arena, "frame_rate"), 10) != 0)
        cli_fail_usage("frame_rate must be a multiple of 10, the rate at which drift is taken");
    return arena;
}
