/* --at: the changes of gait or of joint angles during a trial. */
#include "arena/program.h"

enum { MAX_CUES = 1000 };

typedef struct {
    double time, robot, joints[2];
    const char *gait_name; /* NULL if it commands the joints */
    sskin_gait *gait;      /* read on first use */
} cue;

static cue cues[MAX_CUES];
size_t cue_count;

const char *cue_add(const char *text) {
    cue added = {0};
    int rest = 0;
    sscanf(text, "%lf ,%lf ,%n", &added.time, &added.robot, &rest);
    if (rest == 0 || !(added.robot >= 1 && added.robot <= MAX_ROBOTS) || fmod(added.robot, 1) != 0)
        return "expected a time, a robot from 1, and a gait or two angles, such as 30,2,diamond";

    const double previous = cue_count > 0 ? cues[cue_count - 1].time : 0;
    if (cue_count == MAX_CUES || !(added.time >= previous))
        return "give up to 1000 changes, in order of time from 0";

    /* The rest is two angles, or else a gait. */
    int end = 0;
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
    for (cue *next = cues; next < cues + cue_count; next++) {
        if (next->robot > arena_value(arena, "robots"))
            cli_fail_usage("--at names robot %g, of %g", next->robot, arena_value(arena, "robots"));
        if (next->gait_name != NULL && next->gait == NULL)
            next->gait = arena_input_gait(next->gait_name);

        cli_check(sskin_simulation_advance(run, next->time - now));
        now = next->time;

        const size_t robot = (size_t)next->robot - 1;
        if (next->gait != NULL)
            cli_check_usage(sskin_simulation_set_gait(run, robot, next->gait));
        else
            cli_check_usage(sskin_simulation_set_joints(run, robot, next->joints));
    }

    sskin_take *take = NULL;
    cli_check(sskin_simulation_advance(run, duration - now));
    cli_check(sskin_simulation_take(run, &take));
    sskin_simulation_free(run);
    return take;
}
