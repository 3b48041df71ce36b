/* Where a tracked marker sits on its robot, and a recording with that taken out.
 *
 * A straight robot that lies against the ring with both tips is a chord of it. The ring's centre is
 * then square to the body, at a known distance, and that shows the marker's turn and its offset
 * across the body. Its offset along the body looks like a turn, and is taken to be 0. */
#include "measure/measure.h"
#include "measure/replay.h"
#include "trial/trial.h"

#include <gsl/gsl_statistics_double.h>

#include <string.h>

/* A robot fits if it passes the ring by over 2% of its radius in at most 5% of its samples. */
static const double FIT_REACH = 1.02, FIT_SHARE = 0.05;

/* A chord must last this long in all (s), and keep within this angle of its median (rad). */
static const double CHORD_TIME = 1, CHORD_ANGLE = 0.2;

/* A held arm gives way when pushed, so a robot can seem not to fit although its marker is square.
 * Its chord then shows a turn (rad) and an offset (m) under these, too small for a tracker. */
static const double LEAST_TURN = 0.01, LEAST_OFFSET = 0.0005;

typedef enum {
    MARKER_UNSEEN, /* the robot's shape is never known, so nothing shows its marker */
    MARKER_MISFIT, /* it is off the body's centre or axis, by an unknown amount */
    MARKER_SQUARE, /* the robot fits into the ring as recorded */
    MARKER_ESTIMATED,
    MARKER_GIVEN
} marker_source;

typedef struct {
    sskin_marker marker; /* its numbers are NaN if it is unseen or a misfit */
    marker_source source;
} found_marker;

typedef struct {
    size_t known, outside;    /* samples in which the robot's shape is known */
    size_t count;             /* samples in which it may be a chord */
    double *angle, *distance; /* of the ring's centre in those, as the marker sees it */
    double *spare;
} sightings;

static double chord_distance(const double *value, double radius) {
    const double round = value[ARENA_ARM_THICKNESS] / 2, room = radius - round;
    const double tip = value[ARENA_PIVOT_OFFSET] + value[ARENA_ARM_REACH] - round;
    return sqrt(room * room - tip * tip);
}

static sskin_status sight(const sskin_arena *arena, const sskin_trial *trial,
                          const sskin_body *robot, sightings *seen) {
    /* Arms need a quarter turn to straighten; allow twice its time at full speed. */
    const double *value = sskin_arena_values(arena), settling = M_PI / value[ARENA_SERVO_SPEED];
    const double nearest = chord_distance(value, arena_room(value)) - value[ARENA_BODY_WIDTH] / 4;
    const sskin_body *ring = trial->ring;
    double last_active = -INFINITY;

    for (size_t i = 0; i < trial->rows; i++) {
        SSKIN_TRY(sskin_row_progress(i, trial->rows, 1));
        const bool inactive = robot->inactive != NULL && robot->inactive[i] == 1;
        if (robot->inactive != NULL && robot->inactive[i] == 0)
            last_active = trial->time[i];
        const bool straight = inactive && trial->time[i] - last_active > settling;
        if (!straight && robot->joints == NULL)
            continue;

        const double reach = sskin_span_in_ring(arena, robot, ring, i).reach;
        if (isnan(reach))
            continue;
        seen->known++;
        seen->outside += reach > FIT_REACH * value[ARENA_RING_RADIUS];

        const double x = ring->xy[2 * i] - robot->xy[2 * i];
        const double y = ring->xy[2 * i + 1] - robot->xy[2 * i + 1];
        const double distance = sqrt(x * x + y * y);
        if (straight && distance > nearest) {
            seen->angle[seen->count] = atan2(y, x) - robot->heading[i];
            seen->distance[seen->count++] = distance;
        }
    }
    return SSKIN_OK;
}

/* The median modulo pi, taken about the mean of the doubled angles. */
static double median_axis(const sightings *seen) {
    double sines = 0, cosines = 0;
    for (size_t i = 0; i < seen->count; i++) {
        sines += sin(2 * seen->angle[i]);
        cosines += cos(2 * seen->angle[i]);
    }

    const double mean = atan2(sines, cosines) / 2;
    for (size_t i = 0; i < seen->count; i++)
        seen->spare[i] = remainder(seen->angle[i] - mean, M_PI);
    return mean + gsl_stats_median(seen->spare, 1, seen->count);
}

/* Puts the distances of the samples that look in one direction into `spare`, and counts them. */
static size_t gather_side(const sightings *seen, double direction) {
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (fabs(remainder(seen->angle[i] - direction, 2 * M_PI)) < CHORD_ANGLE)
            seen->spare[count++] = seen->distance[i];
    return count;
}

static bool fit_chord(const double *value, const sightings *seen, double step,
                      sskin_marker *marker) {
    if (seen->count == 0)
        return false;

    /* The ring's centre is to the body's left or right; use the side that is seen more. */
    const double heading = remainder(M_PI / 2 - median_axis(seen), M_PI);
    const size_t left = gather_side(seen, M_PI / 2 - heading);
    const size_t right = gather_side(seen, -M_PI / 2 - heading);
    const double side = left >= right ? 1 : -1;
    const size_t count = gather_side(seen, side * M_PI / 2 - heading);
    if ((double)count * step < CHORD_TIME || 2 * (left + right) < seen->count)
        return false;

    /* The chord may lie anywhere within the clearance, and only the rest is the marker's offset. */
    const double distance = gsl_stats_median(seen->spare, 1, count);
    const double chord = fmin(fmax(distance, chord_distance(value, arena_room(value))),
                              chord_distance(value, value[ARENA_RING_RADIUS]));
    const double y = side * (chord - distance);

    /* A marker further off would mean that the ring or the robots are of another size. */
    if (fabs(y) > value[ARENA_BODY_WIDTH])
        return false;

    *marker = (sskin_marker){marker->robot, 0, y, heading};
    return true;
}

static sskin_status find_marker(const sskin_arena *arena, const sskin_trial *trial, size_t robot,
                                found_marker *found) {
    const size_t frames = trial->rows;
    SSKIN_TEMPORARY(double, room, 3 * frames);
    const sskin_body *body = &trial->bodies[robot];
    sightings seen = {.angle = room, .distance = room + frames, .spare = room + 2 * frames};
    SSKIN_TRY(sight(arena, trial, body, &seen));

    *found =
        (found_marker){{body->name, NAN, NAN, NAN}, seen.known > 0 ? MARKER_MISFIT : MARKER_UNSEEN};
    const bool fits = seen.known > 0 && (double)seen.outside <= FIT_SHARE * (double)seen.known;
    if (!fits && fit_chord(sskin_arena_values(arena), &seen, trial->step, &found->marker))
        found->source = MARKER_ESTIMATED;
    if (fits || (fabs(found->marker.heading) < LEAST_TURN && fabs(found->marker.y) < LEAST_OFFSET))
        *found = (found_marker){{body->name, 0, 0, 0}, MARKER_SQUARE};
    return SSKIN_OK;
}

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
            SSKIN_TRY(find_marker(arena, trial, i, own));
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
