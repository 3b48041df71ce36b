#include "study/optimize/race.h"

#include <math.h>

/* The firmware's own random delay in each cycle (s). Real robots fall out of step, so no gait may
 * have less, and win by keeping them in step. */
static const double LEAST_JITTER = 0.099;

/* The most that a robot can store for one step (s). */
static const double MOST_JITTER = 60;

static double jitter_of(const sskin_gait *gait) {
    double sum = 0;
    for (size_t i = 0; i < sskin_gait_step_count(gait); i++)
        sum += 1e-3 * sskin_gait_step_list(gait)[i].jitter_ms;
    return fmin(fmax(sum, LEAST_JITTER), MOST_JITTER);
}

static sskin_status add_range(sskin_space *space, const sskin_swept *swept) {
    const char *name = swept->row->name, *needs = sskin_arena_needs(space->start, name);
    if (swept->count != 2 || swept->values[0] > swept->values[1])
        return SSKIN_FAIL(SSKIN_INVALID, "%s needs a range: its lowest value, then its highest",
                          name);
    if (needs != NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s has no effect in this arena; it needs %s", name,
                          needs);

    const double low = swept->values[0], high = swept->values[1];
    const bool whole = (swept->row->flags & SSKIN_INTEGER) || swept->row->choices != NULL;
    space->axis[space->axes++] = (sskin_range){swept->row, low, high, low > 0 && !whole, whole};
    return SSKIN_OK;
}

static sskin_status check_order(const sskin_designer *designer, size_t low, size_t high) {
    if (designer->value[low] <= designer->value[high])
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "%s is %s; it must not be over %s, which is %s",
                      sskin_designer_parameter(low)->name, sskin_number(designer->value[low]).text,
                      sskin_designer_parameter(high)->name,
                      sskin_number(designer->value[high]).text);
}

sskin_status sskin_space_lay_out(const sskin_designer *designer, const sskin_arena *start,
                                 sskin_space *space) {
    const double *value = designer->value;
    SSKIN_TRY(check_order(designer, DESIGNER_MIN_ANGLE, DESIGNER_MAX_ANGLE));
    SSKIN_TRY(check_order(designer, DESIGNER_MIN_STEP, DESIGNER_MAX_STEP));
    if (designer->gait_count > 0)
        return SSKIN_FAIL(SSKIN_INVALID, "gait has no range; the search starts from the arena's");
    if (value[DESIGNER_STEPS] > 0 && sskin_arena_values(start)[ARENA_PATTERN] != 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the robots follow a pattern, so no gait has any effect; "
                                         "set pattern=none, or steps=0 to search other ranges");

    *space =
        (sskin_space){start, (size_t)value[DESIGNER_STEPS], jitter_of(sskin_arena_gait(start, 0))};
    const sskin_range angle = {NULL, value[DESIGNER_MIN_ANGLE], value[DESIGNER_MAX_ANGLE]};
    const sskin_range duration = {NULL, value[DESIGNER_MIN_STEP], value[DESIGNER_MAX_STEP], true};
    for (; space->axes < STEP_AXES * space->steps; space->axes++)
        space->axis[space->axes] = is_angle(space, space->axes) ? angle : duration;

    for (size_t i = 0; i < designer->swept_count; i++)
        if (designer->swept[i].count > 0)
            SSKIN_TRY(add_range(space, &designer->swept[i]));

    if (space->axes == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "steps is 0 and there is no range, so nothing can vary");
    return SSKIN_OK;
}

/* Whole numbers share the axis evenly. Others get the three digits that one would order. */
static double value_at(const sskin_range *range, double place) {
    double value = range->low + place * (range->high - range->low);
    if (range->logarithmic)
        value = range->low * pow(range->high / range->low, place);

    if (range->whole)
        value = floor(value + place);
    else if (range->row != NULL)
        value = sskin_round_to_digits(value, 3);
    return fmin(fmax(value, range->low), range->high);
}

static double place_of(const sskin_range *range, double value) {
    const double place = range->logarithmic
                             ? log(value / range->low) / log(range->high / range->low)
                             : (value - range->low) / (range->high - range->low);
    return fmin(fmax(place, 0), 1);
}

/* sskin_gait_new rounds as the firmware does, so what is tried is what a robot would walk. */
static sskin_status set_gait(const sskin_space *space, const double *place, sskin_arena *arena) {
    double angles[2 * MAX_SEARCH_STEPS], duration[MAX_SEARCH_STEPS], jitter[MAX_SEARCH_STEPS] = {0};
    for (size_t i = 0; i < space->steps; i++) {
        const size_t first = STEP_AXES * i;
        angles[2 * i] = value_at(&space->axis[first], place[first]);
        angles[2 * i + 1] = value_at(&space->axis[first + 1], place[first + 1]);
        duration[i] = value_at(&space->axis[first + 2], place[first + 2]);
    }
    jitter[space->steps - 1] = space->jitter;

    SSKIN_OWNED(sskin_gait) gait = NULL;
    SSKIN_TRY(sskin_gait_new(angles, duration, jitter, space->steps, &gait));
    return sskin_arena_set_gait(arena, gait);
}

sskin_status sskin_space_arena(const sskin_space *space, const double *place, sskin_arena **arena) {
    SSKIN_TRY(sskin_arena_copy(space->start, arena));
    for (size_t i = STEP_AXES * space->steps; i < space->axes; i++)
        SSKIN_TRY(
            sskin_arena_set(*arena, space->axis[i].row->name, value_at(&space->axis[i], place[i])));

    return space->steps > 0 ? set_gait(space, place, *arena) : SSKIN_OK;
}

static sskin_status check_room(const sskin_space *space, const double *place) {
    SSKIN_OWNED(sskin_arena) arena = NULL;
    SSKIN_TRY(sskin_space_arena(space, place, &arena));
    return sskin_check_room(arena);
}

/* By bisection, since each arena that is just too full takes a second to give up on. */
static sskin_status limit_robots(sskin_space *space, double *place, size_t axis) {
    sskin_range *range = &space->axis[axis];
    double fitting = value_at(range, place[axis]), too_many = range->high + 1;

    for (place[axis] = 1; fitting + 1 < too_many;) {
        range->high = floor((fitting + too_many) / 2);
        const sskin_status status = check_room(space, place);
        if (sskin_ends_all_trials(status))
            return status;
        *(status == SSKIN_OK ? &fitting : &too_many) = range->high;
    }

    range->high = fitting;
    return SSKIN_OK;
}

/* There is most room in the widest ring, with the least of all else. That corner can break another
 * rule, such as by having fewer robots than are inactive, so the others then move up by quarters.
 * A refusal gives the corner's reason. */
sskin_status sskin_space_find_room(sskin_space *space) {
    const sskin_parameter *radius = sskin_arena_parameter(ARENA_RING_RADIUS);
    double place[MAX_AXES] = {0};
    char reason[SSKIN_MESSAGE_SIZE];

    sskin_status status = SSKIN_INVALID;
    for (int quarter = 0; quarter < 4 && status == SSKIN_INVALID; quarter++) {
        for (size_t i = 0; i < space->axes; i++)
            place[i] = space->axis[i].row == radius ? 1 : quarter / 4.0;
        status = check_room(space, place);
        if (quarter == 0)
            snprintf(reason, sizeof reason, "%s", sskin_last_error());
    }
    if (status == SSKIN_INVALID)
        return SSKIN_FAIL(status, "no arena within the ranges can be run: %s", reason);
    SSKIN_TRY(status);

    for (size_t i = 0; i < space->axes; i++)
        if (space->axis[i].row == sskin_arena_parameter(ARENA_ROBOTS))
            return limit_robots(space, place, i);
    return SSKIN_OK;
}

void sskin_space_start(const sskin_space *space, double *place) {
    const sskin_gait *gait = sskin_arena_gait(space->start, 0);
    if (space->steps > 0 && space->steps != sskin_gait_step_count(gait))
        return;

    for (size_t i = 0; i < space->steps; i++) {
        const sskin_step *step = &sskin_gait_step_list(gait)[i];
        place[STEP_AXES * i] = sskin_servo_angle(step->pulse_us[0]);
        place[STEP_AXES * i + 1] = sskin_servo_angle(step->pulse_us[1]);
        place[STEP_AXES * i + 2] = 1e-3 * step->duration_ms;
    }

    for (size_t i = 0; i < space->axes; i++) {
        const sskin_range *range = &space->axis[i];
        if (range->row != NULL)
            place[i] = sskin_arena_value(space->start, range->row->name);
        place[i] = place_of(range, place[i]);
    }
}
