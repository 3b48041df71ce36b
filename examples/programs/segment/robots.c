/* The robots of a take, recorded or simulated, and their patterns of inactivity. */
#include "segment/study.h"

#include "common/take_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROBOTS = 5, FRAME_RATE = 60, SPELL_FRAMES = 4 * FRAME_RATE };

/* For each spell, a bit for each inactive robot. */
static const unsigned spells[] = {0, 1, 0, 4, 6, 4, 0, 1, 16, 0, 4, 6, 0, 16, 1};

/* An active robot loops about its place in the ring and rocks, once in a gait period or so. */
sskin_take *simulate_take(void) {
    enum { FRAMES = SPELL_FRAMES * sizeof spells / sizeof *spells };
    static double time[FRAMES], xy[FRAMES][2], heading[FRAMES], inactive[FRAMES];
    for (size_t k = 0; k < FRAMES; k++)
        time[k] = (double)k / FRAME_RATE;
    sskin_take *take;
    cli_check(sskin_take_new(time, FRAMES, &take));
    for (int i = 0; i < ROBOTS; i++) {
        const double bearing = 2 * M_PI * i / ROBOTS, period = 1.5 + 0.05 * i;
        double phase = 0;
        for (size_t k = 0; k < FRAMES; k++) {
            inactive[k] = spells[k / SPELL_FRAMES] >> i & 1;
            phase += (1 - inactive[k]) * 2 * M_PI / (period * FRAME_RATE);
            xy[k][0] = 0.06 * cos(bearing) + 0.01 * cos(phase);
            xy[k][1] = 0.06 * sin(bearing) + 0.01 * sin(phase);
            heading[k] = bearing + 0.5 * sin(phase);
        }
        char name[24];
        snprintf(name, sizeof name, "robot%d", i + 1);
        cli_check(sskin_take_add_body(take, name, xy[0], heading, inactive, NULL));
    }
    return take;
}

static void copy_robot(robot_tracks *robots, size_t index, const sskin_take *take, size_t body) {
    const double *xy = sskin_take_xy(take, body), *heading = sskin_take_heading(take, body);
    const double *inactive = sskin_take_inactive(take, body);
    robots->names[index] = sskin_take_body_name(take, body);
    bool seen = false, has_heading = false;
    for (size_t k = 0; k < robots->frames; k++) {
        seen |= !isnan(xy[2 * k]);
        has_heading |= !isnan(heading[k]);
    }
    if (!seen)
        cli_fail("%s is lost in every frame", robots->names[index]);
    if (!has_heading)
        cli_note("%s has no heading, so only its position counts", robots->names[index]);
    if (inactive != NULL && robots->inactive == NULL)
        robots->inactive = cli_allocate(robots->frames * robots->count, sizeof(double));
    for (size_t k = 0; k < robots->frames; k++) {
        const size_t entry = k * robots->count + index;
        memcpy(robots->xy + 2 * entry, xy + 2 * k, 2 * sizeof *xy);
        robots->heading[entry] = has_heading ? heading[k] : 0;
        if (inactive != NULL)
            robots->inactive[entry] = inactive[k];
    }
}

robot_tracks gather_robots(const sskin_take *take, const char *path, size_t ring) {
    const size_t bodies = sskin_take_body_count(take), frames = sskin_take_frame_count(take);
    robot_tracks robots = {frames, bodies - (ring < bodies), sskin_take_time(take)};
    if (robots.count == 0)
        cli_fail("there are no robots: the take holds no body but the ring");
    robots.names = cli_allocate(robots.count, sizeof *robots.names);
    robots.xy = cli_allocate(frames * robots.count, 2 * sizeof(double));
    robots.heading = cli_allocate(frames * robots.count, sizeof(double));
    size_t *chosen = cli_allocate(robots.count, sizeof *chosen);
    for (size_t index = 0; index < robots.count; index++) {
        chosen[index] = index + (index >= ring);
        copy_robot(&robots, index, take, chosen[index]);
    }
    take_input_check_flags(take, path, chosen, robots.count);
    free(chosen);
    return robots;
}

void free_robots(robot_tracks *robots) {
    free(robots->names);
    free(robots->xy);
    free(robots->heading);
    free(robots->inactive);
}

static char *name_pattern(const robot_tracks *robots, const double *inactive) {
    char *name = NULL;
    size_t size = 0, listed = 0;
    FILE *text = open_memstream(&name, &size);
    if (text == NULL)
        cli_fail("out of memory");
    for (size_t i = 0; i < robots->count; i++)
        if (inactive[i] != 0)
            fprintf(text, "%s%s", listed++ ? " + " : "", robots->names[i]);
    fputs(listed ? "" : "none", text);
    if (fclose(text) != 0)
        cli_fail("out of memory");
    return name;
}

void label_patterns(const robot_tracks *robots, labelling *patterns) {
    sskin_patterns *found;
    cli_check(
        sskin_patterns_new(robots->inactive, robots->time, robots->frames, robots->count, &found));
    patterns->count = sskin_patterns_count(found);
    memcpy(patterns->labels, sskin_patterns_labels(found), robots->frames * sizeof(int));
    patterns->names = cli_allocate(patterns->count, sizeof *patterns->names);
    for (size_t p = 0; p < patterns->count; p++)
        patterns->names[p] =
            name_pattern(robots, sskin_patterns_inactive(found) + p * robots->count);
    sskin_patterns_free(found);
}
