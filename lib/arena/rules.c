/* The rules between an arena's settings, which are checked when it is used. */
#include "arena/handle.h"

#include "core/error.h"
#include "core/number.h"

/* An arm's tip may move at most this share of its thickness in a step. */
#define MAX_TIP_TRAVEL (1.0 / 3)

/* The rule that a parameter is at least `least`, which `why` explains. */
static sskin_status at_least(const sskin_arena *arena, sskin_arena_index index, double least,
                             const char *why) {
    if (arena->value[index] >= least)
        return SSKIN_OK;

    /* Rounded up to six decimals, so that the value shown is allowed. */
    const double shown = ceil(least * 1e6 - 1e-6) / 1e6;
    const sskin_parameter *row = sskin_arena_parameter(index);
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s; it must be at least %s%s%s, %s", row->name,
                      sskin_number(arena->value[index]).text, sskin_number(shown).text,
                      row->unit[0] ? " " : "", row->unit, why);
}

static sskin_status check_bodies(const sskin_arena *arena) {
    const double *value = arena->value;
    const double thickness = value[ARENA_ARM_THICKNESS];

    SSKIN_TRY(at_least(arena, ARENA_ROBOTS, value[ARENA_INACTIVE], "the number that are inactive"));
    SSKIN_TRY(at_least(arena, ARENA_ROBOT_MASS, 2.1 * value[ARENA_ARM_MASS],
                       "to leave a body beside two of arm_mass"));
    SSKIN_TRY(at_least(arena, ARENA_BODY_WIDTH, 2 * thickness, "twice arm_thickness"));
    SSKIN_TRY(at_least(arena, ARENA_ARM_REACH, 2 * thickness, "twice arm_thickness"));
    SSKIN_TRY(at_least(arena, ARENA_BODY_LENGTH, 2 * fmax(value[ARENA_PIVOT_OFFSET], thickness),
                       "twice pivot_offset and twice arm_thickness"));
    return at_least(arena, ARENA_RING_RADIUS, 2 * value[ARENA_CLEARANCE], "twice clearance");
}

/* The least multiple of frame_rate at which arms cannot pass through each other, and a step mends
 * at most half of a servo's error. */
double sskin_arena_least_step_rate(const sskin_arena *arena) {
    const double *value = arena->value;
    const double tip_speed = value[ARENA_SERVO_SPEED] * value[ARENA_ARM_REACH];
    const double for_tips = tip_speed / (MAX_TIP_TRAVEL * value[ARENA_ARM_THICKNESS]);
    const double for_servos = 2 * value[ARENA_SERVO_GAIN];
    return value[ARENA_FRAME_RATE] * ceil(fmax(for_tips, for_servos) / value[ARENA_FRAME_RATE]);
}

double sskin_arena_step_rate(const sskin_arena *arena) {
    const double asked = arena->value[ARENA_STEP_RATE], frames = arena->value[ARENA_FRAME_RATE];
    if (asked != sskin_arena_parameter(ARENA_STEP_RATE)->default_value)
        return asked;
    return fmax(frames * ceil(asked / frames), sskin_arena_least_step_rate(arena));
}

static sskin_status check_step(const sskin_arena *arena) {
    const double rate = sskin_arena_step_rate(arena), frames = arena->value[ARENA_FRAME_RATE];
    const double least = sskin_arena_least_step_rate(arena);
    if (rate < least || rate > sskin_arena_parameter(ARENA_STEP_RATE)->max)
        return at_least(arena, ARENA_STEP_RATE, fmax(least, rate),
                        "or the step is too long to be stable with this servo_speed, servo_gain "
                        "and arm");

    if (fmod(rate, frames) != 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "step_rate is %.0f; it must be a multiple of frame_rate, which is %.0f",
                          rate, frames);
    return SSKIN_OK;
}

static sskin_status check_one_for_each_robot(const sskin_arena *arena) {
    const size_t robots = (size_t)arena->value[ARENA_ROBOTS];
    if (arena->gait_count != 1 && arena->gait_count != robots)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "there are %zu gaits, and robots is %zu; give one gait, or one for each",
                          arena->gait_count, robots);

    static const sskin_arena_list lists[] = {ARENA_POSES, ARENA_JOINTS, ARENA_PHASES};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const size_t count = arena->lists[lists[i]].count;
        if (count != 0 && count != robots)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "there are %s for %zu, but robots is %zu; each robot needs its own",
                              sskin_arena_list_name(lists[i]), count, robots);
    }

    return SSKIN_OK;
}

static sskin_status check_cues(const sskin_arena *arena, sskin_arena_list kind) {
    const sskin_list *list = &arena->lists[kind];
    const double robots = arena->value[ARENA_ROBOTS];
    for (size_t i = 0; i < list->count; i++)
        if (list->rows[i * list->width + CUE_ROBOT] >= robots)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "row %zu (from 0) of the %s, at %g s, names robot %g, counted from "
                              "0, but robots is %g",
                              i, sskin_arena_list_name(kind),
                              list->rows[i * list->width + CUE_TIME],
                              list->rows[i * list->width + CUE_ROBOT], robots);
    return SSKIN_OK;
}

sskin_status sskin_arena_check(const sskin_arena *arena) {
    SSKIN_REQUIRE(arena);
    SSKIN_TRY(check_bodies(arena));
    SSKIN_TRY(check_step(arena));
    SSKIN_TRY(check_one_for_each_robot(arena));
    SSKIN_TRY(check_cues(arena, ARENA_HOLDS));
    SSKIN_TRY(check_cues(arena, ARENA_DRIVE));

    const sskin_list *lists = arena->lists;
    if (lists[ARENA_JOINTS].count > 0 && lists[ARENA_POSES].count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "there are joints but no poses; give both, or no joints");
    if (lists[ARENA_ROUTE].count > 0 && arena->value[ARENA_RING] == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "ring is 0; a route needs a ring to lead");
    if (lists[ARENA_ROUTE].count > 0 && arena->value[ARENA_RING_FIXED] != 0)
        return SSKIN_FAIL(SSKIN_INVALID, "ring_fixed is 1; a route needs a ring that can move");
    return SSKIN_OK;
}
