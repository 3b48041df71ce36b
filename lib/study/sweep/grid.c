/* The points of a sweep: their arenas, labels and trial numbers. */
#include "study/sweep/sweep.h"

#include <stdio.h>
#include <string.h>

/* Ring over robot, for a search that was given no masses: the span of the paper's rings. */
static const double USUAL_RATIOS[] = {0.3, 0.5, 0.8, 1.3, 2.2, 3.6, 6};

static void append(char *text, const char *name, const char *value) {
    const size_t used = strlen(text);
    snprintf(text + used, SETTINGS_SIZE - used, "%s%s=%s", used > 0 ? " " : "", name, value);
}

static void append_parameter(char *text, const sskin_parameter *row, double value) {
    if (row->choices != NULL)
        append(text, row->name, row->choices[(size_t)value]);
    else
        append(text, row->name, sskin_number(value).text);
}

void sskin_describe(const sskin_arena *arena, const char *gait, char text[SETTINGS_SIZE]) {
    const sskin_parameter *row = NULL;
    for (size_t i = 0; (row = sskin_arena_parameter(i)) != NULL; i++) {
        const double value = sskin_arena_value(arena, row->name);
        if (value != row->default_value && !sskin_arena_follows(arena, row->name))
            append_parameter(text, row, value);
    }

    if (sskin_arena_gait(arena, 1) != NULL)
        gait = "various";
    if (gait == NULL)
        gait = sskin_gait_known_name(sskin_arena_gait(arena, 0));
    append(text, "gait", gait != NULL ? gait : "own");

    const char *list = NULL;
    for (size_t i = 0; (list = sskin_arena_list_name(i)) != NULL; i++)
        if (sskin_arena_list_length(arena, list) > 0)
            append(text, list, "given");
}

/* FNV-1a (Fowler, Noll and Vo). */
static uint32_t hash_more(uint32_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
    return hash;
}

/* Each point has trial numbers of its own, so that a fit sees independent rows. They come from what
 * moves its robots, and not from its place or labels, so that any split of a sweep gives the same
 * trials. 20 bits of the hash and 32 of a count fit a double. */
static uint64_t first_number(const sskin_arena *arena) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < ARENA_PARAMETER_COUNT; i++)
        if (i != ARENA_TOUCH_GAP && i != ARENA_NUDGE_SPEED && i != ARENA_FRAME_RATE)
            hash = hash_more(hash, &sskin_arena_values(arena)[i], sizeof(double));

    const sskin_gait *gait = NULL;
    for (size_t i = 0; (gait = sskin_arena_gait(arena, i)) != NULL; i++)
        hash = hash_more(hash, sskin_gait_step_list(gait),
                         sskin_gait_step_count(gait) * sizeof(sskin_step));
    return (uint64_t)(hash >> 12) << 32;
}

sskin_status sskin_series_add(const sskin_sweep *sweep, sskin_series *series, double mass,
                              size_t trials) {
    SSKIN_TRY(sskin_grow(&series->points, series->count, sizeof(sskin_point)));
    sskin_point *point = &series->points[series->count++];
    *point = (sskin_point){.mass = mass, .wanted = trials};
    SSKIN_TRY(sskin_arena_copy(series->arena, &point->arena));
    SSKIN_TRY(sskin_arena_set(point->arena, "ring_mass", mass));
    point->uncertain = sskin_arena_is_uncertain(point->arena);

    point->next_trial =
        first_number(point->arena) + (uint64_t)sweep->designer->value[DESIGNER_FIRST_TRIAL];
    return sskin_model_drift(point->arena, mass, &point->model);
}

/* Series `index` of `count`. The first parameter that was swept changes slowest, and the gait
 * fastest. */
static sskin_status choose_values(const sskin_designer *designer, size_t index, size_t count,
                                  sskin_series *series) {
    char label[SETTINGS_SIZE] = "";

    for (size_t i = 1; i < designer->swept_count; i++) {
        const sskin_swept *swept = &designer->swept[i];
        count /= swept->count;
        const double value = swept->values[index / count % swept->count];
        SSKIN_TRY(sskin_arena_set(series->arena, swept->row->name, value));
        append_parameter(label, swept->row, value);

        if (value == 0 && strcmp(swept->row->name, "inactive") == 0)
            return SSKIN_FAIL(SSKIN_INVALID, "inactive is swept from 0; drift needs at least 1");
    }

    if (designer->gait_count > 0) {
        const sskin_swept_gait *chosen = &designer->gaits[index % designer->gait_count];
        SSKIN_TRY(sskin_arena_set_gait(series->arena, chosen->gait));
        series->gait = chosen->label;
        append(label, "gait", chosen->label);
    }

    series->label = strdup(label);
    return series->label != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static sskin_status add_masses(const sskin_sweep *sweep, sskin_series *series) {
    const sskin_designer *designer = sweep->designer;
    SSKIN_TRY(sskin_prepare_for_drift(series->arena));
    SSKIN_TRY(sskin_check_rules(series->arena));
    SSKIN_TRY(sskin_arena_check_calibration(series->arena));

    const size_t trials = (size_t)designer->value[DESIGNER_TRIALS];
    const double *value = sskin_arena_values(series->arena);
    for (size_t i = 0; i < designer->swept[0].count; i++)
        SSKIN_TRY(sskin_series_add(sweep, series, designer->swept[0].values[i], trials));
    if (series->count > 0)
        return SSKIN_OK;

    if (designer->goal == SSKIN_GOAL_NONE)
        return sskin_series_add(sweep, series, value[ARENA_RING_MASS], trials);

    for (size_t i = 0; i < sizeof USUAL_RATIOS / sizeof *USUAL_RATIOS; i++) {
        const double mass = sskin_round_to_digits(USUAL_RATIOS[i] * value[ARENA_ROBOT_MASS], 2);
        SSKIN_TRY(sskin_series_add(sweep, series, mass, trials));
    }
    return SSKIN_OK;
}

sskin_status sskin_sweep_lay_out(sskin_sweep *sweep, const sskin_arena *arena) {
    const sskin_designer *designer = sweep->designer;
    const size_t masses = designer->swept[0].count;
    if (designer->goal != SSKIN_GOAL_NONE && (masses == 1 || masses > MAX_SEARCH_MASSES))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "ring_mass has %zu value%s; a search needs 2 to %d that span its range",
                          masses, masses == 1 ? "" : "s", MAX_SEARCH_MASSES);

    const size_t count = designer->points / (masses > 0 ? masses : 1);
    SSKIN_ALLOCATE(sweep->series, count);
    sweep->count = count;

    for (size_t i = 0; i < count; i++) {
        sskin_series *series = &sweep->series[i];
        SSKIN_TRY(sskin_progress((double)i / (double)count));
        SSKIN_TRY(sskin_arena_copy(arena, &series->arena));
        SSKIN_TRY(choose_values(designer, i, count, series));

        const sskin_status status = add_masses(sweep, series);
        if (status != SSKIN_OK && series->label[0] != '\0')
            return SSKIN_FAIL(status, "with %s: %s", series->label, sskin_last_error());
        SSKIN_TRY(status);
    }
    return SSKIN_OK;
}

void sskin_sweep_release(sskin_sweep *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        sskin_series *series = &sweep->series[i];
        for (size_t k = 0; k < series->count; k++)
            sskin_arena_free(series->points[k].arena);
        sskin_arena_free(series->arena);
        free(series->label);
        free(series->points);
    }
    free(sweep->series);
}
