/* A recording with its robots' markers taken out, and what is measured from that. */
#include "measure/chord.h"
#include "measure/measure.h"
#include "measure/replay.h"

#include <string.h>

static const char *const input_names[] = {"contact_fraction", "half_angle", "nudge_rate",
                                          "nudge_size", NULL};

/* A checked take, and a marker for each of its robots. */
typedef struct {
    bool only_inactive; /* robots that are never inactive are left as recorded */
    bool lenient;       /* it needs no ring */
    bool unchecked;     /* it is taken as it comes */
    sskin_trial *trial;
    sskin_body fixed; /* stands in for a ring that was not tracked */
    found_marker *markers;
} survey;

static void release(survey *found) {
    sskin_trial_free(found->trial);
    free(found->fixed.xy);
    free(found->markers);
}

sskin_status sskin_arena_trial(const sskin_arena *arena, const sskin_analyzer *analyzer,
                               const sskin_take *take, sskin_trial **trial) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(analyzer);
    SSKIN_REQUIRE(take);

    const double *value = sskin_arena_values(arena);
    sskin_analyzer settings = *analyzer;
    const bool untracked = value[ARENA_RING_FIXED] != 0 && sskin_take_body(take, "ring") == NULL;
    if ((value[ARENA_RING] == 0 || untracked) && settings.ring.count > 0 &&
        strcmp(settings.ring.names[0], "ring") == 0)
        settings.ring.count = 0;
    return sskin_trial_new(&settings, take, trial);
}

/* With no analyzer, frames may be as far apart as the arena's own. A ring that is fixed and was not
 * tracked is where the arena has it. */
static sskin_status check_take(const sskin_arena *arena, const sskin_take *take,
                               const sskin_analyzer *analyzer, survey *found) {
    const double *value = sskin_arena_values(arena);
    SSKIN_OWNED(sskin_analyzer) usual = NULL;
    SSKIN_TRY(sskin_analyzer_new(&usual));
    usual->value[TRIAL_MAX_STEP] = fmax(usual->value[TRIAL_MAX_STEP], 2 / value[ARENA_FRAME_RATE]);
    usual->value[TRIAL_CHECKS] = !found->unchecked;
    usual->value[TRIAL_KEEP_JUMPS] = found->unchecked;
    if (found->lenient && sskin_take_body(take, "ring") == NULL)
        SSKIN_TRY(sskin_analyzer_set_ring(usual, NULL));

    if (analyzer == NULL)
        analyzer = usual;
    if (value[ARENA_RING] == 0 || value[ARENA_RING_FIXED] == 0)
        return sskin_trial_new(analyzer, take, &found->trial);

    SSKIN_TRY(sskin_arena_trial(arena, analyzer, take, &found->trial));
    if (found->trial->ring != NULL)
        return SSKIN_OK;

    SSKIN_ALLOCATE(found->fixed.xy, 2 * found->trial->rows);
    for (size_t i = 0; i < 2 * found->trial->rows; i++)
        found->fixed.xy[i] = sskin_arena_ring_centre(arena)[i % 2];
    found->trial->ring = &found->fixed;
    return SSKIN_OK;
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

    found->markers[robot] = (found_marker){marker, MARKER_GIVEN};
    return SSKIN_OK;
}

static size_t inactive_samples(const sskin_trial *trial, size_t robot) {
    const double *flags = trial->bodies[robot].inactive;
    size_t count = 0;
    for (size_t i = 0; flags != NULL && i < trial->rows; i++)
        count += flags[i] == 1;
    return count;
}

static sskin_status make_survey(const sskin_arena *arena, const sskin_take *take,
                                const sskin_analyzer *analyzer, const sskin_marker *given,
                                size_t count, survey *found) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(take);
    if (!found->lenient)
        SSKIN_TRY(sskin_arena_check(arena));
    if (count > 0)
        SSKIN_REQUIRE(given);

    SSKIN_TRY(check_take(arena, take, analyzer, found));
    const sskin_trial *trial = found->trial;
    if (found->trial->ring == NULL && !found->lenient)
        return SSKIN_FAIL(SSKIN_INVALID, "the robots are measured against a ring; name one, or "
                                         "set ring_fixed=1 if it stood still");

    SSKIN_ALLOCATE(found->markers, trial->robots + 1);
    for (size_t i = 0; i < count; i++)
        SSKIN_TRY(accept_marker(arena, given[i], found));

    for (size_t i = 0; i < trial->robots; i++) {
        found_marker *own = &found->markers[i];
        const bool needed = !found->only_inactive || inactive_samples(trial, i) > 0;
        if (needed && found->trial->ring != NULL && own->source != MARKER_GIVEN)
            SSKIN_TRY(sskin_find_marker(arena, trial, i, own));
    }
    return SSKIN_OK;
}

sskin_status sskin_arena_markers(const sskin_arena *arena, const sskin_take *take,
                                 const sskin_analyzer *analyzer, sskin_columns **markers) {
    static const sskin_column_head heads[] = {
        {"robot"}, {"x", "m"}, {"y", "m"}, {"heading", "rad"}, {0}};
    SSKIN_REQUIRE(markers);

    SSKIN_RELEASED_BY(release) survey found = {0};
    SSKIN_TRY(make_survey(arena, take, analyzer, NULL, 0, &found));

    sskin_columns *table = sskin_columns_start(heads);
    for (size_t i = 0; i < found.trial->robots; i++) {
        const sskin_marker *marker = &found.markers[i].marker;
        sskin_columns_put_text(table, "robot", marker->robot);
        SSKIN_ADD_ROW(table, marker->x, marker->y, marker->heading);
    }
    return sskin_columns_finish(table, SSKIN_OK, markers);
}

/* Turns the markers' poses into the bodies'. An unknown marker takes the headings away. The trial
 * is ours alone, so its take can change. */
static void remove_markers(const survey *found) {
    for (size_t robot = 0; robot < found->trial->robots; robot++) {
        const sskin_marker *marker = &found->markers[robot].marker;
        const sskin_body *body = &found->trial->bodies[robot];
        const bool off_centre = !isnan(marker->heading) && (marker->x != 0 || marker->y != 0);

        for (size_t i = 0; i < found->trial->rows; i++) {
            const double heading = body->heading[i] -= marker->heading;
            if (off_centre) {
                body->xy[2 * i] -= cos(heading) * marker->x - sin(heading) * marker->y;
                body->xy[2 * i + 1] -= sin(heading) * marker->x + cos(heading) * marker->y;
            }
        }
    }
}

sskin_status sskin_arena_align(const sskin_arena *arena, const sskin_take *take,
                               const sskin_analyzer *analyzer, const sskin_marker *markers,
                               size_t count, sskin_take **aligned) {
    SSKIN_REQUIRE(aligned);

    SSKIN_RELEASED_BY(release) survey found = {0};
    SSKIN_TRY(make_survey(arena, take, analyzer, markers, count, &found));
    remove_markers(&found);

    for (size_t i = 0; i < found.trial->robots; i++)
        if (isnan(found.markers[i].marker.heading))
            SSKIN_TRY(sskin_take_warn(found.trial->take,
                                      "'%.80s' never lies straight against the ring, so its marker "
                                      "is unknown and its headings are left out; give its marker",
                                      found.trial->bodies[i].name));
    return SSKIN_GIVE(found.trial->take, aligned);
}

static size_t count_estimated(const survey *found) {
    size_t count = 0;
    for (size_t i = 0; i < found->trial->robots; i++)
        count += found->markers[i].source == MARKER_ESTIMATED;
    return count;
}

#define ESTIMATED_WARNING                                                                          \
    "the markers of %zu robots are not square to their bodies, and were estimated from the take"

sskin_status sskin_square_take(const sskin_arena *arena, const sskin_take *take, bool checked,
                               sskin_take **squared) {
    SSKIN_RELEASED_BY(release) survey found = {.lenient = true, .unchecked = !checked};
    SSKIN_TRY(make_survey(arena, take, NULL, NULL, 0, &found));
    if (count_estimated(&found) > 0) {
        remove_markers(&found);
        SSKIN_TRY(sskin_take_warn(found.trial->take, ESTIMATED_WARNING, count_estimated(&found)));
    }
    return SSKIN_GIVE(found.trial->take, squared);
}

sskin_status sskin_arena_prepare_drawing(const sskin_arena *arena, const sskin_take *take,
                                         sskin_take **prepared) {
    SSKIN_REQUIRE(prepared);
    return sskin_square_take(arena, take, false, prepared);
}

static sskin_status note_markers(const survey *found, sskin_columns *notes) {
    size_t usable = 0, misfits = 0;

    for (size_t i = 0; i < found->trial->robots; i++) {
        const found_marker *own = &found->markers[i];
        const size_t samples = inactive_samples(found->trial, i);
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
    if (count_estimated(found) == 0)
        return SSKIN_OK;
    return sskin_columns_warn(notes, ESTIMATED_WARNING, count_estimated(found));
}

sskin_status sskin_arena_model_inputs(const sskin_arena *arena, const sskin_take *take,
                                      const sskin_analyzer *analyzer, const sskin_marker *markers,
                                      size_t count, sskin_columns **inputs) {
    SSKIN_REQUIRE(inputs);

    SSKIN_RELEASED_BY(release) survey found = {.only_inactive = true};
    SSKIN_OWNED(sskin_columns) table = sskin_columns_start(NULL);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see the cleanup
    SSKIN_TRY(make_survey(arena, take, analyzer, markers, count, &found));
    SSKIN_TRY(note_markers(&found, table));

    remove_markers(&found);
    SSKIN_TRY(sskin_measure_trial(found.trial, arena, input_names, table));
    SSKIN_TRY(sskin_columns_status(table));
    return SSKIN_GIVE(table, inputs);
}

sskin_status sskin_arena_measure(const sskin_arena *arena, const sskin_take *take,
                                 double *contact_fraction, double *half_angle, double *nudge_rate,
                                 double *nudge_size) {
    SSKIN_OWNED(sskin_columns) inputs = NULL;
    SSKIN_TRY(sskin_arena_model_inputs(arena, take, NULL, NULL, 0, &inputs));

    double *const outputs[] = {contact_fraction, half_angle, nudge_rate, nudge_size};
    for (size_t i = 0; input_names[i] != NULL; i++)
        if (outputs[i] != NULL)
            *outputs[i] = *sskin_columns_numbers(inputs, input_names[i]);
    return SSKIN_OK;
}
