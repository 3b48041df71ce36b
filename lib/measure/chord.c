/* Where a tracked marker sits on its robot.
 *
 * A straight robot that lies against the ring with both tips is a chord of it. The ring's centre is
 * then square to the body, at a known distance, and that shows the marker's turn and its offset
 * across the body. Its offset along the body looks like a turn, and is taken to be 0. */
#include "measure/chord.h"

#include "measure/replay.h"

#include <gsl/gsl_statistics_double.h>

/* A robot fits if it passes the ring by over 2% of its radius in at most 5% of its samples. */
static const double FIT_REACH = 1.02, FIT_SHARE = 0.05;

/* A chord must last this long in all (s), and keep within this angle of its median (rad). */
static const double CHORD_TIME = 1, CHORD_ANGLE = 0.2;

/* A held arm gives way when pushed, so a robot can seem not to fit although its marker is square.
 * Its chord then shows a turn (rad) and an offset (m) under these, too small for a tracker. */
static const double LEAST_TURN = 0.01, LEAST_OFFSET = 0.0005;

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

sskin_status sskin_find_marker(const sskin_arena *arena, const sskin_trial *trial, size_t robot,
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
