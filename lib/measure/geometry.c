/* A recording against an arena's geometry: its markers, its bodies' poses, and the model's inputs.
 */
#include "measure/markers.h"
#include "measure/measure.h"
#include "table/sheet.h"
#include "trial/trial.h"

/* A checked take, and a marker for each of its robots. */
typedef struct {
    bool only_inactive; /* robots that are never inactive are left as recorded */
    sskin_trial *trial;
    sskin_found_marker *markers;
} survey;

static void release(survey *found) {
    sskin_trial_free(found->trial);
    free(found->markers);
}

/* By default, frames may be as far apart as the arena's own. */
static sskin_status check_take(const sskin_arena *arena, const sskin_take *take,
                               const sskin_analyzer *analyzer, sskin_trial **trial) {
    if (analyzer != NULL)
        return sskin_trial_new(analyzer, take, trial);

    sskin_analyzer *usual = NULL;
    SSKIN_TRY(sskin_analyzer_new(&usual));
    usual->value[TRIAL_MAX_STEP] =
        fmax(usual->value[TRIAL_MAX_STEP], 2 / sskin_arena_values(arena)[ARENA_FRAME_RATE]);

    const sskin_status status = sskin_trial_new(usual, take, trial);
    sskin_analyzer_free(usual);
    return status;
}

static sskin_status accept_marker(const sskin_arena *arena, sskin_marker marker, survey *found) {
    size_t robot = 0;
    SSKIN_REQUIRE(marker.robot);
    SSKIN_TRY(sskin_take_find(found->trial->take, marker.robot, &robot));
    if (robot == found->trial->robots || found->markers[robot].source == MARKER_GIVEN)
        return SSKIN_FAIL(SSKIN_INVALID, "'%.80s' is the ring, or has two markers", marker.robot);

    const double furthest = sskin_arena_values(arena)[ARENA_BODY_LENGTH];
    if (!(hypot(marker.x, marker.y) <= furthest && fabs(marker.heading) <= 2 * M_PI))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the marker of '%.80s' is at (%g, %g) m and %g rad; allowed: within "
                          "body_length, %g m, of the centre, and [-2 pi, 2 pi] rad",
                          marker.robot, marker.x, marker.y, marker.heading, furthest);

    found->markers[robot] = (sskin_found_marker){marker, MARKER_GIVEN};
    return SSKIN_OK;
}

static size_t inactive_samples(const sskin_trial *trial, size_t robot) {
    const double *flags = trial->bodies[robot].inactive;
    size_t count = 0;
    for (size_t i = 0; flags != NULL && i < trial->rows; i++)
        count += flags[i] == 1;
    return count;
}

/* `found` is released by the caller even if this fails. */
static sskin_status make_survey(const sskin_arena *arena, const sskin_take *take,
                                const sskin_analyzer *analyzer, const sskin_marker *given,
                                size_t count, survey *found) {
    SSKIN_TRY(sskin_arena_check(arena));
    if (count > 0)
        SSKIN_REQUIRE(given);

    SSKIN_TRY(check_take(arena, take, analyzer, &found->trial));
    const sskin_trial *trial = found->trial;
    if (trial->ring == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "the robots are measured against a ring; name one");

    found->markers = calloc(trial->robots + 1, sizeof *found->markers);
    if (found->markers == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(accept_marker(arena, given[i], found));

    for (size_t i = 0; i < trial->robots; i++) {
        sskin_found_marker *own = &found->markers[i];
        const bool needed = !found->only_inactive || inactive_samples(trial, i) > 0;
        if (needed && own->source != MARKER_GIVEN)
            SSKIN_TRY(sskin_find_marker(arena, trial, i, own));
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_markers(const sskin_arena *arena, const sskin_take *take,
                                 const sskin_analyzer *analyzer, sskin_columns **markers) {
    static const sskin_column_head heads[] = {
        {"robot"}, {"x", "m"}, {"y", "m"}, {"heading", "rad"}, {0}};
    SSKIN_REQUIRE(markers);

    survey found = {0};
    sskin_sheet sheet = {.status = make_survey(arena, take, analyzer, NULL, 0, &found)};
    if (sheet.status == SSKIN_OK)
        sheet = sskin_sheet_open(heads, found.trial->robots);

    for (size_t i = 0; sheet.status == SSKIN_OK && i < found.trial->robots; i++) {
        const sskin_marker *marker = &found.markers[i].marker;
        sskin_sheet_text(&sheet, "robot", marker->robot);
        SSKIN_SHEET_ROW(&sheet, marker->x, marker->y, marker->heading);
    }

    release(&found);
    return sskin_sheet_close(&sheet, markers);
}

/* The trial is ours alone, so its take can change. */
static void remove_markers(const survey *found) {
    sskin_take *take = found->trial->take;
    for (size_t i = 0; i < found->trial->robots; i++)
        sskin_remove_marker(&found->markers[i].marker, sskin_take_frame_count(take),
                            &sskin_take_bodies(take)[i]);
}

static sskin_status warn_of_lost_headings(const survey *found) {
    sskin_take *take = found->trial->take;
    for (size_t i = 0; i < found->trial->robots; i++)
        if (isnan(found->markers[i].marker.heading))
            SSKIN_TRY(sskin_take_warn(take,
                                      "'%.80s' never lies straight against the ring, so its marker "
                                      "is unknown and its headings are left out; give its marker",
                                      sskin_take_bodies(take)[i].name));
    return SSKIN_OK;
}

sskin_status sskin_arena_align(const sskin_arena *arena, const sskin_take *take,
                               const sskin_analyzer *analyzer, const sskin_marker *markers,
                               size_t count, sskin_take **aligned) {
    SSKIN_REQUIRE(aligned);

    survey found = {0};
    sskin_status status = make_survey(arena, take, analyzer, markers, count, &found);
    if (status == SSKIN_OK)
        status = warn_of_lost_headings(&found);
    if (status == SSKIN_OK) {
        remove_markers(&found);
        *aligned = found.trial->take;
        found.trial->take = NULL;
    }

    release(&found);
    return status;
}

static sskin_status note_markers(const survey *found, sskin_columns *notes) {
    size_t estimated = 0, usable = 0, misfits = 0;

    for (size_t i = 0; i < found->trial->robots; i++) {
        const sskin_found_marker *own = &found->markers[i];
        const size_t samples = inactive_samples(found->trial, i);
        estimated += own->source == MARKER_ESTIMATED;
        misfits += own->source == MARKER_MISFIT && samples > 0;

        if (!isnan(own->marker.heading))
            usable += samples;
        else if (samples > 0)
            SSKIN_TRY(sskin_columns_warn(notes,
                                         "the marker of '%.80s' is unknown, so contact_fraction "
                                         "and half_angle leave out its %zu inactive samples",
                                         own->marker.robot, samples));
    }

    if (misfits > 0 && usable == 0)
        return SSKIN_FAIL(
            SSKIN_INVALID,
            "inactive robots reach beyond the ring, and none lies against it so as to "
            "show its marker; give the markers, and the take's own ring_radius and "
            "sizes of the robots");
    if (estimated == 0)
        return SSKIN_OK;
    return sskin_columns_warn(notes,
                              "the markers of %zu robots are not square to their bodies, and were "
                              "estimated from the take",
                              estimated);
}

static const char *const input_names[] = {"contact_fraction", "half_angle", "nudge_rate",
                                          "nudge_size", NULL};

sskin_status sskin_arena_model_inputs(const sskin_arena *arena, const sskin_take *take,
                                      const sskin_analyzer *analyzer, const sskin_marker *markers,
                                      size_t count, sskin_columns **inputs) {
    SSKIN_REQUIRE(inputs);

    survey found = {.only_inactive = true};
    sskin_columns *made = sskin_columns_start(NULL);
    sskin_status status = make_survey(arena, take, analyzer, markers, count, &found);
    if (status == SSKIN_OK)
        status = note_markers(&found, made);
    if (status == SSKIN_OK) {
        remove_markers(&found);
        status = sskin_measure_trial(found.trial, arena, input_names, made);
    }

    release(&found);
    return sskin_columns_finish(made, status, inputs);
}

sskin_status sskin_arena_measure(const sskin_arena *arena, const sskin_take *take,
                                 double *contact_fraction, double *half_angle, double *nudge_rate,
                                 double *nudge_size) {
    sskin_columns *inputs = NULL;
    SSKIN_TRY(sskin_arena_model_inputs(arena, take, NULL, NULL, 0, &inputs));

    double *const outputs[] = {contact_fraction, half_angle, nudge_rate, nudge_size};
    for (size_t i = 0; input_names[i] != NULL; i++)
        if (outputs[i] != NULL)
            *outputs[i] = *sskin_columns_numbers(inputs, input_names[i]);

    sskin_columns_free(inputs);
    return SSKIN_OK;
}
