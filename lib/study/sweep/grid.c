/* The points of a sweep: their arenas, labels and trial numbers. */
#include "study/sweep/study.h"

#include "core/number.h"
#include "core/work.h"
#include "study/experiment.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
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

/* The name of a built-in gait, or "own". */
static sskin_status name_gait(const sskin_gait *gait, const char **name) {
    const char *known = sskin_gait_known_name(gait);
    *name = known != NULL ? known : "own";
    return SSKIN_OK;
}

/* Gaits and lists are only named. An arena file holds them whole. */
static sskin_status describe(const sskin_arena *arena, const char *gait, char *text) {
    const sskin_parameter *row = NULL;
    for (size_t i = 0; (row = sskin_arena_parameter(i)) != NULL; i++) {
        const double value = sskin_arena_value(arena, row->name);
        if (value != row->default_value && !sskin_arena_follows(arena, row->name))
            append_parameter(text, row, value);
    }

    if (sskin_arena_gait(arena, 1) != NULL)
        gait = "various";
    if (gait == NULL)
        SSKIN_TRY(name_gait(sskin_arena_gait(arena, 0), &gait));
    append(text, "gait", gait);

    const char *list = NULL;
    for (size_t i = 0; (list = sskin_arena_list_name(i)) != NULL; i++)
        if (sskin_arena_list_length(arena, list) > 0)
            append(text, list, "given");
    return SSKIN_OK;
}

/* Each point has trial numbers of its own, so that a fit sees independent rows. They come from its
 * settings (by FNV-1a) and not from its place, so that any split of a sweep gives the same trials.
 * 20 bits of the hash and 32 of a count fit a double. */
static uint64_t first_number(const char *settings) {
    uint32_t hash = 2166136261U;
    for (; *settings != '\0'; settings++)
        hash = (hash ^ (unsigned char)*settings) * 16777619U;
    return (uint64_t)(hash >> 12) << 32;
}

sskin_status sskin_series_add(const sskin_study *study, sskin_series *series, double mass) {
    sskin_point *points = realloc(series->points, (series->count + 1) * sizeof *points);
    if (points == NULL)
        return SSKIN_OUT_OF_MEMORY();
    series->points = points;

    sskin_point *point = &points[series->count++];
    *point = (sskin_point){.mass = mass};
    SSKIN_TRY(sskin_arena_copy(series->arena, &point->arena));
    SSKIN_TRY(sskin_arena_set(point->arena, "ring_mass", mass));

    char settings[SETTINGS_SIZE] = "";
    SSKIN_TRY(describe(point->arena, series->gait, settings));
    point->settings = strdup(settings);
    if (point->settings == NULL)
        return SSKIN_OUT_OF_MEMORY();

    point->next_trial =
        first_number(settings) + (uint64_t)study->designer->value[DESIGNER_FIRST_TRIAL];
    return SSKIN_OK;
}

/* Series `index` of `count`. The first parameter that was swept changes slowest, and the gait
 * fastest. */
static sskin_status choose_values(const sskin_designer *designer, size_t index, size_t count,
                                  sskin_series *series) {
    char label[SETTINGS_SIZE] = "";

    for (size_t i = 0; i < designer->other_count; i++) {
        const sskin_swept *swept = &designer->others[i];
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

static sskin_status add_masses(const sskin_study *study, sskin_series *series) {
    const sskin_designer *designer = study->designer;
    SSKIN_TRY(sskin_prepare_for_drift(series->arena));
    SSKIN_TRY(sskin_arena_check(series->arena));

    for (size_t i = 0; i < designer->masses.count; i++)
        SSKIN_TRY(sskin_series_add(study, series, designer->masses.values[i]));
    if (series->count > 0)
        return SSKIN_OK;

    if (designer->goal == SSKIN_GOAL_NONE)
        return sskin_series_add(study, series, sskin_arena_value(series->arena, "ring_mass"));

    for (size_t i = 0; i < sizeof USUAL_RATIOS / sizeof *USUAL_RATIOS; i++) {
        const double mass = USUAL_RATIOS[i] * sskin_arena_value(series->arena, "robot_mass");
        SSKIN_TRY(sskin_series_add(study, series, sskin_round_to_digits(mass, 2)));
    }
    return SSKIN_OK;
}

sskin_status sskin_study_lay_out(sskin_study *study, const sskin_arena *arena) {
    const sskin_designer *designer = study->designer;
    const size_t masses = designer->masses.count;
    if (designer->goal != SSKIN_GOAL_NONE && (masses == 1 || masses > MAX_SEARCH_MASSES))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "ring_mass has %zu value%s; a search needs 2 to %d that span its range",
                          masses, masses == 1 ? "" : "s", MAX_SEARCH_MASSES);

    const size_t count = designer->points / (masses > 0 ? masses : 1);
    study->series = calloc(count, sizeof *study->series);
    if (study->series == NULL)
        return SSKIN_OUT_OF_MEMORY();
    study->count = count;

    for (size_t i = 0; i < count; i++) {
        sskin_series *series = &study->series[i];
        SSKIN_TRY(sskin_progress((double)i / (double)count));
        SSKIN_TRY(sskin_arena_copy(arena, &series->arena));
        SSKIN_TRY(choose_values(designer, i, count, series));

        const sskin_status status = add_masses(study, series);
        if (status != SSKIN_OK && series->label[0] != '\0')
            return SSKIN_FAIL(status, "with %s: %s", series->label, sskin_last_error());
        SSKIN_TRY(status);

        for (size_t k = 0; k < series->count; k++)
            series->points[k].wanted = (size_t)designer->value[DESIGNER_TRIALS];
    }
    return SSKIN_OK;
}

void sskin_study_release(sskin_study *study) {
    for (size_t i = 0; i < study->count; i++) {
        sskin_series *series = &study->series[i];
        for (size_t k = 0; k < series->count; k++) {
            sskin_arena_free(series->points[k].arena);
            free(series->points[k].settings);
            free(series->points[k].failure);
        }
        sskin_arena_free(series->arena);
        free(series->label);
        free(series->points);
    }

    free(study->series);
    free(study->outcomes);
}
